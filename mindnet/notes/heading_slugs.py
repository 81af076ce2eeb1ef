"""Computes the ids (slugs) that GitHub gives to headings."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import fold

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Other markup is punctuation, which a slug loses anyway.
_MARKUP = lazy_pattern(r"\]\(|[<&`]|(?<![^\W_])_")
_NOT_PLAIN = lazy_pattern(r"[^a-z0-9_ -]")
# GitHub keeps letters in circles and squares, though Unicode classes them as symbols.
_ENCLOSED_LETTER = lazy_pattern("[\u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]")
# Longer headings are not parsed for markup, which can take quadratic time.
_LONGEST_HEADING = 2000


def slugs_of(headings: Iterable[str]) -> Iterator[str]:
    """Yields the slug of each of a note's headings, in order. A repeated slug gets the next free number."""
    repeats: dict[str, int] = {}
    for heading in headings:
        unique = first = _slug_of_heading(heading)
        while unique in repeats:
            repeats[first] += 1
            unique = f"{first}-{repeats[first]}"
        repeats[unique] = 0
        yield unique


@lru_cache(maxsize=4096)
def _slug_of_heading(heading: str) -> str:
    return slug(_shown_text(heading))


def slug(text: str) -> str:
    return _NOT_PLAIN.sub(lambda found: found.group() if _is_kept(found.group()) else "", fold(text)).replace(" ", "-")


def _is_kept(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category in ("Nd", "Nl", "Pc") or _ENCLOSED_LETTER.match(character) is not None


def _shown_text(heading: str) -> str:
    if len(heading) > _LONGEST_HEADING or not _MARKUP.search(heading):
        return heading
    tokens = _parser().parseInline(heading)[0].children or ()
    return "".join(token.content for token in tokens if token.type in ("text", "code_inline"))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
