"""The text reports of `council`: a dossier, the list of questions, and the follow-ups that are still open."""

from mindnet.council.build_dossier import CouncilResult, Dossier
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.council.saved_dossiers import Questions
from mindnet.model.finding import Place
from mindnet.model.graph import Node
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.chain import chain_lines
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, place
from mindnet.reports.text.shared_lines import basis_lines, node_span
from mindnet.reports.wording.dossier import (
    MODEL_WRITTEN,
    Embed,
    OutlinePart,
    outline,
    progress,
    subtitle,
    thesis_verdict,
)

_STYLES = {"waiting": "yellow", "ready": "bold green", "done": "dim"}


def waiting_lines(group: FollowUpGroup, _: RenderOptions) -> list[Line]:
    still_open = [
        line(node_span(follow_up.node), dim(f" ({follow_up.status or 'no status'})"), lead="  • ")
        for follow_up in group.unfinished
    ]
    return [
        line(Styled(f"{progress(group)}.", "bold"), " Still open:"),
        *still_open,
        line(dim("--force goes on without them.")),
    ]


def questions_lines(questions: Questions, _: RenderOptions) -> list[Line]:
    remarks = {None: "", False: "; its dossier is up to date", True: "; its dossier is out of date"}
    lines = [
        line(
            Styled(f"{state}: ", _STYLES[state]),
            Styled(group.question.file, "bold", group.question.file),
            f" ({progress(group)}{remarks[stale]})",
        )
        for group, state, stale in questions.states
    ]
    return lines or [
        line("There are no questions with follow-ups. A follow-up has a status, and is part_of its question.")
    ]


def _as_span(part: OutlinePart) -> Styled:
    if isinstance(part, Node):
        return node_span(part, "cyan")
    if isinstance(part, Place):
        return place(part.file, part.line)
    return Styled(part.text if isinstance(part, Embed) else part)


def dossier_lines(dossier: Dossier, synthesis: str | None = None) -> list[Line]:
    thesis, question = dossier.thesis, dossier.group.question
    lines = [
        line(Styled("Council on ", "bold"), node_span(question, "bold")),
        line(Styled(thesis_verdict(thesis), "bold green" if thesis.is_sound else "bold yellow")),
        line(dim(subtitle(dossier))),
    ]
    for title, items in outline(dossier).items():
        lines += heading(title)
        lines += (line(*map(_as_span, parts), lead="    " if depth else "  • ") for depth, parts in items)
        if title == "Thesis" and thesis.chain:
            lines += [*([BLANK] if items else []), *chain_lines(thesis.chain, [question])]
    if synthesis:
        lines += heading(f"Synthesis ({MODEL_WRITTEN.lower()})")
        lines += (line(row, lead="  │ ") for row in synthesis.split("\n"))
    return [*lines, BLANK, *basis_lines(dossier.basis)]


def council_lines(result: CouncilResult, _: RenderOptions) -> list[Line]:
    lines = dossier_lines(result.dossier, result.synthesis)
    if result.written is None:
        return lines
    wrote = [line(Styled("Wrote ", "green"), Styled(path, "", path)) for path in result.written]
    return [*lines, BLANK, *(wrote or [line("Nothing is new, so nothing was written.")])]
