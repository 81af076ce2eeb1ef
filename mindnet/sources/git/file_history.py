"""Lists the files that were removed from and added to a vault, going back from the work tree through git's history."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.model.names import nfc
from mindnet.sources.git.repository import Tracked
from mindnet.sources.git.revisions import GitHistory
from mindnet.text.decoding import Unreadable

MOST_COMMITS = 1000


class HistoryStep(NamedTuple):
    # The removed and the added files, as vault paths with their blob ids. A file on disk has the id "".
    gone: dict[str, str]
    came: dict[str, str]
    # The revision before the step, or None for the index.
    start: str | None


class FileHistory:
    def __init__(self, history: GitHistory) -> None:
        self._history, self._repository = history, history.repository
        self._prefix = "".join(f"{part}/" for part in history.folder.relative_to(self._repository.top).parts)
        # The folders that hold a file of the vault. In a dot folder, only files in one of these count.
        self._folders: set[str] = set()

    def back_from(self, on_disk: Iterable[str]) -> list[HistoryStep]:
        """Returns the commits and uncommitted changes that removed files from the vault, latest first.

        `on_disk` are the vault's current paths. It goes back `MOST_COMMITS` commits at most, and stops if git fails.
        """
        steps, later = [], dict.fromkeys(on_disk, "")
        self._folders = {path.rpartition("/")[0] for path in later}
        with suppress(MindnetError):
            for start, earlier in self._uncommitted():
                steps.append(HistoryStep(_only_in(earlier, later), _only_in(later, earlier), start))
                later = earlier
            steps += self._committed()
        return [step for step in steps if step.gone]

    def blob(self, name: str) -> bytes | None:
        with suppress(Unreadable):
            return self._repository.blobs.read(name)
        return None

    def before(self, step: HistoryStep, path: str) -> bytes | None:
        """Returns the file's content just before the commit or uncommitted change `step`, or None if unavailable."""
        name = f"{step.start or ':0'}:{self._prefix}{path}"
        return self.blob(name) if name.isprintable() else None

    def _uncommitted(self) -> Iterator[tuple[str | None, dict[str, str]]]:
        """Yields the revision and the vault's files for git's index (revision None), and then for HEAD.

        The index is included because it records a `git mv`, however much the note was edited afterwards.
        """
        with suppress(MindnetError):  # The index cannot be listed during a merge conflict.
            yield None, self._in_vault(self._repository.staged_files())
        if head := self._history.commit("HEAD").id:
            yield head, self._in_vault(self._repository.files_at(head))

    def _committed(self) -> Iterator[HistoryStep]:
        git = self._repository.git
        commits = git.output("rev-list", "--no-merges", "--topo-order", f"--max-count={MOST_COMMITS}", "HEAD", "--")
        options = ("--stdin", "-r", "-z", "--raw", "--no-renames", "--diff-filter=AD")
        records = iter(git.records("diff-tree", *options, feed=commits))
        changes: dict[str, tuple[list[Tracked], list[Tracked]]] = {}
        for record in records:
            if not record.startswith(":"):
                gone, came = changes[record] = [], []
                continue
            _, _, old, new, status = record.split(" ")
            (gone if status == "D" else came).append((next(records), "", old if status == "D" else new))
        for commit, (gone, came) in changes.items():
            yield HistoryStep(self._in_vault(gone), self._in_vault(came), f"{commit}^")

    def _in_vault(self, files: Iterable[Tracked]) -> dict[str, str]:
        inside = ((path.removeprefix(self._prefix), blob) for path, _, blob in files if path.startswith(self._prefix))
        return {nfc(path): blob for path, blob in inside if self._would_be_listed(path)}

    def _would_be_listed(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return not name.startswith(".") and ("/." not in f"/{folder}" or nfc(folder) in self._folders)


def _only_in(files: dict[str, str], others: dict[str, str]) -> dict[str, str]:
    return {path: blob for path, blob in files.items() if path not in others}
