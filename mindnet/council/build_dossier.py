"""Builds the dossier that sums up the follow-ups of one question."""

from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.chains.match_edge_locations import Chain, best_of
from mindnet.council import principles
from mindnet.council.compare_follow_ups import DossierPoint, FollowUpClaims
from mindnet.council.fallen_premises import FallenSupport, fallen_support
from mindnet.council.follow_up_summaries import Contribution, contribution_of
from mindnet.council.follow_ups import DRAFT, FollowUpGroup, follow_up_groups
from mindnet.council.principles import PrincipleDraft
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.select_nodes import select
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.queries.inspect import InspectOptions, inspect_selection
from mindnet.rules.findings.gaps import gap_findings
from mindnet.vault.config.report_provenance import ReportBasis
from mindnet.vault.find_note import find_note


class Thesis(NamedTuple):
    """The best chain through the question, with the gaps, conflicts and fallen premises that weaken it."""

    chain: Chain | None
    why_no_match: str | None
    gaps: list[Finding]
    conflicts: list[DossierPoint]
    undermined: list[FallenSupport]

    @property
    def passes(self) -> bool:
        return self.chain is not None and self.chain.match.is_whole and not self.conflicts

    @property
    def is_sound(self) -> bool:
        return self.passes and not self.undermined


class Dossier(NamedTuple):
    basis: ReportBasis
    group: FollowUpGroup
    domain: str
    contributions: list[Contribution]
    conflicts: list[DossierPoint]
    connections: list[DossierPoint]
    agreements: list[DossierPoint]
    principles: list[DossierPoint]
    thesis: Thesis
    proposals: list[PrincipleDraft]
    withdrawn: list[DossierPoint]
    single_cases: list[DossierPoint]
    undermined: list[FallenSupport]


class CouncilResult(NamedTuple):
    dossier: Dossier
    synthesis: str | None
    # The files that were written. None if the run was not asked to write.
    written: list[str] | None


class DossierBuilder:
    """Finds a vault's questions with their follow-ups, and builds a dossier for any of them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        vault = self.vault = snapshot.vault
        self._whole_graph = snapshot.graph
        self._whole_graph.load_all()
        self.groups = follow_up_groups(self._whole_graph)
        self._drafts = {path for path in vault.notes.paths if DRAFT in vault.note(path).names("status")}

    def group_of(self, given: str) -> FollowUpGroup:
        path, _ = find_note(self.vault, given)
        if path not in self.groups:
            raise MindnetError(
                f"{path} has no follow-ups. A follow-up is part_of it, or has its id as parent_project_id."
                " mindnet council alone lists the questions."
            )
        return self.groups[path]

    def build_dossier(self, group: FollowUpGroup) -> Dossier:
        question = group.question
        drafts = self._drafts - {question.file}
        graph = self._snapshot.graph_for(question.file, drafts)
        deciding = self._snapshot.with_options(RunOptions("decisioning"))
        inspection = inspect_selection(deciding, graph, select(graph, question.file, 0), InspectOptions(most_steps=0))
        own = [chain for chain in inspection.chains if question in chain.match.nodes]
        chain = best_of([chain for chain in own if chain.match.is_whole] or own) or inspection.best
        nodes = chain.match.filled if chain else ()
        claims_made, domain = FollowUpClaims(graph, group), principles.domain_of(self.vault, group)
        conflicts, agreements = list(claims_made.conflicts(nodes)), claims_made.agreements()
        gaps = gap_findings(chain.match, [question], inspection.basis.profile) if chain else ()
        touching = [point for point in conflicts if any(map(point.disputes, nodes))]
        contributions = [contribution_of(self._snapshot, graph, follow_up) for follow_up in group.follow_ups]
        findings = [*nodes, *group.nodes, *claims_made.supports]
        on_fallen = fallen_support(
            Traversal(graph), findings, (cited for found in contributions for cited in found.evidence)
        )
        in_doubt = {found.finding for found in on_fallen}
        agreed = list(principles.agreed_claims(graph, group, self.groups, agreements, in_doubt))
        under_thesis = [found for found in on_fallen if found.finding in nodes]
        return Dossier(
            basis=inspection.basis._replace(profile=inspection.basis.profile._replace(resolved_from="council")),
            group=group,
            domain=domain,
            contributions=contributions,
            conflicts=conflicts,
            connections=list(claims_made.connections()),
            agreements=agreements,
            principles=list(principles.existing_principles(graph, group, claims_made, domain, drafts)),
            withdrawn=list(principles.withdrawn_drafts(self._whole_graph, claims_made, drafts)),
            thesis=Thesis(chain, inspection.why_no_match, list(gaps), touching, under_thesis),
            proposals=principles.proposals(self._whole_graph, group, agreed, domain),
            single_cases=[point for point in agreed if point.kind == "single_case"],
            undermined=on_fallen,
        )
