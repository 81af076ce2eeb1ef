import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from records import record, sound_records
from repository import Repo
from ruamel.yaml import YAML
from support import PROJECT, note

OLD = {"Old.md": "causes:: [[Long gone]]\n", "Flood.md": "causes:: [[Wet]]\n", "Wet.md": "Wet.\n"}
NEW = {"New.md": "causes:: [[Nowhere]]\n"}
MANUAL = (PROJECT / "docs/ci.md").read_text(encoding="utf-8")


@pytest.fixture
def repo(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    repo.commit(OLD)
    return repo


def files(vault, *arguments):
    return [finding["evidence"]["file"] for finding in vault.findings(*arguments)]


def test_it_reports_and_fails_on_only_what_is_new(repo):
    assert (repo.run("check").code, repo.run("check", "--since", "HEAD").code) == (1, 0)
    assert "No new findings in 3 notes since HEAD\nNot shown: 1 that HEAD has too." in repo.text(
        "check", "--since=HEAD"
    )
    report = repo.write(NEW).json("check", "--since", "HEAD")
    assert [finding["evidence"]["file"] for finding in report["findings"]] == ["New.md"]
    assert report["since"] == {"ref": "HEAD", "commit": repo.git("rev-parse", "HEAD")}
    assert (report["summary"]["error"], report["summary"]["atRef"]) == (1, 1)


@pytest.mark.parametrize("output_format", ["text", "concise", "json", "sarif", "github", "gitlab"])
def test_every_format_has_only_what_is_new(repo, output_format):
    result = repo.write(NEW).run("check", "--since", "HEAD", "--format", output_format)
    assert (result.code, "Nowhere" in result.out, "Long gone" in result.out) == (1, True, False)


def test_an_unchanged_note_that_the_change_hurt_is_reported(repo):
    repo.git("mv", "Wet.md", "Damp.md")
    assert files(repo, "--since", "HEAD") == ["Flood.md"]


def test_three_dots_leave_out_what_the_other_branch_has_done_since(repo):
    repo.git("branch", "topic")
    repo.commit({"Long gone.md": "Written at last."})
    repo.git("switch", "topic")
    repo.commit(NEW)
    assert files(repo, "--since", "main") == ["New.md", "Old.md"]
    assert files(repo, "--since", "main...") == ["New.md"]


def test_paths_filters_and_totals_apply_to_what_is_new(repo):
    repo.write({"in/a.md": "causes:: [[b]]\n\npart of:: [[b]]", "b.md": "[[Gone]]\n\npart of:: [[a]]"})
    assert repo.codes("--since", "HEAD") == ["broken_link", "circular_reasoning"]
    assert repo.codes("--since", "HEAD", "--select", "broken_link") == ["broken_link"]
    for path, file in (("in", "in/a.md"), ("b.md", "b.md")):
        assert files(repo, path, "--since", "HEAD", "--ignore", "broken_link") == [file]
    assert repo.json("check", "--since", "HEAD", "--count-by", "code")["total"] == 2


def test_one_more_of_a_kind_is_new_though_the_ref_and_the_baseline_each_know_one(repo):
    repo.run("check", "--write-baseline")
    repo.commit()
    repo.write({"Old.md": f"{OLD['Old.md']}\nprevents:: [[Long gone]]\n\ncauses:: [[Long gone]] again\n"})
    assert len(files(repo, "--since", "HEAD")) == len(files(repo)) > 0
    repo.run("check", "--write-baseline")
    assert files(repo, "--since", "HEAD") == []


def test_a_smaller_knot_is_not_new_but_a_larger_one_is(repo):
    large = repo.commit({"a.md": "part of:: [[b]]", "b.md": "part of:: [[a]] [[c]]", "c.md": "part of:: [[b]]"})
    small = repo.commit({"c.md": "Cut."})
    assert repo.codes("--since", large) == []
    repo.git("checkout", large)
    assert repo.codes("--since", small) == ["circular_reasoning"]


def test_a_good_record_is_not_to_blame_for_what_old_ones_lack(repo):
    repo.commit(sound_records("d/") | {f"d/000{number}-x.md": record("X", consequences=None) for number in (4, 5)})
    assert "missing_section" not in repo.codes()
    assert repo.write({"d/0006-y.md": record("Y")}).codes().count("missing_section") == 2
    assert repo.codes("--since", "HEAD") == []
    repo.write({"d/0005-x.md": record("Z", consequences=None)})
    assert [found["evidence"]["file"] for found in repo.findings("--since", "HEAD")] == ["d/0005-x.md"]


def test_each_side_has_its_own_settings(repo):
    repo.commit({".mindnet.yaml": "exclude: [Old.md]"})
    assert files(repo.write({".mindnet.yaml": ""}), "--since", "HEAD") == ["Old.md"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mindnet.yaml", "exclude: ["),
        (".mindnet.yaml", "templateMatchingProfile: nope"),
        ("dictionary/chain_templates.yaml", "templates: 7"),
    ],
)
def test_where_the_refs_are_broken_todays_are_used(repo, path, text):
    repo.commit({path: text})
    (repo.path / path).unlink()
    report = repo.write(NEW).json("check", "--since", "HEAD")
    assert len(report["findings"]) == 1
    assert re.match(f"HEAD is read with today's settings.*{path}", *report["notices"])
    assert "today's settings" in repo.process("check", "--since=HEAD", "--format=gitlab").err


def test_a_vault_in_a_folder_may_be_absent_or_elsewhere_at_the_ref(repo):
    vault = repo.inside("notes").write(NEW)
    assert files(vault, "--since", "HEAD") == ["New.md"]
    repo.commit()
    repo.git("mv", "notes", "docs")
    assert files(repo.inside("docs"), "--since", "HEAD") == []


def test_a_link_out_of_the_vault_is_checked_against_each_sides_files(repo):
    repo.commit({"docs/a.md": "[Code](../src/a.py) and [more](/src/b.py)", "src/a.py": ""})
    vault = repo.inside("docs")
    assert files(vault, "--since", "HEAD") == []
    repo.move("src/a.py", "src/b.py")
    assert [finding["evidence"]["column"] for finding in vault.findings("--since", "HEAD")] == [1]
    assert [finding["evidence"]["column"] for finding in vault.findings("--staged")] == [25]


def test_what_git_ignores_is_never_new(repo):
    repo.commit({".gitignore": "private\n"})
    assert files(repo.write({"private/Diary.md": "causes:: [[Nowhere]]"}), "--since", "HEAD") == []


@pytest.mark.parametrize("ref", ["--since=--output=x", "--since=nope", "--since="])
def test_a_bad_ref_is_exit_2_and_writes_nothing(repo, ref):
    state = repo.state()
    assert re.search("looks like an option|knows no commit|is empty", repo.refusal("check", ref))
    assert repo.state() == state


@pytest.mark.parametrize("flag", ["--staged", "--since=HEAD"])
def test_it_needs_a_repository_and_writes_no_baseline(repo, vault, flag):
    assert "no git repository" in vault.write(OLD).refusal("check", flag)
    assert "--write-baseline" in repo.refusal("check", flag, "--write-baseline")


class TestStaged:
    def test_an_untracked_draft_blocks_nothing_and_serves_no_edge(self, repo):
        repo.write({"Draft.md": "causes:: [[Unwritten]]", "Nowhere.md": "Untracked"} | NEW).git("add", "New.md")
        assert files(repo) == ["Draft.md", "Old.md"]
        assert files(repo, "--staged") == ["New.md", "Old.md"]
        assert files(repo, "--staged", "--since", "HEAD") == ["New.md"]

    def test_the_staged_settings_and_baseline_count(self, repo):
        repo.run("check", "--write-baseline")
        assert (files(repo), files(repo, "--staged")) == ([], ["Old.md"])
        for broken in ("exclude: [", "templateMatchingProfile: nope"):
            assert files(repo.write({".mindnet.yaml": broken}), "--staged") == ["Old.md"]
        repo.git("add", ".mindnet.yaml")
        assert ".mindnet.yaml" in repo.write({".mindnet.yaml": ""}).refusal("check", "--staged")

    def test_the_first_commit_is_all_new(self, repo):
        first = Repo.new(repo.path.with_name("first"))
        first.write(NEW).git("add", "-A")
        assert files(first, "--staged", "--since", "HEAD") == ["New.md"]

    @pytest.mark.parametrize("is_linked", [False, True])
    @pytest.mark.parametrize("moves", [False, True])
    def test_the_manuals_hook_sees_what_each_kind_of_commit_holds(self, repo, is_linked, moves):
        hook = re.search(r"```sh\n(#!/bin/sh\n.*?)```", MANUAL, re.DOTALL)[1]
        repo.commit({"in/a.md": "A", "in/b.md": "B"})
        repo.write({".git/hooks/pre-commit": hook.replace("exec", "cd in; exec") if moves else hook})
        (repo.path / ".git/hooks/pre-commit").chmod(0o755)
        if is_linked:
            repo.git("worktree", "add", "../linked")
            repo = Repo(repo.path.with_name("linked"))
        repo.write({"in/a.md": "causes:: [[Nowhere]]", "in/b.md": "Edited"})
        assert "a.md:1:10: error dangling_target" in repo.attempt("commit", "-a", "-m", "All").stderr
        repo.git("add", "in/a.md")
        repo.git("commit", "-m", "One path", "in/b.md")
        assert repo.write({"in/a.md": "Mended, but not staged"}).attempt("commit", "-m", "Staged").returncode == 1

    def test_the_hook_for_pre_commit_is_a_command_that_works(self, repo):
        hooks = {hook["id"]: hook for hook in YAML(typ="safe").load(PROJECT / ".pre-commit-hooks.yaml")}
        (used,) = recipe(".pre-commit-config.yaml")["repos"][0]["hooks"]
        command = [*shlex.split(hooks[used["id"]]["entry"])[1:], *used["args"]]
        assert repo.write(NEW).run(*command) == (0, "", "")
        repo.git("add", "New.md")
        assert repo.run(*command).out.startswith("New.md:1:10: error")

    def test_both_recipes_stop_a_commit_that_leaves_a_superseded_record_accepted(self, repo):
        hooks = {hook["id"]: hook for hook in YAML(typ="safe").load(PROJECT / ".pre-commit-hooks.yaml")}
        assert all(hook["verbose"] for hook in hooks.values())
        (used,) = recipe(".pre-commit-config.yaml")["repos"][0]["hooks"]
        plain = re.search(r"#!/bin/sh\nexec (.*)", MANUAL)[1]
        repo.commit(sound_records("adr/"))
        repo.write({"adr/0004-tap.md": record("Tap", "Accepted. Supersedes ADR-2")}).git("add", "-A")
        for command in (shlex.split(hooks[used["id"]]["entry"]) + used["args"], shlex.split(plain)):
            done = repo.run(*command[1:])
            assert (done.code, "warning stale_status" in done.out) == (1, True)


class TestGitLab:
    def test_it_has_the_fields_that_gitlab_reads(self, repo):
        vault = repo.inside("docs").write(
            {"é a.md": "[[Gone]]\n[[Gone]]\n\ncauses:: [[Lost]]", "b.md": note("insight")}
        )
        entries = json.loads(vault.text("check", "--format", "gitlab"))
        assert [entry["severity"] for entry in entries] == ["minor", "info", "info", "major"]
        assert entries[2] | {"fingerprint": ""} == {
            "description": 'There is no note "Gone".',
            "check_name": "broken_link",
            "fingerprint": "",
            "severity": "info",
            "location": {"path": "docs/é a.md", "lines": {"begin": 2}},
        }
        fingerprints = {entry["fingerprint"] for entry in entries}
        moved = json.loads(vault.write({"é a.md": f"\n\n{vault.read('é a.md')}"}).text("check", "--format", "gitlab"))
        assert len(fingerprints) == 4
        assert {entry["fingerprint"] for entry in moved} == fingerprints

    def test_a_saved_report_stays_json_and_can_be_saved_again(self, repo):
        for since, count in (["--since=HEAD"], 0), ([], 1), (["--since=HEAD"], 0):
            repo.text("check", *since, "--format", "gitlab", "--output", "report.json")
            assert len(json.loads(repo.read("report.json"))) == count
        assert [path.name for path in repo.path.glob("report*")] == ["report.json"]


def recipe(name):
    return YAML(typ="safe").load(re.search(rf"```yaml\n# {name}\n(.*?)```", MANUAL, re.DOTALL)[1])


class TestRecipes:
    @pytest.fixture
    def commits(self, repo):
        """A branch that adds a finding, while main mends one and gains another."""
        base = repo.git("rev-parse", "HEAD")
        main = repo.commit({"Long gone.md": "Written.", "Main.md": "causes:: [[Elsewhere]]"})
        repo.git("switch", "-c", "topic", base)
        repo.commit(NEW)
        repo.git("switch", "-c", "merged", main)
        repo.git("merge", "--no-edit", "topic")
        return {"base": base, "main": main}

    def job(self, repo, branch, commands, variables):
        clone = repo.clone("clone")
        clone.git("switch", "--detach", f"origin/{branch}")
        script = "\n".join(command for command in commands if " install " not in command)
        return clone, clone.process("-ec", script, program=["bash"], env=variables)

    @pytest.mark.parametrize("branch", ["topic", "merged"])
    def test_github(self, repo, commits, tmp_path, branch):
        checkout, *steps = recipe(".github/workflows/vault.yml")["jobs"]["review"]["steps"]
        assert checkout["with"] == {"fetch-depth": 0}
        variables = {"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
        _, result = self.job(repo, branch, [step["run"] for step in steps], variables)
        assert (result.code, re.findall("::error file=(.*?),", result.out)) == (1, ["New.md"])
        assert "**Findings raised** (1)" in (tmp_path / "summary").read_text(encoding="utf-8")

    @pytest.mark.parametrize("branch", ["topic", "merged"])
    def test_gitlab(self, repo, commits, branch):
        job = recipe(".gitlab-ci.yml")["review"]
        variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": commits["base"]}
        variables["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = commits["main"] if branch == "merged" else ""
        clone, result = self.job(repo, branch, job["script"], variables)
        entries = json.loads(clone.read(job["artifacts"]["reports"]["codequality"]))
        assert (result.code, [entry["location"]["path"] for entry in entries]) == (1, ["New.md"])
        assert "**Findings raised** (1)" in clone.read(*job["artifacts"]["paths"])
