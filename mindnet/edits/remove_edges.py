"""Proposes edits that take one statement of an edge out of a note, and keep all other words."""

import re
from collections.abc import Iterator

from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.lines import (
    Part,
    bullet_of,
    is_property_line,
    last_line_of,
    link_part,
    reference_part,
    without_lines,
)
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.relation_style import usual_empty_value
from mindnet.edits.yaml_relation_lists import mapping_removals
from mindnet.model.graph import Statement
from mindnet.records.model import SUPERSEDED, phrase_of
from mindnet.text.edits import Edit

_SEPARATOR = r"(?:,\s*+(?:and\s++)?|\s++(?:and|&)\s++)"
_SEPARATOR_BEFORE = re.compile(rf"{_SEPARATOR}$")
_SEPARATOR_AFTER = re.compile(rf"{_SEPARATOR}(?=[\"'\[\dA-Z])")
_REL = re.compile(r"(?<=^\[\[)\s*rel:[^|]*+\|", re.IGNORECASE)
_ONLY_MARKUP = re.compile(r"[\W_]*+")
_ENDS_THE_SENTENCE = re.compile(r"""[*_`"']*+\s*+(?:$|[.;|]|\(\d)""")
# How far before a link its label or a separator is looked for.
_NEAR = 120


def removals(builder: ChangeBuilder, statement: Statement) -> Iterator[Edit]:
    """Yields alternative edits that remove one statement of an edge from its note, the best first.

    A link within a sentence stays, and only loses its edge type.
    """
    draft = builder.draft(statement.file)
    if not (part := _part_of(draft, statement)):
        return
    yield from mapping_removals(draft, part.line)
    whole, spelled = part.with_quotes(), statement.spelled
    if found := _SEPARATOR_BEFORE.search(whole.before[-_NEAR:]):
        yield whole.widened(len(found[0]), 0).replaced_by("")
    elif found := _SEPARATOR_AFTER.match(whole.after):
        yield whole.widened(0, len(found[0])).replaced_by("")
    yield from _from_status(draft, part, spelled)
    if draft.vault.logs.get(draft.path):
        yield from _whole_cell(part, spelled)
    label = phrase_of(whole.before).removeprefix("edge ")
    if (
        label in ("", phrase_of(spelled))
        and _ONLY_MARKUP.fullmatch(whole.after)
        and not re.search(r"\d|\]\]", whole.before.removeprefix(bullet_of(whole.before)))
    ):
        yield from _emptied(builder, draft, whole) if label else ()
        yield from _whole_line(draft, whole, spelled, has_label=bool(label))
    if not is_property_line(draft, part.line):
        yield from _without_type(part, spelled, is_from_record=statement.is_from_record)


def _part_of(draft: Draft, statement: Statement) -> Part | None:
    place, vault = (statement.line, statement.column), draft.vault
    if link := next((link for link in draft.note.links if link[:2] == place), None):
        return link_part(draft, link)
    record, log = vault.record(draft.path), vault.logs.get(draft.path)
    in_entries = (relation for entry in (log.entries if log else ()) for relation in entry.relations)
    references = (relation.target for relation in (record.parsed.relations if record else in_entries))
    return next((reference_part(draft, found) for found in references if found[:2] == place), None)


def _from_status(draft: Draft, part: Part, spelled: str) -> Iterator[Edit]:
    """Yields the edit that turns "Superseded by ADR-5" into "Superseded"."""
    word, _, rest = spelled.replace("_", " ").partition(" ")
    is_status = draft.words.statuses.whole.get(word.lower()) in (SUPERSEDED, "deprecated")
    found = re.search(rf"{re.escape(word)}[*_`]*+(\s++{re.escape(rest)}\s*+)$", part.before[-_NEAR:], re.IGNORECASE)
    if is_status and found and _ENDS_THE_SENTENCE.match(part.after):
        yield part.widened(len(found[1]), 0).replaced_by("")


def _emptied(builder: ChangeBuilder, draft: Draft, part: Part) -> Iterator[Edit]:
    """Yields the edit that replaces a field's value with the nearby records' placeholder for none, such as "N/A"."""
    value = part.widened(1, 1) if part.before.endswith("[") and part.after.startswith("]") else part
    record = draft.vault.record(draft.path)
    if record and (empty := usual_empty_value(builder, record, value.before)):
        yield value.replaced_by(empty)


def _whole_cell(part: Part, spelled: str) -> Iterator[Edit]:
    """Yields the edit that empties a table's cell which holds only the edge."""
    _, bar, before = part.before.rpartition("|")
    after = part.after.partition("|")[0]
    if bar and phrase_of(before) in ("", phrase_of(spelled)) and _ONLY_MARKUP.fullmatch(after):
        cell = part.widened(len(before), len(after))
        yield cell.replaced_by(" " * (len(cell.text) if after.endswith("  ") else 1))


def _whole_line(draft: Draft, part: Part, spelled: str, *, has_label: bool) -> Iterator[Edit]:
    """Yields edits that remove a line which holds only the edge, with the label above it if no other item is left."""
    lines, number = draft.lines, part.line
    if part.before.lstrip().startswith("|") and part.before.count("|") + part.after.count("|") > 3:
        # The row has other cells.
        yield part.replaced_by("")
        return
    if has_label and is_property_line(draft, number) and last_line_of(draft, number) > number:
        return
    above = number - 1 - (number > 2 and not lines[number - 2].strip())
    is_last = number == len(lines) or not lines[number].strip() or bullet_of(lines[number]) != bullet_of(part.before)
    if not has_label and above and is_last and phrase_of(lines[above - 1]).removeprefix("edge ") == phrase_of(spelled):
        yield without_lines(draft, above, number)
    yield without_lines(draft, number, number)


def _without_type(part: Part, spelled: str, *, is_from_record: bool) -> Iterator[Edit]:
    name, before = re.escape(spelled).replace(r"\ ", r"\s+"), part.before[-_NEAR:]
    if is_from_record:
        # A clause that says nothing else: "Accepted (supersedes ADR-3)" or "Accepted. Supersedes ADR-3."
        if (found := re.search(rf" \({name}:? $", before, re.IGNORECASE)) and part.after.startswith(")"):
            yield part.widened(len(found[0]), 1).replaced_by("")
        if (found := re.search(rf"[.,;] {name}:? $", before, re.IGNORECASE)) and part.after[:1] in ("", ".", ";"):
            yield part.widened(len(found[0]), 0).replaced_by("")
        return
    if _REL.search(part.text):
        yield part.replaced_by(_REL.sub("", part.text))
    if (plain := re.sub(rf"\s*@{name}(?![\w-])", "", part.text)) != part.text:
        yield part.replaced_by(plain.replace("|]]", "]]"))
    if (found := re.search(rf"[\[(]{name}::\s*$", before)) and part.after[:1] in ("]", ")"):
        yield part.widened(len(found[0]), 1).replaced_by(part.text)
    if found := re.search(rf"(?:\[!edge\][+-]? )?[*_\"]*{name}[*_\"]*(?::?:[*_]*)?\s*$", before, re.IGNORECASE):
        yield part.widened(len(found[0]), 0).replaced_by(part.text)
