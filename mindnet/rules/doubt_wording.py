"""Phrases that findings and reports use to say that a node has fallen or is disputed."""

from collections.abc import Sequence

from mindnet.model.finding import Doubt, Place
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted

_NAMED = 3


def location(place: Place) -> str:
    return f"({place.file}:{place.line})"


def list_labels(nodes: Sequence[Node], count: int | None) -> str:
    """Joins the labels of the first three nodes. `count` is the total, or None if it is unknown."""
    labels = [quoted(node.label) for node in nodes]
    if count is None and len(labels) > _NAMED:
        return either([*labels[:_NAMED], "others"], "and")
    return _listed(labels, count or 0)


def explanation(doubt: Doubt) -> str:
    """Returns a clause on why the node is in doubt, such as "its status is refuted (Claim.md:3)"."""
    cited = {(cause.place.file, cause.place.line) for cause in doubt.causes if cause.by}
    # "Superseded by X" states both a status and an edge.
    places = (cause.place for cause in doubt.causes if not cause.by)
    statuses = (place for place in places if (place.file, place.line) not in cited)
    own = [f"its status is {doubt.node.inactive_as_written} {location(place)}" for place in statuses]
    others = [f"{quoted(cause.by.label)} {location(cause.place)}" for cause in doubt.causes if cause.by]
    if others:
        verb = "superseded" if doubt.has_fallen else "contradicted"
        own.append(f"it is {verb} by {_listed(others, len(others) + doubt.more_causes)}")
    return ", and ".join(own)


def line_of_successors(doubt: Doubt) -> list[str]:
    """Returns a list with one sentence that names the final successors, or none if `explanation` names them."""
    if {cause.by for cause in doubt.causes}.issuperset(doubt.successors):
        return []
    return [f"The line of successors ends in {either((quoted(node.label) for node in doubt.successors), 'and')}."]


def state(doubt: Doubt) -> str:
    return "has fallen" if doubt.has_fallen else "is disputed"


def _listed(words: list[str], count: int) -> str:
    shown = words[:_NAMED]
    return either([*shown, f"{count - len(shown):,} more"] if count > len(shown) else shown, "and")
