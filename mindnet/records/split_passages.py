"""Splits a decision record into passages: properties, headings, paragraphs, list items, table rows and lines of code.

Properties count too, since `status: superseded by [x](y.md)` means the same in the frontmatter and in the body.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.note import Note
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.reader import body_blocks

PassageKind: TypeAlias = Literal["property", "heading", "paragraph", "item", "row", "code"]
_QUOTE = re.compile(r"(?:[ \t]*+>)++(?:[ \t]*+\[![\w-]++\][+-]?)?")
_BULLET = re.compile(r"[ \t]*+(?:[-+*]|\d{1,3}[.)])(?:[ \t]++|$)")
_CODE_OR_COMMENT = re.compile(r"(`[^`\n]*+`)|<!--.*?(?:-->|\Z)", re.DOTALL)
_YAML_COMMENT = re.compile(r"(?:^\s*+#|\s#\s).*")
# A rule, an underline, a closing fence or a link definition.
_NO_TEXT = re.compile(r"[\s|:=*_`~-]*+$| {0,3}\[[^\]^]++\]:")
# Rows also count in an HTML table, and in one that lacks its header.
_ROW = re.compile(r"\s*+\||\s*+<t(?:able|[rdh])\b", re.IGNORECASE)


class Passage(NamedTuple):
    """A property, heading, paragraph, list item, table row or line of code: the unit in which a record is parsed."""

    kind: PassageKind
    line: int
    # Comments, quote marks and bullets are replaced by spaces, so that columns stay right.
    text: str
    section: int
    indent: int
    # Also true of an item in a property's list.
    is_property: bool


def passages_of(text: str, note: Note) -> list[Passage]:
    text = text.replace("\xa0", " ")
    lines = text.split("\n")
    body_start = frontmatter_length(lines)
    headings = [section.line for section in note.sections[1:]]
    groups: list[tuple[PassageKind, int, int, list[str]]] = []
    for kind, number, line in (*_property_lines(lines, body_start), *_body_lines(text, headings)):
        indent = len(line) - len(line.lstrip())
        if kind in ("property", "paragraph") and (bullet := _BULLET.match(line)):
            kind, line = "item", _spaces(bullet) + line[bullet.end() :]
        last_kind, last_line, _, last = groups[-1] if groups else ("row", 0, 0, [])
        if kind == "paragraph" and last_kind in ("paragraph", "item") and last_line + len(last) == number:
            last.append(line)
        else:
            groups.append((kind, number, indent, [line]))
    return [
        Passage(kind, number, "\n".join(group), bisect_right(headings, number), indent, number < body_start)
        for kind, number, indent, group in groups
    ]


def _spaces(found: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in found[0].split("\n"))


def _property_lines(lines: list[str], body_start: int) -> Iterator[tuple[PassageKind, int, str]]:
    for number, line in enumerate(lines[1 : max(body_start - 1, 0)], 2):
        if (line := _YAML_COMMENT.sub(_spaces, line)).strip():
            yield "property", number, line


def _body_lines(text: str, headings: list[int]) -> Iterator[tuple[PassageKind, int, str]]:
    """Yields the kind, number and text of each line of the body that holds text."""
    lines, heading_lines = text.split("\n"), set(headings)
    blocks = body_blocks(text, without=())
    prose = [""] * len(lines)
    for block in blocks:
        if block.kind != "fence":
            prose[block.start : block.end] = lines[block.start : block.end]
    # A comment that opens in mid-line may span blocks. If it is never closed, it ends with its section.
    for start, end in pairwise(sorted({0, *(line - 1 for line in headings), len(lines)})) if "<!--" in text else ():
        section = "\n".join(prose[start:end])
        prose[start:end] = _CODE_OR_COMMENT.sub(lambda found: found[1] or _spaces(found), section).split("\n")
    for block in blocks:
        is_code = block.kind == "fence"
        for index in range(block.start + is_code, block.end):
            line = (lines if is_code else prose)[index]
            if quote := _QUOTE.match(line):
                line = _spaces(quote) + line[quote.end() :]
            if _NO_TEXT.match(line):
                continue
            if is_code or index + 1 in heading_lines:
                yield "code" if is_code else "heading", index + 1, line
            else:
                is_row = _ROW.match(line) or (block.kind == "table row" and "|" in line)
                yield "row" if is_row else "paragraph", index + 1, line
