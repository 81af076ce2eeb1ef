"""Counts a vault's node types and links, and suggests a template for its most common kind of edge."""

import re
from collections import Counter
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.graph.node_types import BUILTIN_NAMES
from mindnet.model.graph import UNKNOWN_TYPE
from mindnet.model.names import as_name
from mindnet.text.yaml_edit import yaml_text

_CLASSIFYING_PROPERTIES = ("categories", "category", "kind", "class", "fileclass", "note_type", "typ", "kategorie")
# A template demands its link of every note of a type, so suggest one only if many of them already have it.
_FEWEST_NOTES = 3
_LEAST_SHARE = 0.5
# As in "04-decisions" and "2.1 Risks".
_SORTING_NUMBER = re.compile(r"^\d[\d._ -]*[._ -](?=[^\W\d])")


class NoteGroup(NamedTuple):
    """Notes that belong together by their type, a property, a tag or their folder."""

    by: str
    value: str
    # The type of its notes, where that is known from more than the group's name.
    known_type: str = ""

    @property
    def node_type(self) -> str:
        if self.known_type:
            return self.known_type
        last = self.value.rpartition("/")[2]
        name = as_name(_SORTING_NUMBER.sub("", last) if self.by == "folders" else last)
        if self.by == "type":
            return name
        singular = name[:-3] + "y" if name.endswith("ies") and name not in ("movies", "series") else name
        if not singular.endswith(("ss", "series", "us", "is")):
            singular = singular.removesuffix("s")
        return "person" if name == "people" else BUILTIN_NAMES.get(singular, singular)

    def setting(self) -> list[str]:
        if self.by == "type":
            return []
        value = f"[{yaml_text(self.value)}]"
        rule = f"{self.by}: {value}" if self.by in ("tags", "folders") else f"properties: {{{self.by}: {value}}}"
        return [f"  {yaml_text(self.node_type)}: {{{rule}}}"]


class SuggestedTemplate(NamedTuple):
    """A template with two slots, made from the vault's most common kind of edge."""

    source: NoteGroup
    edge_type: str
    target: NoteGroup
    edges: int
    example: str

    def settings(self) -> list[str]:
        rules = [*self.source.setting(), *self.target.setting()]
        return ["nodeTypes:", *rules] if rules else []

    def template(self) -> list[str]:
        first, second = self.source.node_type, self.target.node_type
        start, end = yaml_text(first), yaml_text(second if self.edge_type == first else self.edge_type)
        return [
            f"  - name: {yaml_text(f'{first}_{self.edge_type}')}",
            f"    about: [{start}]",
            "    slots:",
            f"      - {{id: {start}, allowed_node_types: [{start}]}}",
            f"      - {{id: {end}, allowed_node_types: [{yaml_text(second)}]}}",
            "    links:",
            f"      - {{from: {start}, to: {end}, allowed_edge_types: [{yaml_text(self.edge_type)}]}}",
        ]


class VaultStatistics(NamedTuple):
    note_types: Counter[str]
    section_types: Counter[str]
    # Every name under which some node could fill a slot.
    type_names: set[str]
    dialects: Counter[str]
    edge_types: Counter[str]
    unresolved: int
    groups: Counter[NoteGroup]
    suggestion: SuggestedTemplate | None


def collect_statistics(graph: Graph) -> VaultStatistics:
    vault = graph.vault
    statistics = VaultStatistics(Counter(), Counter(), set(), Counter(), Counter(), 0, Counter(), None)
    groups = {path: group_of(graph, path) for path in vault.notes.included_paths}
    statistics.groups.update(group for group in groups.values() if group and group.by != "type")
    examples: dict[tuple[NoteGroup, str, NoteGroup], list[str]] = {}
    unresolved = 0
    for path, group in groups.items():
        for node in graph.outline(path).nodes:
            (statistics.section_types if node.section else statistics.note_types)[node.type] += 1
            statistics.type_names.update(node.types)
        for link in vault.links.outgoing(path):
            statistics.dialects[link.dialect or "plain"] += 1
            unresolved += not (link.target or link.unlisted)
            if link.type:
                statistics.edge_types[link.type] += 1
                other = groups.get(link.target) if link.target and vault.has_note(link.target) else None
                if group and other and group.node_type != other.node_type and link.type not in _CLASSIFYING_PROPERTIES:
                    examples.setdefault((group, link.type, other), []).append(path)
    sizes = Counter(groups.values())
    common = (
        kind for kind, paths in examples.items() if len(set(paths)) >= max(_FEWEST_NOTES, _LEAST_SHARE * sizes[kind[0]])
    )
    best = min(common, key=lambda kind: (-len(examples[kind]), kind), default=None)
    return statistics._replace(
        unresolved=unresolved,
        suggestion=SuggestedTemplate(*best, len(examples[best]), examples[best][0]) if best else None,
    )


def group_of(graph: Graph, path: str) -> NoteGroup | None:
    """Returns the group that says most about a note: its type, else a property, a tag or its top folder."""
    note, node_type = graph.vault.note(path), graph.node(path).type
    found = [
        *([NoteGroup("type", node_type)] if node_type != UNKNOWN_TYPE else []),
        *(NoteGroup(key, name) for key in _CLASSIFYING_PROPERTIES for name in note.names(key)),
        *(NoteGroup("tags", tag) for tag in note.tags),
        *([NoteGroup("folders", path.partition("/")[0])] if "/" in path else []),
    ]
    return next((group for group in found if group.node_type), None)


def ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
