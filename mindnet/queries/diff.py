"""`mindnet diff`: compares the decisions, chains, findings, edges and premises of two git states."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.chains.match import Match
from mindnet.chains.match_edge_locations import Chain, with_evidence
from mindnet.engine import git_snapshots
from mindnet.engine.graph_diff import diff_graphs
from mindnet.engine.new_findings import RenameTies
from mindnet.engine.rename_map import RenameMap
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Doubt, Finding
from mindnet.model.graph import Edge, Node
from mindnet.model.wording import quoted
from mindnet.queries.decision_changes import DecisionChanges, decision_changes
from mindnet.queries.text_comparison import NoteWords, first_changed_line
from mindnet.sources.git.refs import Commit, ends_of
from mindnet.sources.git.revisions import GitHistory
from mindnet.vault.config.report_provenance import ReportBasis

# With all the dependants of each, rewording a long chain would take quadratic time.
_MOST_DEPENDANTS = 100


class EdgeWithEnds(NamedTuple):
    edge: Edge
    source: Node
    target: Node

    @property
    def is_structure(self) -> bool:
        """Whether the edge only joins a note to one of its own sections, as happens in every decision record."""
        return self.source.file == self.target.file and not (self.source.section and self.target.section)


class FallenNode(NamedTuple):
    doubt: Doubt
    # What rests on it directly, and has not fallen.
    dependants: list[Node]


class RewordedPremise(NamedTuple):
    premise: Node
    # The line of the first word that differs.
    line: int
    dependants: list[TreeNode]
    has_more: bool


class Diff(NamedTuple):
    """The differences between two states. Removed items come from the earlier state, all others from the later one."""

    before: Commit
    # None for the work tree.
    after: Commit | None
    basis: ReportBasis
    notes: RenameMap
    decisions: DecisionChanges
    completed: list[Chain]
    broken: list[Chain]
    raised: list[Finding]
    cleared: list[Finding]
    added: list[EdgeWithEnds]
    removed: list[EdgeWithEnds]
    fell: list[FallenNode]
    restored: list[FallenNode]
    reworded: list[RewordedPremise]
    # The completed or broken chains whose notes have all fallen in the other state. Reports for people skip them.
    already_fallen: list[Match]


def commits_named(history: GitHistory, first: str, second: str | None) -> tuple[Commit, Commit | None]:
    start, end = ends_of(first)
    if end is not None and second is not None:
        raise MindnetError(f"{quoted(first)} names two commits already, so leave out {quoted(second)}.")
    last = end or second
    return history.commit(start), None if last is None else history.commit(last)


def diff_vault(work_tree: Snapshot, options: RunOptions, first: str, second: str | None) -> Diff:
    history = GitHistory(work_tree.vault.root)
    start, end = commits_named(history, first, second)
    today = work_tree.with_options(options)
    after, notices = git_snapshots.committed(today, history, end, beside_disk=False) if end else (today, [])
    before, more = git_snapshots.committed(after, history, start, beside_disk=end is None, today=today)
    found = diff_snapshots(before, after)
    names = found.names
    graph_changes, ties = diff_graphs(before, after, names), RenameTies(before, after, names)
    old, new = Traversal(before.graph), Traversal(after.graph)
    changed = graph_changes.changed_nodes
    if before.vault.compute_identity() != after.vault.compute_identity():
        changed = {node.id for node in after.graph.all_nodes([])}
    return Diff(
        start,
        end,
        after.basis._replace(notices=tuple(dict.fromkeys((*after.basis.notices, *more, *notices)))),
        names,
        decision_changes(old, new, names),
        _chains(after, found.completed),
        _chains(before, found.broken),
        ties.without_those_raised(found.raised),
        ties.without_those_cleared(found.cleared),
        _with_ends(after.graph, graph_changes.added),
        _with_ends(before.graph, graph_changes.removed),
        _newly_fallen(new, changed, old, names.old_name),
        _newly_fallen(old, map(names.old_name, changed), new, names.new_name),
        list(_reworded_premises(before.graph, new, names)),
        [*_all_fallen(found.completed, old, names.old_name), *_all_fallen(found.broken, new, names.new_name)],
    )


def _all_fallen(matches: list[Match], there: Traversal, name_there: Callable[[str], str]) -> list[Match]:
    def has_fallen(file: str) -> bool:
        node = there.graph.find_node(name_there(file))
        return node is not None and there.has_fallen(node)

    return [match for match in matches if all(has_fallen(node.file) for node in match.filled)]


def _chains(snapshot: Snapshot, matches: list[Match]) -> list[Chain]:
    context = snapshot.context()
    return [with_evidence(context.matching.transit, match, context.profile) for match in matches]


def _with_ends(graph: Graph, edges: list[Edge]) -> list[EdgeWithEnds]:
    return [EdgeWithEnds(edge, graph.node(edge.source), graph.node(edge.target)) for edge in edges]


def _newly_fallen(
    here: Traversal, changed: Iterable[str], there: Traversal, name_there: Callable[[str], str]
) -> list[FallenNode]:
    """Returns the nodes that have fallen in the state `here` but not in `there`.

    If a whole note has fallen, its sections are not listed too.
    """
    graph, falls = here.graph, dict[str, FallenNode]()
    for name in sorted(here.affected_by(name for name in changed if graph.find_node(name))):
        node, other = graph.node(name), there.graph.find_node(name_there(name))
        stands_there = other is not None and not there.has_fallen(other)
        if stands_there and here.has_fallen(node) and node.file not in falls and not graph.vault.is_excluded(node.file):
            parts = [node] if node.section else graph.outline(node.file).nodes
            dependants = dict.fromkeys(support.dependant for part in parts for support in here.dependants(part))
            if doubt := here.doubt(node):
                falls[name] = FallenNode(doubt, list(dependants))
    return list(falls.values())


def _reworded_premises(before: Graph, traversal: Traversal, names: RenameMap) -> Iterator[RewordedPremise]:
    """Yields each premise whose text differs from `before` and that has not fallen, with its dependants.

    `traversal` is over the later graph.
    """
    after = traversal.graph
    for earlier, path in sorted(names.changed.items(), key=lambda pair: pair[1]):
        old, new = NoteWords(before, earlier, names.new_name), NoteWords(after, path, str)
        for node in after.outline(path).nodes:
            was = before.find_node(names.old_name(node.id))
            # Skip a section whose only dependant is its own note, since that note is reported.
            is_premise = any(support.dependant.id != path for support in traversal.dependants(node))
            if was and is_premise and not traversal.has_fallen(node):
                line = first_changed_line(old.words_of(was), new.words_of(node), node)
                if line is not None:
                    found = list(islice(traversal.impact([node]), _MOST_DEPENDANTS + 1))
                    yield RewordedPremise(node, line, found[:_MOST_DEPENDANTS], len(found) > _MOST_DEPENDANTS)
