"""Pairs removed files with added ones by their content and names. Swapping the two sides gives the same pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise, product
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.note import is_note
from mindnet.vault.notes import text_or_empty
from mindnet.vault.renames.boilerplate import Boilerplate, line_keys

# The share of word pairs that two texts must have in common. Git asks for the same share of lines.
_MIN_SIMILARITY = 0.5
# A word pair in more files than this comes from a template, and comparing by it would take quadratic time.
_MAX_FILES_PER_PAIR = 20
# These properties are left out, or short notes of one type would all look alike.
_COMMON_PROPERTIES = re.compile(r"^(?:type|status|tags|date|created|updated):.*", re.MULTILINE)
_WORD = re.compile(r"\w+")

_Words: TypeAlias = set[tuple[str, str]]


class UnpairedFiles(NamedTuple):
    """The files that were removed, or those that were added, between two states of a vault."""

    # The content id of each file, where it is known.
    ids: dict[str, bytes | None]
    read: Callable[[str], bytes | None]


class Rename(NamedTuple):
    to: str
    # "content" if it is the only file with the same or similar text. "guess" if there are several, or only the name
    # fits.
    by: Literal["content", "guess"]


def find_renames(removed: UnpairedFiles, added: UnpairedFiles, boilerplate: Boilerplate) -> dict[str, Rename]:
    """Maps each removed file that was renamed to its new path."""
    if not removed.ids or not added.ids:
        return {}
    pairing = _Pairing(removed, added)
    depths = range(max(path.count("/") for path in (*removed.ids, *added.ids)) + 1, 0, -1)
    for depth in depths:
        pairing.by_key(lambda path, id_, depth=depth: id_ and (id_, *path.split("/")[-depth:]), "content")
    pairing.by_key(lambda _, id_: id_, "content")
    pairing.by_key(lambda _, id_: id_, "guess", several=True)
    pairing.by_similarity(boilerplate)
    for depth in depths:
        pairing.by_key(lambda path, _, depth=depth: tuple(path.split("/")[-depth:]), "guess")
    return pairing.found


class _Pairing:
    def __init__(self, removed: UnpairedFiles, added: UnpairedFiles) -> None:
        self._removed, self._added = (files._replace(ids=dict(sorted(files.ids.items()))) for files in (removed, added))
        self._paths = {*removed.ids, *added.ids}
        self.found: dict[str, Rename] = {}

    def by_key(self, key: Callable[..., Hashable], kind: Literal["content", "guess"], *, several: bool = False) -> None:
        """Pairs a removed file with an added one as a rename if `key(path, content_id)` is equal for both.

        A key that more than two files share is skipped, unless `several` is set.
        """
        groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, files in enumerate((self._removed, self._added)):
            for path, id_ in files.ids.items():
                groups[key(path, id_)][side].append(path)
        groups.pop(None, None)
        for old, new in groups.values():
            for pair in zip(old, new, strict=False) if several or len(old) == len(new) == 1 else ():
                self._pair(*pair, kind)

    def by_similarity(self, boilerplate: Boilerplate) -> None:
        if not self._removed.ids or not self._added.ids:
            return
        texts = _texts(self._removed), _texts(self._added)
        alike = list(_similar_pairs(*(_words(side, set()) for side in texts)))
        # Boilerplate is removed in a second round, so that other notes are read only if some two look alike.
        if paths := {path for _, *pair in alike for path in pair}:
            usual = boilerplate.near(paths, but=self._paths)
            alike = list(_similar_pairs(*(_words(side, usual) for side in texts)))
        rivals = Counter((path, score) for score, *pair in alike for path in pair)
        for score, old, new in sorted(alike, key=lambda found: (-found[0], sorted(found[1:]))):
            if old in self._removed.ids and new in self._added.ids:
                self._pair(old, new, "content" if rivals[old, score] == rivals[new, score] == 1 else "guess")

    def _pair(self, old: str, new: str, kind: Literal["content", "guess"]) -> None:
        del self._removed.ids[old], self._added.ids[new]
        self.found[old] = Rename(new, kind)


def _texts(files: UnpairedFiles) -> dict[str, str]:
    return {path: _COMMON_PROPERTIES.sub("", text_or_empty(files.read(path))) for path in files.ids if is_note(path)}


def _words(texts: dict[str, str], usual: set[str]) -> dict[str, _Words]:
    """Returns the pairs of adjacent words in each text, leaving out the lines whose keys are in `usual`."""

    def own(text: str) -> str:
        lines = zip(text.split("\n"), line_keys(text), strict=True)
        return "\n".join(line for line, key in lines if key not in usual) if usual else text

    return {path: set(pairwise(["", *_WORD.findall(own(text).lower())])) for path, text in texts.items()}


def _similar_pairs(old: dict[str, _Words], new: dict[str, _Words]) -> Iterator[tuple[float, str, str]]:
    """Yields each similar pair of files with a score, which is higher by one if their file names are equal."""
    holders: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((old, new)):
        for path, words in files.items():
            for pair in words:
                holders[pair][side].append(path)
    sizes: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for before, after in holders.values():
        if max(len(before), len(after)) <= _MAX_FILES_PER_PAIR:
            sizes.update(before + after)
            shared.update(product(before, after))
    for (first, second), count in shared.items():
        if (score := 2 * count / (sizes[first] + sizes[second])) >= _MIN_SIMILARITY:
            yield score + (first.rpartition("/")[2] == second.rpartition("/")[2]), first, second
