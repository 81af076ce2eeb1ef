"""Formats a new row or status for an index of records, in the style of its existing rows."""

import posixpath
import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from mindnet.analysis.record_index import FALLEN, IndexEntry, RecordIndex, stage_of
from mindnet.edits.change import ChangeRefused
from mindnet.edits.copy_style import commonest
from mindnet.edits.link_style import NoteStyle
from mindnet.edits.record_templates import is_own_number, without_number
from mindnet.model.note import note_name
from mindnet.model.wording import terminal_width
from mindnet.records.file_names import naming_path, padded_like
from mindnet.records.index_layout import IndexCell
from mindnet.records.model import SUPERSEDED, phrase_of
from mindnet.vault.records.dates import dates_of
from mindnet.vault.records.record_collection import Record

# A record's number with what goes with it: "ADR-012: " or "12. ".
NUMBER = re.compile(r"(?P<prefix>[\W_]*+(?:[^\W\d_]{1,12}+[-_ #]{0,2})?)(?P<digits>\d++)(?P<gap>[\W_]*)")
_DATE = re.compile(r"(?:19|20)\d\d([-/.])\d\d\1\d\d")
_STATUS = re.compile(
    r"(?P<lead>[\W_]*+)(?P<word>[^\W\d_]++(?: (?!by\b)[^\W\d_]++)?)(?P<close>[*_`]*+)"
    r"(?:(?P<by> (?:\(?by|→) )(?P<target>\[\[.*?\]\]|(?:[A-Z]+ )?\[[^\]]*\]\([^)]*\)|[^\W\d]*[- ]?\d+))?"
)
_ONLY_A_DATE = re.compile(rf"[\s(,:–—-]*+(?:on )?{_DATE.pattern}\)?")
_ONCE_IN_FORCE = (SUPERSEDED, "deprecated")
_TITLE_COLUMNS = ("title", "name", "decision", "titel", "titre", "título", "subject", "topic")


class NewStatus(NamedTuple):
    """A status, such as "superseded", and the path of the successor if there is one."""

    status: str
    by: str | None = None


def may_stand_for(shown: str, status: str) -> bool:
    """Whether an index may show `shown` in place of `status`, given that both are in the same life-cycle stage.

    Both or neither must imply that the record was once in force, so "rejected" cannot stand for "superseded".
    """
    return (shown in _ONCE_IN_FORCE) == (status in _ONCE_IN_FORCE)


def number_in(text: str, record: Record) -> re.Match[str] | None:
    """Matches the record's own number at the start of `text`, as in "ADR-012: ". The groups are those of `NUMBER`."""
    found = NUMBER.match(text)
    return found if found and is_own_number(text, found.span("digits"), record.path) else None


class IndexStyle:
    """Formats rows, cells and statuses for one index of records, by copying an existing row, `model`."""

    def __init__(self, index: RecordIndex) -> None:
        self._index, self._vault, self._layout = index, index.vault, index.layout
        self._style = NoteStyle(index.vault, index.path)
        # The headings of the columns that were left empty, since no record says what belongs there.
        self.unfilled: dict[str, None] = {}

    def row(self, record: Record, model: IndexEntry, status: NewStatus | None) -> str:
        """Returns a row for the record in the form of the row `model`."""
        row, line = model.row, self._layout.lines[model.row.line - 1]
        if row.header is None:
            return self._bullet(line[: row.cells[0].column], model, record) + self._item(record, model, status)
        texts = self._cells(record, model, status)
        cells = (self.padded(text, model, column) for column, text in enumerate(texts))
        return line[: row.cells[0].column] + "|".join(cells) + line[row.cells[-1].end :]

    def padded(self, text: str, model: IndexEntry, column: int) -> str:
        """Returns a cell's text spaced like the example cell, and at the column's width in an aligned table."""
        header, cell = model.row.header, model.row.cells[column].text
        left = " " if cell.startswith(" ") else ""
        text = left + text + (" " if cell.endswith(" ") and (text or not left) else "")
        if header and header.line in self._aligned_tables and column < len(header.cells):
            return text + " " * (terminal_width(header.cells[column].text) - terminal_width(text))
        return text

    def status(self, new: NewStatus, model: IndexEntry, *, keeps_remark: bool) -> str:
        """Returns a status as this index writes it. `keeps_remark` keeps the text after the status in `model`."""
        meaning = self._layout.status_of(new.status)
        old_text = model.row.status_cell.text if model.row.status_cell else ""
        if old_text and not phrase_of(old_text) and self._layout.status_of(old_text):
            return self._symbol(new)
        old, examples = self._parsed_status(old_text), self._status_examples.get(meaning or "", [])
        # The record's own word is best, if the index uses it.
        examples = [found for found in examples if phrase_of(found["word"]) == phrase_of(new.status)] or examples
        if examples:
            lead, word, close = commonest((found.group("lead", "word", "close") for found in examples), ("", "", ""))
        else:
            close, like = (old["close"], old["word"]) if old else ("", "Title")
            word = new.status.upper() if like.isupper() else new.status if like.islower() else new.status.capitalize()
            lead = close[::-1]
        successor = self._successor(new.by, examples, model) if new.by and meaning == SUPERSEDED else ""
        remark = old_text[old.end() :] if old and keeps_remark else ""
        # The rest of "Superseded by 3 and 4", and the date of the old status, would be untrue of the new one.
        if _ONLY_A_DATE.fullmatch(remark) or (old and old["by"]):
            remark = ""
        return lead + word + close + successor + remark

    def _symbol(self, new: NewStatus) -> str:
        """Returns the legend's symbol for the status, or else for a status of the same stage."""
        status_of, legend = self._layout.status_of, self._layout.legend
        meaning = status_of(new.status)
        fitting = [
            *(symbol for symbol, word in legend.items() if word == phrase_of(new.status)),
            *(symbol for symbol, word in legend.items() if word == meaning),
            *(
                symbol
                for symbol, word in legend.items()
                if meaning and stage_of(shown := status_of(word) or "") == stage_of(meaning)
                if may_stand_for(shown, meaning)
            ),
        ]
        if not fitting:
            raise ChangeRefused(f"its legend has no symbol for {new.status}")
        return fitting[0]

    def _parsed_status(self, text: str) -> re.Match[str] | None:
        found = _STATUS.match(text)
        if found and " " in found["word"] and phrase_of(found["word"]) not in self._layout.words.statuses.whole:
            found = _STATUS.match(text, 0, found.start("word") + found["word"].index(" "))
        is_closed = found and all(found["lead"].count(mark) == found["close"].count(mark) for mark in "*_`[(")
        return found if is_closed else None

    @cached_property
    def _status_examples(self) -> dict[str, list[re.Match[str]]]:
        examples: dict[str, list[re.Match[str]]] = {}
        for entry in self._index.entries:
            found = self._parsed_status(entry.row.status_cell.text) if entry.row.status_cell else None
            if found and (meaning := self._layout.words.statuses.whole.get(phrase_of(found["word"]))):
                examples.setdefault(meaning, []).append(found)
        return examples

    def _successor(self, path: str, examples: list[re.Match[str]], model: IndexEntry) -> str:
        """Returns " by" and the successor, as the index's other rows name theirs. Empty if they name none."""
        record, named = self._vault.record(path), [found for found in examples if found["by"]]
        if examples and not named:
            return ""
        by, target = (named[-1]["by"], named[-1]["target"]) if named else (" by ", f"[{self._label_of(model)}")
        like = NUMBER.match(target.replace("[", ""))
        if not (record and record.name and record.name.number is not None):
            return f" by {self._link(path, self._escaped(self._style.title(path)), model)}"
        prefix, digits = (like["prefix"], like["digits"]) if like else ("", record.name.digits)
        number = prefix + self._digits(digits, record)
        is_shared = len(record.collection.numbered(record.name)) > 1
        return by + (self._link(path, number, model) if "[" in target or is_shared else number) + ")" * ("(" in by)

    @cached_property
    def _first_words(self) -> set[str]:
        """The words and symbols with which the rows start."""
        return {entry.row.cells[0].text.partition(" ")[0] for entry in self._index.entries}

    @cached_property
    def _aligned_tables(self) -> set[int]:
        """The header lines of the tables in which most rows have a first cell as wide as the header's."""
        votes: Counter[int] = Counter()
        for row in self._layout.rows:
            if row.header and row.cells and row.header.cells:
                is_padded = any(cell.text.endswith("  ") for cell in (*row.cells, *row.header.cells))
                votes[row.header.line] += 1 if is_padded and row.cells[0].end == row.header.cells[0].end else -1
        return {line for line, count in votes.items() if count >= 0}

    def _bullet(self, bullet: str, model: IndexEntry, record: Record) -> str:
        def following(found: re.Match[str]) -> str:
            is_record_number = number_in(found[0], model.record)
            return self._digits(found[0], record) if is_record_number else str(int(found[0]) + (found[0] != "1"))

        return re.sub(r"\d+", following, bullet)

    def _item(self, record: Record, model: IndexEntry, status: NewStatus | None) -> str:
        row, line = model.row, self._layout.lines[model.row.line - 1]
        text, has_title, tail = self._link_cell(record, model, row.cells[0])
        cell, symbol = row.status_cell, text.partition(" ")[0]
        if cell and cell.column < model.link.column:
            text, cell = ((self._symbol(status) if status else "") + text.removeprefix(cell.text)).lstrip(), None
        elif not symbol.isascii() and not phrase_of(symbol) and self._first_words != {symbol}:
            # A symbol that no legend explains may be a status, which need not be this record's.
            text = text.removeprefix(symbol).lstrip()
        between = line[len(line) - len(tail) : cell.column] if cell else tail
        if not has_title and (gap := re.match(r"[\s:–—-]++(?=[^\s(\[])", between)):
            text += gap[0] + self._title(record)
        # A remark such as "(superseded)" on a few items is not the list's way to give every status.
        is_usual = 2 * sum(entry.row.status is not None for entry in self._index.entries) > len(self._index.entries)
        if cell and status and (is_usual or stage_of(self._layout.status_of(status.status) or "draft") == FALLEN):
            gap = re.search(r"\s?[-–—:|·(\[]?\s?$", between)
            opening = gap[0] if gap else " "
            closing = {"(": ")", "[": "]"}.get(opening.strip(), "")
            text += opening + self.status(status, model, keeps_remark=False) + closing
        return text

    def _cells(self, record: Record, model: IndexEntry, status: NewStatus | None) -> list[str]:
        row, linked = model.row, model.row.cell_of(model.link)
        headings = [cell.text.strip() for cell in row.header.cells] if row.header else []
        headings += [""] * (len(row.cells) - len(headings))
        link, has_title, tail = self._link_cell(record, model, row.cells[linked].stripped)
        if not has_title and (gap := re.match(r"[\s:–—-]++(?=\w)", tail)):
            link, has_title = link + gap[0] + self._title(record), True
        texts = {linked: link}
        for column, cell in enumerate(row.cells):
            text, number = cell.text.strip(), number_in(cell.text.strip(), model.record)
            if cell.stripped == row.status_cell:
                texts[column] = self.status(status, model, keeps_remark=False) if status else ""
            elif column != linked and number and number.end() == len(text):
                texts[column] = number["prefix"] + self._digits(number["digits"], record) + number["gap"]
            elif (date := _DATE.fullmatch(text)) and len(days := dates_of(self._vault, record)) == 1:
                is_own_date = text.replace(date[1], "-") in dates_of(self._vault, model.record)
                if is_own_date or phrase_of(headings[column]) == "date":
                    texts[column] = days[0].replace("-", date[1])
        free = [column for column in range(len(row.cells)) if column not in texts]
        worded = [column for column in free if any(map(str.isalpha, row.cells[column].text))]
        if not has_title and worded:
            titled = (column for name in _TITLE_COLUMNS for column in worded if phrase_of(headings[column]) == name)
            texts[next(titled, worded[0])] = self._title(record)
        for column in (column for column in free if column not in texts):
            texts[column] = self._other_cell(record, headings[column], row.cells[column].text.strip())
        return [texts[column] for column in range(len(row.cells))]

    def _other_cell(self, record: Record, heading: str, like: str) -> str:
        """Returns the value for a further column: the record's property or field that is named like its `heading`.

        Without one, the cell is empty, or a dash if the example cell `like` is one.
        """
        if values := self._vault.note(record.path).values(heading.lower()):
            return self._escaped(", ".join(values))
        field = rf"^[ *_>-]*+(?:date )?{re.escape(heading)}[*_]*+:[*_]*+ ++([^<\n]{{1,80}}?) *+(?:<!--.*)?$"
        text = self._vault.notes.text(record.path)
        if heading and (found := re.search(field, text, re.IGNORECASE | re.MULTILINE)):
            return self._escaped(found[1])
        if not any(map(str.isalnum, like)):
            return like if like in ("-", "–", "—") else ""
        self.unfilled[heading] = None
        return ""

    def _link_cell(self, record: Record, model: IndexEntry, cell: IndexCell) -> tuple[str, bool, str]:
        """Rewrites the link cell of the example row `model` so that it links to `record`.

        Returns three values: the new text up to the end of the link, whether the link's label includes the record's
        title, and the example's text after the link.
        """
        start = model.link.column - cell.column
        before = cell.text[:start].replace("~~", "").replace("[x]", "[ ]")
        after = cell.text[start + model.link.length :]
        if number := number_in(before, model.record):
            before = number["prefix"] + self._digits(number["digits"], record) + before[number.end("digits") :]
        label, has_title = self._label(record, model)
        tail = after.lstrip("*_~")
        closing = after.removesuffix(tail).replace("~~", "")
        return before + self._link(record.path, label, model) + closing, has_title, tail

    def _label_of(self, model: IndexEntry) -> str:
        link = model.link
        written = self._layout.lines[link.line - 1][link.column : link.column + link.length]
        if link.form == "wikilink":
            return written.removesuffix("]]").partition("|")[2]
        return written[1 : max(written.rfind("]("), written.rfind("]["), 0) or -1]

    def _label(self, record: Record, model: IndexEntry) -> tuple[str, bool]:
        """Returns the label of the link to a record, and whether it has the title in it."""
        label = self._label_of(model).replace("~~", "")
        for name in (posixpath.basename, note_name, lambda path: posixpath.basename(naming_path(path))):
            if label.strip("`") == name(model.record.path):
                return label.replace(name(model.record.path), name(record.path)), False
        if not (number := number_in(label, model.record)):
            return label and self._title(record), bool(label)
        digits = number["prefix"] + self._digits(number["digits"], record)
        if number.end() == len(label):
            return digits + number["gap"], False
        return digits + number["gap"].rstrip("`*_\"'([") + self._title(record), True

    def _digits(self, like: str, record: Record) -> str:
        if not record.name or record.name.number is None:
            raise ChangeRefused(f"{record.path} has no number")
        is_as_named = len(like) == len(record.name.digits)
        return record.name.digits if is_as_named else padded_like(like, record.name.number)

    def _link(self, path: str, label: str, model: IndexEntry) -> str:
        if model.link.form == "wikilink":
            target = self._style.wiki_target(path)
            pipe = "\\|" if model.row.header else "|"
            alias = label and pipe + re.sub(r"[\[\]|\\]", "", label)
            link = target and f"[[{target}{alias}]]"
        else:
            target = self._destination(path, model)
            link = target and f"[{label}]({target})"
        if not link:
            raise ChangeRefused(f"no link in it can lead to {path}")
        return link

    def _destination(self, path: str, model: IndexEntry) -> str | None:
        """Returns a link destination for `path` in the example row's form, such as with "./" or without ".md"."""
        link = model.link
        written = self._layout.lines[link.line - 1][link.column : link.column + link.length].rpartition("](")[2]
        old, new = (posixpath.basename(naming_path(file)) for file in (model.record.path, path))
        alike = written.removesuffix(")").partition("#")[0].replace(old, new)
        parsed = None if re.search(r"[\s()]", alike) else self._style.parse_target(alike, is_markdown=True)
        if link.form == "inline" and parsed and self._vault.links.resolve(self._index.path, parsed).target == path:
            return alike
        return self._style.destination(path)

    def _title(self, record: Record) -> str:
        """Returns the record's title without its number."""
        note = self._vault.note(record.path)
        headings = [note.sections[1].heading] if record.parsed.has_title else []
        title = [*note.values("title"), *headings, re.sub("[-_]", " ", posixpath.basename(naming_path(record.path)))][0]
        return self._escaped(without_number(title, record))

    def _escaped(self, text: str) -> str:
        """Returns text that is safe in a cell or label: on one line, without links, and with `[]|` escaped."""
        text = re.sub(r"\[([^\[\]]*+)\]\([^()]*+\)", r"\1", " ".join(text.split()))
        return re.sub(r"(`[^`|]*+`)|(?<!\\)([\[\]|])", lambda found: found[1] or f"\\{found[2]}", text)
