"""Groups follow-up notes under their question, and reads the typed edges that they state."""

from collections.abc import Iterable
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.finding import Place
from mindnet.model.graph import Node
from mindnet.model.grouping import grouped
from mindnet.model.names import fold
from mindnet.vault.state import VaultState

DRAFT = "draft"
# Each type that the council reads, with its inverse, for vocabularies that do not declare the pair.
_INVERSES = {
    "part_of": "consists_of",
    "supports": "supported_by",
    "supported_by": "supports",
    "contradicts": "contradicts",
    "blocked_by": "blocks",
    "solves": "solved_by",
    "solved_by": "solves",
    "caused_by": "resulted_in",
    "based_on": "foundation_for",
    "derived_from": "source_of",
}


class FollowUp(NamedTuple):
    node: Node
    status: str | None
    is_finished: bool


class FollowUpGroup(NamedTuple):
    question: Node
    follow_ups: list[FollowUp]

    @property
    def nodes(self) -> list[Node]:
        return [follow_up.node for follow_up in self.follow_ups]

    @property
    def unfinished(self) -> list[FollowUp]:
        return [follow_up for follow_up in self.follow_ups if not follow_up.is_finished]


class CitedRelation(NamedTuple):
    """An edge from the note `subject` to `object`, with the place where it is written."""

    subject: Node
    relation: str
    object: Node
    place: Place


def cited_relations(graph: Graph, notes: Iterable[Node], relation: str) -> list[CitedRelation]:
    """Returns the edges of one type from these notes or their sections, once per pair, whichever end states it."""
    canonical = graph.vault.dictionary.vocabulary.canonical
    forward, backward = canonical(relation), canonical(_INVERSES[relation])
    found: dict[tuple[Node, Node], CitedRelation] = {}
    for note in notes:
        for node in graph.outline(note.file).nodes:
            for statement in sorted(graph.statements_at(node.id)):
                is_incoming = statement.target == node.id
                other = graph.node(statement.source if is_incoming else statement.target)
                if graph.type_seen_from(statement, node.id) == forward or (is_incoming and statement.type == backward):
                    place = Place(statement.file, statement.line, statement.column)
                    found.setdefault((note, other), CitedRelation(note, relation, other, place))
    return list(found.values())


def evidence_of(graph: Graph, note: Node) -> list[CitedRelation]:
    relations = ("supported_by", "based_on", "derived_from")
    return [found for relation in relations for found in cited_relations(graph, [note], relation)]


def follow_up_groups(graph: Graph) -> dict[str, FollowUpGroup]:
    """Maps each question's path to its follow-ups. Inactive follow-ups are left out, as they would never finish."""
    vault = graph.vault
    notes = [graph.node(path) for path in vault.notes.included_paths]
    by_id = grouped((fold(value), note.file) for note in notes for value in vault.note(note.file).values("id"))
    follow_ups: dict[str, list[FollowUp]] = {}
    for note in notes:
        parents = {citation.object.file for citation in cited_relations(graph, [note], "part_of")}
        parents.update(
            path for value in vault.note(note.file).values("parent_project_id") for path in by_id.get(fold(value), ())
        )
        for parent in () if note.inactive else parents - {note.file}:
            follow_ups.setdefault(parent, []).append(_follow_up(vault, note))
    return {path: FollowUpGroup(graph.node(path), follow_ups[path]) for path in sorted(follow_ups)}


def membership_fingerprint(graph: Graph, path: str) -> object:
    """Returns a value that changes whenever an edit of this note could change `follow_up_groups`."""
    vault = graph.vault
    if not vault.has_note(path):
        return ()
    note, words = vault.note(path), vault.dictionary.vocabulary
    types = {words.canonical("part_of"), words.canonical(_INVERSES["part_of"])}
    edges = {
        (statement.source, statement.type, statement.target)
        for node in graph.outline(path).nodes
        for statement in graph.statements_at(node.id)
        if statement.type in types or words.inverses.get(statement.type) in types
    }
    ids = note.values("id"), note.values("parent_project_id")
    return (edges, ids, note.names("status"), graph.node(path).inactive) if edges or any(ids) else ()


def _follow_up(vault: VaultState, note: Node) -> FollowUp:
    statuses = vault.note(note.file).names("status")
    final = [status for status in statuses if status in vault.settings.final_statuses]
    return FollowUp(note, next(iter(final or statuses), None), bool(final))
