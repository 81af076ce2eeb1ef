"""Parses a note as a decision record, by finding its status fields and the passages that state relations."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import accumulate, groupby, islice, takewhile
from operator import attrgetter
from typing import NamedTuple

from mindnet.model.names import fold
from mindnet.model.note import Note
from mindnet.records.file_names import naming_path, parse_record_name
from mindnet.records.frontmatter_relations import relations_in_mappings
from mindnet.records.model import (
    IN_PART,
    OPTIONS,
    PARTS,
    STATUS,
    SUPERSEDED,
    SUPERSEDED_BY,
    ParsedRecord,
    Phrases,
    RecordReference,
    RecordRelation,
    RecordStatus,
    RecordWords,
)
from mindnet.records.relation_targets import RelationLabel
from mindnet.records.relations import RelationParser
from mindnet.records.split_passages import Passage, passages_of
from mindnet.records.standard_sections import PartFinder, has_title, section_kinds
from mindnet.records.status import is_status_menu, status_in
from mindnet.records.tokens import UNSPACED, Tokens, tokenizer

# The most paragraphs or list items that are read as one status or status history.
_MAX_STATUS_PASSAGES = 30
_THIS_ACRONYM = re.compile(r"his\s([A-Z]{2,6})\b")
# Cheap filters: a passage is tokenized only if a keyword ends a label, or is soon followed by a link or a number.
_LABEL_END = r"(?:\*\*|__|[*_` \t]*+(?:[:：|–—<\n-]|$))"
_NEAR_TARGET = rf"(?:(?<={UNSPACED})|(?:by|on|to)?(?![^\W_]))(?s:.{{0,80}}?[\[\d/]|.{{0,40}}$)"


class _StatusField(NamedTuple):
    """A property, field, cell or section that is labelled as a status."""

    values: list[Tokens]
    # Whether it stands where a record's own status does. Further down it may be that of an API or an option.
    is_prominent: bool


def read_record(text: str, note: Note, words: RecordWords) -> ParsedRecord:
    passages, kinds = passages_of(text, note), section_kinds(note, words)
    reader = RecordReader(note, passages, kinds, words, tokenizer(text, note, words))
    finder = PartFinder(note, passages, kinds, words)
    called, is_titled = _self_name(text, note, words), has_title(note, kinds)
    return ParsedRecord(reader.status, reader.relations(), finder.parts(), finder.all_lines(), called, is_titled)


def read_statuses(text: str, note: Note, words: RecordWords) -> list[RecordStatus]:
    """Returns every status that the record states, starting with the effective one, or [] if it has none.

    The others come from its status fields. One with unknown wording is included only if it equals the effective one.
    """
    passages, kinds = passages_of(text, note), section_kinds(note, words)
    reader = RecordReader(note, passages, kinds, words, tokenizer(text, note, words))
    if (status := reader.status) is None:
        return []
    others = (status_in(field.values, words, allows_unknown=True) for field in reader.status_fields)
    return [status, *(found for found in others if found and (found.meaning or found.text == status.text))]


def _self_name(text: str, note: Note, words: RecordWords) -> str:
    """Returns what the record calls itself, such as "rfc": its title's prefix, or the acronym in "this RFC"."""
    title = parse_record_name(note.sections[1].heading) if len(note.sections) > 1 else None
    if title and title.prefix:
        return title.prefix[-1]
    nouns = (found[1].lower() for found in _THIS_ACRONYM.finditer(text))
    return next(filter(words.is_name, nouns), "")


@cache
def _any_of(words: frozenset[str], then: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(map(re.escape, sorted(words)))}){then}")


class RecordReader:
    """Reads the status and the relations in the passages of a record, or of one entry of a log."""

    def __init__(
        self,
        note: Note,
        passages: list[Passage],
        kinds: dict[int, tuple[str, bool]],
        words: RecordWords,
        tokenize: Callable[[Passage], Tokens],
    ):
        self._note, self._words = note, words
        self._kinds = {number: kind for number, (kind, _) in kinds.items()}
        # The head is all before the first part. Without parts, it ends with the first section below the title.
        self._body = min((number for number, kind in self._kinds.items() if kind in PARTS), default=3)
        # Some write their head as a block of code, which may have a section to itself.
        has_preamble = all(passage.kind in ("heading", "code") for passage in passages if passage.section == 2)
        last = min(2 if has_preamble else 1, self._body - 1)
        self._passages = [passage for passage in passages if passage.kind != "code" or passage.section <= last]
        labels = {label: kind for label, kind in words.headings.whole.items() if kind == STATUS}
        self._status_labels = Phrases(labels, {}, {}, frozenset(label.partition(" ")[0] for label in labels))
        self._folded = [fold(passage.text) for passage in self._passages]
        self._properties = [passage for passage in passages if passage.is_property]
        self._tokens_at = cache(lambda index: tokenize(self._passages[index]))
        self.status, self.status_fields = self._read_status()

    def _read_status(self) -> tuple[RecordStatus | None, list[_StatusField]]:
        """Returns the record's status, and the status fields that are about the record itself."""
        fields = list(self._find_status_fields())
        own = [field for field in fields if field.is_prominent]
        for field in own or (fields if len(fields) == 1 else ()):
            if status := status_in(field.values, self._words, allows_unknown=field.is_prominent):
                return status, own or fields
        return self._stage(), own

    def _stage(self) -> RecordStatus | None:
        """Returns the status in a property such as `stage`, which is the fallback for a record without a status."""
        for index, passage in enumerate(self._properties):
            if passage.indent == 0 and self._folded[index].partition(":")[0] in self._words.stages:
                return status_in([_value_from(self._tokens_at(index), 1)], self._words, allows_unknown=False)
        return None

    def relations(self) -> tuple[RecordRelation, ...]:
        found: list[RecordRelation] = []
        menu_lines: set[int] = set()
        for field in self.status_fields:
            for number, value in enumerate(field.values):
                if is_status_menu(value, self._words):
                    menu_lines.update(token.line for token in value)
                found += RelationParser(value, self._words).in_status(is_first=number == 0)
        # If the status says "partly superseded by X", a plain "Superseded by X" in the body is partial too.
        partial = (said for said in found if said.is_partial and said.type == IN_PART[SUPERSEDED_BY])
        in_part = {_record_key(said.target) for said in partial}
        status = self.status
        limits_all = not in_part and status and status.meaning == "accepted" and status.text.endswith(SUPERSEDED)
        for index in self._passages_with(self._words.relations.first_words, _NEAR_TARGET):
            for relation in self._relations_at(index):
                is_limited = relation.type == SUPERSEDED_BY and (limits_all or _record_key(relation.target) in in_part)
                if is_limited and not self._is_head(self._passages[index]):
                    relation = relation._replace(type=IN_PART[SUPERSEDED_BY], is_partial=True)
                found.append(relation)
        found += relations_in_mappings(self._properties, self._tokens_at, self._words)
        found = [relation for relation in found if relation.target.line not in menu_lines]
        # If one target was found twice, keep the reading that noticed a qualifier.
        found.sort(key=lambda relation: (relation.target.line, relation.target.column, not relation.is_partial))
        by_target = groupby(found, key=attrgetter("target.line", "target.column", "target.written"))
        return tuple(next(same) for _, same in by_target)

    def _is_head(self, passage: Passage) -> bool:
        """Returns whether the passage is in the record's header (before its first part) or its status section."""
        return passage.section < self._body or self._kinds.get(passage.section) == STATUS

    @cached_property
    def _in_options(self) -> set[int]:
        """The numbers of the sections that list options. A status there is an option's, not the record's."""
        inside: set[int] = set()
        for number, section in enumerate(self._note.sections):
            if self._kinds.get(number) == OPTIONS or section.parent in inside:
                inside.add(number)
        return inside

    def _passages_with(self, words: frozenset[str], then: str) -> Iterator[int]:
        """Yields the index of each passage in which one of the words is followed by the pattern `then`."""
        search = _any_of(words, then).search
        return (index for index, text in enumerate(self._folded) if search(text))

    def _passages_below(self, index: int) -> Iterator[int]:
        """Yields the indexes of the passages that hold the value of the heading or label at `index`.

        These are the heading's section, the list under the label, or the next paragraph.
        """
        passages, label = self._passages, self._passages[index]
        following = range(index + 1, len(passages))
        if label.kind == "heading":
            return takewhile(lambda at: passages[at].kind != "heading", following)

        def is_listed(at: int) -> bool:
            passage = passages[at]
            is_inside = passage.indent > label.indent or (passage.kind == "item" and label.kind != "item")
            return is_inside and passage.is_property == label.is_property and passage.kind != "heading"

        if following and not is_listed(index + 1):
            after = passages[index + 1]
            is_value = label.kind == after.kind == "paragraph" or "</t" in label.text
            return iter(following[:1] if is_value and ":" not in after.text[:20] else ())
        return takewhile(is_listed, following)

    def _tokens_below(self, index: int, limit: int) -> list[Tokens]:
        return [self._tokens_at(at) for at in islice(self._passages_below(index), limit)]

    def _cells_under(self, index: int) -> dict[int, Tokens]:
        """Maps each token position in the table header at `index` to the cell below, if the table has one body row."""
        rows = [at for at in range(index - 1, index + 3) if 0 <= at < len(self._passages)]
        if [at for at in rows if self._passages[at].kind == "row"] != [index, index + 1]:
            return {}
        cells = [Tokens()]
        for token in self._tokens_at(index + 1):
            if token.text == "|":
                cells.append(Tokens())
            else:
                cells[-1].append(token)
        columns = accumulate(int(token.text == "|") for token in self._tokens_at(index))
        return {position: cells[column] for position, column in enumerate(columns) if column < len(cells)}

    def _find_status_fields(self) -> Iterator[_StatusField]:
        last_words = frozenset(label.rpartition(" ")[2] for label in self._status_labels.whole)
        headed = (index for index, passage in enumerate(self._passages) if passage.kind == "heading")
        for index in sorted({*headed, *self._passages_with(last_words, _LABEL_END)}):
            passage = self._passages[index]
            if passage.section in self._in_options:
                continue
            if passage.kind == "heading" and self._kinds.get(passage.section) == STATUS:
                yield self._status_section(index)
            elif passage.kind != "heading" and (values := self._status_values(index)):
                is_nested = passage.is_property and passage.indent > 0
                yield _StatusField(values, self._is_head(passage) and not is_nested)

    def _status_section(self, index: int) -> _StatusField:
        tokens, section = self._tokens_at(index), self._note.sections[self._passages[index].section]
        mark = next((at for at in range(len(tokens)) if tokens.is_mark(at, ":-")), len(tokens))
        values = [Tokens(tokens[mark + 1 :])]
        for at in islice(self._passages_below(index), _MAX_STATUS_PASSAGES):
            values += self._status_values(at) or [self._tokens_at(at)]
        is_outermost = section.parent in (0, 1) and section.parent not in self._kinds
        is_prominent = is_outermost or self._passages[index].section < self._body
        return _StatusField([value for value in values if value], is_prominent)

    def _status_values(self, index: int) -> list[Tokens]:
        """Returns the value after a label like "Status:" in the passage at `index`, or [] if it has no such label.

        The value may be in the passages below, so the result has one list of tokens for each passage.
        """
        tokens, passage = self._tokens_at(index), self._passages[index]
        for position in range(len(tokens)):
            found = tokens.phrase_at(position, self._status_labels)
            before = tokens.at(position - 1)
            if not found or (before.kind == "word" and not self._follows_a_field(tokens, position)):
                continue
            end = found[1]
            if passage.kind == "row" and tokens.is_mark(end + tokens.is_mark(end, ":"), "|"):
                return self._status_cell(index, position, end)
            is_alone = position == 0 and (end == len(tokens) or tokens.is_mark(end, "\n"))
            if is_alone or (end < len(tokens) and tokens.is_mark(end, ":-" if position == 0 else ":")):
                is_repeated = tokens.at(end + 1).text == found[0] and tokens.is_mark(end + 2, ":")
                value = _value_from(tokens, end + 2 if is_repeated else end)
                return [value] if value else self._tokens_below(index, _MAX_STATUS_PASSAGES)
            if (
                tokens.is_mark(position - 1, ".\n")
                and self._is_head(passage)
                and tokens.phrase_at(end, self._words.statuses)
            ):
                return [_value_from(tokens, end)]
        return []

    def _follows_a_field(self, tokens: Tokens, position: int) -> bool:
        """Returns whether a label follows another field, as in "Author: Ann Status: Done" but not "Review status"."""
        earlier = takewhile(lambda at: not tokens.is_mark(at, "\n"), range(position - 2, max(position - 8, -1), -1))
        return tokens[position].is_capital and any(tokens.is_mark(at, ":") for at in earlier)

    def _status_cell(self, index: int, position: int, end: int) -> list[Tokens]:
        tokens = self._tokens_at(index)
        beside = Tokens(tokens[end + 1 + tokens.is_mark(end, ":") :])
        while beside and beside.is_mark(len(beside) - 1, "|"):
            beside.pop()
        is_first = position <= 1
        under = self._cells_under(index).get(position)
        if not is_first:
            return [under] if under else []
        if under and self._is_known(under) and not self._is_known(beside):
            return [under]
        return [beside] if beside else self._tokens_below(index, 1)

    def _is_known(self, value: Tokens) -> bool:
        return status_in([value], self._words, allows_unknown=False) is not None

    def _relations_at(self, index: int) -> Iterator[RecordRelation]:
        passage, tokens = self._passages[index], self._tokens_at(index)
        is_head = self._is_head(passage)
        parser = RelationParser(tokens, self._words, allows_bare_numbers=is_head)
        yield from parser.in_sentences()
        if passage.section in self._in_options:
            return
        yield from parser.in_sentence_openings()
        # In a subsection, "Replaced by ADR-5." is about the subsection's subject, not the record.
        is_nested = self._note.sections[passage.section].parent not in (None, 0, self._note.title or 1)
        yield from parser.in_fields(needs_field=is_nested and passage.kind == "paragraph" and not is_head)
        if label := parser.bare_label():
            yield from self._listed_under(index, label)
        for position, cell in self._cells_under(index).items() if passage.kind == "row" else ():
            label = parser.label_at(position) if tokens.is_mark(position - 1, "|") else None
            if label and tokens.is_mark(label.end, "|"):
                yield from RelationParser(cell, self._words, allows_bare_numbers=is_head).listed_targets(label)

    def _listed_under(self, index: int, label: RelationLabel) -> Iterator[RecordRelation]:
        for at in self._passages_below(index):
            is_head = self._is_head(self._passages[at])
            parser = RelationParser(self._tokens_at(at), self._words, allows_bare_numbers=is_head)
            if parser.bare_label():
                return
            if not parser.label_at(0):
                yield from parser.listed_targets(label)


def _record_key(reference: RecordReference) -> int | str:
    """Returns a key that is equal for a link to a record and for its number."""
    file = naming_path(reference.link.path).rpartition("/")[2] if reference.link else reference.file
    name = reference.name or parse_record_name(file)
    return name.number if name and name.number is not None else fold(file)


def _value_from(tokens: Tokens, label_end: int) -> Tokens:
    """Returns the tokens of a field's value: from the end of its label to the next field."""
    start = label_end
    while start < len(tokens) and tokens.is_mark(start, ":-\n|>"):
        start += 1
    for position in range(start, len(tokens)):
        if position == start and not tokens.is_mark(start - 1, "\n"):
            continue
        label = list(takewhile(lambda token: token.kind == "word", tokens[position : position + 3]))
        if label and tokens.is_mark(position - 1, "\n|") and tokens.is_mark(position + len(label), ":"):
            return Tokens(tokens[start : position - 1])
    return Tokens(tokens[start:])
