"""The cells and the summary line of `list`, which the text and Markdown reports share."""

from mindnet.model.wording import counted
from mindnet.queries.list_notes import ListRow, NoteList

FALLEN = "✗"
SUCCESSORS = "Superseded by"


def summary(listing: NoteList) -> str:
    if not listing.considered:
        return "There is no note here, or only excluded ones."
    notes, count = counted(listing.considered, "note"), len(listing.entries)
    if listing.where:
        notes = f"{count:,} of {notes} {'passes' if count == 1 else 'pass'} the filter"
    fallen = sum(entry.has_fallen for entry in listing.entries)
    return f"{notes}; {counted(fallen, 'has', 'have')} fallen ({FALLEN})." if fallen else f"{notes}."


def status_of(entry: ListRow) -> str:
    return f"{FALLEN} {entry.status or 'fallen'}" if entry.has_fallen else entry.status or ""


def type_of(entry: ListRow) -> str:
    """Returns the note's first type, or "". The others are mostly synonyms of it."""
    return entry.types[0] if entry.types else ""
