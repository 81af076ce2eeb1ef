"""Builds the change that adds an entry to a decision log, in the form of its latest entries."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.change_builder import ChangeBuilder, stated_edges
from mindnet.edits.copy_style import commonest
from mindnet.edits.date_format import date_like, dates_in
from mindnet.edits.insert_line import last_text_line
from mindnet.edits.lines import HORIZONTAL_RULE, line_after
from mindnet.edits.log_layout import FIELD, LogLayout
from mindnet.edits.next_record_name import branches_of
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.status_style import StatusStyle
from mindnet.edits.title_to_file_name import as_heading, title_key
from mindnet.edits.verifier import vault_after
from mindnet.graph.graph import Graph
from mindnet.model.wording import quoted
from mindnet.notes.reader import body_blocks
from mindnet.records.log_model import Entry, id_key
from mindnet.records.log_tables import LogRow, decision_column
from mindnet.records.model import phrase_of
from mindnet.text.edits import Edit
from mindnet.vault.notes import text_or_empty
from mindnet.vault.records.logs import Log

_BETWEEN_FIELDS = re.compile(r"( [·|•] )")
# Text after the last rule of a log is its footer if it has no more lines than this.
_FOOTER_LINES = 3
_TITLE, _ID, _DATE = "\0title", "\0id", "\0date"


def entry_titled(log: Log, title: str) -> Entry | None:
    return next((entry for entry in log.entries if title_key(entry.title) == title_key(title)), None)


def states_statuses(draft: Draft) -> bool:
    """Returns whether most of the log's latest entries have a status."""
    latest = LogLayout(draft).latest
    return 2 * sum(entry.status is not None for entry in latest) > len(latest)


def new_entry(graph: Graph, path: str, title: str, status: str | None, today: date) -> tuple[Change, str]:
    """Returns the change that adds an entry to a decision log, and the new node's id. Raises ChangeRefused.

    `status` is written only if the other entries have a field or a column for it.
    """
    builder = ChangeBuilder(graph)
    old = builder.draft(path)
    layout = LogLayout(old)
    latest = graph.outline(path).owners[layout.latest[0].section]
    text = StatusStyle(builder, latest, status).for_entry() if status else ""
    writer = _EntryWriter(layout, as_heading(title), text, today)
    new = old.edited(edits := list(writer.edits()))
    after = Graph(vault_after(graph.vault, [new]))
    known = {node.id: node.statuses for node in graph.outline(path).nodes}
    added = [node for node in after.outline(path).nodes if known.get(node.id) != node.statuses]
    is_one_more = len(added) == 1 and added[0].is_entry and len(after.outline(path).nodes) == len(known) + 1
    if not is_one_more or stated_edges(after, path) != stated_edges(graph, path) or (added[0].inactive and not status):
        raise ChangeRefused(
            f"an entry with the title {quoted(title)} would change what {path} says. Reword it, or mend the log"
        )
    return Change(f"add the entry {quoted(added[0].label)}", tuple(old.note_edits(edits, new))), added[0].id


def next_id(draft: Draft, log: Log, latest: str) -> str:
    """Returns the next free id with the prefix of `latest`, such as D-13, counting the log on every git branch."""
    found = re.fullmatch(r"(?P<series>.*?)(?P<digits>\d+)\D*", latest)
    assert found is not None
    vault, series = draft.vault, id_key(found["series"])
    keys = {*log.other_ids, *(id_key(entry.id) for entry in log.entries)}
    numbers = [
        int(key[len(series)])
        for key in keys
        if key[: len(series)] == series and key[len(series) :][:1] and key[len(series)].isdecimal()
    ]
    if branches := branches_of(vault):
        # A heading or a row that starts with such an id, perhaps after a date.
        lead = r"#++ |\| *+" if series else r"\| *+" if log.is_row(log.find(latest)[0]) else r"#++ "
        start = re.compile(
            rf"^(?:{lead})\W*+(?:[\d-]{{10}}\W++)?{re.escape(found['series'])}(\d{{1,8}}+)(?!-\d)", re.MULTILINE
        )
        texts = map(text_or_empty, branches.contents_of(draft.path))
        numbers += [int(digits) for text in texts for digits in start.findall(text)]
    return found["series"] + str(max(numbers) + 1).zfill(len(found["digits"]))


class _EntryWriter:
    """Builds the text of a new log entry, as a table row or a section, and the edits that insert it."""

    def __init__(self, layout: LogLayout, title: str, status: str, today: date) -> None:
        self._layout, self._draft, self._log = layout, layout.draft, layout.log
        self._title, self._status, self._today = title, status, today
        latest = layout.latest[0]
        self._is_row = self._log.is_row(latest)
        self._models = [entry for entry in layout.latest if self._log.is_row(entry) == self._is_row]
        self._id = next_id(self._draft, self._log, latest.id) if latest.id else ""

    def edits(self) -> Iterator[Edit]:
        """Yields the edit that adds the entry, then one that adds it to the log's summary table, if there is one."""
        latest = self._models[0]
        alike = [entry for entry in self._log.entries if self._log.is_row(entry) == self._is_row]
        if self._is_row:
            yield self._row_beside(latest.line, is_first=self._comes_first(alike))
            return
        yield self._heading_entry(alike)
        summary = [row for row in self._layout.rows.values() if id_key(row.id) in self._log.by_id]
        own = next((row for row in summary if id_key(row.id) == id_key(latest.id)), None)
        if own and 2 * len(summary) > len(alike):
            yield self._row_beside(own.passage.line, is_first=own is summary[0])

    def _comes_first(self, entries: list[Entry]) -> bool:
        """Returns whether the log has its latest entry at the top."""
        return len(entries) > 1 and self._models[0] is entries[0]

    def _row_beside(self, line: int, *, is_first: bool) -> Edit:
        """Returns the edit that adds the new row above `line` if `is_first`, and else at the end of that table."""
        rows, text = self._layout.rows, self._row(self._layout.rows[line])
        if is_first:
            return Edit.insert(f"{text}\n", at=(line, 0))
        while line + 1 in rows and rows[line + 1].id:
            line += 1
        return line_after(self._draft, line, text)

    def _row(self, model: LogRow) -> str:
        words, line = self._layout.words, self._draft.lines[model.passage.line - 1]
        title = model.labels.index("title") if "title" in model.labels else decision_column(model.labels, words)
        others = [row for row in self._layout.rows.values() if row.labels == model.labels]
        is_padded = len({tuple(cell.end for cell in row.cells) for row in others}) == 1 and "  " in line
        cells = []
        for column, label in enumerate(model.labels):
            start, end, old = model.cells[column] if column < len(model.cells) else (0, 0, "")
            if column == 0:
                text = self._id_cell(old, model.id)
            elif column == title:
                text = self._title.replace("|", "\\|")
                text = f"**{text}**" if old.startswith("**") and old.endswith("**") else text
            else:
                text = self._value(label, old)
            cells.append(f" {text} ".ljust((end - start) * is_padded))
        row = f"|{'|'.join(cells)}|"
        indent = line[: line.index("|")] if not phrase_of(line[: line.index("|")]) and not line[0].isdecimal() else None
        return indent + row if indent is not None else row[1:-1].strip()

    def _id_cell(self, model: str, model_id: str) -> str:
        markup = model[: len(model) - len(model.lstrip("*_`"))]
        return markup + self._id + markup[::-1] if model_id in model else self._id

    def _value(self, label: str, example: str) -> str:
        """Returns the new entry's value for a field or a column: its status, today's date, or nothing."""
        if self._layout.words.is_status_label(label):
            is_dated = self._status and re.match(r"[^(]{1,30}\(\d", example) and dates_in(example[:50])
            return f"{self._status} ({date_like([example], self._today)})" if is_dated else self._status
        is_date = dates_in(example)[:1] == [example.strip("*_` .")] or label == "date"
        is_deadline = re.search("review|revisit|until|due|expir", label)
        return date_like([example], self._today) if is_date and not is_deadline else ""

    def _heading_entry(self, entries: list[Entry]) -> Edit:
        draft, sections = self._draft, self._draft.note.sections
        is_first = self._comes_first(entries)
        beside, text = entries[0 if is_first else -1], self._heading() + self._body()
        rules = sum(self._rule_before(entry.line) for entry in entries[1:])
        between = "\n\n---\n\n" if 2 * rules > len(entries) - 1 else "\n\n"
        group = sections[sections[beside.section].parent]
        dates = dates_in(group.heading)
        days = [] if phrase_of(re.sub("|".join(dates), "", group.heading)) else dates[:1]
        top = beside.line
        if days and (today := date_like(days, self._today)) != days[0]:
            text, top = f"{draft.lines[group.line - 1].replace(days[0], today)}\n\n{text}", group.line
        if is_first:
            return Edit.insert(text + between, at=(top, 0))
        return Edit.insert(between + text, at=draft.end_of(self._end_of(beside)))

    def _rule_before(self, line: int) -> bool:
        above = last_text_line(self._draft, line)
        return above > 0 and HORIZONTAL_RULE.fullmatch(self._draft.lines[above - 1]) is not None

    def _end_of(self, entry: Entry) -> int:
        """Returns the last line of an entry's text, without a closing rule and the log's footer below that."""
        lines = self._draft.lines
        filled = [at for at in range(entry.line, entry.last_line + 1) if lines[at - 1].strip()]
        rules = [
            at
            for at in filled[-_FOOTER_LINES - 1 :]
            if HORIZONTAL_RULE.fullmatch(lines[at - 1]) and not lines[at - 2].strip()
        ]
        return last_text_line(self._draft, rules[0]) if rules else filled[-1]

    def _heading(self) -> str:
        """Returns the new entry's heading, with its id, title and date laid out as in most of the latest entries."""
        forms, days = list[str](), list[str]()
        for entry in self._models:
            line = self._draft.lines[entry.line - 1].rstrip()
            before, title, after = line.rpartition(entry.title) if entry.title else (line, "", "")
            form = before.replace(entry.id, _ID, 1) if entry.id else before
            form += (_TITLE if title else f" — {_TITLE}") + after
            for day in dates_in(form)[:1]:
                form, days = form.replace(day, _DATE, 1), [*days, day]
            if line.startswith("#") and (title or not entry.title) and not re.search(r"\d|~~|\^", form):
                forms.append(form)
        level = self._draft.note.sections[self._models[0].section].level
        plain = f"{'#' * level} {_ID if self._id else _DATE}{'.' if self._id.isdecimal() else ' —'} {_TITLE}"
        form = commonest(forms, plain)
        return form.replace(_ID, self._id).replace(_DATE, date_like(days, self._today)).replace(_TITLE, self._title)

    def _body(self) -> str:
        """Returns the fields and sub-headings of the log's template, or else those that most latest entries have."""
        if template := self._template():
            # A formatter sets the entries' headings off by a blank line, and leaves the code block alone.
            below = self._draft.lines[self._models[0].line : self._models[0].last_line]
            gap = "\n\n" if any(below) and not below[0].strip() else "\n"
            return (gap + "\n".join(self._emptied(line) or line for line in template).strip()).rstrip()
        skeletons = [self._skeleton(entry) for entry in self._models]
        counts = Counter(name for skeleton in skeletons for name in skeleton)
        usual = {name for name, count in counts.items() if 2 * count > len(skeletons)}
        model = max(skeletons, key=lambda skeleton: len(usual.intersection(skeleton)))
        return "".join(text for name, text in model.items() if name in usual).rstrip(" \\")

    def _template(self) -> list[str]:
        """Returns the fields, sub-headings and blank lines of a code block that starts like "## D-NNN: Title"."""
        heading = re.compile(rf"#++ \W*+{re.escape(self._log.prefix)}[-_ ]?\W?(?:n+|x+|#+)(?!\w)", re.IGNORECASE)
        fences = (block for block in body_blocks(self._draft.text, without=()) if block.kind == "fence")
        for lines in (self._draft.lines[block.start + 1 : block.end - 1] for block in fences if self._log.prefix):
            if lines and heading.match(lines[0]):
                kept = "\n".join(line for line in lines[1:] if self._is_form(line))
                return re.sub(r"\n{3,}", "\n\n", kept).split("\n")
        return []

    def _is_form(self, line: str) -> bool:
        """Returns whether a line of the log's template goes into a new entry: a heading, a blank or a wanted field."""
        if field := FIELD.fullmatch(line):
            return self._is_wanted(phrase_of(field["label"]))
        return line.startswith("#") or not line.strip()

    def _is_wanted(self, label: str) -> bool:
        words = self._layout.words
        return label not in words.relations.whole and (bool(self._status) or not words.is_status_label(label))

    def _skeleton(self, entry: Entry) -> dict[str, str]:
        """Maps the name of each field and sub-heading of an entry to its text in a new entry."""
        layout, lines, found = self._layout, self._draft.lines, dict[int, tuple[str, str]]()
        for field in layout.fields(entry):
            pieces = _BETWEEN_FIELDS.split(lines[field.line - 1].removesuffix(field.line_break))
            pieces[::2] = map(self._emptied, pieces[::2])
            if self._is_wanted(field.label):
                found[field.line] = field.label, "".join(pieces).rstrip(" ·|•") + field.line_break
        for section in self._draft.note.sections[entry.section + 1 :]:
            if section.line > entry.last_line:
                break
            value = self._value(phrase_of(section.heading), "")
            found[section.line] = f"#{phrase_of(section.heading)}", f"{lines[section.line - 1]}\n\n{value}".rstrip()
        skeleton: dict[str, str] = {}
        for line, (name, text) in sorted(found.items()):
            skeleton.setdefault(name, ("\n" if lines[line - 2].strip() else "\n\n") + text)
        return skeleton

    def _emptied(self, text: str) -> str:
        field = FIELD.fullmatch(text)
        return f"{field['lead']} {self._value(phrase_of(field['label']), field['value'])}".rstrip() if field else ""
