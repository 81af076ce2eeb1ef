"""Finds old copies of the built-in templates that lack `about`, and computes the edits that update them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mindnet.model.names import as_name
from mindnet.text.edits import Edit
from mindnet.text.yaml_config_values import key_form
from mindnet.text.yaml_tree import YamlEntry, YamlValue, parse_yaml

# A mapping starts at its anchor, if it has one.
_OPENS_A_FLOW = re.compile(r"(?:&\S+\s+)?\{")


class OutdatedTemplate(NamedTuple):
    name: str
    # Insertions only, so the user's own changes to the copy stay.
    edits: list[Edit]


def outdated_copies(text: str, builtin_text: str) -> list[OutdatedTemplate]:
    """Returns the user's copies of built-in templates that lack the `about` key, with the edits that update each.

    A copy has a built-in template's name, and at least one of the slots in that template's `about`.
    """
    builtin = _items_by_name(parse_yaml(builtin_text), "templates", "name")
    copies = _items_by_name(parse_yaml(text), "templates", "name")
    found = (
        OutdatedTemplate(name, list(_edits(copy, builtin[name], text)))
        for name, copy in copies.items()
        if name in builtin and not _entry(copy, "about")
    )
    return [copy for copy in found if copy.edits]


def _edits(copy: YamlValue, builtin: YamlValue, text: str) -> Iterator[Edit]:
    slots = _items_by_name(copy, "slots", "id")
    if not _slots_in(builtin, "about", slots):
        return
    for key in ("about", "only_with"):
        yield from _insertion(copy, key, _slots_in(builtin, key, slots), text)
    # `excused_by` would weaken what the user's `required_for` demands.
    if not _entry(copy, "required_for"):
        for name, slot in _items_by_name(builtin, "slots", "id").items():
            if name in slots:
                yield from _insertion(slots[name], "excused_by", _slots_in(slot, "excused_by", slots), text)


def _insertion(mapping: YamlValue, key: str, names: list[str], text: str) -> Iterator[Edit]:
    if not names or _entry(mapping, key) or not isinstance(mapping.data, dict):
        return
    # Inserting before a key avoids having to skip comments and multi-line values.
    before = (_entry(mapping, "slots") or list(mapping.data.values())[-1]).key
    is_flow = _OPENS_A_FLOW.match(text.split("\n")[mapping.line - 1], mapping.column)
    separator = ", " if is_flow else "\n" + " " * before.column
    yield Edit.insert(f"{key}: [{', '.join(names)}]{separator}", at=(before.line, before.column))


def _entry(mapping: YamlValue, key: str) -> YamlEntry | None:
    entries = mapping.data if isinstance(mapping.data, dict) else {}
    return next((entry for name, entry in entries.items() if key_form(name) == key_form(key)), None)


def _items(mapping: YamlValue, key: str) -> list[YamlValue]:
    entry = _entry(mapping, key)
    return entry.value.data if entry and isinstance(entry.value.data, list) else []


def _items_by_name(mapping: YamlValue, key: str, name_key: str) -> dict[str, YamlValue]:
    items = _items(mapping, key)
    return {as_name(str(name.value.data)): item for item in items if (name := _entry(item, name_key))}


def _slots_in(mapping: YamlValue, key: str, present: Collection[str]) -> list[str]:
    return [name for item in _items(mapping, key) if (name := str(item.data)) in present]
