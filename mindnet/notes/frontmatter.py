"""A note's properties and the links in them."""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.model.names import as_name
from mindnet.model.note import Fault, Link, PropertyValue, TypeLabel
from mindnet.notes.inline_scanner import Scan
from mindnet.notes.unquoted_links import CURLY_QUOTES, Unquoted, find_unquoted, with_stand_ins
from mindnet.text.yaml_flat import parse_flat_yaml
from mindnet.text.yaml_tree import YamlEntry, YamlError, YamlValue, parse_yaml


class Frontmatter(NamedTuple):
    properties: dict[str, PropertyValue]
    key_lines: dict[str, int]
    links: list[Link]
    faults: list[Fault]


def frontmatter_length(lines: list[str]) -> int:
    """How many lines it takes, both fences included."""
    if lines[0].rstrip() != "---":
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].startswith("---")), 0)


def read_frontmatter(lines: list[str], scan: Scan) -> Frontmatter:
    """`lines` stand between the fences, so each is one line further down in the note."""
    try:
        entries, unquoted = _parse(lines)
    except YamlError as problem:
        message = f"The properties cannot be read, so none of them count: {problem}."
        return Frontmatter({}, {}, [], [Fault("invalid_frontmatter", min(problem.line, len(lines)) + 1, 0, message)])
    result = Frontmatter({}, {}, [], [])
    for key, entry in entries.items():
        name = as_name(key)
        type_labels: tuple[TypeLabel, ...] = (("property", key),) if name not in ("type", "") else ()
        value = _read_value(entry.value, type_labels, lines, unquoted, scan, result)
        # Keys that differ only in case are one property, and neither value may get lost.
        if name in result.properties:
            value = [*_as_list(result.properties[name]), *_as_list(value)]
        result.properties[name] = value
        result.key_lines.setdefault(name, entry.key.line + 1)
    result.links.sort()
    return result


def _as_list(value: PropertyValue) -> list[PropertyValue]:
    return value if isinstance(value, list) else [value]


def _parse(lines: list[str]) -> tuple[dict[str, YamlEntry], dict[tuple[int, int], Unquoted]]:
    unquoted = find_unquoted(lines)
    entries = _entries(with_stand_ins(lines, unquoted))
    if unquoted:
        places = {(text.line, text.column) for entry in entries.values() for text in _texts(entry.value)}
        real = [value for value in unquoted if (value.line, value.column) in places]
        if len(real) < len(unquoted):
            # The others stood inside a longer text, which must stay as written.
            entries, unquoted = _entries(with_stand_ins(lines, real)), real
    return entries, {(value.line, value.column): value for value in unquoted}


def _entries(text: str) -> dict[str, YamlEntry]:
    if (flat := parse_flat_yaml(text)) is not None:
        return flat
    root = parse_yaml(text + "\n")
    if root.data is not None and not isinstance(root.data, dict):
        raise YamlError(root.line, 'they are not "key: value" lines')
    return root.data or {}


def _texts(value: YamlValue) -> Iterator[YamlValue]:
    if isinstance(value.data, str):
        yield value
    elif value.data:
        for inner in value.data if isinstance(value.data, list) else (entry.value for entry in value.data.values()):
            yield from _texts(inner)


def _read_value(
    value: YamlValue,
    type_labels: tuple[TypeLabel, ...],
    lines: list[str],
    unquoted: dict[tuple[int, int], Unquoted],
    scan: Scan,
    result: Frontmatter,
) -> PropertyValue:
    data = value.data
    if isinstance(data, list):
        items = (_read_value(item, type_labels, lines, unquoted, scan, result) for item in data)
        return [leaf for item in items for leaf in _as_list(item)]
    if isinstance(data, dict):
        # The nearest key says what a nested link is: `relations: {causes: "[[A]]"}`.
        return {
            as_name(key): _read_value(entry.value, (("property", key),), lines, unquoted, scan, result)
            for key, entry in data.items()
        }
    if row := unquoted.get((value.line, value.column)):
        advice = "Use straight quotes, not curly ones" if row.text[0] in CURLY_QUOTES else "Put it in quotes"
        message = f"Obsidian sees no link here. {advice}."
        result.faults.append(
            Fault("unquoted_link", row.line + 1, row.column, message, (row.column, row.text, row.quoted()))
        )
        texts: list[PropertyValue] = []
        for column, text in row.links():
            result.links.extend(
                _whole_link(text, YamlValue(text, row.line, column, row.line, column), type_labels, lines, scan)
            )
            texts.append(text)
        return texts if len(texts) > 1 else texts[0]
    if data and "[" in data:
        result.links.extend(_whole_link(data.strip(), value, type_labels, lines, scan))
    return data


def _whole_link(
    text: str, value: YamlValue, type_labels: tuple[TypeLabel, ...], lines: list[str], scan: Scan
) -> Iterator[Link]:
    spans = scan(text).links if text.startswith("[") else []
    if spans and (spans[0].start, spans[0].end) == (0, len(text)):
        target = spans[0].target
        # Quotes and block marks stand between the start of the value and its link.
        line, column = value.line, lines[value.line - 1].find("[", value.column)
        while column < 0 and line < min(value.end_line, len(lines)):
            line, column = line + 1, lines[line].find("[")
        yield Link(
            line + 1, max(column, 0), len(text), 0, *target._replace(type_labels=target.type_labels + type_labels)
        )
