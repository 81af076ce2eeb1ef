"""Prepares the findings and missing steps that the HTML page shows, without quoting any unpublished note."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping

from mindnet.engine.snapshot import Snapshot
from mindnet.model.finding import SEVERITIES, Finding, Gap
from mindnet.model.graph import Node
from mindnet.model.names import fold
from mindnet.model.wording import either
from mindnet.queries.check import CheckOptions, check_vault
from mindnet.queries.page.model import MissingStep, PageFinding
from mindnet.queries.page.texts import Texts
from mindnet.rules.registry import RULES

_NO_REASON = MissingStep("reasons", "What does it rest on?", "")
_QUOTED = 5
# The messages of these codes are fixed sentences. All others may quote a file, a link or a property.
_WITH_FIXED_MESSAGES = ("missing_section",)


class NodeFindings:
    """Runs `check`, and groups its findings and missing steps by node for the page.

    `positions` maps the id of each node whose title is published to its index in `Page.nodes`.
    """

    def __init__(self, snapshot: Snapshot, texts: Texts, positions: Mapping[str, int]) -> None:
        self._graph, self._texts, self._positions = snapshot.graph, texts, positions
        self._templates = {template.name: template for template in snapshot.vault.dictionary.templates}
        self._found: dict[Node, dict[str, list[tuple[int, Finding]]]] = defaultdict(lambda: defaultdict(list))
        self._missing: dict[Node, list[MissingStep]] = defaultdict(list)
        options = CheckOptions([], [], [], include_candidates=snapshot.options.include_candidates, with_code=False)
        for finding in check_vault(snapshot, options).findings:
            for place in dict.fromkeys((finding.place, *finding.related)):
                if snapshot.vault.has_note(place.file):
                    self._found[self._node_at(place.file, place.line)][finding.code].append((place.line, finding))
            # A node that rests on nothing gets one question, and not one for each slot that could hold a reason.
            parts = () if finding.lacks_reason else finding.parts or [finding]
            for gap in (part.gap for part in parts if part.gap and not part.withheld):
                for node in gap.beside:
                    self._missing[node] += self._steps(gap, node)

    def of(self, node: Node) -> list[PageFinding]:
        """Returns the node's findings as one item per code, the most severe first. Skips those inside comments."""
        items = []
        for code, placed in self._found[node].items():
            if shown := [(line, finding) for line, finding in placed if self._texts.shows_line(node.file, line)]:
                ids = (part for _, finding in shown for part in finding.about if part != node.id)
                about = sorted({self._positions[other] for other in ids if other in self._positions})
                lines = sorted({line for line, _ in shown} - {node.line})
                quotes = (self._quote(finding) for _, finding in shown[:_QUOTED] if not finding.related)
                summary, severity = _summary([finding for _, finding in shown]), shown[0][1].severity
                items.append(PageFinding(code, severity, summary, [*dict.fromkeys(filter(None, quotes))], lines, about))
        return sorted(items, key=lambda item: (-SEVERITIES.index(item.severity), item.code))

    def missing_steps(self, node: Node) -> list[MissingStep]:
        """Returns the reasons and dependants that the node's chains lack, without duplicates.

        A node that has no reason at all gets a general question about what it rests on.
        """
        steps = list({(step.side, step.wanted): step for step in reversed(self._missing[node])}.values())[::-1]
        lacks_reason = any(finding.lacks_reason for placed in self._found[node].values() for _, finding in placed)
        return [*steps, _NO_REASON] if lacks_reason and all(step.side != "reasons" for step in steps) else steps

    def _quote(self, finding: Finding) -> str:
        """Returns the published text of the link or name that the finding points at, or "" if there is none."""
        links = self._graph.vault.note(finding.file).links
        place = (finding.line, finding.column)
        first = bisect_left(links, place, key=lambda link: (link.line, link.column))
        if link := next((link for link in links[first : first + 1] if (link.line, link.column) == place), None):
            return self._texts.words_at(finding.file, link.line, slice(link.column, link.column + link.length))
        words = self._texts.words_at(finding.file, finding.line, slice(finding.column, finding.column + 200))
        name = words[: len(finding.about[-1])]
        return name if fold(name) == fold(finding.about[-1]) else ""

    def _node_at(self, path: str, line: int) -> Node:
        return self._graph.outline(path).owners[self._graph.vault.note(path).section_at(line)]

    def _steps(self, gap: Gap, node: Node) -> list[MissingStep]:
        """Returns one `MissingStep` if the gap is an empty slot that the template links to the node, else []."""
        if gap.slot is None:
            return []
        template = self._templates[gap.template]
        empty, question = template.slot_number(gap.slot), gap.question or f"What is its {gap.slot.replace('_', ' ')}?"
        wanted = either(name.replace("_", " ") for name in gap.wanted[:3])
        links = template.links_between(gap.nodes.index(node), empty)[:1]
        return [MissingStep("reasons" if link.source == empty else "dependants", question, wanted) for link in links]


def _summary(findings: list[Finding]) -> str:
    """Returns a description for findings that share a code. It uses no text from notes, which may be private."""
    first = findings[0]
    if first.code in _WITH_FIXED_MESSAGES:
        return first.message
    if questions := dict.fromkeys(finding.gap.question for finding in findings if finding.gap and finding.gap.question):
        return " ".join(["A step is missing.", *questions])
    return RULES[first.code].summary.replace("`", "")
