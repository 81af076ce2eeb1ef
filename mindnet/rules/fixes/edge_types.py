"""The fix for a misspelt edge type."""

from collections.abc import Iterator

from mindnet.edits.change import Change, Fact, edit_note
from mindnet.edits.note_in_memory import Draft
from mindnet.model.finding import Finding
from mindnet.model.graph import ResolvedLink
from mindnet.model.note import EXPLICIT_DIALECTS
from mindnet.model.wording import quoted
from mindnet.notes.edge_type_position import type_position
from mindnet.rules.fixes.context import FixContext, Skipped
from mindnet.rules.registry import RULES
from mindnet.text.edits import Edit


def changes(finding: Finding, context: FixContext) -> Iterator[Change]:
    span = RULES[finding.code].span(context.spans, finding)
    for change in correct_edge_types(context, context.verifier.draft(finding.file)):
        if isinstance(change, Change) and change.edits[0].edit.start == (span.line, span.column):
            yield change


def intended_type(context: FixContext, resolved: ResolvedLink) -> str | None:
    """Returns the known edge type that a link's unknown one is a typo of, if there is exactly one."""
    name, words = resolved.type, context.vault.dictionary.vocabulary.words
    # A record's relation gets its type from mindnet, so its author cannot have misspelt it.
    if name is None or name in words or resolved.dialect == "record":
        return None
    # "caused" is as close to "caused_by" as to "causes", and those two point opposite ways.
    if f"{name}_by" in words:
        return None
    near = context.targets.guesses.near_edge_types.near(name)
    # With another first letter, a key such as "pauses" or "clocks" is a word of its own.
    is_typo = near and (resolved.dialect in EXPLICIT_DIALECTS or near[0][0] == name[0])
    return near[0] if is_typo and len({words[word] for word in near}) == 1 else None


def correct_edge_types(context: FixContext, draft: Draft) -> Iterator[Change | Skipped]:
    """Yields one correction for each misspelt edge type in a note. One written type may apply to several links."""
    retyped: dict[tuple[str, Edit, str], list[Fact]] = {}
    for link in draft.note.links:
        resolved = context.vault.links.resolve(draft.path, link)
        intended = intended_type(context, resolved)
        if not (intended and resolved.spelled and resolved.dialect):
            continue
        if not context.suppressor.allows("unknown_edge_type", draft.path, link.line):
            continue
        old = resolved.spelled.strip("*_` ")
        new = intended.replace("_", " ") if " " in old else intended
        title, columns = f"correct {quoted(old)} to {quoted(new)}", range(link.column, link.column + link.length)
        if position := type_position(draft.lines, link.line, columns, resolved.dialect, old):
            line, column, _ = position
            edit = Edit.replace(old, new, at=(line, column))
            retyped.setdefault((title, edit, intended), []).append(draft.link_fact(link))
        else:
            yield Skipped(link.line, title, "the type is written in a form that cannot be edited safely")
    for (title, edit, intended), facts in retyped.items():
        edge_type = context.vault.dictionary.vocabulary.words[intended]
        yield edit_note(title, draft.path, edit, adds=[fact._replace(value=edge_type) for fact in facts], removes=facts)
