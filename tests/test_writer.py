"""Nothing is lost, whatever happens during a write."""

import errno
import os
import resource
import signal

import pytest
from support import patched

from mindnet.files.writer import ChangedMeanwhile, write_file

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


@pytest.mark.parametrize("target", ["Home.md", ".mindnet.yaml", "Mine.canvas", "diary.txt", "no/folder.txt", "Tasks"])
def test_output_never_replaces_what_mindnet_did_not_write(demo, target):
    before = demo.write({"Mine.canvas": '{"nodes": [{"id": "abc"}]}', "diary.txt": "x"}).contents()
    assert f"--output {target}" in demo.refusal("inspect-chains", "Bake to order", "--output", target)
    assert demo.contents() == before


@pytest.mark.parametrize("target", ["Report.md", "Chain.canvas", "report.json", "report.txt"])
def test_output_replaces_its_own_and_stays_out_of_the_graph(demo, target):
    graph = demo.text("export")
    for name in ("Close on Mondays", "Bake to order"):
        assert demo.text("inspect-chains", name, "--output", target) == f"{target}\n"
        assert name in demo.read(target)
    assert demo.text("export") == graph


@pytest.mark.parametrize("target", ["Saved.md", "saved.dat"])
@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format {name}" for name in ("text", "concise", "github", "sarif", "json")),
        *(f"export --format {name}" for name in ("graphml", "dot", "mermaid")),
        *("check --count-by code", "links", "gaps", "inspect-chains Home --format verdict"),
    ],
)
def test_every_kind_of_output_is_known_again_and_is_no_node(demo, command, target):
    graph = demo.text("export")
    demo.text(*command.split(), "--output", target)
    saved = demo.read(target)
    demo.write({target: saved + "\n"}).text(*command.split(), "--output", target)
    assert demo.read(target) == saved
    assert demo.text("export") == graph


@pytest.mark.parametrize(
    ("command", "target", "old", "harmless", "written"),
    [
        (("gaps",), "Next.md", "- [ ] ", "- [x] ", "- [ ] My note "),
        (("inspect-chains", "Bake to order"), "Chain.canvas", 'out?"', 'out? "', 'out? My answer"'),
    ],
)
def test_a_report_that_the_user_wrote_into_is_kept(demo, command, target, old, harmless, written):
    demo.text(*command, "--output", target)
    saved = demo.read(target)
    demo.write({target: saved.replace(old, harmless)}).text(*command, "--output", target)
    assert demo.read(target) == saved
    demo.write({target: saved.replace(old, written)})
    assert "did not write" in demo.refusal(*command, "--output", target)
    assert written in demo.read(target)


@pytest.mark.parametrize("command", ["inspect-chains Home", "links", "check", "gaps", "export"])
def test_the_suffix_of_the_output_chooses_the_format(demo, command):
    demo.text(*command.split(), "--output", "saved.json")
    assert demo.read("saved.json") == demo.text(*command.split(), "--format", "json")
