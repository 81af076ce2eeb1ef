"""Resolves a link's target to a file by Obsidian's rules. docs/vault.md states them."""

from bisect import bisect_left
from collections.abc import Iterable
from copy import copy
from typing import NamedTuple, TypeAlias

from mindnet.model.grouping import grouped
from mindnet.model.names import path_key

# The normalized file name of each path, and the paths for each name that several files have.
NameTable: TypeAlias = tuple[list[str], dict[str, list[str]]]


class Resolution(NamedTuple):
    path: str | None
    # Other files that fit equally well, and come later in the alphabet.
    rivals: tuple[str, ...] = ()


def name_table(paths: list[str]) -> NameTable:
    names = [path_key(path.rpartition("/")[2]) for path in paths]
    by_name = grouped(zip(names, paths, strict=True))
    return names, {name: found for name, found in by_name.items() if len(found) > 1}


class Resolver:
    """Finds the file that a link's text names, by Obsidian's rules, and caches the answers."""

    def __init__(self, paths: list[str], suffixes: tuple[str, ...] = (".md",), table: NameTable | None = None) -> None:
        """A link may leave out the `suffixes`, which are tried in order. `table` is a cached `name_table(paths)`."""
        self.suffixes = suffixes
        names, self._namesakes = table or name_table(paths)
        self._by_name = dict(zip(names, paths, strict=True))
        self.forget()

    def with_files(self, added_or_removed: Iterable[str], suffixes: tuple[str, ...]) -> "Resolver":
        """Returns the resolver for a later state of the vault, without working out every file's name again."""
        after = copy(self)
        after.suffixes, after._by_name, after._namesakes = suffixes, self._by_name.copy(), self._namesakes.copy()
        after.forget()
        for name, paths in grouped((path_key(path.rpartition("/")[2]), path) for path in added_or_removed).items():
            files = sorted(set(self.files_named(name)).symmetric_difference(paths))
            after._by_name.pop(name, None)
            after._namesakes.pop(name, None)
            if files:
                after._by_name[name] = files[-1]
            if len(files) > 1:
                after._namesakes[name] = files
        return after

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
            suffixes = [suffix for suffix in self.suffixes if name + suffix in self._by_name] or [".md"]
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
        """Returns the files whose path ends with `whole`. As in Obsidian, that may start inside a folder's name."""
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
