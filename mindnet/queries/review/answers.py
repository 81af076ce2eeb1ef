"""The answers that a user can give in a review, and what each does to the vault's files."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple, TypeAlias

from mindnet.edits.change import Change, ChangeRefused, edit_note
from mindnet.edits.link import drop_premise_change, link_change
from mindnet.edits.mark import mark_change
from mindnet.edits.new_typed_note import new_typed_note
from mindnet.edits.note_in_memory import Draft, property_fact
from mindnet.edits.verifier import Verifier, vault_after
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding, Reliance
from mindnet.model.graph import Node
from mindnet.model.names import nfc
from mindnet.model.wording import quoted
from mindnet.notes.set_property import property_edit
from mindnet.queries.link_and_mark import refuse_harm
from mindnet.queries.new_note_location import folder_for_reason
from mindnet.queries.review.agenda import AgendaItem
from mindnet.queries.review.due_dates import postpone_change
from mindnet.records.model import SUPERSEDED, SUPERSEDES
from mindnet.rules.fixes import successors
from mindnet.rules.fixes.context import FixContext
from mindnet.rules.fixes.ignores import add_ignore
from mindnet.rules.fixes.statuses import retiring_status
from mindnet.rules.gap_closing_edges import Opening
from mindnet.text.yaml_tree import YamlError

# Builds one change, for the vault as the steps before it have left it.
Step: TypeAlias = Callable[[Graph], Change]


class Answer(NamedTuple):
    # A statement of what was done, as the closing summary lists it.
    outcome: str
    steps: tuple[Step, ...]
    # The nodes that it is about. The answer is refused if one of their notes has changed since it was shown.
    nodes: tuple[Node, ...]


class FileEdit(NamedTuple):
    """A file's bytes before and after an answer. None means that there is no such file."""

    path: str
    before: bytes | None
    after: bytes | None


def file_edits(graph: Graph, answer: Answer) -> tuple[list[FileEdit], list[str]]:
    """Verifies every step in memory, and returns the files to write and any notices. Raises ChangeRefused."""
    edits: dict[str, FileEdit] = {}
    notices: list[str] = []
    drafts: list[Draft] = []
    for step in answer.steps:
        graph = Graph(vault_after(graph.vault, drafts)) if drafts else graph
        change = step(graph)
        drafts = Verifier(graph.vault).verify(change)
        notices += change.notices
        for draft in drafts:
            first = edits.get(nfc(draft.path), FileEdit(draft.path, draft.original, None))
            edits[nfc(draft.path)] = first._replace(after=draft.data)
    return [edit for edit in edits.values() if edit.before != edit.after], notices


def link(source: Node, edge_type: str, target: Node) -> Answer:
    def step(graph: Graph) -> Change:
        start, end = _now(graph, source), _now(graph, target)
        refuse_harm(graph, start, edge_type, end)
        return link_change(graph, start, edge_type, end)

    return Answer(f"{quoted(source.label)} {edge_type} {quoted(target.label)}", (step,), (source, target))


def link_to_new_note(graph: Graph, opening: Opening, title: str, sentence: str, node_type: str, today: date) -> Answer:
    """Returns the answer that creates a note as the target of the missing edge `opening`. Raises ChangeRefused."""
    node, edge_type = opening.node, opening.edge_types[0]
    folder = folder_for_reason(graph, node_type, node.file)
    created = new_typed_note(graph.vault, title, node_type, today, folder=folder, near=node.file, body=sentence)
    path = nfc(created.new_files[0].path)

    def join(after: Graph) -> Change:
        if not after.vault.has_note(path):
            raise ChangeRefused(f"{path} would be no note of the vault")
        return link(node, edge_type, after.node(path)).steps[0](after)

    outcome = f"{quoted(node.label)} {edge_type} the new {node_type} {quoted(title)} ({path})"
    return Answer(outcome, (lambda _: created, join), (node,))


def drop_premise(reliance: Reliance, *, as_history: bool = False) -> Answer:
    """Returns the answer that removes the edge to a premise, or with `as_history` turns it into `related_to`."""
    node, premise = reliance.node, reliance.premise.node

    def step(graph: Graph) -> Change:
        return drop_premise_change(graph, _now(graph, node), _now(graph, premise), as_history=as_history)

    name, other = quoted(node.label), quoted(premise.label)
    outcome = f"{name} keeps {other} only as history" if as_history else f"{name} no longer rests on {other}"
    return Answer(outcome, (step,), (node, premise))


def instead_of_premise(answer: Answer, reliance: Reliance | None) -> Answer:
    """Returns `answer` with further steps that remove the edge to the old premise, if there is one.

    An edge through a transit note stays, since other nodes depend on it too.
    """
    if reliance is None or reliance.via:
        return answer
    dropped, outcome = drop_premise(reliance), f"{answer.outcome}, in place of {quoted(reliance.premise.node.label)}"
    return Answer(outcome, answer.steps + dropped.steps, answer.nodes + dropped.nodes)


def move_to_successor(graph: Graph, finding: Finding, reliance: Reliance, successor: Node, today: date) -> Answer:
    """Returns the answer that makes a node rest on `successor` instead of its fallen premise.

    It retargets the existing link if it can, and else writes a new edge and removes the old one.
    """
    answer = instead_of_premise(link(reliance.node, _edge_type(graph, reliance), successor), reliance)
    context = FixContext(graph, today)
    narrowed = finding._replace(reliance=reliance._replace(premise=reliance.premise._replace(successors=(successor,))))
    change = None if reliance.via else next(successors.changes(narrowed, context), None)
    is_stated_once = len(graph.statements_between(reliance.node.id, reliance.premise.node.id)) == 1
    if change and is_stated_once and context.verifier.accepts(change):
        return answer._replace(steps=(lambda _: change,))
    return answer


def ignore(item: AgendaItem, finding: Finding, today: date) -> Answer:
    def step(graph: Graph) -> Change:
        if change := add_ignore(finding, FixContext(graph, today)):
            return change
        raise ChangeRefused(f"{finding.file} has no place for an ignore comment")

    return Answer(f"{quoted(item.node.label)} ignores {finding.code}", (step,), (item.node,))


def retire(graph: Graph, node: Node, today: date, *, as_wrong: bool = False) -> Answer:
    """Returns the answer that marks a node as no longer valid, with an inactive status such as deprecated or obsolete.

    With `as_wrong` the status is refuted, unless the node is a record or the settings lack that status.
    """
    can_be_refuted = as_wrong and not node.is_record and "refuted" in graph.vault.settings.inactive_statuses
    if not (status := "refuted" if can_be_refuted else retiring_status(graph, node)):
        raise ChangeRefused("the setting inactiveStatuses names no status")

    def step(now: Graph) -> Change:
        return mark_change(now, _now(now, node), status, today=today)

    return Answer(f"{quoted(node.label)} is {status}", (step,), (node,))


def supersede(old: Node, new: Node, today: date) -> Answer:
    def step(graph: Graph) -> Change:
        refuse_harm(graph, _now(graph, new), SUPERSEDES, _now(graph, old))
        return mark_change(graph, _now(graph, old), SUPERSEDED, by=_now(graph, new), today=today)

    return Answer(f"{quoted(old.label)} is superseded by {quoted(new.label)}", (step,), (old, new))


def postpone(item: AgendaItem, until: date) -> Answer:
    def step(graph: Graph) -> Change:
        return postpone_change(graph, _now(graph, item.node), item.dates, until)

    return Answer(f"{quoted(item.node.label)} holds until {until}", (step,), (item.node,))


def give_type(node: Node, node_type: str) -> Answer:
    def step(graph: Graph) -> Change:
        draft = Verifier(graph.vault).draft(node.file)
        try:
            edit = property_edit(draft.text, "type", node_type)
        except YamlError as problem:
            raise ChangeRefused(f"the properties of {node.file} cannot be read: {problem}") from problem
        blank = [property_fact("type", draft.note.properties["type"])] if "type" in draft.note.properties else []
        return edit_note("set the type", node.file, edit, adds=[property_fact("type", node_type)], removes=blank)

    return Answer(f"{quoted(node.label)} has the type {node_type}", (step,), (node,))


def _edge_type(graph: Graph, reliance: Reliance) -> str:
    """Returns the type of the first edge by which the node rests on the premise, as read from the node."""
    lists, node = graph.vault.dictionary.reasons, reliance.node.id
    giving = lists.premise_edges.backward | lists.cause_edges.backward
    stated = graph.statements_between(node, reliance.premise.node.id, tuple(giving))
    found = (graph.type_seen_from(statement, node) for statement in stated)
    return next(filter(None, found), "based_on")


def _now(graph: Graph, node: Node) -> Node:
    if found := graph.find_node(node.id):
        return found
    raise ChangeRefused(f"{quoted(node.label)} is gone")
