"""Suggestions for a link's note or heading. Those that fit an open slot come first."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import islice
from operator import itemgetter
from urllib.parse import unquote

from mindnet.analysis.traversal import Traversal
from mindnet.edits.style import NoteStyle
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.names import fold
from mindnet.model.note import note_name
from mindnet.notes.reader import parse_note
from mindnet.queries.editing.cursor_context import TypedLink
from mindnet.queries.editing.node_labels import facts_about
from mindnet.queries.editing.suggestion import MOST_SUGGESTIONS, UNLIKE, Suggestion, likeness
from mindnet.rules.gap_closing_edges import Opening, far_types
from mindnet.rules.repairs import Repairs
from mindnet.vault.links.suggestions import heading_text

_UP_THE_FOLDERS = re.compile(r"^(?:\.{0,2}/)+")


class Targets:
    """For one half-typed link, written in `node`. The graph does not hold it yet."""

    def __init__(
        self, graph: Graph, node: Node, edge_type: str | None, typed: TypedLink, openings: list[Opening]
    ) -> None:
        self._graph, self._vault, self._node, self._edge_type, self._typed = graph, graph.vault, node, edge_type, typed
        self._openings = [opening for opening in openings if edge_type in opening.edge_types]
        self._style, self._repairs, self._reasons = NoteStyle(graph.vault, node.file), Repairs(graph), Traversal(graph)
        self._wanted = fold(_UP_THE_FOLDERS.sub("", unquote(typed.text)) if typed.is_markdown else typed.text.lstrip())

    def suggestions(self) -> Iterator[Suggestion]:
        found = self._notes() if self._typed.note is None else self._headings(self._typed.note)
        return filter(None, found)

    def _notes(self) -> Iterator[Suggestion | None]:
        graph, alike = self._graph, self._alike()
        offered: set[Node] = set()
        for node in self._fitting(alike):
            if node not in offered and (what := self._filled_by(node)):
                offered.add(node)
                yield self._to_node(node, what)
        notes = [path for path in alike if self._vault.has_note(path)]
        expected = set(far_types(self._vault.dictionary, self._node, [self._edge_type]) if self._edge_type else ())
        if expected:
            notes.sort(key=lambda path: (alike[path], expected.isdisjoint(graph.outline(path).nodes[0].types)))
        nodes = (node for path in notes if (node := graph.outline(path).nodes[0]) not in offered)
        yield from map(self._to_node, sorted(islice(nodes, MOST_SUGGESTIONS + 1), key=self._reasons.has_fallen))
        yield from (self._to_file(path) for path in alike if not self._vault.has_note(path))

    def _alike(self) -> dict[str, int]:
        """The files whose name or path is like what is typed, the closest first."""
        vault, wanted = self._vault, self._wanted
        words = wanted.split()
        files = [*vault.included_paths, *(sorted(vault.attachments) if wanted else ())]
        for word in words:
            files = [path for path in files if word in path.lower()]
        ranks = (
            {path: likeness(wanted, path.rpartition("/")[2]) for path in files} if words else dict.fromkeys(files, 0)
        )
        ranks.pop(self._node.file, None)
        return dict(sorted(ranks.items(), key=itemgetter(1))) if words else ranks

    def _fitting(self, alike: dict[str, int]) -> Iterator[Node]:
        """First those that the note already mentions."""
        if not self._openings:
            return
        yield from (node for node in self._mentioned if node.file in alike)
        may_fit = cache(lambda types: any(opening.may_take(types) for opening in self._openings))
        nodes = (node for path in filter(self._vault.has_note, alike) for node in self._graph.outline(path).nodes)
        yield from (node for node in nodes if may_fit(node.types))

    @cached_property
    def _mentioned(self) -> Collection[Node]:
        return self._repairs.hints.neighbours(self._node)

    def _filled_by(self, other: Node) -> str | None:
        taking = (opening for opening in self._openings if opening.takes(other, is_mentioned=other in self._mentioned))
        opening = next(taking, None)
        if opening is None or self._edge_type is None or self._reasons.has_fallen(other):
            return None
        return None if self._repairs.validator.objection(self._node, self._edge_type, other) else opening.what

    def _to_node(self, node: Node, fills: str | None = None) -> Suggestion | None:
        facts = (fills and f"adds {fills}", *facts_about(self._reasons, node), node.file.rpartition("/")[0])
        found = self._to_file(node.file, node.section)
        detail = " · ".join(filter(None, facts))
        return found and found._replace(kind="note", label=node.label, detail=detail, fills=bool(fills))

    def _to_file(self, path: str, section: int = 0) -> Suggestion | None:
        writing = self._style
        target = (writing.destination if self._typed.is_markdown else writing.wiki_target)(path, section)
        return self._written(path, section, target)

    def _headings(self, name: str) -> Iterator[Suggestion | None]:
        vault, typed = self._vault, self._typed
        links = vault.in_style(parse_note(f"[a]({name}#a)" if typed.is_markdown else f"[[{name}#a]]")).links
        path = vault.resolve(self._node.file, links[0]).target if links else None
        if path is None or not self._vault.has_note(path):
            return
        note, owners = vault.note(path), self._graph.outline(path).owners
        if self._wanted.startswith("^"):
            blocks = (f"^{block}" for block in sorted(note.blocks) if block.startswith(self._wanted[1:]))
            yield from (
                Suggestion("heading", block, "", typed.start, typed.end, block + typed.closer) for block in blocks
            )
            return
        wanted = self._wanted.replace("-", " ")
        alike = [number for number, found in enumerate(note.sections) if likeness(wanted, found.heading) < UNLIKE]
        filling = {number: self._filled_by(owners[number]) for number in alike if owners[number].section == number}
        for number in sorted(filter(None, alike), key=lambda number: not filling.get(number)):
            heading, fills = note.sections[number].heading, filling.get(number)
            text = self._style.fragment(path, number) if typed.is_markdown else heading_text(heading)
            if text and (typed.is_markdown or vault.find_section(path, text) == number):
                found = self._written(path, number, text)
                detail = f"adds {fills}" if fills else owners[number].type if number in filling else ""
                yield found and found._replace(kind="heading", label=heading, detail=detail, fills=bool(fills))

    def _written(self, path: str, section: int, target: str | None) -> Suggestion | None:
        """Where people write Markdown links, `[[` starts one too, as it does in Obsidian."""
        typed, folder = self._typed, path.rpartition("/")[0]
        if typed.whole and self._vault.has_note(path) and (typed.is_markdown or self._style.is_markdown):
            link = self._style.markdown_link(path, section)
            text = link and link + typed.closer.lstrip(")]")
            return Suggestion("file", note_name(path), folder, *typed.whole, text) if text else None
        return (
            Suggestion("file", note_name(path), folder, typed.start, typed.end, target + typed.closer)
            if target
            else None
        )
