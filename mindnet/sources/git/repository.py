"""Finds the git repository that holds a vault, and lists its files and remotes."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mindnet.model.errors import MindnetError
from mindnet.sources.git.process import LOCATING, Blobs, Git, GitError

# A path from the repository's top, with its mode and its object's id.
Tracked: TypeAlias = tuple[str, str, str]


class _Location(NamedTuple):
    git_dir: str
    top: Path


def _locate(git: Git) -> _Location:
    # Two separate calls, since a path may hold a line break.
    return _Location(git.line("rev-parse", "--absolute-git-dir"), Path(git.line("rev-parse", "--show-toplevel")))


def repository_around(folder: Path) -> "Repository":
    """Returns the folder's repository, obeying GIT_DIR and the like only if they refer to it. Raises `GitError`."""
    variables = {name: os.environ[name] for name in LOCATING if name in os.environ}
    named = None
    with suppress(GitError):
        named = _locate(Git(Path.cwd(), variables)) if variables else None
    try:
        found = _locate(Git(folder, {}))
    except GitError as problem:
        if named and folder.is_relative_to(named.top):
            return Repository(named, variables)
        if isinstance(problem.__cause__, OSError):
            raise
        raise GitError(f"The vault {folder} is in no git repository that can be read. {problem}") from problem
    if named and named.git_dir == found.git_dir:
        # With GIT_DIR alone, git takes the working folder for the top, also after a hook's `cd`.
        return Repository(found, variables)
    if named and "GIT_WORK_TREE" in variables and folder.is_relative_to(named.top) and named.top >= found.top:
        return Repository(named, variables)
    return Repository(found, {})


def remote_names(top: Path) -> frozenset[str]:
    """Returns the lower-case "owner/name" of each remote, or nothing if git fails."""
    lines = (Git(top, {}).answer("config", "--get-regexp", r"^remote\..*\.url$") or "").lower().splitlines()
    addresses = (line.partition(" ")[2].rstrip("/").removesuffix(".git") for line in lines)
    return frozenset("/".join(re.split("[:/]", address)[-2:]) for address in addresses)


class Repository:
    def __init__(self, location: _Location, variables: dict[str, str]) -> None:
        self.top = location.top
        self._variables = variables | {"GIT_DIR": location.git_dir, "GIT_WORK_TREE": str(location.top)}
        self.git = Git(location.top, self._variables)
        self.blobs = Blobs(self.git)

    def spelled(self, folder: Path) -> Path:
        """Returns a folder of the work tree as git spells it, which can differ on a disk that ignores case."""
        return self.top / Git(folder, self._variables).line("rev-parse", "--show-prefix")

    def submodule(self, folder: Path) -> "Repository | None":
        """Returns the repository of the submodule in this folder, or None if it is not checked out."""
        with suppress(GitError):
            if (location := _locate(Git(folder, {}))).top == folder:
                return Repository(location, {})
        return None

    def files_at(self, commit: str) -> Iterator[Tracked]:
        for record in self.git.records("ls-tree", "-r", "-z", commit):
            details, _, path = record.partition("\t")
            mode, _, name = details.split(" ")
            yield path, mode, name

    def staged_files(self) -> Iterator[Tracked]:
        """Yields the staged files. `ls-files` would also list those of `add -N`, and write trees for a sparse index."""
        nothing = self.git.line("hash-object", "-t", "tree", "--stdin")
        plain = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none", "--ita-invisible-in-index")
        records = self.git.records("diff", "--cached", *plain, nothing, "--")
        for details, path in zip(records[::2], records[1::2], strict=True):
            _, mode, _, name, status = details.split(" ")
            if status == "U":
                raise MindnetError(f"{path} has a conflict, so nothing can be committed. Resolve it, and git add it.")
            yield path, mode, name

    def uncompared_paths(self) -> list[str]:
        """Returns the paths that `git status` overlooks: ignored ones, and those outside a sparse checkout."""
        paths = self.git.records("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        if self._sparse:
            skipped = (record[2:] for record in self._index("-t") if record[0] == "S")
            paths += [path for path in skipped if not os.path.lexists(self.top / path)]
        return [path.rstrip("/") for path in paths]

    def filtered(self) -> list[str]:
        """Returns the files that a checkout would pass through a filter program."""
        has_filters = self.git.answer("config", "--get-regexp", r"^filter\.")
        return self._index("--", ":(exclude,attr:!filter)") if has_filters else []

    @cached_property
    def has_links(self) -> bool:
        """Whether git checks out symbolic links as links. On Windows they are usually files that hold their target."""
        return self.git.answer("config", "--bool", "core.symlinks") != "false"

    @cached_property
    def _sparse(self) -> bool:
        return self.git.answer("config", "--bool", "core.sparseCheckout") == "true"

    def _index(self, *arguments: str) -> list[str]:
        is_compact = self._sparse and self.git.answer("config", "--bool", "index.sparse") == "true"
        if is_compact:
            # git 2.32 to 2.34 keep a sparse index, but lack this option.
            with suppress(GitError):
                return self.git.records("ls-files", "-z", "--sparse", *arguments)
        return self.git.records("ls-files", "-z", *arguments)
