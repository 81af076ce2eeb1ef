"""Adds and removes the relations that a record's properties list as mappings, as the tool `adrs` writes them.

links:
  - target: 1
    kind: supersededby
"""

import re
from collections.abc import Iterator

from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.lines import is_property_line, last_line_of, line_after, new_property, without_lines
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.reference_style import model_drafts, neighbours
from mindnet.records.file_names import padded_like
from mindnet.text.edits import Edit
from mindnet.vault.records.record_collection import Record

_LIST = re.compile(
    r"^(?P<key>\w++:) *+\n(?P<bullet> *+- ++)target: *+(?P<digits>\d++) *+\n(?P<kind> ++(?:kind|type): *+)\w",
    re.MULTILINE,
)


def mapping_additions(builder: ChangeBuilder, record: Record, label: str, target: str) -> Iterator[Edit]:
    """Yields alternative edits that add a relation to the properties, as a list item with `target` and `kind`.

    It yields nothing unless this record or a nearby one already has such a list.
    """
    draft, other = builder.draft(record.path), builder.graph.vault.record(target)
    related = (found for found in (record, *neighbours(record)) if found.parsed.relations)
    lists = map(_list_in, model_drafts(builder, related))
    if not (other and other.name and other.name.digits and (model := next(filter(None, lists), None))):
        return
    number = padded_like(model["digits"], int(other.name.digits))
    item = f"{model['bullet']}target: {number}\n{model['kind']}{label.replace(' ', '')}"
    if own := _list_in(draft):
        yield line_after(draft, last_line_of(draft, draft.text.count("\n", 0, own.start()) + 1), item)
    yield new_property(draft, f"{model['key']}\n{item}")


def mapping_removals(draft: Draft, line: int) -> Iterator[Edit]:
    """Yields the edit that removes the `- target:` item on this line, and the list's key if no other item is left."""
    if is_property_line(draft, line) and re.match(r" *+- ++target:", draft.lines[line - 1]):
        last = last_line_of(draft, line)
        is_only = draft.lines[line - 2].rstrip().endswith(":") and last_line_of(draft, line - 1) == last
        yield without_lines(draft, line - is_only, last)


def _list_in(draft: Draft) -> re.Match[str] | None:
    found = _LIST.search(draft.text)
    return found if found and is_property_line(draft, draft.text.count("\n", 0, found.start()) + 1) else None
