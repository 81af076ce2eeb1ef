"""Adds to a match the places in the notes where its edges are written."""

from typing import NamedTuple

from mindnet.analysis.transit_edges import Route, Transit
from mindnet.chains.match import Match
from mindnet.dictionary.profile_selection import Profile, RequiredLinks
from mindnet.model.dictionary import TemplateLink
from mindnet.model.graph import Node, Statement


class Hop(NamedTuple):
    """One link of a matched template, with what the notes state between its two nodes."""

    link: TemplateLink
    satisfied: bool
    # The statements that satisfy the link, or else any others between its two nodes.
    statements: tuple[Statement, ...]
    # The satisfying edge's type, read in the link's direction where it can be.
    type: str | None = None
    is_reversed: bool = False
    # Set if the statements are those of a path through transit notes.
    route: Route | None = None
    # Not satisfied, and the chain is whole without it.
    is_excused: bool = False

    @property
    def places(self) -> list[Statement]:
        """Where this hop is written: one statement, or one for each edge of a path through transit notes."""
        return [leg[0] for leg in self.route.legs] if self.route else list(self.statements[:1])

    @property
    def via(self) -> tuple[Node, ...]:
        return self.route.via if self.route else ()

    @property
    def found(self) -> str:
        """The type of the edge that is written between the two nodes, whether or not it satisfies the link."""
        return self.route.type if self.route else self.statements[0].type


class Chain(NamedTuple):
    """A match with the evidence for each of its links."""

    match: Match
    required_links: RequiredLinks
    hops: tuple[Hop, ...]
    # Edges that hold the match together where the template has no link, as across an empty slot.
    bridges: tuple[Hop, ...]

    @property
    def via(self) -> tuple[Node, ...]:
        """The transit nodes that the chain passes through."""
        return tuple(dict.fromkeys(node for hop in (*self.hops, *self.bridges) for node in hop.via))


def best_of(chains: list[Chain]) -> Chain | None:
    """Returns the chain with the highest score. In a tie, a whole chain beats an incomplete one."""
    return max(chains, key=lambda chain: (chain.match.score, chain.match.is_whole), default=None)


def with_evidence(transit: Transit, match: Match, profile: Profile) -> Chain:
    """Returns the match as a `Chain`, with the places in the notes where the edge of each link is written."""

    def hop(link: TemplateLink, satisfied: bool) -> Hop:
        source, target = match.nodes[link.source], match.nodes[link.target]
        if source is None or target is None:
            return Hop(link, False, ())
        return (_satisfied if satisfied else _unsatisfied)(transit, link, source.id, target.id)

    pairs = ((slot, near) for slot, node in enumerate(match.nodes) if node for near in match.slots_next_to(slot))
    unlinked = (pair for pair in pairs if pair[0] < pair[1] and not match.template.links_between(*pair))
    bridges = (hop(TemplateLink(*pair, None), False) for pair in unlinked)
    excused = set(match.excused())
    hops = tuple(
        Hop(link, False, (), is_excused=True)
        if {link.source, link.target} & excused and not holds
        else hop(link, holds)
        for link, holds in zip(match.template.links, match.satisfied, strict=True)
    )
    return Chain(match, profile.required_links(match.template), hops, tuple(b for b in bridges if b.statements))


def _satisfied(transit: Transit, link: TemplateLink, source: str, target: str) -> Hop:
    graph = transit.graph
    statements = graph.statements_between(source, target, link.edge_types)
    if statements or not (route := transit.route(source, target, link.edge_types)):
        return Hop(link, True, tuple(statements), graph.type_seen_from(statements[0], source) or statements[0].type)
    inverse = graph.vault.dictionary.vocabulary.inverse(route.type) if route.source == target else None
    return Hop(link, True, _stated(route), inverse or route.type, route=route)


def _unsatisfied(transit: Transit, link: TemplateLink, source: str, target: str) -> Hop:
    statements, is_reversed = transit.graph.near_misses(source, target, link.edge_types or ())
    if not statements:
        turned = transit.route(target, source, link.edge_types or ())
        if route := turned or transit.route(source, target):
            return Hop(link, False, _stated(route), is_reversed=turned is not None, route=route)
    return Hop(link, False, tuple(statements), is_reversed=is_reversed)


def _stated(route: Route) -> tuple[Statement, ...]:
    return tuple(statement for leg in route.legs for statement in leg)
