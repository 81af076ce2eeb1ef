"""The principles that stand, and those that the council proposes."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from mindnet.council.compare_follow_ups import DossierPoint, FollowUpClaims
from mindnet.council.follow_ups import DRAFT, CitedRelation, FollowUpGroup, cited
from mindnet.council.independent_support import backing_of_several_cases
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.vault.links.suggestions import link_text
from mindnet.vault.vault import Vault

_MOST_PROPOSALS = 3


class Proposal(NamedTuple):
    claim: Node
    citations: list[CitedRelation]
    confidence: float
    path: str
    # The note to write. None if an earlier council has written it.
    text: str | None


def domain_of(vault: Vault, group: FollowUpGroup) -> str:
    """The question's, else the one that most follow-ups name."""
    own = vault.note(group.question.file).names("domain")
    others = Counter(name for member in group.follow_ups for name in vault.note(member.node.file).names("domain"))
    return next(iter(own or [name for name, _ in others.most_common()]), "general")


def standing_principles(
    graph: Graph, group: FollowUpGroup, positions: FollowUpClaims, domain: str, drafts: set[str]
) -> Iterator[DossierPoint]:
    """Those that a follow-up touches, and those of the domain."""
    vault = graph.vault
    members = {member.node for member in group.follow_ups}
    nodes = (node for member in members for node in graph.outline(member.file).nodes)
    ids = {other for node in nodes for other in graph.relations(node.id)}
    ids.update(path for path in vault.included_paths if domain in vault.note(path).names("domain"))
    for principle in map(graph.node, sorted(ids)):
        if "principle" not in principle.types or principle.inactive or principle.file in drafts:
            continue
        # A principle stands or falls with the claim that it came from, but its own origins cannot confirm it.
        origins = [citation.object for citation in cited(graph, [principle], "derived_from")]
        claims = [principle, *(origin for origin in origins if origin not in members)]
        backing = [
            found for claim in claims for found in positions.supports.get(claim, ()) if found.subject not in origins
        ]
        against = [found for claim in claims for found in positions.contradicts.get(claim, ())]
        kind = "contested" if backing and against else "refuted" if against else "confirmed" if backing else "untested"
        yield DossierPoint(kind, principle, [*backing, *against])


def _drawn_from(whole_graph: Graph, claim: Node) -> list[Node]:
    """The principles that were derived from a claim, drafts too."""
    neighbours = map(whole_graph.node, sorted(whole_graph.relations(claim.id)))
    principles = (node for node in neighbours if "principle" in node.types)
    return [found.subject for found in cited(whole_graph, principles, "derived_from") if found.object == claim]


def withdrawn_drafts(whole_graph: Graph, positions: FollowUpClaims, drafts: set[str]) -> Iterator[DossierPoint]:
    """Drafts are the user's once they are written, so the dossier says when one should no longer be accepted."""
    for claim, against in positions.contradicts.items():
        if claim.file not in positions.files:
            yield from (
                DossierPoint("withdrawn", node, against)
                for node in _drawn_from(whole_graph, claim)
                if node.file in drafts
            )


def candidates(
    graph: Graph,
    group: FollowUpGroup,
    groups: dict[str, FollowUpGroup],
    agreements: list[DossierPoint],
    in_doubt: set[Node],
) -> Iterator[DossierPoint]:
    """Claims that finished follow-ups agree on, each as "general" or as a "single_case"."""
    finished = {member.node for member in group.follow_ups if member.is_finished} - in_doubt
    files = {member.node.file for member in group.follow_ups}
    for _, claim, citations in agreements:
        support = [citation for citation in citations if citation.subject in finished]
        if len(support) > 1 and not ("principle" in claim.types or claim in in_doubt or claim.id in files):
            backing = backing_of_several_cases(graph, group, groups, claim, support)
            yield DossierPoint("general" if backing else "single_case", claim, backing or support)


def proposals(whole_graph: Graph, group: FollowUpGroup, general: list[DossierPoint], domain: str) -> list[Proposal]:
    """`whole_graph` has the drafts too, so that no claim gets a second one."""
    vault = whole_graph.vault
    members = {member.node for member in group.follow_ups}
    found: list[Proposal] = []
    for _, claim, citations in general:
        earlier = [node.file for node in _drawn_from(whole_graph, claim)]
        if any(DRAFT not in vault.note(path).names("status") for path in earlier):
            continue
        confidence = round((sum(citation.subject in members for citation in citations) + 1) / (len(members) + 2), 2)
        path = (
            earlier[0]
            if earlier
            else _free_path(vault, group.question, claim, {proposal.path.lower() for proposal in found})
        )
        proposal = Proposal(claim, citations, confidence, path, None)
        if earlier or (proposal := proposal._replace(text=_draft_text(vault, proposal, domain))).text:
            found.append(proposal)
    return found[:_MOST_PROPOSALS]


def _free_path(vault: Vault, question: Node, claim: Node, taken: set[str]) -> str:
    """With a name that no other note has, so that it takes over no link."""
    name = " ".join(re.sub(r'[<>:"/\\|?*#^\[\]%\x00-\x1f]', " ", claim.heading or claim.label).split())
    name = name.encode(errors="replace")[:180].decode(errors="ignore").rstrip(". ")
    names = (f"Principle - {name}{f' {number}' if number > 1 else ''}.md" for number in count(1))
    paths = (posixpath.join(posixpath.dirname(question.file), name) for name in names)
    return next(path for path in paths if not vault.resolver.files_named(path) and path.lower() not in taken)


def _draft_text(vault: Vault, proposal: Proposal, domain: str) -> str | None:
    """None for a claim that no link can name, since a later council would not know the draft again."""
    origins = [proposal.claim, *(citation.subject for citation in proposal.citations)]
    claim, *members = (link_text(vault, node.file, node.section, proposal.path) for node in origins)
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
        *(f"> - [[{text}]]" for text in (claim, *members) if text),
    ]
    return "\n".join(lines) + "\n"
