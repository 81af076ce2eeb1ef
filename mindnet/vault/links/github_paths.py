"""Resolves a Markdown link as a relative path, as GitHub does. docs/vault.md states the rules."""

import posixpath
from collections.abc import Container
from pathlib import Path
from typing import Literal, TypeAlias

from mindnet.model.cached_method import cached_method
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import nfc, path_key
from mindnet.model.note import Link
from mindnet.sources.source import Source
from mindnet.vault.links.file_name_lookup import FileNames
from mindnet.vault.links.resolver import Resolution

# What is at a path that is no file of the vault: one of its folders, something it does not list, or nothing.
PathKind: TypeAlias = Literal["folder", "unlisted"] | None
# The results of looking at the disk, by the linking note and the path.
Probes: TypeAlias = dict[tuple[str, str], PathKind]

# A file's page is at OWNER/REPOSITORY/blob/BRANCH/PATH, so these are two steps above the repository's top.
_PAGE_OF_THE_REPOSITORY = lazy_pattern(
    r"\.\./\.\./(?:actions|blob|branches|commits?|compare|discussions|fork|graphs|issues|labels|milestones?|projects"
    r"|pulls?|raw|releases|security|stargazers|tags|tree|wiki)(?:/|$)"
)


class GitHubPaths:
    """Resolves Markdown links as relative paths, and records in `probes` each lookup that it makes on disk."""

    def __init__(self, source: Source, repository: Path | None, notes: Container[str], names: FileNames) -> None:
        self._source, self._notes, self._names = source, notes, names
        self._is_in_repository = repository is not None
        # The folders from the repository's top down to the vault's root.
        self._down = [nfc(part) for part in source.root.relative_to(repository or source.root).parts]
        self.probes: Probes = {}

    def locate(self, note: str, link: Link) -> Resolution:
        if not link.path:
            return Resolution(note)
        path = self.path_of(note, link)
        if path in self._notes or path in self._names.attachments:
            return Resolution(path)
        if readme := self._names.readmes.get(path):
            return Resolution(readme)
        answer = self.probes[note, path] = self._probe(path)
        # A disk that ignores case finds files that the vault lists under another spelling. Those are left to Obsidian.
        if answer == "folder" or (answer and "/." in f"/{path}") or self.leaves_the_vault(note, link):
            return Resolution(None)
        found = self._names.resolver.resolve(link.in_obsidian.path, note)
        return found if found.path else self._names.resolver.resolve(link.path, note)

    def unlisted(self, note: str, link: Link) -> str | None:
        """Returns the link's path if something other than a file of the vault is there, such as a folder, or None."""
        path = self.path_of(note, link)
        return (path or ".") if self._probe(path) else None

    def misses(self, note: str, link: Link, target: str) -> bool:
        """Whether the link is broken on GitHub, although `locate` resolved it to `target` by Obsidian's rules."""
        path = self.path_of(note, link)
        # GitHub minds case, also where this disk does not.
        return path != target and (path_key(path) == path_key(target) or self._probe(path) is None)

    def path_of(self, note: str, link: Link) -> str:
        """Returns the link's target relative to the vault's root: "" for the root, and `../…` for a path outside."""
        start = [] if link.path.startswith("/") else [*self._down, *note.split("/")[:-1]]
        parts = posixpath.normpath("/".join([".", *start, nfc(link.path)])).split("/")
        shared = len(posixpath.commonprefix([parts, self._down]))
        return "/".join([".."] * (len(self._down) - shared) + [part for part in parts[shared:] if part != "."])

    def leaves_the_vault(self, note: str, link: Link) -> bool:
        """Whether the link climbs out of the vault with `..`. A leading `/` alone does not count, as sites use it."""
        return ".." in link.path and f"{self.path_of(note, link)}/".startswith("../")

    def probe_again(self, earlier: Probes, but: Container[str]) -> set[str]:
        """Repeats an earlier state's lookups on disk, and returns the notes for which a result has changed."""
        again = {(note, path): self._probe(path) for note, path in earlier if note not in but}
        self.probes.update(again)
        return {note for (note, path), answer in again.items() if answer != earlier[note, path]}

    @cached_method
    def _probe(self, path: str) -> PathKind:
        return "folder" if path in self._names.folders else "unlisted" if self._exists(path) else None

    def _exists(self, path: str) -> bool:
        if self._is_in_repository and _PAGE_OF_THE_REPOSITORY.match(path.removeprefix("../" * len(self._down))):
            return True
        # To Windows, a path with backslashes may name another machine.
        return "\\" not in path and (self._source.is_file(path) or self._source.is_folder(path))
