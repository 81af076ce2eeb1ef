"""The Markdown report of `council`, which is also the dossier that `--write` saves."""

from mindnet.council.build_dossier import CouncilResult, Dossier
from mindnet.model.finding import Place
from mindnet.model.graph import Node
from mindnet.model.note import note_name
from mindnet.reports.control_characters import visible
from mindnet.reports.markdown.inspection import chain_markdown
from mindnet.reports.markdown.markup import (
    REPORT_PROPERTIES,
    can_be_linked,
    escaped,
    fenced,
    node_link,
    place_link,
    section,
    wikilink,
)
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.dossier import MODEL_WRITTEN, Embed, OutlinePart, outline, subtitle, thesis_verdict


def _as_markdown(part: OutlinePart) -> str:
    if isinstance(part, Node):
        return node_link(part)
    if isinstance(part, Place):
        return place_link(part.file, part.line)
    if isinstance(part, Embed):
        return f"!{wikilink(part.file, part.heading, part.heading)}" if can_be_linked(part.file) else escaped(part.text)
    return escaped(part)


def dossier_markdown(dossier: Dossier) -> str:
    thesis, question = dossier.thesis, dossier.group.question
    lines = [
        f"# Council on {escaped(note_name(question.file))}",
        "",
        f"> [!{'success' if thesis.is_sound else 'warning'}] {escaped(thesis_verdict(thesis))}",
        f"> The question: {node_link(question)}. {escaped(subtitle(dossier))}",
    ]
    for title, items in outline(dossier).items():
        rows = [f"{'    ' * depth}- {''.join(map(_as_markdown, parts))}" for depth, parts in items]
        lines += section(title, rows) or ["", f"## {title}"]
        if title == "Thesis" and thesis.chain:
            lines += ["", f"### {escaped(thesis.chain.match.template.name)}", "", *chain_markdown(thesis.chain)]
    return "\n".join(lines) + "\n"


def synthesis_markdown(synthesis: str | None) -> str:
    """Returns the dossier's "Synthesis" section, which holds the text that a language model wrote.

    The text goes into a code block, where it can form neither a link nor a dossier marker.
    """
    if not synthesis:
        return ""
    code = fenced("\n".join(map(visible, synthesis.split("\n"))), "text")
    callout = [f"> [!quote] {MODEL_WRITTEN}", *(f"> {row}".rstrip() for row in code)]
    return "\n".join(section("Synthesis", callout)) + "\n"


def council_markdown(result: CouncilResult, _: RenderOptions) -> str:
    return REPORT_PROPERTIES + dossier_markdown(result.dossier) + synthesis_markdown(result.synthesis)
