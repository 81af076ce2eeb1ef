"""The parsed dictionary: vocabulary, roles, chain templates, profiles and schema. All names are normalized."""

from collections.abc import Mapping
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

WILDCARD = "any"
Origin: TypeAlias = Literal["cli", "settings", "vault", "builtin"]


class Vocabulary(NamedTuple):
    # Maps every edge type and alias to its canonical type.
    words: dict[str, str]
    # Maps every canonical type, in the file's order, to its inverse.
    inverses: dict[str, str | None]
    # Maps each type that has a table row to its line and description.
    rows: Mapping[str, tuple[int, str]] = {}

    def canonical(self, name: str) -> str:
        return self.words.get(name, name)

    def inverse(self, edge_type: str) -> str | None:
        return self.inverses.get(edge_type)

    def description(self, edge_type: str) -> str:
        return self.rows.get(edge_type, (0, ""))[1]

    def with_inverses(self, edge_types: tuple[str, ...]) -> frozenset[str]:
        return frozenset(edge_types) | {inverse for name in edge_types if (inverse := self.inverse(name))}


class Role(NamedTuple):
    edge_types: tuple[str, ...]
    causal: bool


class Slot(NamedTuple):
    id: str
    # Empty if a node of any type may fill the slot.
    node_types: tuple[str, ...]
    question: str | None = None
    # A chain counts as whole without this slot: always, or while one of the slots in `excused_by` is filled.
    excused: bool = False
    excused_by: tuple[int, ...] = ()

    def takes(self, types: tuple[str, ...]) -> bool:
        """Returns whether a node with these types may fill the slot."""
        return not self.node_types or any(name in self.node_types for name in types)


class TemplateLink(NamedTuple):
    source: int
    target: int
    # None if an edge of any type, in either direction, satisfies the link.
    edge_types: tuple[str, ...] | None

    def other_end(self, slot: int) -> int:
        return self.target if slot == self.source else self.source


class Template(NamedTuple):
    name: str
    slots: tuple[Slot, ...]
    links: tuple[TemplateLink, ...]
    description: str | None = None
    required_links: bool | None = None
    required_for: tuple[str, ...] = ()
    # Gaps are reported only for nodes in the `about` slots (all slots if empty), and only if `only_with` is filled.
    about: tuple[int, ...] = ()
    only_with: tuple[int, ...] = ()
    # Whether the template applies only to decision records.
    for_records: bool = False

    def links_at(self, slot: int) -> list[TemplateLink]:
        return [link for link in self.links if slot in (link.source, link.target)]

    def links_between(self, first: int, second: int) -> list[TemplateLink]:
        return [link for link in self.links_at(first) if link.other_end(first) == second]

    def slots_taking(self, types: tuple[str, ...]) -> tuple[int, ...]:
        """Returns the numbers of the slots that a node with these types may fill."""
        return tuple(number for number, slot in enumerate(self.slots) if slot.takes(types))

    def slot_number(self, slot_id: str | None) -> int:
        return [slot.id for slot in self.slots].index(slot_id or "")


class ProfileValues(NamedTuple):
    """A profile's settings, named as in chain_templates.yaml. Each is None if the file does not set it."""

    required_links: bool | None
    min_slots_filled_for_gap_findings: int | None
    min_score_for_gap_findings: int | None


class SchemaRow(NamedTuple):
    typical: tuple[str, ...]
    prohibited: tuple[str, ...]


class Provenance(NamedTuple):
    """Where a dictionary file came from, and the checksum of its text."""

    name: str
    origin: Origin
    sha256: str


class DirectedTypes(NamedTuple):
    """The edge types that express one relation (`based_on`), and the inverse types that express it backwards."""

    forward: frozenset[str] = frozenset()
    backward: frozenset[str] = frozenset()


class ReasonLists(NamedTuple):
    """The node types, edge types and statuses that determine what rests on what.

    Each field but the last holds the list of the same name under `reasons` in chain_roles.yaml.
    """

    fact_types: frozenset[str] = frozenset()
    finished_fact_types: frozenset[str] = frozenset()
    chosen_types: frozenset[str] = frozenset()
    reasoned_types: frozenset[str] = frozenset()
    premise_edges: DirectedTypes = DirectedTypes()
    cause_edges: DirectedTypes = DirectedTypes()
    remedy_edges: DirectedTypes = DirectedTypes()
    superseding_edges: DirectedTypes = DirectedTypes()
    amending_edges: DirectedTypes = DirectedTypes()
    disputing_edges: DirectedTypes = DirectedTypes()
    open_statuses: frozenset[str] = frozenset()
    void_statuses: frozenset[str] = frozenset()
    # The edge types for which mindnet knows whether they state a reason.
    understood_edges: frozenset[str] = frozenset()


class Dictionary(NamedTuple):
    vocabulary: Vocabulary
    roles: dict[str, Role]
    opposed: tuple[tuple[str, str], ...]
    # Groups of edge types that must not form a cycle.
    acyclic: tuple[frozenset[str], ...]
    # Maps each type whose edges are stored reversed to its inverse, under which they are stored.
    backward: dict[str, str]
    templates: tuple[Template, ...]
    profiles: dict[str, ProfileValues]
    default_required_links: bool | None
    schema: dict[tuple[str, str], SchemaRow]
    sources: dict[str, Provenance]
    notices: tuple[str, ...]
    ignored_keys: tuple[str, ...]
    reasons: ReasonLists = ReasonLists()

    @property
    def template_types(self) -> frozenset[str]:
        """The edge types that can satisfy a link of some template, with their inverses."""
        links = (link for template in self.templates for link in template.links)
        return self.vocabulary.with_inverses(tuple(name for link in links for name in link.edge_types or ()))

    def schema_row(self, source_types: tuple[str, ...], target_types: tuple[str, ...]) -> SchemaRow | None:
        """Returns the most specific schema row for an edge between these node types, or None.

        A row that names the source's type wins over one that names only the target's.
        """
        for sources in (source_types, (WILDCARD,)):
            for pair in (*product(sources, target_types), *product(sources, (WILDCARD,))):
                if row := self.schema.get(pair):
                    return row
        return None
