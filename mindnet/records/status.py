"""Determines a record's current status from its status field or section, which may list a whole history."""

import re
from itertools import takewhile
from typing import NamedTuple

from mindnet.records.model import SUPERSEDED, SUPERSEDED_BY, RecordRelation, RecordStatus, RecordWords, phrase_of
from mindnet.records.relations import RelationParser
from mindnet.records.tokens import MONTHS, Token, Tokens

# An unknown text with more words than this is a remark, not a status.
_MAX_UNKNOWN_WORDS = 4
# The order of a record's life. Of several statuses without dates, the latest stage counts.
_STAGES = {"draft": 0, "proposed": 1, "accepted": 2, SUPERSEDED: 4}
_FALLEN = 3


class _StatusMention(NamedTuple):
    status: RecordStatus
    stage: int
    # As written, or empty.
    date: str
    # Whether it only says that another record changes this one in part.
    is_amendment: bool


def status_in(values: list[Tokens], words: RecordWords, *, allows_unknown: bool) -> RecordStatus | None:
    """Returns the current status in `values`, which has the tokens of each paragraph, list item or row of a field."""
    values = [_with_link_texts(value) for value in values if value]
    mentions: list[_StatusMention] = []
    for value in values:
        if is_status_menu(value, words):
            if not mentions:
                return RecordStatus("", None, value[0].line, value[0].column, is_placeholder=True)
        else:
            mentions += _mentions_in(value, words, is_first=not mentions)
    if mentions:
        return _latest(mentions)
    return _unknown_status(values[0], words) if values and allows_unknown else None


def overrides(later: RecordStatus, status: RecordStatus | None) -> bool:
    """Returns whether a status from a remark or a summary replaces an entry's own: it has none, or this one ends it."""
    return status is None or (_has_ended(later.meaning) and not _has_ended(status.meaning))


def _has_ended(meaning: str | None) -> bool:
    return meaning is not None and _STAGES.get(meaning, _FALLEN) >= _FALLEN


def _latest(mentions: list[_StatusMention]) -> RecordStatus:
    meanings = {found.status.meaning for found in mentions}
    if len(meanings) > 3 and {"accepted", "rejected"} <= meanings and not any(found.date for found in mentions):
        return mentions[0].status._replace(text="", meaning=None, is_placeholder=True)
    # An amendment counts as "accepted", but must not turn a draft or a proposal into an accepted record.
    stated = [found for found in mentions if not found.is_amendment]
    mentions = stated if stated and all(found.stage < _STAGES["accepted"] for found in stated) else mentions
    latest = _latest_by_date([found for found in mentions if found.date])
    return max((found for found in mentions if not found.date or found in latest), key=lambda found: found.stage).status


def _latest_by_date(dated: list[_StatusMention]) -> set[_StatusMention]:
    """Returns the statuses with the latest date. If dates like 01/02/2020 are ambiguous, both readings count."""
    readings = [[_day_of(found.date, is_day_first=is_day_first) for found in dated] for is_day_first in (True, False)]
    possible = [days for days in readings if all(day[1] <= 12 for day in days)] or readings
    in_order = [days for days in possible if sorted(days) in (days, days[::-1])] or possible
    latest: set[_StatusMention] = set()
    for days in in_order:
        last = max(days, default=None)
        latest.update(found for found, day in zip(dated, days, strict=True) if day == last)
    return latest


def _with_link_texts(value: Tokens) -> Tokens:
    """Replaces a leading link by the words of its text, since a status may link to a page that explains it."""
    if value.is_mark(0, ".") and len(value) > 1:
        value = Tokens(value[1:])  # The `!` of an image.
    if value[0].kind != "link":
        return value
    text = phrase_of(value[0].text.rpartition("/")[2]) if not any(map(str.isdigit, value[0].text)) else ""
    return Tokens(
        [*(Token("word", word, value[0].line, value[0].column) for word in text.split()), *value[bool(text) :]]
    )


def is_status_menu(value: Tokens, words: RecordWords) -> bool:
    """Returns whether this is a template's list of statuses to choose from, such as "proposed | accepted"."""
    separators = []
    position = next((at for at, token in enumerate(value) if token.kind != "mark"), 0)
    while (found := value.phrase_at(position, words.statuses)) and value.is_mark(found[1], "|/,"):
        position = found[1] + 1
        if value.phrase_at(position, words.statuses) and found[1] < len(value):
            separators.append(value[found[1]].text)
    is_bracketed = value.is_mark(0, "[{<")
    return "|" in separators or separators.count("/") > 1 or (is_bracketed and bool(separators))


def _mentions_in(value: Tokens, words: RecordWords, *, is_first: bool) -> list[_StatusMention]:
    mentions: list[_StatusMention] = []
    parser = RelationParser(value, words)
    dates = {token.line: token.text for token in reversed(value) if token.kind == "date"}
    opening = _skip_lead_in(value, 0, words)
    # Whether this line began with a status or a date. In "Plan B - withdrawn" the status is another thing's.
    is_about_status = False
    for start in range(len(value)):
        opens_line = start == 0 or value.is_mark(start - 1, "\n")
        if opens_line:
            is_about_status = value[start].kind == "date" or value.at(start + 1).kind == "date"
        if start and not (value[start - 1].kind == "mark" and parser.starts_clause(start)):
            continue
        position = _skip_lead_in(value, start, words)
        if value.at(position).kind != "word":
            continue
        found, label = value.phrase_at(position, words.statuses), parser.label_at(position)
        if found is None and label and label.type == SUPERSEDED_BY and label.spelled in words.relations.split:
            found = SUPERSEDED, label.end
        if found is None:
            continue
        end = found[1]
        targets = list(parser.targets_after(label)) if label else []
        if label and label.type != SUPERSEDED_BY and label.end == end and targets:
            continue  # "Ersetzt ADR-3" is no status, though "Ersetzt" is one.
        opens_all = is_first and position == opening
        is_next = is_about_status and value.is_mark(start - 1, "→") and _has_happened(value, end, words)
        if opens_all or targets or is_next or ((opens_line or is_about_status) and _stands_alone(value, end)):
            is_about_status = True
            status = _status(value, start, position, found, targets, words)
            if is_next and mentions:
                mentions.pop()
            stage = _STAGES.get(status.meaning or "", _FALLEN)
            is_amendment = status.meaning == "accepted" and bool(targets)
            mentions.append(_StatusMention(status, stage, dates.get(status.line, ""), is_amendment))
    return mentions


def _has_happened(value: Tokens, end: int, words: RecordWords) -> bool:
    """Returns whether the status word before `end` states a fact: "Accepted by Ann", not "Accepted once it works"."""
    grammar = words.grammar
    goes_on = any(value.is_word(end, small) for small in (grammar.because, grammar.of, grammar.padding))
    return _stands_alone(value, end) or (goes_on and not value.is_word(end, grammar.if_))


def _stands_alone(value: Tokens, end: int) -> bool:
    """Returns whether the status word before `end` is complete, unlike "Rejected options" or "Deprecated: no"."""
    if "date" in (value.at(end).kind, value.at(end + 1).kind):
        return True
    return value.at(end).kind in ("mark", "partly") and not value.is_mark(end, ":")


def _status(
    value: Tokens, start: int, position: int, found: tuple[str, int], targets: list[RecordRelation], words: RecordWords
) -> RecordStatus:
    """Builds the status for a matched phrase. A qualified one, such as "partly superseded", counts as accepted."""
    (phrase, end), first = found, value[position]
    meaning = words.statuses.whole[phrase]
    text = SUPERSEDED if meaning == SUPERSEDED else phrase
    before = [token.text for token in value[start:position] if token.kind == "partly"]
    after = value.at(end + value.is_mark(end, "(")).kind == "partly"
    if before or (_has_ended(meaning) and (after or (targets and all(target.is_partial for target in targets)))):
        lead = before[0] if before and before[0].endswith("ly") else "partly"
        return RecordStatus(f"{lead} {text}", "accepted", first.line, first.column)
    return RecordStatus(text, meaning, first.line, first.column)


def _day_of(date: str, *, is_day_first: bool) -> tuple[int, ...]:
    """Parses a date into the year, the month and any day. A date with dots always has its day first."""
    numbers = [int(number) for number in re.findall(r"\d+", date)]
    if date[:4].isdecimal():
        return tuple(numbers)
    month = next((number for number, name in enumerate(MONTHS, 1) if name in date.lower()), None)
    if month:
        return (numbers[-1], month, *numbers[:-1])
    first, second, year = numbers
    year += 2000 if year < 100 else 0
    return (year, second, first) if is_day_first or "." in date else (year, first, second)


def _skip_lead_in(value: Tokens, start: int, words: RecordWords) -> int:
    """Returns the position after any leading dates, ticks, brackets and words such as "This ADR is now"."""
    grammar = words.grammar
    for position in range(start, min(start + 10, len(value))):
        token = value[position]
        is_subject = value.is_word(position - 1, grammar.this) and (
            words.is_name(token.text) or token.text in grammar.itself
        )
        is_lead = token.text in grammar.padding or token.text in grammar.this or token.text == "x" or is_subject
        if token.reference or (token.kind == "word" and not is_lead) or value.is_mark(position, "."):
            return position
    return start


def _unknown_status(value: Tokens, words: RecordWords) -> RecordStatus | None:
    """Builds a status from text that matches no known status, or returns None if it does not look like one.

    The status has no `meaning`. Unfilled template text, such as "{status}", gives one with `is_placeholder` set.
    """
    start = next((at for at, token in enumerate(value) if token.kind in ("word", "partly")), len(value))
    said = [token.text for token in takewhile(lambda token: token.kind in ("word", "partly"), value[start:])]
    text = " ".join(said)
    is_blank = bool(said) and value.is_mark(0, "{<")
    all_words = " ".join(token.text for token in value if token.kind in ("word", "partly"))
    if is_blank or text in words.headings.whole or words.placeholders.meaning(all_words):
        return RecordStatus("", None, value[0].line, value[0].column, is_placeholder=True)
    if not said or len(said) > _MAX_UNKNOWN_WORDS or RelationParser(value, words).label_at(start):
        return None
    if value.at(start + len(said)).kind == "date" and said[-1] in words.grammar.padding:
        text = " ".join(said[:-1])
    if len(text) < 2 or text in ("none", "null"):
        return None
    return RecordStatus(text, None, value[start].line, value[start].column)
