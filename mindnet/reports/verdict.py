"""An inspection in one line."""

from mindnet.queries.inspect import Inspection
from mindnet.reports.control_characters import visible
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.findings import severity_counts
from mindnet.reports.wording.inspection import verdict


def verdict_line(inspection: Inspection, _: RenderOptions) -> str:
    """One short line for a balloon, which takes its text as HTML."""
    counts = severity_counts(finding for finding in inspection.findings if finding.severity != "info")
    text = visible(verdict(inspection))[:200] + (f" ({counts})" if counts else "")
    return text.translate(str.maketrans("<>&", "‹›＆")) + "\n"
