"""Renders findings as GitHub Actions annotations."""

from collections import Counter

from mindnet.model.finding import Finding
from mindnet.queries.check import CheckResult
from mindnet.reports.control_characters import visible
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.finding_groups import severity_counts

# How many annotations of one level GitHub keeps from a step.
_GITHUB_KEEPS = 10


def check_github(checked: CheckResult, options: RenderOptions) -> str:
    """Returns one annotation per finding, errors first, since GitHub drops those past its limit.

    Each message repeats its file and line, because the job's log shows only the message.
    """

    def data(text: str) -> str:
        return visible(text).replace("%", "%25")

    def annotation(finding: Finding) -> str:
        path = data(options.from_repository(finding.file))
        file = path.replace(":", "%3A").replace(",", "%2C")
        place = f"file={file},line={finding.line},col={finding.column + 1},title=mindnet {finding.code}"
        message = f"{path}:{finding.line}: {finding.code}: {data(finding.message)}"
        return f"::{finding.severity.replace('info', 'notice')} {place}::{message}\n"

    def annotations(severity: str) -> list[str]:
        return [annotation(finding) for finding in checked.findings if finding.severity == severity]

    notices = list(checked.basis.notices)
    counts = Counter(finding.severity for finding in checked.findings) + Counter(info=len(notices))
    if checked.findings and max(counts.values()) > _GITHUB_KEEPS:
        kept = f"GitHub shows only {_GITHUB_KEEPS} of each level; the step's log has them all."
        notices.insert(0, f"{severity_counts(checked.findings)}. {kept}")
    rows = [f"::notice title=mindnet::{data(notice)}\n" for notice in notices]
    return "".join([*annotations("error"), *annotations("warning"), *rows, *annotations("info")])
