"""A picture as a Mermaid flowchart."""

import re

from mindnet.reports.lines import visible
from mindnet.reports.picture import Picture

# Mermaid reads labels as HTML and Markdown. As a numbered entity, a character is only itself.
_MARKUP = re.compile(r"[!\"#$%&*+/:;<=>@\[\\\]^`{|}~\u200b]|(?<![^\W_])[_-]|[_-](?![^\W_])|(?<=\d)[.)](?= )")
# Math and icon names are found even in entities, but not across a space of no width.
_READ_AFTER_DECODING = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)")


def _label(text: str) -> str:
    apart = _READ_AFTER_DECODING.sub("\u200b", visible(text))
    return _MARKUP.sub(lambda found: f"#{ord(found.group())};", apart)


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
