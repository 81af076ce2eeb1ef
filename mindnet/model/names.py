"""Normalizes names so that they can be compared, and suggests corrections for misspelt ones."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from posixpath import commonprefix

from mindnet.model.lazy_regex import lazy_pattern

# Obsidian reads only `.md`. A link without a suffix tries them in this order.
NOTE_SUFFIXES = (".md", ".mdx", ".markdown")
# A regex for the characters that a backslash escapes in Markdown: all ASCII punctuation.
ESCAPABLE = r"[!-/:-@\[-`{-~]"

_NOTE_SUFFIX = lazy_pattern(f"(?:{'|'.join(map(re.escape, NOTE_SUFFIXES))})$")
_EMPHASIS = lazy_pattern(r"[*`]|~~|==")
_MARKDOWN_LINK = lazy_pattern(r"\[[^\]]*\]\(<?([^:<>]+?)>?\)")
# Of all emoji, only keycaps and the information sign hold a word character.
_LEADING_DECORATION = lazy_pattern(r"(?:\d\ufe0f?\u20e3|[\W_\u2139])*+")
_SEPARATORS = lazy_pattern(r"[\s-]+")


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Returns the text in NFC and lower case. Like Obsidian, and unlike `casefold`, it keeps `ß` and `ss` apart."""
    return nfc(text).lower()


def path_key(path: str) -> str:
    """Normalizes a path's case and no-break spaces, so that links can be compared with file names."""
    return path.lower() if path.isascii() else fold(path).replace("\xa0", " ").replace("\u202f", " ")


@lru_cache(maxsize=8192)
def as_name(text: str) -> str:
    """Normalizes an edge type, node type, role or key for comparison: `**Based on**` becomes `based_on`."""
    bare = _EMPHASIS.sub("", fold(text)).strip().strip("_").strip()
    return _SEPARATORS.sub("_", bare)


@lru_cache(maxsize=8192)
def undecorated(key: str) -> str:
    """Strips leading symbols and trailing emoji from a key, unless nothing would be left."""
    bare = _LEADING_DECORATION.sub("", key, count=1)
    end = len(bare)
    while end and (bare[end - 1] in " *_`~=" or _is_emoji_part(bare[end - 1])):
        end -= 1
    return bare[:end] or key


def _is_emoji_part(character: str) -> bool:
    is_symbol = not character.isascii() and unicodedata.category(character) in ("So", "Sk", "Sm")
    return is_symbol or character in "\u200d\ufe0f\xa0"


def heading_name(text: str) -> str:
    """Normalizes a heading for comparison, ignoring a trailing colon."""
    return as_name(text).rstrip(":")


def value_name(text: str) -> str:
    """Returns the normalized name in a property value, which may be a link: `[[Types/Decision|x]]` is `decision`."""
    return as_name(written_name(text))


def written_name(text: str) -> str:
    """Returns the name in a property value as it is spelled: `[[Types/Decision|x]]` is `Decision`."""
    text = text.strip()
    if text.startswith("[[") and text.endswith("]]"):
        text = _NOTE_SUFFIX.sub("", text[2:-2].partition("|")[0].partition("#")[0].rpartition("/")[2])
    elif link := _MARKDOWN_LINK.fullmatch(text):
        text = _NOTE_SUFFIX.sub("", link[1].replace("%20", " ").partition("#")[0].rpartition("/")[2])
    return text.strip()


def one_typo_apart(first: str, second: str) -> bool:
    """Returns whether two words differ by one added, dropped or changed letter, or one swap of adjacent letters."""
    if first == second or abs(len(first) - len(second)) > 1:
        return False
    common = len(commonprefix((first, second)))
    a, b = first[common:], second[common:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    """Returns the choice that is most similar to the word, ignoring case, or None if none reaches the cutoff."""
    from difflib import get_close_matches

    spelled = {fold(choice): choice for choice in sorted(choices, reverse=True)}
    found = get_close_matches(fold(word[:200]), spelled, n=1, cutoff=cutoff)
    return spelled[found[0]] if found else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """Returns a "Did you mean" sentence to append to a message, or "" if no choice is close to the word."""
    choices = set(choices)
    completions = [choice for choice in choices if len(word) > 3 and fold(choice).startswith(fold(word))]
    guess = closest(word, choices) or (completions[0] if len(completions) == 1 else None)
    return f' Did you mean "{guess}"?' if guess else ""


def name_key(path: str) -> str:
    """Returns a lookup key that a file shares with every link that could resolve to it: its bare, lower-case name."""
    name = path_key(path.rpartition("/")[2])
    while name.endswith((*NOTE_SUFFIXES, ".html")):
        name = name.rpartition(".")[0]
    return name
