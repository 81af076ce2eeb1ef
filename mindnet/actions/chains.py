"""What the actions share about chains: the matchers under a profile, and a match with its evidence."""

from typing import NamedTuple

from mindnet.chains.bounds import Relations
from mindnet.chains.match import Match
from mindnet.chains.matcher import Matcher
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
        if not satisfied:
            statements, is_reversed = graph.near_misses(source.id, target.id, link.edge_types or ())
            return Hop(link, False, tuple(statements), is_reversed=is_reversed)
        statements = graph.statements_between(source.id, target.id, link.edge_types)
        return Hop(link, True, tuple(statements), graph.leads(statements[0], source.id) or statements[0].type)

    pairs = ((slot, near) for slot, node in enumerate(match.nodes) if node for near in match.slots_next_to(slot))
    unlinked = (pair for pair in pairs if pair[0] < pair[1] and not match.template.links_between(*pair))
    bridges = (hop(TemplateLink(*pair, None), False) for pair in unlinked)
    hops = tuple(map(hop, match.template.links, match.satisfied))
    return Chain(match, profile.required_links(match.template), hops, tuple(b for b in bridges if b.statements))
