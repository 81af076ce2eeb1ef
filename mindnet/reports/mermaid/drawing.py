"""A picture as a Mermaid flowchart."""

import re
from collections.abc import Sequence

from mindnet.reports.control_characters import visible
from mindnet.reports.picture import Picture

# Mermaid reads labels as HTML and Markdown. As a numbered entity, a character is only itself.
_MARKUP = re.compile(r"[!\"#$%&*+/:;<=>@\[\\\]^`{|}~\u200b]|(?<![^\W_])[_-]|[_-](?![^\W_])|(?<=\d)[.)](?= )")
# Math and icon names are found even in entities, but not across a space of no width.
_READ_AFTER_DECODING = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)")
# Mermaid takes any line that holds "direction LR" for that statement, quotes or not.
_SPACE_IN_A_DIRECTION = re.compile(r"(?<=direction)[\s\ufeff](?=[\s\ufeff]*+(?:TB|TD|BT|LR|RL))")
# Its defaults, which only the program that embeds it can raise.
_MOST_EDGES = 500
_MOST_CHARACTERS = 50_000


def _label(text: str) -> str:
    apart = _READ_AFTER_DECODING.sub("\u200b", visible(text))
    return _SPACE_IN_A_DIRECTION.sub(_entity, _MARKUP.sub(_entity, apart))


def _entity(found: re.Match[str]) -> str:
    return f"#{ord(found.group())};"


def why_not_drawn(picture: Picture) -> str | None:
    # JavaScript counts in UTF-16, and Mermaid does so after it has dropped the comments.
    characters = len(mermaid(picture).encode("utf-16-le")) // 2
    sizes = (("edges", len(picture.arrows), _MOST_EDGES), ("characters", characters, _MOST_CHARACTERS))
    for unit, size, most in sizes:
        if size > most:
            return f"Mermaid will not draw this diagram: it has {size:,} {unit}, and the limit is {most:,}."
    return None


def mermaid(picture: Picture, comments: Sequence[str] = ()) -> str:
    lines = ["flowchart LR", *(f"  %% {comment}" for comment in comments)]
    for number, card in enumerate(picture.cards):
        style = "" if card.node else ":::missing"
        lines.append(f'  n{number}["{_label(card.title)}<br><small>{_label(card.caption)}</small>"]{style}')
    for arrow in picture.arrows:
        label = f'|"{_label(arrow.label)}"|' if arrow.label else ""
        lines.append(f"  n{arrow.source} {'-.->' if arrow.missing else '-->'}{label} n{arrow.target}")
    if any(card.node is None for card in picture.cards):
        lines.append("  classDef missing fill:none,stroke:#d97706,stroke-width:2px,stroke-dasharray:5 5")
    return "\n".join(lines) + "\n"
