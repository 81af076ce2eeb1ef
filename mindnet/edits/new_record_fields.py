"""Works out the title of a new record and the values of its fields, from those of the latest records."""

import json
import re
from datetime import date
from typing import NamedTuple

from mindnet.edits.copy_style import NO_VALUE, commonest, in_case_of
from mindnet.edits.date_format import date_like, dates_in
from mindnet.edits.record_templates import Sample, Samples
from mindnet.edits.title_to_file_name import as_heading
from mindnet.model.names import as_name
from mindnet.records.header_fields import HeadField
from mindnet.records.model import STATUS, RecordWords, phrase_of
from mindnet.text.yaml_edit import yaml_text

_DATE_LABEL = re.compile(
    r"(?:(?:decision|creation|start|created|last) )?"
    r"(?:date|datum|fecha|data|created|updated|modified|дата|日付|日期|날짜)(?: (?:created|started|proposed|on|at))?"
)
_PEOPLE_LABEL = re.compile(r"author|autor|auteur|decider|maker|owner|reviewer|approv|consulted|informed|\bby$")
# What templates have in the place of a value: `{{title}}`, `{ADR-NUMBER}`, `NNNN` or `[short title]`.
_TOKEN = re.compile(r"\{\{? ?(?:adr[-_. ])?(title|number|id|date|status)(?::[^{}]*+)? ?\}\}?", re.IGNORECASE)
_NUMBER_TOKEN = re.compile(r"[\[{<]*+\b(?:N{3,}|X{3,}|0{3,}|(?:ADR-(?=NUMBER\}))?(?i:number))\b[\]}>]*+")
_TITLE_TOKEN = re.compile(r"[\[{<].*|\b(?:TITLE|Title)\b.*")
# A status with its quotes or emphasis, and perhaps a date: `**Accepted (2026-08-20).**`
_STATUS = re.compile(
    r"""(?P<open>[*_`"'\[]*+)(?P<symbols>[^\w*`"'\[{<>-]*+)(?P<word>[^\W\d_]++)"""
    r"""(?P<date> \([\d-]{10}\))?(?P<close>\.?[*_`"'\]]*+)"""
)
# Words that many titles start with, as in "ADR: " or "Open Data Hub - ".
TITLE_LEAD = re.compile(r".{1,40}?(?::| [-–—]) ")


class NewRecord(NamedTuple):
    """The record that is being created. It gives its heading, and the values of fields such as Status and Date.

    For each field, call `own` first, then `from_template` or `from_record`. If that gives None too, omit the field.
    """

    title: str
    # Empty in a collection that does not number its records.
    digits: str
    # The file's name without its suffix.
    name: str
    today: date
    status: str
    # The emoji before and after the status.
    symbols: tuple[str, str]
    samples: Samples
    words: RecordWords

    def own(self, field: HeadField) -> str | None:
        """Returns the new record's status, date, name, title or number, if the field is for one of these."""
        others = self.samples.fields_like(field)
        sample, example = others[0] if others else (None, field)
        if self.words.headings.meaning(field.label) == STATUS:
            # A template has a list of statuses, whose first one shows only their case.
            return self._status_like(example.value if sample else _first_word(field))
        if _DATE_LABEL.fullmatch(field.label):
            quote = example.value[:1] if example.value.startswith(('"', "'")) else ""
            return quote + date_like([same.value for _, same in others], self.today) + quote
        if sample and example.value.strip("\"'") == sample.name and not sample.name.isdecimal():
            return example.value.replace(sample.name, self.name)
        if field.label == "title":
            titles = [(other, same.value.strip("\"'")) for other, same in others]
            if field.form != "property":
                return self._lead(titles) + as_heading(self.title)
            title = self._lead(titles) + self.title
            return json.dumps(title, ensure_ascii=False) if example.value.startswith('"') else yaml_text(title)
        found = sample and sample.holds_number(example, self.samples.recent) and sample.number_in(example.value)
        if self.digits and found and not phrase_of(rest := example.value[found.end() :]):
            return self._renumbered(found) + rest
        if self.digits and field.label in ("id", "number") and _NUMBER_TOKEN.search(field.value):
            return _NUMBER_TOKEN.sub(self.digits, field.value)
        return None

    def from_template(self, template: Sample, field: HeadField) -> str | None:
        """Returns a field's value from the template, with its placeholders filled in.

        A script (`<%`) is emptied. An example relation becomes the records' word for "none", or None if they have none.
        """
        value = template.text_of(field)
        if self.words.relations.meaning(field.label) and not NO_VALUE.fullmatch(value.strip()):
            return self._usual_nothing(field)
        return "" if "<%" in value else self.with_tokens_filled(value, is_yaml=field.form == "property")

    def from_record(self, model: Sample, field: HeadField) -> str | None:
        """Returns a field's value when the record `model` is copied for lack of a template.

        That is the value that all recent records share, or else an empty one. It is None if most of them lack the
        field.
        """
        value, others = model.text_of(field), self.samples.fields_like(field)
        if field.label == "type":
            return value
        if not self.samples.is_usual(len(others), least=min(len(self.samples.recent), 2)):
            return None
        if self.words.relations.meaning(field.label):
            return self._usual_nothing(field)
        may_be_shared = not (_PEOPLE_LABEL.search(field.label) or value == "true" or dates_in(value))
        if may_be_shared and len(others) > 1 and all(sample.text_of(same) == value for sample, same in others):
            return value
        key = as_name(model.lines[field.line - 1].partition(":")[0])
        if field.form == "property" and isinstance(model.note.properties.get(key), list):
            lists = [sample.note.values(key) for sample, _ in others] if may_be_shared and len(others) > 2 else [[]]
            return f"[{', '.join(yaml_text(item) for item in lists[0] if all(item in items for items in lists))}]"
        is_often_empty = sum(bool(NO_VALUE.fullmatch(same.value)) for _, same in others) > max(len(others) // 3, 1)
        return (is_often_empty and self._usual_nothing(field)) or ""

    def heading(self, in_template: str) -> str:
        """Returns the text of the first heading, in the form of the records' titles or else of the template's."""
        title = as_heading(self.title)
        if titles := [(sample, sample.title) for sample in self.samples.recent if sample.heading]:
            return self._lead(titles) + title
        # adr-tools writes "1. Title" for the file 0001.
        digits = self.digits.lstrip("0") if in_template.startswith("NUMBER.") else self.digits
        numbered = _NUMBER_TOKEN.sub(digits, in_template)
        lead = _TITLE_TOKEN.sub("", numbered)
        return lead + title if lead != numbered and lead.rstrip()[-1:] in ":.-–—0123456789" else title

    def with_tokens_filled(self, text: str, *, is_yaml: bool = False) -> str:
        values = {"title": as_heading(self.title), "number": self.digits, "id": self.digits or self.name}
        values |= {"date": self.today.isoformat(), "status": self._status_like("")}
        filled = _TOKEN.sub(lambda found: values[found[1].lower()], text)
        return yaml_text(filled.strip("\"'")) if is_yaml and filled != text else filled

    def _status_like(self, example: str) -> str:
        """Returns the status in the case and markup of `example`, with today's date if the example has a date."""
        status, symbols = self.status, self.symbols
        if not (found := _STATUS.match(example)):
            return status.capitalize().join(symbols)
        is_same = status == "accepted" == self.words.statuses.whole.get(found["word"].lower())
        word = found["word"] if is_same else in_case_of(found["word"], status)
        day = f" ({date_like([example], self.today)})" if found["date"] else ""
        is_closed = found["close"].lstrip(".") and found["open"]
        close = found["close"] if is_closed else found["open"][::-1].replace("[", "]")
        return found["open"] + (word.join(symbols) if found["symbols"].strip() or symbols[1] else word) + day + close

    def _usual_nothing(self, field: HeadField) -> str | None:
        """Returns how the records say that this field has no value, such as "N/A", or None if none does."""
        values = (sample.text_of(same) for sample, same in self.samples.fields_like(field))
        return commonest(filter(NO_VALUE.fullmatch, values), None)

    def _lead(self, titles: list[tuple[Sample, str]]) -> str:
        """Returns the prefix for the new title, such as "ADR-013: ", if most of these titles have one.

        A number or date in it is replaced by the new record's.
        """
        numbered = [found for sample, text in titles if (found := sample.number_in(text))]
        if self.digits and numbered and 2 * len(numbered) >= len(titles):
            return f"{commonest(map(self._renumbered, numbered), '').rstrip()} "
        texts = [text for _, text in titles]
        if texts and all(text.startswith(tuple(dates_in(text))) for text in texts):
            rest = texts[0].removeprefix(dates_in(texts[0])[0])
            return date_like(texts, self.today) + rest.removesuffix(rest.lstrip(" :-–—"))
        leads = [found[0] for text in texts if (found := TITLE_LEAD.match(text))]
        lead = commonest(leads, "")
        return lead if self.samples.is_usual(leads.count(lead), least=2) else ""

    def _renumbered(self, found: re.Match[str]) -> str:
        """Returns the text of a match of `leading_number` with the new number."""
        digits = self.digits.lstrip("0").zfill(len(found[1]))
        return found[0][: found.start(1)] + digits + found[0][found.end(1) :]


def _first_word(field: HeadField) -> str:
    """Returns the first word of a template's status field, as an example of the case to write a status in.

    If the field has no such word, the example is in lower case for a property, and empty for other fields.
    """
    found = re.search(r"[^\W\d_]+", field.value)
    if found and found[0].lower() != STATUS:
        return found[0]
    return STATUS if field.form == "property" else ""
