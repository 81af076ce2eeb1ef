"""The Markdown report of `diff`, for a comment on a pull request or a CI job's summary."""

from mindnet.model.wording import clipped
from mindnet.queries.diff import Diff
from mindnet.reports.markdown.markup import REPORT_PROPERTIES, code, escaped, fenced
from mindnet.reports.mermaid import diff_mermaid
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.diff import NOTHING, DiffRow, diff_sections, title_of

_MOST_ROWS = 5
_LONGEST = 400


def diff_markdown(diff: Diff, options: RenderOptions) -> str:
    def item(row: DiffRow) -> str:
        text = _text(row.text if options.complete else clipped(row.text, _LONGEST))
        if row.place is None:
            return f"- {text}"
        place = f"{options.from_repository(row.place.file)}:{row.place.line}"
        return f"- {code(clipped(place, _LONGEST))} {text}"

    parts = diff_sections(diff)
    lines = [f"### {_text(title_of(diff))}"]
    for part in parts:
        rows = part.rows if options.complete else part.rows[:_MOST_ROWS]
        lines += ["", f"**{part.title}** ({len(part.rows):,})", "", *map(item, rows)]
        if len(rows) < len(part.rows):
            lines.append(f"- … and {len(part.rows) - len(rows):,} more")
    if not parts:
        lines += ["", NOTHING]
    if diagram := diff_mermaid(diff):
        lines += ["", *fenced(diagram, "mermaid")]
    for notice in diff.basis.notices:
        lines += ["", f"Notice: {_text(notice)}"]
    # A file may be saved in the vault, and must stay out of its graph.
    return (REPORT_PROPERTIES if options.complete else "") + "\n".join(lines) + "\n"


def _text(text: str) -> str:
    """Escapes text for Markdown, and puts a word joiner after `@` so that GitHub notifies nobody."""
    return escaped(text).replace("@", "@\u2060")
