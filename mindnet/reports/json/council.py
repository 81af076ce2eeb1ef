"""The JSON reports of `council`: a dossier, the list of questions, and the follow-ups that are still open."""

from mindnet.council.build_dossier import CouncilResult
from mindnet.council.compare_follow_ups import DossierPoint
from mindnet.council.fallen_premises import FallenSupport
from mindnet.council.follow_up_summaries import Contribution
from mindnet.council.follow_ups import CitedRelation, FollowUpGroup
from mindnet.council.saved_dossiers import Questions
from mindnet.reports.json.serializers import Json, basis_json, chain_json, place_json, versioned
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.dossier import CAVEAT, thesis_verdict


def progress_json(group: FollowUpGroup) -> Json:
    return {
        "question": group.question.id,
        "finished": len(group.follow_ups) - len(group.unfinished),
        "total": len(group.follow_ups),
        "open": [follow_up.node.id for follow_up in group.unfinished],
    }


def waiting_json(group: FollowUpGroup, _: RenderOptions) -> Json:
    return versioned(**progress_json(group))


def questions_json(questions: Questions, _: RenderOptions) -> Json:
    return versioned(
        questions=[progress_json(group) | {"state": state, "outOfDate": old} for group, state, old in questions.states]
    )


def _citation(citation: CitedRelation) -> Json:
    subject, relation, other, place = citation
    return {"from": subject.id, "type": relation, "to": other.id, **place_json(place)}


def _points(points: list[DossierPoint]) -> list[Json]:
    return [
        {"kind": point.kind, "node": point.about.id, "evidence": list(map(_citation, point.citations))}
        for point in points
    ]


def _fallen_support(found: FallenSupport) -> Json:
    evidence = place_json(found.place) if found.place else None
    return {"node": found.finding.id, "premise": found.premise.node.id, "evidence": evidence}


def _follow_up(found: Contribution) -> Json:
    return {
        "node": found.follow_up.node.id,
        "status": found.follow_up.status,
        "summary": found.summary._asdict() if found.summary else None,
        "evidence": list(map(_citation, found.evidence)),
        "gaps": [finding.message for finding in found.gaps],
    }


def council_json(result: CouncilResult, _: RenderOptions) -> Json:
    dossier, thesis = result.dossier, result.dossier.thesis
    return versioned(
        **progress_json(dossier.group),
        partial=bool(dossier.group.unfinished),
        domain=dossier.domain,
        followUps=list(map(_follow_up, dossier.contributions)),
        fallenPremises=list(map(_fallen_support, dossier.undermined)),
        conflicts=_points(dossier.conflicts),
        connections=_points(dossier.connections),
        agreements=_points(dossier.agreements),
        principles=_points(dossier.principles),
        thesis={
            "verdict": "PASS" if thesis.passes else "FAIL",
            "sound": thesis.is_sound,
            "message": f"{thesis_verdict(thesis)} {CAVEAT}",
            "match": chain_json(thesis.chain) if thesis.chain else None,
            "gaps": [finding.message for finding in thesis.gaps],
            "conflicts": _points(thesis.conflicts),
        },
        draftPrinciples=[
            {
                "file": found.path,
                "claim": found.claim.id,
                "confidence": found.confidence,
                "evidence": list(map(_citation, found.citations)),
            }
            for found in dossier.proposals
        ],
        withdrawnDrafts=_points(dossier.withdrawn),
        singleCases=_points(dossier.single_cases),
        synthesis={"modelWritten": True, "text": result.synthesis} if result.synthesis else None,
        **basis_json(dossier.basis),
        notices=list(dossier.basis.notices),
        written=result.written or [],
    )
