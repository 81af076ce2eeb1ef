"""Splits Markdown into paragraphs without markdown-it, which a run with a warm index must not import.

The result is approximate, but good enough to quote a sentence. Links and edges never depend on it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.lazy_regex import lazy_pattern

ParagraphKind: TypeAlias = Literal["property", "heading", "item", "row", "text", "edge"]
_FRONTMATTER = lazy_pattern(r"---[ \t]*+\n(?:(?!---).*+\n)*+---.*+")
_QUOTE = lazy_pattern(r"(?:[ \t]*+>)*+")
_FENCE = lazy_pattern(r"[ \t]*+(?:[-+*] ++)?(`{3,}+(?!.*`)|~{3,}+)")
_CODE_OR_COMMENT_START = lazy_pattern(r"`[^`]*+`|<!--|%%")
_COMMENT_ENDS = {"<!--": "-->", "%%": "%%"}
# A rule, an underline, the line under a table's head, or a link definition.
_NO_TEXT = lazy_pattern(r"[\s|:=*_~-]*+$| {0,3}\[[^\]]++\]:")
_STARTS: dict[ParagraphKind, re.Pattern[str]] = {
    "heading": lazy_pattern(r" {0,3}#{1,6}(?:[ \t]|$)"),
    "edge": lazy_pattern(r"\s*+\[!(?:edge|section)\]", re.IGNORECASE),
    "item": lazy_pattern(r"\s*+(?:[-+*]|\d{1,3}[.)])[ \t]"),
    "row": lazy_pattern(r"\s*+\|"),
}


class Paragraph(NamedTuple):
    """One run of text: a paragraph, list item, table row, heading, property line, or `[!edge]`/`[!section]` callout."""

    kind: ParagraphKind
    line: int
    # Comments and quote marks are replaced by spaces, so that columns stay right.
    lines: list[str]


def paragraphs_of(text: str) -> list[Paragraph]:
    """Returns the paragraphs of a note, without its comments and fenced code."""
    head = found[0].split("\n") if (found := _FRONTMATTER.match(text)) else []
    paragraphs = [Paragraph("property", number, [line]) for number, line in enumerate(head[1:-1], 2)]
    was_quoted = False
    for number, is_quoted, line in _visible_lines(text.replace("\xa0", " ").split("\n"), len(head)):
        last = paragraphs[-1] if paragraphs else Paragraph("property", 0, [])
        is_adjacent = last.line + len(last.lines) == number and is_quoted == was_quoted
        if _NO_TEXT.match(line):
            if is_adjacent and last.kind == "text" and line.strip() and not line.strip(" ").strip("=-"):
                paragraphs[-1] = last._replace(kind="heading")
            continue
        kind = next((kind for kind, start in _STARTS.items() if start.match(line)), None)
        if is_adjacent and ((kind is None and last.kind in ("text", "item")) or (last.kind == "edge" and is_quoted)):
            last.lines.append(line)
        else:
            paragraphs.append(Paragraph(kind or "text", number, [line]))
        was_quoted = is_quoted
    return paragraphs


def _visible_lines(lines: list[str], start: int) -> Iterator[tuple[int, bool, str]]:
    """Yields each line outside fenced code: its number, whether it is quoted, and its text without comments."""
    fence = comment_end = ""
    for number, written in enumerate(lines[start:], start + 1):
        depth = quote.end() if (quote := _QUOTE.match(written)) else 0
        line = " " * depth + written[depth:]
        marks = found[1] if not comment_end and (found := _FENCE.match(line)) else ""
        if fence:
            fence = "" if marks.startswith(fence) and line.strip() == marks else fence
        elif marks:
            fence = marks
        else:
            line, comment_end = _without_comments(line, comment_end)
            yield number, depth > 0, line


def _without_comments(line: str, comment_end: str) -> tuple[str, str]:
    """Returns the line with its comments replaced by spaces, and the `comment_end` to pass for the next line.

    `comment_end` is the closing mark (`-->` or `%%`) of a comment that is still open, or "" if none is.
    """
    pieces, position = [], 0
    while position < len(line):
        if comment_end:
            close = line.find(comment_end, position)
            end, comment_end = (len(line), comment_end) if close < 0 else (close + len(comment_end), "")
            pieces.append(" " * (end - position))
        elif found := _CODE_OR_COMMENT_START.search(line, position):
            end, comment_end = found.end(), _COMMENT_ENDS.get(found[0], "")
            pieces.append(line[position : found.start()] + (" " * len(found[0]) if comment_end else found[0]))
        else:
            end = len(line)
            pieces.append(line[position:])
        position = end
    return "".join(pieces), comment_end
