"""Joins the types and relations of the Discourse Graphs plugin to the notes that hold their ids."""

from collections import Counter
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from mindnet.index.store import digest
from mindnet.model.grouping import grouped
from mindnet.model.names import as_name
from mindnet.model.note import DISCOURSE_ID, Note
from mindnet.model.settings import TypeRule
from mindnet.vault.notes import VaultNotes
from mindnet.vault.plugins.discourse_files import DiscoursePlugin, DiscourseRelation, RelationType

_TYPE_KEY = "nodetypeid"
# A note imported from another vault is also known by the id in this property.
_IMPORTED_KEY = "importedfromrid"
# The node and edge types for the plugin's default names. They do not apply in other vaults.
_NODE_TYPES = {"conclusion": "claim", "evidence": "observation", "result": "observation"}
_LABELS = {"opposes": "contradicts", "addresses": "solves"}


class JoinedRelation(NamedTuple):
    relation: DiscourseRelation
    source: str
    type: str
    destination: str


def type_rules(plugin: DiscoursePlugin, own_rules: tuple[TypeRule, ...]) -> tuple[TypeRule, ...]:
    """Returns the rules that give notes the plugin's node types. The user's own rules override the default meanings."""
    renamed = {name for rule in own_rules for name in rule.types}
    return tuple(
        TypeRule(node_type, (), (), (), ((_TYPE_KEY, type_id),), ())
        for type_id, name in plugin.node_types.items()
        for node_type in dict.fromkeys([name if name in renamed else _NODE_TYPES.get(name, name), name])
    )


class Discourse:
    """Resolves the Discourse Graphs plugin's relations, whose ends are ids, to typed edges between notes."""

    def __init__(self, plugin: DiscoursePlugin, notes: VaultNotes) -> None:
        self.plugin, self._vocabulary = plugin, notes.setup.dictionary.vocabulary
        self.holders: dict[str, list[str]] = {}
        self._imported: dict[str, list[str]] = {}
        for path in sorted(filterfalse(notes.is_excluded, notes.mentioning("discourse", ""))):
            for key, table in ((DISCOURSE_ID, self.holders), (_IMPORTED_KEY, self._imported)):
                for value in notes.get(path).values(key)[:1]:
                    table.setdefault(value, []).append(path)
        self.joined: list[JoinedRelation] = []
        for relation in plugin.relations:
            sources, destinations = self.notes_with(relation.source), self.notes_with(relation.destination)
            if len(sources) == len(destinations) == 1:
                edge_type = self._edge_type(relation.type)
                self.joined.append(JoinedRelation(relation, sources[0], edge_type, destinations[0]))
        self.leaving = grouped((joined.source, joined) for joined in self.joined)
        self.reaching = grouped((joined.destination, joined) for joined in self.joined)

    @cached_property
    def identity(self) -> bytes:
        """A hash of the resolved relations and the duplicate ids, for invalidating cached findings.

        It is needed because editing the id in one note can change an edge between two other notes.
        """
        shared = [(value, holders) for value, holders in self.holders.items() if len(holders) > 1]
        return digest(ascii((self.joined, shared)).encode())

    def notes_with(self, end: str) -> list[str]:
        """Returns the notes that have the id `end`, which is one end of a relation. It may be a URL ending in an id."""
        return self._imported.get(end) or self.holders.get(end) or self.holders.get(end.rpartition("/")[2], [])

    def outcomes(self) -> Counter[str]:
        """Counts the plugin's relations by whether they become an edge, for `doctor`.

        "joined" ones do. A "tentative" one awaits the user's confirmation. "gone" means that no note has the id of one
        of its two ends, and "shared" that several notes have.
        """

        def outcome(relation: DiscourseRelation) -> str:
            holders = {len(self.notes_with(end)) for end in (relation.source, relation.destination)}
            if holders == {1}:
                return "joined" if relation.is_accepted else "tentative"
            return "gone" if 0 in holders else "shared"

        return Counter(map(outcome, self.plugin.relations))

    def shares_its_id(self, note: Note) -> bool:
        return any(len(self.holders.get(value, ())) > 1 for value in note.values(DISCOURSE_ID)[:1])

    def has_node(self, note: Note) -> bool:
        """Whether the note has one of the plugin's node types."""
        return any(type_id in self.plugin.node_types for type_id in note.names(_TYPE_KEY))

    def type_of_property(self, key: str, note: Note, target: Note | None) -> str | None:
        """Returns the edge type of a relation that an early version of the plugin stored as a property.

        It wrote the property into both notes, so the direction has to be inferred from their node types.
        """
        source, destination = (next(iter(end.names(_TYPE_KEY)), "") if end else "" for end in (note, target))
        edge_type, triples = self._edge_type(self.plugin.relation_types[key]), self.plugin.triples
        runs_forward, runs_back = (source, key, destination) in triples, (destination, key, source) in triples
        inverse = self._vocabulary.inverse(edge_type)
        if runs_forward != runs_back or inverse == edge_type:
            return edge_type if runs_forward else inverse
        return self._vocabulary.canonical("related_to")

    def _edge_type(self, names: RelationType) -> str:
        if known := self._known(names.label):
            return known
        opposite = self._known(names.complement)
        return (opposite and self._vocabulary.inverse(opposite)) or as_name(names.label)

    def _known(self, label: str) -> str | None:
        name, words = as_name(label), self._vocabulary.words
        return words.get(name) or words.get(name.removeprefix("is_")) or words.get(_LABELS.get(name, ""))
