"""What the dictionary files say, with all names in their compared form."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.reason_lists import ReasonLists

WILDCARD = "any"
Origin: TypeAlias = Literal["cli", "settings", "vault", "builtin"]


class Vocabulary(NamedTuple):
    # Every type and alias to its canonical type.
    words: dict[str, str]
    # Every canonical type, in the file's order, to its inverse.
    inverses: dict[str, str | None]
    # Each type that has a row, to its line and its description.
    rows: Mapping[str, tuple[int, str]] = {}

    def canonical(self, name: str) -> str:
        return self.words.get(name, name)

    def inverse(self, edge_type: str) -> str | None:
        return self.inverses.get(edge_type)

    def with_inverses(self, edge_types: tuple[str, ...]) -> frozenset[str]:
        return frozenset(edge_types) | {inverse for name in edge_types if (inverse := self.inverse(name))}


class Role(NamedTuple):
    edge_types: tuple[str, ...]
    causal: bool


class Slot(NamedTuple):
    id: str
    # Empty where any node will do.
    node_types: tuple[str, ...]
    question: str | None = None
    # A chain is whole without it: always, or while one of these slots is filled.
    excused: bool = False
    excused_by: tuple[int, ...] = ()

    def takes(self, types: tuple[str, ...]) -> bool:
        return not self.node_types or any(name in self.node_types for name in types)


class TemplateLink(NamedTuple):
    source: int
    target: int
    # None where any edge in either direction will do.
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
    # The slots whose nodes it speaks for, and those without which it asks nothing. With no `about` it asks everyone.
    about: tuple[int, ...] = ()
    only_with: tuple[int, ...] = ()
    # Only decision records are matched with it.
    for_records: bool = False

    def links_at(self, slot: int) -> list[TemplateLink]:
        return [link for link in self.links if slot in (link.source, link.target)]

    def links_between(self, first: int, second: int) -> list[TemplateLink]:
        return [link for link in self.links_at(first) if link.other_end(first) == second]

    def slot_number(self, slot_id: str | None) -> int:
        return [slot.id for slot in self.slots].index(slot_id or "")


class ProfileValues(NamedTuple):
    """The fields are named as in the file. None where the file does not set one."""

    required_links: bool | None
    min_slots_filled_for_gap_findings: int | None
    min_score_for_gap_findings: int | None


class SchemaRow(NamedTuple):
    typical: tuple[str, ...]
    prohibited: tuple[str, ...]


class Provenance(NamedTuple):
    name: str
    origin: Origin
    sha256: str


class Dictionary(NamedTuple):
    vocabulary: Vocabulary
    roles: dict[str, Role]
    opposed: tuple[tuple[str, str], ...]
    # Sets of types within which no circle may form.
    acyclic: tuple[frozenset[str], ...]
    # Types that are turned around when they become edges, each to its forward inverse.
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
        """The edge types that can satisfy some template's link, in either direction."""
        links = (link for template in self.templates for link in template.links)
        return self.vocabulary.with_inverses(tuple(name for link in links for name in link.edge_types or ()))

    def schema_row(self, source_types: tuple[str, ...], target_types: tuple[str, ...]) -> SchemaRow | None:
        """The most specific row. A named source outranks a named target."""
        for sources in (source_types, (WILDCARD,)):
            for source in sources:
                for target in target_types:
                    if row := self.schema.get((source, target)):
                        return row
            for source in sources:
                if row := self.schema.get((source, WILDCARD)):
                    return row
        return None
