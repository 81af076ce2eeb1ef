"""Counts a vault's node types and links, and suggests a template for its most common kind of edge."""

import re
from collections import Counter
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.graph.node_types import BUILTIN_NAMES
from mindnet.model.graph import UNKNOWN_TYPE, ResolvedLink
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


class VaultStatistics:
    def __init__(self, graph: Graph) -> None:
        paths = graph.vault.notes.included_paths
        groups = {path: group_of(graph, path) for path in paths}
        nodes = [node for path in paths for node in graph.outline(path).nodes]
        self.note_types = Counter(node.type for node in nodes if not node.section)
        self.section_types = Counter(node.type for node in nodes if node.section)
        # Every name under which some node could fill a slot.
        self.type_names = {name for node in nodes for name in node.types}
        links = [link for path in paths for link in graph.vault.links.outgoing(path)]
        self.dialects = Counter[str](link.dialect or "plain" for link in links)
        self.edge_types = Counter(link.type for link in links if link.type)
        self.unresolved = sum(not (link.target or link.unlisted) for link in links)
        self.groups = Counter(group for group in groups.values() if group and group.by != "type")
        self.suggestion = _suggested_template(links, groups)


def _suggested_template(links: list[ResolvedLink], groups: dict[str, NoteGroup | None]) -> SuggestedTemplate | None:
    examples: dict[tuple[NoteGroup, str, NoteGroup], list[str]] = {}
    for link in links:
        if link.type and link.type not in _CLASSIFYING_PROPERTIES:
            group, other = groups[link.file], groups.get(link.target or "")
            if group and other and group.node_type != other.node_type:
                examples.setdefault((group, link.type, other), []).append(link.file)
    sizes = Counter(groups.values())
    common = (
        kind for kind, paths in examples.items() if len(set(paths)) >= max(_FEWEST_NOTES, _LEAST_SHARE * sizes[kind[0]])
    )
    best = min(common, key=lambda kind: (-len(examples[kind]), kind), default=None)
    return SuggestedTemplate(*best, len(examples[best]), examples[best][0]) if best else None


def group_of(graph: Graph, path: str) -> NoteGroup | None:
    """Returns a note's group: by its type, else by a property such as `category`, a tag or its top folder."""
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
