"""Reads a note's status from its `status` property."""

from typing import NamedTuple

from mindnet.model.names import as_name, fold, value_name
from mindnet.model.note import Note


class Status(NamedTuple):
    # Normalised for comparison. A property may list several.
    names: tuple[str, ...]
    # The one to show, in lower case.
    text: str
    line: int


def status_of(note: Note, inactive_statuses: tuple[str, ...]) -> Status | None:
    """Returns the status in the note's properties. Of several, the one to show is the first inactive one, if any."""
    written = {name: text for text in note.values("status") if (name := value_name(text))}
    if not written:
        return None
    shown = next(filter(inactive_statuses.__contains__, written), next(iter(written)))
    is_plain = as_name(written[shown]) == shown and written[shown][0].isalnum()
    return Status(tuple(written), fold(written[shown]) if is_plain else shown.replace("_", " "), note.status_line)
