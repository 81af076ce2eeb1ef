"""Scans a block of text once: finds its links and `%%` marks, and masks code, math and HTML comments.

No search looks at a character twice, so a line full of unclosed brackets, backticks or dollars takes linear time.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from mindnet.model.names import ESCAPABLE
from mindnet.notes.link_targets import Target, markdown_target, wikilink_target

HIDDEN = "\x01"
LINK = "\x02"

# Every alternative starts with a plain character, which lets the search skip ahead at twice the speed.
_SPECIAL = re.compile(rf"\\{ESCAPABLE}|``*|\$\$?|<!--|%%|\[\[[^\[\]\n]++\]\]|\[\[?|\]")
_NOT_A_BREAK = re.compile(".")
_BACKTICKS = re.compile(r"``*")
_TO_NEXT_DOLLAR = re.compile(r"(?:[^\\$]++|\\.)*+\$", re.DOTALL)
DESTINATION = re.compile(
    r"""\([ \t]*+(<[^<>\n]*+>|(?:[^\s()\\]++|\\.|\([^\s()]*+\))*+)"""
    r"""(?:[ \t]++(?:"[^"\n]*+"|'[^'\n]*+'))?[ \t]*+\)"""
)


class LinkSpan(NamedTuple):
    start: int
    end: int
    target: Target


class Inline(NamedTuple):
    """The links and comment positions in one block of text, and the text with its links, code and math masked."""

    # The text with the characters of links replaced by LINK, and those of code, math and comments by HIDDEN.
    masked: str
    links: list[LinkSpan]
    comment_marks: list[int]
    html_comments: list[int]


Scan: TypeAlias = Callable[[str], Inline]


@lru_cache(maxsize=256)
def scan_inline(text: str) -> Inline:
    """Returns the links, comment positions and masked text of a block.

    The result is cached, since notes made from one template repeat many blocks. Callers must not change it.
    """
    return Scanner(text).scan()


def destination_in(found: re.Match[str]) -> str:
    return found[1][1:-1] if found[1].startswith("<") else found[1]


class Scanner:
    """Finds a text's links and comment marks by Obsidian's rules, and masks its links, code, math and comments."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._links: list[LinkSpan] = []
        self._masks: list[tuple[int, int, str]] = []
        self._open_brackets: list[int] = []
        self._found: dict[str, int] = {}
        self._backtick_runs: dict[int, deque[int]] | None = None

    def scan(self) -> Inline:
        comment_marks, html_comments = [], []
        position = 0
        while special := _SPECIAL.search(self._text, position):
            token, (start, position) = special.group(), special.span()
            if token == "[":
                self._open_brackets.append(start)
            elif token == "]":
                position = self._markdown_link(position)
            elif token == "[[":
                position = self._bracketed_wikilink(start)
            elif token[0] == "[":
                position = self._wikilink(start, position)
            elif token == "%%":
                comment_marks.append(start)
            elif end := self._end_of_hidden(token, position):
                self._masks.append((start, end, HIDDEN))
                html_comments += [start] if token == "<!--" else []
                position = end
        self._links.sort()
        return Inline(self._masked(), self._links, comment_marks, html_comments)

    def _find(self, needle: str, position: int) -> int:
        """Returns the next position of `needle`, or the text's length. Positions only grow, so the result is cached."""
        found = self._found.get(needle, -1)
        if found < position:
            found = self._text.find(needle, position)
            found = self._found[needle] = len(self._text) if found < 0 else found
        return found

    def _bracketed_wikilink(self, start: int) -> int:
        """Handles a `[[` that is unclosed or has other brackets inside, and returns the position to scan from next."""
        text = self._text
        close = self._find("]]", start + 2)
        is_innermost = close < self._find("\n", start) and close < self._find("[[", start + 2)
        # In `[[[A]]]` the first bracket is ordinary; in `[[[x] A]]` the third is part of the name.
        if not is_innermost or (text[start + 2] == "[" and text.find("]", start + 2) == close):
            self._open_brackets.append(start)
            return start + 1
        return self._wikilink(start, close + 2)

    def _wikilink(self, start: int, end: int) -> int:
        if target := wikilink_target(self._text[start + 2 : end - 2]):
            self._add_link(start, end, target)
        return end

    def _markdown_link(self, position: int) -> int:
        if not self._open_brackets:
            return position
        start = self._open_brackets.pop()
        end, target = self._destination(start, position)
        if target:
            self._add_link(start, end, target)
        elif end > position:
            self._masks.append((position, end, HIDDEN))
        return end

    def _destination(self, start: int, position: int) -> tuple[int, Target | None]:
        """Returns the end and the target of the Markdown link whose `[text]` runs from `start` to `position`."""
        found = DESTINATION.match(self._text, position)
        return (found.end(), markdown_target(destination_in(found))) if found else (position, None)

    def _add_link(self, start: int, end: int, target: Target) -> None:
        self._links.append(LinkSpan(start, end, target))
        while self._masks and self._masks[-1][0] >= start:
            self._masks.pop()
        self._masks.append((start, end, LINK))

    def _end_of_hidden(self, token: str, position: int) -> int | None:
        if token[0] == "\\":
            return position
        if token[0] == "`":
            return self._end_of_code(len(token), position)
        if token == "$":
            return self._end_of_math(position)
        closer = "$$" if token == "$$" else "-->"
        close = self._find(closer, position)
        return close + len(closer) if close < len(self._text) else None

    def _end_of_code(self, length: int, position: int) -> int | None:
        if self._backtick_runs is None:
            following = _BACKTICKS.search(self._text, position)
            if following and following.end() - following.start() == length:
                return following.end()
            self._backtick_runs = defaultdict(deque)
            for run in _BACKTICKS.finditer(self._text, position):
                self._backtick_runs[run.end() - run.start()].append(run.start())
        starts = self._backtick_runs[length]
        while starts and starts[0] < position:
            starts.popleft()
        return starts[0] + length if starts else None

    def _end_of_math(self, position: int) -> int | None:
        text = self._text
        math = _TO_NEXT_DOLLAR.match(text, position)
        if math is None:
            return None
        end = math.end()
        return None if text[position].isspace() or text[end - 2].isspace() or text[end : end + 1].isdigit() else end

    def _masked(self) -> str:
        if not self._masks:
            return self._text
        pieces: list[str] = []
        text, done = self._text, 0
        for start, end, filler in self._masks:
            hidden = text[start:end]
            pieces += (text[done:start], _NOT_A_BREAK.sub(filler, hidden) if "\n" in hidden else filler * len(hidden))
            done = end
        return "".join([*pieces, text[done:]])
