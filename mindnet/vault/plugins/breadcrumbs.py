"""Reads the relation names from the settings of the Breadcrumbs plugin."""

from typing import Any

from mindnet.model.names import as_name
from mindnet.sources.obsidian_config import Obsidian


def breadcrumbs_relations(obsidian: Obsidian, notices: list[str]) -> dict[str, str | None]:
    """Maps each relation name to its inverse, or to None if it has none."""
    data = obsidian.json("plugins/breadcrumbs/data.json", notices)
    pairs: list[tuple[Any, Any]] = [(field.get("label"), None) for field in _mappings(data.get("edge_fields"))]
    for implied in _mappings([data.get("implied_relations")]):
        for rule in _mappings(implied.get("transitive")):
            chain = _mappings(rule.get("chain"))
            if len(chain) == 1 and rule.get("close_reversed") is True and rule.get("rounds") != 0:
                pairs.append((chain[0].get("field"), rule.get("close_field")))
    # Before version 4, a hierarchy listed its names by direction, and the first opposite one was the inverse of each.
    for hierarchy in _mappings(data.get("userHiers")):
        for way, back in (("up", "down"), ("down", "up"), ("next", "prev"), ("prev", "next"), ("same", "same")):
            inverse = next(iter(_list(hierarchy.get(back))), None)
            pairs += [(name, inverse) for name in _list(hierarchy.get(way))]
    relations: dict[str, str | None] = {}
    for name, inverse in pairs:
        if isinstance(name, str) and not relations.get(as_name(name)):
            relations[as_name(name)] = as_name(inverse) if isinstance(inverse, str) else None
    return relations


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in _list(value) if isinstance(item, dict)]
