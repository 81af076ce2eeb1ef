"""git 2.34, as in Ubuntu 22.04, keeps a sparse index but has no `ls-files --sparse`."""

import os
import shutil

from support import Folder

from mindnet.sources.git.repository import repository_around


def test_a_sparse_index_is_read_without_the_option(repo, tmp_path, monkeypatch):
    repo.commit({"in/a.md": "A", "out/b.md": "B"})
    repo.git("sparse-checkout", "init", "--cone", "--sparse-index")
    repo.git("sparse-checkout", "set", "in")
    script = f'#!/bin/sh\ncase " $* " in *" --sparse "*) exit 129;; esac\nexec "{shutil.which("git")}" "$@"\n'
    programs = Folder(tmp_path / "programs").write({"git": script}).path
    (programs / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    assert repository_around(repo.path).uncompared_paths() == ["out/b.md"]
