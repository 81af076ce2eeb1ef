"""The premises whose text has changed between two states of a vault, with what rests on them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.engine.graph_diff import find_node
from mindnet.engine.rename_map import RenameMap
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node, ResolvedLink
from mindnet.model.names import name_key
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.strip_formatting import plain_words
from mindnet.vault.notes import text_or_empty

# With all the dependants of each, rewording a long chain would take quadratic time.
MOST_DEPENDANTS = 100
# The properties that are part of what a note says. The others only classify it.
_CONTENT_PROPERTIES = ("title", "summary", "description")
_SHOWN_TEXT = re.compile(r"\[\[(?!\s*rel:)[^|]*\|(.*)\]\]|\[(?!\[)(.*)\][(\[].*", re.IGNORECASE)
_CALLOUT = re.compile(r"\[!(?:edge|section)[^\]]{0,100}\]", re.IGNORECASE)
_WORDS = re.compile(r"[^\W_]+")


class RewordedPremise(NamedTuple):
    premise: Node
    # The line of the first word that differs.
    line: int
    dependants: list[TreeNode]
    has_more: bool


def reworded_premises(before: Graph, traversal: Traversal, names: RenameMap) -> Iterator[RewordedPremise]:
    """Yields the premises whose words changed and that have not fallen. `traversal` is of the later state."""
    after = traversal.graph
    for earlier, path in sorted(names.changed.items(), key=lambda pair: pair[1]):
        old, new = _NoteWords(before, earlier, names.new_name), _NoteWords(after, path, str)
        for node in after.outline(path).nodes:
            was = find_node(before, names.old_name(node.id))
            # Skip a section whose only dependant is its own note, since that note is reported.
            is_premise = any(support.dependant.id != path for support in traversal.dependants(node))
            if was and is_premise and not traversal.has_fallen(node):
                pairs = zip_longest(old.words_of(was), words := new.words_of(node), fillvalue=(0, ""))
                line = next((now[0] for then, now in pairs if then[1] != now[1]), None)
                if line is not None:
                    found = list(islice(traversal.impact([node]), MOST_DEPENDANTS + 1))
                    line = line or (words[-1][0] if words else node.line)
                    yield RewordedPremise(node, line, found[:MOST_DEPENDANTS], len(found) > MOST_DEPENDANTS)


class _NoteWords:
    """The words of a note with their line numbers, without its edges and status, whose changes a diff lists apart."""

    def __init__(self, graph: Graph, path: str, new_name: Callable[[str], str]) -> None:
        self._graph, self._path, self._new_name = graph, path, new_name
        self._note = graph.vault.note(path)

    def words_of(self, node: Node) -> list[tuple[int, str]]:
        section = self._note.sections[node.section]
        start, end = (bisect_left(self._words, (line,)) for line in (section.line, section.last_line + 1))
        properties = [] if node.section else [text for key in _CONTENT_PROPERTIES for text in self._note.values(key)]
        return [*((1, word) for _, word in plain_words(properties)), *self._words[start:end]]

    @cached_property
    def _words(self) -> list[tuple[int, str]]:
        vault = self._graph.vault
        lines = text_or_empty(vault.notes.content(self._path)).split("\n")
        statuses = self._graph.outline(self._path).own_statuses.values()
        left_out = {*range(1, frontmatter_length(lines) + 1), *(status.line for status in statuses)}
        links: dict[int, list[ResolvedLink]] = defaultdict(list)
        # By line, the words that name the types of its edges.
        labels: dict[int, set[str]] = defaultdict(set)
        for found in sorted(vault.links.outgoing(self._path), key=lambda found: (found.link.line, found.link.column)):
            links[found.link.line].append(found)
            if found.spelled:
                labels[found.link.line].update(_WORDS.findall(found.spelled.lower()))
        for statement in self._graph.written_in(self._path):
            if statement.file == self._path and (statement.line in links or statement.is_from_record):
                # A record may name another by its number, with no link.
                number = "" if statement.line in links else statement.written
                labels[statement.line].update(_WORDS.findall(f"{statement.spelled} {number}".lower()))

        def prose(number: int, line: str) -> str:
            between, named = self._split_links(line, links.get(number, []))
            is_only_edges = number in labels and labels[number].issuperset(_WORDS.findall(between.lower()))
            return "" if number in left_out or is_only_edges or _CALLOUT.search(line) else named

        return list(plain_words([prose(number, line) for number, line in enumerate(lines, 1)]))

    def _split_links(self, line: str, links: list[ResolvedLink]) -> tuple[str, str]:
        """Returns the line without its links, and the line with each link as its label or its target's current name."""
        between, named, end = [], [], 0
        for found in links:
            between.append(line[end : found.link.column])
            end = found.link.column + found.link.length
            shown = _SHOWN_TEXT.fullmatch(line[found.link.column : end])
            name = name_key(self._new_name(found.target) if found.target else found.link.path)
            named += [between[-1], (shown and (shown[1] or shown[2])) or name]
        return " ".join([*between, line[end:]]), "".join([*named, line[end:]])
