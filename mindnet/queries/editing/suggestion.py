"""A completion item, and the ranking of names against what was typed."""

from typing import Literal, NamedTuple

from mindnet.model.names import fold

# Editors ask again at the next key, so a longer list would only cost time.
MOST_SUGGESTIONS = 100
NO_MATCH = 3


class Suggestion(NamedTuple):
    kind: Literal["edge_type", "value", "note", "file", "heading"]
    label: str
    detail: str
    # The columns to replace, and what to put there.
    start: int
    end: int
    text: str
    # Whether it would close a gap.
    fills: bool = False


def match_rank(typed: str, name: str) -> int:
    """Returns how well a name matches the lower-case text `typed`. Lower is better.

    It is 0 if the name starts with the text, 1 if a word in it does, 2 if it contains each word, else `NO_MATCH`.
    """
    name = fold(name)
    if name.startswith(typed):
        return 0
    if not all(word in name for word in typed.split()):
        return NO_MATCH
    return 1 if any(mark + typed in name for mark in " -_") else 2
