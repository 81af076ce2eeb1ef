"""Builds the text of a new record, by filling in a template or emptying a copy of a recent record."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from mindnet.edits.new_record_fields import NewRecord
from mindnet.edits.record_templates import Sample
from mindnet.model.note import Section
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.records.header_fields import TABLE_RULE, HeadField
from mindnet.records.model import STATUS, phrase_of
from mindnet.records.standard_sections import heading_kind

# For a collection that has neither a template nor a record yet.
_FIRST_FORM = "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Context\n\n## Decision\n\n## Consequences\n"
# A fence, a rule, an underline, an empty row or a blank line.
_STRUCTURE = re.compile(r"\s*+(?:```|~~~|</?(?:pre|table|tbody)>|[-=*_]{3,}\s*+$|[\s|]*+$)")
_SECTION_DETAIL = re.compile(r"(?:[:：]| [-–—] | \().*")
_LAST_COMMENT = re.compile(r" ?<!--(?:(?!-->).)*+-->$")


def record_text(new: NewRecord, template: Sample | None) -> str:
    """Returns a new record's text, with LF line ends.

    It is the filled template, or else an emptied copy of a recent record, or else a built-in skeleton.
    """
    source = template or new.samples.model or Sample("", _FIRST_FORM, new.words)
    writer = _Writer(source, new)
    return writer.emptied_record() if source is new.samples.model else writer.filled_template()


class _Writer:
    """Changes the lines of a template or a record into those of the new record."""

    def __init__(self, source: Sample, new: NewRecord) -> None:
        self._source, self._new, self._samples = source, new, new.samples
        # By their numbers in the source. A line that is left out has no entry.
        self._lines = dict(enumerate(source.lines, 1))
        self._properties_end = frontmatter_length(source.lines)

    def filled_template(self) -> str:
        source = self._source
        self._drop_instructions()
        self._fill_fields(lambda field: self._new.from_template(source, field))
        for number, line in self._lines.items():
            if line == source.lines[number - 1]:
                self._lines[number] = self._new.with_tokens_filled(line)
        if self._properties_end:
            self._lines[1] = "\n".join([self._lines[1], *self._missing_number_properties()])
        return self._text()

    def emptied_record(self) -> str:
        source = self._source
        in_fields = {number for field in source.fields for number in range(field.line, field.last_line + 1)}
        for number, line in enumerate(source.lines, 1):
            is_structure = _STRUCTURE.match(line) or TABLE_RULE.match(line) or self._heads_table(number)
            if not (number in in_fields or (number <= source.head_end and (is_structure or self._is_in_most(line)))):
                del self._lines[number]
        self._fill_fields(lambda field: self._new.from_record(source, field))
        for section, line in self._usual_headings():
            underline = source.lines[section.line : section.line + (not line.lstrip().startswith("#"))]
            has_gap = not "".join(source.lines[section.line + len(underline) :][:1]).strip()
            self._lines[section.line] = "\n".join(["", line, *underline, *[""] * has_gap])
        return self._text()

    def _text(self) -> str:
        is_only_number = self._new.digits and self._new.name.endswith(self._new.digits)
        if heading := self._source.heading:
            line = self._source.lines[heading.line - 1]
            marks = "#" * heading.level if line.lstrip().startswith("#") else ""
            self._lines[heading.line] = f"{marks} {self._new.heading(heading.heading)}".lstrip()
        elif is_only_number and all(field.label != "title" for field in self._source.fields):
            # The title would be nowhere else.
            head = self._lines.get(self._properties_end, "")
            self._lines[self._properties_end] = f"{head}\n# {self._new.heading('')}\n"
        lines = (line for number, line in sorted(self._lines.items()) if line or number > self._properties_end)
        text = "\n".join(lines).removeprefix("---\n---\n")
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"

    def _heads_table(self, number: int) -> bool:
        below = "".join(self._source.lines[number : number + 1])
        return "|" in below and TABLE_RULE.match(below) is not None

    def _is_in_most(self, line: str) -> bool:
        having = sum(line in sample.lines[: sample.head_end] for sample in self._samples.recent)
        return self._samples.is_usual(having, least=3)

    def _usual_headings(self) -> Iterator[tuple[Section, str]]:
        """Yields the copied record's standard or widely shared sections, each with the heading text to write."""
        source, samples, seen = self._source, self._samples, set[str]()
        top = min((section.level for section in source.sections), default=0)
        # "Negative" and "Negative, accepted" are one heading.
        starts = Counter(word for one in samples.recent for word in {text.partition(" ")[0] for text in one.headings})
        for section in source.sections:
            phrase, kind = phrase_of(section.heading), heading_kind(section.heading, self._new.words)
            line = self._lines.get(section.line, source.lines[section.line - 1])
            is_shared = samples.is_usual(samples.headings[phrase], least=min(len(samples.recent), 2))
            if section.level > top and not (is_shared and (kind or len(samples.recent) > 1)):
                is_shared = bool(kind) and samples.is_usual(starts[phrase.partition(" ")[0]], least=2)
            elif kind and samples.headings[phrase] < 2:
                is_shared, line = True, line if kind[0] == STATUS else _SECTION_DETAIL.sub("", line)
            if (is_shared or (kind and section.level == top)) and phrase_of(line) not in seen:
                seen.add(phrase_of(line))
                yield section, line

    def _drop_instructions(self) -> None:
        """Removes the comments at the top of a template, unless most recent records have kept them."""
        in_comment = False
        for number, line in enumerate(self._source.lines[: self._source.head_end] if self._samples.recent else (), 1):
            in_comment = in_comment or line.startswith("<!--")
            is_whole = line.startswith("<!--") and line.endswith("-->")
            is_in_yaml = number < self._properties_end and line.startswith("#")
            if (in_comment or is_in_yaml) and not ((is_whole or is_in_yaml) and self._is_in_most(line)):
                del self._lines[number]
            in_comment = in_comment and "-->" not in line

    def _fill_fields(self, other_value: Callable[[HeadField], str | None]) -> None:
        """Replaces the value of each metadata field with the new record's.

        The status, date, name, title and number come from `NewRecord.own`. Any other value comes from `other_value`,
        which returns None to remove the field.
        """
        fields = [field for field in self._source.fields if field.line in self._lines]
        sharing = Counter(field.line for field in fields)
        for field in reversed(fields):
            old, own = self._source.text_of(field), self._new.own(field)
            value = own or (old if self._heads_table(field.line) else other_value(field))
            if value == old:
                continue
            for number in range(field.line + 1, field.last_line + 1):
                self._lines.pop(number, None)
            if value is None and sharing[field.line] == 1:
                del self._lines[field.line]
            else:
                rows = self._source.lines[max(field.line - 2, 0) : field.line + 1]
                is_lined_up = sum(len(row) == len(self._source.lines[field.line - 1]) for row in rows) > 1
                line = _with_value(self._lines[field.line], field, value or "", keeps_width=is_lined_up)
                self._lines[field.line] = _LAST_COMMENT.sub("", line) if own else line

    def _missing_number_properties(self) -> Iterator[str]:
        """Yields the lines of the properties that hold each record's number, and that the template lacks."""
        if not (model := self._samples.model):
            return
        for field in model.fields:
            is_missing = field.form == "property" and not self._source.field_like(field)
            if is_missing and model.holds_number(field, self._samples.recent) and (value := self._new.own(field)):
                yield _with_value(model.lines[field.line - 1], field, value)


def _with_value(line: str, field: HeadField, value: str, *, keeps_width: bool = False) -> str:
    before, after = line[: field.column], line[field.column + len(field.value) :]
    if field.form == "cell":
        is_padded = keeps_width or after.startswith("  ")
        room = len(field.value) + len(after) - len(after.lstrip(" ")) if is_padded else 0
        return before + f"{value} ".lstrip().ljust(room) + after.lstrip(" ")
    if not value and not after.strip():
        return before.rstrip() + after
    return before + " " * (bool(before) and not before[-1].isspace()) + value + after
