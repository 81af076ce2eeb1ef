"""A fast parser for the flat YAML that Obsidian writes: keys with one value or a list of values.

ruamel.yaml is slow to import and to run, so it gets only what is not flat. A property test checks that both agree.
"""

import re

from mindnet.model.limits import MAX_YAML_VALUES
from mindnet.text.yaml_tree import NULLS, YamlEntry, YamlValue

_SCALAR = r"""(?:"[^"\\]*+"|'[^']*+'|[^\s\-?:,\[\]{}#&*!|>'"%@`](?:[^ :]++|:(?=[^ ])| ++(?=[^ #]))*+)"""
_KEY_LINE = re.compile(rf"(\w[\w-]{{0,60}}(?: [\w-]{{1,60}}){{0,9}}):(?: ++({_SCALAR}|\[.*\]))? *+")
_ITEM_LINE = re.compile(rf"( *+)-(?: ++({_SCALAR}))? *+")
_FLOW_ITEM = re.compile(r""" *+("[^"\\]*+"|'[^']*+'|\w[\w/.-]*+(?: [\w/.-]++)*+) *+(?:,|(?=\]$))""")


def parse_flat_yaml(text: str) -> dict[str, YamlEntry] | None:
    """Returns the entries with their positions, or None if the text needs the full YAML parser."""
    if len(text) > MAX_YAML_VALUES or not text.replace("\n", "").isprintable():
        return None
    entries: dict[str, YamlEntry] = {}
    items: list[YamlValue] = []
    open_key, indent = None, None
    for number, line in enumerate(text.split("\n"), 1):
        if found := _KEY_LINE.fullmatch(line):
            key, source = found.groups()
            value = _flow_list(found, number) if source and source[0] == "[" else _scalar(found, 2, number)
            if value is None or key in entries or key in NULLS:
                return None
            entries[key] = YamlEntry(_scalar(found, 1, number), value)
            open_key, indent = (None if source else key), None
        elif open_key and (found := _ITEM_LINE.fullmatch(line)) and indent in (None, found[1]):
            if indent is None:
                indent, items = found[1], []
                entries[open_key] = YamlEntry(entries[open_key].key, YamlValue(items, number, len(indent), number, 0))
            items.append(_scalar(found, 2, number))
        elif line.strip():
            return None
    return entries


def _scalar(found: re.Match[str], group: int, line: int) -> YamlValue:
    source = found[group] or ""
    data = None if source in NULLS else source[1:-1] if source[0] in "\"'" else source
    return YamlValue(data, line, found.start(group), line, found.end(group))


def _flow_list(found: re.Match[str], line: int) -> YamlValue | None:
    start, end = found.span(2)
    items, position = [], start + 1
    while position < end - 1:
        item = _FLOW_ITEM.match(found.string, position, end)
        if item is None:
            return None
        items.append(_scalar(item, 1, line))
        position = item.end()
    return YamlValue(items, line, start, line, end)
