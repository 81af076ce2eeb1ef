"""What reports say of a list of notes."""

from mindnet.model.wording import counted
from mindnet.queries.list_notes import ListRow, NoteList

FALLEN = "✗"
SUCCESSORS = "Superseded by"


def summary(log: NoteList) -> str:
    if not log.considered:
        return "There is no note here, or only excluded ones."
    notes, count = counted(log.considered, "note"), len(log.entries)
    if log.where:
        notes = f"{count:,} of {notes} {'passes' if count == 1 else 'pass'} the filter"
    fallen = sum(entry.has_fallen for entry in log.entries)
    return f"{notes}; {counted(fallen, 'has', 'have')} fallen ({FALLEN})." if fallen else f"{notes}."


def status_of(entry: ListRow) -> str:
    return f"{FALLEN} {entry.status or 'fallen'}" if entry.has_fallen else entry.status or ""


def type_of(entry: ListRow) -> str:
    """The others are mostly other names for the first."""
    return entry.types[0] if entry.types else ""
