"""Writes a relation into a decision record, in the places and the words that its collection uses."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from mindnet.edits.add_typed_link import another_value
from mindnet.edits.change_builder import ChangeBuilder, Goal
from mindnet.edits.copy_style import relabelled
from mindnet.edits.find_statuses import StatusPlace, record_status_places
from mindnet.edits.insert_line import heading_end, last_text_line, paragraph_edit
from mindnet.edits.lines import (
    HORIZONTAL_RULE,
    Part,
    block_at,
    bullet_of,
    is_property_line,
    last_line_of,
    line_after,
    new_property,
)
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.reference_style import ReferenceStyle, link_styles, title_section
from mindnet.edits.relation_style import (
    EMPTY_FIELD,
    Habit,
    Habits,
    Layout,
    RelationLayout,
    StatedRelation,
    habits_of,
    stated_relations,
)
from mindnet.edits.yaml_relation_lists import mapping_additions
from mindnet.model.wording import capitalised
from mindnet.records.model import SUPERSEDED_BY, SUPERSEDES, RecordWords, phrase_of
from mindnet.text.edits import Edit
from mindnet.vault.records.record_collection import Record

_ONLY_PUNCTUATION = re.compile(r"[\W_]*+")
_STARTS_A_FIELD = re.compile(r"[\W_]{0,8}+[^\W\d_][\w ()/-]{0,30}+[*_]*+:")
_LINE_BREAK = re.compile(r"(?:  |\\|<br ?/?>)$")


def relation_type_of(builder: ChangeBuilder, edge_type: str) -> str | None:
    """Returns the record relation, such as "supersedes", that corresponds to an edge type, or None."""
    vault = builder.graph.vault
    types = dict.fromkeys(vault.setup.records.words().relations.whole.values())
    return next((name for name in types if vault.dictionary.vocabulary.canonical(name) == edge_type), None)


class RelationWriter:
    """Adds a relation, such as "Supersedes ADR-3", to a record's properties, body or both, as nearby records do."""

    def __init__(self, builder: ChangeBuilder, path: str, relation_type: str, target: str, entry_id: str = "") -> None:
        """`target` is the path of the other record. With `entry_id`, it is the path of the log with that entry."""
        self._entry_id = entry_id
        self._builder, self._path, self._type, self._target = builder, path, relation_type, target
        self._words = builder.graph.vault.setup.records.words()
        self._label = relation_type.replace("_", " ")

    @property
    def line(self) -> str:
        """The relation as a line of text, for the user to add by hand if no edit works."""
        return f"{self._label.capitalize()} {next(self._references(()), self._target)}"

    def write(self, goal: Goal) -> bool:
        """Adds the relation as one or more steps of the builder, each with this goal. Returns whether that worked."""
        habits, builder, path = self._habits, self._builder, self._path
        places = record_status_places(self._draft)
        in_body = any(not place.is_property for place in places)
        has_properties = heading_end(self._draft, 0) > 0
        done = builder.attempt(path, self._in_own_field(is_property=True), goal)
        if not done and has_properties:
            done = builder.attempt(path, mapping_additions(builder, self._record, self._label, self._target), goal)
        # GitHub renders no link in a property. So unless other records do otherwise, only the successor goes there.
        fits_a_property = self._type == SUPERSEDED_BY or not builder.graph.vault.setup.is_github
        belongs_in_body = habits.in_body and habits.in_body.layout != "status"
        by_default = fits_a_property and bool(places) and not in_body and not belongs_in_body
        if not done and has_properties and (habits.in_properties or by_default):
            done = builder.attempt(path, self._new_property(habits.in_properties), goal)
        if builder.attempt(path, self._in_own_field(is_property=False), goal):
            return True
        joins_status = self._type == SUPERSEDED_BY and not (habits.in_body and _is_field(habits.in_body.layout))
        if joins_status and builder.attempt(path, self._in_status(is_property=False), goal):
            return True
        if not done or (habits.in_body and in_body):
            done |= builder.attempt(path, self._new_line(habits.in_body), goal)
        return done

    @property
    def _draft(self) -> Draft:
        return self._builder.draft(self._path)

    @property
    def _record(self) -> Record:
        record = self._builder.graph.vault.record(self._path)
        assert record is not None
        return record

    @cached_property
    def _habits(self) -> Habits:
        """How nearby records state this relation. If none does, how they state another one, with the label changed."""
        if own := habits_of(self._builder, self._record, self._type):
            return own
        others = dict.fromkeys([SUPERSEDES, SUPERSEDED_BY, *self._words.relations.whole.values()])
        found = (habits_of(self._builder, self._record, other) for other in others if other != self._type)
        in_properties, in_body = map(self._borrowed, next(filter(None, found), Habits(None, None)))
        if self._type == SUPERSEDED_BY:
            # Nearly every template has the successor in the status, wherever the other relations stand.
            return Habits(in_properties, in_body and in_body._replace(layout="status"))
        # A property that no record has may break their schema, so the text alone is enough.
        return Habits(None if in_body and self._type != SUPERSEDES else in_properties, in_body)

    def _borrowed(self, habit: Habit | None) -> Habit | None:
        if habit and isinstance(habit.layout, RelationLayout):
            # A section such as "Related" is no place for another relation.
            is_own_section = phrase_of(habit.layout.section).startswith(tuple(self._words.relations.whole))
            layout = habit.layout.relabelled(self._label)
            is_usable = not is_own_section and phrase_of(layout.before) == self._label
            return habit._replace(layout=layout if is_usable else "sentence")
        return None if habit is None or habit.layout == "status" else habit

    def _references(self, styles: Iterable[ReferenceStyle | None]) -> Iterator[str]:
        """Yields the ways to name the target: in these styles, and then as the collection's links do."""
        if self._entry_id:
            yield self._entry_id
            return
        vault = self._builder.graph.vault
        for style in chain(filter(None, styles), link_styles(self._builder, self._record)):
            if text := style.text(vault, self._path, self._target):
                yield text

    def _usual_references(self, *, is_property: bool) -> Iterator[str]:
        habit = self._habits.in_properties if is_property else self._habits.in_body
        return self._references(habit.styles if habit else ())

    def _in_own_field(self, *, is_property: bool) -> Iterator[Edit]:
        """Yields edits that add the target to the record's existing field for this relation, which may be empty."""
        draft = self._draft
        own = stated_relations(self._builder.graph, draft, self._record, self._type)
        stated = [found for found in own if found.is_property == is_property]
        if stated:
            yield from self._after(stated[-1], stated[0])
        first_part = min((part.line for part in self._record.parsed.parts), default=len(draft.lines))
        for number, line in enumerate(draft.lines[:first_part], 1):
            field = EMPTY_FIELD.fullmatch(line) if is_property_line(draft, number) == is_property else None
            if not field or self._words.relations.whole.get(phrase_of(field["label"])) != self._type:
                continue
            if not field["value"] and _has_value_below(draft, number):
                continue
            value = Part.at(draft, number, *field.span("value"))
            for text in self._usual_references(is_property=is_property):
                if is_property:
                    text = _yaml_value(text, self._habits.in_properties, is_list=value.text.startswith("["))
                yield value.filled_with(text)

    def _after(self, last: StatedRelation, first: StatedRelation) -> Iterator[Edit]:
        draft, part = self._draft, last.part
        is_item = part.before == bullet_of(part.before) and bool(part.before.strip(" >"))
        statuses = record_status_places(draft) if self._type == SUPERSEDED_BY else []
        is_in_status = any(place.word.line == part.line for place in statuses)
        for text in self._references([last.style]):
            if last.is_property and last.layout != "status":
                yield from another_value(draft, part, text)
            elif is_item:
                yield line_after(draft, last_line_of(draft, part.line), part.before + text)
            elif is_in_status or (_is_field(first.layout) and _ONLY_PUNCTUATION.fullmatch(part.after)):
                yield part.followed_by(f", {text}")

    def _in_status(self, *, is_property: bool) -> Iterator[Edit]:
        """Yields edits that turn "Superseded" into "Superseded by" and the target."""
        places = [place for place in record_status_places(self._draft) if place.is_property == is_property]
        for text in self._usual_references(is_property=is_property) if places else ():
            yield from successor_after_status(places, text, self._words)

    def _new_property(self, habit: Habit | None) -> Iterator[Edit]:
        draft, layout = self._draft, habit.layout if habit else None
        if self._type == SUPERSEDED_BY and (layout == "status" or (not habit and draft.vault.setup.is_github)):
            yield from self._in_status(is_property=True)
        key = layout.before.partition(":")[0] if isinstance(layout, RelationLayout) else self._type
        statuses = [place.word.line for place in record_status_places(self._draft) if place.is_property]
        for text in self._usual_references(is_property=True):
            value = _yaml_value(text, habit, is_list=False)
            line = f"{key}:{'' if value.startswith(chr(10)) else ' '}{value}"
            if statuses:
                yield line_after(draft, last_line_of(draft, statuses[0]), line)
            yield new_property(draft, line)

    def _new_line(self, habit: Habit | None) -> Iterator[Edit]:
        draft = self._draft
        learnt = habit.layout if habit and isinstance(habit.layout, RelationLayout) else None
        layout = learnt if learnt and "|" not in learnt.before else RelationLayout(f"{self._label.capitalize()} ")
        status = next((place for place in record_status_places(self._draft) if not place.is_property), None)
        for text in self._usual_references(is_property=False):
            line = layout.before + text + layout.after
            if layout.section:
                yield _in_section(draft, layout.section, line)
            if status and status.label:
                label = phrase_of(learnt.before) if learnt else self._label
                yield from _field_after(draft, status, label, text)
            elif status:
                yield _at_end_of_section(draft, status.section, line)
            title = title_section(draft, self._record)
            yield _at_end_of_section(draft, title, line)
            yield paragraph_edit(draft, f"{self._label.capitalize()}: {text}", heading_end(draft, title))


def successor_after_status(places: list[StatusPlace], successor: str, words: RecordWords) -> Iterator[Edit]:
    """Yields, for each place that says "Superseded" or the like, the edit that adds "by" and the successor."""
    phrases = [phrase for phrase, meant in words.relations.whole.items() if meant == SUPERSEDED_BY]
    for word in (place.word for place in places):
        lead = f"{phrase_of(word.text)} "
        if joiners := sorted((phrase.removeprefix(lead) for phrase in phrases if phrase.startswith(lead)), key=len):
            closing = len(word.after) - len(word.after.lstrip("*_`"))
            yield word.widened(0, closing).followed_by(f" {joiners[0]} {successor}")


def _is_field(layout: Layout) -> bool:
    """Whether the relation is written as a labelled field or a table's row."""
    return isinstance(layout, RelationLayout) and re.search(r"[:|]", layout.before) is not None


def _has_value_below(draft: Draft, line: int) -> bool:
    """Whether the field whose label is on this line has its value on the next lines, as a list does."""
    if is_property_line(draft, line):
        return last_line_of(draft, line) > line
    label = draft.lines[line - 1]
    following = next((text for text in draft.lines[line : line + 2] if text.strip()), "")
    return "|" not in label and len(bullet_of(following)) > len(bullet_of(label))


def _yaml_value(text: str, habit: Habit | None, *, is_list: bool) -> str:
    """Returns a reference as the value of a property, with the neighbours' quotes and brackets."""
    layout = habit.layout if habit and isinstance(habit.layout, RelationLayout) else RelationLayout(":")
    before, after = layout.before.partition(":")[2].removeprefix(" "), layout.after
    if text.startswith("[") and not after.startswith(('"', "'")):
        before, after = f'{before}"', f'"{after}'
    return f"[{before}{text}{after}]" if is_list and not before.startswith(("[", "\n")) else before + text + after


def _field_after(draft: Draft, status: StatusPlace, label: str, text: str) -> Iterator[Edit]:
    """Yields the edit that adds a field below the status field, in the same form: a line, list item or table row."""
    number, line = status.word.line, draft.lines[status.word.line - 1]
    before = relabelled(status.label, capitalised(label))
    if "|" in before:
        cell = Part.at(draft, number, *next(re.finditer(r"[^\W\d_][^|]*?(?= *\|)", line)).span())
        padded = len(cell.after) - len(cell.after.lstrip(" ")) > 1
        width = len(cell.text + cell.after.partition("|")[0]) if padded else 0
        head = cell.before + f"{relabelled(cell.text, label)} ".ljust(width)
        yield line_after(draft, number, f"{head}| {text}" + " |" * line.rstrip().endswith("|"))
        return
    block = block_at(draft, number)
    last = block.end if block else number
    end = next((at for at in range(number, last) if _STARTS_A_FIELD.match(draft.lines[at])), last)
    is_item = bool(bullet_of(line).strip(" >"))
    if not is_item and end == last and (block is None or block.start + 1 == number) and not line.startswith(">"):
        yield paragraph_edit(draft, before + text, end)
    else:
        line_break = _LINE_BREAK.search(draft.lines[end - 1])
        yield line_after(draft, end, before + text + (line_break[0] if line_break else ""))


def _at_end_of_section(draft: Draft, section: int, text: str, *, starts_a_list: bool = False) -> Edit:
    """Returns the edit that adds text above the next heading or rule. A list item joins a list that ends there."""
    sections = draft.note.sections
    end = last_text_line(draft, sections[section + 1].line if section + 1 < len(sections) else None)
    if end > heading_end(draft, section) and HORIZONTAL_RULE.fullmatch(draft.lines[end - 1]):
        end = last_text_line(draft, end)
    bullet = bullet_of(text)
    if bullet.strip() and "\n" not in text and end and draft.lines[end - 1].startswith(bullet):
        return line_after(draft, end, text)
    is_lone_item = bullet.strip() in ("-", "*", "+") and not starts_a_list
    return paragraph_edit(draft, text.removeprefix(bullet) if is_lone_item else text, end)


def _in_section(draft: Draft, heading_line: str, text: str) -> Edit:
    """Returns the edit that adds text to the section with this heading, which is added at the end if it is missing."""
    named = (at for at, found in enumerate(draft.note.sections) if phrase_of(found.heading) == phrase_of(heading_line))
    if section := next(named, 0):
        return _at_end_of_section(draft, section, text, starts_a_list=True)
    return paragraph_edit(draft, f"{heading_line}\n\n{text}", last_text_line(draft, None))
