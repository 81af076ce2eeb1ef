"""A node's status, with the place where it is written."""

from collections.abc import Container, Iterable
from typing import Literal, NamedTuple

from mindnet.model.names import as_name, fold, value_name
from mindnet.model.note import Field, FieldForm


class Status(NamedTuple):
    # Normalised for comparison. A property may list several.
    names: tuple[str, ...]
    # The one to show, in lower case. The remaining fields describe this one.
    text: str
    line: int
    column: int = 0
    # The text that starts at `column`. It is empty for a status that was read from a record's text.
    written: str = ""
    form: FieldForm | Literal["record"] = "record"


def status_in(fields: Iterable[Field], preferred: Container[str]) -> Status | None:
    """Returns the status that these fields give. Of several, the one to show is the first preferred one, if any."""
    by_name: dict[str, Field] = {}
    for field in fields:
        if name := value_name(field.value):
            by_name.setdefault(name, field)
    if not by_name:
        return None
    name = next(filter(preferred.__contains__, by_name), next(iter(by_name)))
    shown = by_name[name]
    text = fold(shown.value) if as_name(shown.value) == name and shown.value[0].isalnum() else name.replace("_", " ")
    return Status(tuple(by_name), text, shown.line, shown.column, shown.value, shown.form)
