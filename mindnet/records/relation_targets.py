"""Reads a relation's phrase at a given position, and the records that follow it, as in "Amends ADR-3 and ADR-4"."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mindnet.records.file_names import record_name
from mindnet.records.log_model import has_log_name
from mindnet.records.model import (
    DEPENDS_ON,
    IN_PART,
    SUPERSEDES,
    RecordName,
    RecordReference,
    RecordRelation,
    RecordWords,
)
from mindnet.records.tokens import Tokens

# How far a target may stand from its phrase, and how long a title or a remark after it may be, in tokens.
_MAX_GAP = 10
MAX_REMARK = 40
# In a list of what a record builds on, each target often has a long gloss in brackets.
_MAX_GLOSS = 150
# No collection has this prefix, so "PR #12" and the numbers listed after it name no record.
_TICKET = ("#",)


class RelationLabel(NamedTuple):
    """A phrase that introduces a relation, such as "superseded by", with the edge type that it means."""

    type: str
    spelled: str
    # Where its targets may start.
    end: int
    is_partial: bool = False


class TargetReader:
    """Reads phrases and their targets in one passage. With `allows_bare_numbers`, "5" alone names a record."""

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
            may_lead = self.is_padding(position - 1) or tokens.is_mark(position - 1, ":[(<)\n")
            if not may_lead or position > start + _MAX_GAP:
                return None
        phrase, end = found
        is_partial = any(token.kind == "partly" for token in tokens[start:end])
        while self._is_record_word(end) and tokens.at(end + 1).kind != "number" and not tokens.is_mark(end + 1, "#"):
            end += 1
        return RelationLabel(self._words.relations.whole[phrase], phrase, end, is_partial)

    def is_part_word(self, position: int) -> bool:
        text = self._tokens.at(position).text.partition(" ")[0]
        return text == "§" or text.removesuffix("s") in self._grammar.pieces

    def is_reliance(self, label: RelationLabel) -> bool:
        return label.spelled in self._words.reliance and label.type in (DEPENDS_ON, IN_PART[SUPERSEDES])

    def is_padding(self, position: int) -> bool:
        tokens = self._tokens
        return tokens.at(position).kind in ("date", "partly") or tokens.is_word(position, self._grammar.padding)

    def _is_record_word(self, position: int) -> bool:
        token = self._tokens.at(position)
        is_known = self._words.is_name(token.text) or token.text.rstrip("s") in self._grammar.itself
        return token.kind == "word" and is_known

    def targets(self, label: RelationLabel, *, allows_gap: bool) -> Iterator[RecordRelation]:
        is_reliance = self.is_reliance(label)
        position, is_partial = self._first_target(label, allows_gap=allows_gap or is_reliance)
        prefix: tuple[str, ...] = ()
        while position is not None and (found := self.reference_at(position, prefix)):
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
        if word.kind != "word" or word.is_capital or self.is_padding(end) or self._is_record_word(end):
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
            if self.reference_at(position):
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
            is_plain = self.is_padding(position) or self._is_record_word(position) or token.text in self._grammar.of
            has_gap |= token.kind != "mark" and not is_plain
        return None, False

    def reference_at(self, position: int, prefix: tuple[str, ...] = ()) -> tuple[RecordReference, int] | None:
        """Returns the record reference at `position` and the position after it, or None.

        `prefix` is that of the previous reference in a list, which 61 inherits in "ADRs 60 and 61".
        """
        tokens = self._tokens
        token, at = tokens.at(position), position
        may_be_prefix = token.kind == "word" and (token.is_capital or self._is_record_word(position))
        if may_be_prefix and not self.is_padding(position):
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
        for position in range(end, end + (_MAX_GLOSS if self.is_reliance(label) else MAX_REMARK)):
            token = tokens.at(position)
            # "Supersedes ADR-3: Storage section only" may be partial. Read as a title, it would mark ADR-3 as fallen.
            may_limit = depth > 0 or not is_surely_title or (label.type == SUPERSEDES and self.is_part_word(position))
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
            elif token.kind == "word" and not has_title and not self.is_padding(position):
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
        found = self.reference_at(position, ("",))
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
