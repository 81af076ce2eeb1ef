"""The JSON report of `check`."""

from collections import Counter

from mindnet.model.finding import SEVERITIES
from mindnet.queries.check import CheckResult
from mindnet.reports.json.parts import Json, basis_json, filter_json, finding_json, versioned
from mindnet.reports.view import View


def check_json(checked: CheckResult, _: View) -> Json:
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
