"""Resolves a link's target to a file by Obsidian's rules. docs/vault.md states them."""

from bisect import bisect_left
from itertools import compress
from operator import is_not
from typing import NamedTuple

from mindnet.model.names import path_key


class Resolution(NamedTuple):
    path: str | None
    # Other files that fit equally well, and come later in the alphabet.
    rivals: tuple[str, ...] = ()


class Resolver:
    def __init__(self, paths: list[str], suffixes: tuple[str, ...] = (".md",)) -> None:
        """`suffixes` are those that a link may leave out, in the order in which they are tried."""
        self._suffixes = suffixes
        # This runs over every file on every run, so a list is only built for names that several files have.
        names = [name.lower() if (name := path.rpartition("/")[2]).isascii() else path_key(name) for path in paths]
        self._by_name = dict(zip(names, paths, strict=True))
        self._namesakes: dict[str, list[str]] = {}
        is_hidden = map(is_not, paths, map(self._by_name.get, names))
        for name, path in compress(zip(names, paths, strict=True), is_hidden):
            self._namesakes.setdefault(name, [self._by_name[name]]).append(path)
        self.forget()

    def forget(self) -> None:
        """Clears the cached answers, which would pile up while links are typed letter by letter."""
        self._from_anywhere: dict[str, Resolution] = {}
        self._endings: dict[str, list[tuple[str, str]]] = {}
        self._backwards: dict[str, list[tuple[str, str]]] = {}
        self._winners: dict[tuple[str, range], Resolution] = {}

    def files_named(self, path: str) -> list[str]:
        name = path_key(path.rpartition("/")[2])
        return self._namesakes.get(name) or ([self._by_name[name]] if name in self._by_name else [])

    def resolve(self, target: str, source: str) -> Resolution:
        """Returns the file that the link text `target` leads to from the note at `source`."""
        if known := self._from_anywhere.get(target):
            return known
        if not target:
            return Resolution(source)
        wanted = path_key(target)
        name = wanted.rpartition("/")[2]
        if "." not in name or name not in self._by_name:
            suffixes = [suffix for suffix in self._suffixes if name + suffix in self._by_name] or [".md"]
            if len(suffixes) > 1:
                answers = (self.resolve(target + suffix, source) for suffix in suffixes)
                return next((answer for answer in answers if answer.path), Resolution(None))
            wanted, name = wanted + suffixes[0], name + suffixes[0]
        candidates = self.files_named(name)
        if not candidates or (len(candidates) == 1 and wanted in (name, path_key(candidates[0]))):
            return self._from_anywhere.setdefault(target, Resolution(candidates[0] if candidates else None))
        return self._among_namesakes(wanted, name, path_key(source.rpartition("/")[0]))

    def _among_namesakes(self, wanted: str, name: str, folder: str) -> Resolution:
        if wanted.startswith(("./", "../")):
            wanted = _from_folder(wanted, folder)
        whole = wanted.removeprefix("/")
        ending = self._ending_with(whole, name)
        exact = range(bisect_left(ending, (whole,)), bisect_left(ending, (whole + "\0",)))
        among = exact if exact or wanted.startswith("/") else _starting_with(ending, folder) or range(len(ending))
        if (whole, among) not in self._winners:
            self._winners[whole, among] = _shortest([ending[index][1] for index in among])
        return self._winners[whole, among]

    def _ending_with(self, whole: str, name: str) -> list[tuple[str, str]]:
        """Returns the files whose path ends with `whole`, which as in Obsidian may start inside a folder's name."""
        if name not in self._backwards:
            self._backwards[name] = sorted((path_key(path)[::-1], path) for path in self.files_named(name))
        if whole not in self._endings:
            backwards = self._backwards[name]
            paths = (backwards[index][1] for index in _starting_with(backwards, whole[::-1]))
            self._endings[whole] = sorted((path_key(path), path) for path in paths)
        return self._endings[whole]


def _starting_with(pairs: list[tuple[str, str]], prefix: str) -> range:
    return range(bisect_left(pairs, (prefix,)), bisect_left(pairs, (prefix + "\U0010ffff",)))


def _shortest(paths: list[str]) -> Resolution:
    if not paths:
        return Resolution(None)
    length = min(map(len, paths))
    first, *rivals = (path for path in paths if len(path) == length)
    return Resolution(first, tuple(rivals))


def _from_folder(target: str, folder: str) -> str:
    parts = folder.split("/") if folder else []
    for part in target.split("/"):
        if part == "..":
            del parts[-1:]
        elif part != ".":
            parts.append(part)
    return "/".join(parts)
