"""Applying a change, and reporting the files and findings that it changes."""

from support import note

from mindnet.edits.change import Change, Fact, Move, NewFile, edit_note, joined
from mindnet.engine.engine import open_snapshot
from mindnet.reports.renderers import json_of, render
from mindnet.reports.text.lines import plain_text
from mindnet.sources.vault_root import find_root
from mindnet.text.edits import Edit
from mindnet.writers.apply_change import apply_change

FILES = {"A.md": note("thought", "> [!edge] related_to: [[B]]"), "C.md": "Text\n", "D.md": "More\n"}
CHANGE = joined(
    "try all three kinds",
    [
        edit_note("", "C.md", Edit.insert("rel:: ", at=(1, 0))),
        edit_note("", "C.md", Edit.replace("Text", "[[Gone]]", at=(1, 0)), adds=[Fact("link", "Gone", "rel", "field")]),
        None,
        Change("", new_files=(NewFile("B.md", "Here\n"),), moves=(Move("D.md", "E.md"),), notices=("Mind this.",)),
    ],
)


def apply(vault, change, **options):
    return apply_change(open_snapshot(find_root(vault.path)), change, **options)


def test_a_dry_run_writes_nothing_and_reports_what_the_real_run_does(vault):
    before = vault.write(FILES).contents()
    preview = apply(vault, CHANGE, dry_run=True)
    assert vault.contents() == before
    assert "-Text\n+rel:: [[Gone]]\n" in plain_text(render(preview))
    report = json_of(apply(vault, CHANGE))
    assert report == json_of(preview) | {"dryRun": False}
    assert [(file["file"], file["action"], file.get("from")) for file in report["files"]] == [
        ("B.md", "created", None),
        ("C.md", "edited", None),
        ("E.md", "moved", "D.md"),
    ]
    assert [(found["code"], found["evidence"]["file"]) for found in report["findings"]["cleared"]] == [
        ("dangling_target", "A.md")
    ]
    assert (
        report["findings"]["raised"]
        == [found for found in vault.findings() if found["evidence"]["file"] == "C.md"]
        != []
    )
    assert report["notices"] == ["Mind this."]
    assert (vault.read("C.md"), vault.read("E.md")) == ("rel:: [[Gone]]\n", "More\n")


def test_an_empty_change_says_so(vault):
    result = apply(vault.write(FILES), Change("do nothing", notices=("It is so already.",)))
    assert plain_text(render(result)) == "Nothing to change.\nIt is so already.\n"
