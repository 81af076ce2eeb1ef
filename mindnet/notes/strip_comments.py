"""Removes Obsidian's, HTML and MDX comments from text that will be published. In doubt it removes too much."""

import re
from bisect import bisect_right
from itertools import accumulate

from mindnet.notes.blocks import TooDeep, find_blocks

_CLOSERS = {"%%": "%%", "<!--": "-->", "{/*": "*/}"}
_OPENER = re.compile("|".join(map(re.escape, _CLOSERS)))
# An escaped character is matched first, so that an escaped backtick opens nothing.
_CODE_SPAN = re.compile(r"\\.|(`++)(?:[^`]++|(?!\1(?!`))`++)*+\1|`++", re.DOTALL)
CELL_END = re.compile(r"(?<!\\)\|")
_MERMAID_COMMENT = re.compile(r"(?m)^([ \t>]*+)%%.*")
_CAREFUL_PASSES = 3


def without_comments(text: str) -> str:
    """Returns the text without its comments, with every line in its place. Code in backticks or fences is kept.

    A backtick inside a comment can make a later comment look like code, so the result is searched again.
    """
    for _ in range(_CAREFUL_PASSES):
        if not _OPENER.search(text):
            return text
        text, before = _remove(text, _code_ranges(text)), text
        if text == before:
            return text
    return _remove(text, [])


def without_mermaid_comments(diagram: str) -> str:
    """Returns a diagram's source without its comment lines, which no reader of the drawn diagram sees."""
    return _MERMAID_COMMENT.sub(r"\1", diagram)


def _remove(text: str, code: list[tuple[int, int]]) -> str:
    """Removes each comment that opens outside the `code` ranges. An unclosed one runs to the end of the text."""
    kept, done, position = list[str](), 0, 0
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        around = bisect_right(code, start, key=lambda found: found[0]) - 1
        if around >= 0 and start < code[around][1]:
            continue
        closer = _CLOSERS[opener[0]]
        close = text.find(closer, position)
        is_percentage = closer == "%%" and text[start - 1 : start].isdigit()
        if is_percentage and (close < 0 or text.find("\n", position, close) >= 0):
            continue
        position = len(text) if close < 0 else close + len(closer)
        kept += text[done:start], "\n" * text.count("\n", start, position)
        done = position
    return "".join([*kept, text[done:]])


def _code_ranges(text: str) -> list[tuple[int, int]]:
    """Returns the start and end offset of each fenced block and code span. Indented code is not counted as code."""
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    try:
        blocks = list(find_blocks(lines))
    except TooDeep:
        return []
    ranges = []
    for block in blocks:
        start, end = starts[block.start], starts[block.end]
        if block.kind == "fence":
            ranges.append((start, end))
        elif block.kind not in ("html", "indented code"):
            spans = (span for span in _CODE_SPAN.finditer(text, start, end) if span[1])
            # A span cannot reach into another cell.
            ranges += [span.span() for span in spans if block.kind != "table row" or not CELL_END.search(span[0])]
    return ranges
