"""Builds the changes that add an edge between two nodes, remove it, or drop a premise."""

from collections.abc import Callable
from itertools import chain

from mindnet.edits.add_typed_link import TypedLinkWriter
from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.change_builder import CannotEdit, ChangeBuilder, Goal, stated_edges
from mindnet.edits.entry_edits import EntryRelationWriter, typed_link_in_row
from mindnet.edits.find_statuses import record_status_places
from mindnet.edits.record_relations import RelationWriter, relation_type_of
from mindnet.edits.remove_edges import removals
from mindnet.edits.verifier import Verifier
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node, Statement
from mindnet.model.names import as_name, fold
from mindnet.model.wording import quoted


def link_change(graph: Graph, source: Node, edge_type: str, target: Node) -> Change:
    """Returns the change that writes an edge into its source's note. It is empty if the edge exists already.

    To link to a heading that is not a node, pass the enclosing node as `target`, with `section` set to that heading's.
    """
    builder, name = ChangeBuilder(graph), as_name(edge_type)
    if stated := _equal_statements(graph, source, _canonical(graph, name), target):
        builder.notices.append(f"The edge is written already, at {stated[0].file}:{stated[0].line}.")
    else:
        write_edge(builder, source, name, target)
    return builder.change(f"add the edge {quoted(source.label)} {name} {quoted(target.label)}")


def unlink_change(graph: Graph, source: Node, edge_type: str, target: Node) -> Change:
    """Returns the change that removes every statement of an edge, in either note. It is empty if there is none."""
    builder, name = ChangeBuilder(graph), as_name(edge_type)
    is_part = target.section != graph.node(target.id).section

    def stated() -> list[Statement]:
        found = statements_of(builder.graph, source, _canonical(graph, name), target)
        return [one for one in found if not is_part or (one.target, one.target_section) == (target.id, target.section)]

    if not stated():
        builder.notices.append("There is no such edge.")
    while left := stated():
        remove_statement(builder, max(left))
    return builder.change(f"remove the edge {quoted(source.label)} {name} {quoted(target.label)}")


def unlink_missing_change(graph: Graph, source: Node, edge_type: str, name: str) -> Change | None:
    """Returns the change that removes a node's edges of one type to the missing note `name`, or None if it has none."""
    builder, path, kind = ChangeBuilder(graph), source.file, _canonical(graph, edge_type)

    def dangling(now: Graph) -> list[Statement]:
        owners = now.outline(path).owners
        return [
            Statement(path, *found.link[:2], 0, None, "note", source.id, kind, found.spelled or "", name, "", "", 0)
            for found in now.vault.links.outgoing(path)
            if (found.target, found.type, owners[found.link.section].id) == (None, kind, source.id)
            and fold(name) in (fold(found.link.written), fold(found.link.path))
        ]

    while left := dangling(builder.graph):
        remove_statement(builder, left[-1], lambda now: len(dangling(now)))
    change = builder.change(f"remove the edge {quoted(source.label)} {as_name(edge_type)} {quoted(name)}")
    return change if change.edits else None


def drop_premise_change(graph: Graph, node: Node, premise: Node, *, as_history: bool) -> Change:
    """Removes every edge by which the node rests on the premise. With `as_history`, `related_to` takes their place."""
    builder, lists = ChangeBuilder(graph), graph.vault.dictionary.reasons
    if as_history:
        # First, so that it is written in the dialect of the edges that go.
        write_edge(builder, node, "related_to", premise)
    for found in graph.statements_between(node.id, premise.id):
        reasons = (lists.premise_edges, lists.cause_edges)
        if any(found.type in (types.backward if found.source == node.id else types.forward) for types in reasons):
            remove_edge(builder, builder.graph.node(found.source), found.type, builder.graph.node(found.target))
    name = quoted(premise.label)
    return builder.change(f"keep {name} only as history" if as_history else f"remove the edge to {name}")


def statements_of(graph: Graph, source: Node, edge_type: str, target: Node) -> list[Statement]:
    """Returns the places that state an edge, as written or as its inverse."""
    return graph.statements_between(source.id, target.id, (edge_type,))


def write_edge(builder: ChangeBuilder, source: Node, spelled: str, target: Node) -> None:
    """Adds the steps to `builder` that write an edge into its source's note, unless the note has it already.

    The edge becomes a log entry's relation, a record's relation or a typed link. Raises ChangeRefused if no edit works.
    """
    vault, path = builder.graph.vault, source.file
    edge_type = _canonical(builder.graph, spelled)
    edge = source.id, edge_type, target.id
    if any(found.source == source.id for found in _equal_statements(builder.graph, source, edge_type, target)):
        return
    if vault.is_excluded(path):
        raise ChangeRefused(f"{path} is excluded, so an edge in it would not count")

    def is_added(after: Graph) -> bool:
        is_once_more = stated_edges(after, path)[edge] == stated_edges(builder.graph, path)[edge] + 1
        return is_once_more and _repeated_statuses(after, path) == _repeated_statuses(builder.graph, path)

    goal, line, entry = Goal(is_added, may_add=[edge]), None, vault.logs.entry_of(source)
    relation = relation_type_of(builder, edge_type) if source.is_record else None
    entry_id = vault.logs.unique_id(target)
    if entry and relation:
        in_entry = EntryRelationWriter(builder.draft(path), entry, relation, target)
        if builder.attempt(path, in_entry.attempts(), goal):
            return
        line = in_entry.line
    elif relation and source.id == path and (entry_id or not target.section):
        relations = RelationWriter(builder, path, relation, target.file, entry_id)
        if relations.write(goal):
            return
        line = relations.line
    else:
        links = TypedLinkWriter(builder.graph, builder.draft(path), source, spelled, target)
        in_row = typed_link_in_row(builder.draft(path), entry, spelled, target) if entry else ()
        if builder.attempt(path, chain(in_row, links.attempts()), goal):
            if vault.is_discourse_node(path):
                builder.notices.append(f"The Discourse Graphs plugin will not see the new edge in {path}.")
            return
        line = links.line
    if line is None:
        raise ChangeRefused(f"no link in {path} can lead to {target.id}")
    raise CannotEdit(path, "adds the edge", line)


def remove_edge(
    builder: ChangeBuilder, source: Node, edge_type: str, target: Node, *, only_in: str | None = None
) -> None:
    """Removes every statement of an edge, or only those in the note `only_in`. Raises ChangeRefused if it cannot."""
    while stated := [s for s in statements_of(builder.graph, source, edge_type, target) if only_in in (None, s.file)]:
        remove_statement(builder, max(stated))


def remove_statement(builder: ChangeBuilder, statement: Statement, count: Callable[[Graph], int] | None = None) -> None:
    """Removes one written occurrence of an edge from its note, as a step of `builder`. Raises ChangeRefused.

    An edit is accepted if the note then states the edge fewer times. For an edge that is not in the graph, such as one
    to a missing note, pass a `count` function that counts its occurrences.
    """
    path, edge = statement.file, (statement.source, statement.type, statement.target)
    place = f"{path}:{statement.line}"
    if not builder.graph.vault.has_note(path):
        raise ChangeRefused(f"the edge is stored in {place}, which only the Discourse Graphs plugin may write")
    counted = count or (lambda graph: stated_edges(graph, path)[edge])
    goal = Goal(lambda after: counted(after) < counted(builder.graph), may_remove=[edge])
    if not builder.attempt(path, removals(builder, statement), goal):
        raise ChangeRefused(
            f"the edge at {place} cannot be taken out of its text without changing more. Reword it there"
        )


def _repeated_statuses(graph: Graph, path: str) -> list[str | None]:
    """Returns the meaning of each status that a record states, to check that an edit changes none of them.

    The graph shows only one status per record, and adding "Superseded by" could change another.
    """
    if not graph.vault.record(path):
        return []
    return [place.meaning for place in record_status_places(Verifier(graph.vault).draft(path))]


def _equal_statements(graph: Graph, source: Node, edge_type: str, target: Node) -> list[Statement]:
    """Returns the existing statements that make it needless to add this edge.

    For a superseding edge, a statement that points at a different section of the target does not count.
    """
    stated = statements_of(graph, source, edge_type, target)
    if edge_type not in graph.vault.dictionary.reasons.superseding_edges.forward:
        return stated
    return [
        found
        for found in stated
        if found.source != source.id or (found.target_section in (0, target.section) and not found.misses_subpath)
    ]


def _canonical(graph: Graph, spelled: str) -> str:
    return graph.vault.dictionary.vocabulary.canonical(as_name(spelled))
