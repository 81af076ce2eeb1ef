"""Golden reports of the fixture vaults. After a wanted change: pytest --snapshot-update, then read the diff."""

import shutil
import unicodedata

import pytest
from support import FIXTURES, Folder, patched
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

DEMO = ("inspect-chains", "Decisions/Bake to order.md", "--section", "3")
QUESTION = ("council", "Why is the house cold")


class TextFile(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    file_extension = "txt"


@pytest.fixture
def golden(snapshot):
    return snapshot.use_extension(TextFile)


@pytest.mark.parametrize("profile", ["discovery", "decisioning"])
@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "canvas", "verdict"])
def test_inspection(demo, golden, output_format, profile):
    assert demo.text(*DEMO, "--profile", profile, "--format", output_format) == golden


@pytest.mark.parametrize("output_format", ["text", "json", "markdown", "mermaid", "canvas"])
def test_impact(demo, golden, output_format):
    assert demo.text("impact", "The offices want lunch", "--format", output_format) == golden


COMMANDS = {
    "list": ("demo", "list"),
    "list-json": ("demo", "list", "Insights", "--where", "status isNotEmpty", "--format", "json"),
    "list-markdown": ("demo", "list", "Decisions", "Insights", "--format", "markdown"),
    "impact-none": ("demo", "impact", "Close on Mondays"),
    "paths": ("demo", "inspect-chains", "Service the oven quarterly", "--max-depth", "2", "--profile", "decisioning"),
    "why": ("demo", "inspect-chains", "Demand is unguessable", "--template", "learning_loop", "--why"),
    "no-type": ("demo", "inspect-chains", "Home"),
    "sections": ("demo", "sections", "2026-04-14"),
    "backlinks": ("demo", "links", "Oven failure", "--incoming"),
    "check": ("demo", "check"),
    "check-decisioning": ("demo", "check", "--profile", "decisioning"),
    "check-concise": ("demo", "check", "--profile", "decisioning", "--format", "concise"),
    "check-github": ("demo", "check", "--profile", "decisioning", "--format", "github"),
    "check-json": ("demo", "check", "Decisions/Bake to order.md", "--profile", "decisioning", "--format", "json"),
    "check-sarif": ("demo", "check", "Home.md", "--format", "sarif"),
    "gaps": ("demo", "gaps", "--profile", "decisioning"),
    "gaps-markdown": ("demo", "gaps", "--limit", "3", "--format", "markdown"),
    "gaps-json": ("demo", "gaps", "--limit", "2", "--format", "json"),
    "export-dot": ("demo", "export", "Oven failure", "--max-depth", "1", "--format", "dot"),
    "export-mermaid": ("demo", "export", "Oven failure", "--max-depth", "1", "--format", "mermaid"),
    "german": ("german", "inspect-chains", "Ein warmer April täuscht"),
    "dossier": ("research", *QUESTION),
    "dossier-markdown": ("research", *QUESTION, "--format", "markdown"),
    "dossier-json": ("research", *QUESTION, "--format", "json"),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_report(golden, tmp_path, name):
    fixture, *arguments = COMMANDS[name]
    assert Folder(shutil.copytree(FIXTURES / fixture, tmp_path / fixture)).text(*arguments) == golden


@pytest.mark.parametrize("name", ["demo", "german", "research"])
def test_the_same_bytes_under_another_hash_seed_folder_and_file_order(tmp_path, name):
    original = Folder(shutil.copytree(FIXTURES / name, tmp_path / name))
    files = sorted(original.contents().items(), reverse=True)
    other = Folder(tmp_path / "else where").write(
        {unicodedata.normalize("NFD", path): b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for path, data in files}
    )
    asked = {"demo": DEMO, "german": COMMANDS["german"][1:], "research": QUESTION}[name]
    backwards = (
        "import os; real = os.scandir\n"
        "class Reversed(list):\n"
        "    __enter__ = lambda self: self\n"
        "    __exit__ = lambda *_: None\n"
        "os.scandir = lambda path: Reversed(list(real(path))[::-1])\n"
    )
    # One interpreter runs all three, since starting it takes most of the time.
    commands = [[*asked, "--format", "json"], ["gaps", "--format", "json"]]
    run_two = f"from mindnet.cli.main import main\nfor words in {commands!r}: assert main(words) == 0"
    first = original.process("check", program=patched(run_two), env={"PYTHONHASHSEED": "1", "COLUMNS": "40"})
    second = other.process("check", program=patched(backwards + run_two), env={"PYTHONHASHSEED": "2", "COLUMNS": "200"})
    assert (first.code, first.err, first.out.count('"schemaVersion"')) == (0, "", 2)
    assert second == first
