"""Findings as a Code Quality report, which GitLab shows in a merge request."""

from collections import Counter
from hashlib import sha256

from mindnet.queries.check import CheckResult
from mindnet.reports.json.serializers import dumps
from mindnet.reports.render_options import RenderOptions

_SEVERITIES = {"error": "major", "warning": "minor", "info": "info"}


def check_gitlab(checked: CheckResult, view: RenderOptions) -> str:
    """GitLab shows each fingerprint once and compares pipelines by them, so they hold no line and never repeat."""
    for notice in checked.basis.notices:
        view.warn(notice)
    repeats: Counter[object] = Counter()
    entries = []
    for finding in checked.findings:
        repeats[finding.key] += 1
        entries.append(
            {
                "description": finding.message,
                "check_name": finding.code,
                "fingerprint": sha256(ascii((finding.key, repeats[finding.key])).encode()).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": view.from_repository(finding.file), "lines": {"begin": finding.line}},
            }
        )
    return dumps(entries)
