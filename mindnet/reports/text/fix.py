"""The report of `fix`: a diff for each file."""

from collections import Counter

from mindnet.model.wording import counted
from mindnet.queries.fix_plan import FixPlan
from mindnet.reports.text.change import diff_lines
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line


def fix_lines(plan: FixPlan) -> list[Line]:
    failures = plan.failures
    drafts = [draft for draft in plan.drafts if draft.path not in (failures or ())]
    lines = []
    for draft in drafts:
        what = "; ".join(
            text + (f" ({count} times)" if count > 1 else "") for text, count in Counter(draft.titles).items()
        )
        lines += [line(Styled(draft.path, "bold", draft.path), dim(f": {what}")), *diff_lines(draft), BLANK]
    lines += [line(Styled("Left: ", "yellow"), text) for text in (*plan.skipped, *(failures or {}).values())]
    amount = f"{counted(sum(len(draft.titles) for draft in drafts), 'fix', 'fixes')} in {counted(len(drafts), 'file')}"
    summary = f"Would make {amount}. Add --write to make them." if failures is None else f"Made {amount}."
    nothing = "No fix can be made." if plan.skipped else "Nothing to fix."
    return [*lines, line(Styled(summary if plan.drafts else nothing, "bold"))]
