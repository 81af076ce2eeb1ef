"""Collects the links, tags, headings, fields, block ids and ignore comments in a note's body, each with its line."""

import re
from bisect import bisect_left
from typing import NamedTuple

from mindnet.model.note import Field, TypeLabel
from mindnet.notes.blocks import LINE_PREFIX, TextBlock
from mindnet.notes.body_metadata import fields_in, may_hold_fields
from mindnet.notes.callouts import Callouts
from mindnet.notes.ignore_comments import IGNORE_COMMENT, ignored_codes, may_hold_ignores
from mindnet.notes.inline_fields import TYPE_FIELD, type_labels_in_line, type_names
from mindnet.notes.inline_scanner import Inline, LinkSpan, Scan
from mindnet.notes.link_targets import Target

# After a space or, as in Obsidian's own help, straight after an embed.
BLOCK_ID = re.compile(r"\^(?<![^\s\x02]\^)([A-Za-z0-9-]++)[ \t]*+$")
_MAY_HOLD_SYNTAX = re.compile(r"[\[%^#]")
_TAG = re.compile(r"#(?<!\S#)([^\s!-,.:-@\[-^`{-~\x01\x02]+)")


class Heading(NamedTuple):
    line: int
    last_line: int
    level: int
    text: str


class Body:
    """Scans the blocks below a note's frontmatter, and keeps what it finds in its attributes."""

    def __init__(self, blocks: list[TextBlock], lines: list[str], scan: Scan) -> None:
        # The line, column, length and target of each link.
        self.links: list[tuple[int, int, int, Target]] = []
        self.field_types: list[str] = []
        self.fields: list[Field] = []
        self.tags: list[str] = []
        self.block_ids: list[tuple[int, str]] = []
        self.section_types: list[tuple[int, tuple[str, ...]]] = []
        self.ignores: list[tuple[int, str]] = []
        self.callouts = Callouts()
        self._lines = lines
        self._comment_marks: list[tuple[int, int]] = []
        # In lower case, since searching for plain words is many times quicker than a regex that ignores case.
        folded = "\n".join(lines).casefold()
        self._has_ignores = may_hold_ignores(folded)
        headings, has_fields = [], may_hold_fields(folded)
        for block in blocks:
            if block.kind == "html" and not self._has_ignores:
                continue
            source = "\n".join(lines[block.start : block.end])
            if self._has_ignores and "<!--" in source and IGNORE_COMMENT.search(source):
                self._read_html_ignores(block, source, scan(source))
            if block.kind == "html":
                continue
            inline = None
            if has_fields and may_hold_fields(source.casefold()):
                inline = scan(source)
                self.fields += fields_in(block, source, inline.masked)
                if TYPE_FIELD.search(source):
                    self._read_type_fields(source, inline.masked)
            if _MAY_HOLD_SYNTAX.search(source.lstrip("#") if block.heading else source):
                self._read_block(block, source, inline or scan(source))
            if block.heading:
                level, content = block.heading
                headings.append(Heading(block.start + 1, block.end, level, " ".join(content.split())))
        self.headings = self._outside_comments(headings)
        if len(self.headings) < len(headings):
            self.section_types = self._without_hidden_sections(headings)
        # Inside a `%%` comment only `key:: value` counts, as in Dataview. Drop banners and `Status:` lines there.
        self.fields = [
            field
            for field in self.fields
            if field.form == "field" or bisect_left(self._comment_marks, (field.line, field.column)) % 2 == 0
        ]

    def _read_type_fields(self, source: str, masked: str) -> None:
        for line, masked_line in zip(source.split("\n"), masked.split("\n"), strict=True):
            start, is_list_item = _content_start(masked_line)
            self.field_types += type_names(line, masked_line, start, is_list_item=is_list_item)

    def _read_block(self, block: TextBlock, source: str, inline: Inline) -> None:
        masked = inline.masked
        if "#" in masked:
            self.tags += [tag for tag in _TAG.findall(masked) if not tag.isdigit()]
        if not (inline.links or inline.comment_marks or block.quotes or "^" in masked):
            return
        if block.end - block.start == 1:
            self._read_line(block, block.start, masked, 0, inline.links)
            self._read_comment_marks(block.start + 1, source, 0, inline.comment_marks)
            return
        link_starts = [span.start for span in inline.links]
        offset = 0
        for index, line in enumerate(masked.split("\n"), block.start):
            end = offset + len(line) + 1
            spans = inline.links[bisect_left(link_starts, offset) : bisect_left(link_starts, end)]
            self._read_line(block, index, line, offset, spans)
            if marks := inline.comment_marks:
                in_line = marks[bisect_left(marks, offset) : bisect_left(marks, end)]
                self._read_comment_marks(index + 1, source, offset, in_line)
            offset = end

    def _read_comment_marks(self, line: int, source: str, offset: int, marks: list[int]) -> None:
        for mark in marks:
            self._comment_marks.append((line, mark - offset))
            if self._has_ignores:
                self._read_ignore(line, source, mark)

    def _read_line(self, block: TextBlock, index: int, masked: str, offset: int, spans: list[LinkSpan]) -> None:
        if not (spans or "[!" in masked or "^" in masked):
            return
        start, is_list_item = _content_start(masked)
        if "^" in masked and (block_id := BLOCK_ID.search(masked)):
            ends_block = index == block.end - 1 or (block.heading is not None and index == block.end - 2)
            if ends_block or block_id.start() == start:
                self.block_ids.append((index + 1, block_id[1].lower()))
        if (
            block.quotes
            and "[!" in masked
            and (head := self.callouts.read_head(block, index, self._lines[index], masked, start))
        ):
            start, is_list_item = head.end, False
            if head.section_types is not None:
                self.section_types.append((index + 1, head.section_types))
        if not spans:
            return
        edge_type = self.callouts.edge_type(block) if block.quotes else None
        callout_labels: tuple[TypeLabel, ...] = (("callout", edge_type),) if edge_type else ()
        line_labels = {}
        if is_list_item or "::" in masked:
            line_labels = type_labels_in_line(
                masked, start, [span.start - offset for span in spans], is_list_item=is_list_item
            )
        for first, last, target in spans:
            column = first - offset
            outer_labels = (*line_labels.get(column, ()), *callout_labels)
            typed = target._replace(type_labels=target.type_labels + outer_labels) if outer_labels else target
            self.links.append((index + 1, column, last - first, typed))

    def _read_ignore(self, line: int, source: str, start: int) -> None:
        if ignore := IGNORE_COMMENT.match(source, start):
            self.ignores += [(line, code) for code in ignored_codes(ignore)]

    def _read_html_ignores(self, block: TextBlock, source: str, inline: Inline) -> None:
        line, counted = block.start + 1, 0
        for start in inline.html_comments:
            line, counted = line + source.count("\n", counted, start), start
            self._read_ignore(line, source, start)

    def _without_hidden_sections(self, headings: list[Heading]) -> list[tuple[int, tuple[str, ...]]]:
        """Returns `section_types` without the `[!section]` callouts that are commented out along with their heading.

        Such a callout would otherwise set the type of the section above.
        """
        starts, shown = [heading.line for heading in headings], {heading.line for heading in self.headings}
        return [
            (line, types)
            for line, types in self.section_types
            if (above := bisect_left(starts, line)) == 0
            or starts[above - 1] in shown
            or bisect_left(self._comment_marks, (line, 0)) % 2 == 0
        ]

    def _outside_comments(self, headings: list[Heading]) -> list[Heading]:
        marks = self._comment_marks
        if len(marks) % 2 and self._lines[marks[-1][0] - 1][: marks[-1][1]].strip():
            marks = marks[:-1]  # An unclosed `%%` in mid-line is text, as in "100%% sure".
        return [
            heading
            for heading in headings
            if bisect_left(marks, (heading.line, 0)) % 2 == 0
            # `---` under a `%%` comment is a horizontal rule, and does not make the comment a heading.
            and not self._lines[heading.line - 1].lstrip().startswith("%%")
            and (heading.line == heading.last_line or bisect_left(marks, (heading.last_line, 0)) % 2 == 0)
        ]


def _content_start(line: str) -> tuple[int, bool]:
    """Returns the column after a line's quote marks and bullets, and whether the line starts a list item."""
    prefix = LINE_PREFIX.match(line)
    start = prefix.end() if prefix else 0
    return start, start > 0 and line[:start].rstrip()[-1:] not in ("", ">")
