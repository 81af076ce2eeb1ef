"""Which of the files that went are among those that came, under another name. It is the same both ways round."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import pairwise, product
from typing import Literal, NamedTuple, TypeAlias

from mindnet.model.note import is_note
from mindnet.sources.source import content_id
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.renames.boilerplate import Boilerplate, line_keys
from mindnet.vault.vault import Vault

# The share of their pairs of words that two texts must have in common. Git asks for as much of their lines.
_ALIKE = 0.5
# A pair of words in more of the files on one side is a template's, and comparing by it would take quadratic time.
_MOST_HOLDERS = 20
# Short notes of one kind would be alike by these alone.
_KIND = re.compile(r"^(?:type|status|tags|date|created|updated):.*", re.MULTILINE)
_WORD = re.compile(r"\w+")

_Words: TypeAlias = set[tuple[str, str]]


class UnpairedFiles(NamedTuple):
    """Those that only one state of a vault has."""

    # Each with the id of its content, where that is known.
    ids: dict[str, bytes | None]
    read: Callable[[str], bytes | None]


class Rename(NamedTuple):
    to: str
    # "content" is the one file with the same or a like text. "guess" is one of several, or an unlike namesake.
    by: Literal["content", "guess"]


def find_renames(gone: UnpairedFiles, came: UnpairedFiles, boilerplate: Boilerplate) -> dict[str, Rename]:
    if not gone.ids or not came.ids:
        return {}
    pairing = _Pairing(gone, came)
    depths = range(max(path.count("/") for path in (*gone.ids, *came.ids)) + 1, 0, -1)
    for depth in depths:
        pairing.by(lambda path, name, depth=depth: name and (name, *path.split("/")[-depth:]), "content")
    pairing.by(lambda _, name: name, "content")
    pairing.by(lambda _, name: name, "guess", several=True)
    pairing.by_likeness(boilerplate)
    for depth in depths:
        pairing.by(lambda path, _, depth=depth: tuple(path.split("/")[-depth:]), "guess")
    return pairing.found


def content_in(vault: Vault, path: str) -> bytes | None:
    """None if the source no longer has what this state was made from, as the disk has not for an earlier state."""
    with suppress(Unreadable):
        data = vault.source.read(path)
        return data if content_id(data) == vault.index.ids.get(path) else None
    return None


def text_in(data: bytes | None) -> str:
    """Empty where there is none."""
    with suppress(Unreadable):
        return decode(data or b"").text
    return ""


class _Pairing:
    def __init__(self, gone: UnpairedFiles, came: UnpairedFiles) -> None:
        self._gone, self._came = (files._replace(ids=dict(sorted(files.ids.items()))) for files in (gone, came))
        self._paths = {*gone.ids, *came.ids}
        self.found: dict[str, Rename] = {}

    def by(self, key: Callable[..., Hashable], kind: Literal["content", "guess"], *, several: bool = False) -> None:
        """Pairs the files that have a key to themselves. It is made from a path and an id, and None is no key."""
        groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, files in enumerate((self._gone, self._came)):
            for path, name in files.ids.items():
                groups[key(path, name)][side].append(path)
        groups.pop(None, None)
        for old, new in groups.values():
            for pair in zip(old, new, strict=False) if several or len(old) == len(new) == 1 else ():
                self._take(*pair, kind)

    def by_likeness(self, boilerplate: Boilerplate) -> None:
        if not self._gone.ids or not self._came.ids:
            return
        texts = _texts(self._gone), _texts(self._came)
        alike = list(_alike(*(_words(side, set()) for side in texts)))
        # Only now, so that other notes are read only if some two look alike.
        if paths := {path for _, *pair in alike for path in pair}:
            usual = boilerplate.near(paths, but=self._paths)
            alike = list(_alike(*(_words(side, usual) for side in texts)))
        rivals = Counter((path, score) for score, *pair in alike for path in pair)
        for score, old, new in sorted(alike, key=lambda found: (-found[0], sorted(found[1:]))):
            if old in self._gone.ids and new in self._came.ids:
                self._take(old, new, "content" if rivals[old, score] == rivals[new, score] == 1 else "guess")

    def _take(self, old: str, new: str, kind: Literal["content", "guess"]) -> None:
        del self._gone.ids[old], self._came.ids[new]
        self.found[old] = Rename(new, kind)


def _texts(files: UnpairedFiles) -> dict[str, str]:
    return {path: _KIND.sub("", text_in(files.read(path))) for path in files.ids if is_note(path)}


def _words(texts: dict[str, str], usual: set[str]) -> dict[str, _Words]:
    """Each text's pairs of words, without the lines whose keys are in `usual`."""

    def own(text: str) -> str:
        lines = zip(text.split("\n"), line_keys(text), strict=True)
        return "\n".join(line for line, key in lines if key not in usual) if usual else text

    return {path: set(pairwise(["", *_WORD.findall(own(text).lower())])) for path, text in texts.items()}


def _alike(old: dict[str, _Words], new: dict[str, _Words]) -> Iterator[tuple[float, str, str]]:
    """Each pair that is alike, with a score that puts those with the same file name first."""
    holders: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((old, new)):
        for path, words in files.items():
            for pair in words:
                holders[pair][side].append(path)
    sizes: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for before, after in holders.values():
        if max(len(before), len(after)) <= _MOST_HOLDERS:
            sizes.update(before + after)
            shared.update(product(before, after))
    for (first, second), count in shared.items():
        if (score := 2 * count / (sizes[first] + sizes[second])) >= _ALIKE:
            yield score + (first.rpartition("/")[2] == second.rpartition("/")[2]), first, second
