"""Reads a file or folder as every local and remote-tracking branch has it."""

from collections.abc import Iterator
from pathlib import Path

from mindnet.model.names import nfc
from mindnet.sources.git.repository import repository_around


class Branches:
    """Lists and reads the vault's files on all local and remote-tracking branches.

    Paths are from the vault's root. A version that several branches share is read once.
    """

    def __init__(self, root: Path) -> None:
        """Opens the repository around `root`. Raises `GitError` if there is none, or if git is not installed."""
        self._repository = repository_around(root)
        self._vault_folder = self._repository.spelled(root).relative_to(self._repository.top)

    def paths_in(self, folder: str) -> set[str]:
        """Returns the files that any branch has in this folder or below it."""
        trees = self._versions(folder, "tree")
        names = {name for tree in trees for name, _, _ in self._repository.files_at(tree)}
        return {nfc(f"{folder}/{name}".removeprefix("/")) for name in names}

    def former_paths_in(self, folder: str) -> set[str]:
        """Returns the files in this folder that the history of the present branch has deleted or renamed."""
        inside = f":(literal){(self._vault_folder / folder).as_posix()}"
        options = ("--format=", "--name-only", "-z", "--no-renames", "--no-show-signature", "--diff-filter=D")
        # It fails before the first commit.
        names = (self._repository.git.answer("log", *options, "HEAD", "--", inside) or "").split("\0")
        return {nfc(Path(name).relative_to(self._vault_folder).as_posix()) for name in names if name}

    def contents_of(self, path: str) -> Iterator[bytes]:
        """Yields each distinct content that the file has at the tip of some branch."""
        return filter(None, map(self._repository.blobs.read, self._versions(path, "blob")))

    def _versions(self, path: str, kind: str) -> set[str]:
        git, inside = self._repository.git, "/".join((self._vault_folder / path).parts)
        tips = set(git.output("for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes").split())
        wanted = "".join(f"{tip}:{inside}\n" for tip in tips)
        answers = git.output("cat-file", "--batch-check=%(objectname) %(objecttype)", feed=wanted).splitlines()
        return {name for name, _, found in (answer.rpartition(" ") for answer in answers) if found == kind}
