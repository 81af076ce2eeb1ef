"""Small helpers for the sentences of messages and reports."""

import unicodedata
from collections.abc import Iterable, Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Returns a number with its noun in the singular or plural: "1 note", "1,200 notes"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeio' else 'a'} {noun}"


def either(words: Iterable[str], conjunction: str = "or") -> str:
    """Joins words as in a sentence: "a, b or c"."""
    *others, last = list(words) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def some(words: Sequence[str], limit: int = 5) -> str:
    """Joins the first few words with commas and counts the rest: "a, b and 3 more"."""
    rest = len(words) - limit
    return ", ".join(words[:limit]) + (f" and {rest:,} more" if rest > 0 else "")


def in_a_sentence(words: Sequence[str], limit: int = 5) -> str:
    """Joins words as "a, b and c", or as "a, b and 3 more" if there are more than `limit`."""
    return either(words, "and") if len(words) <= limit else some(words, limit)


def capitalised(text: str) -> str:
    """Returns the text with a capital at its start. Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def clipped(text: str, limit: int = 120) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(text: str) -> str:
    return f'"{clipped(text)}"'


def terminal_width(text: str) -> int:
    """Returns how many terminal columns the text takes up."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(mark) in "WF" else not unicodedata.combining(mark) for mark in text)
