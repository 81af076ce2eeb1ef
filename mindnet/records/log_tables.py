"""Finds the table rows of a decision log that start with an id, and splits them into cells."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mindnet.records.log_headings import leading_id, without_marks
from mindnet.records.model import RecordWords, phrase_of
from mindnet.records.split_passages import Passage

# A pipe that ends a cell. GitHub also ends one inside code, but no author means that.
_PIPE = re.compile(r"\\.|`[^`\n]*+`|\[\[[^\[\]]*+\]\]|(\|)")
_RULE = re.compile(r"[\s>]*+(?=.*-)[\s|:-]++")
_BARE_NUMBER = re.compile(r"[\W_]{0,4}+(?P<id>\d{1,5}+)[\W_]{0,4}+")
_LAST_BRACKET = re.compile(r" \(([^()]++)\)$")
_ID_LABELS = ("", "id", "no", "nr", "number", "num", "ref")


class LogCell(NamedTuple):
    # Where it starts and ends in the line, without its two pipes.
    start: int
    end: int
    text: str


class LogRow(NamedTuple):
    """A table row in a decision log, which may be one of its entries."""

    passage: Passage
    # The id in its first cell, such as "D-12", or "".
    id: str
    cells: list[LogCell]
    # The text of each header cell of its table, in lower case and without punctuation.
    labels: tuple[str, ...]
    # Whether other text or a blank line separates it from its header, so that it is not drawn as a row.
    is_cut_off: bool


def cells_of(line: str) -> list[LogCell]:
    """Splits a row of a Markdown table into its cells."""
    pipes = [found.start() for found in _PIPE.finditer(line) if found[1]]
    cells = [LogCell(a + 1, b, line[a + 1 : b].strip()) for a, b in pairwise([-1, *pipes, len(line)])]
    return cells[not cells[0].text : len(cells) - (not cells[-1].text)]


def rows_of(passages: list[Passage], lines: list[str], words: RecordWords) -> Iterator[LogRow]:
    """Yields the body rows of the note's tables. A row with an id and no header is taken for part of the last table."""
    labels: tuple[str, ...] = ()
    next_line, is_cut_off = 0, False
    for passage in passages:
        if passage.kind != "row" or not (cells := cells_of(passage.text)):
            continue
        if passage.line < len(lines) and "|" in lines[passage.line] and _RULE.fullmatch(lines[passage.line]):
            labels = tuple(phrase_of(cell.text) for cell in cells)
            next_line, is_cut_off = passage.line + 2, False
        elif labels:
            found = leading_id(cells[0].text, words)
            if found is None and labels[0] in _ID_LABELS:
                found = _BARE_NUMBER.fullmatch(cells[0].text)
            is_cut_off |= passage.line != next_line
            next_line = passage.line + 1
            if found or not is_cut_off:
                yield LogRow(passage, found["id"] if found else "", cells, labels, is_cut_off)


def decision_column(labels: tuple[str, ...], words: RecordWords) -> int | None:
    """Returns the position of the column that states the decision, such as "Decision" or "Decision taken"."""
    named = [at for at, label in enumerate(labels) if at and any(map(words.is_name, label.split()))]
    others = {"date", "id", "by", "maker", "owner", "status", "type", "record", "related", "link"}
    return next((at for at in named if others.isdisjoint(labels[at].split())), None)


def row_title(row: LogRow, words: RecordWords) -> str:
    column = row.labels.index("title") if "title" in row.labels else decision_column(row.labels, words) or 0
    title = without_marks(row.cells[column].text).replace("\\|", "|") if column < len(row.cells) else ""
    # A remark such as "(superseded by D-3)" is no part of the title.
    while (remark := _LAST_BRACKET.search(title[-200:])) and _is_remark(remark[1], words):
        title = title.removesuffix(remark[0])
    return title


def _is_remark(text: str, words: RecordWords) -> bool:
    phrase = phrase_of(text)
    is_relation = phrase.rpartition(" ")[0] in words.relations.whole and text[-1].isdecimal()
    return is_relation or phrase in words.statuses.whole
