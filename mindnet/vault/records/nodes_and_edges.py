"""What a decision record gives to the graph: a node for each of its parts, and edges to other notes."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING

from mindnet.model.graph import Node
from mindnet.model.note import Note
from mindnet.records.model import (
    CONSEQUENCES,
    CONTEXT,
    DEPENDS_ON,
    IN_PART,
    OPTIONS,
    SUPERSEDES,
    RecordRelation,
)
from mindnet.vault.records.log_edges import Target, entry_named_by, is_whole_log, linked_target
from mindnet.vault.state import VaultState

if TYPE_CHECKING:
    from mindnet.vault.records.catalogue import Record


# The type of the edge from each part to its record. None is a premise edge: a record does not rest on its own context.
_PART_EDGES = {CONTEXT: "solved_by", OPTIONS: "impacts", CONSEQUENCES: "caused_by"}


def part_nodes(record: Record, note: Note, owners: Sequence[Node], taken: Container[str]) -> Iterator[tuple[Node, str]]:
    """Yields a node for the context, the options and the consequences, each with the type of its edge to the record.

    `owners` has the node that each section belongs to, and `taken` the ids in use. A typed section stays as it is.
    """
    for kind, edge_type in _PART_EDGES.items():
        part = record.part(kind)
        if part and part.section and (whole := owners[part.section]).section == 0:
            heading = note.sections[part.section].heading
            if (node_id := f"{record.path}#{heading}") not in taken:
                node = whole._replace(id=node_id, section=part.section, line=part.line, heading=heading, types=(kind,))
                yield node, edge_type


def record_edges(vault: VaultState, record: Record) -> Iterator[tuple[RecordRelation, str, Target]]:
    """Yields each relation of the record with its edge type and its target, unless its link has its own type."""
    typed = {
        (link.line, link.column)
        for link in vault.note(record.path).links
        if link.type_labels and vault.links.resolve(record.path, link).dialect not in (None, "record")
    }
    stated = [
        (relation, target)
        for relation in record.parsed.relations
        if (relation.target.line, relation.target.column) not in typed
        if (target := _target_of(vault, record, relation))
    ]
    partial = {(relation.type, target) for relation, target in stated if relation.is_partial}
    for relation, target in stated:
        is_amendment = relation.type in IN_PART and _is_partial(vault, record, relation, target, partial)
        yield relation, IN_PART[relation.type] if is_amendment else relation.type, target
        if relation.also_depends:
            yield relation, DEPENDS_ON, target


def _target_of(vault: VaultState, record: Record, relation: RecordRelation) -> Target | None:
    """Returns the note or entry that a relation names, or None unless it names exactly one of this vault."""
    if relation.target.repository and not vault.setup.is_own_repository(relation.target.repository):
        return None
    if relation.target.link:
        return linked_target(vault, record.path, relation.target)
    named = record.collection.find(relation.target, record.path)
    return Target(named[0].path) if len(named) == 1 else entry_named_by(vault, record, relation.target)


def _is_partial(
    vault: VaultState, record: Record, relation: RecordRelation, target: Target, partial: set[tuple[str, Target]]
) -> bool:
    """Whether a supersession is only partial because one of the two records says so in another place.

    "Partly" in either record overrides a bare number. In the older record it overrides the newer one's link too.
    """
    if relation.type == SUPERSEDES and is_whole_log(vault, target):
        return True
    is_bare = relation.target.link is None
    if is_bare and (IN_PART[relation.type], target) in partial:
        return True
    other = vault.record(target.path)
    if other is None or not (is_bare or relation.type == SUPERSEDES):
        return False
    inverse = next(amendment for whole, amendment in IN_PART.items() if whole != relation.type)
    amendments = (said for said in other.parsed.relations if said.is_partial and said.type == inverse)
    return any(_target_of(vault, other, said) == Target(record.path) for said in amendments)
