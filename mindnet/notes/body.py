"""What a note's body holds, by line. Sections are assigned afterwards."""

import re
from bisect import bisect_left
from typing import NamedTuple

from mindnet.model.note import TypeLabel
from mindnet.notes.blocks import LINE_PREFIX, TextBlock
from mindnet.notes.callouts import Callouts
from mindnet.notes.ignore_comments import IGNORE_COMMENT, ignored_codes
from mindnet.notes.inline_fields import TYPE_FIELD, type_labels_in_line, type_names
from mindnet.notes.inline_scanner import Inline, LinkSpan, Scan
from mindnet.notes.link_targets import Target

# After a space or, as in Obsidian's own help, straight after an embed.
BLOCK_ID = re.compile(r"\^(?<![^\s\x02]\^)([A-Za-z0-9-]++)[ \t]*+$")
_WORTH_SCANNING = re.compile(r"[\[%^#]")
_TAG = re.compile(r"#(?<!\S#)([^\s!-,.:-@\[-^`{-~\x01\x02]+)")


class Heading(NamedTuple):
    line: int
    last_line: int
    level: int
    text: str


class Body:
    def __init__(self, runs: list[TextBlock], lines: list[str], scan: Scan) -> None:
        # Each with its line, column and length, and every claim on it.
        self.links: list[tuple[int, int, int, Target]] = []
        self.field_types: list[str] = []
        self.tags: list[str] = []
        self.block_ids: list[tuple[int, str]] = []
        self.section_types: list[tuple[int, tuple[str, ...]]] = []
        self.ignores: list[tuple[int, str]] = []
        self.callouts = Callouts()
        self._lines = lines
        self._comment_marks: list[tuple[int, int]] = []
        headings = []
        for run in runs:
            source = "\n".join(lines[run.start : run.end])
            if "<!--" in source and IGNORE_COMMENT.search(source):
                self._read_html_ignores(run, source, scan(source))
            if run.kind == "html":
                continue
            if "::" in source and TYPE_FIELD.search(source):
                self._read_type_fields(source, scan(source).masked)
            if _WORTH_SCANNING.search(source.lstrip("#") if run.heading else source):
                self._read_run(run, source, scan(source))
            if run.heading:
                level, content = run.heading
                headings.append(Heading(run.start + 1, run.end, level, " ".join(content.split())))
        self.headings = self._outside_comments(headings)

    def _read_type_fields(self, source: str, masked: str) -> None:
        for line, masked_line in zip(source.split("\n"), masked.split("\n"), strict=True):
            start, is_list_item = _content_of(masked_line)
            self.field_types += type_names(line, masked_line, start, is_list_item=is_list_item)

    def _read_run(self, run: TextBlock, source: str, inline: Inline) -> None:
        masked = inline.masked
        if "#" in masked:
            self.tags += [tag for tag in _TAG.findall(masked) if not tag.isdigit()]
        if not (inline.links or inline.comment_marks or run.quotes or "^" in masked):
            return
        if run.end - run.start == 1 and not inline.comment_marks:
            self._read_line(run, run.start, masked, 0, inline.links)
            return
        link_starts = [span.start for span in inline.links]
        offset = 0
        for index, line in enumerate(masked.split("\n"), run.start):
            end = offset + len(line) + 1
            spans = inline.links[bisect_left(link_starts, offset) : bisect_left(link_starts, end)]
            if spans or "[!" in line or "^" in line:
                self._read_line(run, index, line, offset, spans)
            marks = inline.comment_marks
            for mark in marks[bisect_left(marks, offset) : bisect_left(marks, end)]:
                self._read_comment_mark(index + 1, mark - offset, IGNORE_COMMENT.match(source, mark))
            offset = end

    def _read_line(self, run: TextBlock, index: int, masked: str, offset: int, spans: list[LinkSpan]) -> None:
        start, is_list_item = _content_of(masked)
        if "^" in masked and (block := BLOCK_ID.search(masked)):
            ends_block = index == run.end - 1 or (run.heading is not None and index == run.end - 2)
            if ends_block or block.start() == start:
                self.block_ids.append((index + 1, block[1].lower()))
        if (
            run.quotes
            and "[!" in masked
            and (head := self.callouts.read_head(run, index, self._lines[index], masked, start))
        ):
            start, is_list_item = head.end, False
            if head.section_types is not None:
                self.section_types.append((index + 1, head.section_types))
        if not spans:
            return
        edge_type = self.callouts.edge_type(run) if run.quotes else None
        widest: tuple[TypeLabel, ...] = (("callout", edge_type),) if edge_type else ()
        claimed = {}
        if is_list_item or "::" in masked:
            claimed = type_labels_in_line(
                masked, start, [span.start - offset for span in spans], is_list_item=is_list_item
            )
        for first, last, target in spans:
            column = first - offset
            wider = (*claimed.get(column, ()), *widest)
            typed = target._replace(type_labels=target.type_labels + wider) if wider else target
            self.links.append((index + 1, column, last - first, typed))

    def _read_comment_mark(self, line: int, column: int, ignore: re.Match[str] | None) -> None:
        self._comment_marks.append((line, column))
        if ignore:
            self.ignores += [(line, code) for code in ignored_codes(ignore)]

    def _read_html_ignores(self, run: TextBlock, source: str, inline: Inline) -> None:
        line, counted = run.start + 1, 0
        for start in inline.html_comments:
            line, counted = line + source.count("\n", counted, start), start
            if ignore := IGNORE_COMMENT.match(source, start):
                self.ignores += [(line, code) for code in ignored_codes(ignore)]

    def _outside_comments(self, headings: list[Heading]) -> list[Heading]:
        marks = self._comment_marks
        if len(marks) % 2 and self._lines[marks[-1][0] - 1][: marks[-1][1]].strip():
            marks = marks[:-1]  # An unclosed `%%` in mid-line is text, as in "100%% sure".
        return [
            heading
            for heading in headings
            if bisect_left(marks, (heading.line, 0)) % 2 == 0
            # A rule under a comment is no underline.
            and not self._lines[heading.line - 1].lstrip().startswith("%%")
            and (heading.line == heading.last_line or bisect_left(marks, (heading.last_line, 0)) % 2 == 0)
        ]


def _content_of(line: str) -> tuple[int, bool]:
    """Where it starts, and whether it starts a list item."""
    prefix = LINE_PREFIX.match(line)
    start = prefix.end() if prefix else 0
    return start, start > 0 and line[:start].rstrip()[-1:] not in ("", ">")
