"""Works out the status of a note, section or record from its properties, inline fields, banners and text."""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from mindnet.model.graph import Node
from mindnet.model.names import as_name, fold, value_name
from mindnet.model.note import Field, FieldForm, Note
from mindnet.records.model import SUPERSEDED, RecordStatus
from mindnet.vault.config.load_config import Setup


class Status(NamedTuple):
    """A node's status, with the place where it is written."""

    # Normalised for comparison. A property may list several.
    names: tuple[str, ...]
    # The one to show, in lower case. The remaining fields describe this one.
    text: str
    line: int
    column: int
    form: FieldForm | Literal["record"] = "record"


def note_status_fields(note: Note, typed_sections: Container[int]) -> list[Field]:
    """Returns the fields that give the note its status: its property or else its inline fields, then its banners."""
    stated = [field for field in note.fields if field.key == "status"]
    properties = [field for field in stated if field.form in ("property", "metadata")]
    inline = [field for field in stated if note.is_at_head(field)]
    banners = [
        field
        for field in stated
        if field.form == "banner" and field.line <= note.banner_limit and _speaks_for_note(note, field, typed_sections)
    ]
    return [*(properties or inline), *banners]


def _speaks_for_note(note: Note, banner: Field, typed_sections: Container[int]) -> bool:
    """Whether a banner is about the whole note, and not about one of several sections."""
    section = note.sections[banner.section]
    if banner.section in typed_sections or section.parent in typed_sections:
        return False
    if banner.line == section.line or section.level < 2 or section.heading.lower() == "status":
        return True
    return banner.section == 1 and all(later.level > section.level for later in note.sections[2:])


def _status_in(fields: Sequence[Field], preferred: Container[str]) -> Status | None:
    """Returns the status that these fields give. If they name several, it shows the first `preferred` one, if any."""
    by_name: dict[str, Field] = {}
    for field in fields:
        if name := value_name(field.value):
            by_name.setdefault(name, field)
    if not by_name:
        return None
    name = next(filter(preferred.__contains__, by_name), next(iter(by_name)))
    shown = by_name[name]
    text = fold(shown.value) if as_name(shown.value) == name and shown.value[0].isalnum() else name.replace("_", " ")
    return Status(tuple(by_name), text, shown.line, shown.column, shown.form)


def with_status(node: Node, fields: Sequence[Field], setup: Setup) -> tuple[Node, Status | None]:
    """Returns the node with the status that these fields give it, and that status."""
    inactive_statuses = setup.settings.inactive_statuses
    status = _status_in(fields, inactive_statuses)
    statuses, own_word = status.names if status else (), None
    # A synonym counts only for a type that fills slots: a retired decision has fallen, but a retired person has not.
    if set(statuses).isdisjoint(inactive_statuses) and not setup.slot_types.isdisjoint(node.types):
        word = next(filter(setup.inactive_synonyms.__contains__, statuses), None)
        if word and (status := _status_in(fields, (word,))):
            statuses, own_word = (*statuses, setup.inactive_synonyms[word]), status.text
    inactive = next(filter(inactive_statuses.__contains__, statuses), None)
    return node._replace(inactive=inactive, statuses=statuses, own_word=own_word), status


def with_record_status(
    node: Node, read: RecordStatus | None, stated: Status | None, setup: Setup
) -> tuple[Node, Status | None]:
    """Returns the node of a record or log entry with its status set, and that status.

    `read` is the status that the record parser found, and `stated` the one in a property, field or banner. `read` wins
    unless `stated` is inactive.
    """
    inactive_statuses = setup.settings.inactive_statuses
    if read and stated and stated.form in ("field", "banner"):
        # The record's reader has seen the same text, and knows more ways to say "in part".
        is_partial = read.meaning == "accepted" and SUPERSEDED in read.text
        if is_partial or read.line == stated.line or read.meaning in inactive_statuses:
            stated = None
    status = stated
    if read and not (stated and any(name in inactive_statuses for name in stated.names)):
        names = tuple(dict.fromkeys(filter(None, (as_name(read.text), read.meaning))))
        status = None if read.is_placeholder else Status(names, read.text, read.line, read.column)
    statuses = status.names if status else ()
    inactive = next(filter(inactive_statuses.__contains__, statuses), None)
    own_word = status.text if inactive and status and status is not stated else None
    return node._replace(inactive=inactive, statuses=statuses, own_word=own_word), status
