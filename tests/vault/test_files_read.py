"""Which files are read: records in dot folders, .mdx and .markdown, and paths in which nothing is."""

import os

import pytest
from support import note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.index import parsing
from mindnet.sources.vault_root import Root

PARTS = "## Context\n\nIt is dry.\n\n## Decision\n\nWater more.\n\n## Consequences\n\nA larger bill.\n"
OBSIDIAN = {".obsidian/app.json": "{}"}


def record(title, status="Accepted"):
    return f"# {title}\n\n## Status\n\n{status}\n\n{PARTS}"


def records(folder, suffix=".md", first="Rejected"):
    """The second rests on the first."""
    return {
        f"{folder}/0001-cans{suffix}": record("1. Cans", first),
        f"{folder}/0002-drip{suffix}": record("2. Drip", "Accepted\n\nRequires ADR-1"),
    }


def fallen(vault, *arguments):
    return [finding["evidence"]["file"] for finding in vault.findings("--select", "fallen_premise", *arguments)]


def opened(vault, **options):
    return open_snapshot(Root(vault.path, ""), **options)


def read(vault):
    return opened(vault).vault.notes.paths


@pytest.mark.parametrize(
    "folder", [".decisions", ".agents/adr", ".github/adr", ".agents/architecture", "app/.adr", ".github/adr/storage"]
)
def test_a_collection_in_a_dot_folder_is_found(repo, folder):
    repo.commit(records(folder))
    for arguments in ([], [], [folder], [f"{folder}/0002-drip.md"], ["--staged"]):
        assert fallen(repo, *arguments) == [f"{folder}/0002-drip.md"]


def test_other_notes_in_dot_folders_stay_unread(vault):
    others = {f".agents/qa/{number:03}-run.md": "# A run\n\n[gone](gone.md)\n" for number in range(1, 4)}
    others |= {".agents/README.md": "", ".agents/adr/.drafts/0003-rota.md": record("3. Rota")}
    own = records(".agents/adr") | {".agents/adr/README.md": "[Plan](plan.png), [QA](../qa/001-run.md)"}
    vault.write(others | own | {".agents/adr/plan.png": "", ".agents/qa/shot.png": ""})
    assert read(vault) == sorted(own)
    assert opened(vault).vault.attachments == {".agents/adr/plan.png"}
    assert vault.codes("--select", "broken_link") == []


@pytest.mark.parametrize(
    "folder",
    [".git/adr", ".trash", ".Trash-1000/adr", ".stversions/adr", ".history/adr", ".venv/adr", ".claude/backups"],
)
def test_copies_are_never_searched(vault, folder):
    assert read(vault.write(records(folder))) == []


def test_a_virtual_environment_is_known_by_what_it_holds(vault):
    assert len(read(vault.write(records(".py312/adr")))) == 2
    assert read(vault.write({".py312/pyvenv.cfg": ""})) == []


def test_a_link_to_records_in_the_vault_does_not_double_them(repo):
    repo.write(records("docs/adr")).link(".decisions", "docs/adr")
    repo.link(".agents/adr", "../docs/adr")
    repo.commit()
    assert fallen(repo) == fallen(repo, "--staged") == ["docs/adr/0002-drip.md"]


def test_what_git_ignores_stays_unread_in_every_state(repo):
    ignored = records(".local/adr") | {".decisions/0003-mine.md": record("3. Mine")}
    repo.commit(ignored | records(".decisions") | {".gitignore": ".local\n*-mine.md\n"})
    assert read(repo) == sorted(records(".decisions"))
    assert repo.text("diff", "HEAD") == repo.clone("clone").text("diff", "HEAD")
    engine = Engine(opened(repo))
    assert engine.edit({".decisions/0003-mine.md": b"# Mine"}).vault.notes.paths == sorted(records(".decisions"))


@pytest.mark.parametrize("naming", [{".mindnet.yaml": "records: [.a/b/c/adr]"}, {".adr-dir": ".a/b/c/adr\n"}])
def test_a_deeper_folder_is_read_once_it_is_named(vault, naming):
    vault.write(records(".a/b/c/adr") | {".a/b/other.md": ""})
    assert "name its folder in the setting records" in vault.refusal("check", ".a/b/c/adr")
    assert read(vault.write(naming)) == sorted(records(".a/b/c/adr"))


@pytest.mark.parametrize("setting", ["records: []", "exclude: [.decisions]"])
def test_the_search_can_be_turned_off(vault, setting):
    assert read(vault.write(records(".decisions") | {".mindnet.yaml": setting})) == []


def test_a_large_collection_is_read_whole(vault):
    files = {f".decisions/{number:04}-step.md": record(f"{number}. Step") for number in range(1, 91)}
    assert read(vault.write(files)) == sorted(files)


@pytest.mark.parametrize(("folder", "suffix"), [(".decisions", ".md"), ("adr", ".mdx"), (".github/adr", ".markdown")])
def test_git_sees_a_change_of_such_records(repo, folder, suffix):
    repo.commit(records(folder, suffix, first="Accepted"))
    repo.write(records(folder, suffix))
    assert fallen(repo, "--since", "HEAD") == [f"{folder}/0002-drip{suffix}"]
    assert fallen(repo, "--staged") == []
    assert "0001-cans" in repo.text("diff", "HEAD")
    repo.commit()
    assert fallen(repo, "--since", "HEAD") == []


@pytest.mark.parametrize(("folder", "suffix"), [(".decisions", ".md"), ("adr", ".mdx")])
def test_fix_follows_a_renamed_record(repo, folder, suffix):
    repo.commit(records(folder, suffix) | {"README.md": f"[Cans]({folder}/0001-cans{suffix})\n"})
    repo.git("mv", f"{folder}/0001-cans{suffix}", f"{folder}/0005-cans{suffix}")
    repo.commit()
    repo.text("fix", "--write")
    assert repo.read("README.md") == f"[Cans]({folder}/0005-cans{suffix})\n"


def test_the_engine_and_the_cache_follow_a_dot_folder(repo):
    engine = Engine(opened(repo.write({"a.md": "[Cans](.decisions/0001-cans.md)", ".decisions/todo.txt": ""})))
    prose = dict.fromkeys(records(".decisions"), "Only prose.")
    steps = [prose, records(".decisions"), {".gitignore": ".decisions"}, {".gitignore": ""}, {"a.md": ""}, prose]
    for files, count in zip(steps, [1, 3, 1, 3, 3, 1], strict=True):
        repo.write(files)
        after, fresh = engine.update(files.keys()), opened(repo, cache=False)
        assert len(fresh.vault.notes.paths) == count
        assert after.examined() == opened(repo).examined() == fresh.examined()


def test_buffers_in_a_dot_folder(vault):
    engine = Engine(opened(vault.write(records(".decisions", first="Accepted"))))
    buffers = {path: text.encode() for path, text in records(".decisions").items()}
    buffers |= {".decisions/0003-new.mdx": record("3. New").encode(), ".github/a.md": b""}
    snapshot = engine.edit(buffers)
    assert snapshot.vault.notes.paths == [*records(".decisions"), ".decisions/0003-new.mdx"]
    assert "fallen_premise" in [finding.code for finding in snapshot.findings(None)[0]]
    assert engine.edit(dict.fromkeys(buffers)).examined() == opened(vault).examined()


def test_typing_in_a_dot_folder_parses_no_other_note(vault, monkeypatch):
    engine, path = Engine(opened(vault.write(records(".decisions")))), ".decisions/0001-cans.md"
    engine.edit({path: record("1. Can").encode()})
    parse, parsed = parsing._parse, set()
    monkeypatch.setattr(parsing, "_parse", lambda content: parsed.add(content) or parse(content))
    engine.edit({path: record("1. Cans").encode()})
    assert parsed == {record("1. Cans").encode()}


def test_a_change_on_disk_is_not_lost_while_a_buffer_is_edited(vault, monkeypatch):
    monkeypatch.setattr("mindnet.sources.walk.SETTLING_NANOSECONDS", -(10**9))
    first, second = records(".decisions")
    engine = Engine(opened(vault.write(records(".decisions", first="Accepted"))))
    os.utime(vault.write({first: record("1. Cans", "Rejected")}).path / first, (1, 1))
    engine.edit({second: vault.read(second).encode()})
    assert engine.update([first]).examined() == opened(vault, cache=False).examined()


def test_links_find_mdx_and_markdown_notes(vault):
    links = "[[Soil#Clay]] [[deep/Rain]] [[Rain]] [a](Soil.mdx#clay) [b](Sun.html) [c](guide) [d](Soil.mdx#sand)"
    vault.write({"a.md": links, "Soil.mdx": "## Clay", "Rain.md": "", "deep/Rain.mdx": "", "Sun.markdown": ""})
    vault.write({"guide/README.markdown": ""})
    snapshot = opened(vault)
    assert [link.target for link in snapshot.vault.links.outgoing("a.md")] == [
        *("Soil.mdx", "deep/Rain.mdx", "Rain.md", "Soil.mdx", "Sun.markdown", "guide/README.markdown", "Soil.mdx")
    ]
    assert all(snapshot.vault.links.incoming(path) for path in snapshot.vault.notes.paths if path != "a.md")
    assert vault.codes() == ["broken_heading_link"]
    assert vault.json("sections", "Soil") == vault.json("sections", "Soil.mdx")


def test_a_record_names_an_mdx_record_by_its_address(vault):
    status = "Accepted\n\nSupersedes [the cans](0001-cans.mdx)"
    vault.write(records("adr", ".mdx", first="Accepted") | {"adr/0003-rota.mdx": record("3. Rota", status)})
    assert fallen(vault) == ["adr/0002-drip.mdx"]


def test_a_report_saved_as_markdown_stays_out_of_the_graph(vault):
    vault.write(records("adr")).text("list", "--format", "markdown", "--output", "Log.markdown")
    assert opened(vault).vault.is_excluded("Log.markdown")


def test_in_obsidian_mdx_is_an_attachment(vault):
    body = "based_on:: [[Soil.mdx#Clay]]\n\n[[Soil.mdx]]"
    vault.write(OBSIDIAN | {"a.md": note("decision", body), "Soil.mdx": "[[Gone]]"})
    assert read(vault) == ["a.md"]
    assert "broken_link" not in vault.codes()
    for command in (["doctor"], ["gaps"], ["links", "a"], ["export", "--format", "json"], ["impact", "a"], ["fix"]):
        vault.text(*command)
    assert Engine(opened(vault)).edit({"Soil.mdx": b""}).vault.notes.paths == ["a.md"]
    assert "in an Obsidian vault only .md files are notes" in vault.refusal("check", "Soil.mdx")


@pytest.mark.parametrize("command", ["check", "list", "gaps", "fix"])
@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["rst"], '"rst": found 2 .rst files, and mindnet reads only Markdown'),
        (["a.md", "rst"], '"rst": found 2 .rst files'),
        (["a.md", "b.adoc"], '"b.adoc": found 1 .adoc file,'),
        (["old"], "all its notes are excluded"),
        (["old/c.md"], "it is excluded"),
        ([".github"], "in dot folders, only collections"),
        ([".github/d.md"], "in dot folders, only collections"),
        (["node_modules"], "node_modules is no part"),
        (["bare"], "it holds no Markdown note"),
    ],
)
def test_a_path_in_which_nothing_was_read_is_an_error(vault, command, paths, cause):
    files = ["a.md", "b.adoc", "rst/1.rst", "rst/2.rst", "old/c.md", ".github/d.md", "node_modules/e.md", "bare/.keep"]
    vault.write(dict.fromkeys(files, "") | {".mindnet.yaml": "exclude: [old]"})
    assert cause in vault.refusal(command, *paths)


def test_a_hook_may_pass_notes_that_are_left_out_beside_others(vault):
    vault.write({"a.md": "", "t.md": note("decision", status="template"), ".github/d.md": ""})
    assert vault.run("check", "a.md", "t.md", ".github/d.md").code == 0


def test_a_folder_that_is_not_staged_is_an_error(repo):
    repo.commit({"a.md": ""})
    assert "git add" in repo.write(records("adr")).refusal("check", "--staged", "adr")


def test_a_vault_of_other_documents_is_an_error_and_an_empty_one_is_not(vault):
    assert vault.write({"logo.png": ""}).run("check").code == 0
    assert "found 1 .rst file" in vault.write({"adr/0001-cans.rst": ""}).refusal("check")
