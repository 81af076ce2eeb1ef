"""Finds the template in which the edges between two nodes already play a part."""

from mindnet.chains.match import satisfies
from mindnet.chains.score_bounds import CachedRelations
from mindnet.model.dictionary import Template
from mindnet.model.graph import Node


def template_served(
    templates: tuple[Template, ...], relations: CachedRelations, first: Node, second: Node
) -> str | None:
    """Returns the name of the first template with a link that these nodes satisfy. Links of any type do not count."""
    if second.id not in relations[first.id]:
        return None
    for template in templates:
        for link in template.links:
            for source, target in ((first, second), (second, first)):
                if (
                    link.edge_types
                    and satisfies(link, relations[source.id].get(target.id))
                    and template.slots[link.source].takes(source.types)
                    and template.slots[link.target].takes(target.types)
                ):
                    return template.name
    return None
