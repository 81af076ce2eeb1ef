"""Windows reports a pipe whose reader has gone as EINVAL."""

import errno
import sys
from types import SimpleNamespace

import pytest

from mindnet.cli.output import write
from mindnet.lsp.transport import PipeWriter


@pytest.fixture
def closed_pipe(monkeypatch, tmp_path):
    def refuse(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("mindnet.text.broken_pipe.sys", SimpleNamespace(platform="win32"))
    with open(tmp_path / "out", "w") as file:
        yield SimpleNamespace(write=refuse, fileno=file.fileno)


def test_a_command_takes_it_for_the_end_of_its_reader(closed_pipe, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", closed_pipe)
        assert write("text") is False


def test_the_language_server_takes_it_for_the_end_of_the_editor(closed_pipe):
    with pytest.raises(BrokenPipeError):
        PipeWriter(closed_pipe).write(b"text")
