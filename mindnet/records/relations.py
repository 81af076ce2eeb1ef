"""Finds where a record's prose and fields state a relation of its own, such as "Superseded by ADR-5"."""

from collections.abc import Iterator
from functools import cached_property

from mindnet.records.model import IN_PART, SUPERSEDED, SUPERSEDED_BY, SUPERSEDES, RecordRelation
from mindnet.records.relation_targets import MAX_REMARK, RelationLabel, TargetReader

# How many words may precede the "and" in "builds on and supersedes".
_MAX_VERB = 3
_CLAUSE_MARKS = ".,;(|-→\n"


class RelationParser(TargetReader):
    """Finds the relations in the tokens of one passage, in a status, a field or a sentence."""

    def bare_label(self) -> RelationLabel | None:
        """Returns the relation phrase if it is the whole passage, so that its targets must follow as a list."""
        label = self.label_at(0)
        return label if label and all(token.kind in ("mark", "partly") for token in self._tokens[label.end :]) else None

    def listed_targets(self, label: RelationLabel) -> Iterator[RecordRelation]:
        """Yields a relation to each record that this passage lists, for a label in an earlier passage or cell."""
        return self.targets(label._replace(end=0), allows_gap=label.type == SUPERSEDES)

    def targets_after(self, label: RelationLabel) -> Iterator[RecordRelation]:
        """Yields a relation to each record that follows the label in this passage."""
        if label.type == SUPERSEDED_BY and self._has_another_subject(label):
            label = label._replace(is_partial=True)
        return self.targets(label, allows_gap=True)

    def _has_another_subject(self, label: RelationLabel) -> bool:
        """Returns whether something other than the record is superseded: "The limit - ten pots - is superseded by"."""
        tokens, grammar = self._tokens, self._grammar
        mark = self._last_mark(label.end, _CLAUSE_MARKS.replace("\n", ""))
        verb = mark + 1 + tokens.is_mark(mark + 1, "\n")
        # At the end of a long paragraph, "Retired by ADR-5." is said of the thing that it describes.
        if mark > MAX_REMARK and self._words.statuses.whole.get(tokens.at(verb).text) == "deprecated":
            return tokens.is_mark(mark, ".")
        if not (tokens.is_mark(mark, ",-") and tokens.is_word(verb, grammar.is_)):
            return False
        sentence = range(self._last_mark(mark, ".;") + 1, mark)
        first = next((at for at in sentence if tokens[at].kind == "word"), None)
        own = (self._words.statuses.first_words, grammar.this, grammar.it)
        return first is not None and not any(tokens.is_word(first, words) for words in own)

    def _last_mark(self, before: int, marks: str) -> int:
        """Returns the position of the last of these punctuation marks before `before`, or where the search stopped."""
        limit = max(before - 2 * MAX_REMARK, -1)
        return next((at for at in range(before - 1, limit, -1) if self._tokens.is_mark(at, marks)), limit)

    def in_status(self, *, is_first: bool = True) -> Iterator[RecordRelation]:
        """Yields the relations in a status value, such as "Superseded by ADR-5".

        "Superseded ADR-5", without "by", counts only at the start of a field's first value, which `is_first` marks.
        """
        tokens = self._tokens
        first = next((at for at in range(len(tokens)) if tokens[at].kind == "word"), 0)
        word = tokens.at(first).text
        if is_first and word.startswith("super") and self._words.statuses.whole.get(word) == SUPERSEDED:
            is_partial = tokens.at(first - 1).kind == "partly"
            yield from self.targets(RelationLabel(SUPERSEDED_BY, word, first + 1, is_partial), allows_gap=False)
        for position in range(len(tokens)):
            if self.starts_clause(position) and (label := self.label_at(position)):
                yield from self.targets_after(label)
            elif tokens.is_word(position, self._words.relations.first_words):
                yield from self._superseded_section(position)
        if tokens.is_word(first, self._words.statuses.whole) and tokens.is_mark(first + 1, "("):
            yield from self._superseded_in_brackets(first + 2)

    def _superseded_section(self, position: int) -> Iterator[RecordRelation]:
        """Yields the amendment in "Section 2 is superseded by ADR-5", but none for "Section 2 of ADR-3 is …"."""
        tokens, label = self._tokens, self.label_at(position)
        if label is None or label.type != SUPERSEDED_BY:
            return
        subject = range(self._last_mark(position, ".;") + 1, position)
        if any(self.reference_at(at) and not self.is_part_word(at - 1) and not self.is_part_word(at) for at in subject):
            return
        if any(map(self.is_part_word, subject)) and not any(tokens.is_word(at, self._grammar.if_) for at in subject):
            yield from self.targets_after(label._replace(is_partial=True))

    def _superseded_in_brackets(self, start: int) -> Iterator[RecordRelation]:
        """Yields the amendments in a status such as "Accepted (the limits superseded by ADR-5)"."""
        tokens, has_subject, is_own = self._tokens, False, True
        for position in range(start, start + MAX_REMARK):
            label = self.label_at(position) if has_subject and is_own else None
            if label and label.type == SUPERSEDED_BY:
                yield from self.targets_after(label._replace(is_partial=True))
            if tokens.is_mark(position, ".)"):
                return
            if tokens.is_mark(position, ";"):
                has_subject, is_own = False, True
            elif tokens.at(position).reference or tokens.is_word(position, self._grammar.if_):
                is_own = False
            elif tokens.at(position).kind == "word" and not self.is_padding(position):
                has_subject |= not tokens.is_word(position, self._words.statuses.first_words)

    @cached_property
    def _relative_clause_start(self) -> int:
        """The position at which the passage starts to describe another record, as in "ADR-3, which"."""
        tokens = self._tokens
        turns = (at for at in range(len(tokens)) if tokens.is_word(at, self._grammar.which))
        return next((at for at in turns if tokens.at(at - 1).reference or tokens.at(at - 2).reference), len(tokens))

    def starts_clause(self, position: int) -> bool:
        """Returns whether a new clause about this record, and not about one that it mentions, starts here."""
        tokens, statuses = self._tokens, self._words.statuses.whole
        before, earlier = tokens.at(position - 1), tokens.at(position - 2)
        if before.text == "\n" and earlier.kind == "word" and earlier.text not in statuses:
            return tokens.at(position).is_capital
        if tokens.is_mark(position - 1, "(-") and earlier.reference:
            # In "Amends ADR-3 (superseded by ADR-7)", ADR-3 is superseded, not this record.
            return False
        label = self.label_at(position) if position > self._relative_clause_start and before.text != "\n" else None
        if label and label.type == SUPERSEDED_BY:
            return False
        is_joined = tokens.is_word(position - 1, self._grammar.and_) or tokens.is_word(position - 1, statuses)
        return is_joined or tokens.is_mark(position - 1, _CLAUSE_MARKS)

    def in_fields(self, *, needs_field: bool) -> Iterator[RecordRelation]:
        """Yields the relations whose phrase opens the passage or a field in it, as in "Supersedes: ADR-3"."""
        tokens = self._tokens
        for position in range(len(tokens)):
            opens = position == 0 or tokens.is_mark(position - 1, "|" if position == 1 else "")
            may_open = opens or tokens.is_mark(position - 1, "\n|") or tokens.at(position - 1).kind == "date"
            if may_open and (label := self.label_at(position)):
                is_field = tokens.is_mark(label.end, ":|" if opens else ":")
                is_clear = opens and not (needs_field and label.type in IN_PART and not label.is_partial)
                if is_clear or is_field or (self._allows_bare_numbers and tokens.at(position).is_capital):
                    yield from self.targets(label, allows_gap=is_field or label.type in (SUPERSEDES, "amends"))

    def in_sentences(self) -> Iterator[RecordRelation]:
        """Yields the relations in sentences whose subject is the record, as in "This ADR supersedes ADR-3"."""
        tokens, grammar = self._tokens, self._grammar
        for position in range(len(tokens)):
            if not tokens.is_word(position, grammar.this) or tokens.is_word(position - 1, grammar.if_):
                continue
            noun = position + 1 + tokens.is_mark(position + 1, "\n")
            name = tokens.phrase_at(noun, self._words.names)
            subject = name[1] - noun if name else int(tokens.is_word(noun, grammar.itself))
            label = self._second_verb(noun + subject) or self.label_at(noun + subject)
            if label is None and subject and tokens.at(position).is_capital:
                label = self._next_sentence(noun + subject)
            if label is None:
                continue
            # "The limits in this ADR are …" speaks of a part, and a bare "this" may be anything.
            is_part = tokens.is_word(position - 1, grammar.of) or tokens.at(position - 1).kind == "partly"
            if label.type in IN_PART or (subject and not is_part):
                yield from self._chained(label._replace(is_partial=label.is_partial or is_part))

    def in_sentence_openings(self) -> Iterator[RecordRelation]:
        """Yields the dependencies in sentences without a subject, as in "Accepted. Builds on ADR-3"."""
        tokens = self._tokens
        # In "ADR-5: the pots. Extends ADR-3" the passage describes another record.
        if any(tokens.at(at).reference for at in range(2)) and not self.label_at(0):
            return
        depth = 0
        for position, token in enumerate(tokens):
            # Text in brackets describes another record too.
            depth = max(depth + tokens.is_mark(position, "(") - tokens.is_mark(position, ")"), 0)
            if depth or not tokens.is_word(position, self._words.relations.first_words):
                continue
            before = position - 1 - (position > 1 and tokens.is_mark(position - 1, "\n"))
            is_after_label = tokens.is_mark(before, ":") and before <= 2
            opens = tokens.is_mark(before, ";") or is_after_label or (token.is_capital and tokens.is_mark(before, "."))
            if opens and (label := self.label_at(position)) and self.is_reliance(label):
                yield from self._chained(label)

    def _second_verb(self, start: int) -> RelationLabel | None:
        """Returns the label "supersedes" if it is a second verb, as in "This ADR builds on and supersedes"."""
        tokens = self._tokens
        for position in range(start + 1, start + _MAX_VERB + 1):
            if tokens.at(position - 1).kind != "word" or not tokens.at(start).text.endswith("s"):
                break
            if tokens.is_word(position, self._grammar.and_):
                label = self.label_at(position + 1)
                return label if label and label.type == SUPERSEDES else None
        return None

    def _next_sentence(self, start: int) -> RelationLabel | None:
        """Returns the relation phrase of a following sentence that starts with "It", or None.

        Only superseding and depending count, as in "This ADR lists the pots. It supersedes ADR-3".
        """
        tokens = self._tokens
        end = next((at for at in range(start, start + MAX_REMARK) if tokens.is_mark(at, ".")), len(tokens))
        if any(self.reference_at(at) for at in range(start, min(end, start + MAX_REMARK))):
            return None
        subject = end + 1 + tokens.is_mark(end + 1, "\n")
        label = self.label_at(subject + 1) if tokens.is_word(subject, self._grammar.it) else None
        return label if label and (label.type == SUPERSEDES or self.is_reliance(label)) else None

    def _chained(self, label: RelationLabel) -> Iterator[RecordRelation]:
        """Yields the label's relations, and those of further verbs in the sentence, as in "… and amends ADR-4"."""
        tokens = self._tokens
        yield from self.targets(label, allows_gap=label.type in (*IN_PART, *IN_PART.values()))
        for position in range(label.end, label.end + MAX_REMARK):
            if tokens.is_mark(position, ".;"):
                return
            is_joined = tokens.is_word(position, self._grammar.and_) and tokens.at(position - 1).reference
            if is_joined and (following := self.label_at(position + 1)):
                yield from self.targets(following, allows_gap=False)
