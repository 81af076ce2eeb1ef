"""Finds every place where a note, a record or a section states its status. A record often has two."""

import re
from typing import NamedTuple

from mindnet.edits.lines import Part, bullet_of, is_property_line
from mindnet.edits.note_in_memory import Draft
from mindnet.graph.graph import Graph
from mindnet.graph.statuses import note_status_fields
from mindnet.model.graph import Node
from mindnet.model.names import value_name, written_name
from mindnet.model.note import Field
from mindnet.records.log_model import Entry
from mindnet.records.model import RecordStatus, RecordWords, phrase_of
from mindnet.records.reader import read_statuses

_WORD = re.compile(r"(?:[-_ \xa0]|^)[^\W\d_]++")
_LABEL = re.compile(r"(?P<label>[*_]*+(?P<name>[^\W\d_]++(?: [^\W\d_]++)?)[*_]*+\s*+(?:::?|\||-)[*_]*+\s*+(?:\|\s*+)?)")
_MOST_WORDS = 8


class StatusPlace(NamedTuple):
    """One place in a note's text where a status is written."""

    # The status's own words, with a qualifier such as "partly".
    word: Part
    # The standard status that it means, if it means one.
    meaning: str | None
    section: int
    is_property: bool
    # The start of the line through its label, such as "- **Status:** ". Empty if the label stands elsewhere.
    label: str = ""
    is_placeholder: bool = False


def status_places(graph: Graph, draft: Draft, node: Node) -> list[StatusPlace]:
    """Returns the places that state the node's own status, in the order of their lines. Banners are left out."""
    if node.is_record and not node.section:
        return record_status_places(draft)
    if entry := graph.vault.logs.entry_of(node):
        return entry_status_places(draft, entry)
    return [_field_place(draft, field) for field in _status_fields(graph, draft, node)]


def record_status_places(draft: Draft) -> list[StatusPlace]:
    statuses = {found[2:4]: found for found in read_statuses(draft.text, draft.note.on_github(), draft.words)}
    return [record_place(draft, status) for _, status in sorted(statuses.items())]


def entry_status_places(draft: Draft, entry: Entry) -> list[StatusPlace]:
    """Returns where a log entry's status is written: in the entry, and in the log's summary table if it has one."""
    statuses = {found[2:4]: found for found in (entry.status, entry.summary_status) if found}
    places = (record_place(draft, status) for _, status in sorted(statuses.items()))
    # A cell has its label in the header. Without one, its table would be taken for a history of statuses.
    return [place._replace(label="|") if "|" in place.word.before and not place.label else place for place in places]


def record_place(draft: Draft, status: RecordStatus) -> StatusPlace:
    """Converts a status parsed from a record or a log entry into a `StatusPlace`."""
    word, section = _status_words(draft, status), draft.note.section_at(status.line)
    is_property = is_property_line(draft, status.line)
    return StatusPlace(word, status.meaning, section, is_property, _label(draft, word), status.is_placeholder)


def _status_fields(graph: Graph, draft: Draft, node: Node) -> list[Field]:
    """Returns the fields that give the node its status, and for a note the lines at its head that repeat one."""
    note, words = draft.note, draft.words
    stated = [field for field in note.fields if field.key == "status" and field.form != "banner"]
    if node.section:
        return [field for field in stated if field.section == node.section]
    typed = {other.section for other in graph.outline(node.file).nodes[1:]}
    counting = [field for field in note_status_fields(note, typed) if field.form != "banner"]
    known = {*(phrase_of(field.value) for field in counting), *words.statuses.whole}
    at_head = (field for field in stated if field.section in (0, note.title) and phrase_of(field.value) in known)
    return sorted({*counting, *at_head}, key=lambda field: (field.line, field.column))


def _field_place(draft: Draft, field: Field) -> StatusPlace:
    word = Part.at(draft, field.line, field.column, field.column + len(field.value))
    if word.text != field.value:
        # A value with escapes or line breaks, which cannot be edited in place.
        word = Part.at(draft, field.line, field.column, field.column)
    elif word.text.startswith("[[") and word.text[2:-2] == written_name(word.text):
        word = Part.at(draft, field.line, field.column + 2, field.column + len(field.value) - 2)
    meaning = draft.words.statuses.whole.get(phrase_of(value_name(field.value)))
    return StatusPlace(word, meaning, field.section, is_property_line(draft, field.line), _label(draft, word))


def _status_words(draft: Draft, status: RecordStatus) -> Part:
    """Returns the span of the words that make up a status, with any qualifier such as "partly".

    The span is empty if the words at the status's position are not recognized.
    """
    line, words = draft.lines[status.line - 1], draft.words
    start = status.column + 2 * line.startswith("[[", status.column)
    rest, end, longest = line[start:], 0, 0
    for _ in range(_MOST_WORDS):
        if not (found := _WORD.match(rest, end)):
            break
        end = found.end()
        phrase = phrase_of(rest[:end])
        if phrase == status.text or _without_qualifier(phrase, words) in words.statuses.whole:
            longest = end
    part = Part.at(draft, status.line, start, start + longest)
    before = re.search(r"([^\W\d_]++)[- ]$", part.before[-30:])
    return part.widened(len(before[0]), 0) if longest and before and before[1].lower() in words.partly.whole else part


def _without_qualifier(phrase: str, words: RecordWords) -> str:
    for qualifier in sorted(words.partly.whole, key=len, reverse=True):
        if (bare := phrase.removeprefix(f"{qualifier} ").removesuffix(f" {qualifier}")) != phrase:
            return bare
    return phrase


def _label(draft: Draft, word: Part) -> str:
    before = word.before
    labels = [found for found in _LABEL.finditer(before[:400]) if draft.words.is_status_label(phrase_of(found["name"]))]
    if not labels:
        return ""
    label = labels[-1]["label"]
    lead = before[: labels[-1].start()]
    if "|" in label and not phrase_of(lead):
        return lead + label
    # In "**Status: Accepted**" the bold does not end with the label.
    return bullet_of(before) + (label.replace("*", "") if label.count("**") % 2 else label)
