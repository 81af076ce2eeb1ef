"""Finds relations between records in prose and fields, such as "Superseded by ADR-5" or "Amends: 3, 4"."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mindnet.records.file_names import record_name
from mindnet.records.log_model import has_log_name
from mindnet.records.model import (
    DEPENDS_ON,
    IN_PART,
    SUPERSEDED,
    SUPERSEDED_BY,
    SUPERSEDES,
    RecordName,
    RecordReference,
    RecordRelation,
    RecordWords,
)
from mindnet.records.tokens import Tokens

# How far a target may stand from its phrase, and how long a title or a remark after it may be, in tokens.
_MAX_GAP = 10
_MAX_REMARK = 40
# In a list of what a record builds on, each target often has a long gloss in brackets.
_MAX_GLOSS = 150
# How many words may precede the "and" in "builds on and supersedes".
_MAX_VERB = 3
# No collection has this prefix, so "PR #12" and the numbers listed after it name no record.
_TICKET = ("#",)
_CLAUSE_MARKS = ".,;(|-→\n"


class RelationLabel(NamedTuple):
    """A phrase that introduces a relation, such as "superseded by", with the edge type that it means."""

    type: str
    spelled: str
    # Where its targets may start.
    end: int
    is_partial: bool = False


class RelationParser:
    """Finds the relations in the tokens of one passage. With `allows_bare_numbers`, "5" alone names a record."""

    def __init__(self, tokens: Tokens, words: RecordWords, *, allows_bare_numbers: bool = True) -> None:
        self._tokens, self._words, self._grammar = tokens, words, words.grammar
        self._allows_bare_numbers = allows_bare_numbers

    def label_at(self, start: int) -> RelationLabel | None:
        """Returns the relation phrase, such as "superseded by", at `start`, or None.

        It skips filler words before the phrase, and a word like "ADRs" after it.
        """
        tokens, position = self._tokens, start
        while (found := tokens.phrase_at(position, self._words.relations)) is None:
            position += 1
            may_lead = self._is_padding(position - 1) or tokens.is_mark(position - 1, ":[(<)\n")
            if not may_lead or position > start + _MAX_GAP:
                return None
        phrase, end = found
        is_partial = any(token.kind == "partly" for token in tokens[start:end])
        while self._is_record_word(end) and tokens.at(end + 1).kind != "number" and not tokens.is_mark(end + 1, "#"):
            end += 1
        return RelationLabel(self._words.relations.whole[phrase], phrase, end, is_partial)

    def bare_label(self) -> RelationLabel | None:
        """Returns the relation phrase if it is the whole passage, so that its targets must follow as a list."""
        label = self.label_at(0)
        return label if label and all(token.kind in ("mark", "partly") for token in self._tokens[label.end :]) else None

    def listed_targets(self, label: RelationLabel) -> Iterator[RecordRelation]:
        """Yields a relation to each record that this passage lists, for a label in an earlier passage or cell."""
        return self._targets(label._replace(end=0), allows_gap=label.type == SUPERSEDES)

    def targets_after(self, label: RelationLabel) -> Iterator[RecordRelation]:
        """Yields a relation to each record that follows the label in this passage."""
        if label.type == SUPERSEDED_BY and self._has_another_subject(label):
            label = label._replace(is_partial=True)
        return self._targets(label, allows_gap=True)

    def _has_another_subject(self, label: RelationLabel) -> bool:
        """Returns whether something other than the record is superseded: "The limit - ten pots - is superseded by"."""
        tokens, grammar = self._tokens, self._grammar
        mark = self._last_mark(label.end, _CLAUSE_MARKS.replace("\n", ""))
        verb = mark + 1 + tokens.is_mark(mark + 1, "\n")
        # At the end of a long paragraph, "Retired by ADR-5." is said of the thing that it describes.
        if mark > _MAX_REMARK and self._words.statuses.whole.get(tokens.at(verb).text) == "deprecated":
            return tokens.is_mark(mark, ".")
        if not (tokens.is_mark(mark, ",-") and tokens.is_word(verb, grammar.is_)):
            return False
        sentence = range(self._last_mark(mark, ".;") + 1, mark)
        first = next((at for at in sentence if tokens[at].kind == "word"), None)
        own = (self._words.statuses.first_words, grammar.this, grammar.it)
        return first is not None and not any(tokens.is_word(first, words) for words in own)

    def _last_mark(self, before: int, marks: str) -> int:
        """Returns the position of the last of these punctuation marks before `before`, or where the search stopped."""
        limit = max(before - 2 * _MAX_REMARK, -1)
        return next((at for at in range(before - 1, limit, -1) if self._tokens.is_mark(at, marks)), limit)

    def in_status(self, *, is_first: bool) -> Iterator[RecordRelation]:
        """Yields the relations in a status value, such as "Superseded by ADR-5".

        "Superseded ADR-5", without "by", counts only at the start of a field's first value, which `is_first` marks.
        """
        tokens = self._tokens
        first = next((at for at in range(len(tokens)) if tokens[at].kind == "word"), 0)
        word = tokens.at(first).text
        if is_first and word.startswith("super") and self._words.statuses.whole.get(word) == SUPERSEDED:
            is_partial = tokens.at(first - 1).kind == "partly"
            yield from self._targets(RelationLabel(SUPERSEDED_BY, word, first + 1, is_partial), allows_gap=False)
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
        if any(
            self._reference_at(at) and not self._is_part_word(at - 1) and not self._is_part_word(at) for at in subject
        ):
            return
        if any(map(self._is_part_word, subject)) and not any(tokens.is_word(at, self._grammar.if_) for at in subject):
            yield from self.targets_after(label._replace(is_partial=True))

    def _is_part_word(self, position: int) -> bool:
        text = self._tokens.at(position).text.partition(" ")[0]
        return text == "§" or text.removesuffix("s") in self._grammar.pieces

    def _superseded_in_brackets(self, start: int) -> Iterator[RecordRelation]:
        """Yields the amendments in a status such as "Accepted (the limits superseded by ADR-5)"."""
        tokens, has_subject, is_own = self._tokens, False, True
        for position in range(start, start + _MAX_REMARK):
            label = self.label_at(position) if has_subject and is_own else None
            if label and label.type == SUPERSEDED_BY:
                yield from self.targets_after(label._replace(is_partial=True))
            if tokens.is_mark(position, ".)"):
                return
            if tokens.is_mark(position, ";"):
                has_subject, is_own = False, True
            elif tokens.at(position).reference or tokens.is_word(position, self._grammar.if_):
                is_own = False
            elif tokens.at(position).kind == "word" and not self._is_padding(position):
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
                    yield from self._targets(label, allows_gap=is_field or label.type in (SUPERSEDES, "amends"))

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
            if opens and (label := self.label_at(position)) and self._is_reliance(label):
                yield from self._chained(label)

    def _is_reliance(self, label: RelationLabel) -> bool:
        return label.spelled in self._words.reliance and label.type in (DEPENDS_ON, IN_PART[SUPERSEDES])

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
        end = next((at for at in range(start, start + _MAX_REMARK) if tokens.is_mark(at, ".")), len(tokens))
        if any(self._reference_at(at) for at in range(start, min(end, start + _MAX_REMARK))):
            return None
        subject = end + 1 + tokens.is_mark(end + 1, "\n")
        label = self.label_at(subject + 1) if tokens.is_word(subject, self._grammar.it) else None
        return label if label and (label.type == SUPERSEDES or self._is_reliance(label)) else None

    def _chained(self, label: RelationLabel) -> Iterator[RecordRelation]:
        """Yields the label's relations, and those of further verbs in the sentence, as in "… and amends ADR-4"."""
        tokens = self._tokens
        yield from self._targets(label, allows_gap=label.type in (*IN_PART, *IN_PART.values()))
        for position in range(label.end, label.end + _MAX_REMARK):
            if tokens.is_mark(position, ".;"):
                return
            is_joined = tokens.is_word(position, self._grammar.and_) and tokens.at(position - 1).reference
            if is_joined and (following := self.label_at(position + 1)):
                yield from self._targets(following, allows_gap=False)

    def _is_padding(self, position: int) -> bool:
        tokens = self._tokens
        return tokens.at(position).kind in ("date", "partly") or tokens.is_word(position, self._grammar.padding)

    def _is_record_word(self, position: int) -> bool:
        token = self._tokens.at(position)
        is_known = self._words.is_name(token.text) or token.text.rstrip("s") in self._grammar.itself
        return token.kind == "word" and is_known

    def _targets(self, label: RelationLabel, *, allows_gap: bool) -> Iterator[RecordRelation]:
        is_reliance = self._is_reliance(label)
        position, is_partial = self._first_target(label, allows_gap=allows_gap or is_reliance)
        prefix: tuple[str, ...] = ()
        while position is not None and (found := self._reference_at(position, prefix)):
            reference, end = found
            prefix = reference.name.prefix if reference.name else ()
            position, is_qualified = self._next_target(label, end)
            is_qualified |= self._is_for_one_purpose(end)
            link = reference.link
            # A heading of a log is a whole entry.
            in_log = link and (not link.path or (has_log_name(link.path) and not record_name(link.path)))
            names_heading = bool(link and link.subpath and not in_log)
            is_section = label.type == SUPERSEDES and (names_heading or self._names_a_part(label, end))
            if label.type in IN_PART and (is_partial or is_qualified or is_section or self._has_numbered_section(end)):
                yield RecordRelation(IN_PART[label.type], label.spelled, reference, is_partial=True)
            else:
                also_depends = is_reliance and label.type != DEPENDS_ON
                yield RecordRelation(label.type, label.spelled, reference, also_depends=also_depends)

    def _is_for_one_purpose(self, end: int) -> bool:
        """Returns whether the target ending at `end` is superseded only "for" something, while the rest stays valid.

        For example: "Supersedes ADR-3 for the beds. The rule for pots remains current".
        """
        end += self._tokens.is_mark(end, "\n")
        return self._tokens.is_word(end, self._grammar.for_) and self._last_remains_in_force > end

    @cached_property
    def _last_remains_in_force(self) -> int:
        """The position of the last phrase like "remains current" that is not about a named record, or -1."""
        words = [(at, token.text) for at, token in enumerate(self._tokens) if token.text != "\n"]
        for index in reversed(range(len(words))):
            phrases = (" ".join(text for _, text in words[index : index + length]) for length in (2, 3))
            if not self._grammar.remains.isdisjoint(phrases) and not self._tokens.at(words[index][0] - 1).reference:
                return words[index][0]
        return -1

    def _has_numbered_section(self, end: int) -> bool:
        """Returns whether the reference ending at `end` is followed by one of its sections, as in "ADR-4 Option B"."""
        start = end + self._tokens.is_mark(end, ",(\n")
        which = self._tokens.at(start + 1)
        is_counted = which.kind != "mark" and (len(which.text) == 1 or which.text[:1].isdecimal())
        return is_counted and self._tokens.at(start).text.removesuffix("s") in self._grammar.pieces

    def _names_a_part(self, label: RelationLabel, end: int) -> bool:
        """Returns whether the word after a reference names a part of that record, as in "replaces the ADR-4 limits"."""
        tokens, grammar = self._tokens, self._grammar
        word = tokens.at(end)
        if word.kind != "word" or word.is_capital or self._is_padding(end) or self._is_record_word(end):
            return False
        goes_on = any(word.text in small for small in (grammar.and_, grammar.of, grammar.if_, grammar.because))
        is_sentence = tokens.at(label.end - 2).kind == "word" and not tokens.is_mark(label.end, ":|")
        return word.text == "s" or (is_sentence and not goes_on)

    def _first_target(self, label: RelationLabel, *, allows_gap: bool) -> tuple[int | None, bool]:
        """Returns the position of the label's first target or None, and whether only a part of it is meant.

        A part is meant in "supersedes the limits in ADR-4".
        """
        tokens, is_partial, has_gap = self._tokens, label.is_partial, False
        for position in range(label.end, label.end + _MAX_GAP):
            token = tokens.at(position)
            if self._reference_at(position):
                before = position - 2 if tokens.is_mark(position - 1, "\n") else position - 1
                is_led_to = tokens.is_word(before, self._grammar.of) or tokens.at(before).kind == "partly"
                if has_gap and not (allows_gap and is_led_to):
                    break
                return position, is_partial or (has_gap and label.type == SUPERSEDES)
            is_partial |= token.kind == "partly"
            is_next_field = (
                token.text == "\n" and tokens.at(position + 1).is_capital and tokens.is_mark(position + 2, ":")
            )
            is_next_cell = token.text == "|" and position > label.end + tokens.is_mark(label.end, ":")
            # "Requires: none, unlike in ADR-4" and "Supersedes: — (see ADR-4)" have no target.
            is_dash = tokens.is_mark(position - 1, ":|") and token.text == "-" and tokens.is_mark(position + 1, "(")
            is_none = is_dash or token.text in self._grammar.none
            if tokens.is_mark(position, ".;{/") or is_next_field or is_next_cell or is_none:
                break
            is_plain = self._is_padding(position) or self._is_record_word(position) or token.text in self._grammar.of
            has_gap |= token.kind != "mark" and not is_plain
        return None, False

    def _reference_at(self, position: int, prefix: tuple[str, ...] = ()) -> tuple[RecordReference, int] | None:
        """Returns the record reference at `position` and the position after it, or None.

        `prefix` is that of the previous reference in a list, which 61 inherits in "ADRs 60 and 61".
        """
        tokens = self._tokens
        token, at = tokens.at(position), position
        may_be_prefix = token.kind == "word" and (token.is_capital or self._is_record_word(position))
        if may_be_prefix and not self._is_padding(position):
            at += 2 if tokens.is_mark(position + 1, "#\n") else 1
            prefix = (token.text.removesuffix("s") if self._is_record_word(position) else token.text,)
            if not tokens.at(at).text.isdecimal():
                return None
            if token.text in self._grammar.tickets and not self._is_record_word(position):
                prefix = _TICKET
        reference = tokens.at(at).reference
        if reference is None or reference.name is None or not tokens.at(at).text.isdecimal():
            return (reference, at + 1) if reference else None
        digits = reference.name.digits
        stands_alone = tokens.at(at + 1).kind != "word" or tokens.is_word(at + 1, self._grammar.and_)
        is_bare_number = digits[0] == "0" or (self._allows_bare_numbers and stands_alone)
        if at == position and (tokens.is_mark(at - 1, "#") or not (is_bare_number or (prefix and stands_alone))):
            return None
        written = f"{(token.text if prefix == _TICKET else prefix[0]).upper()} {digits}" if at > position else digits
        return reference._replace(written=written, name=RecordName(prefix, digits), file=""), at + 1

    def _next_target(self, label: RelationLabel, end: int) -> tuple[int | None, bool]:
        """Returns the position of the next target in a list or None, and whether the current relation is partial.

        `end` is the position after the current target. A qualifier such as "in part" after it makes the relation
        partial.
        """
        tokens, depth, is_partial = self._tokens, 0, False
        has_title = tokens.is_mark(end, ":-") or tokens.at(end).is_capital
        is_surely_title = has_title and self._starts_a_title(end + tokens.is_mark(end, ":-"))
        for position in range(end, end + (_MAX_GLOSS if self._is_reliance(label) else _MAX_REMARK)):
            token = tokens.at(position)
            # "Supersedes ADR-3: Storage section only" may be partial. Read as a title, it would mark ADR-3 as fallen.
            may_limit = depth > 0 or not is_surely_title or (label.type == SUPERSEDES and self._is_part_word(position))
            is_partial |= token.kind == "partly" and may_limit and not (has_title and token.is_capital)
            depth += tokens.is_mark(position, "(") - tokens.is_mark(position, ")")
            is_and = tokens.is_word(position, self._grammar.and_)
            if position >= len(tokens) or depth < 0 or (depth == 0 and tokens.is_mark(position, ".|")):
                break
            if depth:
                continue
            if token.reference and position == end and (token.kind == "link" or token.text[0].isalpha()):
                return position, is_partial
            if is_and or tokens.is_mark(position, ",;&/\n"):
                following = self._after_separator(position)
                if has_title and following is not None and self._is_plain_number(following, position):
                    continue
                if following is not None or tokens.is_mark(position, ",;") or tokens.at(position + 1).is_capital:
                    is_limited = tokens.at(position + 1).kind == "partly" and tokens.is_mark(position + 2, ".;|)\n")
                    return following, is_partial or is_limited
            elif token.kind == "word" and not has_title and not self._is_padding(position):
                return None, is_partial or self._is_qualified_from(position)
            elif self._starts_another_list(position):
                break
        return None, is_partial

    def _starts_a_title(self, position: int) -> bool:
        """Returns whether a record's title may start here, and not a qualifier such as "for the beds"."""
        token, grammar = self._tokens.at(position), self._grammar
        is_small = any(token.text in small for small in (grammar.padding, grammar.because, grammar.of))
        return token.kind == "number" or (token.kind == "word" and (token.is_capital or not is_small))

    def _is_plain_number(self, position: int, separator: int) -> bool:
        """Returns whether this number may be in a title ("Use plan A/2"), and not the next target ("…, 2: Drip")."""
        tokens, text = self._tokens, self._tokens.at(position).text
        is_entry = tokens.is_mark(separator, ",;\n") and tokens.is_mark(position + 1, ":-")
        return tokens.at(position).kind == "number" and text.isdecimal() and text[0] != "0" and not is_entry

    def _starts_another_list(self, position: int) -> bool:
        is_phrase = self._tokens.is_word(position, self._words.relations.first_words)
        label = self.label_at(position) if is_phrase else None
        return label is not None and self._first_target(label, allows_gap=True)[0] is not None

    def _after_separator(self, separator: int) -> int | None:
        tokens, position = self._tokens, separator + 1
        while position < separator + 4 and (
            tokens.is_mark(position, "\n") or tokens.is_word(position, self._grammar.and_)
        ):
            position += 1
        found = self._reference_at(position, ("",))
        # In "…, and ADR-4 stays as it is" a new clause has begun.
        may_be_subject = position > separator + 1 or tokens.is_mark(separator, ";\n")
        following = tokens.at(found[1]) if found else None
        if following is None or (may_be_subject and following.kind == "word" and not following.is_capital):
            return None
        return position

    def _is_qualified_from(self, start: int) -> bool:
        """Returns whether the rest of the clause makes the relation partial, as in "… for the storage part"."""
        for position in range(start, start + _MAX_GAP):
            if self._tokens.at(position).kind == "partly":
                return True
            if self._tokens.is_mark(position, ".,;|") or self._tokens.is_word(position, self._grammar.and_):
                break
        return False
