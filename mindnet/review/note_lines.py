"""Formats a node for the review's screens: its title, type and status, and quotations from its text."""

from functools import partial

from mindnet.graph.graph import Graph
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.names import fold
from mindnet.model.note import without_suffix
from mindnet.model.wording import clipped
from mindnet.queries.quote_decision import Summaries
from mindnet.queries.review.offered_notes import OfferedNote
from mindnet.queries.titles import title_of
from mindnet.records.file_names import is_index
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.review.layout import Choice, Screen


def question_line(text: str) -> Line:
    return line(Styled(text, "bold yellow"))


def screen_about(graph: Graph, node: Node, body: list[Line], choices: list[Choice], at: int | None = None) -> Screen:
    """Returns a screen that is headed by the node and quotes it. An editor opens at the line `at`, or at the node."""
    place, title = f"{node.file}:{node.line}" if node.section else node.file, clipped(title_of(graph.vault, node))
    head = [line(Styled(title, "bold")), line(dim(" · ".join([*_type_and_status(graph, node), place])))]
    return Screen(head, _quote_lines(graph, node), body, choices, place=(node.file, at or node.line))


def _quote_lines(graph: Graph, node: Node) -> list[Line]:
    """Returns what the node decides or claims, and the reason that its text gives, in its author's words."""
    summaries = Summaries(graph)
    texts = {summaries.context(node): "Why: ", summaries.decision(node): ""}
    parts = ((label, " ".join(text.split())) for text, label in reversed(texts.items()) if text)
    return [line(Styled(label, "bold"), Styled(text, "italic"), lead="│ ") for label, text in parts]


def name_line(graph: Graph, node: Node, *remarks: str, lead: str = "", rest: str = "") -> Line:
    """Returns a line of `lead`, the node's name in bold and `rest`, then its type, status and `remarks`, dimmed."""
    name = node.label if node.section or not is_index(node.file) else without_suffix(node.file)
    details = " · ".join([*_type_and_status(graph, node), *filter(None, remarks)])
    return line(Styled(clipped(name), "bold"), rest, dim(f"  {details}" if details else ""), lead=lead)


def offer_lines(graph: Graph, offer: OfferedNote, asked_about: Node) -> list[Line]:
    """Returns the lines for a note that is offered as an answer: its name, and the sentence that led to it.

    That sentence holds either a link between the two notes or the words that were searched for.
    """
    node, quotation = offer
    if quotation is None:
        return [name_line(graph, node, node.file.rpartition("/")[0])]
    is_from_there = quotation.link and quotation.place.file != asked_about.file
    under = f"under {clipped(quotation.heading, 40)}" if quotation.heading else ""
    name = partial(name_line, graph, node, "it links here" if is_from_there else "", under)
    if not quotation.has_words:
        return [name()]
    if not quotation.before and fold(quotation.link).endswith(fold(node.label)):
        return [name(rest=quotation.after)]
    return [name(), line(quotation.before, Styled(quotation.link, "cyan"), quotation.after)]


def preview_lines(graph: Graph, node: Node) -> list[Line]:
    """Returns the node's title and the start of its text."""
    title, summary = clipped(title_of(graph.vault, node)), " ".join((Summaries(graph).decision(node) or "").split())
    text = [Styled(f": {summary}", "italic")] if summary and fold(summary) != fold(title) else []
    return [line(Styled(title, "bold"), *text, lead="│ ")]


def _type_and_status(graph: Graph, node: Node) -> list[str]:
    status = graph.outline(node.file).status_of(node)
    return [*([] if node.type == UNKNOWN_TYPE else [node.type]), *([clipped(status.text, 30)] if status else [])]
