import os
import random
import shutil
import unicodedata

import pytest
from effort import effort
from repository import Repo

from mindnet.model.errors import MindnetError
from mindnet.sources.disk import Disk
from mindnet.sources.git.revisions import GitHistory
from mindnet.sources.source import content_id
from mindnet.text.decoding import Unreadable

DECOMPOSED = unicodedata.normalize("NFD", "Café")
NAMES = [
    "a",
    "b c",
    "Café",
    DECOMPOSED,
    'say "x"',
    "two\nlines",
    "tab\t",
    "-x",
    ":(top)*",
    ".dot",
    os.fsdecode(b"\xff"),
]
FOLDERS = [
    "",
    "vault/",
    "vault/",
    "vault/in/",
    f"vault/{DECOMPOSED}/",
    "vault/.obsidian/",
    "vault/node_modules/",
    "out/",
]
TARGETS = ["a.md", "../a.md", "in", "../out", "../out/a.md", "..", ".", "gone.md", "link.md", "../../beside", "a.md/x"]


def at(repo, ref="HEAD", **options):
    history = GitHistory(repo.path)
    return history.at(history.commit(ref), **options)


def content(source, path):
    try:
        return source.read(path)
    except Unreadable as problem:
        return str(problem)


def seen(source, probes=()):
    stamps, attachments, notices, _ = source.listing()
    paths = [*stamps, *attachments, *probes]
    answers = {p: (content(source, p), source.is_file(p), source.is_folder(p), source.names_in(p)) for p in paths}
    return sorted(stamps), sorted(attachments), notices, answers, {path: source.file_of(path) for path in paths}


def notes(source):
    return sorted(source.listing().stamps)


@pytest.mark.parametrize("seed", range(effort(6, 14)))
def test_a_ref_and_the_index_read_as_their_checkout_does(repo, seed):
    choose = random.Random(seed).choice
    Repo(repo.path.with_name("beside")).write({"far.md": "Far", "deep/er.md": "Deeper"})
    files = [f"{choose(FOLDERS)}{choose(NAMES)}{choose(['.md', '.md', '.MD', '.png'])}" for _ in range(25)]
    files += ["vault/a.md", "out/a.md", choose(["vault/in/.mindnet.yaml", "vault/in/.obsidian/app.json", "x"])]
    repo.write({path: choose([b"", b"one\n", b"two\r\n", b"\0\xff", os.fsencode(path)]) for path in files})
    links = {f"{choose(FOLDERS)}{choose(['link.md', 'link', 'other.md'])}": choose(TARGETS) for _ in range(6)}
    for name, target in (links | {"vault/absolute.md": repo.path / "out/a.md"}).items():
        repo.link(name, target)
    if seed % 2:
        shutil.rmtree(repo.path / "vault/.obsidian", ignore_errors=True)
    repo.commit()
    vault = repo.inside("vault")
    probes = ["", "in", "in/", "gone", "a.md/x", "..", "../.git", "../../beside/far.md"]
    probes += [f"../{path}" for path in (*files, *links)]
    expected = seen(Disk(vault.path), probes)
    shutil.rmtree(repo.path / "out")
    shutil.rmtree(vault.path)
    vault = repo.inside("vault").write({"a.md": "Edited", "new.md": "Untracked"})
    assert seen(at(vault), probes) == expected
    assert seen(GitHistory(vault.path).staged(), probes) == expected


@pytest.mark.parametrize("ending", [".md", ".png"])
def test_of_two_names_that_differ_only_in_stored_accents_the_same_one_is_read(repo, ending):
    repo.commit({f"{DECOMPOSED}/Café{ending}": "One", f"{DECOMPOSED}/{DECOMPOSED}{ending}": "Other"})
    for source in (Disk(repo.path), at(repo)):
        stamps, attachments, (notice,), _ = source.listing()
        assert [source.read(path) for path in (*stamps, *attachments)] == [b"Other"]
        assert "accents stored differently" in notice


def test_a_vault_that_was_not_there_yet_is_empty(repo):
    repo.commit({"README.md": "", "notes": "A file"})
    (repo.path / "notes").unlink()
    assert at(repo.inside("notes").write({"a.md": ""})).listing() == ({}, [], [], [])


def test_a_vault_is_found_where_it_was_before_its_folder_was_renamed(repo):
    repo.commit({"doc/adr/a.md": "A", "doc/adr/in/b.md": "B", "doc/other.md": ""})
    ids = {"a.md": content_id(b"edited"), "in/b.md": content_id(b"B")}
    assert notes(at(repo.inside("copy"), notes=ids)) == []
    repo.move("doc/adr", "decisions")
    assert notes(at(repo.inside("decisions"), notes=ids)) == ["a.md", "in/b.md"]


def test_before_the_first_commit_head_is_empty(repo):
    repo.write({"a.md": "A"}).git("add", "a.md")
    assert notes(at(repo)) == []
    assert notes(GitHistory(repo.path).staged()) == ["a.md"]


def test_a_note_that_is_only_announced_is_not_staged(repo):
    repo.commit({"empty.md": ""})
    repo.write({"draft.md": "Draft"}).git("add", "-N", "draft.md")
    assert notes(GitHistory(repo.path).staged()) == ["empty.md"]


def test_settings_for_git_diff_do_not_alter_what_is_staged(repo):
    repo.commit({"in/a.md": "A", "b.md": "A"})
    for setting in ("diff.relative=true", "diff.renames=copies", "color.ui=always", "core.abbrev=4"):
        repo.git("config", *setting.split("="))
    assert GitHistory(repo.inside("in").path).staged().read("../b.md") == b"A"


def test_a_conflict_is_named(repo):
    repo.commit({"a.md": "A"})
    repo.git("switch", "-c", "other")
    repo.commit({"a.md": "B"})
    repo.git("switch", "main")
    repo.commit({"a.md": "C"})
    repo.attempt("merge", "other")
    with pytest.raises(MindnetError, match=r"a\.md has a conflict"):
        GitHistory(repo.path).staged()
    assert at(repo, beside_disk=True).read("a.md") == b"C"


def test_a_linked_work_tree_has_its_own_head_and_index(repo):
    repo.commit({"a.md": "A"})
    repo.git("worktree", "add", "--detach", "../two\nlines")
    linked = Repo(repo.path.with_name("two\nlines"))
    linked.commit({"b.md": "B"})
    linked.write({"c.md": "C"}).git("add", "c.md")
    assert notes(at(linked)) == ["a.md", "b.md"]
    assert notes(GitHistory(linked.path).staged()) == ["a.md", "b.md", "c.md"]


def test_a_submodule_is_read_at_the_commit_that_the_ref_names(repo):
    inner = Repo.new(repo.path.with_name("inner"))
    inner.commit({"a.md": "Old"})
    repo.git("submodule", "add", inner.path.as_uri(), "shared")
    repo.commit()
    expected = seen(Disk(repo.path), ["shared"])
    repo.inside("shared").commit({"a.md": "New", "b.md": ""})
    assert seen(at(repo), ["shared"]) == expected
    without = repo.clone("without")
    assert seen(at(without), ["shared"]) == seen(Disk(without.path), ["shared"])


def test_a_submodule_that_lacks_its_commit_is_said_to(repo):
    Repo.new(repo.path / "shared").commit({"a.md": ""})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},shared")
    repo.git("commit", "-m", "Point elsewhere")
    assert at(repo).notices == ['The submodule "shared" lacks its commit at HEAD, so it counts as empty.']


def test_without_symbolic_links_a_link_is_a_file(repo):
    repo.link("link.md", "a.md")
    repo.commit({"a.md": "A"})
    clone = repo.clone("clone", "--config", "core.symlinks=false")
    assert seen(at(clone)) == seen(Disk(clone.path))
    assert notes(at(clone)) == ["a.md", "link.md"]


def test_what_git_ignores_is_the_same_beside_the_disk_and_absent_elsewhere(repo):
    repo.commit({".gitignore": ".obsidian\nprivate/\n*.draft.md\n", "a.md": "A"})
    repo.write({".obsidian/app.json": "{}", "private/b.md": "B", "new/c.draft.md": "C", "new/d.md": "D"})
    beside = at(repo, beside_disk=True)
    assert notes(beside) == ["a.md", "new/c.draft.md", "private/b.md"]
    assert beside.read(".obsidian/app.json") == b"{}"
    assert notes(at(repo)) == notes(GitHistory(repo.path).staged()) == ["a.md"]


def test_a_vault_that_git_ignores_has_nothing_to_compare_with(repo):
    repo.commit({".gitignore": "notes\n"})
    with pytest.raises(MindnetError, match="ignores the vault"):
        at(repo.inside("notes/deep").write({"a.md": ""}), beside_disk=True)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_what_a_sparse_checkout_leaves_out_was_not_deleted(repo, index):
    repo.commit({"in/a.md": "A", "out/deep/b.md": "B"})
    repo.git("sparse-checkout", "set", "--cone", index, "in")
    assert seen(at(repo, beside_disk=True), ["out"]) == seen(Disk(repo.path), ["out"])
    assert notes(GitHistory(repo.path).staged()) == ["in/a.md", "out/deep/b.md"]


def test_a_note_past_the_limit_is_refused_and_the_next_is_read(repo):
    repo.commit({"big.md": b"x" * 10_000_001, "small.md": "Small"})
    assert seen(at(repo)) == seen(Disk(repo.path))
    assert "larger than the limit" in content(at(repo), "big.md")


def test_a_repository_with_sha_256_is_read(repo):
    other = Repo.new(repo.path.with_name("other"), "--object-format=sha256")
    other.commit({"a.md": "A"})
    assert seen(at(other)) == seen(GitHistory(other.path).staged()) == seen(Disk(other.path))


def test_a_tree_with_names_that_no_checkout_has_stays_in_its_place(repo):
    blob = repo.git("hash-object", "-w", "--stdin", feed="A")
    inner = repo.git("mktree", feed=f"100644 blob {blob}\tout.md\n")
    tree = repo.git("mktree", feed=f"040000 tree {inner}\t..\n100644 blob {blob}\ta.md\n")
    source = at(repo, repo.git("commit-tree", "-m", "Odd", tree))
    assert notes(source) == ["a.md"]
    assert not source.is_file("../out.md")


def test_line_ends_do_not_alter_a_notes_id_unless_they_alter_its_text(repo):
    assert content_id(b"a\r\nb\r\n").hex() == repo.git("hash-object", "--stdin", feed="a\nb\n")
    assert content_id(b"a\r\r\nb") != content_id(b"a\r\nb")
    assert content_id("\u0a0d".encode("utf-16")) != content_id(b"\xff\xfe\n")


class TestVariables:
    def test_those_of_another_repository_are_passed_over(self, repo, monkeypatch):
        other = Repo.new(repo.path.with_name("other"))
        other.commit({"other.md": ""})
        repo.commit({"a.md": ""})
        monkeypatch.chdir(other.path)
        for name, path in {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index"}.items():
            monkeypatch.setenv(name, str(other.path / path))
        assert notes(at(repo)) == notes(GitHistory(repo.path).staged()) == ["a.md"]

    def test_a_repository_that_lies_apart_from_its_work_tree_is_found(self, repo, monkeypatch):
        repo.commit({"in/a.md": ""})
        repo.move(".git", "../apart.git")
        monkeypatch.chdir(repo.path)
        monkeypatch.setenv("GIT_DIR", "../apart.git")
        monkeypatch.setenv("GIT_WORK_TREE", ".")
        assert notes(at(repo.inside("in"))) == notes(GitHistory(repo.path / "in").staged()) == ["a.md"]


class TestRefs:
    @pytest.fixture
    def commits(self, repo):
        base = repo.commit({"a.md": "Base"})
        main = repo.commit({"a.md": "Main"})
        repo.git("tag", "-a", "-m", "Tag", "v1")
        repo.git("switch", "-c", "é/topic", base)
        return {"base": base, "main": main, "topic": repo.commit({"a.md": "Topic"})}

    @pytest.mark.parametrize(
        ("ref", "meant"),
        [
            ("main", "main"),
            ("v1", "main"),
            ("@", "topic"),
            ("HEAD~", "base"),
            ("main...", "base"),
            ("...main", "base"),
            ("main...é/topic", "base"),
            ("main^{/C..nge}", "main"),
        ],
    )
    def test_they_mean_what_they_do_in_git(self, repo, commits, ref, meant):
        assert GitHistory(repo.path).commit(ref).id == commits[meant]

    @pytest.mark.parametrize(
        ("ref", "cause"),
        [
            ("nope", 'knows no commit "nope"'),
            ("nope...", 'knows no commit "nope"'),
            ("^main", "knows no commit"),
            ("a\0b", "knows no commit"),
            ("main\nmain", "knows no commit"),
            ("HEAD~9", "knows no commit"),
            ("", "is empty"),
            ("--output=x", "looks like an option"),
            ("main...--all", "looks like an option"),
            ("main..HEAD", "is a range"),
            ("HEAD:a.md", "is no commit"),
            ("0" * 40, "is no commit"),
        ],
    )
    def test_a_bad_one_is_refused_with_the_cause(self, repo, commits, ref, cause):
        state = repo.state()
        with pytest.raises(MindnetError, match=cause):
            GitHistory(repo.path).commit(ref)
        assert repo.state() == state

    def test_histories_that_never_met_have_no_merge_base(self, repo, commits):
        repo.git("switch", "--orphan", "apart")
        repo.commit()
        with pytest.raises(MindnetError, match="no commit in common"):
            GitHistory(repo.path).commit("main...")

    def test_a_branch_that_only_the_remote_has_is_suggested(self, repo, commits):
        with pytest.raises(MindnetError, match='Did you mean "origin/main"'):
            GitHistory(repo.clone("clone").path).commit("main")

    @pytest.mark.parametrize("branches", ["--single-branch", "--no-single-branch"])
    def test_a_shallow_clone_is_told_a_command_that_works(self, repo, commits, branches):
        clone = repo.clone("clone", "--depth=1", branches)
        with pytest.raises(MindnetError, match="shallow") as refusal:
            GitHistory(clone.path).commit("origin/main...")
        command = str(refusal.value).partition("with: ")[2].partition("\n")[0]
        assert clone.process("-c", command, program=["sh"]).code == 0
        assert GitHistory(clone.path).commit("origin/main...").id == commits["base"]


def test_no_repository_is_said(repo):
    shutil.rmtree(repo.path / ".git")
    with pytest.raises(MindnetError, match="is in no git repository"):
        GitHistory(repo.path)


def test_no_git_is_said(repo, monkeypatch):
    monkeypatch.setenv("PATH", str(repo.path))
    with pytest.raises(MindnetError, match=r"^git cannot be run"):
        GitHistory(repo.path)
