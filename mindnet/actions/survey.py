"""The best match of every template for every node of many notes."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from mindnet.actions.chains import matchers_for
from mindnet.chains.match import Match
from mindnet.dictionary.profiles import Profile
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.rules.gaps import gap_findings, incomplete_chain, search_limit


class Survey(NamedTuple):
    # Each match that is not whole, once, with the nodes whose best match it is.
    open_chains: dict[Match, list[Node]]
    # The nodes that are in no chain at all, each with its matches.
    alone: dict[Node, list[Match]]
    about_nodes: list[Finding]

    def gaps(self, profile: Profile, *, all_links: bool = False) -> Iterator[Finding]:
        for match, nodes in self.open_chains.items():
            yield from gap_findings(match, nodes, profile, all_links=all_links)

    def gaps_of_lone_nodes(self, profile: Profile) -> Iterator[tuple[Node, list[Finding]]]:
        """In the templates' order, and first those that one edge from the node would close."""
        for node, matches in self.alone.items():
            gaps = (
                (_is_linked(match, node, gap), gap) for match in matches for gap in gap_findings(match, [node], profile)
            )
            yield node, [gap for _, gap in sorted(gaps, key=lambda pair: not pair[0])]


def _is_linked(match: Match, node: Node, finding: Finding) -> bool:
    empty = match.template.slot_number(finding.gap.slot if finding.gap else None)
    return bool(match.template.links_between(match.nodes.index(node), empty))


def survey(graph: Graph, profile: Profile, paths: list[str], template: str | None = None) -> Survey:
    """A dead note is not asked to complete its chains."""
    matchers = matchers_for(graph, profile, template)
    taking = cache(lambda types: [matcher for matcher in matchers if matcher.slots_for(types)])
    result = Survey({}, {}, [])
    for node in (node for path in paths for node in graph.outline(path).nodes if not node.inactive):
        matches = [match for matcher in taking(node.types) if (match := matcher.best(node))]
        for match in matches:
            result.about_nodes.extend((*search_limit(node, match), *incomplete_chain(node, match)))
        unfinished = [match for match in matches if not match.is_whole]
        if unfinished and all(len(match.filled) == 1 for match in matches):
            result.alone[node] = unfinished
        else:
            for match in unfinished:
                result.open_chains.setdefault(match, []).append(node)
    return result


def each_gap_once(findings: list[Finding]) -> list[Finding]:
    """Of the chains that share a gap, one that the profile reports speaks for it, at a node next to it if any."""

    def rank(finding: Finding) -> tuple[bool, bool]:
        beside = finding.gap.beside if finding.gap else ()
        return finding.withheld is not None, all(node.file != finding.file for node in beside)

    chosen: dict[tuple[str, tuple[str, ...]], Finding] = {}
    for finding in findings:
        if finding.gap and (finding.key not in chosen or rank(finding) < rank(chosen[finding.key])):
            chosen[finding.key] = finding
    return [finding for finding in findings if finding.gap is None or chosen[finding.key] is finding]
