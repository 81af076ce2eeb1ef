"""Reads the settings and the relations file of the Discourse Graphs plugin.

Its settings hold a password. So only names and ids are taken from them, and no message quotes a value.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.model.names import as_name, nfc, value_name
from mindnet.model.wording import counted
from mindnet.sources.source import Source, read_configuration

_RELATIONS = "relations.json"
_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*+:\s*+\{)?')


class RelationType(NamedTuple):
    label: str
    complement: str


class DiscourseRelation(NamedTuple):
    file: str
    line: int
    column: int
    type: RelationType
    # The ids of two notes.
    source: str
    destination: str
    # False for an imported relation that the user has not confirmed yet.
    is_accepted: bool


class DiscoursePlugin(NamedTuple):
    # Both are keyed by id, normalised like the property values and keys in which notes hold those ids.
    node_types: dict[str, str]
    relation_types: dict[str, RelationType]
    # The allowed combinations of source type, relation type and destination type, as ids.
    triples: frozenset[tuple[str, str, str]]
    relations: tuple[DiscourseRelation, ...]


def read_plugin(source: Source, file: str, notices: list[str]) -> DiscoursePlugin:
    """Reads the plugin's settings in `file`, and its relations. Raises `MindnetError` if a file is broken."""
    settings = _parse_object(read_configuration(source, file), file)

    def entries(key: str, *fields: str) -> Iterator[dict[str, Any]]:
        listed = settings.get(key, [])
        if not isinstance(listed, list):
            raise MindnetError(f"{file}: {key} must be a list.")
        if not all(isinstance(entry, dict) for entry in listed):
            raise MindnetError(f"{file}: each item of {key} must be an object.")
        # The plugin's form adds an empty entry first, and has it filled in afterwards.
        return (entry for entry in listed if all(_text(entry, field) for field in fields))

    types = {
        entry["id"]: RelationType(_text(entry, "label"), _text(entry, "complement"))
        for entry in entries("relationTypes", "id", "label")
    }
    ends = ("sourceId", "relationshipTypeId", "destinationId")
    # Early versions kept the relations among the nodes. The plugin merges that file into the root's, which wins.
    folder = posixpath.normpath(f"/{_text(settings, 'nodesFolderPath')}").strip("/")
    relations: dict[str, DiscourseRelation] = {}
    for path in filter(source.is_file, dict.fromkeys([posixpath.join(folder, _RELATIONS), _RELATIONS])):
        relations |= _relations(read_configuration(source, path), path, types, notices)
    return DiscoursePlugin(
        {value_name(entry["id"]): as_name(_text(entry, "name")) for entry in entries("nodeTypes", "id", "name")},
        {as_name(key): found for key, found in types.items()},
        frozenset(
            (value_name(entry[ends[0]]), as_name(entry[ends[1]]), value_name(entry[ends[2]]))
            for entry in entries("discourseRelations", *ends)
        ),
        tuple(relations.values()),
    )


def _relations(
    text: str, file: str, types: dict[str, RelationType], notices: list[str]
) -> dict[str, DiscourseRelation]:
    entries = _parse_object(text, file).get("relations")
    if not isinstance(entries, dict):
        raise MindnetError(f'{file}: it must have "relations", an object with one entry for each relation.')
    places, relations, skipped = _key_positions(text), {}, []
    for key, entry in entries.items():
        line, column = places.get(key, (1, 0))
        if not isinstance(entry, dict) or not all(_text(entry, field) for field in ("type", "source", "destination")):
            skipped.append(line)
        # The plugin hides a relation whose type was deleted.
        elif found := types.get(entry["type"]):
            ends = _text(entry, "source"), _text(entry, "destination")
            relations[key] = DiscourseRelation(file, line, column, found, *ends, entry.get("tentative") is not False)
    if skipped:
        what = counted(len(skipped), "relation")
        notices.append(f"{file}:{skipped[0]}: skipped {what} without a type, a source or a destination.")
    return relations


def _key_positions(text: str) -> dict[str, tuple[int, int]]:
    """Returns the line and column of each JSON key whose value is an object."""
    places, line, line_start, passed = {}, 1, 0, 0
    for found in _STRING.finditer(text):
        if found[2]:
            start = found.start()
            line += text.count("\n", passed, start)
            line_start, passed = max(line_start, text.rfind("\n", passed, start) + 1), start
            places[json.loads(found[1])] = (line, start - line_start)
    return places


def _parse_object(text: str, file: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as problem:
        cause = getattr(problem, "msg", "it is too deep or too large").removesuffix(" at").removesuffix(" starting")
        # Not chained, since the error holds the whole text.
        raise MindnetError(f"{file}:{getattr(problem, 'lineno', 1)}: broken JSON: {cause}.") from None
    if not isinstance(data, dict):
        raise MindnetError(f"{file}: it must hold a JSON object.")
    return data


def _text(entry: dict[str, Any], key: str) -> str:
    value = entry.get(key)
    # JSON can spell half a surrogate pair, which no output can hold.
    return " ".join(nfc(value).encode(errors="replace").decode().split()) if isinstance(value, str) else ""
