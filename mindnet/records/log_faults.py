"""Finds the lines of a decision log that were meant as entries and cannot be read as such."""

import re
from collections.abc import Iterator

from mindnet.model.note import Fault
from mindnet.model.wording import counted
from mindnet.notes.reader import body_blocks
from mindnet.records.log_model import Entry, id_key
from mindnet.records.log_tables import LogRow
from mindnet.records.split_passages import Passage

MALFORMED_LOG = "malformed_log"
_CODE_OR_COMMENT = re.compile(r"`[^`\n]*+`|<!--.*?-->|%%.*?%%|(?P<unclosed><!--|%%)", re.DOTALL)


def faults_of_rows(rows: list[LogRow], entries: list[LogRow]) -> Iterator[Fault]:
    """Yields a fault for each row in the tables of `entries` that is cut off, lacks an id, or has too many cells."""
    tables, previous = {row.labels for row in entries}, None
    for row in (row for row in rows if row.labels in tables):
        line, filled = row.passage.line, sum(bool(cell.text) for cell in row.cells)
        if row.is_cut_off and not (previous and previous.passage.line == line - 1 and previous.is_cut_off):
            yield _fault(line, f"The row {row.id} is cut off from its table, so it is shown as text. Join them.")
        # A row with one cell is a caption, and one without a first cell continues the row above.
        elif not row.id and filled > 1 and any(map(str.isalnum, row.cells[0].text)) and _is_id_like(row, entries[0]):
            yield _fault(line, f"This row is no entry, since its first cell holds no id like {entries[0].id}.")
        elif row.id and len(row.cells) > len(row.labels) and any(cell.text for cell in row.cells[len(row.labels) :]):
            sizes = f"{counted(len(row.cells), 'cell')}, but its table has {counted(len(row.labels), 'column')}"
            yield _fault(line, f"The row {row.id} has {sizes}, so its last cells are lost. Write a | in text as \\|.")
        previous = row


def _is_id_like(row: LogRow, entry: LogRow) -> bool:
    """Returns whether a row without an id was meant as an entry, rather than as a template row such as "D-NNN"."""
    return not re.search(r"(?i)xx|nn|example|template", row.cells[0].text) and len(row.cells) >= len(entry.labels)


def faults_of_headings(text: str, passages: list[Passage], entries: tuple[Entry, ...], prefix: str) -> Iterator[Fault]:
    """Yields a fault for each heading of an entry that is mistyped, or that an unclosed fence or comment hides."""
    if not prefix:
        return
    example, known = entries[0].id, {id_key(entry.id) for entry in entries}
    heading = re.compile(rf" {{0,3}}(#{{1,6}})(\s*+)[*_\[]*+({re.escape(prefix)}[-_ ]?\d++)", re.IGNORECASE)
    garbled = re.compile(rf"#++\s++{re.escape(prefix)}-(?:\d*+[Ol?]++\d*+)?(?=[:\s]|$)", re.IGNORECASE)
    for passage in passages:
        if passage.kind == "heading" and garbled.match(passage.text):
            yield _fault(passage.line, f"This heading is no entry, since it starts with no id like {example}.")
        for offset, line in enumerate(passage.text.split("\n") if passage.kind in ("paragraph", "item") else ()):
            if (found := heading.match(line)) and not found[2] and len(found[1]) > 1:
                yield _fault(passage.line + offset, f"{found[3]} is no entry, since its heading lacks a space after #.")
    lines = text.split("\n")

    def unknown_ids(among: list[str]) -> list[str]:
        return [found[3] for line in among if (found := heading.match(line)) and id_key(found[3]) not in known]

    if not unknown_ids(lines):
        return
    prose = lines.copy()
    for block in body_blocks(text, without=()):
        if block.kind == "fence":
            prose[block.start : block.end] = [""] * (block.end - block.start)
        inside = lines[block.start + 1 : block.end] if block.kind == "fence" else []
        hidden = unknown_ids(inside)
        # A fence that is closed by the next one's opening line holds that line, or runs to the end of the file.
        mark = lines[block.start].strip()[:3]
        marks = [line.strip() for line in inside if line.strip().startswith(mark)]
        if hidden and (not marks or (len(marks) > 1 and not lines[block.start].strip().startswith(mark[0] * 4))):
            yield _fault(block.start + 1, f"This code block is not closed, so {hidden[0]} is read as code. Close it.")
    if (start := _unclosed_comment(prose)) is not None and (hidden := unknown_ids(prose[start + 1 :])):
        yield _fault(start + 1, f"This comment is not closed, so it hides {hidden[0]}. Close it.")


def _unclosed_comment(lines: list[str]) -> int | None:
    """Returns the index of the line with a `<!--` or `%%` that is never closed, if there is one."""
    text = "\n".join(lines)
    unclosed = next((found for found in _CODE_OR_COMMENT.finditer(text) if found["unclosed"]), None)
    return unclosed and text.count("\n", 0, unclosed.start())


def _fault(line: int, message: str) -> Fault:
    return Fault(MALFORMED_LOG, line, 0, message)
