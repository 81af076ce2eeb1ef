"""Checks a vault's existing principles against the follow-ups, and drafts new ones from claims they agree on."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from mindnet.council.compare_follow_ups import DossierPoint, FollowUpClaims
from mindnet.council.follow_ups import DRAFT, CitedRelation, FollowUpGroup, cited_relations, evidence_of
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.vault.links.broken_link_hints import link_text
from mindnet.vault.state import VaultState

_MOST_PROPOSALS = 3


class PrincipleDraft(NamedTuple):
    claim: Node
    citations: list[CitedRelation]
    confidence: float
    path: str
    # The note to write. None if an earlier council has written it.
    text: str | None


def domain_of(vault: VaultState, group: FollowUpGroup) -> str:
    """Returns the question's `domain` property, else the most common one among its follow-ups."""
    own = vault.note(group.question.file).names("domain")
    others = Counter(name for node in group.nodes for name in vault.note(node.file).names("domain"))
    return next(iter(own or [name for name, _ in others.most_common()]), "general")


def existing_principles(
    graph: Graph, group: FollowUpGroup, claims_made: FollowUpClaims, domain: str, drafts: set[str]
) -> Iterator[DossierPoint]:
    """Yields each principle that a follow-up links to or that is in `domain`, with the follow-ups' verdict on it.

    The verdict is the point's `kind`: "confirmed", "refuted", "contested" or "untested".
    """
    vault = graph.vault
    follow_ups = set(group.nodes)
    nodes = (node for follow_up in follow_ups for node in graph.outline(follow_up.file).nodes)
    ids = {other for node in nodes for other in graph.relations(node.id)}
    ids.update(path for path in vault.notes.included_paths if domain in vault.note(path).names("domain"))
    for principle in map(graph.node, sorted(ids)):
        if "principle" not in principle.types or principle.inactive or principle.file in drafts:
            continue
        # What is said of a principle's source claim counts for it too, but not support from its own sources.
        origins = [citation.object for citation in cited_relations(graph, [principle], "derived_from")]
        claims = [principle, *(origin for origin in origins if origin not in follow_ups)]
        backing = [
            found for claim in claims for found in claims_made.supports.get(claim, ()) if found.subject not in origins
        ]
        against = [found for claim in claims for found in claims_made.contradicts.get(claim, ())]
        kind = "contested" if backing and against else "refuted" if against else "confirmed" if backing else "untested"
        yield DossierPoint(kind, principle, [*backing, *against])


def _principles_derived_from(whole_graph: Graph, claim: Node) -> list[Node]:
    neighbours = map(whole_graph.node, sorted(whole_graph.relations(claim.id)))
    principles = (node for node in neighbours if "principle" in node.types)
    return [
        found.subject for found in cited_relations(whole_graph, principles, "derived_from") if found.object == claim
    ]


def withdrawn_drafts(whole_graph: Graph, claims_made: FollowUpClaims, drafts: set[str]) -> Iterator[DossierPoint]:
    """Yields the draft principles, saved by an earlier run, whose claim a follow-up now contradicts."""
    for claim, against in claims_made.contradicts.items():
        if claim.file not in claims_made.files:
            yield from (
                DossierPoint("withdrawn", node, against)
                for node in _principles_derived_from(whole_graph, claim)
                if node.file in drafts
            )


def agreed_claims(
    graph: Graph,
    group: FollowUpGroup,
    groups: dict[str, FollowUpGroup],
    agreements: list[DossierPoint],
    in_doubt: set[Node],
) -> Iterator[DossierPoint]:
    """Yields the claims that several finished follow-ups support, each marked "general" or "single_case"."""
    finished = {follow_up.node for follow_up in group.follow_ups if follow_up.is_finished} - in_doubt
    files = {node.file for node in group.nodes}
    for _, claim, citations in agreements:
        support = [citation for citation in citations if citation.subject in finished]
        if len(support) > 1 and not ("principle" in claim.types or claim in in_doubt or claim.id in files):
            backing = _independent_support(graph, group, groups, claim, support)
            yield DossierPoint("general" if backing else "single_case", claim, backing or support)


def proposals(
    whole_graph: Graph, group: FollowUpGroup, agreed: list[DossierPoint], domain: str
) -> list[PrincipleDraft]:
    """Returns the principles to draft. `whole_graph` includes earlier drafts, so that no claim gets a second one."""
    vault = whole_graph.vault
    follow_ups = set(group.nodes)
    found: list[PrincipleDraft] = []
    for _, claim, citations in (point for point in agreed if point.kind == "general"):
        earlier = [node.file for node in _principles_derived_from(whole_graph, claim)]
        if any(DRAFT not in vault.note(path).names("status") for path in earlier):
            continue
        supporting = sum(citation.subject in follow_ups for citation in citations)
        taken = {proposal.path.lower() for proposal in found}
        path = earlier[0] if earlier else _free_path(vault, group.question, claim, taken)
        proposal = PrincipleDraft(claim, citations, round((supporting + 1) / (len(follow_ups) + 2), 2), path, None)
        if earlier or (proposal := proposal._replace(text=_draft_text(vault, proposal, domain))).text:
            found.append(proposal)
    return found[:_MOST_PROPOSALS]


def _free_path(vault: VaultState, question: Node, claim: Node, taken: set[str]) -> str:
    """Returns a path for a draft beside the question, with a name that no note has, so that no link changes target."""
    name = " ".join(re.sub(r'[<>:"/\\|?*#^\[\]%\x00-\x1f]', " ", claim.heading or claim.label).split())
    name = name.encode(errors="replace")[:180].decode(errors="ignore").rstrip(". ")
    names = (f"Principle - {name}{f' {number}' if number > 1 else ''}.md" for number in count(1))
    paths = (posixpath.join(posixpath.dirname(question.file), name) for name in names)
    return next(path for path in paths if not vault.resolver.files_named(path) and path.lower() not in taken)


def _draft_text(vault: VaultState, proposal: PrincipleDraft, domain: str) -> str | None:
    """Returns the Markdown of a draft principle, or None if no link to its claim can be written.

    Later runs find the draft through that link.
    """
    origins = [proposal.claim, *(citation.subject for citation in proposal.citations)]
    claim, *follow_ups = (link_text(vault, node.file, node.section, proposal.path) for node in origins)
    if claim is None:
        return None
    relation = vault.dictionary.vocabulary.canonical("derived_from")
    lines = [
        "---",
        "type: principle",
        f"status: {DRAFT}",
        f"domain: {json.dumps(domain, ensure_ascii=False)}",
        f"confidence: {proposal.confidence}",
        "---",
        "Proposed by a council. Put the principle into your own words here.",
        "To accept it, change its status to `accepted`; to decline it, to `rejected`.",
        "",
        f"> [!edge] {relation}",
        *(f"> - [[{text}]]" for text in (claim, *follow_ups) if text),
    ]
    return "\n".join(lines) + "\n"


def _independent_support(
    graph: Graph, group: FollowUpGroup, groups: dict[str, FollowUpGroup], claim: Node, support: list[CitedRelation]
) -> list[CitedRelation] | None:
    """Returns the citations that support a claim in more than one case, or None if all describe the same case."""
    if not _are_independent(graph, [citation.subject for citation in support]):
        return None
    if not any(found.object == claim for found in cited_relations(graph, [group.question], "solved_by")):
        return support
    # A claim that answers this question is general only if a follow-up of another question supports it too.
    own = {group.question, *group.nodes}
    others = {
        follow_up.node for other in groups.values() for follow_up in other.follow_ups if follow_up.is_finished
    } - own
    elsewhere = [found for found in cited_relations(graph, sorted(others), "supports") if found.object == claim]
    return [*support, *elsewhere] if elsewhere else None


def _are_independent(graph: Graph, follow_ups: list[Node]) -> bool:
    """Returns whether the follow-ups have more than one source. One that cites no evidence is its own source."""
    origins = ({found.object.file for found in evidence_of(graph, node)} or {node.file} for node in follow_ups)
    return len(set[str]().union(*origins)) > 1
