"""Lists the conventions for stating edges. Each is a module with the three functions of `Convention`."""

from collections.abc import Callable, Iterable
from typing import Protocol

from mindnet.graph.conventions import discourse, joined_sections, records, typed_links
from mindnet.graph.outline import Outline
from mindnet.model.graph import Statement
from mindnet.vault.vault import Vault


class Convention(Protocol):
    def stated_in(self, vault: Vault, outline: Callable[[str], Outline], path: str) -> Iterable[Statement]:
        """Returns the edges that the note states, in document order."""

    def notes_with_edges_at(self, vault: Vault, path: str) -> Iterable[str]:
        """Returns at least every other note that states an edge at this file, or would if the file existed."""

    def notes_with_edge_types(self, vault: Vault, edge_types: frozenset[str]) -> Iterable[str]:
        """Returns at least every note that states an edge of one of these types."""


CONVENTIONS: tuple[Convention, ...] = (typed_links, records, joined_sections, discourse)
