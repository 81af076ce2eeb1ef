"""Helpers for copying the style of existing text: its commonest form, a label's case, and words for "no value"."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

# How a field or a cell says that it has no value.
NO_VALUE = re.compile(r"""n/?a|\(?none\)?\.?|null|tbd|nothing|~|[-\u2013\u2014]++|\[ *\]|""|''|""", re.IGNORECASE)
_LABEL = re.compile(r"[^\W\d_]++(?:[-_ ][^\W\d_]++)*+")
_PAIRED_MARK = re.compile(r'\*\*|__|[*`"()\[\]]|(?<![^\W_])_|_(?![^\W_])')
_Form = TypeVar("_Form", bound=Hashable)
_Default = TypeVar("_Default")


def commonest(forms: Iterable[_Form], default: _Default) -> _Form | _Default:
    """Returns the most frequent value, the first one in a tie, or `default` if there are none."""
    counts = Counter(forms)
    return max(counts, key=counts.__getitem__) if counts else default


def closed(start: str) -> str:
    """Returns `start` with the marks that close its open brackets, quotes and emphasis: `**(a` gives `**(a)**`."""
    awaited: list[str] = []
    for mark in _PAIRED_MARK.findall(start):
        if awaited[-1:] == [mark]:
            awaited.pop()
        elif mark not in ")]":
            awaited.append({"(": ")", "[": "]"}.get(mark, mark))
    return start + "".join(reversed(awaited))


def relabelled(text: str, label: str) -> str:
    """Returns `text` with its first run of words replaced by `label`, in the same case and with the same separator."""
    if not (old := _LABEL.search(text)):
        return text
    is_key = old[0].islower() and not text[: old.start()].strip()
    joiner = next((mark for mark in " -_" if mark in old[0]), "_" if is_key else " ")
    return text[: old.start()] + in_case_of(old[0], label.replace(" ", joiner)) + text[old.end() :]


def in_case_of(model: str, text: str) -> str:
    """Returns the text in upper case, capitalized or in lower case, to match the example `model`."""
    if model.isupper():
        return text.upper()
    return text[:1].upper() + text[1:] if model[:1].isupper() else text.lower()
