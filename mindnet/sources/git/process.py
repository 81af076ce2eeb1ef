"""Runs git so that it only reads: no lock, no fetch, and no program that a repository names.

Callers keep to commands that never look into a file of the work tree, since those would run its filters.
"""

import os
import subprocess
import weakref
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast

from mindnet.model.errors import MindnetError
from mindnet.text.decoding import Unreadable, os_error_text, refuse_past_limit

# Reading the index would start the file system monitor. The value is empty, as older git would run "false".
_OPTIONS = ("--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=")
# Stops a partial clone from fetching. For versions of git that lack the first variable, the second bans all protocols.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
# These variables tell git where a repository is. In a hook they name the hook's, which may not be the vault's.
LOCATING = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
)


class GitError(MindnetError):
    """Raised when git cannot be run, or a git command fails."""


class Git:
    def __init__(self, folder: Path, location: Mapping[str, str]) -> None:
        """`location` sets variables such as GIT_DIR for git. Those in `LOCATING` are never inherited."""
        self._command = ["git", *_OPTIONS, "-C", str(folder)]
        inherited = {
            name: value for name, value in os.environ.items() if name not in LOCATING and "_PATHSPECS" not in name
        }
        self._environment = inherited | _NO_FETCH | dict(location)

    def output(self, *arguments: str, feed: str = "") -> str:
        pipe = subprocess.PIPE
        with self.start(*arguments, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            out, errors = process.communicate(os.fsencode(feed))
        if process.returncode:
            words = errors.decode(errors="replace").replace("fatal: ", "").split()
            raise GitError(f"git says: {' '.join(words) or f'exit code {process.returncode}'}")
        return os.fsdecode(out)

    def line(self, *arguments: str) -> str:
        return self.output(*arguments).removesuffix("\n")

    def answer(self, *arguments: str) -> str | None:
        """Returns a command's output, or None if the command fails."""
        with suppress(GitError):
            return self.line(*arguments)
        return None

    def records(self, *arguments: str, feed: str = "") -> list[str]:
        """Returns the NUL-separated items in the output of a command that was given `-z`."""
        return self.output(*arguments, feed=feed).split("\0")[:-1]

    def start(self, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
        try:
            return subprocess.Popen([*self._command, *arguments], env=self._environment, **streams)
        except OSError as problem:
            raise GitError(
                f"git cannot be run: {os_error_text(problem)}. Install it, and put it on the PATH."
            ) from problem


class Blobs:
    """Reads git blobs through one `git cat-file --batch` process, which starts at the first read."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, blob: str) -> bytes | None:
        """Returns a blob's content, or None if the repository lacks it. Raises `Unreadable` if it is too large."""
        if self._process is None:
            pipe = subprocess.PIPE
            self._process = self._git.start("cat-file", "--batch", stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            self._end = weakref.finalize(self, _end, self._process)
        requests, answers = cast(tuple[IO[bytes], IO[bytes]], (self._process.stdin, self._process.stdout))
        try:
            requests.write(f"{blob}\n".encode())
            requests.flush()
            _, _, size = answers.readline().split()
            refuse_past_limit(int(size))
            if len(data := answers.read(int(size) + 1)) > int(size):
                return data[:-1]
        except Unreadable:
            self._start_over()
            raise
        except (OSError, ValueError):
            pass
        self._start_over()
        return None

    def _start_over(self) -> None:
        """Ends the process, which has died or has output that will not be read. The next read starts another."""
        self._end()
        self._process = None


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()
