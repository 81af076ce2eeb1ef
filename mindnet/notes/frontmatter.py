"""Parses a note's frontmatter into properties and the links in them."""

from collections.abc import Iterator

from mindnet.model.names import as_name
from mindnet.model.note import Fault, Field, FieldForm, Link, PropertyValue, TypeLabel, texts_of
from mindnet.notes.body_metadata import replaced_status
from mindnet.notes.inline_scanner import Scan
from mindnet.notes.unquoted_links import CURLY_QUOTES, Unquoted, find_unquoted, with_stand_ins
from mindnet.text.yaml_flat import parse_flat_yaml
from mindnet.text.yaml_tree import YamlEntry, YamlError, YamlValue, parse_yaml


def frontmatter_length(lines: list[str]) -> int:
    """Returns the number of lines that the frontmatter takes, with both `---` lines, or 0 if there is none."""
    if lines[0].rstrip() != "---":
        return 0
    return next((index + 1 for index in range(1, len(lines)) if lines[index].startswith("---")), 0)


class Frontmatter:
    """Parses the lines between the two `---` into properties, links and faults, with their positions in the note."""

    def __init__(self, lines: list[str], scan: Scan) -> None:
        self.properties: dict[str, PropertyValue] = {}
        self.key_lines: dict[str, int] = {}
        self.links: list[Link] = []
        self.faults: list[Fault] = []
        # Each value of `status`, or else of `status` under `metadata`.
        self.statuses: list[Field] = []
        self._lines, self._scan = lines, scan
        try:
            entries, self._unquoted = _parse(lines)
        except YamlError as problem:
            message = f"The properties cannot be read, so none of them count: {problem}."
            self.faults.append(Fault("invalid_frontmatter", min(problem.line, len(lines)) + 1, 0, message))
            return
        nested_statuses: list[Field] = []
        for key, entry in entries.items():
            name = as_name(key)
            value = self._read_value(entry.value, (("property", key),) if name not in ("type", "") else ())
            if name == "status":
                self.statuses += self._locate_statuses(entry, value, "property")
            elif name == "metadata" and isinstance(value, dict) and isinstance(entry.value.data, dict):
                inner = {as_name(inner_key): found for inner_key, found in entry.value.data.items()}.get("status")
                nested_statuses += self._locate_statuses(inner, value["status"], "metadata") if inner else ()
            # Keys that differ only in case are one property, and neither value may get lost.
            if name in self.properties:
                value = [*_as_list(self.properties[name]), *_as_list(value)]
            self.properties[name] = value
            self.key_lines.setdefault(name, entry.key.line + 1)
        self.links.sort()
        self.statuses = self.statuses or nested_statuses

    def _locate_statuses(self, entry: YamlEntry, value: PropertyValue, form: FieldForm) -> Iterator[Field]:
        """Yields a status `Field`, with its line and column, for each string in the property's value.

        A string that is written with escapes or line breaks gets the position of the property's key.
        """
        line, column = entry.value.line, entry.value.column
        last = min(entry.value.end_line, len(self._lines))
        for text in texts_of(value):
            while line <= last and (column := self._lines[line - 1].find(text, column)) < 0:
                line, column = line + 1, 0
            if line <= last:
                yield self._with_successors(Field("status", text, line + 1, column, form))
            else:
                yield Field("status", text, entry.key.line + 1, entry.key.column, form)

    def _with_successors(self, field: Field) -> Field:
        """Returns the status with its successors if it is like "superseded by [[B]]", and adds those to `links`.

        No other link inside a longer property value counts.
        """
        if " " not in field.value:
            return field
        scanned = self._scan(field.value)
        read = replaced_status(field, scanned.masked)
        for span in scanned.links:
            if (field.line, column := field.column + span.start) in read.successors:
                self.links.append(Link(field.line, column, span.end - span.start, 0, *span.target))
        return read

    def _read_value(self, value: YamlValue, labels: tuple[TypeLabel, ...]) -> PropertyValue:
        data = value.data
        if isinstance(data, list):
            return [leaf for item in data for leaf in _as_list(self._read_value(item, labels))]
        if isinstance(data, dict):
            # The nearest key is the type of a nested link: `relations: {causes: "[[A]]"}`.
            return {as_name(key): self._read_value(entry.value, (("property", key),)) for key, entry in data.items()}
        if row := self._unquoted.get((value.line, value.column)):
            advice = "Use straight quotes, not curly ones" if row.text[0] in CURLY_QUOTES else "Put it in quotes"
            message, remedy = f"Obsidian sees no link here. {advice}.", (row.column, row.text, row.quoted())
            self.faults.append(Fault("unquoted_link", row.line + 1, row.column, message, remedy))
            texts: list[PropertyValue] = []
            for column, text in row.links():
                self._add_link(text, YamlValue(text, row.line, column, row.line, column), labels)
                texts.append(text)
            return texts if len(texts) > 1 else texts[0]
        if data and "[" in data:
            self._add_link(data.strip(), value, labels)
        return data

    def _add_link(self, text: str, value: YamlValue, labels: tuple[TypeLabel, ...]) -> None:
        """Adds `text` to `links` if the whole of it is one link. Obsidian ignores links inside a longer value."""
        spans = self._scan(text).links if text.startswith("[") else []
        if spans and (spans[0].start, spans[0].end) == (0, len(text)):
            target = spans[0].target._replace(type_labels=spans[0].target.type_labels + labels)
            # Quotes and block marks stand between the start of the value and its link.
            line, column = value.line, self._lines[value.line - 1].find("[", value.column)
            while column < 0 and line < min(value.end_line, len(self._lines)):
                line, column = line + 1, self._lines[line].find("[")
            self.links.append(Link(line + 1, max(column, 0), len(text), 0, *target))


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
