"""The report of `fix`: a diff for each file."""

from collections import Counter
from difflib import unified_diff

from mindnet.edits.draft import Draft
from mindnet.model.wording import counted
from mindnet.queries.fix_plan import FixPlan
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, verbatim
from mindnet.text.decoding import decode

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def _diff(draft: Draft) -> list[Line]:
    old, new = (
        text.removesuffix("\n").split("\n") if text else [] for text in (decode(draft.original or b"").text, draft.text)
    )
    rows = unified_diff(
        old, new, "/dev/null" if draft.original is None else f"a/{draft.path}", f"b/{draft.path}", n=2, lineterm=""
    )
    return [verbatim(row, "bold" if number < 2 else _STYLES.get(row[:1], "")) for number, row in enumerate(rows)]


def fix_lines(plan: FixPlan, _: RenderOptions) -> list[Line]:
    failures = plan.failures
    drafts = [draft for draft in plan.drafts if draft.path not in (failures or ())]
    lines = []
    for draft in drafts:
        what = "; ".join(
            text + (f" ({count} times)" if count > 1 else "") for text, count in Counter(draft.titles).items()
        )
        lines += [line(Styled(draft.path, "bold", draft.path), dim(f": {what}")), *_diff(draft), BLANK]
    lines += [line(Styled("Left: ", "yellow"), text) for text in (*plan.skipped, *(failures or {}).values())]
    amount = f"{counted(sum(len(draft.titles) for draft in drafts), 'fix', 'fixes')} in {counted(len(drafts), 'file')}"
    summary = f"Would make {amount}. Add --write to make them." if failures is None else f"Made {amount}."
    nothing = "No fix can be made." if plan.skipped else "Nothing to fix."
    return [*lines, line(Styled(summary if plan.drafts else nothing, "bold"))]
