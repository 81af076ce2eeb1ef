"""`mindnet show`: what a note decides, why, and who relies on it, or which decisions another file cites."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mindnet.analysis.citations import Citation, Citations
from mindnet.analysis.dependencies import Support
from mindnet.analysis.nearest_fallen_premise import nearest_doubt
from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import find_section, select
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import DirectedTypes
from mindnet.model.errors import MindnetError, Option
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node
from mindnet.model.wording import counted, either, quoted, some
from mindnet.queries.quote_decision import Summaries
from mindnet.queries.titles import title_of
from mindnet.queries.where_filter import days_of
from mindnet.text.decoding import Unreadable

# With these faults, the status or the text may be missing from what is shown.
_UNREAD = ("unreadable_note", "invalid_frontmatter")
_WITH_LINE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?:?", re.DOTALL)


class Described(NamedTuple):
    """A node with the title, status, date and validity that a report shows beside it."""

    node: Node
    title: str
    status: str | None
    date: str | None
    doubt: Doubt | None
    # Its id, such as "D-12", if it is an entry of a log.
    entry_id: str = ""

    @property
    def name(self) -> str:
        """The title, prefixed with the log entry's id (such as "D-12") if it has one."""
        return self.title if self.title.startswith(self.entry_id) else f"{self.entry_id} {self.title}"

    @property
    def has_fallen(self) -> bool:
        return self.doubt is not None and self.doubt.has_fallen


class Quoted(NamedTuple):
    """A node with a quotation of what it decides or claims."""

    described: Described
    summary: str | None


class Reason(NamedTuple):
    """A direct premise of the node that is shown, with the edge that makes it one."""

    described: Described
    support: Support
    # The nearest fallen or disputed premise that the reason itself rests on.
    weak_premise: Described | None

    @property
    def state(self) -> Literal["fallen", "disputed", "undermined", "holds"]:
        if doubt := self.described.doubt:
            return "fallen" if doubt.has_fallen else "disputed"
        return "undermined" if self.weak_premise else "holds"


class Cited(NamedTuple):
    """A citation in a file, with a quotation of the cited node, and its successors if it has been superseded."""

    citation: Citation
    quoted: Quoted
    superseded_by: list[Node]
    holds_now: list[Quoted]


class ShownNode(NamedTuple):
    described: Described
    summary: str | None
    # The start of its Context or Why part.
    context: str | None
    # What its status says in full, if it has fallen and no successor was found. That often tells where to look.
    status_text: str | None
    # The nearest fallen or disputed premise at any depth.
    weak_premise: Described | None
    reasons: list[Reason]
    # The names of the attachments and unwritten notes that it gives as reasons.
    other_reasons: list[str]
    supersedes: list[Described]
    superseded_by: list[Described]
    # The ends of its line of successors that have not fallen.
    holds_now: list[Quoted]
    amends: list[Described]
    amended_by: list[Described]
    # Breadth first, as in `impact`, and the direct ones again with their titles.
    dependants: list[TreeNode]
    direct_dependants: list[Described]
    cited_by: list[Citation]
    # The records, and the fallen notes, that it cites itself.
    cites: list[Cited]
    # The typed sections or log entries inside it.
    inside: list[Described]
    # The requested heading, if its section is not a node of its own.
    part: str | None
    is_github: bool
    notices: tuple[str, ...]

    @property
    def is_sound(self) -> bool:
        """Whether neither the node nor a premise of it at any depth has fallen or is disputed."""
        return self.described.doubt is None and self.weak_premise is None


class ShownFile(NamedTuple):
    file: str
    line: int | None
    # Nearest to `line` first, or else in the order of the file.
    cites: list[Cited]
    has_records: bool
    is_github: bool
    notices: tuple[str, ...]


class Describer:
    """Looks up nodes' titles, statuses, quotations and successors. It caches what it reads, so reuse one instance."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.traversal, self.summaries = graph, Traversal(graph), Summaries(graph)

    def describe(self, node: Node) -> Described:
        graph = self.graph
        status = graph.outline(node.file).status_of(node)
        dates = days_of(graph, node)
        title, doubt = title_of(graph.vault, node), self.traversal.doubt(node)
        date, entry = dates[0] if len(dates) == 1 else None, graph.vault.logs.entry_of(node)
        return Described(node, title, status.text if status else None, date, doubt, entry.id if entry else "")

    def quote(self, node: Node) -> Quoted:
        return Quoted(self.describe(node), self.summaries.decision(node))

    def holds_now(self, node: Node) -> list[Quoted]:
        """Returns the nodes that finally replace a superseded node, each with a quotation. Fallen ones are left out."""
        return [self.quote(last) for last in self.traversal.successors(node) if not self.traversal.has_fallen(last)]

    def weak_premise(self, node: Node) -> Described | None:
        found = nearest_doubt(self.traversal, [node])
        return self.describe(found.doubt.node) if found else None

    def cited(self, citations: Iterable[Citation]) -> list[Cited]:
        return [Cited(citation, *self._about_cited(citation.node)) for citation in citations]

    @cached_method
    def _about_cited(self, node: Node) -> tuple[Quoted, list[Node], list[Quoted]]:
        return self.quote(node), self.traversal.direct_successors(node), self.holds_now(node)


def show(snapshot: Snapshot, given: str, section: str | None, line: int | None) -> ShownNode | ShownFile:
    """Returns the overview of a note, section, record or log entry, or for any other file the decisions that it cites.

    A path in `given` may end in `:LINE`.
    """
    vault, citations = snapshot.vault, Citations(snapshot.graph)
    path = citations.code.path_of(given)
    with_line = None if path else _WITH_LINE.fullmatch(given)
    if with_line and (path := citations.code.path_of(with_line[1])):
        if line is not None:
            raise MindnetError("Give the line in one way only: ", Option("line"), ", or a colon after the path.")
        given, line = with_line[1], int(with_line[2])
    if path and not vault.has_note(path) and vault.source.is_file(path):
        if section is not None:
            raise MindnetError(f"{quoted(path)} is no note, so it has no sections. Leave out ", Option("section"), ".")
        return show_file(snapshot.graph, path, line)
    if path is None and given in vault.attachments:
        raise MindnetError(f"{quoted(given)} is a link that leads out of the repository, so it is not searched.")
    path, number = find_section(vault, given, section, line)
    return show_node(snapshot.graph_for(path), path, number)


def show_file(graph: Graph, path: str, line: int | None) -> ShownFile:
    """Returns the decisions that one file cites. It reads no other file but those decisions."""
    vault, citations = graph.vault, Citations(graph)
    try:
        data = citations.code.read(path)
    except Unreadable as problem:
        raise MindnetError(f"{quoted(path)} cannot be searched for citations: {problem}.") from problem
    found = citations.in_bytes(path, data)
    if line is not None:
        if not 0 < line <= (length := len(data.splitlines())) + 1:
            raise MindnetError(f"There is no line {line} in {quoted(path)}, which has {counted(length, 'line')}.")
        # A comment stands above its code, so of two that are equally near, the earlier one comes first.
        found.sort(key=lambda citation: abs(citation.line - line))
    cites = Describer(graph).cited(found)
    unclear = (
        f"{quoted(written)} in line {number} may mean {either(node.id for node in nodes)}, so it is not listed."
        for written, (number, nodes) in citations.unclear_in(path, data).items()
    )
    return ShownFile(path, line, cites, citations.has_records, vault.setup.is_github, (*vault.notices, *unclear))


def show_node(graph: Graph, path: str, section: int) -> ShownNode:
    """Returns a node's summary, reasons, successors, dependants and citations.

    The node is the one that contains section number `section` of the note, where 0 means the note itself.
    """
    selection, citations, describer = select(graph, path, section), Citations(graph), Describer(graph)
    whole = select(graph, path, selection.nodes[0].section)
    node, traversal, lists = whole.nodes[0], describer.traversal, describer.traversal.lists

    def neighbours(types: DirectedTypes, *, outgoing: bool) -> list[Described]:
        others = {other for other, _ in traversal.neighbours(node, types, outgoing=outgoing)}
        return [describer.describe(graph.node(other)) for other in sorted(others)]

    dependants, listed = list(traversal.impact(whole.nodes)), set(graph.outline(path).listed_nodes)
    inner_nodes = set(whole.nodes)
    own = (found for found in citations.in_note(path) if found.line in whole.lines and found.node not in inner_nodes)
    superseded_by = traversal.direct_successors(node)
    return ShownNode(
        described=describer.describe(node),
        summary=describer.summaries.decision(node),
        context=describer.summaries.context(node),
        status_text=describer.summaries.status(node) if traversal.has_fallen(node) and not superseded_by else None,
        weak_premise=describer.weak_premise(node),
        reasons=[
            Reason(describer.describe(support.premise), support, describer.weak_premise(support.premise))
            for support in traversal.premises(node)
        ],
        other_reasons=list(dict.fromkeys(link.path for of, link in traversal.outside_reasons(path) if of == node)),
        supersedes=neighbours(lists.superseding_edges, outgoing=True),
        superseded_by=list(map(describer.describe, superseded_by)),
        holds_now=describer.holds_now(node),
        amends=neighbours(lists.amending_edges, outgoing=True),
        amended_by=neighbours(lists.amending_edges, outgoing=False),
        dependants=dependants,
        direct_dependants=[describer.describe(branch.node) for branch in dependants if branch.depth == 1],
        cited_by=citations.from_outside(whole.nodes),
        cites=describer.cited(found for found in own if found.node.is_record or traversal.has_fallen(found.node)),
        inside=[describer.describe(inner) for inner in whole.nodes[1:] if inner in listed],
        part=selection.heading if selection.is_part else None,
        is_github=graph.vault.setup.is_github,
        notices=tuple(_notices(graph, path)),
    )


def _notices(graph: Graph, path: str) -> Iterator[str]:
    yield from graph.vault.notices
    yield from (fault.message for fault in graph.vault.note(path).faults if fault.code in _UNREAD)
    if (record := graph.vault.record(path)) and (others := record.namesakes):
        yield f"Its number is also that of {some(others)}, so citations that give only the number are not listed."
