"""Finds the renderer for a result and an output format, and runs it.

A renderer takes the result and `RenderOptions`, and returns a string, lines of text, or a JSON object. The table holds
import paths so that a command loads only its own result and renderer. tests/reports/test_renderers.py resolves each.
"""

from importlib import import_module
from typing import Any, TypeAlias

from mindnet.model.errors import MindnetError, Option
from mindnet.model.wording import either
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import Line

Rendered: TypeAlias = str | list[Line]

# For each class of result, its renderers in this package, the default first. A path starts with its format's name.
RENDERERS = {
    "mindnet.queries.inspect.Inspection": [
        "text.inspection:inspection_lines",
        "json.inspection:inspection_json",
        "markdown.inspection:inspection_markdown",
        "canvas:inspection_canvas",
        "verdict:verdict_line",
    ],
    "mindnet.queries.show.ShownNode": [
        "text.show:node_lines",
        "json.show:shown_node_json",
        "markdown.show:node_markdown",
    ],
    "mindnet.queries.show.ShownFile": [
        "text.show:file_lines",
        "json.show:shown_file_json",
        "markdown.show:file_markdown",
    ],
    "mindnet.queries.impact.Impact": [
        "text.impact:impact_lines",
        "json.impact:impact_json",
        "markdown.impact:impact_markdown",
        "mermaid:impact_mermaid",
        "canvas:impact_canvas",
    ],
    "mindnet.queries.list_notes.NoteList": [
        "text.list_notes:list_lines",
        "json.list_notes:list_json",
        "markdown.list_notes:list_markdown",
    ],
    "mindnet.queries.sections_and_links.Sections": [
        "text.sections_and_links:sections_lines",
        "json.sections_and_links:sections_json",
    ],
    "mindnet.queries.sections_and_links.Links": [
        "text.sections_and_links:links_lines",
        "json.sections_and_links:links_json",
    ],
    "mindnet.queries.check.CheckResult": [
        "text.check:check_lines",
        "concise:check_concise",
        "json.check_and_gaps:check_json",
        "sarif:check_sarif",
        "github:check_github",
        "gitlab:check_gitlab",
    ],
    "mindnet.queries.diff.Diff": ["text.diff:diff_lines", "json.diff:diff_json", "markdown.diff:diff_markdown"],
    "mindnet.queries.gaps.Worklist": [
        "text.gaps:gaps_lines",
        "markdown.gaps:gaps_markdown",
        "json.check_and_gaps:gaps_json",
    ],
    "mindnet.queries.review.agenda.Agenda": ["text.agenda:agenda_lines", "json.agenda:agenda_json"],
    "mindnet.queries.count_by.Totals": ["text.count_by:totals_lines", "json.check_and_gaps:totals_json"],
    "mindnet.queries.explain.Manual": ["text.explain:index_lines", "markdown.explain:manual_markdown"],
    "mindnet.queries.explain.Explanation": ["text.explain:explanation_lines", "markdown.explain:explanation_markdown"],
    "mindnet.queries.change_effects.ChangeResult": ["text.change:change_lines", "json.change:change_json"],
    "mindnet.queries.export.Subgraph": [
        "json.export:graph_json",
        "graphml:graph_graphml",
        "dot:graph_dot",
        "mermaid:graph_mermaid",
        "canvas:graph_canvas",
    ],
    "mindnet.queries.page.model.Page": ["html.page:page_html"],
    "mindnet.council.saved_dossiers.Questions": ["text.council:questions_lines", "json.council:questions_json"],
    "mindnet.council.follow_ups.FollowUpGroup": ["text.council:waiting_lines", "json.council:waiting_json"],
    "mindnet.council.build_dossier.CouncilResult": [
        "text.council:council_lines",
        "markdown.dossier:council_markdown",
        "json.council:council_json",
    ],
    "mindnet.queries.doctor.Diagnosis": ["text.doctor:doctor_lines", "json.doctor:doctor_json"],
    "mindnet.queries.show_settings.Configuration": [
        "text.show_settings:config_lines",
        "json.show_settings:config_json",
    ],
    "mindnet.writers.obsidian_hotkeys.Hotkeys": ["text.hook:setup_lines", "json.hook:hotkeys_json"],
}
# The format that an output file gets when none is named.
FORMAT_BY_SUFFIX = {
    ".json": "json",
    ".md": "markdown",
    ".canvas": "canvas",
    ".mmd": "mermaid",
    ".sarif": "sarif",
    ".graphml": "graphml",
    ".dot": "dot",
    ".gv": "dot",
    ".html": "html",
    ".htm": "html",
}
# These show only the start of long lists, so a query need not fill the rest.
BRIEF_FORMATS = ("text", "canvas", "verdict")
_DEFAULT_OPTIONS = RenderOptions()


def formats_of(result: type) -> dict[str, str]:
    """Returns the renderers of a result class by format. A class that the table lacks raises KeyError."""
    paths = RENDERERS[f"{result.__module__}.{result.__name__}"]
    return {path.partition(":")[0].partition(".")[0]: path for path in paths}


def default_format(result: type, suffix: str = "") -> str:
    formats, suggested = formats_of(result), FORMAT_BY_SUFFIX.get(suffix, "")
    return suggested if suggested in formats else next(iter(formats))


def render(result: object, output_format: str | None = None, options: RenderOptions = _DEFAULT_OPTIONS) -> Rendered:
    report: Rendered | dict[str, Any] = _run(result, output_format, options)
    if isinstance(report, dict):
        from mindnet.reports.json.serializers import dumps

        return dumps(report)
    return report


def json_of(result: object) -> dict[str, Any]:
    report: dict[str, Any] = _run(result, "json", _DEFAULT_OPTIONS)
    return report


def _run(result: object, output_format: str | None, options: RenderOptions) -> Any:
    formats = formats_of(type(result))
    renderer = formats.get(default_format(type(result)) if output_format is None else output_format)
    if renderer is None:
        raise MindnetError(Option("format"), f" must be {either(formats)}, not {output_format!r}")
    module, function = renderer.split(":")
    return getattr(import_module(f"mindnet.reports.{module}"), function)(result, options)
