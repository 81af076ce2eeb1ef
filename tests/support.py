"""A vault on disk, and ways to run mindnet in it."""

import io
import json
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mindnet.cli.main import main

PROJECT = Path(__file__).parents[1]
FIXTURES = PROJECT / "vault_fixtures"
MINDNET = [sys.executable, "-m", "mindnet"]


class Result(NamedTuple):
    code: int
    out: str
    err: str


def note(node_type, body="", **properties):
    lines = "".join(f"{key}: {value}\n" for key, value in {"type": node_type, **properties}.items())
    return f"---\n{lines}---\n{body}\n"


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def contents(self):
        return {
            file.relative_to(self.path).as_posix(): file.read_bytes() for file in self.path.rglob("*") if file.is_file()
        }

    def run(self, *arguments):
        """In this process, with the vault as the working folder."""
        out, err = io.StringIO(), io.StringIO()
        with chdir(self.path), redirect_stdout(out), redirect_stderr(err):
            code = main([str(argument) for argument in arguments])
        assert (code == 2) == bool(err.getvalue()), err.getvalue()
        return Result(code, out.getvalue(), err.getvalue())

    def text(self, *arguments):
        result = self.run(*arguments)
        assert result.code in (0, 1), result.err
        return result.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--format", "json"))

    def refusal(self, *arguments):
        result = self.run(*arguments)
        assert result.code == 2, result.out
        return result.err

    def findings(self, *arguments):
        return self.json("check", *arguments)["findings"]

    def codes(self, *arguments):
        return [finding["code"] for finding in self.findings(*arguments)]

    def spawn(self, *arguments, program=MINDNET, env=(), **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*program, *arguments], cwd=self.path, env=os.environ | dict(env), encoding="utf-8", **pipes | options
        )

    def process(self, *arguments, **options):
        """As a process of its own."""
        return finished(self.spawn(*arguments, **options))


def folder_in_memory():
    """For an index, which SQLite syncs to the disk several times in each run. Without /dev/shm it is a usual one."""
    return TemporaryDirectory(prefix="mindnet-test-", dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def finished(process):
    out, err = process.communicate(timeout=120)
    return Result(process.returncode, out, err)


def patched(code):
    """A mindnet that first runs `code`, to bring about what cannot be timed from outside."""
    return [sys.executable, "-c", f"{code}\nfrom mindnet.cli.main import run\nrun()"]


def hurried(code=""):
    """Like `patched`, with shorter pauses in watching files, so that tests do not sit them out."""
    pauses = (
        "import mindnet.sources.file_watcher as w; w.PAUSE_SECONDS, w.POLL_SECONDS, w.RETURN_SECONDS = 0.05, 0.1, 1"
    )
    return patched(f"{pauses}\n{code}")


def whole_chains(snapshot):
    """By template and node, the node's best match where that is whole."""
    return {(match.template.name, node): match for note in snapshot.examined().values() for node, match in note.whole}
