"""What counts as a citation, which files are searched, and when `cites_fallen` is raised."""

import os

import pytest
from records import record
from support import note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.records.citation_text import may_cite
from mindnet.sources.vault_root import find_root

RECORDS = {
    "adr/0001-cans.md": record("Cans", "Superseded by ADR-2"),
    "adr/0002-drip.md": record("Drip"),
    "adr/0003-rota.md": record("Rota"),
    "adr/0012-shed.md": record("Shed"),
}
LOG = "# Log\n\n## D-001 Pots\nStatus: Superseded by D-002\n\n## D-002 Beds\n\nRaise them.\n"


def stale(vault, *arguments):
    found = vault.findings("--select", "cites_fallen", *arguments)
    return [f"{finding['evidence']['file']}:{finding['evidence']['line']}" for finding in found]


def citing(vault, name):
    return [found["file"] for found in vault.json("show", name)["citedBy"]]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        *((text, [12]) for text in ("ADR 0012", "adr-12", "ADR12", "(ADR #12).", "ADR\u201112", "test_adr_12_x")),
        *((text, [12]) for text in ("adr/0012-shed.md#decision", "0012-shed.md", "../adr/0012", r"adr\0012-shed.md")),
        ("ADR 0003/0012", [3, 12]),
        ("ADRs 2, 3 and 12", [2, 3, 12]),
        ("ADR-3, 12 users", [3]),
        ("https://github.com/us/garden/blob/main/adr/0012-shed.md", [12]),
        ("[ADR-12](https://github.com/else/where/blob/main/adr/0012-shed.md)", []),
        *((text, []) for text in ("RFC 12", "decision 12", "ADR-120", "ADR-12a", "quadr-12", "other/0012-shed.md")),
        *((text, []) for text in ("Cosmos-SDK ADR-12", "upstream ADR-12")),
    ],
)
def test_how_code_cites_a_record(repo, text, numbers):
    repo.write(RECORDS | {"a.py": f"# See {text}\n"}).git("remote", "add", "origin", "git@github.com:us/garden.git")
    assert [int(found["node"][4:8]) for found in repo.json("show", "a.py")["cites"]] == numbers
    assert citing(repo, "0012") == ["a.py"] * (12 in numbers)
    assert may_cite(text) or not numbers


def test_plain_code_is_known_to_cite_nothing_by_its_text_alone():
    assert not may_cite('import os\nx1 = sha256(data.encode("UTF-8"))  # A 4 by 12 grid, HTTP 404, v1.2/3\n')


def test_a_shared_number_cites_neither_record_but_a_path_does(vault):
    vault.write(RECORDS | {"adr/0001-twin.md": record("Twin"), "a.py": "# ADR-1", "b.py": "# adr/0001-cans.md"})
    assert stale(vault) == ["b.py:1"]


def test_a_number_means_the_nearest_collection(vault):
    files = {f"{app}/{path}": text for app in ("web", "api") for path, text in RECORDS.items()}
    vault.write(files | {"web/a.py": "# ADR-3", "api/b.py": "# ADR-3", "c.py": "# ADR-3"})
    assert citing(vault, "web/adr/0003-rota.md") == ["web/a.py"]


@pytest.mark.parametrize(
    ("path", "text", "is_raised"),
    [
        ("a.py", "# ADR-1\n\n\n# ADR-2", False),
        ("a.py", "# ADR-1\n\n\n\n# ADR-2", True),
        ("a.py", "# ADR-1\n# is no longer in force", False),
        ("a.py", "# ADR-1\n\n# is no longer in force", True),
        ("a.py", "# This is used to water, see ADR-1", True),
        ("a.py", "# ADR-1  mindnet: ignore cites_fallen", False),
        ("a.py", "x = 'ADR-1'", True),
        ("tests/a.py", "x = 'ADR-1'", False),
        ("a_test.go", "x := 'a' // It's ADR-1, isn't it?", True),
        ("src/reports/a.py", "# ADR-1", True),
        ("Guide.md", "Follow ADR-1. The shed was removed.", True),
        ("Guide.md", "Follow ADR-1.\n\nThen ADR-1 was\nretired.", False),
        ("Guide.md", "Follow ADR-1.\n\nMuch later, [drip](adr/0002-drip.md).", False),
        ("Guide.md", "```\nADR-1\n```\n<!-- ADR-1 -->", False),
        ("Guide.md", note("guide", "Follow ADR-1.", status="deprecated"), False),
        ("Guide.md", note("task", "based_on:: [[0001-cans]]\n\nFollow ADR-1."), False),
        ("Guide.md", "[ADR-1](adr/0003-rota.md)", False),
        ("README.md", "Follow ADR-1.", True),
        (".claude/rules.md", "Follow ADR-1.", True),
        (".claude/rules.md", "Follow ADR-1.\n\n\n\n\nOr ADR-2.", False),
        *((path, "ADR-1", False) for path in ("adr/README.md", "CHANGELOG.md", "NEWS", "docs/release-notes.md")),
        *((path, "ADR-1", False) for path in ("a/2026-03-01-x.md", "plans/a.md", "vendor/a.go", "db/migrations/a.sql")),
        *((path, "ADR-1", False) for path in ("a.json", "a.csv", "yarn.lock", "template.md", "archived-roadmap.md")),
        *((path, "ADR-1", False) for path in ("log.md", "shed-review.md", "specs/004-shed/tasks.md")),
        ("docs/specs/shed.md", "ADR-1", True),
        ("a.py", "# The inverse of the original model, ADR-1", False),
    ],
)
def test_when_a_citation_is_worth_mending(repo, path, text, is_raised):
    assert stale(repo.write(RECORDS | {path: text})) == [f"{path}:1"] * is_raised


def test_the_records_of_an_archive_are_history(vault):
    files = RECORDS | {"adr/0003-rota.md": record("Rota", context="See ADR-1.")}
    vault.write({f"{folder}/{path}": text for path, text in files.items() for folder in ("plans", "_archive")})
    assert stale(vault) == ["plans/adr/0003-rota.md:9"]


def test_text_has_one_item_for_each_fallen_node(vault):
    vault.write(RECORDS | {"a.py": "# ADR-1\n# ADR-1", "Guide.md": "See ADR-1."})
    assert vault.text("check", "--select", "cites_fallen").startswith(
        'Fallen, and still cited\n  • info cites_fallen: 3 lines in 2 files cite "0001-cans", which is superseded.'
        ' Its place was taken by "0002-drip".\n    a.py:1, 2\n    Guide.md:1\n\n3 info in'
    )


def test_a_partly_superseded_record_may_be_cited(vault):
    partly = record("Cans", "Accepted. Partly superseded by ADR-2")
    assert stale(vault.write(RECORDS | {"adr/0001-cans.md": partly, "a.py": "# ADR-1"})) == []


def test_the_words_of_a_name_do_not_excuse_a_citation(vault):
    vault.write({"Legacy till.md": note("decision", status="rejected"), "Shop.md": "Use the [[Legacy till]]."})
    assert stale(vault) == ["Shop.md:1"]


def test_the_rows_of_an_index_are_spared_but_not_its_prose(vault):
    files = {f"{name}.md": note("decision") for name in "BCDE"} | {"A.md": note("decision", status="rejected")}
    vault.write(files | {"Home.md": "Follow [[A]].\n\n" + "".join(f"- [[{name}]]\n" for name in "ABCDE")})
    assert stale(vault) == ["Home.md:1"]


def test_each_entry_of_a_log_is_judged_alone(vault):
    log = f"{LOG}\n## D-003 Lids\n\nThey fit D-001.\n\n## D-004 Tags\n\nOn D-001, or D-002.\n"
    vault.write({"DECISIONS.md": log, "a.css": "/* D-1 */\n\n\n\ncolor: #D01;", "b.md": "[D-1](DECISIONS.md)"})
    assert stale(vault) == ["DECISIONS.md:12", "a.css:1", "b.md:1"]


def test_only_the_repositorys_own_text_files_are_read(repo, tmp_path, cache_folder):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.py").write_text("# ADR-1")
    skipped = {"built.py": "# ADR-1", "a.bin": b"\0 ADR-1", "huge.py": "# ADR-1\n" + "x" * 10**6, "not/a.py": "# ADR-1"}
    settings = {".gitignore": "built.py", ".mindnet.yaml": "exclude: [not]"}
    repo.commit(RECORDS | skipped | settings | {"moved/a.py": "", "pipe.py": "", "gone.py": "# ADR-1"})
    for name in ("moved/a.py", "pipe.py", "gone.py"):
        (repo.path / name).unlink()
    (repo.path / "moved").rmdir()
    os.mkfifo(repo.path / "pipe.py")
    repo.link("moved", tmp_path / "outside")
    repo.link("link.py", tmp_path / "outside/a.py")
    repo.write({"untracked.py": "# ADR-1 secret_word"})
    assert citing(repo, "0001") == ["untracked.py"]
    assert stale(repo) == ["untracked.py:1"]
    assert "leads out of the repository" in repo.refusal("show", "link.py")
    stored = [file.read_bytes() for file in cache_folder.rglob("*") if file.is_file()]
    assert stored
    assert not any(b"secret_word" in data for data in stored)


def test_no_code_is_read_without_records(repo, monkeypatch):
    monkeypatch.delattr("mindnet.sources.code_files.CodeFiles.paths")
    repo.write({"Old.md": note("decision", status="rejected"), "a.py": "# Old.md"})
    assert (stale(repo), citing(repo, "Old")) == ([], [])


def test_code_outside_the_vault_is_searched_and_named_for_each_reader(repo):
    repo.write({f"docs/{path}": text for path, text in RECORDS.items()} | {"src/a.py": "# ADR-1"})
    assert stale(repo, "--vault", "docs") == ["../src/a.py:1"]
    assert stale(repo, "--vault", "docs", "docs") == []
    for output_format in ("concise", "github", "gitlab", "sarif"):
        report = repo.text("check", "--vault", "docs", "--format", output_format)
        assert "src/a.py" in report
        assert "../src" not in report


def test_paths_filters_totals_and_severities_apply_to_code(vault):
    vault.write(RECORDS | {"src/a.py": "# ADR-1", "lib/b.py": "# ADR-1", "old/c.rst": ""})
    assert stale(vault, "src") == stale(vault, "src/a.py", "adr") == ["src/a.py:1"]
    assert stale(vault, "adr") == stale(vault, "--where", 'type == "decision"') == []
    assert "Nothing was read" in vault.refusal("check", "old")
    assert vault.json("check", "--select", "cites_fallen", "--count-by", "status")["total"] == 2
    assert vault.write({".mindnet.yaml": "severities: {cites_fallen: error}"}).run("check").code == 1
    assert stale(vault.write({".mindnet.yaml": "severities: {cites_fallen: off}"})) == []


def test_the_baseline_keeps_the_code_that_a_run_did_not_check(vault):
    vault.write(RECORDS | {"a.py": "# ADR-1"}).text("check", "--write-baseline")
    vault.text("check", "adr", "--write-baseline")
    assert stale(vault) == []
    vault.write({"a.py": ""}).text("check", "--write-baseline")
    assert "a.py" not in vault.read(".mindnet-baseline.json")


def test_since_shows_only_new_citations(repo):
    repo.commit(RECORDS | {"a.py": "# One, ADR-1\n# ADR-3\n", "b.py": "# Two, ADR-1\n", "c.py": "# Three, ADR-1\n"})
    repo.move("b.py", "lib/b.py")
    repo.write({"a.py": "# New, ADR-1\n# One, ADR-1\n# ADR-3\n", "c.py": "# Reworded, ADR-1\n"})
    assert stale(repo, "--since", "HEAD") == ["a.py:1"]
    assert stale(repo, "--since", "HEAD", "--staged") == []
    repo.git("add", "-A")
    assert stale(repo.write({"a.py": "# ADR-3"}), "--since", "HEAD", "--staged") == ["a.py:1"]
    repo.commit()
    repo.move("adr/0001-cans.md", "adr/0001-watering-cans.md")
    assert stale(repo.write({"adr/0003-rota.md": record("Rota", "Deprecated")}), "--since", "HEAD") == ["a.py:1"]


def test_the_engine_follows_a_fall_to_the_notes_that_cite_by_number(vault):
    others = {f"Other {number}.md": "" for number in range(9)}
    vault.write(RECORDS | others | {"DECISIONS.md": LOG, "A.md": "Follow ADR-3.", "B.md": "Follow D-1."})
    engine = Engine(open_snapshot(find_root(vault.path)))

    def after(files):
        snapshot = engine.edit({path: text.encode() for path, text in files.items()})
        return [found.file for found in snapshot.findings().reported if found.code == "cites_fallen"]

    assert after({}) == ["B.md"]
    assert after({"adr/0012-shed.md": record("Shed", "Accepted. Supersedes ADR-3")}) == ["A.md", "B.md"]
    assert after({"adr/0012-shed.md": record("Shed")}) == ["B.md"]
    assert after({"ADRs.md": "## D-1 Tin\n\n## D-9 Wood\n"}) == []
    assert after({"ADRs.md": "## D-8 Tin\n\n## D-9 Wood\n"}) == ["B.md"]
