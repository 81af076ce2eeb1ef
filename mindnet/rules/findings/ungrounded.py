"""Reports decisions and claims that rest on nothing."""

from collections.abc import Iterator

from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Finding
from mindnet.model.graph import Node, Statement
from mindnet.model.wording import quoted, with_article
from mindnet.rules import doubt_wording
from mindnet.rules.findings.gaps import replaced_gaps
from mindnet.rules.missing_reasons import ungrounded_nodes
from mindnet.rules.rule import Rule, along_chains, changes_from, span_of_node
from mindnet.rules.rule_input import Subject


def _find(subject: Subject) -> Iterator[Finding]:
    traversal = subject.context.shared(Traversal)
    for node in ungrounded_nodes(subject):
        kind = next(name for name in node.types if name in traversal.lists.reasoned_types)
        message = f"The {kind} {quoted(node.label)} rests on nothing.{_near_miss(traversal, node, kind)}"
        advice, sample = _advice(traversal, node)
        finding = Finding("ungrounded", node.file, node.line, 0, message + advice + sample, (node.id,))
        yield finding._replace(parts=replaced_gaps(subject, node), lacks_reason=True, sample=sample)


def _near_miss(traversal: Traversal, node: Node, kind: str) -> str:
    """Returns a sentence on why an edge that looks like a reason does not count, or "" if there is none."""
    written = (edge for edge in traversal.reason_edges(node, upward=True) if isinstance(edge.stated, Statement))
    edge = min(written, key=lambda edge: edge.stated, default=None)
    if edge is None:
        return ""
    other = f"{quoted(edge.premise.label)} {doubt_wording.location(traversal.support(edge).place)}"
    if not traversal.can_rest(node, on_cause=edge.is_cause):
        return f" {other} caused it, but a cause is no evidence for {with_article(kind)}."
    return f" It cannot rest on {other}, which it supersedes, amends or contradicts."


def _advice(traversal: Traversal, node: Node) -> tuple[str, str]:
    """Returns the message's last two sentences: what to do, and a sample edge line ("" if no line would help)."""
    is_chosen = not traversal.lists.chosen_types.isdisjoint(node.types)
    edge_type = traversal.edge_to_write("based_on" if is_chosen else "supported_by")
    question = " Why was it chosen?" if is_chosen else " What speaks for it?"
    vault = traversal.graph.vault
    if vault.discourse and vault.discourse.shares_its_id(vault.note(node.file)):
        return " Other notes have its nodeInstanceId, so no relation of Discourse Graphs counts for it.", ""
    if vault.is_discourse_node(node.file):
        return f"{question} Add a relation in the Discourse Graphs plugin.", ""
    return question, f" Add a line such as: > [!edge] {edge_type}: [[Note]]" if edge_type else ""


RULES = (
    Rule(
        code="ungrounded",
        scope=along_chains,
        find=_find,
        role="Author",
        group="reason",
        span=span_of_node,
        changes=changes_from("gaps"),
        summary="A decision or claim rests on nothing.",
        details=(
            "Give it a reason with an edge such as `based_on`, `supported_by` or `guided_by`. A node is exempt if it "
            "has fallen, is a decision that solves or blocks something, gives an attachment or an unwritten note as "
            "its reason, or has an edge type that only your vocabulary knows. This finding replaces the node's gaps "
            "in the built-in templates."
        ),
        failing={"Buy a pump.md": "type:: decision", "Flood.md": "Water in the cellar."},
        passing={"Buy a pump.md": "type:: decision\ncaused by:: [[Flood]]"},
    ),
)
