"""Learns from neighbouring notes how a status is worded, and where a note that has none should get it."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile

from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.copy_style import NO_VALUE, commonest, in_case_of, relabelled
from mindnet.edits.entry_edits import status_additions
from mindnet.edits.find_statuses import StatusPlace, record_place, record_status_places, status_places
from mindnet.edits.insert_line import heading_end, last_text_line, paragraph_edit
from mindnet.edits.lines import Part, indent_of, last_line_of, line_after, new_property
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.reference_style import MOST_MODELS, model_drafts, neighbours, title_section
from mindnet.model.graph import Node
from mindnet.model.names import as_name
from mindnet.records.model import STATUS, phrase_of
from mindnet.text.edits import Edit
from mindnet.text.yaml_edit import yaml_text
from mindnet.vault.records.record_collection import Record

_FIELD = re.compile(r"[\s>*_|+-]*+(?P<name>[^\W\d_]++)[*_ ]*+(?:::?|\|)[*_]*+")
_EMPTY_REST = re.compile(rf" ?(?P<value>{NO_VALUE.pattern})\s*+\|?\s*+", re.IGNORECASE)
# Synonyms that are never copied from other records, since they would say more than the status that the user typed.
_SAY_MORE = frozenset(
    (
        *("implemented", "demonstrated", "released", "ready for release", "amended", "moved", "living", "umgesetzt"),
        *("last call", "provisional", "returned for revision"),
        *("reverted", "reversed", "revoked", "invalidated", "moot"),
    )
)


class StatusStyle:
    """Formats a new status for one node as its neighbours do, and proposes edits that add it if the node has none.

    `typed` is the status as the user typed it.
    """

    def __init__(self, builder: ChangeBuilder, node: Node, typed: str) -> None:
        self._builder, self._node, self.typed = builder, node, typed
        self._vault = builder.graph.vault
        self._words = self._vault.setup.records.words()
        self._record = None if node.section else self._vault.record(node.file)
        self._log = self._vault.logs.get(node.file) if node.is_entry else None
        self.meaning = self._words.statuses.whole.get(phrase_of(typed))

    @cached_property
    def word(self) -> str:
        """The word to write: the user's, or the synonym that nearby records prefer, such as "approved"."""
        return self._word_among([phrase for phrase, _ in self._models])

    def word_at(self, place: StatusPlace) -> str:
        """Returns the word for this kind of place. A property may say "active" where the text says "Accepted"."""
        alike = [phrase for phrase, model in self._models if model.is_property == place.is_property]
        return self._word_among(alike) if alike else self.word

    def _word_among(self, phrases: list[str]) -> str:
        word, typed = commonest(phrases, self.typed), phrase_of(self.typed)
        is_theirs = phrases.count(word) > max(1, 4 * phrases.count(typed))
        return word if is_theirs and self.meaning == typed else self.typed

    def written_at(self, place: StatusPlace) -> str:
        """Returns the new status in the wording and case that suit the status that it replaces at `place`."""
        if place.is_placeholder or not place.word.text:
            return self._as_usual(is_property=place.is_property)
        return in_case_of(place.word.text, self.word_at(place))

    def for_entry(self) -> str:
        """Returns the status text for a log entry that has none yet, in the log's usual case and with its emoji."""
        return self._as_usual(is_property=False).join(self.symbols)

    @cached_property
    def symbols(self) -> tuple[str, str]:
        """The emoji that neighbours put before and after this status, each with its space."""
        return commonest((symbols_around(place.word) for _, place in self._models if not place.is_property), ("", ""))

    def additions(self) -> Iterator[Edit]:
        """Yields alternative edits that add the status to a node that has none, the best first."""
        draft, node = self._builder.draft(self._node.file), self._node
        if self._log:
            yield from status_additions(draft, self._log.by_section[node.section], self.for_entry())
            return
        yield from self._in_own_field(draft)
        if self._record:
            yield from self._to_record(draft, self._record)
        elif node.section:
            yield from self._to_section(draft)
        else:
            yield from self._to_note(draft)

    @cached_property
    def _models(self) -> list[tuple[str, StatusPlace]]:
        """The statuses of nearby records that mean the same as the new one, each as its wording and its place."""
        # "Deferred" and "in review" say more than that a record is proposed.
        unfit = _SAY_MORE.union(self._words.everyday if self.meaning == "proposed" else ()) - {phrase_of(self.typed)}
        said = ((phrase_of(place.word.text), place) for place in self._places_with_meaning() if self.meaning)
        meanings = self._words.statuses.whole
        return [
            (phrase, place) for phrase, place in said if phrase not in unfit and meanings.get(phrase) == self.meaning
        ]

    def _places_with_meaning(self) -> list[StatusPlace]:
        if self._log:
            return [place for _, place in self._in_entries(self.meaning)]
        if not (self._record and self.meaning):
            return []
        others = neighbours(self._record)
        # A stub that only points elsewhere has no parts, and its status says nothing about the others'.
        others = [other for other in others if other.parsed.parts] or others
        alike = (other for other in others if other.parsed.status and other.parsed.status.meaning == self.meaning)
        return [place for draft in model_drafts(self._builder, alike) for place in record_status_places(draft)]

    @cached_property
    def _usual_places(self) -> list[tuple[Draft, StatusPlace]]:
        """The first place at which each of the nearest records states its status."""
        if self._log:
            return self._in_entries(None)
        having = (other for other in neighbours(self._record) if other.parsed.status) if self._record else iter(())
        drafts = model_drafts(self._builder, having)
        return [(draft, place) for draft in drafts for place in record_status_places(draft)[:1] if place.word.text]

    def _in_entries(self, meaning: str | None) -> list[tuple[Draft, StatusPlace]]:
        """Returns where the log's last few entries state a status with this meaning, or any status if it is None."""
        draft, entries = self._builder.draft(self._node.file), self._log.entries if self._log else ()
        statuses = [entry.status for entry in entries if entry.status and meaning in (None, entry.status.meaning)]
        places = (record_place(draft, status) for status in statuses[-MOST_MODELS:])
        return [(draft, place) for place in places if place.word.text]

    def _as_usual(self, *, is_property: bool) -> str:
        cases = (in_case_of(place.word.text, self.word) for _, place in self._usual_places)
        default = in_case_of("Status", self.word) if self._node.is_record and not is_property else self.word
        return commonest(cases, default)

    def _in_own_field(self, draft: Draft) -> Iterator[Edit]:
        """Yields edits for a status field that is empty, or in a record holds only a remark such as "extended by 7"."""
        sections, node = draft.note.sections, self._node
        after_head = (section.line for section in sections[max(node.section, 1) + 1 :])
        for number in range(sections[node.section].line, next(after_head, len(draft.lines) + 1)):
            line, is_property = draft.lines[number - 1], number < heading_end(draft, 0)
            field = _FIELD.match(line)
            if not (field and self._is_label(field["name"])) or (is_property and last_line_of(draft, number) > number):
                continue
            text = self._as_usual(is_property=is_property)
            if empty := _EMPTY_REST.fullmatch(line, field.end()):
                value = Part.at(draft, number, *empty.span("value"))
                yield value.filled_with(f"[{text}]" if "[" in value.text else text)
            elif self._record:
                yield Edit.insert(f"{text}; ", at=(number, len(line) - len(line[field.end() :].lstrip(" \"'"))))

    def _is_label(self, text: str) -> bool:
        phrase = phrase_of(text)
        return phrase == STATUS or (self._record is not None and self._words.is_status_label(phrase))

    def _to_record(self, draft: Draft, record: Record) -> Iterator[Edit]:
        sections, title = draft.note.sections, title_section(draft, record)
        text = self._as_usual(is_property=False).join(self.symbols)
        for number in (at for at, section in enumerate(sections) if self._is_label(section.heading)):
            yield paragraph_edit(draft, text, heading_end(draft, number))
        shapes = (
            (place.is_property, place.label or model.lines[model.note.sections[place.section].line - 1])
            for model, place in self._usual_places
        )
        is_property, lead = commonest(shapes, (heading_end(draft, 0) > 0, ""))
        end_of_head = last_text_line(draft, next((section.line for section in sections[title + 1 :]), None))
        if is_property:
            key = lead.partition(":")[0].strip() if ":" in lead else STATUS
            yield new_property(draft, f"{key}: {yaml_text(self._as_usual(is_property=True))}")
        elif lead.startswith("#") and self._is_label(lead):
            first_part = min((part.line for part in record.parsed.parts if part.section), default=None)
            above = last_text_line(draft, first_part) if first_part else end_of_head
            yield paragraph_edit(draft, f"{lead}\n\n{text}", above)
        elif "|" in lead:
            rows = (at for at in range(end_of_head, 0, -1) if draft.lines[at - 1].startswith("|"))
            yield from (line_after(draft, row, f"{lead}{text} |") for row in islice(rows, 1))
        elif lead and not lead.startswith("#"):
            yield from _under_heading(draft, title, lead + text)
        yield from _under_heading(draft, title, f"Status: {text}")

    def _to_section(self, draft: Draft) -> Iterator[Edit]:
        graph = self._builder.graph
        others = (node for node in graph.outline(draft.path).nodes[1:] if not node.is_record)
        places = (place for node in others for place in status_places(graph, draft, node) if place.label)
        model = next(places, None)
        text = model.label + in_case_of(model.word.text, self.word) if model else f"status:: {self.word}"
        end = heading_end(draft, self._node.section)
        callout = next(
            (at for at in range(end, min(end + 2, len(draft.lines))) if "[!section]" in draft.lines[at]), None
        )
        if callout is not None:
            end = callout + sum(1 for _ in takewhile(lambda line: line.startswith(">"), draft.lines[callout:]))
        yield paragraph_edit(draft, text, end)

    def _to_note(self, draft: Draft) -> Iterator[Edit]:
        note, value, length = draft.note, yaml_text(self.word), heading_end(draft, 0)
        form = self._usual_form()
        metadata = next((at for at in range(2, length) if as_name(draft.lines[at - 1]) == "metadata:"), None)
        if metadata and (form == "metadata" or "type" not in note.properties):
            indent = " " * (indent_of(draft.lines[metadata]) or 2)
            yield line_after(draft, last_line_of(draft, metadata), f"{indent}status: {value}")
        inline = [field for field in note.fields if note.is_at_head(field)]
        if inline and (form == "field" or not length):
            line = draft.lines[inline[0].line - 1]
            label = line[: inline[0].column]
            text = relabelled(label, "status") if label.count("::") == 1 and "[" not in label else "status:: "
            yield line_after(draft, inline[0].line, text + self.word)
        if form == "field":
            yield paragraph_edit(draft, f"status:: {self.word}", heading_end(draft, note.title or 0))
        yield new_property(draft, f"status: {value}")

    def _usual_form(self) -> str:
        """Returns the form in which most of the notes around this one state their status."""
        paths = self._vault.notes.paths
        start = max(bisect_left(paths, self._node.file) - 2 * MOST_MODELS, 0)
        statuses = (self._builder.graph.outline(path).status for path in paths[start : start + 4 * MOST_MODELS])
        forms = (status.form for status in statuses if status and status.form not in ("banner", "record"))
        return commonest(forms, "property")


def symbols_around(word: Part) -> tuple[str, str]:
    """Returns the emoji directly before and after a status, each with the space between."""
    before, after = _leading_symbols(word.before[::-1])[::-1], _leading_symbols(word.after)
    return before.lstrip(), after.rstrip()


def _leading_symbols(text: str) -> str:
    return "".join(takewhile(lambda mark: mark in " \ufe0f\u200d" or unicodedata.category(mark) == "So", text))


def _under_heading(draft: Draft, section: int, text: str) -> Iterator[Edit]:
    """Yields edits that put a line first under a heading. A list item joins a list that stands there."""
    end = heading_end(draft, section)
    first = next((at for at in range(end, len(draft.lines)) if draft.lines[at].strip()), None)
    if first is not None and text[:2] in ("- ", "* ") and draft.lines[first].startswith(text[:2]):
        yield Edit.insert(f"{text}\n", at=(first + 1, 0))
    yield paragraph_edit(draft, text, end)
