"""The worklist of `gaps` as text."""

from collections.abc import Iterator

from mindnet.dictionary.profile_selection import Profile
from mindnet.model.grouping import grouped
from mindnet.model.wording import clipped, counted
from mindnet.queries.gaps import WorkItem, Worklist
from mindnet.queries.untyped_vault_hints import NothingChecked
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, place, verbatim
from mindnet.reports.text.shared_lines import footer_lines, repair_lines
from mindnet.reports.wording.finding_groups import chain_of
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


def gaps_lines(worklist: Worklist, _: RenderOptions) -> list[Line]:
    lines = [line(Styled(worklist_summary(worklist), "bold"))]
    chains = grouped(((chain_of(item.gaps[0]), item.is_reported), item) for item in worklist.items)
    to_paste = LinesToPaste()
    for rank, items in enumerate(chains.values(), 1):
        lines += [BLANK, *_chain_lines(items, f"{rank}. ", worklist.basis.profile, to_paste)]
    if worklist.unchecked:
        lines += _empty_state(worklist.unchecked)
    if worklist.reported:
        lines += [BLANK, line(dim("mindnet review asks and writes your answers, and mindnet link adds one edge."))]
    return [*lines, *footer_lines(worklist.basis, has_only_records=worklist.has_only_records)]


def _chain_lines(items: list[WorkItem], lead: str, profile: Profile, to_paste: LinesToPaste) -> Iterator[Line]:
    indent, file, effect = " " * len(lead), items[0].gaps[0].file, max(items, key=lambda item: item.chains)
    for item in items:
        yield line(Styled(f"{item.todo}.", "bold"), question_of(item), lead=lead if item is items[0] else indent)
    status = "" if items[0].is_reported else f" · {status_of(items[0], profile)}"
    yield line(dim(f"{effect_of(effect)}{status} · "), place(file, items[0].gaps[0].line), lead=indent)
    repairs = [repair for item in items for repair in to_paste.for_item(item)]
    yield from repair_lines(repairs, indent, file)
    if not repairs and any(item.repairs for item in items):
        yield line(ALREADY_PASTED, lead=indent)


def _empty_state(unchecked: NothingChecked) -> Iterator[Line]:
    if steps := first_steps(unchecked):
        yield from heading("How to begin")
    for text, paste in steps:
        yield from (line(text, lead="• "), *(verbatim(row, "green") for row in paste))
    if unchecked.unwritten:
        yield from heading(UNWRITTEN)
    for name, count in unchecked.unwritten:
        yield line(clipped(name), dim(f", from {counted(count, 'note')}"), lead="• ")
