"""Helpers for editing a note's lines: finds a link, property or paragraph, and adds, replaces or removes text."""

import re
from typing import NamedTuple

from mindnet.edits.note_in_memory import Draft
from mindnet.model.note import Link
from mindnet.notes.blocks import LINE_PREFIX, TextBlock
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.records.model import RecordReference
from mindnet.text.edits import Edit

_NUMBER_OR_ADDRESS = re.compile(r"\[[^\[\]]*+\]\([^()]*+\)|https?://[^\s<>()|,]++|(?:\.\.?/)*+[^\W_](?:[-_.]?[^\W_])*+")
HORIZONTAL_RULE = re.compile(r" {0,3}([-*_])(?: *+\1){2,}+ *+")
_WORD_BEFORE_NUMBER = re.compile(r"([^\W\d_]{1,20})[ \xa0]#?$")


class Part(NamedTuple):
    """A span of text within one line, with the rest of the line on each side. It builds edits of that span."""

    line: int
    before: str
    text: str
    after: str

    @classmethod
    def at(cls, draft: Draft, line: int, start: int, end: int) -> "Part":
        text = draft.lines[line - 1]
        return cls(line, text[:start], text[start:end], text[end:])

    @property
    def quote(self) -> str:
        """The quotation mark that encloses this span, or an empty string."""
        return self.after[0] if self.after[:1] in ("'", '"') and self.before.endswith(self.after[0]) else ""

    def widened(self, left: int, right: int) -> "Part":
        """Returns the span extended by `left` characters to the left and `right` characters to the right."""
        cut = len(self.before) - left
        return Part(
            self.line, self.before[:cut], self.before[cut:] + self.text + self.after[:right], self.after[right:]
        )

    def with_quotes(self) -> "Part":
        return self.widened(len(self.quote), len(self.quote))

    def replaced_by(self, text: str) -> Edit:
        """Returns the edit that replaces this span. In a padded table cell, the next `|` stays aligned if it can."""
        old = self.text
        if "|" in self.before and (padding := re.match(r" {2,}+(?=\|)", self.after)):
            old += padding[0]
            text = f"{text} ".ljust(len(old))
        return Edit.replace(old, text, at=(self.line, len(self.before)))

    def filled_with(self, text: str) -> Edit:
        """Returns the edit that fills an empty field or cell, with a space after the label and before a `|`."""
        return self.replaced_by(" " * (not self.before.endswith(" ")) + text + " " * self.after.startswith("|"))

    def followed_by(self, text: str) -> Edit:
        return self.replaced_by(self.text + text)


def link_part(draft: Draft, link: Link) -> Part:
    return Part.at(draft, link.line, link.column, link.column + link.length)


def reference_part(draft: Draft, reference: RecordReference) -> Part:
    """Returns the span in which a record refers to another: a link, a web address, or a number with its prefix."""
    if reference.link:
        return link_part(draft, reference.link)
    found = _NUMBER_OR_ADDRESS.match(draft.lines[reference.line - 1], reference.column)
    part = Part.at(draft, reference.line, reference.column, found.end() if found else reference.column)
    word = _WORD_BEFORE_NUMBER.search(part.before[-24:])
    is_prefix = word and reference.written.startswith(f"{word[1].upper()} ")
    return part.widened(len(word[0]), 0) if word and is_prefix else part


def bullet_of(line: str) -> str:
    """Returns the indentation, quote marks and bullet at the start of a line."""
    found = LINE_PREFIX.match(line)
    return found[0] if found else ""


def is_property_line(draft: Draft, line: int) -> bool:
    return line < frontmatter_length(draft.lines)


def block_at(draft: Draft, line: int) -> TextBlock | None:
    """Returns the paragraph, list item's text or table row that holds this line."""
    return next((block for block in draft.blocks.values() if block.start < line <= block.end), None)


def last_line_of(draft: Draft, line: int) -> int:
    """Returns the last line of the property, list item or paragraph that starts at or holds this line."""
    if not is_property_line(draft, line):
        return block.end if (block := block_at(draft, line)) else line
    start, end = draft.lines[line - 1], line
    depth, is_item = indent_of(start), start.lstrip().startswith("-")
    while is_property_line(draft, end + 1) and (text := draft.lines[end]).strip():
        if indent_of(text) < depth or (indent_of(text) == depth and (is_item or not text.lstrip().startswith("-"))):
            break
        end += 1
    return end


def last_line_of_item(draft: Draft, line: int) -> int:
    """Returns the last line of the list item that starts at this line, or the line itself if it starts none."""
    return last_line_of(draft, line) if bullet_of(draft.lines[line - 1]).strip(" >") else line


def key_line_of(draft: Draft, line: int) -> int:
    """Returns the line of the YAML key for the value on this line: the same line, or one above for a list item."""
    return next((at for at in range(line, 1, -1) if not draft.lines[at - 1].lstrip().startswith(("-", "#"))), line)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def line_after(draft: Draft, line: int, text: str) -> Edit:
    return Edit.insert(f"\n{text}", at=draft.end_of(line))


def new_property(draft: Draft, text: str) -> Edit:
    """Returns the edit that appends YAML lines to the note's frontmatter, which is created if there is none."""
    if length := frontmatter_length(draft.lines):
        return Edit.insert(f"{text}\n", at=(length, 0))
    return Edit.insert(f"---\n{text}\n---\n", at=(1, 0))


def without_lines(draft: Draft, first: int, last: int) -> Edit:
    """Returns the edit that removes these lines, and a blank line or empty frontmatter that they would leave behind."""
    lines = draft.lines
    if first == 2 and last + 1 == frontmatter_length(lines):
        first, last = 1, last + 1
    elif last == len(lines) or not lines[last].strip():
        if first > 1 and not lines[first - 2].strip():
            first -= 1
        elif first == 1 and last + 1 < len(lines):
            last += 1
    text = "\n".join(lines[first - 1 : last])
    if first > 1:
        return Edit.delete(f"\n{text}", at=(first - 1, len(lines[first - 2])))
    return Edit.delete(text + "\n" * (last < len(lines)), at=(1, 0))
