"""One `Change` through the verifier, the writer and the editor's protocol."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait
from types import SimpleNamespace

import pytest
from lsprotocol import types
from support import note

from mindnet.edits.change import Change, ChangeRefused, Fact, Move, NewFile, NoteEdit, edit_note
from mindnet.edits.note_in_memory import property_fact
from mindnet.edits.verifier import Verifier
from mindnet.engine.engine import open_snapshot
from mindnet.lsp.workspace_edit import workspace_edit
from mindnet.model.errors import MindnetError
from mindnet.sources.vault_root import find_root
from mindnet.text.edits import Edit
from mindnet.writers.vault_lock import exclusive
from mindnet.writers.write_change import write_drafts

EDGE = Fact("link", "B", "based_on", "field")
RECORD = "# {}\n\n## Status\n\n{}\n\n## Context\n\nRain.\n\n## Decision\n\nSeal it.\n"


def opened(vault):
    return open_snapshot(find_root(vault.path)).vault


def write_change(state, change):
    write_drafts(state, Verifier(state).verify(change))


def relink(path, old, new, column):
    edit = Edit.replace(old, new, at=(1, column))
    return NoteEdit(path, edit, adds=(Fact("link", new),), removes=(Fact("link", old),))


RENAME = Change("rename", (relink("A.md", "B", "C", 2),), (NewFile("N.md", "New\n"),), (Move("B.md", "sub/C.md"),))


@pytest.mark.parametrize(
    ("text", "adds", "problem"),
    [
        ("based on:: [[B]]\n\n", [], "would wrongly have the link B based_on"),
        ("`based on:: [[B]]`\n\n", [EDGE], "would lack the link B based_on"),
        ("supports:: [[B]]\n\n", [EDGE], "would lack the link B based_on"),
        ("based on:: [[B]]\n\n```\n", [EDGE], "would lack the link Other"),
        ("based on:: [[B]]\n\n## More\n", [EDGE], "would wrongly have the heading More"),
        ("based on:: [[B]] #tag ^id\n\n", [EDGE], "would wrongly have the tag tag"),
        ("---\nstatus: refuted\n---\n", [], "would wrongly have the property status"),
        ("%% mindnet: ignore broken_link %%\n\n", [], "would wrongly have the ignore broken_link"),
        ("---\na: b: c\n---\n", [], "would get the finding invalid_frontmatter"),
    ],
)
def test_a_change_must_do_what_it_states_and_nothing_else(vault, text, adds, problem):
    verifier = Verifier(opened(vault.write({"A.md": "See [[Other]].\n", "B.md": ""})))
    assert verifier.accepts(edit_note("add", "A.md", Edit.insert("based on:: [[B]]\n\n", at=(1, 0)), adds=[EDGE]))
    with pytest.raises(ChangeRefused, match=problem):
        verifier.verify(edit_note("add", "A.md", Edit.insert(text, at=(1, 0)), adds=adds))


def test_a_status_changes_only_if_the_change_says_so(vault):
    records = {
        "adr/0001-seal.md": RECORD.format("1. Seal", "Accepted"),
        "adr/0002-pump.md": RECORD.format("2. Pump", "Accepted"),
    }
    verifier = Verifier(opened(vault.write(records | {"A.md": "---\nstatus: open\n---\n"})))
    in_record = ("adr/0001-seal.md", Edit.replace("Accepted", "Superseded by ADR-2", at=(5, 0)))
    in_note = ("A.md", Edit.replace("open", "refuted", at=(2, 8)))
    superseded = [Fact("status", "superseded"), Fact("relation", "2", "superseded_by")]
    for edit, adds, removes in [
        (in_record, superseded, [Fact("status", "accepted")]),
        (in_note, [property_fact("status", "refuted")], [property_fact("status", "open")]),
    ]:
        assert verifier.verify(edit_note("mark", *edit, adds=adds, removes=removes))
        assert not verifier.accepts(edit_note("mark", *edit))


def test_one_change_edits_creates_and_moves(vault):
    vault.write({"A.md": "[[B]]\r\nEnd", "B.md": "Text"})
    write_change(opened(vault), RENAME)
    assert [vault.read(path) for path in ("A.md", "N.md", "sub/C.md")] == ["[[C]]\r\nEnd", "New\n", "Text"]
    assert not (vault.path / "B.md").exists()


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"D.md": "[[B]]"}, "a link in D.md would no longer lead to sub/C.md"),
        ({"B.md": "[a](A.md)", ".mindnet.yaml": "linkStyle: github", "sub/A.md": ""}, "in B.md would no longer lead"),
        ({"sub/D.md": "[[C]]", "far/away/C.md": ""}, "a link in sub/D.md would no longer lead to far/away/C.md"),
        ({"sub/C.md": "Mine"}, "sub/C.md exists already"),
        ({"N.md": "Mine"}, "N.md exists already"),
    ],
)
def test_a_change_breaks_no_link_and_replaces_no_file(vault, files, problem):
    before = vault.write({"A.md": "[[B]]", "B.md": "Text"} | files).contents()
    with pytest.raises(ChangeRefused, match=problem):
        write_change(opened(vault), RENAME)
    assert vault.contents() == before


@pytest.mark.parametrize("path", ["../Out.md", "out/Out.md", "what?.md"])
def test_no_file_is_created_or_moved_outside_the_vault_or_under_a_bad_name(vault, tmp_path, path):
    vault.write({"B.md": ""})
    (tmp_path / "elsewhere").mkdir()
    (vault.path / "out").symlink_to(tmp_path / "elsewhere")
    verifier = Verifier(opened(vault))
    assert not verifier.accepts(Change("create", new_files=(NewFile(path, ""),)))
    assert not verifier.accepts(Change("move", moves=(Move("B.md", path),)))


@pytest.mark.parametrize("late", ["A.md", "B.md", "N.md", "sub/C.md"])
def test_every_file_is_checked_before_the_first_is_written(vault, late):
    state = opened(vault.write({"A.md": "[[B]]", "B.md": "Text"}))
    drafts = Verifier(state).verify(RENAME)
    before = vault.write({late: "From another device"}).contents()
    with pytest.raises(MindnetError, match=f"{late} was not written"):
        write_drafts(state, drafts)
    assert vault.contents() == before


def test_an_editor_gets_the_new_file_then_the_edits_then_the_move(vault):
    state = opened(vault.write({"A.md": "[[B]]", "B.md": "Text"}))
    view = SimpleNamespace(vault=state, uri=str, range=tuple, session=SimpleNamespace(documents={}))
    view.server = SimpleNamespace(can=lambda _: ["create", "rename"])
    create, fill, edit, move = workspace_edit(view, RENAME).document_changes
    assert (create.uri, fill.edits[0].new_text, edit.edits[0].range) == ("N.md", "New\n", ("A.md", 1, 2, 1, 3))
    assert move == types.RenameFile("B.md", "sub/C.md")
    view.server = SimpleNamespace(can=lambda _: ["create"])
    assert workspace_edit(view, RENAME) is None


def test_a_warm_inspection_writes_a_markdown_link_without_the_parser_or_the_verifier(vault):
    vault.write({".mindnet.yaml": "linkStyle: github", "Flood.md": note("experience", "causes:: [[D]]")})
    vault.write({"D.md": note("insight", "So [we moved](Move.md)."), "Move.md": note("decision")})
    program = [sys.executable, "-X", "importtime", "-m", "mindnet"]
    vault.run("inspect-chains", "D.md")
    warm = vault.process("inspect-chains", "D.md", program=program)
    assert "resulted_in: [Move](Move.md)" in warm.out
    assert "mindnet.edits.link_style" in warm.err
    assert not [name for name in ("markdown_it", "edits.verifier", "rules.fixes") if name in warm.err]


@pytest.mark.parametrize(("real", "problem"), [("../Real.md", "outside the vault"), ("Real.md", "is no note")])
def test_a_symbolic_link_is_not_moved(vault, real, problem):
    vault.write({real: "Text", "A.md": "[[B]]"})
    (vault.path / "B.md").symlink_to(real)
    with pytest.raises(MindnetError, match=problem):
        write_change(opened(vault), RENAME)
    assert vault.read("A.md") == "[[B]]"


def test_the_writer_waits_for_the_vaults_lock(vault):
    state = opened(vault.write({"A.md": "[[B]]", "B.md": "Text"}))
    drafts = Verifier(state).verify(RENAME)
    with ThreadPoolExecutor() as pool, exclusive(vault.path):
        writing = pool.submit(write_drafts, state, drafts)
        assert not wait([writing], timeout=0.3).done
        assert vault.read("A.md") == "[[B]]"
    writing.result()
    assert vault.read("A.md") == "[[C]]"
