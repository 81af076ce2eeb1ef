"""Reads the status, the relations and the fields of one entry of a decision log."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile

from mindnet.model.names import as_name
from mindnet.model.note import Note, Section
from mindnet.notes.body_metadata import UNFILLED
from mindnet.records.log_headings import EntryHead
from mindnet.records.log_model import ID_PATTERN, Entry, id_key
from mindnet.records.log_tables import LogRow, decision_column, row_title
from mindnet.records.model import (
    IN_PART,
    SUPERSEDED,
    SUPERSEDED_BY,
    SUPERSEDES,
    RecordName,
    RecordReference,
    RecordRelation,
    RecordStatus,
    RecordWords,
)
from mindnet.records.reader import RecordReader
from mindnet.records.relations import RelationParser
from mindnet.records.split_passages import Passage
from mindnet.records.standard_sections import section_kinds
from mindnet.records.status import overrides, status_in
from mindnet.records.tokens import Token, Tokens, tokenizer

_ID = re.compile(ID_PATTERN)
# "**Owner:** Ann", "- Date: today" and "review:: 2027-01-01".
_FIELD = re.compile(r"\s*+[*_]{0,2}+(?P<label>[^\W\d_][\w -]{0,30}?)[*_]{0,2}+::?+(?!/)[*_]{0,2}+(?P<value>.*)")
_BETWEEN_FIELDS = re.compile(r" [·|•] ")
_MAX_FIELD_LENGTH = 200
_RANGE = re.compile(r"[*_]*+(?:[–—]|\.\.| to | through )(?:[^\W\d_]{1,12}+-?)(?P<last>\d{1,8}+)(?![^\W_])")
_MAX_RANGE = 30
_MAX_REMARK_TOKENS = 80
# Tokens have no emoji, but in "Cans ❌ Rejected" one sets the status off as a dash does.
_EMOJI = re.compile(r"[\u2600-\u27bf\U0001f300-\U0001faff]")
# What may follow a status that opens a sentence, as in "Moot since May". In "Deprecated flags go" it is no status.
_AFTER_A_STATUS = ("as of", "since", "because", "in favour", "in favor")
_NEXT_WORD = re.compile(r"[*_]*+(?:['’]s)?\s*+([^\W\d_]*+)")
# A heading that repeats an id with one of these words continues that entry.
_FOLLOW_UP = re.compile(
    r"\b(?:revis|updat|amend|addend|append|continu|cont\b|correct|follow.?up|clarif|refine|outcome|result)"
    r"|\b(?:fix|part|v\d+)\b",
    re.IGNORECASE,
)


class EntryReader:
    """Reads the status, relations and fields of a log's entries. `prefix` is "d" for ids like D-12, or "" if none."""

    def __init__(self, text: str, note: Note, passages: list[Passage], prefix: str, words: RecordWords) -> None:
        self._note, self._prefix, self._words = note, prefix, words
        self._passages = [passage for passage in passages if passage.kind != "code"]
        self._starts = [passage.line for passage in self._passages]
        self._tokenize = tokenizer(text, note, words)

    def under_heading(self, head: EntryHead, last_line: int, *, repeats_id: bool) -> Entry:
        """Reads the entry below a heading, as if it were a record in a file of its own."""
        note, passages = self._as_record(head.section, last_line)
        kinds = {number: kind for number, kind in section_kinds(note, self._words).items() if number > 1}
        reader = RecordReader(note, passages[1:], kinds, self._words, self._tokens)
        relations = list(reader.relations())
        remarks = list(self._suffixes(self._tokens(passages[0]._replace(text=_EMOJI.sub("—", passages[0].text)))))
        if len(passages) > 1 and passages[1].kind in ("paragraph", "item"):
            remarks.append(self._tokens(passages[1]))
        status = self._with_remarks(reader.status, remarks, relations)
        for passage in passages[1:]:
            # Tokenizing is slow, so first look for "supersedes" or "replaces", whose first letter may be a capital.
            if passage.kind in ("paragraph", "item") and ("uperse" in passage.text or "eplaces" in passage.text):
                relations += self._opening_sentences(self._tokens(passage))
        fields = {"date": head.date} if head.date else {}
        fields.update(reversed(list(_fields_in(passages))))
        line, cleaned = note.sections[1].line, self._cleaned(head.id, relations, passages)
        is_follow_up = repeats_id and _FOLLOW_UP.search(head.title) is not None
        return Entry(head.id, head.title, head.section, line, last_line, status, cleaned, fields, is_follow_up)

    def in_row(self, row: LogRow) -> Entry:
        words, tokens = self._words, self._tokens(row.passage)
        columns = [token.column for token in tokens]
        status, remarks, relations = None, list[Tokens](), list[RecordRelation]()
        decision = decision_column(row.labels, words)
        for number, (label, cell) in enumerate(zip(row.labels, row.cells, strict=False)):
            value = Tokens(tokens[bisect_left(columns, cell.start) : bisect_left(columns, cell.end)])
            parser = RelationParser(value, words, allows_bare_numbers=False)
            heading = RelationParser(Tokens(Token("word", word, 0, 0) for word in label.split()), words).bare_label()
            if words.is_status_label(label):
                status = status_in([value], words, allows_unknown=True)
                relations += RelationParser(value, words).in_status()
            elif heading:
                relations += RelationParser(value, words).listed_targets(heading)
            else:
                suffixes = list(self._suffixes(value))
                relations += (found for suffix in suffixes for found in self._relations_opening(suffix))
                # Another cell may begin with "Rejected" to list alternatives, so there a successor must be named.
                remarks += suffixes if number in (0, decision) else filter(self._says_superseded, suffixes)
                remarks += filter(self._says_superseded, [value])
                relations += (*parser.in_sentences(), *parser.in_fields(needs_field=False))
                relations += self._opening_sentences(value)
        status = self._with_remarks(status, remarks, relations)
        cells = zip(row.labels[1:], row.cells[1:], strict=False)
        fields = {as_name(label): cell.text[:_MAX_FIELD_LENGTH] for label, cell in cells if label and cell.text}
        line, cleaned = row.passage.line, self._cleaned(row.id, relations, [row.passage])
        title, is_follow_up = row_title(row, words), _FOLLOW_UP.search(row.cells[0].text) is not None
        return Entry(row.id, title, row.passage.section, line, line, status, cleaned, fields, is_follow_up)

    def _as_record(self, first: int, last_line: int) -> tuple[Note, list[Passage]]:
        """Returns a `Note` of this entry alone, titled by its heading, and its passages. Line numbers are kept."""
        sections = self._note.sections
        top = sections[first]
        passages = self._passages[bisect_left(self._starts, top.line) : bisect_left(self._starts, last_line + 1)]
        passages = passages or [Passage("heading", top.line, "", first, 0, False)]
        shift = first - 1
        inner = (
            found._replace(level=max(found.level - top.level + 1, 2), parent=found.parent - shift)
            for found in sections[first + 1 : passages[-1].section + 1]
        )
        own = (Section(top.line, last_line, 0, "", 0, None, False), top._replace(level=1, parent=0), *inner)
        return Note({}, (), own, {}, (), (), ()), [each._replace(section=each.section - shift) for each in passages]

    def _tokens(self, passage: Passage) -> Tokens:
        return Tokens(map(self._as_id, self._tokenize(passage)))

    def _as_id(self, token: Token) -> Token:
        """Turns a word token that is an id of this log, such as D-12a or D1.2, into a reference.

        The tokenizer misses these, since they are not valid record file names. Any other token is returned unchanged.
        """
        found = _ID.fullmatch(token.text) if token.kind == "word" and not token.text.isalpha() else None
        if found is None or id_key(token.text)[0] != self._prefix:
            return token
        name = RecordName((self._prefix,), found["digits"])
        written = found["prefix"].upper() + token.text[found.end(1) :]
        reference = RecordReference(token.line, token.column, written, None, name, token.text)
        return token._replace(kind="number", is_capital=True, reference=reference)

    def _suffixes(self, heading: Tokens) -> Iterator[Tokens]:
        """Yields the remarks that end a heading and state a status or relation, as in "Pots (superseded by D-3)"."""
        words = self._words
        for at in range(1, len(heading)):
            # In "Cans (rejected) or drip lines", the status is not that of the whole title.
            is_aside = heading.at(at - 2).kind == heading.at(at + 2).kind == "word" and heading.is_mark(at + 1, ")")
            if (heading.is_mark(at - 1, "-([|→:") and not is_aside) or (at <= 3 and heading[at - 1].kind == "number"):
                start = at + (heading[at].kind == "partly")
                if heading.phrase_at(start, words.statuses) or heading.phrase_at(start, words.relations):
                    yield Tokens(heading[at : at + _MAX_REMARK_TOKENS])

    def _with_remarks(
        self, status: RecordStatus | None, remarks: list[Tokens], relations: list[RecordRelation]
    ) -> RecordStatus | None:
        """Returns the entry's status, updated by remarks such as "(superseded by D-3)" in its heading or first line.

        The relations in the remarks are appended to `relations`.
        """
        for remark in remarks:
            relations += self._relations_opening(remark)
            said = status_in([remark], self._words, allows_unknown=False) if self._states_status(remark) else None
            if said and overrides(said, status):
                status = said
                relations += RelationParser(remark, self._words, allows_bare_numbers=not self._prefix).in_status()
        return status

    def _states_status(self, remark: Tokens) -> bool:
        """Returns whether the remark starts with the entry's own status.

        "Rejected: a timer" and "Deprecated flags go" do not.
        """
        start = next((at for at in range(len(remark)) if remark[at].kind == "word"), 0)
        found = remark.phrase_at(start, self._words.statuses)
        if found is None or any(token.kind == "number" for token in remark[:start]):
            return False
        following, meaning = remark.at(found[1]), self._words.statuses.whole[found[0]]
        if self._is_unfilled(remark, found[1] + (following.text == "by")):
            return False
        if remark.is_mark(found[1], ":"):
            return meaning == SUPERSEDED and found[0].startswith("super")
        if following.kind == "word":
            second = remark.at(found[1] + 1)
            is_dated = following.text == "on" and second.kind == "date"
            goes_on = following.text in _AFTER_A_STATUS or f"{following.text} {second.text}" in _AFTER_A_STATUS
            has_agent = meaning == SUPERSEDED and following.text == "by"
            return is_dated or goes_on or has_agent or self._names_successor(remark)
        return following.kind != "link" and (following.kind != "number" or self._names_successor(remark))

    def _is_unfilled(self, remark: Tokens, colon: int) -> bool:
        """Returns whether the remark is a template's field without a value, as in "Superseded by: none"."""
        value = takewhile(lambda token: token.text not in ("\n", "|"), remark[colon + 1 :])
        return remark.is_mark(colon, ":") and UNFILLED.match(" ".join(token.text for token in value)) is not None

    def _names_successor(self, remark: Tokens) -> bool:
        relations = RelationParser(remark, self._words, allows_bare_numbers=False).in_status()
        return any(relation.type in (SUPERSEDED_BY, IN_PART[SUPERSEDED_BY]) for relation in relations)

    def _says_superseded(self, remark: Tokens) -> bool:
        opens_with_status = remark.is_word(int(remark.at(0).kind == "partly"), self._words.statuses.first_words)
        return opens_with_status and (remark.at(0).text.startswith("super") or self._names_successor(remark))

    def _relations_opening(self, remark: Tokens) -> Iterator[RecordRelation]:
        parser = RelationParser(remark, self._words, allows_bare_numbers=not self._prefix)
        return parser.targets_after(label) if (label := parser.label_at(0)) else iter(())

    def _opening_sentences(self, tokens: Tokens) -> Iterator[RecordRelation]:
        """Yields the relations in sentences that start with "Supersedes" or the like, whose subject is the entry."""
        parser = RelationParser(tokens, self._words, allows_bare_numbers=False)
        for at, token in enumerate(tokens):
            opens = token.is_capital and token.kind in ("word", "partly") and tokens.is_mark(at - 1, ".\n(")
            if opens and (label := parser.label_at(at)) and label.type == SUPERSEDES:
                yield from parser.targets_after(label)

    def _cleaned(
        self, own_id: str, relations: Iterable[RecordRelation], passages: list[Passage]
    ) -> tuple[RecordRelation, ...]:
        """Returns the relations with duplicates removed, and ranges such as "D-4 to D-6" expanded.

        It drops relations to the entry itself, and to plain numbers if the log's ids have a prefix. Superseding only a
        part of an entry becomes an amendment.
        """
        by_place: dict[tuple[int, int], list[RecordRelation]] = {}
        lines = {each.line + at: line for each in passages for at, line in enumerate(each.text.split("\n"))}
        for relation in sorted(relations, key=lambda found: (found.target[:2], not found.is_partial)):
            target, name = relation.target, relation.target.name
            is_bare = self._prefix and name and not name.prefix and not name.digits.startswith("0")
            if is_bare or target[:2] in by_place or (own_id and id_key(target.written) == id_key(own_id)):
                continue
            found = None if target.link else _ID.match(lines[target.line], target.column)
            rest = found.string[found.end() : found.end() + 40] if found else ""
            if relation.type == SUPERSEDES and self._names_a_part(rest):
                by_place[target[:2]] = [relation._replace(type=IN_PART[SUPERSEDES], is_partial=True)]
            else:
                by_place[target[:2]] = [relation, *_rest_of_range(relation, rest)]
        return tuple(relation for same_place in by_place.values() for relation in same_place)

    def _names_a_part(self, after_id: str) -> bool:
        """Returns whether the text after an id names a part of that entry, as in "Supersedes: D-4 watering times"."""
        found, grammar = _NEXT_WORD.match(after_id), self._words.grammar
        small = (grammar.and_, grammar.of, grammar.if_, grammar.because, grammar.padding, ("", "through"))
        return found is not None and not any(found[1].lower() in group for group in small)


def _rest_of_range(first: RecordRelation, after_id: str) -> Iterator[RecordRelation]:
    """Yields a relation to each id after the first in a range: D-5 and D-6 for "D-4 to D-6", at D-4's position."""
    name, found = first.target.name, _RANGE.match(after_id)
    if name and name.number is not None and found and int(found["last"]) - name.number <= _MAX_RANGE:
        for number in range(name.number + 1, int(found["last"]) + 1):
            digits = str(number).zfill(len(name.digits))
            written = first.target.written.removesuffix(name.digits) + digits
            target = first.target._replace(written=written, name=name._replace(digits=digits), file="")
            yield first._replace(target=target)


def _fields_in(passages: list[Passage]) -> Iterator[tuple[str, str]]:
    for passage in passages:
        for line in passage.text.split("\n") if passage.kind in ("paragraph", "item") and ":" in passage.text else ():
            for piece in _BETWEEN_FIELDS.split(line):
                if (found := _FIELD.match(piece)) and found["label"].count(" ") < 3:
                    yield as_name(found["label"]), found["value"].strip()[:_MAX_FIELD_LENGTH]
