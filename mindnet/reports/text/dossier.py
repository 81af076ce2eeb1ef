"""A dossier as text."""

from mindnet.council.build_dossier import CouncilResult, Dossier
from mindnet.model.finding import Place
from mindnet.model.graph import Node
from mindnet.reports.text.chain import chain_lines
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, place
from mindnet.reports.text.parts import basis_lines, node_span
from mindnet.reports.view import View
from mindnet.reports.wording.dossier import CAVEAT, MODEL_WRITTEN, Embed, Part, outline, standing, thesis_verdict


def _as_span(part: Part) -> Styled:
    if isinstance(part, Node):
        return node_span(part, "cyan")
    if isinstance(part, Place):
        return place(part.file, part.line)
    return Styled(part.text if isinstance(part, Embed) else part)


def dossier_lines(dossier: Dossier, synthesis: str | None = None) -> list[Line]:
    thesis, question = dossier.thesis, dossier.team.question
    lines = [
        line(Styled("Council on ", "bold"), node_span(question, "bold")),
        line(Styled(thesis_verdict(thesis), "bold green" if thesis.is_sound else "bold yellow")),
        line(dim(f"{standing(dossier)} {CAVEAT}")),
    ]
    for title, items in outline(dossier).items():
        lines += [
            *heading(title),
            *(line(*map(_as_span, parts), lead="    " if depth else "  • ") for depth, parts in items),
        ]
        if title == "Thesis" and thesis.chain:
            lines += [*([BLANK] if items else []), *chain_lines(thesis.chain, [question])]
    if synthesis:
        lines += [
            *heading(f"Synthesis ({MODEL_WRITTEN.lower()})"),
            *(line(row, lead="  │ ") for row in synthesis.split("\n")),
        ]
    return [*lines, BLANK, *basis_lines(dossier.basis)]


def outcome_lines(outcome: CouncilResult, _: View) -> list[Line]:
    lines = dossier_lines(outcome.dossier, outcome.synthesis)
    if outcome.written is None:
        return lines
    wrote = [line(Styled("Wrote ", "green"), Styled(path, "", path)) for path in outcome.written]
    return [*lines, BLANK, *(wrote or [line("Nothing is new, so nothing was written.")])]
