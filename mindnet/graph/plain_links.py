"""The graph with an edge for each link that has no type, too. Only `export` uses it."""

from collections.abc import Iterator

from mindnet.graph.graph import Graph
from mindnet.model.graph import Statement

# No typed edge can have this name, since a hyphen in a type reads as an underscore.
PLAIN_LINK = "plain-link"


class GraphWithPlainLinks(Graph):
    def notes_with_edges_at(self, path: str) -> set[str]:
        return super().notes_with_edges_at(path) | self.vault.may_link_to(path)

    def _read_statements(self, path: str) -> list[Statement]:
        typed = super()._read_statements(path)
        # A convention may read a type into a link that was written without one.
        taken = {statement[:3] for statement in typed}
        plain = (found for found in self._plain_links(path) if found[:3] not in taken and found.source != found.target)
        return sorted([*typed, *plain])

    def _plain_links(self, path: str) -> Iterator[Statement]:
        here = self.outline(path)
        for resolved in self.vault.links(path):
            if resolved.type or not resolved.target or not self.vault.has_note(resolved.target):
                continue
            link, section = resolved.link, resolved.target_section or 0
            scope, there = here.scopes[link.section], self.outline(resolved.target)
            yield Statement(
                file=path,
                line=link.line,
                column=link.column,
                section=link.section,
                heading=self.vault.note(path).sections[link.section].heading if link.section else None,
                scope="note" if scope == "candidate" and self.include_candidates else scope,
                source=here.owners[link.section].id,
                type=PLAIN_LINK,
                spelled="",
                written=link.written,
                target=there.owners[section].id,
                target_file=resolved.target,
                target_section=section if there.scopes[section] == "section" else 0,
            )
