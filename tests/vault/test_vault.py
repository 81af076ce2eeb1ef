"""Finding the root, the files and the settings; and the first run."""

import json
import os
import shutil
import warnings
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from support import FIXTURES, Folder, note

from mindnet.model.limits import MAX_FILE_BYTES
from mindnet.sources import walk


def files_with_links(folder, *arguments):
    return sorted({link["file"] for link in folder.json("links", *arguments)["links"]})


def files_checked(folder, *arguments):
    rows = folder.text("check", *arguments, "--format", "concise").splitlines()
    return {row.partition(":")[0] for row in rows if "dangling_target" in row}


def test_the_root_is_the_flag_then_the_variable_then_the_nearest_marker(tmp_path, monkeypatch):
    top = Folder(tmp_path / "top").write({"a/.obsidian/app.json": "{}", "a/b/c/n.md": "[[x]]"})
    assert files_with_links(top, "a/b/c/n.md") == files_with_links(Folder(top.path / "a/b"), "n") == ["b/c/n.md"]
    monkeypatch.setenv("MINDNET_VAULT", str(top.path / "a/b"))
    assert files_with_links(top, "a/b/c/n.md") == ["c/n.md"]
    assert files_with_links(top, "a/b/c/n.md", "--vault", ".") == ["a/b/c/n.md"]


def test_without_a_marker_the_root_is_the_working_folder_or_the_notes(tmp_path):
    top = Folder(tmp_path / "top").write({"a/n.md": "[[x]]"})
    assert files_with_links(top, "a/n.md") == ["a/n.md"]
    assert files_with_links(Folder(tmp_path / "other"), "../top/a/n.md") == ["n.md"]


@pytest.mark.parametrize("name", [".obsidian-work", ".config"])
def test_a_renamed_config_folder_marks_the_root_and_is_read(vault, name):
    vault.write({"in/a.md": "[[x]]", "in/old.md": "[[x]]", "in/.tool/app.json": "{}", f"{name}/appearance.json": "{}"})
    vault.write({f"{name}/app.json": '{"userIgnoreFilters": ["in/old"]}'})
    vault.write({f"{name}/plugins/mindnet/data.json": '{"templateMatchingProfile": "decisioning"}'})
    assert files_with_links(Folder(vault.path / "in")) == ["in/a.md"]
    assert f"{name}/plugins/mindnet/data.json" in vault.text("config")
    assert vault.json("check")["notices"] == []


def test_of_several_config_folders_the_one_read_is_named(vault, monkeypatch):
    vault.write({"a.md": "[[x]]", "b.md": "[[x]]", ".obsidian/app.json": '{"userIgnoreFilters": ["a"]}'})
    vault.write({".obsidian-work/app.json": '{"userIgnoreFilters": ["b"]}'})
    assert files_with_links(vault) == ["b.md"]
    assert "to be .obsidian, not .obsidian-work" in vault.json("check")["notices"][0]
    monkeypatch.setenv("MINDNET_OBSIDIAN_FOLDER", ".obsidian-work")
    assert (files_with_links(vault), vault.json("check")["notices"]) == (["a.md"], [])
    monkeypatch.setenv("MINDNET_OBSIDIAN_FOLDER", ".obsidian-wrok")
    assert "no such dot folder" in vault.run("check").err


def test_a_vault_inside_the_root_is_pointed_out(vault):
    vault.write({"notes/.mindnet.yaml": "", "notes/.obsidian/app.json": "{}"})
    (notice,) = vault.json("check")["notices"]
    assert '"notes" is a vault of its own' in notice
    assert vault.json("check", "--vault", "notes")["notices"] == []


def test_links_to_outside_folders_are_followed_but_no_loop(vault, tmp_path):
    vault.write({"in/a.md": "[[x]]", "../outside/b.md": "[[x]]", ".trash/c.md": "[[x]]"})
    for name, target in {"out": tmp_path / "outside", "again": vault.path / "in", "up": tmp_path}.items():
        (vault.path / name).symlink_to(target)
    (tmp_path / "outside/loop").symlink_to(tmp_path / "outside")
    assert files_with_links(vault) == ["in/a.md", "out/b.md"]


def test_exclusions(vault):
    vault.write(
        dict.fromkeys(["keep.md", "Temp/a.md", "Templates2/a.md", "x/2024.md", "Old/a.md", "y/z.draw.md"], "[[x]]")
    )
    vault.write({"dictionary/graph_schema.md": "[[x]]", "system.md": note("x", "[[x]]", status="System")})
    vault.write({".obsidian/templates.json": '{"folder": "Temp"}', ".mindnet.yaml": "exclude: [old, '*.draw.md']"})
    vault.write({".obsidian/app.json": json.dumps({"userIgnoreFilters": [r"/\d{4}\.MD$/", "kee*", "/[/"]})})
    assert files_with_links(vault) == ["Templates2/a.md", "keep.md"]
    assert any("the filter /[/ is skipped" in notice for notice in vault.json("check")["notices"])


@pytest.mark.parametrize(
    ("setting", "kept"),
    [
        ('[Archive/*, "!Archive/keep it.md"]', ["!Inbox/a.md", "Archive/keep it.md"]),
        ("\n- Archive\n- !Archive/keep it.md", ["!Inbox/a.md", "Archive/keep it.md"]),
        ("\n- Archive\n- !archive/old.md # why", ["!Inbox/a.md", "Archive/old.md"]),
        ('[Archive, "!keep*", "* it.md"]', ["!Inbox/a.md"]),
        ('["!Inbox"]', ["Archive/keep it.md", "Archive/old.md"]),
    ],
)
def test_the_last_glob_that_matches_decides(vault, setting, kept):
    vault.write(dict.fromkeys(["Archive/keep it.md", "Archive/old.md", "!Inbox/a.md"], "[[x]]"))
    assert files_with_links(vault.write({".mindnet.yaml": f"exclude: {setting}"})) == kept


@pytest.mark.parametrize(
    ("regex", "excluded", "kept"),
    [
        (r"^\w+\.md", "abc", "äbc"),
        (r"^[^\W\d]+\.md", "abc", "äbc"),
        (r"\W.md", "ä", "a"),
        (r"^\d", "1", "٣"),
        (r"\bbc", "äbc", "abc"),
        (r"^Ä", "ä", "a"),
        (r"^[[]", "[a", "a"),
        (r"^[a&&b~~]", "&", "c"),
        (r"^a[^]b|[]", "a-b", "ab"),
        (r"^a{,2}", "a{,2}", "aa"),
        (r"^\p{L}", "p{L}", "a"),
        (r"^(?<x>a)?b\k<x>\.", "b", "ab"),
        (r"^📁", "📁 a", "a"),
        ("^a|\ud83d", "a", "b"),
    ],
)
def test_obsidians_filters_are_javascripts(vault, regex, excluded, kept):
    vault.write({f"{excluded}.md": "[[x]]", f"{kept}.md": "[[x]]"})
    vault.write({".obsidian/app.json": json.dumps({"userIgnoreFilters": [f"/{regex}/"]})})
    with warnings.catch_warnings(action="error"):
        assert files_with_links(vault) == [f"{kept}.md"]


def test_a_windows_junction_is_a_link(vault, monkeypatch):
    vault.write({"in/a.md": "[[x]]"})
    (vault.path / "junction").symlink_to(vault.path / "in")
    junction = SimpleNamespace(
        name="junction",
        is_file=lambda **_: False,
        is_dir=lambda **_: True,
        is_symlink=lambda: False,
        stat=lambda **_: SimpleNamespace(st_reparse_tag=0xA0000003),
    )

    @contextmanager
    def as_on_windows(folder):
        yield [junction if entry.name == "junction" else entry for entry in os.scandir(folder)]

    monkeypatch.setattr(walk, "_entries_of", as_on_windows)
    assert files_with_links(vault) == ["in/a.md", "junction/a.md"]
    monkeypatch.setattr(walk, "HAS_JUNCTIONS", True)
    assert files_with_links(vault) == ["in/a.md"]


@pytest.mark.parametrize("ignores_case", [False, True])
@pytest.mark.parametrize("given", ["decisions", "DECISIONS/a.md", "Büro", "Bu\u0308ro", "büro/", "link"])
def test_a_folder_is_found_however_it_is_spelled(vault, monkeypatch, given, ignores_case):
    vault.write(dict.fromkeys(["Decisions/A.md", "Bu\u0308ro/B.md", "C.md"], "causes:: [[gone]]"))
    (vault.path / "link").symlink_to("Decisions")
    for name in ("isdir", "isfile") if ignores_case else ():
        real = getattr(os.path, name)
        known = {str(path).lower() for path in vault.path.rglob("*") if real(path)}
        monkeypatch.setattr(os.path, name, lambda p, r=real, k=known: r(p) or os.path.abspath(p).lower() in k)
    expected = "Bu\u0308ro/B.md" if given[0] in "bB" else "Decisions/A.md"
    assert files_checked(vault, given) == {expected}


@pytest.mark.parametrize("folder", [".", "/", "./", "a//b/", "a/./b", "A\\B"])
def test_a_folder_types_its_notes(vault, folder):
    vault.write({"a/b/n.md": "", ".mindnet.yaml": json.dumps({"nodeTypes": {"decision": {"folders": [folder]}}})})
    assert "n (decision)" in vault.text("inspect-chains", "n")


@pytest.mark.parametrize(
    "setting", ["exclude: .", "exclude: ../x", "nodeTypes: {a: {folders: 'x/*'}}", "ignore: x", "exclde: x"]
)
def test_a_setting_without_effect_is_pointed_out_and_the_vault_opens(vault, setting):
    (notice,) = vault.write({".mindnet.yaml": setting}).json("check")["notices"]
    assert notice.startswith(".mindnet.yaml:1: ")


@pytest.mark.parametrize("text", [note("insight", "Text"), "a: b", ""])
@pytest.mark.parametrize("key", ["chainRolesPath", "chainTemplatesPath", "edgeVocabularyPath", "graphSchemaPath"])
def test_config_set_refuses_a_file_of_another_kind(vault, key, text):
    assert "A.md" in vault.write({"A.md": text}).refusal("config", "set", key, "A.md")
    assert list(vault.contents()) == ["A.md"]


def test_config_set_takes_each_dictionary_file(vault):
    shutil.copytree(FIXTURES.parent / "dictionary", vault.path / "own")
    for key, name in {
        "chainRolesPath": "chain_roles.yaml",
        "chainTemplatesPath": "chain_templates.yaml",
        "edgeVocabularyPath": "edge_vocabulary.md",
        "graphSchemaPath": "graph_schema.md",
        "noteTemplatePath": "note_template.md",
    }.items():
        vault.text("config", "set", key, f"own/{name}")
        assert vault.json("config")["settings"][key]["value"] == f"own/{name}"


def test_config_set_does_not_write_through_a_link_out_of_the_vault(vault):
    vault.write({"../common.yaml": "exclude: a\n"})
    (vault.path / ".mindnet.yaml").symlink_to("../common.yaml")
    assert "outside the vault" in vault.refusal("config", "set", "exclude", "b")
    assert vault.read("../common.yaml") == "exclude: a\n"


def test_notes_that_cannot_be_read_become_findings(vault):
    vault.write({"binary.md": b"\x89PNG\0", "huge.md": b"x" * (MAX_FILE_BYTES + 1), "good.md": "causes:: [[huge]]"})
    (vault.path / "gone.md").symlink_to("nowhere")
    os.mkfifo(vault.path / "pipe.md")
    reasons = {found["evidence"]["file"]: found["message"] for found in vault.findings("--select", "unreadable_note")}
    assert list(reasons) == ["binary.md", "gone.md", "huge.md"]
    assert "10 MB" in reasons["huge.md"]
    assert vault.json("inspect-chains", "good")["neighbors"]["outgoing"][0]["to"] == "huge.md"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "exclude: [a, b c]\n"),
        ("# mine\r\nx:   1  # kept", "# mine\r\nx:   1  # kept\r\nexclude: [a, b c]\r\n"),
        ("\ufeffExclude: old  # why\nx: 'y'\n", "\ufeffExclude: [a, b c]  # why\nx: 'y'\n"),
        (
            "exclude:\n  - old # one\n  # two\n  - older\n# three\nx: 1\n",
            "exclude: [a, b c]\n# one\n# two\n# three\nx: 1\n",
        ),
        ("exclude:   # none yet\nx: 1\n", "exclude: [a, b c]   # none yet\nx: 1\n"),
        ("# mine\n{x: 1}\n", "# mine\n{exclude: [a, b c], x: 1}\n"),
    ],
)
def test_config_set_keeps_the_rest_of_the_file(vault, before, after):
    vault.write({".mindnet.yaml": before}).text("config", "set", "exclude", "a", "b c")
    assert vault.read(".mindnet.yaml") == after


def test_config_shows_each_origin(vault):
    vault.write(
        {".obsidian/plugins/Mindnet-x/data.json": '{"templateMatchingProfile": "discovery", "chainRolesPath": "r"}'}
    )
    vault.text("config", "set", "templateMatchingProfile", "decisioning")
    settings = vault.json("config")["settings"]
    assert settings["templateMatchingProfile"] == {"value": "decisioning", "origin": ".mindnet.yaml"}
    assert settings["chainRolesPath"]["origin"] == ".obsidian/plugins/Mindnet-x/data.json"
    assert "inactiveStatuses: superseded, rejected, deprecated, withdrawn," in vault.text("config")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("templateMatchingProfile", "decisoning"), '"decisioning"'),
        (("exclud", "x"), '"exclude"'),
        (("chainRolesPath", "no"), "no file"),
        (("chainRolesPath", "x" * 300), "no file"),
        (("exclude", "a", "../b"), '"../b"'),
        (("finalStatuses", ","), "no name"),
    ],
)
def test_config_set_refuses_what_would_not_work(vault, arguments, words):
    assert words in vault.refusal("config", "set", *arguments)
    assert vault.contents() == {}


def test_init_adds_the_vaults_relations_and_overwrites_nothing(vault):
    def inverse(field, close):
        return {"chain": [{"field": field}], "close_field": close, "close_reversed": True}

    breadcrumbs = {
        "edge_fields": [{"label": label} for label in ("up", "down", "Mentor", "pupil", "child")],
        "implied_relations": {
            "transitive": [inverse("up", "down"), inverse("Mentor", "pupil"), inverse("parent", "child")]
        },
    }
    vault.write(
        {".obsidian/plugins/breadcrumbs/data.json": json.dumps(breadcrumbs), "dictionary/chain_roles.yaml": "# mine"}
    )
    vault.write({"a.md": "author:: [[b]]\ncasued_by:: [[b]]\nmentor:: [[b]]\nchild:: [[b]]", "b.md": "pupil:: [[a]]"})
    before = vault.contents()
    assert "Left out, since they look like slips: casued_by" in vault.text("init")
    after = vault.contents()
    assert after.items() >= before.items()
    assert "dictionary/chain_templates.yaml" in after
    assert [edge["type"] for edge in vault.json("export")["edges"]] == ["author", "casued_by", "consists_of", "mentor"]
    assert vault.json("doctor")["unknownRelations"] == {"casued_by": 1}
    vault.text("init")
    assert vault.contents() == after


def test_doctor_leads_to_a_template_that_matches(tmp_path):
    vault = Folder(shutil.copytree(FIXTURES / "reading", tmp_path / "reading"))
    notes = vault.contents()
    advice = vault.json("doctor")["advice"]
    assert "no chain of causes" in advice[0]["text"]
    command, settings, template = (step["paste"] for step in advice[2:5])
    vault.text(*command.split()[1:])
    for file, addition in ((".mindnet.yaml", settings), ("_system/dictionary/chain_templates.yaml", template)):
        vault.write({file: vault.read(file) + addition + "\n"})
    assert vault.text("inspect-chains", "Emma").startswith("✓ Whole: book_author")
    assert "> [!edge] author: [[George Eliot]]" in vault.text("gaps")
    assert vault.contents().items() >= notes.items()


def test_a_misspelt_type_gets_a_suggestion(vault):
    vault.write({"a.md": note("decison"), "b.md": note("recipe"), "c.md": note("question")})
    assert 'Did you mean "decision"?' in vault.text("inspect-chains", "a")
    advice = [found["text"] for found in vault.json("doctor")["advice"] if "Did you mean" in found["text"]]
    assert advice == ['No template takes the type "decison". Did you mean "decision"?']


def test_doctor_finds_no_fault_with_what_init_wrote(demo):
    demo.text("init")
    assert "Can never raise" not in demo.text("doctor")
    file = demo.json("config")["dictionary"]["templates"]["source"]
    demo.write({file: demo.read(file) + "# Mine"})
    assert "Can never raise" in demo.text("doctor")


def test_doctor_names_what_is_odd_in_the_dictionary(demo):
    demo.write(
        {"dictionary/chain_roles.yaml": "colour: red\nroles: {causal: [resulted_in, caused_by], near: related_to}"}
    )
    demo.write({".mindnet.yaml": "exclude: [Goals, Projects, Tasks, Principles]"})
    report = demo.json("doctor")
    assert report["twoWayRoles"] == ["causal"]
    assert report["ignoredKeys"] == ['dictionary/chain_roles.yaml:1: the key "colour" is ignored.']
    assert report["unfitTemplates"] == ["value_to_action"]
    assert report["gaplessTemplates"] == {"decisioning": ["trigger_transformation_outcome"]}
    assert report["notesByType"]["decision"] == 5
    assert report["linksByDialect"]["list"] == 1
