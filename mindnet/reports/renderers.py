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

# For each class of result, its formats (the default first), each with its renderer in this package.
RENDERERS = {
    "mindnet.queries.inspect.Inspection": {
        "text": "text.inspection:inspection_lines",
        "json": "json.inspection:inspection_json",
        "markdown": "markdown.inspection:inspection_markdown",
        "canvas": "canvas:inspection_canvas",
        "verdict": "verdict:verdict_line",
    },
    "mindnet.queries.impact.Impact": {
        "text": "text.impact:impact_lines",
        "json": "json.impact:impact_json",
        "markdown": "markdown.impact:impact_markdown",
        "mermaid": "mermaid:impact_mermaid",
        "canvas": "canvas:impact_canvas",
    },
    "mindnet.queries.list_notes.NoteList": {
        "text": "text.list_notes:list_lines",
        "json": "json.listings:list_json",
        "markdown": "markdown.list_notes:list_markdown",
    },
    "mindnet.queries.sections_and_links.Sections": {
        "text": "text.listings:sections_lines",
        "json": "json.listings:sections_json",
    },
    "mindnet.queries.sections_and_links.Links": {
        "text": "text.listings:links_lines",
        "json": "json.listings:links_json",
    },
    "mindnet.queries.check.CheckResult": {
        "text": "text.check:check_lines",
        "concise": "concise:check_concise",
        "json": "json.check_and_gaps:check_json",
        "sarif": "sarif:check_sarif",
        "github": "github:check_github",
        "gitlab": "gitlab:check_gitlab",
    },
    "mindnet.writers.save_baseline.BaselineWritten": {"text": "text.check:accepted_lines"},
    "mindnet.queries.diff.Diff": {
        "text": "text.diff:diff_lines",
        "json": "json.diff:diff_json",
        "markdown": "markdown.diff:diff_markdown",
    },
    "mindnet.queries.gaps.Worklist": {
        "text": "text.gaps:gaps_lines",
        "markdown": "markdown.gaps:gaps_markdown",
        "json": "json.check_and_gaps:gaps_json",
    },
    "mindnet.queries.totals.Totals": {"text": "text.totals:totals_lines", "json": "json.check_and_gaps:totals_json"},
    "mindnet.queries.explain.Manual": {
        "text": "text.explain:index_lines",
        "markdown": "markdown.explain:manual_markdown",
    },
    "mindnet.queries.explain.Explanation": {
        "text": "text.explain:explanation_lines",
        "markdown": "markdown.explain:explanation_markdown",
    },
    "mindnet.writers.fixing.plan.Fixed": {"text": "text.fix:fix_lines"},
    "mindnet.queries.export.Subgraph": {
        "json": "json.listings:graph_json",
        "graphml": "graphml:graph_graphml",
        "dot": "dot:graph_dot",
        "mermaid": "mermaid:graph_mermaid",
        "canvas": "canvas:graph_canvas",
    },
    "mindnet.council.saved_dossiers.Questions": {
        "text": "text.council:questions_lines",
        "json": "json.council:questions_json",
    },
    "mindnet.council.follow_ups.FollowUpGroup": {
        "text": "text.council:waiting_lines",
        "json": "json.council:waiting_json",
    },
    "mindnet.council.build_dossier.CouncilResult": {
        "text": "text.council:outcome_lines",
        "markdown": "markdown.dossier:outcome_markdown",
        "json": "json.council:outcome_json",
    },
    "mindnet.queries.doctor.Diagnosis": {"text": "text.doctor:doctor_lines", "json": "json.doctor:doctor_json"},
    "mindnet.writers.init_dictionary.Initialised": {"text": "text.init:init_lines"},
    "mindnet.writers.upgrade_templates.Upgraded": {"text": "text.init:upgraded_lines"},
    "mindnet.queries.config.Configuration": {"text": "text.listings:config_lines", "json": "json.listings:config_json"},
    "mindnet.writers.obsidian_hotkeys.Hotkeys": {"text": "text.hook:setup_lines", "json": "json.listings:hotkeys_json"},
    "mindnet.writers.obsidian_hotkeys.HotkeysChanged": {"text": "text.hook:changed_lines"},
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
}
# These show only the start of long lists, so a query need not fill the rest.
BRIEF_FORMATS = ("text", "canvas", "verdict")
_DEFAULT_OPTIONS = RenderOptions()


def formats_of(result: type) -> dict[str, str]:
    """Returns the renderers of a result class by format. A class that the table lacks raises KeyError."""
    return RENDERERS[f"{result.__module__}.{result.__name__}"]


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
