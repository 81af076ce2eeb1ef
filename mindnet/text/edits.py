"""Changing parts of a text file while every other byte stays."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from mindnet.text.decoding import Unreadable, detect_encoding

_LINE_END = re.compile(r"\r\n|\r|\n")


class Edit(NamedTuple):
    """Replace `old` by `new` at a line (from 1) and column (from 0). Both use LF."""

    line: int
    column: int
    old: str
    new: str


def append(text: str, addition: str) -> Edit:
    return Edit(text.count("\n") + 1, len(text.rpartition("\n")[2]), "", addition)


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """New lines get the line end of the line that they are put in."""
    bom, encoding = detect_encoding(data)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    try:
        text = data[len(bom) :].decode(encoding, errors)
    except UnicodeDecodeError as problem:
        raise Unreadable(f"it is not valid {encoding.upper()}") from problem
    line_ends = list(_LINE_END.finditer(text))
    starts = [0, *(end.end() for end in line_ends)]
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.line, edit.column, len(edit.old))):
        start = starts[edit.line - 1] + edit.column
        breaks = edit.old.count("\n")
        end = (starts[edit.line - 1 + breaks] if breaks else start) + len(edit.old.rpartition("\n")[2])
        if start < done or _LINE_END.sub("\n", text[start:end]) != edit.old:
            raise Unreadable(f"line {edit.line} cannot be changed without touching other text")
        newline = line_ends[min(edit.line, len(line_ends)) - 1].group() if line_ends else "\n"
        pieces += [text[done:start], edit.new.replace("\n", newline)]
        done = end
    return bom + "".join([*pieces, text[done:]]).encode(encoding, errors)
