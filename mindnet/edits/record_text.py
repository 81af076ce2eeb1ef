"""Writes the text of a new record, from a template or in the shape of the latest records."""

import json
import re
from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from mindnet.edits.dates import date_like, dates_in
from mindnet.edits.record_samples import Sample, typical_sample
from mindnet.edits.titles import as_heading
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.records.head_fields import TABLE_RULE, HeadField
from mindnet.records.model import STATUS, RecordWords, phrase_of
from mindnet.records.section_parts import heading_kind
from mindnet.text.yaml_edit import yaml_text

# For a collection that has neither a template nor a record yet.
_FIRST_FORM = "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS\n\n## Context\n\n## Decision\n\n## Consequences\n"
_DATE_LABEL = re.compile(
    r"(?:(?:decision|creation|start|created|last) )?(?:date|datum|fecha|data|created|updated|modified"
    r"|дата|日付|日期|날짜)"
    r"(?: (?:created|started|proposed|on|at))?"
)
_PEOPLE_LABEL = re.compile(r"author|autor|auteur|decider|maker|owner|reviewer|approv|consulted|informed|\bby$")
_NOTHING = re.compile(r"n/?a|none|null|~|-+|—|\[\]|\"\"|", re.IGNORECASE)
_TOKEN = re.compile(r"\{\{? ?(?:adr[-_. ])?(title|number|id|date|status)(?::[^{}]*+)? ?\}\}?", re.IGNORECASE)
_NUMBER_TOKEN = re.compile(r"[\[{<]*+\b(?:N{3,}|X{3,}|0{3,}|(?:ADR-)?(?i:number))\b[\]}>]*+")
_TITLE_TOKEN = re.compile(r"[\[{<].*|\b(?:TITLE|Title)\b.*")
_STRUCTURE = re.compile(r"\s*+(?:```|~~~|</?(?:pre|table|tbody)>|[-=*_]{3,}\s*+$|[\s|]*+$)")
_SECTION_DETAIL = re.compile(r"(?:[:：]| [-–—] | \().*")


class NewRecord(NamedTuple):
    title: str
    # Empty in a collection that does not number its records.
    digits: str
    # The file's name without its suffix.
    name: str
    today: date
    # Returns the status as it should read in the place of this one.
    status_like: Callable[[str], str]


def record_text(new: NewRecord, template: Sample | None, recent: list[Sample], words: RecordWords) -> str:
    """Return the record's text with LF line ends. `recent` are the latest records, the latest first."""
    model = typical_sample(recent)
    if template or not model:
        writer = _Writer(new, template or Sample("", _FIRST_FORM, words), model, recent, words)
        writer.fill_template()
    else:
        writer = _Writer(new, model, model, recent, words)
        writer.empty_record()
    return writer.text()


class _Writer:
    """Changes the lines of `source`, which is a template or the `model`, into those of the new record."""

    def __init__(
        self, new: NewRecord, source: Sample, model: Sample | None, recent: list[Sample], words: RecordWords
    ) -> None:
        self._new, self._source, self._model, self._recent, self._words = new, source, model, recent, words
        # By their numbers in the source. A line that is left out has no entry.
        self._lines = dict(enumerate(source.lines, 1))
        self._properties_end = frontmatter_length(source.lines)

    def text(self) -> str:
        text = "\n".join(self._lines.values()).removeprefix("---\n---\n")
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"

    def fill_template(self) -> None:
        self._drop_instructions()
        self._fill_fields(self._template_value)
        new = self._new
        values = {"title": as_heading(new.title), "number": new.digits, "id": new.digits}
        values |= {"date": new.today.isoformat(), "status": new.status_like("")}
        for number, line in self._lines.items():
            if line == self._source.lines[number - 1]:
                self._lines[number] = _TOKEN.sub(lambda found: values[found[1].lower()], line)
        self._fill_title()
        self._add_own_properties()

    def empty_record(self) -> None:
        source = self._source
        kept = {number for field in source.fields for number in range(field.line, field.last_line + 1)}
        kept |= {1, self._properties_end} if self._properties_end else set()
        for number, line in enumerate(source.lines[: source.head_end], 1):
            is_header = line.lstrip().startswith("|") and (TABLE_RULE.match(line) or self._heads_table(number))
            if number not in kept and not (is_header or _STRUCTURE.match(line) or self._is_in_most(line)):
                del self._lines[number]
        for number in range(source.head_end + 1, len(source.lines) + 1):
            if number not in kept:
                del self._lines[number]
        self._fill_fields(self._emptied_value)
        self._keep_headings()
        self._fill_title()
        self._lines = dict(sorted(self._lines.items()))

    def _heads_table(self, number: int) -> bool:
        below = "".join(self._source.lines[number : number + 1])
        return "|" in below and TABLE_RULE.match(below) is not None

    def _is_in_most(self, line: str) -> bool:
        return self._is_usual(sum(line in sample.lines[: sample.head_end] for sample in self._recent), least=3)

    def _is_usual(self, count: int, least: int = 1) -> bool:
        return count >= least and 2 * count >= len(self._recent)

    def _keep_headings(self) -> None:
        """Put back the headings that are not particular to the model, each with an empty section."""
        source, lines = self._source, self._source.lines
        counts = Counter(heading for sample in self._recent for heading in sample.headings)
        top = min((section.level for section in source.sections), default=0)
        seen: set[str] = set()
        for section in source.sections:
            line, phrase = lines[section.line - 1], phrase_of(section.heading)
            is_part = section.level == top and heading_kind(section.heading, self._words)
            if is_part and counts[phrase] < 2:
                line = _SECTION_DETAIL.sub("", line)
            is_shared = self._is_usual(counts[phrase], 2) or (section.level == top and len(self._recent) == 1)
            if (is_part or is_shared) and phrase_of(line) not in seen:
                seen.add(phrase_of(line))
                is_underlined = not line.lstrip().startswith("#")
                has_gap = not "".join(lines[section.line + is_underlined :][:1]).strip()
                self._lines[section.line] = "\n".join(
                    ["", line, *lines[section.line :][:is_underlined], *[""] * has_gap]
                )

    def _drop_instructions(self) -> None:
        """Leave out the comments at the top of a template that the records have not kept."""
        in_comment = False
        for number, line in enumerate(self._source.lines[: self._source.head_end] if self._recent else (), 1):
            in_comment = in_comment or line.startswith("<!--")
            is_comment = in_comment or (number < self._properties_end and line.startswith("#"))
            if is_comment and not (line.strip() not in ("<!--", "-->", "") and self._is_in_most(line)):
                del self._lines[number]
            in_comment = in_comment and "-->" not in line

    def _fill_fields(self, other_value: Callable[[HeadField], str | None]) -> None:
        """Give each field its new value. `other_value` gives that of an ordinary one, or None to leave it out."""
        fields = self._source.fields
        sharing = Counter(field.line for field in fields)
        for field in reversed(fields):
            value = self._own_value(field) or other_value(field)
            if field.line not in self._lines or value == self._source.text_of(field):
                continue
            for number in range(field.line + 1, field.last_line + 1):
                self._lines.pop(number, None)
            if value is None and sharing[field.line] == 1 and not self._heads_table(field.line):
                del self._lines[field.line]
            else:
                self._lines[field.line] = _with_value(self._lines[field.line], field, value or "")

    def _own_value(self, field: HeadField) -> str | None:
        """Return the status, date, number, name or title if the field is for one of these."""
        new, model = self._new, self._model or self._source
        example = model.field_like(field) or field
        bare = example.value.strip("\"'")
        if self._words.headings.meaning(field.label) == STATUS:
            return new.status_like(example.value if self._model else "")
        if _DATE_LABEL.fullmatch(field.label):
            values = [same.value for sample in self._recent if (same := sample.field_like(field))]
            quote = example.value[:1] if example.value[:1] in "\"'" else ""
            return quote + date_like(values, new.today) + quote
        if self._model and bare == model.name and not bare.isdecimal():
            return example.value.replace(bare, new.name)
        if field.label == "title":
            if field.form != "property":
                return self._titled(field, as_heading(new.title))
            title = self._titled(field, new.title)
            return json.dumps(title, ensure_ascii=False) if example.value.startswith('"') else yaml_text(title)
        if new.digits and model.holds_number(example, self._recent) and (found := model.number_in(example.value)):
            return (
                self._renumbered(found) + example.value[found.end() :]
                if not phrase_of(example.value[found.end() :])
                else None
            )
        if new.digits and field.label in ("id", "number") and _NUMBER_TOKEN.search(field.value):
            return _NUMBER_TOKEN.sub(new.digits, field.value)
        return None

    def _template_value(self, field: HeadField) -> str | None:
        """Return what the template has, unless that is a sample relation or a token."""
        value = self._source.text_of(field)
        if self._words.relations.meaning(field.label) and not _NOTHING.fullmatch(value.strip()):
            return self._usual_nothing(field)
        return "" if _TOKEN.search(value) or "<%" in value else value

    def _emptied_value(self, field: HeadField) -> str | None:
        """Return the value that all records share, or an empty one, or None if most records lack the field."""
        others = [(sample, same) for sample in self._recent if (same := sample.field_like(field))]
        value, is_relation = self._source.text_of(field), self._words.relations.meaning(field.label)
        if self._heads_table(field.line):
            return value
        if not self._is_usual(len(others), min(len(self._recent), 2)) and field.label != "type":
            return None
        if is_relation:
            return self._usual_nothing(field)
        is_constant = len(others) > 1 and all(sample.text_of(same) == value for sample, same in others)
        is_about_this_one = _PEOPLE_LABEL.search(field.label) or value == "true" or dates_in(value)
        if field.label == "type" or (is_constant and not is_about_this_one):
            return value
        if field.form == "property" and (field.value.startswith("[") or "\n" in value) and "[[" not in value:
            lists = [
                sample.note.values(self._source.lines[field.line - 1].partition(":")[0].lower()) for sample, _ in others
            ]
            shared = [
                item
                for item in lists[0]
                if len(lists) > 2 and not is_about_this_one and all(item in items for items in lists)
            ]
            return f"[{', '.join(map(yaml_text, shared))}]" if field.value.startswith("[") or lists[0] else ""
        return self._usual_nothing(field) or ""

    def _usual_nothing(self, field: HeadField) -> str | None:
        """Return how the records say that this field has no value, such as "N/A", or None if none does."""
        values = (sample.text_of(same) for sample in self._recent if (same := sample.field_like(field)))
        empty = Counter(filter(_NOTHING.fullmatch, values))
        return max(empty, key=empty.__getitem__, default=None)

    def _fill_title(self) -> None:
        if not (heading := self._source.heading):
            return
        line, title = self._source.lines[heading.line - 1], as_heading(self._new.title)
        marks = line[: len(line) - len(line.lstrip("# "))]
        if self._model and self._model.heading:
            text = self._titled(None, title)
        else:
            before = _TITLE_TOKEN.sub(
                "",
                _NUMBER_TOKEN.sub(
                    self._new.digits.lstrip("0") if "NUMBER." in line else self._new.digits, heading.heading
                ),
            )
            text = before + title if before != heading.heading and not before[-1:].isalnum() else title
        self._lines[heading.line] = marks + text

    def _titled(self, field: HeadField | None, title: str) -> str:
        """Return the title after the number, date or words that the records have before theirs, there or in a field."""
        titles = [
            (sample, text)
            for sample in self._recent
            if (
                text := (same.value.strip("\"'") if (same := sample.field_like(field)) else "")
                if field
                else sample.title
            )
        ]
        numbered = [found for sample, text in titles if (found := sample.number_in(text))]
        if self._new.digits and numbered and 2 * len(numbered) >= len(titles):
            leads = Counter(map(self._renumbered, numbered))
            lead = max(leads, key=leads.__getitem__)
            return lead + title if lead.endswith(" ") else f"{lead} {title}"
        texts = [text for _, text in titles]
        if texts and all(dates_in(text)[:1] and text.startswith(dates_in(text)[0]) for text in texts):
            rest = texts[0].removeprefix(dates_in(texts[0])[0])
            return date_like(texts, self._new.today) + rest[: len(rest) - len(rest.lstrip(" :-–—"))] + title
        leads = Counter(found[0] for text in texts if (found := re.match(r".{1,40}?(?::| [-–—]) ", text)))
        return next((lead for lead, count in leads.items() if self._is_usual(count, 2)), "") + title

    def _renumbered(self, found: re.Match[str]) -> str:
        """Return the text of a match of `Sample.number_in` with the new number."""
        digits = self._new.digits.lstrip("0").zfill(len(found[1]))
        return found[0][: found.start(1)] + digits + found[0][found.end(1) :]

    def _add_own_properties(self) -> None:
        """Add the properties for the number that the records have and their template lacks."""
        for field in self._model.fields if self._model and self._properties_end else ():
            is_missing = field.form == "property" and not self._source.field_like(field)
            if (
                is_missing
                and self._model
                and self._model.holds_number(field, self._recent)
                and (value := self._own_value(field))
            ):
                self._lines[1] += "\n" + _with_value(self._model.lines[field.line - 1], field, value)


def _with_value(line: str, field: HeadField, value: str) -> str:
    before, after = line[: field.column], line[field.column + len(field.value) :]
    if field.form == "cell":
        # A table whose columns are lined up stays so.
        room = len(field.value) + len(after) - len(after.lstrip(" "))
        return (
            before + (f"{value} ".ljust(room) if after.startswith("  ") else f"{value} ".lstrip()) + after.lstrip(" ")
        )
    if not value and not after.strip():
        return before.rstrip() + after
    return before + " " * (bool(before) and not before[-1].isspace()) + value + after
