"""Renders an inspection as one line, for the notification that Obsidian shows on save."""

from mindnet.queries.inspect import Inspection
from mindnet.reports.control_characters import visible
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.finding_groups import severity_counts
from mindnet.reports.wording.inspection import verdict
from mindnet.reports.wording.reasons_outside_chain import given_reasons


def verdict_line(inspection: Inspection, _: RenderOptions) -> str:
    """Returns the verdict and the counts of findings. `<>&` are replaced, since Obsidian reads the line as HTML."""
    counts = severity_counts(finding for finding in inspection.findings if finding.severity != "info")
    # A notification has no room for the next step, unless that is as small as giving a type.
    untyped = given_reasons(inspection).untyped if inspection.is_sound else None
    step = f" {untyped.question}" if untyped else ""
    text = visible(verdict(inspection) + step)[:200] + (f" ({counts})" if counts else "")
    return text.translate(str.maketrans("<>&", "‹›＆")) + "\n"
