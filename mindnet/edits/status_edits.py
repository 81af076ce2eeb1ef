"""Proposes edits that replace an existing status, and keep any date or remark that belongs to the old one."""

import re
from collections.abc import Iterator
from datetime import date

from mindnet.edits.change_builder import Attempt
from mindnet.edits.copy_style import closed
from mindnet.edits.date_format import date_like, dates_in
from mindnet.edits.find_statuses import StatusPlace
from mindnet.edits.insert_line import heading_end, paragraph_edit
from mindnet.edits.lines import Part, block_at, bullet_of, last_line_of_item, line_after
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.status_style import StatusStyle, symbols_around
from mindnet.records.model import SUPERSEDED, SUPERSEDED_BY, RecordWords, phrase_of
from mindnet.text.edits import Edit
from mindnet.vault.records.dates import first_date

# What may follow a status without being about it: the end of its sentence, its cell, its value or its line.
_ENDS_THE_STATUS = re.compile(r"""[*_`"']*+(?:[)\]]|\s*+(?:$|[.;|·•<}\\^%]|#\s)|(?<=["']),)""")
_DATE_FOLLOWS = re.compile(r"[\W_]{0,6}+(?:[^\W\d_]{1,5} )?")
_BOX = re.compile(r"\[([ xX])\](?=[\s*_]*+([^\W\d_]++(?: [^\W\d_]++)?))")
# How many lines around a ticked box are searched for the other choices.
_MOST_CHOICES = 10


def replacements(
    draft: Draft, place: StatusPlace, style: StatusStyle, today: date, *, is_record: bool
) -> Iterator[Attempt]:
    """Yields alternative edits that replace the status at `place` with the new one, the best first.

    They fill a placeholder, tick another box, extend a dated history, or replace the word. A date or remark on the old
    status stays with it, as in "Deprecated; previously accepted after the trial".
    """
    word, text = place.word, style.written_at(place)
    if place.is_placeholder:
        yield from _fill_in(draft, place, text)
        return
    if not word.text:
        return
    before, after = symbols_around(word)
    old = word.widened(len(before), len(after))
    new = text if place.is_property else text.join(style.symbols)
    words, rest = draft.words, old.after
    day = date_like([rest], today)
    if is_record:
        yield from _move_tick(draft, word, style)
        yield from _extend_history(draft, place, old, new, today)
        if not (place.label or place.is_property) and phrase_of(word.text) == "amended" and dates_in(rest):
            # A paragraph about an amendment stays true, so the new status gets its own.
            yield paragraph_edit(draft, f"{new} ({day})", heading_end(draft, place.section))
    is_dated = is_record and _starts_with_date(rest)
    stands_alone = not is_dated and (_ENDS_THE_STATUS.match(rest) or _fits_any_status(rest, text, style, words))
    is_from_today = rest.lstrip("*_`").startswith(f" ({day})")
    if stands_alone or is_from_today or (not is_record and (place.is_property or rest.startswith(","))):
        yield old.replaced_by(new)
    # The rest of the line dates or explains the old status, so that stays with it.
    dated = f"{new} ({day})" if is_dated else new
    earlier = word.text if word.text.isupper() else word.text[:1].lower() + word.text[1:]
    # Relations in a clause with "previously" are not read, and "until then" keeps them.
    for joiner in ("; previously ", "; until then ", "; ") if not stands_alone or rest.strip() else ():
        yield old.replaced_by(dated + joiner + earlier)


def _starts_with_date(rest: str) -> bool:
    lead = _DATE_FOLLOWS.match(rest)
    dates = dates_in(rest[:60])
    return bool(lead and dates and "|" not in lead[0] and "·" not in lead[0] and rest.find(dates[0]) <= lead.end())


def _fits_any_status(rest: str, text: str, style: StatusStyle, words: RecordWords) -> bool:
    """Whether `rest`, the text after the old status, is a relation that stays true after the new status `text`."""
    said = phrase_of(rest[:80]).split()
    if said and words.relations.whole.get(f"{phrase_of(text)} {said[0]}") == SUPERSEDED_BY:
        return rest.lstrip("*_` ").startswith(said[0]) and style.meaning != SUPERSEDED
    phrases = (" ".join(said[:length]) for length in (1, 2))
    is_relation = any(words.relations.whole.get(phrase, SUPERSEDED_BY) != SUPERSEDED_BY for phrase in phrases)
    # In "Superseded by ADR-9 (supersedes ADR-3)", the brackets would be about ADR-9.
    return is_relation and (style.meaning != SUPERSEDED or rest.lstrip("*_` ").startswith(","))


def _fill_in(draft: Draft, place: StatusPlace, text: str) -> Iterator[Edit]:
    """Yields edits that replace a template's list of statuses. Longer instructions stay below the new status."""
    word, block = place.word, block_at(draft, place.word.line)
    if place.label or place.is_property or (block and block.end - block.start == 1):
        value = Part(word.line, word.before, word.text + word.after, "")
        opening = len(value.before) - len(value.before.rstrip("\"'{[<"))
        closing = re.search(r"\s*+\|?\s*+$" if word.before.lstrip().startswith("|") else r"\s*+$", value.text)
        end = closing.start() if closing else len(value.text)
        yield value._replace(text=value.text[:end], after=value.text[end:]).widened(opening, 0).replaced_by(text)
    yield paragraph_edit(draft, text, heading_end(draft, place.section))


def _move_tick(draft: Draft, word: Part, style: StatusStyle) -> Iterator[list[Edit]]:
    """Yields the edit that ticks another box, where the status is a choice such as "[x] Proposed [ ] Accepted"."""
    if not (ticked := re.search(r"\[([xX])\][\s*_]*+$", word.before)):
        return
    statuses = draft.words.statuses.whole
    for number in range(max(word.line - _MOST_CHOICES, 1), min(word.line + _MOST_CHOICES, len(draft.lines)) + 1):
        for box in _BOX.finditer(draft.lines[number - 1]):
            phrases = (phrase_of(box[2]), phrase_of(box[2]).partition(" ")[0])
            if box[1] == " " and any(
                statuses.get(phrase, phrase) == (style.meaning or style.word) for phrase in phrases
            ):
                yield [
                    Edit.replace(ticked[1], " ", at=(word.line, ticked.start(1))),
                    Edit.replace(" ", ticked[1], at=(number, box.start(1))),
                ]


def _extend_history(draft: Draft, place: StatusPlace, old: Part, new: str, today: date) -> Iterator[Edit]:
    """Yields the edit that adds an entry with today's date, where the status is the latest of a dated history."""
    line, number = draft.lines[old.line - 1], old.line
    if not (dates := dates_in(line)) or place.label or place.is_property:
        return
    bullet, end = bullet_of(line), last_line_of_item(draft, number)
    above, below = _entry_near(draft, number, -1, bullet), _entry_near(draft, end, 1, bullet)
    if not (above or below or dates[0] in old.before or bullet.strip(" >")):
        return
    if line.lstrip().startswith("|"):
        if not (above or below or place.section > 1):
            return
        own = old.before.count("|")
        cells = enumerate(line.strip().split("|")[1:-1], 1)
        entry = (
            "|"
            + "|".join(f" {new if at == own else dates[0] if dates[0] in cell else ''} " for at, cell in cells)
            + "|"
        )
    elif dates[0] in old.before:
        entry = bullet + closed(old.before.removeprefix(bullet) + new)
    elif _starts_with_date(old.after):
        entry = bullet + closed(old.before.removeprefix(bullet) + new + old.after.partition(dates[0])[0] + dates[0])
    else:
        return
    entry = entry.replace(dates[0], date_like([line], today), 1)
    is_apart = not line.lstrip().startswith("|") and (
        abs((above or below) - (number if above else end)) > 1 if above or below else not bullet.strip()
    )
    gap = "\n" * is_apart
    first, last = _end_of_history(draft, number, -1, bullet), _end_of_history(draft, number, 1, bullet)
    if first_date(draft.lines[first - 1]) > first_date(draft.lines[last - 1]):
        yield Edit.insert(f"{entry}\n{gap}", at=(first, 0))
    else:
        yield line_after(draft, last_line_of_item(draft, last), gap + entry)


def _end_of_history(draft: Draft, line: int, step: int, bullet: str) -> int:
    """Returns the first line of the history's top entry (`step` -1) or bottom entry (1)."""
    while near := _entry_near(draft, last_line_of_item(draft, line) if step > 0 else line, step, bullet):
        line = near
    return line


def _entry_near(draft: Draft, line: int, step: int, bullet: str) -> int:
    """Returns the number of the next line above or below if it is another entry of the history, or else 0."""
    near = (at for at in (line + step, line + 2 * step) if 0 < at <= len(draft.lines) and draft.lines[at - 1].strip())
    number = next(near, 0)
    text, statuses = draft.lines[number - 1], draft.words.statuses
    if not (number and (dates := dates_in(text[:80])) and len(bullet_of(text)) == len(bullet)):
        return 0
    # A paragraph that only mentions a status, as "Flipped from proposed" does, is no entry.
    opening = phrase_of(text[:80].replace(dates[0], "")).split()[: 3 if bullet.strip(" >") or "|" in text else 1]
    return 0 if statuses.first_words.isdisjoint(opening) else number
