"""Uses git's history to find the file that a broken link led to before a file was moved or renamed."""

import posixpath
from bisect import bisect_left
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import NamedTuple

from mindnet.model.cached_method import cached_method
from mindnet.model.graph import ResolvedLink
from mindnet.model.grouping import grouped
from mindnet.model.names import name_key, nfc
from mindnet.model.note import Link, is_note
from mindnet.notes.reader import read_note
from mindnet.records.file_names import is_index, title_after_number
from mindnet.sources.git.file_history import FileHistory, HistoryStep
from mindnet.sources.git.process import GitError
from mindnet.sources.git.revisions import GitHistory
from mindnet.sources.source import content_id
from mindnet.text.decoding import Unreadable
from mindnet.vault.links.broken_link_hints import is_broken_on_github
from mindnet.vault.links.resolver import Resolver
from mindnet.vault.notes import text_or_empty
from mindnet.vault.renames.boilerplate import Boilerplate
from mindnet.vault.renames.detection import Rename, UnpairedFiles, find_renames
from mindnet.vault.state import VaultState


class MovedTarget(NamedTuple):
    path: str
    # False if the file could be another one, or if the link is younger than the move and may mean a note yet to come.
    is_sure: bool
    old_path: str


class MovedFiles:
    """Traces renames through git's history to find the file that a broken link used to lead to.

    A "step" is a commit or the uncommitted changes. Steps are numbered from 0, the latest.
    """

    def __init__(self, vault: VaultState) -> None:
        self._vault, self._boilerplate = vault, Boilerplate(vault)
        self._among_gone = cache(lambda number: Resolver(list(self._steps[number].gone), vault.names.suffixes))

    def target_of(self, resolved: ResolvedLink) -> MovedTarget | None:
        """Returns the file that a broken link meant, if moving that file or the link's own note broke it."""
        link = resolved.link
        if (resolved.target and not is_broken_on_github(self._vault, resolved)) or not self._steps:
            return None
        own_moves = self._moves_of(resolved.file)
        for number in sorted({*self._steps_removing.get(name_key(link.path), ()), *own_moves}):
            source = next((path for at, path in reversed(own_moves.items()) if at <= number), resolved.file)
            if target := self._target_before(link, source, number, has_moved=number in own_moves):
                if not (followed := self._follow_moves(target, number)):
                    return None
                current, moves = followed
                is_sure = (
                    link.path in self._links_before(source, number)
                    and all(self._is_sure(at, path, current) for at, path in moves.items())
                    and all(self._is_sure(at, path, resolved.file) for at, path in own_moves.items() if at <= number)
                )
                return MovedTarget(current, is_sure, target)
        return None

    @cached_property
    def _git(self) -> FileHistory | None:
        with suppress(GitError):
            return FileHistory(GitHistory(self._vault.root)) if self._vault.setup.repository else None
        return None

    @cached_property
    def _steps(self) -> list[HistoryStep]:
        return self._git.back_from([*self._vault.notes.paths, *self._vault.attachments]) if self._git else []

    @cached_property
    def _steps_removing(self) -> dict[str, list[int]]:
        """Maps a file's name to the numbers of the steps that removed a file of that name."""
        return grouped((name, at) for at, step in enumerate(self._steps) for name in set(map(name_key, step.gone)))

    @cached_property
    def _steps_adding(self) -> dict[str, list[int]]:
        """Maps a path to the numbers of the steps that added a file there."""
        return grouped((path, at) for at, step in enumerate(self._steps) for path in step.came)

    def _moves_of(self, path: str) -> dict[int, str]:
        """Returns the note's earlier paths, by the number of the step that moved it from each."""
        moves, number = {}, -1
        while earlier := [at for at in self._steps_adding.get(path, ()) if at > number]:
            number = earlier[0]
            olds = [old for old, rename in self._renames(number).items() if rename.to == path]
            if not olds:
                break
            path = moves[number] = olds[0]
        return moves

    def _target_before(self, link: Link, source: str, number: int, *, has_moved: bool) -> str | None:
        """Returns the file that the link led to before the step, if that step broke the link."""
        gone = self._steps[number].gone
        if self._vault.links.is_url(link):
            beside = self._vault.links.github_paths.path_of(source, link)
        else:
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(source), nfc(link.path)))
        for path in (beside, *(beside + suffix for suffix in self._vault.names.suffixes)):
            if path in gone or (has_moved and self._follow_moves(path, number)):
                return path
        found = self._among_gone(number).resolve(link.path, source)
        return None if found.rivals else found.path

    def _follow_moves(self, path: str, number: int) -> tuple[str, dict[int, str]] | None:
        """Returns the current path of a file from before the step, and its moves since, or None if it was deleted."""
        moves, end = {}, number + 1
        while later := bisect_left(steps := self._steps_removing.get(name_key(path), []), end):
            end = steps[later - 1]
            if path in self._steps[end].gone:
                if not (rename := self._renames(end).get(path)):
                    return None
                moves[end], path = path, rename.to
        return (path, moves) if self._vault.has_note(path) or path in self._vault.attachments else None

    @cached_method
    def _links_before(self, source: str, number: int) -> set[str]:
        data = self._git.before(self._steps[number], source) if self._git else None
        return {link.path for link in self._vault.notes.in_style(read_note(data or b"")).links}

    @cached_method
    def _is_sure(self, number: int, old: str, current: str) -> bool:
        """Whether the file at `current` is certainly the one that this step renamed from `old`.

        For a note, two of three signs must hold: the same text, the same name, and prose that no other note has.
        """
        step, rename = self._steps[number], self._renames(number)[old]
        if rename.by != "content":
            return False
        if not is_note(old):
            return step.gone[old] != content_id(b"").hex()
        before, after = text_or_empty(self._read(step.gone, old)), text_or_empty(self._read(step.came, rename.to))
        signs = (before == after) + self._keeps_name(old, rename.to, current)
        return signs == 2 or (signs == 1 and self._boilerplate.share_own_text(before, after, path=current))

    def _keeps_name(self, old: str, new: str, current: str) -> bool:
        """Whether a move from `old` to `new` kept a name that identifies the file, which is now at `current`.

        That is a file name that no other note has, or a record's unique title if only its number changed.
        """
        if name_key(old) == name_key(new) and not is_index(new):
            return set(self._vault.resolver.files_named(new)) <= {current}
        record, title = self._vault.record(current), title_after_number(old)
        if not (record and record.name and record.name.digits and title and title == title_after_number(new)):
            return False
        return all(
            other.path == current or title_after_number(other.path) != title for other in record.collection.records
        )

    @cached_method
    def _renames(self, number: int) -> dict[str, Rename]:
        step = self._steps[number]
        return find_renames(self._files(step.gone), self._files(step.came), self._boilerplate)

    def _read(self, blobs: dict[str, str], path: str) -> bytes | None:
        with suppress(Unreadable):
            return self._git.blob(blobs[path]) if self._git and blobs[path] else self._vault.source.read(path)
        return None

    def _files(self, blobs: dict[str, str]) -> UnpairedFiles:
        read = partial(self._read, blobs)

        def id_on_disk(path: str) -> bytes | None:
            return self._vault.index.ids.get(path) or (content_id(data) if (data := read(path)) else None)

        return UnpairedFiles({path: bytes.fromhex(blob) or id_on_disk(path) for path, blob in blobs.items()}, read)
