"""Completes the note or heading in a half-typed link. Targets that would close a gap come first."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import islice
from operator import itemgetter
from urllib.parse import unquote

from mindnet.analysis.traversal import Traversal
from mindnet.edits.link_style import NoteStyle
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.names import fold
from mindnet.model.note import note_name
from mindnet.notes.reader import parse_note
from mindnet.queries.editing.cursor_context import TypedLink
from mindnet.queries.editing.node_summary import facts_about
from mindnet.queries.editing.suggestion import MOST_SUGGESTIONS, NO_MATCH, Suggestion, match_rank
from mindnet.rules.gap_closing_edges import Opening, far_types
from mindnet.rules.gap_repairs import Repairs
from mindnet.vault.links.broken_link_hints import heading_text

_RELATIVE_PREFIX = re.compile(r"^(?:\.{0,2}/)+")


class LinkCompleter:
    """Suggests targets for a link that is being typed in `node`. `graph` must be built without that unfinished link."""

    def __init__(
        self, graph: Graph, node: Node, edge_type: str | None, typed: TypedLink, openings: list[Opening]
    ) -> None:
        self._graph, self._vault, self._node, self._edge_type, self._typed = graph, graph.vault, node, edge_type, typed
        self._openings = [opening for opening in openings if edge_type in opening.edge_types]
        self._style = NoteStyle(graph.vault, node.file)
        self._repairs, self._traversal = Repairs(graph), Traversal(graph)
        self._wanted = fold(_RELATIVE_PREFIX.sub("", unquote(typed.text)) if typed.is_markdown else typed.text.lstrip())

    def suggestions(self) -> Iterator[Suggestion]:
        found = self._notes() if self._typed.note is None else self._headings(self._typed.note)
        return filter(None, found)

    def _notes(self) -> Iterator[Suggestion | None]:
        graph, matches = self._graph, self._matching_files()
        offered: set[Node] = set()
        for node in self._gap_candidates(matches):
            if node not in offered and (what := self._gap_closed_by(node)):
                offered.add(node)
                yield self._to_node(node, what)
        notes = [path for path in matches if self._vault.has_note(path)]
        expected = set(far_types(self._vault.dictionary, self._node, [self._edge_type]) if self._edge_type else ())
        if expected:
            notes.sort(key=lambda path: (matches[path], expected.isdisjoint(graph.outline(path).nodes[0].types)))
        nodes = (node for path in notes if (node := graph.outline(path).nodes[0]) not in offered)
        yield from map(self._to_node, sorted(islice(nodes, MOST_SUGGESTIONS + 1), key=self._traversal.has_fallen))
        yield from (self._to_file(path) for path in matches if not self._vault.has_note(path))

    def _matching_files(self) -> dict[str, int]:
        """Returns the files whose path contains the typed words, each with its rank, best first."""
        vault, wanted = self._vault, self._wanted
        words = wanted.split()
        files = [*vault.notes.included_paths, *(sorted(vault.attachments) if wanted else ())]
        for word in words:
            files = [path for path in files if word in path.lower()]
        ranks = (
            {path: match_rank(wanted, path.rpartition("/")[2]) for path in files} if words else dict.fromkeys(files, 0)
        )
        ranks.pop(self._node.file, None)
        return dict(sorted(ranks.items(), key=itemgetter(1))) if words else ranks

    def _gap_candidates(self, matches: dict[str, int]) -> Iterator[Node]:
        """Yields the matching nodes that might close a gap, starting with those the note mentions."""
        if not self._openings:
            return
        yield from (node for node in self._mentioned if node.file in matches)
        may_fit = cache(lambda types: any(opening.may_take(types) for opening in self._openings))
        nodes = (node for path in filter(self._vault.has_note, matches) for node in self._graph.outline(path).nodes)
        yield from (node for node in nodes if may_fit(node.types))

    @cached_property
    def _mentioned(self) -> Collection[Node]:
        return self._repairs.hints.neighbours(self._node)

    def _gap_closed_by(self, other: Node) -> str | None:
        """Returns a description of the gap that a link to `other` would close, or None."""
        taking = (opening for opening in self._openings if opening.takes(other, is_mentioned=other in self._mentioned))
        opening = next(taking, None)
        if opening is None or self._edge_type is None or self._traversal.has_fallen(other):
            return None
        return None if self._repairs.validator.objection(self._node, self._edge_type, other) else opening.what

    def _to_node(self, node: Node, fills: str | None = None) -> Suggestion | None:
        facts = (fills and f"adds {fills}", *facts_about(self._traversal, node), node.file.rpartition("/")[0])
        found = self._to_file(node.file, node.section)
        detail = " · ".join(filter(None, facts))
        return found and found._replace(kind="note", label=node.label, detail=detail, fills=bool(fills))

    def _to_file(self, path: str, section: int = 0) -> Suggestion | None:
        style = self._style
        target = (style.destination if self._typed.is_markdown else style.wiki_target)(path, section)
        return self._suggestion(path, section, target)

    def _headings(self, name: str) -> Iterator[Suggestion | None]:
        vault, typed = self._vault, self._typed
        links = vault.notes.in_style(parse_note(f"[a]({name}#a)" if typed.is_markdown else f"[[{name}#a]]")).links
        path = vault.links.resolve(self._node.file, links[0]).target if links else None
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
        matches = [number for number, found in enumerate(note.sections) if match_rank(wanted, found.heading) < NO_MATCH]
        filling = {
            number: self._gap_closed_by(owners[number]) for number in matches if owners[number].section == number
        }
        for number in sorted(filter(None, matches), key=lambda number: not filling.get(number)):
            heading, fills = note.sections[number].heading, filling.get(number)
            text = self._style.fragment(path, number) if typed.is_markdown else heading_text(heading)
            if text and (typed.is_markdown or vault.links.find_section(path, text) == number):
                found = self._suggestion(path, number, text)
                detail = f"adds {fills}" if fills else owners[number].type if number in filling else ""
                yield found and found._replace(kind="heading", label=heading, detail=detail, fills=bool(fills))

    def _suggestion(self, path: str, section: int, target: str | None) -> Suggestion | None:
        """Returns the completion that inserts `target`. If the note uses Markdown links, `[[` becomes one."""
        typed, folder = self._typed, path.rpartition("/")[0]
        if typed.whole and self._vault.has_note(path) and (typed.is_markdown or self._style.is_markdown):
            link = self._style.markdown_link(path, section)
            text = link and link + typed.closer.lstrip(")]")
            return Suggestion("file", note_name(path), folder, *typed.whole, text) if text else None
        if not target:
            return None
        return Suggestion("file", note_name(path), folder, typed.start, typed.end, target + typed.closer)
