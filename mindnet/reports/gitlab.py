"""Renders findings as a Code Quality report, which GitLab shows in a merge request."""

from collections import Counter
from hashlib import sha256

from mindnet.queries.check import CheckResult
from mindnet.reports.json.serializers import dumps
from mindnet.reports.render_options import RenderOptions

_SEVERITIES = {"error": "major", "warning": "minor", "info": "info"}


def check_gitlab(checked: CheckResult, options: RenderOptions) -> str:
    """Returns the JSON report. Fingerprints are unique and ignore line numbers, as GitLab tracks findings by them."""
    for notice in checked.basis.notices:
        options.warn(notice)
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
                "location": {"path": options.from_repository(finding.file), "lines": {"begin": finding.line}},
            }
        )
    return dumps(entries)
