"""Reads the rows of the tables in a Markdown file, each with the headings above it.

It reads line by line, because a Markdown parser would drop a table over one missing dash or stray blank line.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mindnet.model.names import value_name

_RULE = re.compile(r"[\s|:–—-]*-[\s|:–—-]*")
_BAR = re.compile(r"(?<!\\)\|")
_EMPTY = frozenset({"", "_", "–", "—", "none", "keine", "kein", "n/a"})


class TableRow(NamedTuple):
    line: int
    # The headings that it stands under, the nearest first.
    headings: list[str]
    # Maps each recognized column to the text of its cell.
    cells: dict[str, str]

    def names(self, column: str) -> list[str]:
        """Returns the normalized names listed in a cell, skipping remarks in parentheses and fillers such as "none"."""
        cell = re.sub(r"\([^()]*\)", "", self.cells.get(column, ""))
        names = (value_name(part.strip(" \"'")) for part in re.split(r"[,;]|<br\s*/?>", cell.replace("\\_", "_")))
        return [name for name in names if name not in _EMPTY]


def table_rows(text: str, headers: Mapping[str, tuple[str, ...]], key_column: str) -> Iterator[TableRow]:
    """Yields the rows of the tables that have `key_column`. `headers` gives the words that identify each column."""
    headings: dict[int, str] = {}
    columns: list[str | None] = []
    lines = _prose_lines(text)
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if "|" not in line:
            if line.startswith("#"):
                level = len(line) - len(line.lstrip("#"))
                headings = {level: line[level:].strip()} | {
                    above: text for above, text in headings.items() if above < level
                }
            columns = [] if line else columns
        elif not _RULE.fullmatch(line):
            cells = [cell.strip() for cell in _BAR.split(line.removeprefix("|"))]
            if key_column not in columns or ("|" in following and _is_rule(following)):
                columns = [_column_name(value_name(cell), headers) for cell in cells]
            else:
                known = {name: cell for name, cell in reversed(list(zip(columns, cells, strict=False))) if name}
                yield TableRow(number, list(headings.values()), known)


def _column_name(header: str, headers: Mapping[str, tuple[str, ...]]) -> str | None:
    return next((column for column, words in headers.items() if any(word in header for word in words)), None)


def _is_rule(line: str) -> bool:
    """Returns whether this is the line under a table's header. `| - | - |` is taken for a row of empty cells."""
    return _RULE.fullmatch(line) is not None and ("--" in line or " " not in line or ":" in line)


def _prose_lines(text: str) -> list[str]:
    """Returns the lines without blockquote markers, and with HTML comments and fenced code blanked out."""
    uncommented = re.sub(r"<!--.*?(?:-->|\Z)", lambda found: "\n" * found.group().count("\n"), text, flags=re.DOTALL)
    lines, in_fence = [], False
    for line in uncommented.split("\n"):
        content = line.lstrip("> \t").strip()
        in_fence ^= content.startswith(("```", "~~~"))
        lines.append("" if in_fence else content)
    return lines
