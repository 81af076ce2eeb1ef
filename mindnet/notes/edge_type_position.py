"""Finds the position at which a link's edge type is written, which a parsed `Link` does not store."""

import re

from mindnet.model.note import Dialect

# What stands before and after the type in each dialect that writes it in the note.
_CONTEXTS = {
    "callout": (r"(?i:\[!\s*edge)[^\]]*\][+-]?[\s*_`]*", ""),
    "rel": (r"(?i:\[\[\s*rel:)[\s*_`]*", ""),
    "field": (r"(?<![^\W_])", r"[\s*_`]*::"),
    "property": (r"(?<![^\W_])", r"""["']?\s*:(?!\S)"""),
    "list": (r"""[-+*.)]\s+["*_`]*""", ""),
    "alias": ("@", ""),
    "record": (r"(?<![^\W_])", r"(?![^\W_])"),
}
# A callout's head, a property's key and a record's label may stand above their targets.
_FROM_ABOVE = ("callout", "property", "record")


def type_position(
    lines: list[str], line: int, target: range, dialect: Dialect, spelled: str
) -> tuple[int, int, int] | None:
    """Returns the line, start column and end column at which a link's edge type is written, or None.

    The link is at the columns `target` of `line`, and `spelled` is its type as written.
    """
    if dialect not in _CONTEXTS:
        return None
    before, after = _CONTEXTS[dialect]
    word = re.escape(spelled.strip("*_` "))
    # A record's phrase is stored normalized, so case and punctuation may differ in the source.
    word = "(?i:{})".format(word.replace(r"\ ", r"[\W_]*")) if dialect == "record" else word
    pattern = re.compile(f"{before}({word}){after}")
    for number in range(min(line, len(lines)), 0 if dialect in _FROM_ABOVE else line - 1, -1):
        end = None if number < line else target.stop if dialect in ("rel", "alias") else target.start
        if found := list(pattern.finditer(lines[number - 1][:end])):
            return number, *found[-1].span(1)
    return None
