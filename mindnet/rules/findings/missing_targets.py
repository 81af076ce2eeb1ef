"""Reports links whose note, heading or block does not exist."""

import re
from collections.abc import Iterator

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.note import EXPLICIT_DIALECTS, is_note
from mindnet.model.wording import either, quoted, some
from mindnet.rules.findings.missing_record import lost_record
from mindnet.rules.rule import ChangeContext, Related, Rule, changes_from
from mindnet.rules.rule_input import Subject, link_finding
from mindnet.rules.spans import Spans
from mindnet.vault.links.broken_link_hints import LinkSuggestions, is_broken_on_github, wrong_path_message
from mindnet.vault.state import VaultState

DANGLING_CODES = ("dangling_target", "dangling_target_heading")


# Compiled at first use, which keeps start-up fast.
_ATTACHMENT = (
    r"(?i)\.(?:avif|bmp|gif|jpe?g|png|svg|webp|heic|flac|m4a|mp3|ogg|wav|3gp|mkv|mov|mp4|ogv|webm|pdf|canvas|base"
    r"|csv|docx?|xlsx?|pptx?|epub|zip|txt|html?)$"
)
_PERSON = r"@[\w-]*+|[\w.+-]++@[\w-]++(?:\.[\w-]++)++"


class MissingTargets:
    """Picks the finding code for a link whose target is missing, and suggests what the link may have meant."""

    def __init__(self, graph: Graph) -> None:
        self._vault = graph.vault
        self.guesses = LinkSuggestions(graph.vault)
        self._template_types = graph.vault.dictionary.template_types
        lists = graph.vault.dictionary.reasons
        self._opposing_types = lists.superseding_edges.forward.union(*lists.disputing_edges)
        self._validity_types = self._opposing_types | lists.superseding_edges.backward

    def missing_code(self, resolved: ResolvedLink) -> str:
        """Returns the finding code for a link whose note or heading is missing."""
        is_asked_for = resolved.type in self._template_types and resolved.dialect != "record"
        is_edge = resolved.dialect in EXPLICIT_DIALECTS or is_asked_for
        if resolved.target:
            is_edge = is_edge or (resolved.type in self._validity_types and resolved.dialect != "record")
            return "dangling_target_heading" if is_edge else "broken_heading_link"
        return "dangling_target" if is_edge and not self.names_no_note(resolved) else "broken_link"

    def opposes_target(self, resolved: ResolvedLink) -> bool:
        """Whether the link's edge supersedes or contradicts its target."""
        return resolved.type in self._opposing_types

    def names_no_note(self, resolved: ResolvedLink) -> bool:
        """Whether the link names an attachment, a folder or a file outside the vault."""
        link, vault = resolved.link, self._vault
        if vault.links.is_url(link) and (
            link.path.endswith("/") or vault.links.github_paths.leaves_the_vault(resolved.file, link)
        ):
            return True
        return re.search(_ATTACHMENT, link.path) is not None


def _find(subject: Subject) -> Iterator[Finding]:
    targets = subject.context.shared(MissingTargets)
    for resolved in subject.links:
        if is_broken_on_github(subject.vault, resolved) and not lost_record(subject.vault, resolved):
            message = wrong_path_message(resolved)
            yield link_finding("broken_link", subject, resolved, message, resolved.link.in_obsidian.path)
        if resolved.is_missing and not lost_record(subject.vault, resolved) and not _is_person(subject.vault, resolved):
            # Baselines store the link as Obsidian reads it, whatever the vault's link style.
            code, link = targets.missing_code(resolved), resolved.link.in_obsidian
            if resolved.target:
                message = _missing_heading_message(code, resolved, resolved.target, targets)
                yield link_finding(code, subject, resolved, message, link.written)
            else:
                yield link_finding(
                    code, subject, resolved, _missing_note_message(code, resolved, targets, subject.vault), link.path
                )


def _is_person(vault: VaultState, resolved: ResolvedLink) -> bool:
    """Whether the link names a person and no file, as `[Ann](@ann)` and `[Ann](ann@example.org)` do."""
    link = resolved.link
    is_person = re.fullmatch(_PERSON, link.path) and not is_note(link.path) and not re.search(_ATTACHMENT, link.path)
    return bool(is_person) and resolved.type is None and resolved.target is None and vault.links.is_url(link)


def _missing_note_message(code: str, resolved: ResolvedLink, targets: MissingTargets, vault: VaultState) -> str:
    name, guesses, is_url = resolved.link.path, targets.guesses, vault.links.is_url(resolved.link)
    if targets.names_no_note(resolved):
        return f"There is no {'folder' if name.endswith('/') else 'file'} {quoted(name)}."
    message = f"There is no {'file or folder' if is_url and not is_note(name) else 'note'} {quoted(name)}."
    if code in DANGLING_CODES:
        message = f"This {resolved.type} edge names {quoted(name)}, a note that does not exist."
    if owners := guesses.by_other_name(name):
        app = "GitHub" if is_url else "Obsidian"
        message += f" That is an alias, title or id of {some(owners, 3)}, and {app} links by file name only."
    elif code in DANGLING_CODES and (near := guesses.by_spelling(name)):
        message += f" Did you mean {either(near[:3])}?"
    return message


def _missing_heading_message(code: str, resolved: ResolvedLink, target: str, targets: MissingTargets) -> str:
    subpath = resolved.link.subpath
    message = f"{target} has no {'block' if subpath.startswith('^') else 'heading'} {quoted(subpath)}."
    if code in DANGLING_CODES:
        effect = "leaves that note standing" if targets.opposes_target(resolved) else "points at the whole note"
        message += f" So this {resolved.type} edge {effect}."
        message += "".join(f" Did you mean {quoted(text)}?" for text in targets.guesses.headings(target, subpath)[:1])
    return message


def _reach(context: ChangeContext) -> Iterator[str]:
    """Yields the notes to check again: those with a `dangling_target`, as any new note can change its suggestion."""
    if context.change.nodes:
        yield from (path for path, _ in context.earlier_findings("dangling_target"))


def _target_note(spans: Spans, finding: Finding) -> Related:
    if (link := spans.link_at(finding.place)) and (target := spans.vault.links.resolve(finding.file, link).target):
        yield spans.of_section(target, 0), "The note that lacks it"


RULES = (
    Rule(
        code="dangling_target",
        severity="error",
        scope=_reach,
        find=_find,
        changes=changes_from("broken_links"),
        summary="An edge names a note that does not exist.",
        details=(
            "Correct the name (`mindnet fix --unsafe`) or create the note (`mindnet fix --create-missing`). This "
            "covers edge callouts, `rel:` links and edge types that a template uses. Other links to a missing note "
            "are a `broken_link`."
        ),
        failing={"Flood.md": "> [!edge] leads_to: [[Cellars get wet]]"},
        passing={"Cellars get wet.md": "And ours is no exception."},
    ),
    Rule(
        code="dangling_target_heading",
        scope="note",
        find=_find,
        related=_target_note,
        changes=changes_from("broken_links"),
        summary="An edge names a heading or block that its note lacks.",
        details=(
            "The edge points at the whole note instead, but does not supersede or contradict it. In an Obsidian "
            "vault, write the heading's text and not a slug."
        ),
        failing={"Flood.md": "> [!edge] leads_to: [[House#Cellar]]", "House.md": "## Basement"},
        passing={"Flood.md": "> [!edge] leads_to: [[House#Basement]]"},
    ),
    Rule(
        code="broken_link",
        severity="info",
        scope="note",
        find=_find,
        changes=changes_from("broken_links"),
        summary="A link names a note or file that does not exist.",
        details=(
            "Links to unwritten notes are normal in Obsidian, so this is only information. An alias does not make a "
            "link resolve; `mindnet fix --unsafe` rewrites such links. In notes that are read on GitHub, a Markdown "
            "link with a wrong relative path is reported too, though Obsidian would find its file."
        ),
        failing={"Flood.md": "Worse than the [[Storm]]."},
        passing={"Storm.md": "Three days of rain."},
    ),
    Rule(
        code="broken_heading_link",
        severity="info",
        scope="note",
        find=_find,
        related=_target_note,
        changes=changes_from("broken_links"),
        summary="A link names a heading or block that its note lacks.",
        details="Usually the heading was renamed. In a link to an attachment, the part after `#` is not checked.",
        failing={"Flood.md": "It reached the [[House#Cellar]].", "House.md": "## Basement"},
        passing={"House.md": "## Cellar"},
    ),
)
