"""The one list of conventions. Each is a module with the three functions of `Convention`."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Protocol

from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.vault.vault import Vault


class Convention(Protocol):
    def stated_in(self, vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterable[Statement]:
        """The edges that the note states, in document order."""

    def notes_with_edges_at(self, vault: Vault, path: str) -> Iterable[str]:
        """At least every note that states an edge at this file, or would if the file were there."""

    def notes_with_edge_types(self, vault: Vault, edge_types: frozenset[str]) -> Iterable[str]:
        """At least every note that states an edge of one of these types."""


_MODULES = (
    "typed_links",
    "records",
    "joined_sections",
    "discourse",
)
CONVENTIONS: tuple[Convention, ...] = tuple(import_module(f"mindnet.graph.conventions.{name}") for name in _MODULES)
