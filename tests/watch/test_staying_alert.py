"""Changes that no plain watch on the vault's folder reports."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import Folder
from watchers import told, type_of

FLAGS = pytest.mark.parametrize("flags", [[], ["--poll"]], ids=["native", "polling"])
# The kernel's limit belongs to the whole machine, so this refuses a watch as the kernel would.
NO_WATCH_FOR = """
import ctypes, errno
from watchdog.observers import inotify_c
add = inotify_c.inotify_add_watch
def add_unless_full(descriptor, path, mask):
    if not path.endswith({!r}):
        return add(descriptor, path, mask)
    ctypes.set_errno(errno.ENOSPC)
    return -1
inotify_c.inotify_add_watch = add_unless_full
"""
INTERRUPT_AT_END_OF_INPUT = """
import _thread, os, time
def interrupt():
    os.read(0, 1)
    time.sleep(0.5)  # Lets the watcher go idle.
    _thread.interrupt_main()
_thread.start_new_thread(interrupt, ())
"""


def await_event(watcher, kind, words):
    return watcher.out.first(lambda event: type_of(event) == kind and words in event["body"]["message"])


@FLAGS
@pytest.mark.parametrize("script", ["mv vault old; cp -a old vault", "mv vault old; cp -a old vault; rm -r old"])
def test_a_restored_vault_is_followed(vault, watch, flags, script):
    watcher = watch(vault.write({"sub/A.md": "[[B]]", "B.md": ""}), *flags)
    subprocess.run(["sh", "-ec", script], cwd=vault.path.parent, check=True)
    assert watcher.news() == []
    vault.write({"sub/A.md": "[[Nowhere]]"})
    assert told(watcher.news()) == [("Finding/Raised", "broken_link")]


def test_a_vault_that_is_moved_for_good_is_an_error(vault, watch):
    watcher = watch(vault, patch="import mindnet.sources.file_watcher as w; w.RETURN_SECONDS = 0")
    vault.path.rename(vault.path.with_name("old"))
    assert (watcher.end(), "was moved or removed" in watcher.err.items[-1]) == (2, True)


@pytest.mark.parametrize("target", ["../src/main.c", "node_modules/tool/main.c"])
def test_a_linked_file_that_is_not_watched_comes_and_goes(repo, watch, target):
    docs = Folder(repo.path / "docs").write({"A.md": f"[code]({target})", ".mindnet.yaml": ""})
    watcher = watch(docs)
    docs.write({target: ""})
    await_event(watcher, "Finding/Cleared", "main.c")
    shutil.rmtree((docs.path / target).parent)
    await_event(watcher, "Finding/Raised", "main.c")


def test_node_modules_takes_no_watch_until_it_is_read(vault, watch):
    def watches():
        descriptors = Path(f"/proc/{watcher.process.pid}/fdinfo").iterdir()
        return sum(file.read_text().count("inotify wd:") for file in descriptors)

    watcher = watch(vault.write({"app/node_modules/a/b/A.md": "", ".git/objects/ab/cd": ""}))
    vault.write({"node_modules/c/C.md": ""})
    watcher.news()
    assert watches() == 2
    vault.write({".obsidian/app.json": "{}"})
    watcher.news()
    vault.write({"node_modules/c/C.md": "[[Nowhere]]"})
    assert told(watcher.news()) == [("Finding/Raised", "broken_link")]


@pytest.mark.parametrize("folder", ["early", "late"])
def test_it_polls_once_the_watches_run_out(vault, watch, folder):
    watcher = watch(vault.write({"early/A.md": ""}), patch=NO_WATCH_FOR.format(folder.encode()))
    vault.write({"late/A.md": ""})
    assert "limit reached. It is polled instead." in watcher.says("cannot be watched")
    watcher.news()
    vault.write({f"{folder}/A.md": "[[Nowhere]]"})
    await_event(watcher, "Finding/Raised", "Nowhere")
    assert (watcher.stop(), len(watcher.err.items)) == (0, 1)


def test_ctrl_c_ends_it_where_a_signal_interrupts_no_wait(vault, watch):
    """As on Windows: `interrupt_main` only leaves word for the main thread."""
    watcher = watch(vault, patch=INTERRUPT_AT_END_OF_INPUT, stdin=subprocess.PIPE)
    watcher.news()
    watcher.process.stdin.close()
    assert (watcher.end(), watcher.out.items[-1]["body"]["state"]) == (0, "offline")


@pytest.mark.parametrize("is_linked", [False, True])
def test_records_in_a_dot_folder_and_mdx_notes_are_followed(vault, watch, tmp_path, is_linked):
    record = "# {0}. Choice {0}\n\n## Status\n\nAccepted\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"
    records = Folder(tmp_path / "records" if is_linked else vault.path / ".decisions")
    records.write({f"000{number}-choice.md": record.format(number) for number in (1, 2, 3)})
    if is_linked:
        (vault.path / ".decisions").symlink_to(records.path)
    watcher = watch(vault, "--select", "broken_link")
    records.write({"0002-choice.md": record.format(2) + "\n[a](edited.md)"})
    await_event(watcher, "Finding/Raised", "edited")
    records.write({"0004-choice.mdx": record.format(4) + "\n[a](added.md)"})
    await_event(watcher, "Finding/Raised", "added")
    vault.write({"Page.mdx": "[a](page-link.md)"})
    await_event(watcher, "Finding/Raised", "page-link")
