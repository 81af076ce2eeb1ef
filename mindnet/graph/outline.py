"""Divides a note into nodes: which node each section belongs to, and what scope its links have."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from mindnet.graph.node_types import NodeTypes
from mindnet.graph.status import Status, status_of
from mindnet.model.graph import UNKNOWN_TYPE, Node, Scope
from mindnet.model.names import heading_name
from mindnet.model.note import Note, Section
from mindnet.vault.config.setup import Setup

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
    status: Status | None
    # The sections that are joined to the note, each with the type of the edge that leads there.
    joins: tuple[tuple[Node, str], ...] = ()


@lru_cache(maxsize=4096)
def zone_of(heading: str) -> Scope | None:
    return _ZONES.get(heading_name(heading))


def outline_of(path: str, note: Note, node_types: NodeTypes, setup: Setup, also: tuple[str, ...] = ()) -> Outline:
    """The note has the types `also` besides those that it states."""
    sections, title = note.sections, note.title
    declared = sections[0].declared_types or (sections[title].declared_types if title else None)
    types = node_types.expand(declared) if declared else node_types.of_note(path, note)
    if also:
        types = tuple(dict.fromkeys(name for name in (*types, *also) if name != UNKNOWN_TYPE))
    status = status_of(note, setup.settings.inactive_statuses)
    statuses = status.names if status else ()
    inactive = next(filter(setup.settings.inactive_statuses.__contains__, statuses), None)
    own_word = None
    # A retired decision has fallen, and a retired person has not.
    if not inactive and not setup.slot_types.isdisjoint(types):
        word = next(filter(setup.inactive_synonyms.__contains__, statuses), None)
        if word and (status := status_of(note, (word,))):
            inactive, own_word = setup.inactive_synonyms[word], status.text
            statuses = (*statuses, inactive)
    whole = Node(path, path, 0, 1, None, types, inactive, statuses, own_word=own_word)
    scopes, typed_headings = _scopes(sections, title), node_types.headings_in(types)
    if not typed_headings and all(section.declared_types is None for section in sections):
        return Outline((whole,), (whole,) * len(sections), scopes, status)
    nodes, owners = {path: whole}, [whole]
    repeats: Counter[str] = Counter()
    joins: list[tuple[Node, str]] = []
    for number, section in enumerate(sections[1:], 1):
        heading = section.heading
        repeats[heading] += 1
        owner = owners[section.parent] if scopes[number] == "section" else whole
        declared = section.declared_types or typed_headings.get(heading_name(heading), section.declared_types)
        if scopes[number] == "section" and declared is not None:
            node_id = f"{path}#{heading}" + (f"~{repeats[heading]}" if repeats[heading] > 1 else "")
            while node_id in nodes:  # A heading may itself end in `~2`.
                node_id += "~2"
            own_types = node_types.expand(declared) if declared else owner.types
            owner = nodes[node_id] = whole._replace(
                id=node_id, section=number, line=section.line, heading=heading, types=own_types
            )
            if heading_name(heading) in typed_headings:
                joins += [(owner, edge_type) for edge_type in node_types.joining(declared)]
        owners.append(owner)
    return Outline(tuple(nodes.values()), tuple(owners), scopes, status, tuple(joins))


def _scopes(sections: tuple[Section, ...], title: int | None) -> tuple[Scope, ...]:
    """The title stands for the note, so a note that is titled "Candidates" is no zone."""
    first = (title or 0) + 1
    scopes: list[Scope] = ["note"] * first
    for section in sections[first:]:
        around = scopes[section.parent] if section.parent >= first else "section"
        scopes.append(around if around == "candidate" else zone_of(section.heading) or around)
    return tuple(scopes)
