"""Divides a note into nodes, and gives each section its node, its status and the scope of its links."""

from collections import Counter
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from mindnet.graph.node_types import NodeTypes
from mindnet.graph.statuses import Status, note_status_fields, with_record_status, with_status
from mindnet.model.graph import UNKNOWN_TYPE, Node, Scope
from mindnet.model.grouping import grouped
from mindnet.model.names import heading_name
from mindnet.model.note import Field, Note, Section
from mindnet.model.wording import clipped
from mindnet.records.model import CONSEQUENCES, CONTEXT, DECISION, OPTIONS
from mindnet.vault.state import VaultState

_NOTE_ZONES = (
    "note_verbindungen note_links relations relationen smart_edges global_links globale_verbindungen"
    " note_level_relations"
)
_CANDIDATE_ZONES = "kandidaten candidates edge_pool unzugeordnete_kanten"
_ZONES: dict[str, Scope] = dict.fromkeys(_NOTE_ZONES.split(), "note")
_ZONES |= dict.fromkeys(_CANDIDATE_ZONES.split(), "candidate")
# The type of the edge from each part to its record. None is a premise edge: a record does not rest on its own context.
_PART_EDGES = {CONTEXT: "solved_by", OPTIONS: "impacts", CONSEQUENCES: "caused_by"}


class Outline(NamedTuple):
    """The nodes of one note, with their sections and statuses. The first node is the note itself."""

    nodes: tuple[Node, ...]
    # For each section, the node that it belongs to and the scope of its links.
    owners: tuple[Node, ...]
    scopes: tuple[Scope, ...]
    # By node id, the status that is written for that very node, and the one that holds for it.
    own_statuses: dict[str, Status]
    statuses: dict[str, Status]
    # Each node whose status field or banner names a successor, with that field.
    replaced: tuple[tuple[Node, Field], ...]
    # The sections that are joined to the note, each with the type of the edge that leads there.
    joins: tuple[tuple[Node, str], ...] = ()
    # The ids of a record's context, options and consequences.
    parts: frozenset[str] = frozenset()

    @property
    def status(self) -> Status | None:
        """The status of the note as a whole."""
        return self.statuses.get(self.nodes[0].id)

    @property
    def listed_nodes(self) -> list[Node]:
        """The nodes without a record's context, options and consequences, which are not listed on their own."""
        return [node for node in self.nodes if node.id not in self.parts]

    def status_of(self, node: Node) -> Status | None:
        """Returns the status that applies to the node.

        A section inherits the enclosing node's status if it states none, or if only the enclosing node's is inactive.
        """
        return self.status if node.id in self.parts else self.statuses.get(node.id)


@lru_cache(maxsize=4096)
def zone_of(heading: str) -> Scope | None:
    """Returns the scope of the links under a special heading such as "Relations" or "Candidates", else None.

    Scope "note" makes them edges of the whole note, and "candidate" keeps them out of the graph.
    """
    return _ZONES.get(heading_name(heading))


def outline_of(vault: VaultState, path: str, node_types: NodeTypes) -> Outline:
    """Divides a note into nodes: the note itself, each typed section, a record's parts and a log's entries."""
    note, record = vault.note(path), vault.record(path)
    sections, title = note.sections, note.title
    types = _note_types(path, note, title, node_types)
    if record:
        types = tuple(dict.fromkeys(name for name in (*types, DECISION) if name != UNKNOWN_TYPE))
    scopes = _scopes(sections, title)
    entries = log.by_section if (log := vault.logs.get(path)) else {}
    scopes = _within_entries(scopes, sections, entries) if entries else scopes
    declared_types = _declared_types(note, scopes, types, node_types, entries)
    note_fields = note_status_fields(note, declared_types) if note.fields else []
    whole, status = _note_node(vault, path, types, note_fields)
    own_statuses = {path: status} if status else {}
    replaced = [(whole, field) for field in note_fields if field.successors]
    if not record and not declared_types:
        return Outline((whole,), (whole,) * len(sections), scopes, own_statuses, own_statuses, tuple(replaced))
    nodes, owners, statuses = {path: whole}, [whole], own_statuses.copy()
    status_fields = grouped((field.section, field) for field in note.fields if field.key == "status")
    repeats: Counter[str] = Counter()
    joins: list[tuple[Node, str]] = []
    for number, section in enumerate(sections[1:], 1):
        heading = section.heading
        repeats[heading] += 1
        owner = owners[section.parent] if scopes[number] == "section" else whole
        if (declared := declared_types.get(number)) is not None:
            node_id = f"{path}#{heading}" + (f"~{repeats[heading]}" if repeats[heading] > 1 else "")
            while node_id in nodes:  # A heading may itself end in `~2`.
                node_id += "~2"
            own_types = node_types.expand(declared) if declared else owner.types
            # An entry is a record of its own, even below another entry.
            entry = entries.get(number)
            around = whole if entry else owner
            node = around._replace(id=node_id, section=number, line=section.line, heading=heading, types=own_types)
            node = node._replace(is_record=bool(entry), is_entry=bool(entry), entry_id="", entry_title="")
            if entry and entry.has_prefix:
                node = node._replace(entry_id=entry.id, entry_title=clipped(entry.title, 60))
            if entry:
                stated, own = with_record_status(node, entry.status, None, vault.setup)
            else:
                fields = status_fields.get(number, [])
                stated, own = with_status(node, fields, vault.setup)
                replaced += [(node, field) for field in fields if field.successors]
            if own:
                own_statuses[node_id] = own
            if own and (stated.inactive or not around.inactive):
                node, statuses[node_id] = stated, own
            elif around.id in statuses:
                statuses[node_id] = statuses[around.id]
            owner = nodes[node_id] = node
            if node_types.of_heading(heading, types):
                joins += [(owner, edge_type) for edge_type in node_types.edge_types_to_note(declared)]
        owners.append(owner)
    # A record's part owns no section, so the edges written in it stay the record's.
    parts = [(part, edge_type) for part, edge_type in _part_nodes(vault, path, owners) if part.id not in nodes]
    in_order = sorted([*nodes.values(), *(part for part, _ in parts)], key=lambda node: node.section)
    part_ids = frozenset(part.id for part, _ in parts)
    return Outline(
        tuple(in_order), tuple(owners), scopes, own_statuses, statuses, tuple(replaced), (*joins, *parts), part_ids
    )


def _part_nodes(vault: VaultState, path: str, owners: list[Node]) -> Iterator[tuple[Node, str]]:
    """Yields a node for a record's context, options and consequences, each with the type of its edge to the record.

    `owners` has the node that each section belongs to. A typed section stays as it is.
    """
    record = vault.record(path)
    for kind, edge_type in _PART_EDGES.items():
        if record and (part := record.part(kind)) and part.section and (whole := owners[part.section]).section == 0:
            heading = vault.note(path).sections[part.section].heading
            node = whole._replace(id=f"{path}#{heading}", section=part.section, line=part.line, heading=heading)
            yield node._replace(types=(kind,)), edge_type


def _note_types(path: str, note: Note, title: int | None, node_types: NodeTypes) -> tuple[str, ...]:
    declared = note.sections[0].declared_types or (note.sections[title].declared_types if title else None)
    return node_types.expand(declared) if declared else node_types.of_note(path, note)


def _declared_types(
    note: Note, scopes: tuple[Scope, ...], note_types: tuple[str, ...], node_types: NodeTypes, entries: Container[int]
) -> dict[int, tuple[str, ...]]:
    """Maps the number of each section that is a node to the types that its callout, its heading or its log gives it."""
    found = {}
    for number, section in enumerate(note.sections):
        if scopes[number] == "section":
            declared = section.declared_types or node_types.of_heading(section.heading, note_types)
            declared = (*declared, DECISION) if number in entries else declared
            if declared or section.declared_types is not None:
                found[number] = declared
    return found


def _note_node(vault: VaultState, path: str, types: tuple[str, ...], fields: list[Field]) -> tuple[Node, Status | None]:
    """Returns the node for the note as a whole, and the note's status. `fields` are those that state it."""
    record = vault.record(path)
    node = Node(path, path, 0, 1, None, types, None, (), bool(record))
    node, stated = with_status(node, fields, vault.setup) if fields else (node, None)
    return with_record_status(node, record.parsed.status, stated, vault.setup) if record else (node, stated)


def _scopes(sections: tuple[Section, ...], title: int | None) -> tuple[Scope, ...]:
    """Returns the scope of each section's links. The title has no special meaning, even if it is "Candidates"."""
    first = (title or 0) + 1
    scopes: list[Scope] = ["note"] * first
    for section in sections[first:]:
        around = scopes[section.parent] if section.parent >= first else "section"
        scopes.append(around if around == "candidate" else zone_of(section.heading) or around)
    return tuple(scopes)


def _within_entries(
    scopes: tuple[Scope, ...], sections: tuple[Section, ...], entries: Container[int]
) -> tuple[Scope, ...]:
    """Returns the scopes of a log, in which a heading such as "Relations" inside an entry belongs to that entry."""
    inside = {0: False}
    for number, section in enumerate(sections[1:], 1):
        inside[number] = number in entries or (inside[section.parent] and scopes[number] != "candidate")
    return tuple("section" if inside[number] else scope for number, scope in enumerate(scopes))
