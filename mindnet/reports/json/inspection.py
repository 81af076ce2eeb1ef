"""The JSON report of an inspection."""

from mindnet.graph.select_nodes import WalkStep
from mindnet.queries.inspect import Inspection
from mindnet.reports.json.serializers import (
    Json,
    basis_json,
    chain_json,
    doubt_json,
    edge_json,
    finding_json,
    versioned,
)
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.inspection import verdict


def inspection_json(inspection: Inspection, _: RenderOptions) -> Json:
    selection = inspection.selection
    doubt = inspection.weak_premise.doubt if inspection.weak_premise else inspection.doubts.get(selection.nodes[0])
    data = versioned(
        context={
            "file": selection.file,
            "node": selection.nodes[0].id,
            "section": selection.section,
            "heading": selection.heading,
        },
        verdict={
            "whole": inspection.is_whole,
            "sound": inspection.is_sound,
            "doubt": doubt_json(doubt) if doubt else None,
            "message": f"{verdict(inspection)} {inspection.why_no_match or ''}".rstrip(),
        },
        **basis_json(inspection.basis),
        neighbors={
            "incoming": list(map(edge_json, inspection.incoming)),
            "outgoing": list(map(edge_json, inspection.outgoing)),
        },
        paths={"forward": list(map(_step, inspection.forward)), "backward": list(map(_step, inspection.backward))},
        templateMatches=list(map(chain_json, inspection.chains)),
        findings=list(map(finding_json, inspection.findings)),
        withheld=list(map(finding_json, inspection.withheld)),
        notices=list(inspection.basis.notices),
    )
    if inspection.reasons is not None:
        data["why"] = [{"node": node.id, "reason": text} for node, text in inspection.reasons]
    return data


def _step(step: WalkStep) -> Json:
    return {"node": step.node.id, "depth": step.depth, "previous": step.previous, "type": step.edge.type}
