"""The JSON reports of `check` and `gaps`, and of their `--count-by` totals."""

from collections import Counter
from typing import TYPE_CHECKING

from mindnet.model.finding import SEVERITIES
from mindnet.reports.json.serializers import (
    Json,
    basis_json,
    filter_json,
    finding_json,
    repair_json,
    versioned,
    via_json,
)
from mindnet.reports.render_options import RenderOptions

if TYPE_CHECKING:
    from mindnet.queries.check import CheckResult
    from mindnet.queries.count_by import Totals
    from mindnet.queries.gaps import Worklist


def check_json(checked: "CheckResult", _: RenderOptions) -> Json:
    counts = Counter(finding.severity for finding in checked.findings)
    summary = {"notes": len(checked.paths), **{level: counts[level] for level in reversed(SEVERITIES)}}
    summary |= {"withheld": checked.withheld, "silenced": checked.silenced, "inBaseline": checked.in_baseline}
    compared: Json = {"staged": True} if checked.staged else {}
    if since := checked.since:
        compared["since"] = {"ref": since.ref, "commit": since.commit}
        summary["atRef"] = since.earlier
    findings = list(map(finding_json, checked.findings))
    return versioned(
        **basis_json(checked.basis),
        findings=findings,
        summary=summary,
        notices=list(checked.basis.notices),
        **compared,
        **filter_json(checked.where),
    )


def gaps_json(worklist: "Worklist", _: RenderOptions) -> Json:
    items = [
        {
            "todo": item.todo,
            "completes": item.completes,
            "chains": item.chains,
            "reported": item.is_reported,
            "findings": [
                finding_json(finding) for finding in {found.key: found for found in reversed(item.gaps)}.values()
            ][::-1],
            "repairs": list(map(repair_json, item.repairs)),
            **via_json(item.via),
        }
        for item in worklist.items
    ]
    return versioned(
        **basis_json(worklist.basis),
        total=worklist.total,
        gaps=items,
        notices=list(worklist.basis.notices),
        **filter_json(worklist.where),
    )


def totals_json(totals: "Totals", _: RenderOptions) -> Json:
    return versioned(
        countBy=totals.key,
        counts=[{"value": value, "count": count} for value, count in totals.counts],
        total=totals.total,
        **filter_json(totals.where),
    )
