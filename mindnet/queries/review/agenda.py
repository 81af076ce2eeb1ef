"""The agenda of `mindnet review`: what needs an answer, the most urgent first."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.analysis.validity import Validity
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.finding import OFF, Finding
from mindnet.model.graph import Node
from mindnet.queries.gaps import ranked_work
from mindnet.queries.review.due_dates import DueDate, due_dates, may_have_dates
from mindnet.queries.review.setting_proposals import Proposal, setting_proposals
from mindnet.queries.where_filter import Filter, notes_where
from mindnet.records.model import DECISION
from mindnet.vault.find_note import notes_under

REVIEW_DUE = "review_due"
PREMISE_KINDS = ("fallen_premise", "disputed_premise")
# The share of typed notes up to which a vault has only begun to use types.
_FEW = 0.1


class AgendaOptions(NamedTuple):
    paths: list[str]
    where: Filter | None
    today: date


class AgendaItem(NamedTuple):
    """One question of the review: a finding at a node, or a node whose review date has come."""

    # A finding's code, or `REVIEW_DUE`.
    kind: str
    node: Node
    finding: Finding | None = None
    dates: tuple[DueDate, ...] = ()

    @property
    def key(self) -> tuple[str, tuple[str, ...]]:
        """What identifies the item in any state of the vault."""
        return self.finding.key if self.finding else (self.kind, (self.node.id,))


class Agenda(NamedTuple):
    items: list[AgendaItem]
    # Settings that would give notes a type.
    proposals: list[Proposal]
    # Whether a template asks about any of the notes.
    has_types: bool
    options: AgendaOptions
    notices: tuple[str, ...]


def build_agenda(snapshot: Snapshot, options: AgendaOptions) -> Agenda:
    """Returns the questions that `review` asks, and any settings to propose.

    Fallen and disputed premises come first, then due review dates, then missing reasons and gaps in the order of
    `gaps`.
    """
    vault, graph = snapshot.vault, snapshot.graph
    paths = notes_where(graph, notes_under(vault, options.paths), options.where)
    examined = list(snapshot.examined(paths).values())
    found = [_item_for(graph, work.gaps[0]) for work in ranked_work(examined, vault.dictionary) if work.is_reported]
    dated = (node for path in paths if may_have_dates(graph, path) for node in graph.outline(path).listed_nodes)
    due = sorted(_due_items(graph, dated, options.today), key=lambda item: item.dates[0].day)
    items = [item for item in found if item.kind in PREMISE_KINDS] + due
    items += [item for item in found if item.kind not in PREMISE_KINDS]
    typed = sum(result.is_asked for result in examined)
    return Agenda(items, _proposals(graph, paths, typed), typed > 0, options, vault.notices)


def as_it_is_now(snapshot: Snapshot, item: AgendaItem, today: date) -> AgendaItem | None:
    """Recomputes an agenda item in a later snapshot. Returns None if it no longer needs an answer."""
    if not item.finding:
        node = snapshot.graph.find_node(item.node.id)
        return next(_due_items(snapshot.graph, [node] if node else [], today), None)
    path = item.finding.file
    if not snapshot.vault.has_note(path) or snapshot.vault.is_excluded(path):
        return None
    narrowed = snapshot.with_options(snapshot.options._replace(codes=frozenset([item.kind])))
    for found in narrowed.examined([path])[path].findings:
        if found.key == item.key and found.severity != OFF and not found.withheld:
            return _item_for(snapshot.graph, found)
    return None


def newly_doubted(before: Graph, after: Graph, nodes: Iterable[Node]) -> Iterator[AgendaItem]:
    """Yields an item for each dependant of a premise that has fallen or become disputed between the two graphs.

    Only premises in the notes of `nodes` are looked at. There may be thousands of items, so each has only a stub of its
    finding, which `as_it_is_now` completes.
    """
    earlier, traversal = Validity(before), Traversal(after)
    for premise in (each for path in dict.fromkeys(node.file for node in nodes) for each in after.outline(path).nodes):
        old = before.find_node(premise.id)
        doubt, old_doubt = traversal.doubt(premise), old and earlier.doubt(old)
        if doubt and not (old_doubt and old_doubt.state == doubt.state):
            code = f"{doubt.state}_premise"
            for node in (support.dependant for support in traversal.dependants(premise)):
                yield AgendaItem(code, node, Finding(code, node.file, node.line, 0, "", (node.id, premise.id)))


def reason_item(node: Node) -> AgendaItem:
    """Returns a placeholder item that asks for the node's reason (the finding `ungrounded`).

    `as_it_is_now` fills it in, or returns None if the node does not have that finding.
    """
    return AgendaItem("ungrounded", node, Finding("ungrounded", node.file, node.line, 0, "", (node.id,)))


def _proposals(graph: Graph, paths: list[str], typed: int) -> list[Proposal]:
    """Returns the settings to propose for giving notes a type. `typed` counts the notes that a template applies to.

    If that is 0, it returns all proposals. If it is few, and the settings name no types or records, only those for
    decisions.
    """
    if not typed:
        return setting_proposals(graph, paths)
    settings = graph.vault.settings
    if settings.node_types or settings.records is not None or typed > _FEW * len(paths):
        return []
    return [proposal for proposal in setting_proposals(graph, paths) if proposal.node_type == DECISION]


def _item_for(graph: Graph, finding: Finding) -> AgendaItem:
    if not (gap := finding.gap):
        return AgendaItem(finding.code, graph.node(finding.about[0]), finding)
    node = min(gap.beside or gap.chain, key=lambda node: (node.file != finding.file, node.line != finding.line))
    return AgendaItem(finding.code, node, finding)


def _due_items(graph: Graph, nodes: Iterable[Node], today: date) -> Iterator[AgendaItem]:
    """Yields an item for each node whose review date is today or earlier, unless it has fallen or is finished."""
    validity, final = Validity(graph), set(graph.vault.settings.final_statuses)
    for node in nodes:
        dates = due_dates(graph, node, today)
        if dates and final.isdisjoint(node.statuses) and not validity.has_fallen(node):
            yield AgendaItem(REVIEW_DUE, node, dates=dates)
