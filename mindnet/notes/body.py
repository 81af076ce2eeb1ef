"""What a note's body holds, by line. Sections are assigned afterwards."""

import re
from bisect import bisect_left
from typing import NamedTuple

from mindnet.model.note import Claim
from mindnet.notes.blocks import Run, text_runs
from mindnet.notes.callouts import Callouts
from mindnet.notes.fields import line_claims
from mindnet.notes.inline import Inline, Span, scan_inline

_LINE_PREFIX = re.compile(r"(?:[ \t]*+(?:>|[-+*](?=[ \t])|\d{1,9}[.)](?=[ \t])))*+[ \t]*+")
# After a space or, as in Obsidian's own help, straight after an embed.
BLOCK_ID = re.compile(r"\^(?<![^\s\x02]\^)([A-Za-z0-9-]++)[ \t]*+$")
_WORTH_SCANNING = re.compile(r"[\[%^#]")
_TAG = re.compile(r"#(?<!\S#)([^\s!-,.:-@\[-^`{-~\x01\x02]+)")
_IGNORE = re.compile(r"%%\s*+mindnet\s*+:\s*+ignore\b([^%]*+)", re.IGNORECASE)


class Heading(NamedTuple):
    line: int
    last_line: int
    level: int
    text: str


class Body:
    def __init__(self, text: str, lines: list[str]) -> None:
        # The fields of a `Link`, less its section.
        self.links: list[tuple[int, int, int, str, str, tuple[Claim, ...]]] = []
        self.tags: list[str] = []
        self.block_ids: list[tuple[int, str]] = []
        self.section_types: list[tuple[int, tuple[str, ...]]] = []
        self.ignores: list[tuple[int, str]] = []
        self.callouts = Callouts()
        self._lines = lines
        self._comment_marks: list[tuple[int, int]] = []
        headings = []
        for run in text_runs(text, lines):
            source = "\n".join(lines[run.start : run.end])
            if _WORTH_SCANNING.search(source.lstrip("#") if run.heading else source):
                self._read_run(run, source, scan_inline(source))
            if run.heading:
                level, content = run.heading
                headings.append(Heading(run.start + 1, run.end, level, " ".join(content.split())))
        self.headings = self._outside_comments(headings)

    def _read_run(self, run: Run, source: str, inline: Inline) -> None:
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
                self._read_comment_mark(index + 1, mark - offset, _IGNORE.match(source, mark))
            offset = end

    def _read_line(self, run: Run, index: int, masked: str, offset: int, spans: list[Span]) -> None:
        prefix = _LINE_PREFIX.match(masked)
        start = prefix.end() if prefix else 0
        is_list_item = start > 0 and masked[:start].rstrip()[-1:] not in ("", ">")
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
        widest: tuple[Claim, ...] = (("callout", edge_type),) if edge_type else ()
        claimed = {}
        if is_list_item or "::" in masked:
            claimed = line_claims(masked, start, [span.start - offset for span in spans], is_list_item=is_list_item)
        for first, last, (path, subpath, claims) in spans:
            column = first - offset
            self.links.append(
                (index + 1, column, last - first, path, subpath, (*claims, *claimed.get(column, ()), *widest))
            )

    def _read_comment_mark(self, line: int, column: int, ignore: re.Match[str] | None) -> None:
        self._comment_marks.append((line, column))
        if ignore:
            codes = re.split(r"\bbecause\b", ignore[1].lower(), maxsplit=1)[0]
            self.ignores += [(line, code) for code in re.findall(r"[\w-]+", codes) or [""]]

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
