"""What the actions share about chains: the matchers under a profile, and a match with its evidence."""

from itertools import combinations
from typing import NamedTuple

from mindnet.chains.bounds import Relations
from mindnet.chains.match import Match
from mindnet.chains.matcher import Matcher
from mindnet.chains.shape import next_to
from mindnet.dictionary.profiles import Profile, RequiredLinks, resolve_profile
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Source, TemplateLink
from mindnet.model.errors import MindnetError
from mindnet.model.graph import Statement
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted, some
from mindnet.vault.vault import Vault


class Basis(NamedTuple):
    """What a report rests on."""

    profile: Profile
    sources: dict[str, Source]
    notices: tuple[str, ...]


class Hop(NamedTuple):
    link: TemplateLink
    satisfied: bool
    # What satisfies it; failing that, whatever else is stated between its two nodes.
    statements: tuple[Statement, ...]
    # The satisfying edge's type, read in the link's direction where it can be.
    type: str | None = None
    is_reversed: bool = False


class Chain(NamedTuple):
    match: Match
    required_links: RequiredLinks
    hops: tuple[Hop, ...]
    # Edges that hold the match together where the template has no link, as across an empty slot.
    bridges: tuple[Hop, ...]


def basis_of(vault: Vault, profile_name: str | None) -> Basis:
    profile = resolve_profile(vault.dictionary, vault.settings, profile_name)
    notices = vault.notices
    if profile.values is None:
        file = vault.dictionary.sources["templates"].name
        notices += (f'{file} does not define the profile "{profile.name}", so no profile applies.',)
    return Basis(profile, vault.dictionary.sources, notices)


def matchers_for(graph: Graph, profile: Profile, only: str | None = None) -> list[Matcher]:
    templates = graph.vault.dictionary.templates
    chosen = [template for template in templates if only is None or as_name(template.name) == as_name(only)]
    if only is not None and not chosen:
        names = [template.name for template in templates]
        raise MindnetError(
            f"There is no template {quoted(only)}.{did_you_mean(only, names)} The templates are: {some(names, 20)}."
        )
    relations = Relations(graph)
    return [Matcher(relations, template, links_required=profile.required_links(template).value) for template in chosen]


def best_of(chains: list[Chain]) -> Chain | None:
    """Among equal scores a whole chain comes first: a verdict must not hang on the templates' names."""
    return max(chains, key=lambda chain: (chain.match.score, chain.match.is_whole), default=None)


def with_evidence(graph: Graph, match: Match, profile: Profile) -> Chain:
    def hop(link: TemplateLink, satisfied: bool) -> Hop:
        source, target = match.nodes[link.source], match.nodes[link.target]
        if source is None or target is None:
            return Hop(link, False, ())
        statements = graph.statements_between(source.id, target.id)
        if not satisfied:
            turned = [found for found in statements if graph.leads(found, target.id) in (link.edge_types or ())]
            return Hop(link, False, tuple(turned or statements), is_reversed=bool(turned))
        if link.edge_types is not None:
            statements = [found for found in statements if graph.leads(found, source.id) in link.edge_types]
        return Hop(link, True, tuple(statements), graph.leads(statements[0], source.id) or statements[0].type)

    filled = [number for number, node in enumerate(match.nodes) if node]
    near = next_to(match.template, sum(1 << number for number in filled))
    linked = {frozenset(link[:2]) for link in match.template.links}
    unlinked = (
        pair for pair in combinations(filled, 2) if near[pair[0]] >> pair[1] & 1 and frozenset(pair) not in linked
    )
    bridges = (hop(TemplateLink(*pair, None), False) for pair in unlinked)
    hops = tuple(map(hop, match.template.links, match.satisfied))
    return Chain(match, profile.required_links(match.template), hops, tuple(b for b in bridges if b.statements))
