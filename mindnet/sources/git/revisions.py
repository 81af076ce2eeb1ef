"""Opens a vault at a commit, or as staged, as a `Source`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from mindnet.model.errors import MindnetError
from mindnet.model.names import nfc
from mindnet.model.note import is_note
from mindnet.model.wording import some
from mindnet.sources.git.process import GitError
from mindnet.sources.git.refs import Commit, commit_named
from mindnet.sources.git.repository import Tracked, repository_around
from mindnet.sources.git.source import GitSource
from mindnet.sources.git.virtual_checkout import GitTree


class GitHistory:
    def __init__(self, root: Path) -> None:
        """Opens the repository around `root`. Raises `GitError` if there is none, or if git is not installed."""
        self.root = root
        self.repository = repository_around(root)
        self.folder = self.repository.spelled(root)

    def commit(self, ref: str) -> Commit:
        return commit_named(self.repository.git, ref)

    def staged(self) -> GitSource:
        """Returns the vault as it would be committed now."""
        return GitSource(self._tree(self.repository.staged_files(), "in the index"), self.root, self.folder)

    def at(self, commit: Commit, *, beside_disk: bool = False, notes: Mapping[str, bytes] | None = None) -> GitSource:
        """Returns a source that reads the vault at a commit.

        With `beside_disk`, ignored paths and those outside a sparse checkout are taken from the disk, so that they do
        not differ from the work tree. `notes` maps the paths of the vault's notes in another state to their content
        ids, which serves to find the vault if its folder was renamed.
        """
        try:
            files = list(self.repository.files_at(commit.id)) if commit.id else []
        except GitError as problem:
            raise MindnetError(
                f"The repository lacks a part of {commit.ref}, and mindnet fetches nothing. In a partial clone,"
                f" git diff with the same refs fetches it. {problem}"
            ) from problem
        tree = self._tree(files, f"at {commit.ref}")
        folder = self._former_folder(tree, notes) if notes and not tree.find(self.folder) else self.folder
        for path in self.repository.uncompared_paths() if beside_disk else ():
            if self.folder.is_relative_to(unseen := self.repository.top / path) and not tree.find(self.folder):
                raise MindnetError(f"The repository {self.repository.top} ignores the vault, so it has no history.")
            tree.take_from_disk(unseen)
        return GitSource(tree, self.root, folder)

    def _tree(self, files: Iterable[Tracked], label: str) -> GitTree:
        tree = GitTree(self.repository, files, label)
        if self._filtered:
            names = some(self._filtered, 3)
            tree.notices.append(f"mindnet runs no git filter, so these are read as git stores them: {names}.")
        return tree

    @cached_property
    def _filtered(self) -> list[str]:
        notes = (self.repository.top / path for path in self.repository.filtered() if is_note(path))
        return [nfc(note.relative_to(self.folder).as_posix()) for note in notes if note.is_relative_to(self.folder)]

    def _former_folder(self, tree: GitTree, notes: Mapping[str, bytes]) -> Path:
        """Returns the vault's folder before a rename: the one, now gone from disk, that has most of the same notes."""
        places = {(path.rpartition("/")[2], name.hex()): path for path, name in notes.items()}
        votes: Counter[Path] = Counter()
        for folder, name, entry in tree.files():
            if (path := places.get((nfc(name), entry.id))) and nfc((folder / name).as_posix()).endswith(f"/{path}"):
                votes[(folder / name).parents[path.count("/")]] += 1
        gone = (folder for folder, _ in votes.most_common() if not folder.exists())
        return next(gone, self.folder)
