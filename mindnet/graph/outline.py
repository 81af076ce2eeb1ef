"""Divides a note into nodes: which node each section belongs to, and what scope its links have."""

from collections import Counter
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from mindnet.graph.node_types import NodeTypes
from mindnet.model.graph import UNKNOWN_TYPE, Node, Scope
from mindnet.model.names import heading_name
from mindnet.model.note import Section
from mindnet.model.status import Status, status_of
from mindnet.records.model import DECISION
from mindnet.vault.records.nodes_and_edges import part_nodes, record_status
from mindnet.vault.state import VaultState

_NOTE_ZONES = (
    "note_verbindungen note_links relations relationen smart_edges global_links globale_verbindungen"
    " note_level_relations"
)
_CANDIDATE_ZONES = "kandidaten candidates edge_pool unzugeordnete_kanten"
_ZONES: dict[str, Scope] = dict.fromkeys(_NOTE_ZONES.split(), "note")
_ZONES |= dict.fromkeys(_CANDIDATE_ZONES.split(), "candidate")


class Outline(NamedTuple):
    """The nodes of one note. The first is the note itself."""

    nodes: tuple[Node, ...]
    # For each section, the node that it belongs to and the scope of its links.
    owners: tuple[Node, ...]
    scopes: tuple[Scope, ...]
    status: Status | None
    # The sections that are joined to the note, each with the type of the edge that leads there.
    joins: tuple[tuple[Node, str], ...] = ()


@lru_cache(maxsize=4096)
def zone_of(heading: str) -> Scope | None:
    """Returns the scope that a special heading such as "Relations" or "Candidates" gives the links below it."""
    return _ZONES.get(heading_name(heading))


def outline_of(vault: VaultState, path: str, node_types: NodeTypes) -> Outline:
    """Divides a note into nodes: the note itself, each typed section, a record's parts and a log's entries."""
    note, record = vault.note(path), vault.record(path)
    sections, (whole, status) = note.sections, _note_node(vault, path, node_types)
    scopes, typed_headings = _scopes(sections, note.title), node_types.headings_in(whole.types)
    entries = log.by_section if (log := vault.logs.get(path)) else {}
    scopes = _within_entries(scopes, sections, entries) if entries else scopes
    if not (record or entries or typed_headings) and all(section.declared_types is None for section in sections):
        return Outline((whole,), (whole,) * len(sections), scopes, status)
    nodes, owners = {path: whole}, [whole]
    repeats: Counter[str] = Counter()
    joins: list[tuple[Node, str]] = []
    own_statuses: dict[str, Status] = {}
    for number, section in enumerate(sections[1:], 1):
        heading = section.heading
        repeats[heading] += 1
        owner = owners[section.parent] if scopes[number] == "section" else whole
        declared = section.declared_types or typed_headings.get(heading_name(heading), section.declared_types)
        if entry := entries.get(number):
            declared = (*(declared or ()), DECISION)
        if scopes[number] == "section" and declared is not None:
            node_id = f"{path}#{heading}" + (f"~{repeats[heading]}" if repeats[heading] > 1 else "")
            while node_id in nodes:  # A heading may itself end in `~2`.
                node_id += "~2"
            own_types = node_types.expand(declared) if declared else owner.types
            owner = nodes[node_id] = whole._replace(
                id=node_id, section=number, line=section.line, heading=heading, types=own_types, is_record=False
            )
            owner = nodes[node_id] = owner._replace(is_record=bool(entry), is_entry=bool(entry))
            if entry and (own := record_status(entry.status, None, ())):
                own_statuses[node_id] = own
                inactive = next(filter(vault.settings.inactive_statuses.__contains__, own.names), None)
                owner = nodes[node_id] = owner._replace(
                    inactive=inactive, statuses=own.names, own_word=inactive and own.text
                )
            if heading_name(heading) in typed_headings:
                joins += [(owner, edge_type) for edge_type in node_types.edge_types_to_note(declared)]
        owners.append(owner)
    # A record's part owns no section, so the edges written in it stay the record's.
    parts = list(part_nodes(record, note, owners, nodes)) if record else []
    in_order = sorted([*nodes.values(), *(part for part, _ in parts)], key=lambda node: node.section)
    return Outline(tuple(in_order), tuple(owners), scopes, status, (*joins, *parts))


def _note_node(vault: VaultState, path: str, node_types: NodeTypes) -> tuple[Node, Status | None]:
    """Returns the node for the note as a whole, and the note's status."""
    note, record, setup = vault.note(path), vault.record(path), vault.setup
    declared = note.sections[0].declared_types or (note.sections[note.title].declared_types if note.title else None)
    types = node_types.expand(declared) if declared else node_types.of_note(path, note)
    if record:
        types = tuple(dict.fromkeys(name for name in (*types, DECISION) if name != UNKNOWN_TYPE))
    inactive_statuses = setup.settings.inactive_statuses
    status = status_of(note, inactive_statuses)
    statuses, own_word = status.names if status else (), None
    # A synonym counts only for a type that fills slots: a retired decision has fallen, but a retired person has not.
    if set(statuses).isdisjoint(inactive_statuses) and not setup.slot_types.isdisjoint(types):
        word = next(filter(setup.inactive_synonyms.__contains__, statuses), None)
        if word and (status := status_of(note, (word,))):
            statuses, own_word = (*statuses, setup.inactive_synonyms[word]), status.text
    if record:
        in_property, status = status, record_status(record.parsed.status, status, inactive_statuses)
        statuses = status.names if status else ()
        own_word = status.text if status and status is not in_property else None
    inactive = next(filter(inactive_statuses.__contains__, statuses), None)
    return Node(path, path, 0, 1, None, types, inactive, statuses, bool(record), inactive and own_word), status


def _within_entries(
    scopes: tuple[Scope, ...], sections: tuple[Section, ...], entries: Container[int]
) -> tuple[Scope, ...]:
    """Returns the scopes of a log, in which a heading such as "Relations" inside an entry belongs to that entry."""
    inside = {0: False}
    for number, section in enumerate(sections[1:], 1):
        inside[number] = number in entries or (inside[section.parent] and scopes[number] != "candidate")
    return tuple("section" if inside[number] else scope for number, scope in enumerate(scopes))


def _scopes(sections: tuple[Section, ...], title: int | None) -> tuple[Scope, ...]:
    """Returns the scope of each section's links. The title has no special meaning, even if it is "Candidates"."""
    first = (title or 0) + 1
    scopes: list[Scope] = ["note"] * first
    for section in sections[first:]:
        around = scopes[section.parent] if section.parent >= first else "section"
        scopes.append(around if around == "candidate" else zone_of(section.heading) or around)
    return tuple(scopes)
