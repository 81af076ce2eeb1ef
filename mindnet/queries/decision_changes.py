"""Finds the decisions that were added, removed, given another status or rewritten between two states of a vault."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.engine.rename_map import RenameMap
from mindnet.model.graph import Node
from mindnet.model.grouping import grouped
from mindnet.notes.strip_formatting import plain_words
from mindnet.queries.text_comparison import NoteWords, Words, first_changed_line
from mindnet.queries.titles import natural_order, title_of
from mindnet.records.model import DECISION, STATUS, phrase_of

# A decision with such a status is not in force yet, so its text is expected to change.
_UNDECIDED = frozenset({"proposed", "draft", "open", "pending", "deferred"})
_DATE_LINE = re.compile(r"(?:last )?(?:date|updated|modified|reviewed)(?: \w+)? : .{0,20}\d.{0,20}")


class Decision(NamedTuple):
    """A decision as it is in one state of the vault."""

    node: Node
    title: str
    status: str | None
    is_in_force: bool


class ChangedDecision(NamedTuple):
    before: Decision
    after: Decision
    # In the later state: the line of the status, or of the first word that differs.
    line: int


class DecisionChanges(NamedTuple):
    added: list[Decision]
    removed: list[Decision]
    status_changed: list[ChangedDecision]
    # In force in both states, with another text.
    rewritten: list[ChangedDecision]


def decision_changes(old: Traversal, new: Traversal, names: RenameMap) -> DecisionChanges:
    """Returns the decisions that were added, removed, given another status or rewritten between two states.

    A decision that was only renamed or moved is not reported.
    """
    before = _Decisions(old, [*names.changed, *names.removed], names.new_name)
    after = _Decisions(new, [*names.changed.values(), *names.added], str)
    pairs = _pairs(before, after, names)
    status_changed, rewritten = [], []
    for was, now in pairs:
        if was.status != now.status and (before.states_status(was.node) or after.states_status(now.node)):
            status_changed.append(ChangedDecision(was, now, after.status_line(now.node)))
        if was.is_in_force and now.is_in_force:
            # A title that changes along with the name is part of a rename.
            keeps_name = _name(was.node) == _name(now.node)
            texts = before.text(was, with_title=keeps_name), after.text(now, with_title=keeps_name)
            if (line := first_changed_line(*texts, now.node)) is not None:
                rewritten.append(ChangedDecision(was, now, line))
    kept_before, kept_after = {was for was, _ in pairs}, {now for _, now in pairs}
    added = [found for found in after.by_id.values() if found not in kept_after]
    removed = [found for found in before.by_id.values() if found not in kept_before]
    return DecisionChanges(added, removed, status_changed, rewritten)


class _Decisions:
    """Reads the status and text of the decisions in the given notes, in one state of the vault.

    A decision is a record, a log entry, or a note or section of the type `decision`.
    """

    def __init__(self, traversal: Traversal, paths: Iterable[str], new_name: Callable[[str], str]) -> None:
        self._traversal, self._graph, self._vault = traversal, traversal.graph, traversal.graph.vault
        self._words = cache(lambda path: NoteWords(self._graph, path, new_name))
        outlines = (self._graph.outline(path) for path in paths if not self._vault.is_excluded(path))
        nodes = (node for outline in outlines for node in outline.listed_nodes if DECISION in node.types)
        self.by_id = {node.id: self._describe(node) for node in sorted(nodes, key=natural_order)}

    def _describe(self, node: Node) -> Decision:
        status = self._graph.outline(node.file).status_of(node)
        is_in_force = not self._traversal.has_fallen(node) and _UNDECIDED.isdisjoint(node.statuses)
        return Decision(node, title_of(self._vault, node), status.text if status else None, is_in_force)

    def states_status(self, node: Node) -> bool:
        """Whether to report changes of the node's status. Not for a section that inherits it from a decision note."""
        return node.id in self._graph.outline(node.file).own_statuses or not (node.section and node.file in self.by_id)

    def status_line(self, node: Node) -> int:
        status = self._graph.outline(node.file).status_of(node)
        return status.line if status else node.line

    def text(self, decision: Decision, *, with_title: bool) -> Words:
        """Returns the decision's words, without its dates, its Status section and the decisions inside it."""
        node = decision.node
        note, owners = self._vault.note(node.file), self._graph.outline(node.file).owners
        own = note.sections[node.section]
        is_row = node.is_entry and own.line == own.last_line
        title = node.section or note.title or (1 if node.is_record and len(note.sections) > 1 else 0)
        left_out = {note.sections[title].line} if title and not is_row else set()
        for number in range(node.section + 1, len(note.sections)):
            section, owner = note.sections[number], owners[number]
            if section.line > own.last_line:
                break
            if phrase_of(section.heading) == STATUS or (owner != node and owner.id in self.by_id):
                end = note.sections[number + 1].line - 1 if number + 1 < len(note.sections) else section.last_line
                left_out.update(range(section.line, end + 1))
        found = [(node.line, word) for _, word in plain_words([decision.title])] if with_title else []
        body = self._words(node.file).words_of(node, with_title_property=False)
        for number, in_line in groupby(body, key=lambda pair: pair[0]):
            words = list(in_line)
            if number not in left_out and not _DATE_LINE.fullmatch(" ".join(word for _, word in words)):
                found += words
        return found

    def vocabulary(self, decision: Decision) -> tuple[str, ...]:
        """Returns the words of the decision's body, or of its title if it has no body."""
        words = self.text(decision, with_title=False) or self.text(decision, with_title=True)
        return tuple(word for _, word in words if word.isalnum())


def _name(node: Node) -> str:
    return node.entry_id or node.heading or node.file


def _pairs(before: _Decisions, after: _Decisions, names: RenameMap) -> list[tuple[Decision, Decision]]:
    """Pairs each earlier decision with what it has become: by its name, else as the only one with the same text."""
    earlier: dict[Decision, Decision] = {}
    for was in before.by_id.values():
        now = after.by_id.get(names.new_name(was.node.id))
        # `names` pairs renamed sections by position, which also fits a replaced one. So compare their words.
        is_guess = now is not None and was.node.section and _name(was.node) != _name(now.node)
        if now and (not is_guess or _are_alike(before.vocabulary(was), after.vocabulary(now))):
            earlier[now] = was
    paired = set(earlier.values())
    gone = [found for found in before.by_id.values() if found not in paired]
    come = [found for found in after.by_id.values() if found not in earlier]
    if gone and come:
        by_text = dict(_with_unique_text(before, gone))
        earlier |= {now: by_text[text] for text, now in _with_unique_text(after, come) if text in by_text}
    return [(earlier[now], now) for now in after.by_id.values() if now in earlier]


def _are_alike(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether more than half of the distinct words are in both texts."""
    return 2 * len(set(old) & set(new)) > len({*old, *new})


def _with_unique_text(state: _Decisions, decisions: list[Decision]) -> Iterator[tuple[tuple[str, ...], Decision]]:
    by_text = grouped((state.vocabulary(decision), decision) for decision in decisions)
    return ((text, found[0]) for text, found in by_text.items() if text and len(found) == 1)
