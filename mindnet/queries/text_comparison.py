"""Extracts a note's prose as a list of words, so that `diff` can tell whether its text has changed."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import zip_longest
from typing import TypeAlias

from mindnet.graph.graph import Graph
from mindnet.model.graph import Node, ResolvedLink
from mindnet.model.names import name_key
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.notes.strip_formatting import plain_words

# Each word with the number of its line.
Words: TypeAlias = list[tuple[int, str]]

# The properties that are part of what a note says. The others only classify it.
_CONTENT_PROPERTIES = ("summary", "description")
_SHOWN_TEXT = re.compile(r"\[\[(?!\s*rel:)[^|]*\|(.*)\]\]|\[(?!\[)(.*)\][(\[].*", re.IGNORECASE)
_CALLOUT = re.compile(r"\[!(?:edge|section)[^\]]{0,100}\]", re.IGNORECASE)
_WORDS = re.compile(r"[^\W_]+")


def first_changed_line(old: Words, new: Words, node: Node) -> int | None:
    """Returns the line of the first word that differs in the node's new text, or None if the words are the same."""
    line = next((now[0] for then, now in zip_longest(old, new, fillvalue=(0, "")) if then[1] != now[1]), None)
    return (new[-1][0] if new else node.line) if line == 0 else line


class NoteWords:
    """Extracts the words of a note, each with its line number, for comparing two versions of it.

    Edges and statuses are left out, since `diff` reports changes to those separately.
    """

    def __init__(self, graph: Graph, path: str, new_name: Callable[[str], str]) -> None:
        self._graph, self._path, self._new_name = graph, path, new_name
        self._note = graph.vault.note(path)

    def words_of(self, node: Node, *, with_title_property: bool = True) -> Words:
        section = self._note.sections[node.section]
        start, end = (bisect_left(self._words, (line,)) for line in (section.line, section.last_line + 1))
        # A title that only repeats the first heading says nothing new.
        first_heading = [found.heading for found in self._note.sections[1:2]]
        has_title = with_title_property and list(self._note.values("title")) != first_heading
        keys = () if node.section else ("title", *_CONTENT_PROPERTIES) if has_title else _CONTENT_PROPERTIES
        properties = [text for key in keys for text in self._note.values(key)]
        return [*((1, word) for _, word in plain_words(properties)), *self._words[start:end]]

    @cached_property
    def _words(self) -> Words:
        vault = self._graph.vault
        lines = vault.notes.text(self._path).split("\n")
        statuses = self._graph.outline(self._path).own_statuses.values()
        # A row of a log has its status in one cell, and its text in the others.
        rows = {status.line: status.column for status in statuses if lines[status.line - 1].lstrip().startswith("|")}
        rows = rows if vault.logs.get(self._path) else {}
        for number, column in rows.items():
            cell, bar, rest = lines[number - 1][column:].partition("|")
            lines[number - 1] = lines[number - 1][:column] + " " * len(cell) + bar + rest
        left_out = {*range(1, frontmatter_length(lines) + 1), *(status.line for status in statuses)} - rows.keys()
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
                named = "" if statement.line in links else statement.written
                labels[statement.line].update(_WORDS.findall(f"{statement.spelled} {named}".lower()))

        def prose(number: int, line: str) -> str:
            between, named = self._split_links(line, links.get(number, []))
            is_only_edges = number in labels and labels[number].issuperset(_WORDS.findall(between.lower()))
            return "" if number in left_out or is_only_edges or _CALLOUT.search(line) else named

        return list(plain_words([prose(number, line) for number, line in enumerate(lines, 1)]))

    def _split_links(self, line: str, links: list[ResolvedLink]) -> tuple[str, str]:
        """Returns two versions of the line: one with its links removed, and one with each link replaced by text.

        That text is the link's label, or else its target's name after any rename.
        """
        between, named, end = [], [], 0
        for found in links:
            between.append(line[end : found.link.column])
            end = found.link.column + found.link.length
            shown = _SHOWN_TEXT.fullmatch(line[found.link.column : end])
            name = name_key(self._new_name(found.target) if found.target else found.link.path)
            named += [between[-1], (shown and (shown[1] or shown[2])) or name]
        return " ".join([*between, line[end:]]), "".join([*named, line[end:]])
