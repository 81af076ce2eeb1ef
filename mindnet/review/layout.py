"""What a screen of the review consists of, and how it is fitted into a window of any size."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple, TypeAlias

from rich.console import Console

from mindnet.model.wording import clipped, terminal_width
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line
from mindnet.reports.text.terminal import draw

# Returns a screen to open on top of this one, or None.
Action: TypeAlias = Callable[[], "Screen | None"]
# Longer lines are hard to read.
_WIDEST = 110
_USUAL_QUOTED_ROWS, _PREVIEW_ROWS, _LEAST_LIST_ROWS = 3, 3, 10
_TIGHT_LIST_ROWS = 4
_DIGITS = "123456789"


class Key(NamedTuple):
    """A keyboard shortcut, with its label for the foot of the screen."""

    key: str
    label: str
    # None for a key that is only listed here, since the terminal handles it.
    action: Action | None = None


class Choice(NamedTuple):
    """One item of the list that the user chooses from."""

    # Its name, then any lines that explain it.
    lines: Sequence[Line]
    action: Action
    # The key that picks it. If empty, the choice gets a digit.
    key: str = ""
    # Further keys and a preview, which apply while the cursor is on it.
    keys: tuple[Key, ...] = ()
    preview: Callable[[], list[Line]] | None = None


@dataclass
class Screen:
    """What one step of the review shows and offers, with the position of its cursor."""

    head: list[Line]
    # The note's own words. Each line is cut where room is short.
    quote: list[Line]
    body: list[Line]
    choices: list[Choice]
    keys: list[Key] = field(default_factory=list)
    # What Enter does, in a word or two.
    verb: str = "choose"
    # The file and line to open in an editor.
    place: tuple[str, int] | None = None
    # With a prompt, keys are typed into `text`. Each change calls `on_typed`, which may set `choices` and `work`.
    prompt: str | None = None
    text: str = ""
    on_typed: Callable[[str], None] | None = None
    # What Enter does if there are no choices, and what is shown in their place.
    submit: Action | None = None
    if_empty: str = ""
    # Background work such as a search, advanced while no key is pressed. It may add choices.
    work: Iterator[None] | None = None
    cursor: int = 0
    first_shown: int = 0

    @property
    def chosen(self) -> Choice | None:
        return self.choices[self.cursor] if self.choices else None

    @property
    def choice_keys(self) -> list[str]:
        """The shortcut key of each choice: its own or the next digit. It is "" after 9, and on a screen for typing."""
        digits = iter(_DIGITS)
        return ["" if self.prompt else choice.key or next(digits, "") for choice in self.choices]


class Rows(NamedTuple):
    """A laid-out screen: its rows of text with ANSI colours, `above` and `below` the optional input line."""

    above: list[str]
    below: list[str]


class ScreenLayout:
    def __init__(self, columns: int, rows: int) -> None:
        self._width, self._height = max(min(columns - 3, _WIDEST), 20), rows

    def rows(self, screen: Screen, title: tuple[str, str], message: list[Line], keys: Iterable[list[Key]]) -> Rows:
        """Lays out a screen as rows that fit the window.

        If room is short, the preview and the quotation shrink first. The list of choices scrolls with its cursor.
        """
        top = self._top(*title)
        said = _cut(self._wrapped(message), min(max(self._height // 6, 1), 4))
        foot = [*said, self._rule(), *(row for group in keys for row in self._keys(group))]
        head, body = self._wrapped(screen.head), self._wrapped(screen.body)
        room = self._height - len(top) - len(foot) - bool(screen.prompt)
        wanted = self._list_rows(screen)
        for_list = max(min(_LEAST_LIST_ROWS, wanted, room * 3 // 5), 2)
        if room - for_list - len(head) - len(body) < 2:
            head = _cut(self._wrapped(screen.head[:1]), 1)
            for_list = max(min(for_list, room - len(head) - len(body)), min(for_list, _TIGHT_LIST_ROWS))
            body = self._shortened(screen.body, room - for_list - len(head))
        spare = room - for_list - len(head) - len(body)
        # The quotation also gets the rows that neither the list nor the preview would use.
        unused = spare + for_list - wanted - 1 - _PREVIEW_ROWS * any(choice.preview for choice in screen.choices)
        most = max(_USUAL_QUOTED_ROWS, unused // max(len(screen.quote), 1))
        quote: list[str] = []
        for number, quoted in enumerate(screen.quote):
            share = ceil((spare - 1 - len(quote)) / (len(screen.quote) - number))
            quote += _cut(self._wrapped([quoted]), min(most, share))
        text = [*head, *quote, *[""] * (spare > 0), *body]
        room -= len(text)
        preview = self._preview(screen) if room >= min(_LEAST_LIST_ROWS, wanted) + _PREVIEW_ROWS else []
        room -= len(preview)
        listed = self._list(screen, room)[:room]
        return Rows([*top, *text], [*listed, *[""] * (room - len(listed)), *preview, *foot])

    def _shortened(self, lines: list[Line], most: int) -> list[str]:
        """Wraps the lines into at most `most` rows. It drops blank lines, then cuts long ones, but keeps the last."""
        if len(rows := self._wrapped(lines)) <= most:
            return rows
        parts = [self._wrapped([each]) for each in lines if each != BLANK][-max(most, 1) :]
        sizes = list(map(len, parts))
        while sum(sizes) > max(most, len(parts)):
            sizes[max(reversed(range(len(parts))), key=sizes.__getitem__)] -= 1
        return [row for part, size in zip(parts, sizes, strict=True) for row in _cut(part, size)]

    def _list_rows(self, screen: Screen) -> int:
        """Returns how many rows the whole list of choices needs. For a search, that is the window's height."""
        if screen.on_typed or len(screen.choices) > self._height:
            return self._height
        lines = [each for choice in screen.choices for each in _choice_lines(choice, "", is_chosen=False)]
        return max(len(self._wrapped(lines)), 2) + 1

    def _list(self, screen: Screen, room: int) -> list[str]:
        """Returns the rows of the choices that fit around the cursor, with "↑ 3 more" and "↓ 3 more" for the rest."""
        if not screen.choices:
            return ["", *self._wrapped([line(dim("Searching…" if screen.work else screen.if_empty))])]
        keys, has_top_row = screen.choice_keys, room > 4
        most, drawn = max(room - 1 - has_top_row, 1), dict[int, list[str]]()

        def rows_of(number: int) -> list[str]:
            if number not in drawn:
                lines = _choice_lines(screen.choices[number], keys[number], number == screen.cursor)
                drawn[number] = _cut(self._wrapped(lines), most)
            return drawn[number]

        first, used = screen.cursor, len(rows_of(screen.cursor))
        while first > screen.first_shown and (used := used + len(rows_of(first - 1))) <= most:
            first -= 1
        screen.first_shown, rows, last = first, list[str](), first
        # The last choice may take the row that would say "1 more".
        while last < len(keys) and len(rows) + len(rows_of(last)) <= most + (last == len(keys) - 1):
            rows, last = rows + rows_of(last), last + 1
        if last < len(keys) and len(rows) < most:
            rows, last = rows + _cut(rows_of(last), most - len(rows)), last + 1
        above, below = (
            self._wrapped([line(dim(f"{arrow} {count} more" if count else ""), lead="    ")])
            for arrow, count in (("↑", first), ("↓", len(keys) - last))
        )
        return [*above[:has_top_row], *rows, *below]

    def _preview(self, screen: Screen) -> list[str]:
        """Returns rows about the choice under the cursor. Their number is fixed, so that the list does not jump."""
        if not any(choice.preview for choice in screen.choices):
            return []
        lines = chosen.preview() if (chosen := screen.chosen) and chosen.preview else []
        rows = _cut(self._wrapped(lines), _PREVIEW_ROWS)
        return [*[""] * (_PREVIEW_ROWS - len(rows)), *rows]

    def _top(self, left: str, right: str) -> list[str]:
        gap = self._width - terminal_width(left) - terminal_width(right)
        spans = [Styled(clipped(left, self._width), "bold cyan"), dim(" " * gap + right if gap > 1 else "")]
        return [*self._wrapped([line(*spans)]), self._rule()]

    def _keys(self, keys: list[Key]) -> list[str]:
        """Returns the keys with their labels, in rows that break only between two keys."""
        rows: list[list[Styled]] = [[]]
        for key, label, _ in keys:
            if sum(terminal_width(span.text) for span in rows[-1]) + len(f"{key} {label}") > self._width:
                rows.append([])
            rows[-1] += [Styled(key, "bold cyan"), Styled(f" {label}"), Styled("  ")]
        return self._wrapped([line(*row[:-1]) for row in rows if row])

    def _rule(self) -> str:
        return self._wrapped([line(dim("─" * self._width))])[0]

    def _wrapped(self, lines: Sequence[Line]) -> list[str]:
        if not lines:
            return []
        out = io.StringIO()
        # prompt_toolkit decides whether the colours are shown.
        draw(lines, Console(file=out, width=self._width, height=1, color_system="standard", no_color=False), None)
        return [f" {row}" for row in out.getvalue().split("\n")[:-1]]


def _cut(rows: list[str], most: int) -> list[str]:
    """Returns at most this many rows, with "…" after the last one if any were dropped."""
    if len(rows) <= most:
        return rows
    return [*rows[: most - 1], f"{rows[most - 1]}…"] if most > 0 else []


def _choice_lines(choice: Choice, key: str, is_chosen: bool) -> list[Line]:
    name, *rest = choice.lines
    spans = [span._replace(style=f"{span.style} reverse") if is_chosen else span for span in name.spans[:1]]
    first = line(*spans, *name.spans[1:], lead=f"{'›' if is_chosen else ' '} {key or ' '} ")
    return [first, *(each._replace(lead="    " + each.lead) for each in rest)]
