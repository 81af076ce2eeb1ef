"""The worklist of `gaps` as a note with boxes to tick."""

from mindnet.model.wording import counted
from mindnet.queries.gaps import Worklist
from mindnet.queries.untyped_vault_hints import NothingChecked
from mindnet.reports.control_characters import visible
from mindnet.reports.markdown.markup import escaped, fenced, node_link, repair_items, report_with_basis, section
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.gaps import (
    ALREADY_PASTED,
    UNWRITTEN,
    LinesToPaste,
    effect_of,
    first_steps,
    question_of,
    status_of,
    worklist_summary,
)


def gaps_markdown(worklist: Worklist, _: RenderOptions) -> str:
    lines = ["# What to write next", "", escaped(worklist_summary(worklist)), ""]
    to_paste = LinesToPaste()
    for item in worklist.items:
        gap = item.gaps[0].gap
        links = ", ".join(map(node_link, [item.node] if item.node else gap.beside if gap else ()))
        lines.append(f"- [ ] {links}: {escaped(f'{item.todo}.{question_of(item)}')}")
        lines.append(f"    - {escaped(f'{effect_of(item)}; {status_of(item, worklist.basis.profile)}')}")
        if item.repairs:
            lines += repair_items(to_paste.for_item(item)) or [f"    - {ALREADY_PASTED}"]
    if worklist.unchecked:
        lines[-1:] = _empty_state(worklist.unchecked)
    return report_with_basis(lines, worklist.basis)


def _empty_state(unchecked: NothingChecked) -> list[str]:
    steps = []
    for text, paste in first_steps(unchecked):
        steps += [escaped(text), *fenced("\n".join(map(visible, paste)), "text")]
    unwritten = [f"- [ ] {escaped(name)}, from {counted(count, 'note')}" for name, count in unchecked.unwritten]
    return [*section("How to begin", steps), *section(UNWRITTEN, unwritten)]
