"""A record's lines in groups: properties, headings, paragraphs, list items and table rows.

Properties are taken as lines too, since `status: superseded by [x](y.md)` means the same on either side of the fence.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.note import Note
from mindnet.notes.frontmatter import frontmatter_length

Kind: TypeAlias = Literal["property", "heading", "paragraph", "item", "row", "code"]
_QUOTE = re.compile(r"(?:[ \t]*+>)++(?:[ \t]*+\[![\w-]++\][+-]?)?")
_BULLET = re.compile(r"[ \t]*+(?:[-+*]|\d{1,3}[.)])(?:[ \t]++|$)")
_FENCE = re.compile(r"[ \t]*+(?:[-+*][ \t]++)?(`{3,}+(?!.*`)|~{3,}+)")
_COMMENT = re.compile(r"(`[^`]*+`)|<!--.*?(?:-->|$)")
_YAML_COMMENT = re.compile(r"(?:^\s*+#|\s#\s).*")
_RULE = re.compile(r"[\s|:=*_-]*+")
_DEFINITION = re.compile(r" {0,3}\[[^\]^]++\]:")
_CELLS = re.compile(r"\s*+\||\s*+<t(?:able|[rdh])\b", re.IGNORECASE)


class Passage(NamedTuple):
    kind: Kind
    line: int
    # Its lines at their own length, with comments, quote marks and bullets blanked out.
    text: str
    section: int
    indent: int
    # Also true of an item in a property's list.
    is_property: bool


def passages_of(text: str, note: Note) -> list[Passage]:
    lines = text.replace("\xa0", " ").split("\n")
    skipped = frontmatter_length(lines)
    starts = [section.line for section in note.sections[1:]]
    groups: list[tuple[Kind, int, int, list[str]]] = []
    for kind, number, line in (*_properties(lines, skipped), *_body(lines, skipped, set(starts))):
        indent = len(line) - len(line.lstrip())
        if kind in ("property", "paragraph") and (bullet := _BULLET.match(line)):
            kind, line = "item", " " * bullet.end() + line[bullet.end() :]
        last_kind, last_line, _, last = groups[-1] if groups else ("row", 0, 0, [])
        if kind == "paragraph" and last_kind in ("paragraph", "item") and last_line + len(last) == number:
            last.append(line)
        else:
            groups.append((kind, number, indent, [line]))
    return [
        Passage(kind, number, "\n".join(group), bisect_right(starts, number), indent, number < skipped)
        for kind, number, indent, group in groups
    ]


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _properties(lines: list[str], skipped: int) -> Iterator[tuple[Kind, int, str]]:
    for number, line in enumerate(lines[1 : max(skipped - 1, 0)], 2):
        if (line := _YAML_COMMENT.sub(_blank, line)).strip():
            yield "property", number, line


def _body(lines: list[str], skipped: int, headings: set[int]) -> Iterator[tuple[Kind, int, str]]:
    fence, in_comment, in_table = "", False, False
    for number, line in enumerate(lines[skipped:], skipped + 1):
        if quote := _QUOTE.match(line):
            line = _blank(quote) + line[quote.end() :]
        if number in headings:
            fence, in_comment = "", False
        if not in_comment and (mark := _FENCE.match(line)) and mark[1].startswith(fence):
            fence = "" if fence else mark[1]
            continue
        if not fence and (in_comment or "<!--" in line):
            line, in_comment = _without_comments(line, in_comment)
        if _RULE.fullmatch(line) or _DEFINITION.match(line):
            in_table = "|" in line
        elif fence or number in headings:
            yield "code" if fence else "heading", number, line
        else:
            following = lines[number] if number < len(lines) else ""
            heads_table = "|" in following and _RULE.fullmatch(following)
            is_row = _CELLS.match(line) or ("|" in line and (in_table or heads_table))
            yield "row" if is_row else "paragraph", number, line


def _without_comments(line: str, is_open: bool) -> tuple[str, bool]:
    """Also whether one is open at the end of the line."""
    if is_open:
        inside, closer, rest = line.partition("-->")
        if not closer:
            return "", True
        line = " " * len(inside + closer) + rest
    found = [comment[0] for comment in _COMMENT.finditer(line) if not comment[1]]
    blanked = _COMMENT.sub(lambda comment: comment[1] or _blank(comment), line)
    return blanked, bool(found) and not found[-1].endswith("-->")
