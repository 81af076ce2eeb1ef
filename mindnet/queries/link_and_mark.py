"""`mindnet link` and `mindnet mark`: finds the nodes that the user named, checks the request, and builds the change."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.change_builder import CannotEdit
from mindnet.edits.link import link_change, statements_of, unlink_change, unlink_missing_change
from mindnet.edits.mark import mark_change, means_fallen
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import Selection, find_section, select
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import Node
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted
from mindnet.records.model import SUPERSEDES
from mindnet.rules.check_proposed_edge import EdgeValidator


def plan_link(graph: Graph, source: str, edge_type: str, target: str, *, remove: bool = False) -> Change:
    """Returns the change that adds or removes an edge. Raises MindnetError with the reason if it must not be made."""
    vault, name = graph.vault, as_name(edge_type)
    vocabulary = vault.dictionary.vocabulary
    if name not in vocabulary.words and not (name and vault.notes.mentioning("claim", name)):
        hint = did_you_mean(name, vocabulary.words) or (
            " The type goes between the two notes, and mindnet explain lists the types."
        )
        raise MindnetError(f"The dictionary has no edge type {quoted(edge_type)}.{hint}")
    start = _selected(graph, source).nodes[0]
    with refusals_as_sentences():
        if remove and (change := unlink_missing_change(graph, start, edge_type, target)):
            return change
    to = _selected(graph, target)
    end = to.nodes[0]._replace(section=to.section) if to.is_part else to.nodes[0]
    with refusals_as_sentences():
        if remove:
            return unlink_change(graph, start, name, end)
        refuse_harm(graph, start, vocabulary.canonical(name), end)
        return link_change(graph, start, name, end)


def plan_mark(
    graph: Graph,
    note: str,
    status: str,
    *,
    by: str | None = None,
    today: date,
    section: str | None = None,
    line: int | None = None,
) -> Change:
    """Returns the change that sets a status. Raises MindnetError with the reason if it must not be made."""
    node, successor = node_named(graph, note, section, line), None if by is None else node_named(graph, by)
    with refusals_as_sentences():
        if successor:
            if not means_fallen(graph, status):
                cause = f" names a successor, so it needs a status such as superseded, and not {quoted(status)}."
                raise MindnetError(Option("by"), cause)
            if void := graph.vault.dictionary.reasons.void_statuses.intersection(successor.statuses):
                raise ChangeRefused(f"{quoted(successor.label)} is {min(void)}, and so supersedes nothing")
            refuse_harm(graph, successor, SUPERSEDES, node)
        return mark_change(graph, node, status, by=successor, today=today)


def node_named(graph: Graph, given: str, section: str | None = None, line: int | None = None) -> Node:
    """Returns the note, typed section or log entry that the user named, or the node that contains `line`."""
    selection = _selected(graph, given, section, line)
    if selection.is_part and line is None:
        whole = quoted(selection.nodes[0].label)
        raise MindnetError(
            f"The section {quoted(selection.heading or '')} is only a part of {whole}. Name that, or make the section"
            " a node of its own with a callout such as > [!section] claim."
        )
    return selection.nodes[0]


def _selected(graph: Graph, given: str, section: str | None = None, line: int | None = None) -> Selection:
    """Resolves a name from the user to a note or section. Also accepts a node id, such as "A.md#Why~2"."""
    if graph.vault.has_note(file := given.partition("#")[0]) and section is None and line is None:
        for node in graph.outline(file).nodes:
            if node.id == given:
                return select(graph, file, node.section)
    return select(graph, *find_section(graph.vault, given, section, line))


def refuse_harm(graph: Graph, source: Node, edge_type: str, target: Node) -> None:
    """Raises ChangeRefused if a new edge would make a loop, a circle or a contradiction, or is prohibited."""
    if source.id == target.id:
        raise ChangeRefused(f"both ends are {quoted(source.label)}, and an edge joins two nodes")
    is_new = not statements_of(graph, source, edge_type, target)
    if is_new and (harm := EdgeValidator(graph).harm(source, edge_type, target)):
        raise ChangeRefused(harm)


@contextmanager
def refusals_as_sentences() -> Iterator[None]:
    """Turns a ChangeRefused into the error that the user sees."""
    try:
        yield
    except CannotEdit as problem:
        raise MindnetError(
            f"Nothing was changed: {problem}. Write this line there yourself:\n{problem.line}"
        ) from problem
    except ChangeRefused as problem:
        raise MindnetError(f"Nothing was changed: {problem}.") from problem
