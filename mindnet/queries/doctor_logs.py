"""What `doctor` says about decision logs: those that were read, and those whose entries could not be told apart."""

import shlex
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.note import Note
from mindnet.model.wording import counted
from mindnet.vault.records.logs import Log
from mindnet.vault.state import VaultState


class LogSummary(NamedTuple):
    path: str
    # What its entries are, such as "headings with ids".
    form: str
    entries: int
    statuses: Counter[str]
    # How many lines were meant as entries and are none.
    faults: int
    # The headings that stand beside entries and are none, such as those with another prefix.
    other_headings: list[str]


def summarize_log(log: Log) -> LogSummary:
    rows = sum(map(log.is_row, log.entries))
    if log.prefix or rows:
        kinds = ["headings"] * (rows < len(log.entries)) + ["table rows"] * bool(rows)
        form = f"{' and '.join(kinds)} with ids like {log.entries[0].id}"
    else:
        form = "numbered headings" if log.entries[0].id else "dated headings"
    statuses = Counter(entry.status.text for entry in log.entries if entry.status and entry.status.text)
    sections = log.note.sections
    places = {(sections[number].parent, sections[number].level) for number in log.by_section}
    others = [
        section.heading
        for number, section in enumerate(sections)
        if (section.parent, section.level) in places and number not in log.by_section
    ]
    return LogSummary(log.path, form, len(log.entries), statuses, len(log.faults), others)


def unread_logs(graph: Graph) -> list[str]:
    """Returns the notes that are named like a log and hold text, but no entries and no typed sections."""
    vault = graph.vault
    paths = [] if vault.setup.records.is_off else vault.logs.candidates
    unread = [path for path in paths if not (vault.logs.get(path) or vault.record(path) or vault.is_excluded(path))]
    hidden = (path for path in vault.logs_in_dot_folders if not vault.has_note(path) and not vault.is_excluded(path))
    return [*(path for path in unread if len(graph.outline(path).nodes) == 1 and not _is_index(vault, path)), *hidden]


def _is_index(vault: VaultState, path: str) -> bool:
    """Whether the note is mostly a list of links, or has no text of its own."""
    note = vault.note(path)
    notes = [found for found in vault.links.outgoing(path) if found.target and found.target != path]
    has_text = any(section.has_own_text for section in note.sections)
    return (
        not has_text or any(vault.record(found.target or "") for found in notes) or len(notes) > len(note.sections) + 2
    )


def log_advice(vault: VaultState, unread: list[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yields `doctor`'s advice about decision logs, as pairs of a message and the lines for the user to paste."""
    if logs := vault.logs.all:
        path = shlex.quote(max(logs, key=lambda log: len(log.entries)).path)
        yield "Check the decision log, then list its entries:", (f"mindnet check {path}", f"mindnet list {path}")
    for path in unread[:3]:
        seen = f"{path} is named like a decision log, but is not read as one"
        numbered = "Start two headings or more with an id or a date"
        headings = _titles(vault.note(path)) if vault.has_note(path) else []
        if len(headings) < 2:
            or_table = "or list its decisions in a table with the columns ID and Decision"
            yield f"{seen}. {numbered}, {or_table}:", ("## D-1: Title",)
        else:
            count = counted(len(headings), "heading")
            yield f"{seen}: its {count} have only a title. {numbered}:", (f"## D-1: {headings[0]}",)
            yield "Or make a heading a decision with this line below it:", ("> [!section] decision",)


def _titles(note: Note) -> list[str]:
    """Returns the note's headings at its most frequent heading level, which are the likely entries of a log."""
    sections = note.sections[1 + bool(note.title) :]
    level = next((level for level, _ in Counter(section.level for section in sections).most_common(1)), 0)
    return [section.heading for section in sections if section.level == level]
