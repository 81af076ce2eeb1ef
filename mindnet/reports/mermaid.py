"""A picture as a Mermaid flowchart."""

import re

from mindnet.reports.lines import visible
from mindnet.reports.picture import Picture

# Mermaid reads labels as HTML, Markdown, math and icon names. As a numbered entity, a character is only itself.
_MARKUP = re.compile(r"[!\"#$%&*+/:;<=>@\[\\\]^`{|}~]|(?<![^\W_])[_-]|[_-](?![^\W_])|(?<=\d)[.)](?= )")


def _label(text: str) -> str:
    return _MARKUP.sub(lambda found: f"#{ord(found.group())};", visible(text))


def mermaid(picture: Picture) -> str:
    lines = ["flowchart LR"]
    for number, card in enumerate(picture.cards):
        style = "" if card.node else ":::missing"
        lines.append(f'  n{number}["{_label(card.title)}<br><small>{_label(card.caption)}</small>"]{style}')
    for arrow in picture.arrows:
        lines.append(f'  n{arrow.source} {"-.->" if arrow.missing else "-->"}|"{_label(arrow.label)}"| n{arrow.target}')
    if any(card.node is None for card in picture.cards):
        lines.append("  classDef missing fill:none,stroke:#d97706,stroke-width:2px,stroke-dasharray:5 5")
    return "\n".join(lines) + "\n"
