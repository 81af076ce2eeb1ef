"""A label or a phrase, then links or numbers."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mindnet.records.model import (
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
_LONGEST_GAP = 10
_LONGEST_REMARK = 40
# As in "builds on and supersedes".
_LONGEST_VERB = 3
# No collection has this prefix, so "PR #12" and the numbers listed after it name no record.
_TICKET = ("#",)
_CLAUSE_MARKS = ".,;(|-→\n"


class Label(NamedTuple):
    type: str
    spelled: str
    # Where its targets may start.
    end: int
    is_partial: bool = False


class Sentence:
    """The relations in one passage. In a record's head or status, a bare number names a record."""

    def __init__(self, tokens: Tokens, words: RecordWords, *, takes_numbers: bool) -> None:
        self._tokens, self._words, self._grammar = tokens, words, words.grammar
        self._takes_numbers = takes_numbers

    def label_at(self, start: int) -> Label | None:
        """Also after padding and qualifiers, and with a record's name after it, as in "Related ADRs"."""
        tokens, position = self._tokens, start
        while (found := tokens.phrase_at(position, self._words.relations)) is None:
            position += 1
            may_lead = self._is_padding(position - 1) or tokens.is_mark(position - 1, ":[(<)\n")
            if not may_lead or position > start + _LONGEST_GAP:
                return None
        phrase, end = found
        is_partial = any(token.kind == "partly" for token in tokens[start:end])
        while self._is_own_name(end) and tokens.at(end + 1).kind != "number" and not tokens.is_mark(end + 1, "#"):
            end += 1
        return Label(self._words.relations.whole[phrase], phrase, end, is_partial)

    def bare_label(self) -> Label | None:
        """A label that is all of the passage, so that its targets follow as a list."""
        label = self.label_at(0)
        return label if label and all(token.kind in ("mark", "partly") for token in self._tokens[label.end :]) else None

    def under(self, label: Label) -> Iterator[RecordRelation]:
        return self._targets(label._replace(end=0), allows_gap=label.type == SUPERSEDES)

    def after(self, label: Label) -> Iterator[RecordRelation]:
        if label.type == SUPERSEDED_BY and self._has_another_subject(label):
            label = label._replace(is_partial=True)
        return self._targets(label, allows_gap=True)

    def _has_another_subject(self, label: Label) -> bool:
        """As in "The limit - ten pots a bed - is superseded by", where the record itself is not."""
        tokens, grammar = self._tokens, self._grammar
        mark = self._last_mark(label.end, _CLAUSE_MARKS.replace("\n", ""))
        verb = mark + 1 + tokens.is_mark(mark + 1, "\n")
        # At the end of a long paragraph, "Retired by ADR-5." is said of the thing that it describes.
        if mark > _LONGEST_REMARK and self._words.statuses.whole.get(tokens.at(verb).text) == "deprecated":
            return tokens.is_mark(mark, ".")
        if not (tokens.is_mark(mark, ",-") and tokens.is_word(verb, grammar.is_)):
            return False
        sentence = range(self._last_mark(mark, ".;") + 1, mark)
        first = next((at for at in sentence if tokens[at].kind == "word"), None)
        own = (self._words.statuses.first_words, grammar.this, grammar.it)
        return first is not None and not any(tokens.is_word(first, words) for words in own)

    def _last_mark(self, before: int, marks: str) -> int:
        """Where the last of these stands before a position, or else where the search for it ends."""
        limit = max(before - 2 * _LONGEST_REMARK, -1)
        return next((at for at in range(before - 1, limit, -1) if self._tokens.is_mark(at, marks)), limit)

    def in_status(self, *, is_first: bool) -> Iterator[RecordRelation]:
        """Every clause speaks of the record. "Superseded X" says by what only where it opens the status."""
        tokens = self._tokens
        first = next((at for at in range(len(tokens)) if tokens[at].kind == "word"), 0)
        word = tokens.at(first).text
        if is_first and word.startswith("super") and self._words.statuses.whole.get(word) == SUPERSEDED:
            is_partial = tokens.at(first - 1).kind == "partly"
            yield from self._targets(Label(SUPERSEDED_BY, word, first + 1, is_partial), allows_gap=False)
        for position in range(len(tokens)):
            if self.starts_clause(position) and (label := self.label_at(position)):
                yield from self.after(label)
            elif tokens.is_word(position, self._words.relations.first_words):
                yield from self._of_a_named_part(position)
        if tokens.is_word(first, self._words.statuses.whole) and tokens.is_mark(first + 1, "("):
            yield from self._of_its_parts(first + 2)

    def _of_a_named_part(self, position: int) -> Iterator[RecordRelation]:
        """As in "Section 2 is superseded by ADR-5", but not in "Section 2 of ADR-3 is superseded by ADR-5"."""
        tokens, label = self._tokens, self.label_at(position)
        if label is None or label.type != SUPERSEDED_BY:
            return
        subject = range(self._last_mark(position, ".;") + 1, position)
        if any(self._reference_at(at, ()) and not self._is_piece(at - 1) and not self._is_piece(at) for at in subject):
            return
        if any(map(self._is_piece, subject)) and not any(tokens.is_word(at, self._grammar.if_) for at in subject):
            yield from self.after(label._replace(is_partial=True))

    def _is_piece(self, position: int) -> bool:
        text = self._tokens.at(position).text.partition(" ")[0]
        return text == "§" or text.removesuffix("s") in self._grammar.pieces

    def _of_its_parts(self, start: int) -> Iterator[RecordRelation]:
        """As in "Accepted (the limits superseded by ADR-5; the prices replaced by ADR-6)"."""
        tokens, has_subject, is_own = self._tokens, False, True
        for position in range(start, start + _LONGEST_REMARK):
            label = self.label_at(position) if has_subject and is_own else None
            if label and label.type == SUPERSEDED_BY:
                yield from self.after(label._replace(is_partial=True))
            if tokens.is_mark(position, ".)"):
                return
            if tokens.is_mark(position, ";"):
                has_subject, is_own = False, True
            elif tokens.at(position).reference or tokens.is_word(position, self._grammar.if_):
                is_own = False
            elif tokens.at(position).kind == "word" and not self._is_padding(position):
                has_subject |= not tokens.is_word(position, self._words.statuses.first_words)

    @cached_property
    def _digression(self) -> int:
        """Where the passage turns to a record that it has named, as in "ADR-3, which"."""
        tokens = self._tokens
        turns = (at for at in range(len(tokens)) if tokens.is_word(at, self._grammar.which))
        return next((at for at in turns if tokens.at(at - 1).reference or tokens.at(at - 2).reference), len(tokens))

    def starts_clause(self, position: int) -> bool:
        tokens = self._tokens
        before, earlier = tokens.at(position - 1), tokens.at(position - 2)
        if before.text == "\n" and earlier.kind == "word" and earlier.text not in self._words.statuses.whole:
            return tokens.at(position).is_capital
        if tokens.is_mark(position - 1, "(-") and earlier.reference:
            # In "Amends ADR-3 (superseded by ADR-7)" it is ADR-3 that fell.
            return False
        if position > self._digression and before.text != "\n" and self._says_superseded(position):
            return False
        is_joined = tokens.is_word(position - 1, self._grammar.and_) or tokens.is_word(
            position - 1, self._words.statuses.whole
        )
        return is_joined or tokens.is_mark(position - 1, _CLAUSE_MARKS)

    def _says_superseded(self, position: int) -> bool:
        label = self.label_at(position)
        return label is not None and label.type == SUPERSEDED_BY

    def labelled(self, *, needs_field: bool) -> Iterator[RecordRelation]:
        """After a label that opens the passage, or that opens a field in it."""
        tokens = self._tokens
        for position in range(len(tokens)):
            opens = position == 0 or tokens.is_mark(position - 1, "|" if position == 1 else "")
            may_open = opens or tokens.is_mark(position - 1, "\n|") or tokens.at(position - 1).kind == "date"
            if may_open and (label := self.label_at(position)):
                is_field = tokens.is_mark(label.end, ":|" if opens else ":")
                is_clear = opens and not (needs_field and label.type in IN_PART and not label.is_partial)
                if is_clear or is_field or (self._takes_numbers and tokens.at(position).is_capital):
                    yield from self._targets(label, allows_gap=is_field or label.type in (SUPERSEDES, "amends"))

    def of_itself(self) -> Iterator[RecordRelation]:
        """Where the record is the subject: "This ADR supersedes …"."""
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

    def _second_verb(self, start: int) -> Label | None:
        """As in "This ADR builds on and supersedes"."""
        tokens = self._tokens
        for position in range(start + 1, start + _LONGEST_VERB + 1):
            if tokens.at(position - 1).kind != "word" or not tokens.at(start).text.endswith("s"):
                break
            if tokens.is_word(position, self._grammar.and_):
                label = self.label_at(position + 1)
                return label if label and label.type == SUPERSEDES else None
        return None

    def _next_sentence(self, start: int) -> Label | None:
        """As in "This ADR lists the pots. It supersedes"."""
        tokens = self._tokens
        end = next((at for at in range(start, start + _LONGEST_REMARK) if tokens.is_mark(at, ".")), len(tokens))
        if any(self._reference_at(at, ()) for at in range(start, min(end, start + _LONGEST_REMARK))):
            return None
        subject = end + 1 + tokens.is_mark(end + 1, "\n")
        label = self.label_at(subject + 1) if tokens.is_word(subject, self._grammar.it) else None
        return label if label and label.type == SUPERSEDES else None

    def _chained(self, label: Label) -> Iterator[RecordRelation]:
        """The subject holds for "… and amends ADR-4" too."""
        tokens = self._tokens
        yield from self._targets(label, allows_gap=label.type in (*IN_PART, *IN_PART.values()))
        for position in range(label.end, label.end + _LONGEST_REMARK):
            if tokens.is_mark(position, ".;"):
                return
            is_joined = tokens.is_word(position, self._grammar.and_) and tokens.at(position - 1).reference
            if is_joined and (following := self.label_at(position + 1)):
                yield from self._targets(following, allows_gap=False)

    def _is_padding(self, position: int) -> bool:
        tokens = self._tokens
        return tokens.at(position).kind in ("date", "partly") or tokens.is_word(position, self._grammar.padding)

    def _is_own_name(self, position: int) -> bool:
        token = self._tokens.at(position)
        return token.kind == "word" and (
            self._words.is_name(token.text) or token.text.rstrip("s") in self._grammar.itself
        )

    def _targets(self, label: Label, *, allows_gap: bool) -> Iterator[RecordRelation]:
        position, is_partial = self._first_target(label, allows_gap=allows_gap)
        prefix: tuple[str, ...] = ()
        while position is not None and (found := self._reference_at(position, prefix)):
            reference, end = found
            prefix = reference.name.prefix if reference.name else ()
            position, is_qualified = self._next_target(label, end)
            is_qualified |= self._is_for_one_purpose(end)
            names_heading = bool(reference.link and reference.link.subpath)
            is_section = label.type == SUPERSEDES and (names_heading or self._names_a_part(label, end))
            if label.type in IN_PART and (is_partial or is_qualified or is_section or self._counts_a_part(end)):
                yield RecordRelation(IN_PART[label.type], label.spelled, reference, is_partial=True)
            else:
                yield RecordRelation(label.type, label.spelled, reference)

    def _is_for_one_purpose(self, end: int) -> bool:
        """As in "… for the beds. The rule for pots remains current", but not in "… for speed"."""
        end += self._tokens.is_mark(end, "\n")
        return self._tokens.is_word(end, self._grammar.for_) and self._last_remainder > end

    @cached_property
    def _last_remainder(self) -> int:
        """Where the passage last says that something other than a named record remains in force, or -1."""
        words = [(at, token.text) for at, token in enumerate(self._tokens) if token.text != "\n"]
        for index in reversed(range(len(words))):
            phrases = (" ".join(text for _, text in words[index : index + length]) for length in (2, 3))
            if not self._grammar.remains.isdisjoint(phrases) and not self._tokens.at(words[index][0] - 1).reference:
                return words[index][0]
        return -1

    def _counts_a_part(self, end: int) -> bool:
        """As in "ADR-4 Option B"."""
        start = end + self._tokens.is_mark(end, ",(\n")
        which = self._tokens.at(start + 1)
        is_counted = which.kind != "mark" and (len(which.text) == 1 or which.text[:1].isdecimal())
        return is_counted and self._tokens.at(start).text in self._grammar.pieces

    def _names_a_part(self, label: Label, end: int) -> bool:
        """As in "replaces the ADR-4 limits". After a label, such words are the record's title."""
        tokens, grammar = self._tokens, self._grammar
        word = tokens.at(end)
        if word.kind != "word" or word.is_capital or self._is_padding(end) or self._is_own_name(end):
            return False
        goes_on = any(word.text in small for small in (grammar.and_, grammar.of, grammar.if_, grammar.because))
        is_sentence = tokens.at(label.end - 2).kind == "word" and not tokens.is_mark(label.end, ":|")
        return word.text == "s" or (is_sentence and not goes_on)

    def _first_target(self, label: Label, *, allows_gap: bool) -> tuple[int | None, bool]:
        """Where it stands, and whether only a part of it is meant, as in "supersedes the limits in ADR-4"."""
        tokens, is_partial, has_gap = self._tokens, label.is_partial, False
        for position in range(label.end, label.end + _LONGEST_GAP):
            token = tokens.at(position)
            if self._reference_at(position, ()):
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
            if tokens.is_mark(position, ".;{/") or is_next_field or is_next_cell:
                break
            is_plain = self._is_padding(position) or self._is_own_name(position) or token.text in self._grammar.of
            has_gap |= token.kind != "mark" and not is_plain
        return None, False

    def _reference_at(self, position: int, prefix: tuple[str, ...]) -> tuple[RecordReference, int] | None:
        """And where it ends. `prefix` is that of the one before, as in "ADRs 60 and 61"."""
        tokens = self._tokens
        token, at = tokens.at(position), position
        if (
            token.kind == "word"
            and (token.is_capital or self._is_own_name(position))
            and not self._is_padding(position)
        ):
            at += 2 if tokens.is_mark(position + 1, "#\n") else 1
            prefix = (token.text.removesuffix("s") if self._is_own_name(position) else token.text,)
            if not tokens.at(at).text.isdecimal():
                return None
            if token.text in self._grammar.tickets and not self._is_own_name(position):
                prefix = _TICKET
        reference = tokens.at(at).reference
        if reference is None or reference.name is None or not tokens.at(at).text.isdecimal():
            return (reference, at + 1) if reference else None
        digits = reference.name.digits
        stands_alone = tokens.at(at + 1).kind != "word" or tokens.is_word(at + 1, self._grammar.and_)
        is_bare_number = digits[0] == "0" or (self._takes_numbers and stands_alone)
        if at == position and (tokens.is_mark(at - 1, "#") or not (is_bare_number or (prefix and stands_alone))):
            return None
        written = f"{(token.text if prefix == _TICKET else prefix[0]).upper()} {digits}" if at > position else digits
        return reference._replace(written=written, name=RecordName(prefix, digits), file=""), at + 1

    def _next_target(self, label: Label, end: int) -> tuple[int | None, bool]:
        """Where the next of a list may stand, and whether what follows this one says "in part"."""
        tokens, depth, is_partial = self._tokens, 0, False
        has_title = tokens.is_mark(end, ":-") or tokens.at(end).is_capital
        is_surely_title = has_title and self._starts_a_title(end + tokens.is_mark(end, ":-"))
        for position in range(end, end + _LONGEST_REMARK):
            token = tokens.at(position)
            # "Supersedes ADR-3: Storage section only" may limit, and to take it for a title would fell ADR-3.
            may_limit = depth > 0 or not is_surely_title or (label.type == SUPERSEDES and self._is_piece(position))
            is_partial |= token.kind == "partly" and may_limit and not (has_title and token.is_capital)
            depth += tokens.is_mark(position, "(") - tokens.is_mark(position, ")")
            is_and = tokens.is_word(position, self._grammar.and_)
            if position >= len(tokens) or depth < 0 or (depth == 0 and tokens.is_mark(position, ".|")):
                break
            if depth:
                continue
            if token.reference and position == end and token.kind == "link":
                return position, is_partial
            if is_and or tokens.is_mark(position, ",;&/\n"):
                following = self._after_separator(position)
                if has_title and following is not None and self._is_plain_number(following, position):
                    continue
                if following is not None or tokens.is_mark(position, ",;") or tokens.at(position + 1).is_capital:
                    return following, is_partial or (
                        tokens.at(position + 1).kind == "partly" and self._ends(position + 2)
                    )
            elif token.kind == "word" and not has_title and not self._is_padding(position):
                return None, is_partial or self._is_qualified_from(position)
            elif self._starts_another_list(position):
                break
        return None, is_partial

    def _starts_a_title(self, position: int) -> bool:
        """Unlike "only the prices" and "for the beds"."""
        token, grammar = self._tokens.at(position), self._grammar
        is_small = any(token.text in small for small in (grammar.padding, grammar.because, grammar.of))
        return token.kind == "number" or (token.kind == "word" and (token.is_capital or not is_small))

    def _is_plain_number(self, position: int, separator: int) -> bool:
        """Whether it may belong to a title, as in "Use plan A/2", and is no next entry, as in "…, 2: Drip"."""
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

    def _ends(self, position: int) -> bool:
        return self._tokens.is_mark(position, ".;|)\n")

    def _is_qualified_from(self, start: int) -> bool:
        """As in "… for the storage part"."""
        for position in range(start, start + _LONGEST_GAP):
            if self._tokens.at(position).kind == "partly":
                return True
            if self._tokens.is_mark(position, ".,;|") or self._tokens.is_word(position, self._grammar.and_):
                break
        return False
