"""The one table from a result and a format to its renderer.

A renderer takes the result and a `View`, and returns a string, lines of text, or a JSON object. Its module is loaded
only when it is asked for, which is why the table knows results by the name of their class.
"""

from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

from mindnet.model.errors import MindnetError, Option
from mindnet.model.wording import either
from mindnet.reports.text.lines import Line
from mindnet.reports.view import View

Rendered: TypeAlias = str | list[Line]


class Renderer(NamedTuple):
    # As module:function, from this package.
    function: str
    # Of the files that get this format when none is named.
    suffixes: tuple[str, ...] = ()
    # It shows only the start of long lists, so the query need not fill them.
    is_brief: bool = False


# A result's first format is its default.
RENDERERS = {
    ("Inspection", "text"): Renderer("text.inspection:inspection_lines", is_brief=True),
    ("Inspection", "json"): Renderer("json.inspection:inspection_json", (".json",)),
    ("Inspection", "markdown"): Renderer("markdown.inspection:inspection_markdown", (".md",)),
    ("Inspection", "canvas"): Renderer("canvas.inspection:inspection_canvas", (".canvas",), is_brief=True),
    ("Inspection", "verdict"): Renderer("verdict:verdict_line", is_brief=True),
    ("Impact", "text"): Renderer("text.impact:impact_lines"),
    ("Impact", "json"): Renderer("json.impact:impact_json", (".json",)),
    ("Impact", "markdown"): Renderer("markdown.impact:impact_markdown", (".md",)),
    ("Impact", "mermaid"): Renderer("mermaid.impact:impact_mermaid", (".mmd",)),
    ("Impact", "canvas"): Renderer("canvas.impact:impact_canvas", (".canvas",)),
    ("NoteList", "text"): Renderer("text.list_notes:log_lines"),
    ("NoteList", "json"): Renderer("json.list_notes:log_json", (".json",)),
    ("NoteList", "markdown"): Renderer("markdown.list_notes:log_markdown", (".md",)),
    ("Sections", "text"): Renderer("text.listings:sections_lines"),
    ("Sections", "json"): Renderer("json.listings:sections_json"),
    ("Links", "text"): Renderer("text.listings:links_lines"),
    ("Links", "json"): Renderer("json.listings:links_json", (".json",)),
    ("CheckResult", "text"): Renderer("text.check:check_lines"),
    ("CheckResult", "concise"): Renderer("concise:check_concise"),
    ("CheckResult", "json"): Renderer("json.check:check_json", (".json",)),
    ("CheckResult", "sarif"): Renderer("sarif:check_sarif", (".sarif",)),
    ("CheckResult", "github"): Renderer("github:check_github"),
    ("CheckResult", "gitlab"): Renderer("gitlab:check_gitlab"),
    ("BaselineWritten", "text"): Renderer("text.check:accepted_lines"),
    ("Diff", "text"): Renderer("text.diff:diff_lines"),
    ("Diff", "json"): Renderer("json.diff:diff_json", (".json",)),
    ("Diff", "markdown"): Renderer("markdown.diff:diff_markdown", (".md",)),
    ("Worklist", "text"): Renderer("text.gaps:gaps_lines", is_brief=True),
    ("Worklist", "markdown"): Renderer("markdown.gaps:gaps_markdown", (".md",)),
    ("Worklist", "json"): Renderer("json.gaps:gaps_json", (".json",)),
    ("Totals", "text"): Renderer("text.totals:totals_lines"),
    ("Totals", "json"): Renderer("json.totals:totals_json"),
    ("Manual", "text"): Renderer("text.explain:index_lines"),
    ("Manual", "markdown"): Renderer("markdown.explain:manual_markdown"),
    ("Explanation", "text"): Renderer("text.explain:explanation_lines"),
    ("Explanation", "markdown"): Renderer("markdown.explain:explanation_markdown"),
    ("Fixed", "text"): Renderer("text.fix:fix_lines"),
    ("Subgraph", "json"): Renderer("json.export:graph_json"),
    ("Subgraph", "graphml"): Renderer("graphml:graph_graphml", (".graphml",)),
    ("Subgraph", "dot"): Renderer("dot:graph_dot", (".dot", ".gv")),
    ("Subgraph", "mermaid"): Renderer("mermaid.export:graph_mermaid", (".mmd",)),
    ("Subgraph", "canvas"): Renderer("canvas.export:graph_canvas", (".canvas",)),
    ("Questions", "text"): Renderer("text.council:questions_lines"),
    ("Questions", "json"): Renderer("json.council:questions_json"),
    ("Team", "text"): Renderer("text.council:waiting_lines"),
    ("Team", "json"): Renderer("json.council:waiting_json"),
    ("CouncilResult", "text"): Renderer("text.dossier:outcome_lines"),
    ("CouncilResult", "markdown"): Renderer("markdown.dossier:outcome_markdown"),
    ("CouncilResult", "json"): Renderer("json.council:outcome_json"),
    ("Diagnosis", "text"): Renderer("text.doctor:doctor_lines"),
    ("Diagnosis", "json"): Renderer("json.doctor:doctor_json"),
    ("Initialised", "text"): Renderer("text.init:init_lines"),
    ("Upgraded", "text"): Renderer("text.init:upgraded_lines"),
    ("Configuration", "text"): Renderer("text.listings:config_lines"),
    ("Configuration", "json"): Renderer("json.listings:config_json"),
    ("Hotkeys", "text"): Renderer("text.hook:setup_lines"),
    ("Hotkeys", "json"): Renderer("json.hook:hotkeys_json"),
    ("HotkeysChanged", "text"): Renderer("text.hook:changed_lines"),
}
_PLAIN_VIEW = View()


def formats_of(result: type) -> dict[str, Renderer]:
    return {name: renderer for (kind, name), renderer in RENDERERS.items() if kind == result.__name__}


def default_format(result: type, suffix: str = "") -> str:
    formats = formats_of(result)
    return next((name for name, renderer in formats.items() if suffix in renderer.suffixes), next(iter(formats)))


def render(result: object, output_format: str | None = None, view: View = _PLAIN_VIEW) -> Rendered:
    report: Rendered | dict[str, Any] = _run(result, output_format, view)
    if isinstance(report, dict):
        from mindnet.reports.json.parts import dumps

        return dumps(report)
    return report


def json_of(result: object) -> dict[str, Any]:
    report: dict[str, Any] = _run(result, "json", _PLAIN_VIEW)
    return report


def _run(result: object, output_format: str | None, view: View) -> Any:
    formats = formats_of(type(result))
    renderer = formats.get(default_format(type(result)) if output_format is None else output_format)
    if renderer is None:
        raise MindnetError(Option("format"), f" must be {either(formats)}, not {output_format!r}")
    module, function = renderer.function.split(":")
    return getattr(import_module(f"mindnet.reports.{module}"), function)(result, view)
