"""A graph in which links without a type are edges too, for `export`."""

from collections.abc import Iterable

from mindnet.graph.edge_sources import link_statement
from mindnet.graph.graph import Graph
from mindnet.model.graph import Statement

# No typed edge can have this name, since a hyphen in a type reads as an underscore.
PLAIN_LINK = "plain-link"


class GraphWithPlainLinks(Graph):
    def notes_with_edges(self) -> Iterable[str]:
        return self.vault.notes.included_paths

    def notes_with_edges_at(self, path: str) -> set[str]:
        return super().notes_with_edges_at(path) | self.vault.notes.may_link_to(path)

    def _read_statements(self, path: str) -> list[Statement]:
        typed = super()._read_statements(path)
        # Another source of edges may read a type into a link that was written without one.
        taken = {(statement.file, statement.line, statement.column) for statement in typed}
        links = (found for found in self.vault.links.outgoing(path) if not found.type)
        untyped = (found for found in links if (path, found.link.line, found.link.column) not in taken)
        plain = (link_statement(self.vault, self.outline, found._replace(type=PLAIN_LINK)) for found in untyped)
        return sorted([*typed, *self._that_count(found._replace(spelled="") for found in plain if found)])
