"""Fixes a link that leads nowhere: points it at what it meant, or creates the note or heading that it names."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from mindnet.edits.change import Change, NewFile, edit_note
from mindnet.edits.insert_line import add_headings
from mindnet.edits.link_style import NoteStyle, relative_path
from mindnet.edits.new_notes import suggested_types
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.retarget_link import link_edit, update_label
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold
from mindnet.model.note import Link
from mindnet.model.wording import quoted, some
from mindnet.rules.findings.missing_record import lost_record
from mindnet.rules.findings.missing_targets import DANGLING_CODES
from mindnet.rules.fixes.context import FixContext, Skipped
from mindnet.vault.links.anchors import Anchors
from mindnet.vault.links.broken_link_hints import heading_text, is_broken_on_github, wanted_name
from mindnet.vault.links.resolver import Resolver


def changes(finding: Finding, context: FixContext) -> Iterator[Change | None]:
    """Yields the fixes for a broken link: point it at the likely target, or create the missing note or heading.

    Unlike `fix --create-missing`, this also offers to create the target of a plain link.
    """
    if not (link := context.spans.link_at(finding.place)):
        return
    resolved = context.vault.links.resolve(finding.file, link)
    if isinstance(change := _retarget(context, context.verifier.draft(finding.file), resolved, unsafe=True), Change):
        yield change
    if resolved.is_missing and finding.code == context.targets.missing_code(resolved):
        with suppress(MindnetError):
            yield _create_target(context, resolved)


def retarget_links(context: FixContext, draft: Draft, *, unsafe: bool) -> Iterator[Change | Skipped]:
    """Yields a fix for each link to a moved file. `unsafe` adds likely moves, aliases and typos."""
    links = (context.vault.links.resolve(draft.path, link) for link in draft.note.links)
    return filter(None, (_retarget(context, draft, resolved, unsafe=unsafe) for resolved in links))


def intended_targets(context: FixContext, resolved: ResolvedLink, *, unsafe: bool) -> tuple[list[str], bool]:
    """Returns the notes or the heading that a broken link may mean, and whether it names them by an alias."""
    vault, link, guesses = context.vault, resolved.link, context.targets.guesses
    has_wrong_path = is_broken_on_github(vault, resolved)
    if not (has_wrong_path or resolved.is_missing):
        return [], False
    code = "broken_link" if has_wrong_path else context.targets.missing_code(resolved)
    if lost_record(vault, resolved):
        code = "missing_record"
    if not context.suppressor.allows(code, resolved.file, link.line):
        return [], False
    if resolved.target and has_wrong_path:
        moved = context.moved_files.target_of(resolved)
        return [moved.path if moved else resolved.target], False
    if moved := context.moved_files.target_of(resolved):
        note = vault.note(moved.path) if vault.has_note(moved.path) else None
        aliases = (*note.values("aliases"), *note.values("alias")) if note else ()
        return [moved.path], fold(link.path) in map(fold, aliases)
    if not unsafe:
        return [], False
    if resolved.target:
        near = guesses.headings(resolved.target, link.subpath)
    elif context.targets.names_no_note(resolved):
        near = []
    elif owners := guesses.by_other_name(link.path):
        return owners, True
    else:
        near = guesses.by_spelling(link.path)
    return near if len(near) == 1 else [], False


def is_dangling_edge(context: FixContext, resolved: ResolvedLink) -> bool:
    """Whether the link is an edge whose note or heading is missing, and `fix --create-missing` may create it."""
    code = context.targets.missing_code(resolved)
    is_dangling = resolved.is_missing and code in DANGLING_CODES and not lost_record(context.vault, resolved)
    return is_dangling and context.suppressor.allows(code, resolved.file, resolved.link.line)


def in_creation_order(links: Iterable[ResolvedLink]) -> list[ResolvedLink]:
    """Puts the links with a folder first, since the note that they create also serves the links without one."""
    return sorted(links, key=lambda resolved: "/" not in resolved.link.path)


def heading_to_add(link: Link) -> str | None:
    """Returns the heading to create for a link's `#` part, or None if that is a block or a nested heading.

    Only the author knows where those belong.
    """
    return None if link.subpath.startswith("^") or "#" in link.subpath else link.subpath


def _retarget(context: FixContext, draft: Draft, resolved: ResolvedLink, *, unsafe: bool) -> Change | Skipped | None:
    link, (intended, is_alias) = resolved.link, intended_targets(context, resolved, unsafe=unsafe)
    if not intended:
        return None
    moved = context.moved_files.target_of(resolved)
    is_safe = moved is not None and moved.is_sure
    if not unsafe and not is_safe:
        reason = "that may be another file. If it is the same one, --unsafe corrects the link"
        return Skipped(link.line, f"link {quoted(link.written)} to {quoted(intended[0])}", reason)
    target = new_target(context, resolved, intended[0]) if len(intended) == 1 else None
    title = f"link {quoted(link.written)} to {quoted(target) if target else 'its note'}"
    if len(intended) > 1:
        return Skipped(link.line, title, f"{some(intended, 3)} all have that name")
    if target is None:
        return Skipped(link.line, title, f"no link can hold the name {intended[0]}, so rename that note")
    if link.section and draft.note.sections[link.section].line == link.line:
        return Skipped(link.line, title, "changing a heading would break the links to it")
    display = ""
    if is_alias:
        is_in_table = link.line in draft.blocks and draft.blocks[link.line].kind == "table row"
        display = ("\\|" if is_in_table else "|") + link.path
    relabel = partial(_new_label, context, resolved, intended[0])
    if not (edit := link_edit(draft.lines[link.line - 1], link, target, relabel, display)):
        return Skipped(link.line, title, "the link is written in a form that cannot be edited safely")
    fact = draft.link_fact(link)
    return edit_note(title, draft.path, edit, adds=[fact._replace(name=target)], removes=[fact], is_safe=is_safe)


def new_target(context: FixContext, resolved: ResolvedLink, intended: str) -> str | None:
    """Returns the target that makes a link lead to the intended note or heading, or None if no link can."""
    vault, link = context.vault, resolved.link
    if resolved.target and not is_broken_on_github(vault, resolved):
        subpath = heading_text(intended)
        if vault.links.is_url(link):
            subpath = NoteStyle(vault, resolved.file).slug(
                resolved.target, vault.links.anchors(resolved.target).find(subpath)
            )
        return f"{link.path}#{subpath}" if subpath else None
    path = relative_path(intended, resolved.file)
    if vault.links.is_url(link):
        name: str | None = path
    elif link.form != "wikilink" and context.moved_files.target_of(resolved):
        # Other programs can follow a relative path too.
        name = path if vault.resolver.resolve(path, resolved.file) == (intended, ()) else f"./{path}"
    else:
        name = NoteStyle(vault, resolved.file).wiki_target(intended)
    return link._replace(path=name).written if name else None


def _new_label(context: FixContext, resolved: ResolvedLink, intended: str, label: str) -> str:
    """Returns the label with a moved file's new path, name or number in place of the old one."""
    if not (moved := context.moved_files.target_of(resolved)):
        return label
    paths = {moved.old_path: intended, resolved.link.path: relative_path(intended, resolved.file)}
    if "/" in (shown := label.strip("`")) and shown in paths and resolved.link.form != "wikilink":
        return label.replace(shown, paths[shown])
    return update_label(context.vault, moved.old_path, intended, label)


def _create_target(context: FixContext, resolved: ResolvedLink) -> Change | None:
    heading = heading_to_add(resolved.link)
    if resolved.target:
        additions = add_headings(context.verifier.draft(resolved.target), [heading] if heading else [])
        return next((change._replace(title=f"{change.title} to {resolved.target}") for change in additions), None)
    if context.targets.names_no_note(resolved):
        return None
    path = context.creator.path_for(wanted_name(context.vault, resolved), resolved.file)
    types = _type_votes(context, path) or suggested_types(context.graph, resolved)
    change = context.creator.create(path, types, called=path)
    (draft,) = context.verifier.verify(change)
    if heading and Anchors(draft.note).find(heading) is None:
        (added,) = next(add_headings(draft, [heading])).edits
        return change._replace(new_files=(NewFile(draft.path, draft.data_after([added.edit]).decode(), added.adds),))
    return change


def _type_votes(context: FixContext, path: str) -> Counter[str]:
    """Returns the votes of all dangling edges to a new note for its type. Their order settles a tie."""
    vault, votes = context.vault, Counter[str]()
    with_note = Resolver([path], vault.names.suffixes)
    sources = sorted(source for source in vault.notes.may_link_to(path) if not vault.is_excluded(source))
    edges = (link for source in sources for link in vault.links.outgoing(source) if link.type and not link.target)
    for edge in in_creation_order(edges):
        if with_note.resolve(wanted_name(vault, edge), edge.file).path and is_dangling_edge(context, edge):
            votes.update(suggested_types(context.graph, edge))
    return votes
