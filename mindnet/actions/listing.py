"""Plain listings of what mindnet reads: a note's sections, and links."""

from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError
from mindnet.model.graph import Node, ResolvedLink, Scope
from mindnet.model.note import Section
from mindnet.vault.naming import find_note
from mindnet.vault.vault import Vault


class SectionRow(NamedTuple):
    number: int
    section: Section
    node: Node
    scope: Scope


def list_sections(vault: Vault, given: str) -> list[SectionRow]:
    path, _ = find_note(vault, given)
    sections, outline = vault.note(path).sections, Graph(vault).outline(path)
    return [
        SectionRow(number, *row)
        for number, row in enumerate(zip(sections, outline.owners, outline.scopes, strict=True))
    ]


def list_links(vault: Vault, given: str | None, *, incoming: bool) -> list[ResolvedLink]:
    if given is None:
        if incoming:
            raise MindnetError("--incoming lists the links to one note. Name the note.")
        return [link for path in vault.included_paths for link in vault.links(path)]
    path, _ = find_note(vault, given)
    return vault.links_to(path) if incoming else vault.links(path)
