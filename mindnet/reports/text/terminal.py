"""Draws lines in a terminal. The only report module that loads rich."""

from collections.abc import Iterable
from urllib.parse import quote

from rich.console import Console
from rich.style import Style
from rich.text import Text

from mindnet.reports.control_characters import visible
from mindnet.reports.text.lines import Line, Styled


def obsidian_url(vault_name: str, note: str) -> str:
    vault, file = (quote(value, safe="", errors="surrogateescape") for value in (vault_name, note))
    return f"obsidian://open?vault={vault}&file={file}"


def draw(lines: Iterable[Line], console: Console, vault_name: str | None) -> None:
    """Prints the lines, wrapped and in colour. If `vault_name` is given, notes become links that open in Obsidian."""

    def style(span: Styled) -> Style:
        link = obsidian_url(vault_name, span.note) if vault_name and span.note else None
        return Style.parse(span.style or "none") + Style(link=link)

    drawn = []
    for item in lines:
        text = Text.assemble(*((visible(span.text), style(span)) for span in item.spans))
        # Indent the rest of a wrapped line, and continue the vertical bars of a tree.
        hanging = "".join(mark if mark in "│┆" else " " for mark in item.lead.replace("├", "│"))
        room = max(console.width - len(item.lead), 20)
        for number, row in enumerate(text.wrap(console, room) if item.wraps and text.cell_len > room else [text]):
            row.rstrip()
            drawn.append(Text(hanging if number else item.lead) + row)
    console.print(Text("\n").join(drawn), soft_wrap=True)
