"""The JSON report of `impact`."""

from mindnet.analysis.citations import Citation
from mindnet.analysis.traversal import TreeNode
from mindnet.queries.impact import Impact
from mindnet.reports.json.serializers import Json, doubt_json, support_json, versioned
from mindnet.reports.render_options import RenderOptions


def impact_json(impact: Impact, _: RenderOptions) -> Json:
    return versioned(**impact_fields(impact), **({"notices": list(impact.notices)} if impact.notices else {}))


def impact_fields(impact: Impact) -> Json:
    return {
        "node": impact.node.id,
        **({"doubt": doubt_json(impact.doubt)} if impact.doubt else {}),
        "dependants": list(map(dependant_json, impact.dependants)),
        "citedBy": cited_by_json(impact.cited_by),
    }


def cited_by_json(citations: list[Citation]) -> list[Json]:
    return [{"file": file, "line": line} for file, line in dict.fromkeys(citation[:2] for citation in citations)]


def dependant_json(branch: TreeNode) -> Json:
    where = support_json(branch.support.hops, branch.support.via)
    return {"node": branch.node.id, "depth": branch.depth, "restsOn": branch.parent.id, **where}
