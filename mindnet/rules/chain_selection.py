"""Which chains a subject is asked about, and why not about the others."""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.chains.chain_ranking import askable_nodes, chain_of, ranked
from mindnet.chains.match import Match
from mindnet.chains.matcher_set import MatcherSet
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.rules.subject import SelectionSubject, Subject


class AskedChain(NamedTuple):
    """A chain that is not whole."""

    match: Match
    # The node on whose behalf it is asked. None where every gap of the chain is asked, or none.
    speaker: Node | None = None
    withheld: str | None = None


def questions(subject: Subject, node: Node, matches: list[Match]) -> Iterator[AskedChain]:
    """`matches` are the node's. Those that are not asked come only where the context wants them."""
    context = subject.context
    if isinstance(subject, SelectionSubject) and subject.asks_everything:
        yield from (AskedChain(match) for match in matches if not match.is_whole)
        return
    if node.is_record:
        yield from _of_a_record(matches, wants_unasked=context.wants_unasked)
        return
    if isinstance(subject, SelectionSubject):
        chosen, speaker = _for_inspection(context.matching, node, matches)
    else:
        chosen, speaker = chain_of(node, matches), node
    for match in matches:
        if not match.template.about:
            if not match.is_whole:
                yield AskedChain(match)
        elif match is chosen:
            if not match.is_whole:
                yield AskedChain(match, speaker)
        elif context.wants_unasked and not match.is_whole:
            yield AskedChain(match, withheld=_why_not(context.matching, match, chosen, speaker))


def _of_a_record(matches: list[Match], *, wants_unasked: bool) -> Iterator[AskedChain]:
    """What a record lacks is asked by `missing_section`, which knows what is usual in its collection."""
    for match in matches:
        if not match.is_whole and (wants_unasked or not match.template.about):
            yield AskedChain(match, withheld="a decision record is asked for no slot" if match.template.about else None)


def _for_inspection(matching: MatcherSet, node: Node, matches: list[Match]) -> tuple[Match | None, Node]:
    """The node's own question. Failing that, one that another node of its chains is asked."""
    own, overall = chain_of(node, matches), chain_of(node, matching.best_matches(node))
    # A section may hold only a lesser chain of a node that has a whole one.
    if overall and overall.is_whole and not (own and own.is_whole):
        own = overall
    if own and not own.is_whole:
        return own, node
    for match in ranked(matches):
        if match.is_whole:
            break
        for other in askable_nodes(match):
            if other != node and _lacks_no_more(match, chain_of(other, matching.best_matches(other))):
                return match, other
    return own, node


def _lacks_no_more(match: Match, asked: Match | None) -> bool:
    if asked is None or asked.is_whole or asked.template is not match.template:
        return False
    return set(match.open_slots()) <= set(asked.open_slots())


def _why_not(matching: MatcherSet, match: Match, chosen: Match | None, speaker: Node) -> str:
    if chosen is None and (others := askable_nodes(match)):
        speaker = others[0]
        chosen = chain_of(speaker, matching.best_matches(speaker))
    if chosen is None:
        template = match.template
        needed = [slot for slot in template.only_with if match.nodes[slot] is None] or template.about
        return f"it asks nothing without its {either(template.slots[slot].id for slot in needed)}"
    state = "has a whole" if chosen.is_whole else "is asked about"
    which = "another " if chosen.template is match.template and not chosen.is_whole else ""
    return f"{quoted(speaker.label)} {state} {which}{chosen.template.name}"
