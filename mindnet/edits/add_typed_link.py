"""Proposes edits that write an edge as a typed link, in the dialect of its note or else of the vault."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from mindnet.edits.insert_line import edge_places, paragraph_edit
from mindnet.edits.lines import (
    Part,
    bullet_of,
    indent_of,
    is_property_line,
    key_line_of,
    last_line_of,
    line_after,
    link_part,
    new_property,
)
from mindnet.edits.link_style import NoteStyle
from mindnet.edits.note_in_memory import Draft
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import end_of_own_text
from mindnet.model.graph import Node, ResolvedLink
from mindnet.model.names import as_name
from mindnet.model.note import EXPLICIT_DIALECTS, Dialect
from mindnet.text.edits import Edit
from mindnet.vault.state import VaultState

# The vault's commonest dialect is counted in this many notes at most.
_SAMPLE = 200
# A note with such a property is a board or a drawing, whose text its plugin writes.
_PLUGIN_NOTES = frozenset(map(as_name, ("kanban-plugin", "excalidraw-plugin")))
_EMPTY_VALUE = re.compile(r"""[ \t]*+(?:\[ *\]|""|''|~|null)?[ \t]*+""")


class TypedLinkWriter:
    """Proposes edits that add one edge to its source's note as a typed link.

    `target.section` may be a heading inside the target node, to link to that heading.
    """

    def __init__(self, graph: Graph, draft: Draft, source: Node, spelled: str, target: Node) -> None:
        self._graph, self._draft, self._source, self._target = graph, draft, source, target
        self._vault, self._style = graph.vault, NoteStyle(graph.vault, source.file)
        self._type = graph.vault.dictionary.vocabulary.canonical(as_name(spelled))
        self._edges = _known_edges(graph.vault, source.file)
        same = [edge.spelled for edge in self._edges if edge.type == self._type and edge.spelled]
        self._spelled = same[-1] if same else as_name(spelled)
        self._link = self._style.link(target.file, target.section)

    @property
    def line(self) -> str | None:
        """The edge as a line for the user to add by hand, or None if no link from this note can reach the target."""
        return self._style.edge(self._spelled, self._target)

    def attempts(self) -> Iterator[Edit]:
        """Yields alternative edits that add the edge, the best first."""
        if not self._link:
            return
        yield from self._in_empty_field(self._link)
        owners = self._graph.outline(self._source.file).owners
        places = edge_places(self._draft, self._source, end_of_own_text(self._graph, self._source))
        for dialect in self._dialects():
            edges = (edge for edge in self._edges if edge.dialect == dialect)
            own = [edge for edge in edges if owners[edge.link.section].id == self._source.id]
            own.sort(key=lambda edge: edge.type == self._type)
            if dialect == "property":
                yield from self._in_properties(self._link, own[-1] if own else None)
            elif text := self._text(dialect, self._link):
                if own:
                    yield from self._beside(own[-1], text, self._link)
                yield from (paragraph_edit(self._draft, text, line) for line in places)

    def _dialects(self) -> Iterator[Dialect]:
        """Yields the note's dialects, or else the vault's, the commonest first. A section cannot use properties."""
        is_note = self._source.id == self._source.file

        def ranked(edges: Iterable[ResolvedLink]) -> list[Dialect]:
            counts = Counter(edge.dialect for edge in edges if edge.dialect and (is_note or edge.dialect != "property"))
            return [dialect for dialect, _ in counts.most_common()]

        if is_note and not _PLUGIN_NOTES.isdisjoint(self._draft.note.properties):
            yield "property"
        own = ranked(edge for edge in self._edges if edge.type == self._type) + ranked(self._edges)
        yield from dict.fromkeys([*(own or ranked(_sample_of_edges(self._vault))), "callout"])

    def _text(self, dialect: Dialect, link: str) -> str | None:
        name, target = as_name(self._spelled), self._style.wiki_target(self._target.file, self._target.section)
        return {
            "callout": f"> [!edge] {self._spelled}: {link}",
            "field": f"{self._spelled}:: {link}",
            "list": f"- {name} {link}",
            "rel": target and f"[[rel:{name}|{target}]]",
            "alias": target and f"[[{target}|{target.rpartition('/')[2]} @{name}]]",
        }.get(dialect)

    def _beside(self, edge: ResolvedLink, text: str, link: str) -> Iterator[Edit]:
        """Yields edits that put the new edge on a line after an existing edge, unless that one is in a sentence."""
        draft, part = self._draft, link_part(self._draft, edge.link)
        bullet, end = bullet_of(part.before), last_line_of(draft, part.line)
        is_item = bool(bullet.strip(" \t>"))
        if edge.dialect == "callout":
            if edge.type == self._type and part.before == bullet:
                yield line_after(draft, end if is_item else part.line, bullet + link)
            quote = (at for at in range(end, len(draft.lines)) if not draft.lines[at].startswith(">"))
            yield paragraph_edit(draft, text, next(quote, len(draft.lines)))
            return
        label = part.before.removeprefix(bullet).partition("[")[0]
        if as_name(label.replace(":", "").replace('"', "")) not in ("", as_name(edge.spelled or "")):
            return
        if label and edge.spelled:
            # The markup around the label, such as bold, is the author's style.
            name = as_name(self._spelled) if edge.dialect == "list" else self._spelled.strip("*_")
            text = label.replace(edge.spelled.strip("*_"), name) + link
        elif edge.dialect in ("field", "list"):
            return
        yield line_after(draft, end if is_item else part.line, bullet + text)

    def _in_empty_field(self, link: str) -> Iterator[Edit]:
        """Yields edits that put the link into an empty property or inline field named after the edge type."""
        draft, canonical = self._draft, self._vault.dictionary.vocabulary.canonical
        for number, line in enumerate(draft.lines, 1):
            is_property = is_property_line(draft, number)
            key, colon, rest = line.partition(":" if is_property else "::")
            if not (colon and _EMPTY_VALUE.fullmatch(rest)):
                continue
            if canonical(as_name(key.removeprefix(bullet_of(key)).strip("*_"))) != self._type:
                continue
            value, last = json.dumps(link, ensure_ascii=False) if is_property else link, last_line_of(draft, number)
            if last == number or not is_property:
                new = f" [{value}]" if "[" in rest and is_property else f" {value}"
                yield Edit.replace(rest, new, at=(number, len(key + colon)))
            elif (item := draft.lines[last - 1]).strip() == "-":
                yield Part(last, item, "", "").filled_with(value)

    def _in_properties(self, link: str, edge: ResolvedLink | None) -> Iterator[Edit]:
        draft, value = self._draft, json.dumps(link, ensure_ascii=False)
        if edge and edge.type == self._type:
            yield from another_value(draft, link_part(draft, edge.link), link)
        if edge:
            part, key_line = link_part(draft, edge.link).with_quotes(), key_line_of(draft, edge.link.line)
            key = draft.lines[key_line - 1][: indent_of(draft.lines[key_line - 1])] + self._spelled
            if key_line != part.line:
                text = f"{key}:\n{bullet_of(part.before)}{value}"
            else:
                text = f"{key}: [{value}]" if part.after.lstrip().startswith("]") else f"{key}: {value}"
            yield line_after(draft, last_line_of(draft, key_line), text)
        yield new_property(draft, f"{self._spelled}: {value}")


def another_value(draft: Draft, last: Part, text: str) -> Iterator[Edit]:
    """Yields edits that add a value to a property, after its value `last`. A single value may become a list."""
    is_link, whole = text.startswith("["), last.with_quotes()
    value = json.dumps(text, ensure_ascii=False) if is_link or last.quote == '"' else f"{last.quote}{text}{last.quote}"
    if whole.before.strip() == "-":
        yield line_after(draft, whole.line, whole.before + value)
        return
    yield whole.followed_by(f", {value}")
    if whole.before.rstrip().endswith(":"):
        bullet = f"\n{whole.before[: indent_of(whole.before)]}  - "
        spaces = len(whole.before) - len(whole.before.rstrip())
        yield whole.widened(spaces, 0).replaced_by(f"{bullet}{whole.text}{bullet}{value}")


def _known_edges(vault: VaultState, path: str) -> list[ResolvedLink]:
    """Returns the note's typed links, except fields and properties such as `author` that the vocabulary lacks.

    A record's relations are left out too.
    """
    types = vault.dictionary.vocabulary.inverses
    typed = (vault.links.resolve(path, link) for link in vault.note(path).links if link.type_labels)
    return [
        edge for edge in typed if edge.dialect in EXPLICIT_DIALECTS or (edge.type in types and edge.dialect != "record")
    ]


def _sample_of_edges(vault: VaultState) -> Iterator[ResolvedLink]:
    mentions = (vault.notes.mentioning("claim", word) for word in vault.dictionary.vocabulary.words)
    paths = sorted(set[str]().union(*mentions))
    for path in paths[:: len(paths) // _SAMPLE + 1]:
        yield from () if vault.is_excluded(path) else _known_edges(vault, path)
