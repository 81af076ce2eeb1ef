"""Divides a note into nodes: which node each section belongs to, and what scope its links have."""

from functools import lru_cache
from typing import NamedTuple

from mindnet.graph.node_types import NodeTypes
from mindnet.model.graph import Node, Scope
from mindnet.model.names import as_name
from mindnet.model.note import Note

_NOTE_ZONES = (
    "note_verbindungen note_links relations relationen smart_edges global_links globale_verbindungen"
    " note_level_relations"
)
_CANDIDATE_ZONES = "kandidaten candidates edge_pool unzugeordnete_kanten"
_ZONES: dict[str, Scope] = dict.fromkeys(_NOTE_ZONES.split(), "note")
_ZONES |= dict.fromkeys(_CANDIDATE_ZONES.split(), "candidate")


class Outline(NamedTuple):
    """`owners` and `scopes` have an item for each section. The first node is the note itself."""

    nodes: tuple[Node, ...]
    owners: tuple[Node, ...]
    scopes: tuple[Scope, ...]


@lru_cache(maxsize=4096)
def zone_of(heading: str) -> Scope | None:
    return _ZONES.get(as_name(heading).rstrip(":"))


def outline_of(path: str, note: Note, node_types: NodeTypes, inactive_statuses: tuple[str, ...]) -> Outline:
    sections, title = note.sections, note.title
    declared = sections[0].declared_types or (sections[title].declared_types if title else None)
    types = node_types.expand(declared) if declared else node_types.of_note(path, note)
    inactive = next((status for status in note.names("status") if status in inactive_statuses), None)
    whole = Node(path, path, 0, 1, None, types, inactive)
    nodes, owners = {path: whole}, [whole]
    scopes: list[Scope] = ["note"]
    zones: list[Scope | None] = [None]
    repeats: dict[str, int] = {}
    for number, section in enumerate(sections[1:], 1):
        heading = section.heading
        repeats[heading] = repeats.get(heading, 0) + 1
        # The title stands for the note, so a note that is titled "Candidates" is no zone.
        zone = (
            None
            if number == title
            else "candidate"
            if zones[section.parent] == "candidate"
            else zone_of(heading) or zones[section.parent]
        )
        zones.append(zone)
        scopes.append("note" if number == title else zone or "section")
        owner = owners[section.parent] if scopes[number] == "section" else whole
        declared = section.declared_types
        if not declared:
            declared = node_types.of_heading(heading, types) or declared
        if scopes[number] == "section" and declared is not None:
            node_id = f"{path}#{heading}" + (f"~{repeats[heading]}" if repeats[heading] > 1 else "")
            while node_id in nodes:  # A heading may itself end in `~2`.
                node_id += "~2"
            own_types = node_types.expand(declared) if declared else owner.types
            owner = nodes[node_id] = Node(node_id, path, number, section.line, heading, own_types, inactive)
        owners.append(owner)
    return Outline(tuple(nodes.values()), tuple(owners), tuple(scopes))
