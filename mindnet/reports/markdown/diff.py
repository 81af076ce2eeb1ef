"""A diff as a comment on a pull request, or a job's summary."""

from mindnet.model.wording import clipped
from mindnet.queries.diff import Diff
from mindnet.reports.markdown.markup import code, escaped, fenced
from mindnet.reports.mermaid import diff_mermaid
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.diff import NOTHING, DiffRow, parts_of, title_of
from mindnet.writers.save_report import REPORT_PROPERTIES

_MOST_ROWS = 5
_LONGEST = 400


def diff_markdown(diff: Diff, view: RenderOptions) -> str:
    def item(row: DiffRow) -> str:
        place = (
            f"{code(clipped(f'{view.from_repository(row.place[0])}:{row.place[1]}', _LONGEST))} " if row.place else ""
        )
        return f"- {place}{_text(row.text if view.complete else clipped(row.text, _LONGEST))}"

    parts = parts_of(diff)
    lines = [f"### {_text(title_of(diff))}"]
    for part in parts:
        rows = part.rows if view.complete else part.rows[:_MOST_ROWS]
        lines += ["", f"**{part.title}** ({len(part.rows):,})", "", *map(item, rows)]
        if len(rows) < len(part.rows):
            lines.append(f"- … and {len(part.rows) - len(rows):,} more")
    if not parts:
        lines += ["", NOTHING]
    if picture := diff_mermaid(diff):
        lines += ["", *fenced(picture, "mermaid")]
    for notice in diff.basis.notices:
        lines += ["", f"Notice: {_text(notice)}"]
    # A file may be saved in the vault, and must stay out of its graph.
    return (REPORT_PROPERTIES if view.complete else "") + "\n".join(lines) + "\n"


def _text(text: str) -> str:
    """No backslash keeps a name after `@` from calling that person into the review, but a word joiner does."""
    return escaped(text).replace("@", "@\u2060")
