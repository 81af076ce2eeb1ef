"""Matches all the chosen templates against one graph, and finds a template by its name or by an edge."""

from itertools import permutations, product

from mindnet.analysis.transit_edges import Transit
from mindnet.chains.match import Match, satisfies
from mindnet.chains.matcher import Matcher
from mindnet.chains.score_bounds import CachedRelations
from mindnet.dictionary.profile_selection import Profile
from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import Template
from mindnet.model.errors import MindnetError
from mindnet.model.graph import Node
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted, some


def templates_named(templates: tuple[Template, ...], only: str | None) -> tuple[Template, ...]:
    """Returns the template named `only`, or all if that is None. An unknown name raises `MindnetError`."""
    chosen = tuple(template for template in templates if only is None or as_name(template.name) == as_name(only))
    if only is not None and not chosen:
        names = [template.name for template in templates]
        raise MindnetError(
            f"There is no template {quoted(only)}.{did_you_mean(only, names)} The templates are: {some(names, 20)}."
        )
    return chosen


class MatcherSet:
    """Finds a node's best match of each of several templates, with one `Matcher` for each."""

    def __init__(self, graph: Graph, templates: tuple[Template, ...], profile: Profile) -> None:
        self.transit = Transit(graph)
        self.relations = CachedRelations(self.transit)
        self.matchers = [
            Matcher(self.relations, template, links_required=profile.required_links(template).value)
            for template in templates
        ]

    def best_matches(self, node: Node) -> list[Match]:
        """Returns the best match of each template that has a slot for the node."""
        return [match for matcher in self._matchers_for(node.types) if (match := matcher.best(node))]

    @cached_method
    def _matchers_for(self, types: tuple[str, ...]) -> list[Matcher]:
        return [matcher for matcher in self.matchers if matcher.slots_for(types)]

    @property
    def depends_on_order(self) -> bool:
        """Whether the matches so far may depend on which nodes were matched before, through the shared step budget."""
        return any(matcher.depends_on_order for matcher in self.matchers)


def template_served(
    templates: tuple[Template, ...], relations: CachedRelations, first: Node, second: Node
) -> str | None:
    """Returns the name of the first template with a link that the edge between these two nodes satisfies.

    Links that accept any edge type do not count.
    """
    if second.id not in relations[first.id]:
        return None
    for template, (source, target) in product(templates, permutations((first, second))):
        types = relations[source.id].get(target.id)
        links = (link for link in template.links if link.edge_types and satisfies(link, types))
        slots = template.slots
        if any(slots[link.source].takes(source.types) and slots[link.target].takes(target.types) for link in links):
            return template.name
    return None
