"""Builds a change from a series of in-memory edits, and checks after each that the graph changed only as intended."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from mindnet.edits.change import Change, ChangeRefused, NewFile
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.verifier import Verifier, vault_after
from mindnet.graph.graph import Graph
from mindnet.model.names import fold, nfc
from mindnet.model.note import Link, Note
from mindnet.text.edits import Edit, combined

# The source's id, the type and the target's id, in the direction in which an edge is written.
EdgeKey: TypeAlias = tuple[str, str, str]
# One way to make a step: an edit, or several that belong together.
Attempt: TypeAlias = Edit | list[Edit]


class Goal(NamedTuple):
    """The test that an edit must pass: a condition on the new graph, and the edges and status that it may change.

    The note's other edges, nodes and statuses must stay the same. While `is_reached` runs, the builder's own `graph`
    is still the one before the edit.
    """

    is_reached: Callable[[Graph], bool]
    may_add: Container[EdgeKey] = ()
    may_remove: Container[EdgeKey] = ()
    # The id of the node whose status may change.
    marks: str | None = None


class ChangeBuilder:
    """Builds a `Change` one verified step at a time. `graph` and `draft` show the vault after the steps so far."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.notices: list[str] = []
        self._first = self._verifier = Verifier(graph.vault)
        self._steps: dict[str, list[Edit]] = {}
        self._created: list[str] = []

    def draft(self, path: str) -> Draft:
        return self._verifier.draft(path)

    def attempt(self, path: str, attempts: Iterable[Attempt], goal: Goal) -> bool:
        """Applies the first of these alternative edits that reaches the goal and changes nothing else.

        Returns whether there was one.
        """
        old = self.draft(path)
        for attempt in attempts:
            edits = sorted([attempt] if isinstance(attempt, Edit) else attempt, reverse=True)
            try:
                data = old.data_after(edits)
            except ChangeRefused:
                continue
            vault = vault_after(self.graph.vault, [replace(old, data=data)])
            after = Graph(vault)
            if _keeps_the_rest(old.note, vault.note(path), edits) and self._meets(goal, after, path):
                self.graph, self._verifier = after, Verifier(vault)
                self._steps.setdefault(path, []).extend(edits)
                return True
        return False

    def add(self, change: Change) -> None:
        """Applies a whole change as the next step. It may create notes, but not move them. Raises ChangeRefused."""
        if drafts := self._verifier.verify(change):
            vault = vault_after(self.graph.vault, drafts)
            self.graph, self._verifier = Graph(vault), Verifier(vault)
        self.notices += change.notices
        self._created += [file.path for file in change.new_files]
        for path in filter(self._first.vault.has_note, dict.fromkeys(found.path for found in change.edits)):
            # From the end of the note to its start, so that no edit shifts the next.
            edits = (found.edit for found in change.edits if found.path == path)
            self._steps.setdefault(path, []).extend(sorted(edits, key=lambda edit: (edit.start, len(edit.old)))[::-1])

    def change(self, title: str) -> Change:
        """Returns all steps merged into one change to the original vault, with files in the order first edited."""
        edits = []
        for path, steps in self._steps.items():
            old, now = self._first.draft(path), self.draft(path)
            edits += old.note_edits(combined(old.text, steps), replace(old, data=now.data, note=now.note))
        files = tuple(NewFile(path, self.draft(nfc(path)).data.decode()) for path in self._created)
        return Change(title, tuple(edits), files, notices=tuple(dict.fromkeys(self.notices)))

    def _meets(self, goal: Goal, after: Graph, path: str) -> bool:
        was, now = stated_edges(self.graph, path), stated_edges(after, path)
        return (
            all(edge in goal.may_add for edge in now - was)
            and all(edge in goal.may_remove for edge in was - now)
            and _nodes(self.graph, path, goal.marks) == _nodes(after, path, goal.marks)
            and goal.is_reached(after)
        )


class CannotEdit(ChangeRefused):
    """No edit was found that could be verified. `line` is the text for the user to add by hand."""

    def __init__(self, path: str, what: str, line: str) -> None:
        super().__init__(f"no edit of {path} was found that {what} and changes nothing else")
        self.line = line


def stated_edges(graph: Graph, path: str) -> Counter[EdgeKey]:
    """Counts how often the note states each edge. A status that is written as a link is no edge."""
    stated = (found for found in graph.written_in(path) if found.scope != "candidate" and found.type != "status")
    return Counter((found.source, found.type, found.target) for found in stated)


def _nodes(graph: Graph, path: str, marked: str | None) -> list[object]:
    """Returns the id, types and own status of each node of a note, without the status of the node `marked`."""
    outline = graph.outline(path)
    statuses = {node: status.names for node, status in outline.own_statuses.items() if node != marked}
    return [*((node.id, node.types) for node in outline.nodes), statuses]


def _keeps_the_rest(was: Note, now: Note, edits: list[Edit]) -> bool:
    """Whether edits have no side effect: no new parse error, and no more than one property changed.

    They must also keep the note's other links, and its tags, block ids, ignore comments and sections.
    """
    if Counter(fault.code for fault in now.faults) - Counter(fault.code for fault in was.faults):
        return False
    keys = [key for key in {*was.properties, *now.properties} if was.properties.get(key) != now.properties.get(key)]
    outside = (link for link in was.links if not any(_touches(edit, link) for edit in edits))
    lost_links = Counter(link.written for link in outside) - Counter(link.written for link in now.links)
    # A status may be written as a tag, which then changes with it.
    words = {fold(text) for edit in edits if edit.old for text in (edit.old, edit.new)}
    marks = [
        ({tag for tag in note.tags if fold(tag) not in words}, set(note.blocks), [found.code for found in note.ignores])
        for note in (was, now)
    ]
    return len(keys) <= 1 and not lost_links and marks[0] == marks[1] and len(now.sections) >= len(was.sections)


def _touches(edit: Edit, link: Link) -> bool:
    return edit.start < (link.line, link.column + link.length) and (link.line, link.column) < edit.end
