"""Each test also shows that plain git does, in the same repository, what mindnet must not."""

import os

import pytest

from mindnet.model.errors import MindnetError
from mindnet.sources.git import process
from mindnet.sources.git.revisions import GitHistory

HOOKS = ["post-index-change", "reference-transaction", "post-checkout", "pre-auto-gc"]
# Each with a command that runs it.
PROGRAMS = {
    "core.fsmonitor": ["ls-files"],
    "filter.own.clean": ["diff-files", "-p"],
    "filter.own.smudge": ["cat-file", "--filters", "HEAD:a.md"],
    "filter.own.process": ["diff-files", "-p"],
    "diff.own.textconv": ["diff", "--cached"],
    "diff.own.command": ["diff", "--cached"],
    "diff.external": ["diff", "--cached"],
    "core.hooksPath": ["add", "-A"],
}


def read_everything(repo, ref="HEAD"):
    history = GitHistory(repo.path)
    commit = history.commit(ref)
    sources = [history.staged(), history.at(commit), history.at(commit, beside_disk=True)]
    return [{path: source.read(path) for path in source.listing().stamps} for source in sources]


@pytest.fixture
def busy(repo):
    """With a staged change, an unstaged one, and a note whose time alone has changed."""
    repo.commit({".gitattributes": "*.md filter=own diff=own\n", "a.md": "A", "in/b.md": "B", "out/c.md": "C"})
    repo.write({"a.md": "Staged"}).git("add", "a.md")
    os.utime(repo.write({"a.md": "Edited"}).path / "in/b.md", (1, 1))
    return repo


@pytest.mark.parametrize("setting", PROGRAMS)
def test_no_program_that_the_repository_names_is_run(busy, tmp_path, setting):
    trace, folder = tmp_path / "ran", tmp_path / "programs"
    folder.mkdir()
    for name in HOOKS:
        (folder / name).write_text(f"#!/bin/sh\ntouch '{trace}'\n")
        (folder / name).chmod(0o755)
    busy.git("config", setting, str(folder if setting == "core.hooksPath" else folder / HOOKS[0]))
    assert [notes["a.md"] for notes in read_everything(busy, "main...")] == [b"Staged", b"A", b"A"]
    assert not trace.exists()
    busy.attempt(*PROGRAMS[setting])
    assert trace.exists()


def test_notes_behind_a_filter_are_said_to_be_read_as_stored(busy):
    assert GitHistory(busy.path).staged().notices == []
    busy.git("config", "filter.own.smudge", "cat")
    assert GitHistory(busy.path / "in").staged().notices == [
        "mindnet runs no git filter, so these are read as git stores them: b.md."
    ]


@pytest.mark.parametrize("is_sparse", [False, True])
def test_nothing_is_written_or_locked(busy, is_sparse):
    busy.git("config", "filter.own.smudge", "cat")
    if is_sparse:
        busy.git("sparse-checkout", "set", "--sparse-index", "in")
        busy.write({"in/new.md": "New"}).git("add", "in/new.md")
    state = busy.state()
    read_everything(busy)
    assert busy.state() == state
    busy.git("ls-files" if is_sparse else "status")
    assert busy.state() != state


def test_a_lock_that_git_holds_is_no_obstacle(busy):
    busy.write({".git/index.lock": "", ".git/HEAD.lock": ""})
    assert read_everything(busy)[0]["a.md"] == b"Staged"


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
@pytest.mark.parametrize("is_old_git", [False, True])
def test_a_partial_clone_fetches_nothing(repo, monkeypatch, lacking, is_old_git):
    repo.commit({"a.md": "Old"})
    repo.commit({"a.md": "New"})
    clone = repo.clone("clone", f"--filter={lacking}")
    state = clone.state()
    if is_old_git:
        monkeypatch.delitem(process._NO_FETCH, "GIT_NO_LAZY_FETCH")
    with pytest.raises(MindnetError, match=r"lacks .*HEAD~.* git diff with the same refs fetches it"):
        read_everything(clone, "HEAD~")
    assert clone.state() == state
    clone.git("diff", "HEAD~")
    assert read_everything(clone, "HEAD~")[1] == {"a.md": b"Old"}
