"""What a link that leads nowhere probably meant, and how to write one that leads somewhere."""

import re
from collections.abc import Iterable
from functools import cached_property

from mindnet.model.names import fold, one_slip_apart
from mindnet.model.note import note_name
from mindnet.vault.anchors import heading_key
from mindnet.vault.vault import Vault

_BREAKS_A_LINK = re.compile(r"[#|\n]|\[\[|\]\]|\]$|\\$|^\s|\s$")
_LABEL = re.compile(r"\d+|(?<!\S)(?:\w|[ivx]+)$")
_SHORTEST_GUESSABLE = 5


class NearNames:
    """Finds the names one slip away from a word without comparing it with them all.

    One slip leaves either the first or the second half of a name untouched.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._halves: dict[tuple[int, bool, str], list[str]] = {}
        for name in names:
            if len(name) >= _SHORTEST_GUESSABLE:
                for key in _half_keys(name, len(name)):
                    self._halves.setdefault(key, []).append(name)

    def near(self, word: str) -> list[str]:
        keys = (key for length in range(len(word) - 1, len(word) + 2) for key in _half_keys(word, length))
        labels = _LABEL.findall(word)
        found = {name for key in keys for name in self._halves.get(key, ()) if one_slip_apart(word, name)}
        # "2026-03-02" is another day and "Plan B" another plan, not a slip.
        return sorted(name for name in found if _LABEL.findall(name) == labels)


def _half_keys(word: str, length: int) -> tuple[tuple[int, bool, str], ...]:
    middle = length // 2
    return (length, True, word[:middle]), (length, False, word[middle + 1 - length :])


def _is_another_word(first: str, second: str) -> bool:
    """Links to unwritten notes are common, and "notation" is no slip for "rotation", nor "ls" for "ln"."""
    pairs = [(left, right) for left, right in zip(first.split(), second.split(), strict=False) if left != right]
    return len(pairs) == 1 and (pairs[0][0][0] != pairs[0][1][0] or max(map(len, pairs[0])) <= 2)


class Guesses:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def by_other_name(self, name: str) -> list[str]:
        """The notes that have `name` as an alias, title or id."""
        notes = sorted(self._vault.mentioning("alias", name))
        return [path for path in notes if fold(name) in map(fold, self._vault.note(path).other_names)]

    def by_spelling(self, name: str) -> list[str]:
        """The notes one slip away, in the folder that the link names if it names one."""
        wanted, folder = fold(note_name(name)), fold(name.rpartition("/")[0]).strip("./")
        names = (near for near in self._near_notes.near(wanted) if not _is_another_word(wanted, near))
        return [
            path for near in names for path in self._by_name[near] if path.rpartition("/")[0].lower().endswith(folder)
        ]

    def headings(self, path: str, subpath: str) -> list[str]:
        """Headings one slip away, or the same but for hyphens, as in a slug."""
        headings = {heading_key(section.heading): section.heading for section in self._vault.note(path).sections[1:]}
        wanted = heading_key(subpath)
        slugs = [key for key in headings if key.replace("-", " ") == wanted.replace("-", " ")]
        return [] if subpath.startswith("^") else [headings[key] for key in slugs or NearNames(headings).near(wanted)]

    @cached_property
    def near_edge_types(self) -> NearNames:
        return NearNames(self._vault.dictionary.vocabulary.words)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._vault.paths:
            by_name.setdefault(note_name(path).lower(), []).append(path)
        return by_name

    @cached_property
    def _near_notes(self) -> NearNames:
        return NearNames(self._by_name)


def link_text(vault: Vault, path: str, section: int, source: str) -> str | None:
    """The shortest text that, as a wikilink in `source`, leads to that section. None if there is no such text."""
    names = ("", note_name(path), path[:-3], path, f"/{path}")[0 if section else 1 :]
    name = next((name for name in names if vault.resolver.resolve(name, source) == (path, ())), None)
    if name is None or _BREAKS_A_LINK.search(name):
        return None
    if not section:
        return name
    found = vault.note(path).sections[section]
    for subpath in (heading_text(found.heading), f"^{found.block_id}"):
        if vault.find_section(path, subpath) == section:
            return f"{name}#{subpath}"
    return None


def heading_text(heading: str) -> str:
    """A heading as a link can hold it. What is dropped here is ignored when headings are compared."""
    return " ".join(re.sub(r"[#|^\[\]\\]|%%", " ", heading).split())
