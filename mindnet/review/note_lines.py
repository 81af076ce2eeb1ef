"""The lines in which the review's screens present a node."""

from mindnet.graph.graph import Graph
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.names import fold
from mindnet.model.wording import clipped
from mindnet.queries.review.offers import Offer
from mindnet.queries.summaries import Summaries
from mindnet.queries.titles import title_of
from mindnet.reports.text.lines import Line, Styled, dim, line


def question_line(text: str) -> Line:
    return line(Styled(text, "bold yellow"))


def head_lines(graph: Graph, node: Node) -> list[Line]:
    place, title = f"{node.file}:{node.line}" if node.section else node.file, clipped(title_of(graph.vault, node))
    return [line(Styled(title, "bold")), line(dim(" · ".join([*_type_and_status(graph, node), place])))]


def quote_lines(graph: Graph, node: Node) -> list[Line]:
    """Returns what the node decides or claims, in its author's words."""
    summary = Summaries(graph).decision(node) or ""
    return [line(Styled(row, "italic"), lead="│ ") for row in summary.split("\n") if row]


def name_line(graph: Graph, node: Node, *remarks: str, lead: str = "") -> Line:
    details = " · ".join([*_type_and_status(graph, node), *filter(None, remarks)])
    return line(Styled(clipped(node.label), "bold"), dim(f"  {details}" if details else ""), lead=lead)


def offer_lines(graph: Graph, offer: Offer, asked_about: Node) -> list[Line]:
    """Returns the offered node's name, and the sentence that links to it or in which a search found it."""
    node, quotation = offer
    if quotation is None:
        return [name_line(graph, node, node.file.rpartition("/")[0])]
    is_from_there = quotation.link and quotation.place.file != asked_about.file
    under = f"under {clipped(quotation.heading, 40)}" if quotation.heading else ""
    name = name_line(graph, node, "it links here" if is_from_there else "", under)
    if not any(map(str.isalnum, quotation.before + quotation.after)):
        return [name]
    return [name, line(quotation.before, Styled(quotation.link, "cyan"), quotation.after)]


def preview_lines(graph: Graph, node: Node) -> list[Line]:
    """Returns the node's title and the start of its text."""
    title, summary = clipped(title_of(graph.vault, node)), " ".join((Summaries(graph).decision(node) or "").split())
    text = [Styled(f": {summary}", "italic")] if summary and fold(summary) != fold(title) else []
    return [line(Styled(title, "bold"), *text, lead="│ ")]


def _type_and_status(graph: Graph, node: Node) -> list[str]:
    status = graph.outline(node.file).status_of(node)
    return [*([] if node.type == UNKNOWN_TYPE else [node.type]), *([clipped(status.text, 30)] if status else [])]
