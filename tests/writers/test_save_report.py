"""--output replaces a file only on proof that all of it is mindnet's."""

import json
import shlex
import subprocess

import networkx
import pytest
from support import Folder

from mindnet.writers.report_checksum import is_intact, with_checksum

NOTE = '"Bake to order"'
REPORTS = [
    *((f"check --format {name}", "saved.dat") for name in ("text", "concise", "github", "sarif", "json")),
    *((f"export --format {name}", "saved.dat") for name in ("graphml", "dot", "mermaid", "json")),
    *((f"inspect-chains {NOTE} --format {name}", "saved.dat") for name in ("text", "verdict", "markdown")),
    *((command, "Saved.md") for command in ("gaps", "links", "export --format mermaid")),
    *((command, "Saved.canvas") for command in ("export", f"inspect-chains {NOTE}")),
    ("check --count-by code", "saved.txt"),
]
OTHER = ("inspect-chains", "Close on Mondays")


@pytest.mark.parametrize(("command", "target"), REPORTS)
def test_a_report_is_replaced_until_it_is_edited_and_is_no_node(demo, command, target):
    graph, files = demo.text("export"), {*demo.contents(), target}
    demo.text(*shlex.split(command), "--output", target)
    saved = demo.read(target)
    assert demo.text("export") == graph
    for edited in (saved + "Mine\n", saved.replace("e", "E", 1), saved.replace("1", "2", 1) + "."):
        assert "--force" in demo.write({target: edited}).refusal(*shlex.split(command), "--output", target)
        assert demo.read(target) == edited
    for same in (saved, "\ufeff" + saved.replace("\n", "\r\n")):
        assert demo.write({target: same}).text(*OTHER, "--output", target) == f"{target}\n"
        assert "Close on Mondays" in demo.read(target)
    demo.write({target: "Mine"}).text(*shlex.split(command), "--output", target, "--force")
    assert (demo.read(target), set(demo.contents())) == (saved, files)


@pytest.mark.parametrize(
    ("target", "old", "new"),
    [
        ("Todo.md", "status: system\n", "status: system\nowner: me\n"),
        ("Todo.md", "- [ ] ", "- [x] "),
        ("Todo.md", "\n\n", "\n\n\n"),
        ("Chain.canvas", '"label": "', '"label": "surely '),
        ("Chain.canvas", '"x": 0', '"x": 40'),
    ],
)
def test_every_edit_counts(demo, target, old, new):
    command = ("gaps",) if target == "Todo.md" else OTHER
    demo.text(*command, "--output", target)
    before = demo.write({target: demo.read(target).replace(old, new, 1)}).contents()
    assert "was changed after mindnet saved it" in demo.refusal(*command, "--output", target)
    assert demo.contents() == before


@pytest.mark.parametrize(
    ("target", "content"),
    [
        *((name, None) for name in ("Home.md", ".mindnet.yaml", "no/folder.txt", "Tasks")),
        ("Mine.canvas", '{"nodes": [{"id": "abc"}], "edges": []}'),
        ("data.json", '{\n  "schemaVersion": 1,\n  "recipes": []\n}\n'),
        ("data.json", '{"schemaVersion": 1, "nodes": [{"id": 1}], "edges": []}'),
        ("data.json", '{"schemaVersion": 1, "links": ["https://example.org"]}'),
        ("data.json", "[" * 100_000),
        ("flour.txt", "Whole: wheat\n"),
        ("mine.mmd", 'flowchart LR\n  n0["Mine"]\n'),
        ("photo.dat", b"\xff\x00\xfe"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_users_file_is_never_replaced(demo, target, content):
    before = demo.write({target: content} if content else {}).contents()
    assert f"--output {target}" in demo.refusal(*OTHER, "--output", target)
    assert demo.contents() == before


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "canvas"])
def test_a_report_without_a_checksum_is_replaced_only_with_force(demo, output_format):
    before = demo.write({"saved": demo.text("inspect-chains", "Bake to order", "--format", output_format)}).contents()
    refusal = demo.refusal(*OTHER, "--output", "saved")
    assert "no checksum" in refusal
    assert "--force" in refusal
    assert demo.contents() == before
    assert demo.text(*OTHER, "--output", "saved", "--force") == "saved\n"
    assert "Close on Mondays" in demo.read("saved")
    assert demo.contents().keys() == before.keys()


def test_a_file_that_already_holds_the_printed_report_is_left_alone(demo):
    before = demo.write({"golden.txt": demo.text("links", "Bake to order")}).contents()
    assert demo.text("links", "Bake to order", "--output", "golden.txt") == "golden.txt\n"
    assert demo.contents() == before


def test_a_canvas_is_known_again_after_obsidian_saved_it(demo):
    demo.text("inspect-chains", "Bake to order", "--output", "Chain.canvas")
    canvas = json.loads(demo.read("Chain.canvas"))
    canvas["nodes"].reverse()
    canvas["edges"][0]["toEnd"] = "arrow"
    demo.write({"Chain.canvas": json.dumps(canvas, indent="\t", sort_keys=True)})
    assert demo.text(*OTHER, "--output", "Chain.canvas") == "Chain.canvas\n"


def test_a_golden_report_works_in_a_fresh_clone_with_crlf(demo, tmp_path):
    def git(folder, *arguments):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@t", *arguments], cwd=folder.path, check=True)

    demo.text("check", "--output", "golden.txt")
    for arguments in ("init -q", "add .", "commit -qm golden", "clone -q -c core.autocrlf=true . ../clone"):
        git(demo, *arguments.split())
    clone = Folder(tmp_path / "clone")
    before = (clone.path / "golden.txt").stat().st_mtime_ns
    assert "\r\n" in clone.read("golden.txt")
    clone.text("check", "--no-cache", "--output", "golden.txt")
    assert (clone.path / "golden.txt").stat().st_mtime_ns == before
    git(clone, "diff", "--exit-code")
    assert clone.write({"New.md": "[[nowhere]]"}).text("check", "--output", "golden.txt") == "golden.txt\n"
    assert "New.md" in clone.read("golden.txt")


@pytest.mark.parametrize("command", ["inspect-chains Home", "links", "check", "gaps", "export"])
def test_the_suffix_chooses_the_format_and_json_gains_one_field(demo, command):
    demo.text(*command.split(), "--output", "saved.json")
    saved = json.loads(demo.read("saved.json"))
    assert list(saved.pop("properties")) == ["checksum"]
    assert saved == demo.json(*command.split())


@pytest.mark.parametrize(
    ("command", "start"),
    [("export --format dot", "# "), ("export --format mermaid", "%% "), ("check --format concise", "notice: ")],
)
def test_the_seal_is_a_line_that_the_formats_readers_skip(demo, command, start):
    demo.text(*command.split(), "--output", "saved")
    assert demo.read("saved").startswith(f"{demo.text(*command.split())}{start}mindnet-checksum-")


def test_sealed_graphml_holds_the_same_graph(demo):
    demo.text("export", "--output", "saved.graphml")
    printed = networkx.parse_graphml(demo.text("export", "--format", "graphml"))
    assert networkx.utils.graphs_equal(networkx.read_graphml(demo.path / "saved.graphml"), printed)


@pytest.mark.parametrize(
    "text", ["a,b\n1,2", with_checksum("quoted\n"), "---\na: b\n---\n" + with_checksum("quoted\n")]
)
def test_any_text_can_be_sealed(text):
    assert is_intact(with_checksum(text))
    assert not is_intact(with_checksum(text) + "\n")


def test_an_empty_report_stays_empty(vault):
    vault.write({"a.md": ""}).text("check", "--format", "concise", "--output", "found.txt")
    assert vault.read("found.txt") == ""


def test_outside_the_vault_only_notes_and_canvases_are_protected(demo, tmp_path):
    outside = Folder(tmp_path).write({"out.json": "Mine", "out.md": "Mine"})
    demo.text("export", "--output", "../out.json")
    assert outside.read("out.json") == demo.text("export")
    assert "--force" in demo.refusal("gaps", "--output", "../out.md")
