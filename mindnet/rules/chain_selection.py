"""Chooses the incomplete chains whose gaps are reported for a node, and says why the others are withheld.

A node is "asked about" a chain if that chain's gaps are reported at the node.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.chains.chain_ranking import chain_of, ranked, reportable_nodes
from mindnet.chains.match import Match
from mindnet.chains.matcher_set import MatcherSet
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted
from mindnet.rules.rule_input import SelectionSubject, Subject


class AskedChain(NamedTuple):
    """An incomplete chain, with the node at which its gaps are reported or the reason why they are withheld."""

    match: Match
    # None if the chain is withheld, or if all its gaps are reported without filtering.
    asked_for: Node | None = None
    withheld: str | None = None


def asked_chains(subject: Subject, node: Node, matches: list[Match]) -> Iterator[AskedChain]:
    """Yields the node's incomplete chains whose gaps are to be reported.

    Of the templates with `about` slots, one chain at most is chosen. The others are withheld, and yielded only if
    `context.wants_unasked` is set.
    """
    context = subject.context
    if isinstance(subject, SelectionSubject) and not context.replaces_gaps:
        yield from (AskedChain(match) for match in matches if not match.is_whole)
        return
    if node.is_record:
        yield from _record_chains(matches, wants_unasked=context.wants_unasked)
        return
    if isinstance(subject, SelectionSubject):
        chosen, asked_for = _for_inspection(context.matching, node, matches)
    else:
        chosen, asked_for = chain_of(node, matches), node
    for match in matches:
        if not match.template.about:
            if not match.is_whole:
                yield AskedChain(match)
        elif match is chosen:
            if not match.is_whole:
                yield AskedChain(match, asked_for)
        elif context.wants_unasked and not match.is_whole:
            yield AskedChain(match, withheld=_why_withheld(context.matching, match, chosen, asked_for))


def _record_chains(matches: list[Match], *, wants_unasked: bool) -> Iterator[AskedChain]:
    """Yields a decision record's incomplete chains.

    Those of templates with `about` slots are withheld, since `missing_section` reports what a record lacks.
    """
    for match in matches:
        if not match.is_whole and (wants_unasked or not match.template.about):
            yield AskedChain(match, withheld="a decision record is asked for no slot" if match.template.about else None)


def _for_inspection(matching: MatcherSet, node: Node, matches: list[Match]) -> tuple[Match | None, Node]:
    """Returns the chain whose gaps `inspect-chains` reports for the node, and the node that they belong to.

    That is the node's own incomplete chain, or else one of its matches whose gaps are reported at another node.
    """
    own, overall = chain_of(node, matches), chain_of(node, matching.best_matches(node))
    # A section may hold only a lesser chain of a node that has a whole one.
    if overall and overall.is_whole and not (own and own.is_whole):
        own = overall
    if own and not own.is_whole:
        return own, node
    for match in ranked(matches):
        if match.is_whole:
            break
        for other in reportable_nodes(match):
            if other != node and _lacks_no_more(match, chain_of(other, matching.best_matches(other))):
                return match, other
    return own, node


def _lacks_no_more(match: Match, asked: Match | None) -> bool:
    """Whether every slot that `match` lacks is also a gap of `asked`, an incomplete match of the same template."""
    if asked is None or asked.is_whole or asked.template is not match.template:
        return False
    return set(match.open_slots()) <= set(asked.open_slots())


def _why_withheld(matching: MatcherSet, match: Match, chosen: Match | None, asked_for: Node) -> str:
    if chosen is None and (others := reportable_nodes(match)):
        asked_for = others[0]
        chosen = chain_of(asked_for, matching.best_matches(asked_for))
    if chosen is None:
        template = match.template
        needed = [slot for slot in template.only_with if match.nodes[slot] is None] or template.about
        return f"it asks nothing without its {either(template.slots[slot].id for slot in needed)}"
    state = "has a whole" if chosen.is_whole else "is asked about"
    which = "another " if chosen.template is match.template and not chosen.is_whole else ""
    return f"{quoted(asked_for.label)} {state} {which}{chosen.template.name}"
