"""Learns where and how the records of a collection state a relation, such as "Supersedes ADR-3"."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.copy_style import NO_VALUE, commonest, relabelled
from mindnet.edits.lines import Part, bullet_of, is_property_line, key_line_of, reference_part
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.reference_style import MOST_MODELS, ReferenceStyle, model_drafts, neighbours, readable, style_of
from mindnet.graph.graph import Graph
from mindnet.records.model import RecordRelation, phrase_of
from mindnet.vault.records.record_collection import Record

_HEAD_LINES = 60
# A field whose value says that there is none yet.
EMPTY_FIELD = re.compile(
    r"(?P<label>[\s>*_|+-]{0,20}+[^\W\d_][\w -]{0,40}+[*_ ]*+(?::[*_ ]*?\|?|\|)) *+"
    rf"(?P<value>{NO_VALUE.pattern})(?: *+\|)?\s*+",
    re.IGNORECASE,
)


class RelationLayout(NamedTuple):
    """The text around a relation's target. `before` holds the label, and may span lines."""

    before: str
    after: str = ""
    # The heading line of a section of its own, such as "## Links". Empty for the head or the status section.
    section: str = ""

    def relabelled(self, label: str) -> "RelationLayout":
        """Returns the layout with another label, in the same case and with the same mark between its words."""
        # An emoji belongs to the old label.
        return self._replace(before=relabelled(re.sub(r"[^\w\s!-~]++ ?", "", self.before), label))


# "status" means inside the status, as in "Superseded by ADR-5", and "sentence" means free prose.
Layout: TypeAlias = RelationLayout | Literal["status", "sentence"]


class Habit(NamedTuple):
    """The usual format of one type of relation, in either the properties or the body of a collection's records."""

    layout: Layout
    styles: tuple[ReferenceStyle, ...]


class Habits(NamedTuple):
    """The usual way to state one type of relation, in the properties and in the body.

    Each is None unless at least half of the records that have such a relation state it there.
    """

    in_properties: Habit | None
    in_body: Habit | None


class StatedRelation(NamedTuple):
    """One place where a record names the target of a relation, and the style in which it does."""

    part: Part
    is_property: bool
    layout: Layout
    style: ReferenceStyle | None


def stated_relations(graph: Graph, draft: Draft, record: Record, relation_type: str) -> Iterator[StatedRelation]:
    """Yields each place where the record states a relation of this type to another record, except a partial one."""
    edge_type = graph.vault.dictionary.vocabulary.canonical(relation_type)
    targets = {found[1:3]: found.target for found in graph.written_in(record.path) if found.type == edge_type}
    for relation in record.parsed.relations:
        if not relation.is_partial and (target := graph.vault.record(targets.get(relation.target[:2], ""))):
            part = reference_part(draft, relation.target)
            is_property = is_property_line(draft, part.line)
            if is_property:
                layout = _property_layout(draft, relation, part)
            else:
                layout = _body_layout(draft, record, relation, part)
            # In the body, "61" is only short for "ADR 61" in a list or a link to the web.
            is_short = not is_property and part.text.isdecimal() and not part.text.startswith("0")
            yield StatedRelation(part, is_property, layout, None if is_short else style_of(part.text, target))


def habits_of(builder: ChangeBuilder, record: Record, relation_type: str) -> Habits | None:
    """Returns where and in what format nearby records state relations of this type, or None if none has one."""
    having = (other for other in neighbours(record) if any(r.type == relation_type for r in other.parsed.relations))
    stated = (
        list(stated_relations(builder.graph, draft, other, relation_type)) for other, draft in readable(builder, having)
    )
    models = list(islice(filter(None, stated), MOST_MODELS))

    def habit(*, is_property: bool) -> Habit | None:
        places = [[found for found in model if found.is_property == is_property] for model in models]
        # A record counts once, by the place with a layout if it has one.
        firsts = [min(found, key=lambda one: one.layout == "sentence") for found in places if found]
        if 2 * len(firsts) < len(models):
            return None
        layout = commonest((found.layout for found in firsts), firsts[0].layout)
        styles = Counter(found.style for found in firsts if found.style)
        return Habit(layout, tuple(style for style, _ in styles.most_common(2)))

    return Habits(habit(is_property=True), habit(is_property=False)) if models else None


def usual_empty_value(builder: ChangeBuilder, record: Record, label: str) -> str | None:
    """Returns the placeholder, such as "N/A", that a nearby record has in the field with this label, or None."""
    for draft in model_drafts(builder, neighbours(record)):
        for field in filter(None, map(EMPTY_FIELD.fullmatch, draft.lines[:_HEAD_LINES])):
            if field["value"] and field["label"].split() == label.split():
                return field["value"]
    return None


def _property_layout(draft: Draft, relation: RecordRelation, part: Part) -> Layout:
    key_line = key_line_of(draft, part.line)
    key, _colon, value = draft.lines[key_line - 1].partition(":")
    if draft.words.is_status_label(phrase_of(key)):
        return "status"
    if phrase_of(key) != relation.spelled:
        return "sentence"
    if key_line != part.line:
        return RelationLayout(f"{key.strip()}:\n{bullet_of(part.before)}{part.quote}", part.quote)
    is_list = value.rstrip().endswith("]") and value.lstrip().startswith("[") and value.strip() != part.text
    return RelationLayout(f"{key.strip()}: {'[' * is_list}{part.quote}", f"{part.quote}{']' * is_list}")


def _body_layout(draft: Draft, record: Record, relation: RecordRelation, part: Part) -> Layout:
    before = part.before
    if before == bullet_of(before) and before.strip(" >"):
        above = range(part.line - 1, max(part.line - 30, 0), -1)
        label = next(
            (at for at in above if draft.lines[at - 1].strip() and not draft.lines[at - 1].startswith(before)), 0
        )
        gap = "\n" if draft.lines[label].strip() else "\n\n"
        before = f"{draft.lines[label - 1]}{gap}{before}"
    if phrase_of(before) != relation.spelled or re.search(r"\d", before.lstrip("0123456789")) or before.count("**") % 2:
        return "sentence"
    if before.startswith("#"):
        return "sentence"
    sections = draft.note.sections
    section = draft.note.section_at(part.line)
    is_status = draft.words.is_status_label(phrase_of(sections[section].heading))
    is_later = section > min((found.section for found in record.parsed.parts if found.section), default=section)
    if is_later and not is_status and any(found.section == section for found in record.parsed.parts):
        return "sentence"
    heading = draft.lines[sections[section].line - 1] if is_later and not is_status else ""
    return RelationLayout(before, "." if part.after.strip() == "." else "", heading if heading.startswith("#") else "")
