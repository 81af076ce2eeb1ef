"""Nothing is lost, whatever happens during a write."""

import errno
import os
import resource
import signal
import subprocess

import pytest
from support import Folder, patched

from mindnet.writers.atomic_write import ChangedMeanwhile, write_file

LONG_NOTE = "---\nup: [[b]]\n---\n" + "A line that must survive.\n" * 2000


def test_a_full_disk_leaves_the_note_whole(vault, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = vault.write({"a.md": LONG_NOTE}).contents()
    monkeypatch.setattr(os, "fsync", full)
    assert "a.md was not written: no space left" in vault.refusal("fix", "--write")
    assert vault.contents() == before


def test_a_write_that_the_system_stops_half_way_leaves_the_note_whole(vault):
    before = vault.write({"a.md": LONG_NOTE}).contents()
    result = vault.process(
        "fix", "--write", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
    )
    assert result.code == 2
    assert "a.md was not written: file too large" in result.err
    assert vault.contents() == before


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_in_mid_write_leaves_the_note_whole(vault, step):
    vault.write({"a.md": LONG_NOTE})
    killed = vault.process(
        "fix", "--write", program=patched(f"import os\nos.{step} = lambda *_: os.kill(os.getpid(), 9)")
    )
    assert killed.code == -signal.SIGKILL
    assert vault.read("a.md") == LONG_NOTE
    assert [name for name in vault.contents() if name[0] != "."] == ["a.md"]
    assert vault.text("fix", "--write").endswith("Made 1 fix in 1 file.\n")


def test_a_new_file_never_takes_the_place_of_one_that_appeared(tmp_path):
    (tmp_path / "a.md").write_bytes(b"mine")
    with pytest.raises(ChangedMeanwhile):
        write_file(tmp_path / "a.md", b"new", replacing=None)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"mine"]


def test_a_read_only_note_stays_as_it_is(vault):
    vault.write({"a.md": LONG_NOTE})
    (vault.path / "a.md").chmod(0o444)
    assert "read-only" in vault.refusal("fix", "--write")
    assert vault.read("a.md") == LONG_NOTE


def test_so_does_one_that_only_others_may_write(vault, monkeypatch):
    vault.write({"a.md": LONG_NOTE})
    monkeypatch.setattr("os.access", lambda *_: False)
    assert "read-only" in vault.refusal("fix", "--write")
    assert vault.read("a.md") == LONG_NOTE


def test_failures_past_the_hundredth_are_counted(vault):
    vault.write({f"{number}.md": "---\nup: [[b]]\n---\n" for number in range(130)})
    for file in vault.path.iterdir():
        file.chmod(0o444)
    rows = vault.refusal("fix", "--write").splitlines()
    assert (sum("read-only" in row for row in rows), rows[-1]) == (100, "… and 30 more.")


def identity(file):
    """The inode and the creation time, which Python cannot read on Linux."""
    return subprocess.check_output(["stat", "--format", "%i %w", file])


@pytest.mark.parametrize("new", [b"", b"short", b"longer than before"])
def test_a_file_keeps_its_creation_time(tmp_path, new):
    file = tmp_path / "a.md"
    file.write_bytes(b"old text")
    before = identity(file)
    write_file(file, new, replacing=b"old text")
    assert (identity(file), file.read_bytes(), list(tmp_path.iterdir())) == (before, new, [file])


def test_a_hard_link_keeps_the_old_text(tmp_path):
    (tmp_path / "a.md").write_bytes(b"old")
    os.link(tmp_path / "a.md", tmp_path / "backup")
    write_file(tmp_path / "a.md", b"new", replacing=b"old")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"a.md": b"new", "backup": b"old"}


@pytest.mark.parametrize("event", ["full disk", "edit"])
def test_keeping_the_creation_time_never_costs_text(tmp_path, monkeypatch, event):
    file = tmp_path / "a.md"
    file.write_bytes(b"old")

    def once_replaced(descriptor):
        if file.read_bytes() == b"new" and event == "edit":
            file.write_bytes(b"mine")
        elif file.read_bytes() == b"new":
            os.ftruncate(descriptor, 1)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", once_replaced)
    write_file(file, b"new", replacing=b"old")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"mine" if event == "edit" else b"new"]


@pytest.mark.parametrize(
    ("link", "leads_to", "command"),
    [
        ("Shared", "", "export --output Shared/data.json"),
        ("Shared", "", "export --output Shared/data.json --force"),
        ("Shared", "", "export --output Shared/new.json"),
        ("out.json", "data.json", "export --output out.json"),
        (".mindnet-baseline.json", "data.json", "check --write-baseline"),
        (".mindnet-baseline.json", "missing.json", "check --write-baseline"),
        ("_system", "", "init"),
    ],
)
def test_no_symbolic_link_leads_a_write_out_of_the_vault(vault, tmp_path, link, leads_to, command):
    outside = Folder(tmp_path / "ext").write({"data.json": '{"schemaVersion": 1, "findings": []}'})
    before = outside.contents()
    (vault.write({"b.md": "[[nowhere]]"}).path / link).symlink_to(outside.path / leads_to)
    assert f"outside the vault, at {outside.path}" in vault.refusal(*command.split())
    assert outside.contents() == before


def test_a_link_within_the_vault_is_written_through_and_stays_a_link(vault):
    (vault.write({"a.md": "", "real.json": ""}).path / "link.json").symlink_to("real.json")
    vault.text("export", "--output", "link.json")
    assert "a.md" in vault.read("real.json")
    assert (vault.path / "link.json").is_symlink()
