"""The JSON report of `diff`."""

from mindnet.queries.decision_changes import ChangedDecision, Decision, DecisionChanges
from mindnet.queries.diff import Diff, FallenNode, RewordedPremise
from mindnet.reports.json.impact import dependant_json
from mindnet.reports.json.serializers import Json, basis_json, chain_json, edge_json, finding_json, node_json, versioned
from mindnet.reports.render_options import RenderOptions
from mindnet.sources.git.refs import Commit


def diff_json(diff: Diff, _: RenderOptions) -> Json:
    notes = diff.notes
    renamed = [{"from": old, "to": new} for old, new in notes.renamed.items()]
    return versioned(
        before=_commit(diff.before),
        after=diff.after and _commit(diff.after),
        **basis_json(diff.basis),
        notes={"added": notes.added, "removed": notes.removed, "edited": notes.edited, "renamed": renamed},
        decisions=_decisions(diff.decisions),
        chains={"completed": list(map(chain_json, diff.completed)), "broken": list(map(chain_json, diff.broken))},
        findings={"raised": list(map(finding_json, diff.raised)), "cleared": list(map(finding_json, diff.cleared))},
        edges={
            "added": [edge_json(joined.edge) for joined in diff.added],
            "removed": [edge_json(joined.edge) for joined in diff.removed],
        },
        standing={"fell": list(map(_fall, diff.fell)), "restored": list(map(_fall, diff.restored))},
        changedPremises=list(map(_reworded, diff.reworded)),
        notices=list(diff.basis.notices),
    )


def _commit(commit: Commit) -> Json:
    return {"ref": commit.ref, "commit": commit.id}


def _decisions(changes: DecisionChanges) -> Json:
    return {
        "added": list(map(_decision, changes.added)),
        "removed": list(map(_decision, changes.removed)),
        "statusChanged": [
            _changed(found) | {"from": found.before.status, "to": found.after.status}
            for found in changes.status_changed
        ],
        "rewritten": list(map(_changed, changes.rewritten)),
    }


def _decision(decision: Decision) -> Json:
    return node_json(decision.node) | {"title": decision.title, "status": decision.status}


def _changed(changed: ChangedDecision) -> Json:
    return _decision(changed.after) | {"changedLine": changed.line}


def _fall(fall: FallenNode) -> Json:
    doubt = fall.doubt
    return node_json(doubt.node) | {
        "status": doubt.node.inactive,
        "supersededBy": [cause.by.id for cause in doubt.causes if cause.by],
        "dependants": [node.id for node in fall.dependants],
    }


def _reworded(found: RewordedPremise) -> Json:
    dependants = list(map(dependant_json, found.dependants))
    return node_json(found.premise) | {"changedLine": found.line, "dependants": dependants, "hasMore": found.has_more}
