"""Defines `Edit`, a text replacement, and applies edits to a file without changing any other byte."""

import re
from collections.abc import Iterable
from posixpath import commonprefix
from typing import NamedTuple

from mindnet.text.decoding import Unreadable, detect_encoding

_LINE_END = re.compile(r"\r\n|\r|\n")


class Edit(NamedTuple):
    """Replaces `old` by `new` at a line (from 1) and column (from 0). Both texts use LF as their line end."""

    line: int
    column: int
    old: str
    new: str

    @classmethod
    def replace(cls, old: str, new: str, *, at: tuple[int, int]) -> "Edit":
        return cls(*at, old, new)

    @classmethod
    def insert(cls, text: str, *, at: tuple[int, int]) -> "Edit":
        return cls(*at, "", text)

    @classmethod
    def delete(cls, text: str, *, at: tuple[int, int]) -> "Edit":
        return cls(*at, text, "")

    @classmethod
    def append(cls, text: str, *, to: str) -> "Edit":
        return cls(*_position_after(to), "", text)

    @classmethod
    def between(cls, old: str, new: str) -> "Edit":
        """Returns the one edit that turns a text into another, from the first character that differs to the last."""
        start = len(commonprefix((old, new)))
        kept = len(commonprefix((old[start:][::-1], new[start:][::-1])))
        return cls(*_position_after(old[:start]), old[start : len(old) - kept], new[start : len(new) - kept])

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        """The line and column just behind `old`."""
        lines, column = _position_after(self.old)
        return self.line + lines - 1, column + (self.column if lines == 1 else 0)


def _position_after(text: str) -> tuple[int, int]:
    return text.count("\n") + 1, len(text.rpartition("\n")[2])


def combined(text: str, steps: Iterable[Edit]) -> list[Edit]:
    """Converts edits that apply one after another into equivalent edits that apply to `text` all at once.

    Each step's position refers to the text after the earlier steps. The result's positions refer to `text` itself.
    """
    # The start and end of each replaced range of `text`, and its new text.
    ranges: list[tuple[int, int, str]] = []
    current = text
    for step in steps:
        start = sum(len(line) + 1 for line in current.split("\n", step.line - 1)[:-1]) + step.column
        end, shift = start + len(step.old), 0
        # What the step replaces, widened to the ranges that it touches: in `current`, and the growth before and in it.
        first, last, before, within, kept = start, end, 0, 0, []
        for old_start, old_end, new in ranges:
            at, growth = old_start + shift, len(new) - (old_end - old_start)
            shift += growth
            if at <= end and at + len(new) >= start:
                first, last, within = min(first, at), max(last, at + len(new)), within + growth
            else:
                before += growth if at < start else 0
                kept.append((old_start, old_end, new))
        merged = first - before, last - before - within, current[first:start] + step.new + current[end:last]
        ranges, current = sorted([*kept, merged]), current[:start] + step.new + current[end:]
    return [Edit(*_position_after(text[:start]), text[start:end], new) for start, end, new in ranges]


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Returns a file's bytes after the edits. Added lines get the line end of the line that they are put in."""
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
        start, end = (starts[line - 1] + column for line, column in (edit.start, edit.end))
        if start < done or _LINE_END.sub("\n", text[start:end]) != edit.old:
            raise Unreadable(f"line {edit.line} cannot be changed without touching other text")
        newline = line_ends[min(edit.line, len(line_ends)) - 1].group() if line_ends else "\n"
        pieces += [text[done:start], edit.new.replace("\n", newline)]
        done = end
    return bom + "".join([*pieces, text[done:]]).encode(encoding, errors)
