"""`mindnet agent install` and `uninstall`."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from hosts import PROJECT, REPLACED, Host, record
from ruamel.yaml import YAML
from support import MINDNET, Folder

SETTINGS, SKILL = ".claude/settings.json", ".claude/skills/mindnet/SKILL.md"
CODEX, SHARED_SKILL = ".codex/hooks.json", ".agents/skills/mindnet/SKILL.md"
OTHERS = {
    "permissions": {"allow": ["Bash(ls)"]},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make tidy && mindnet agent hook"}]}], "Other": 1},
    "naïve": "é",
}


def install(vault, *arguments):
    return vault.text("agent", "install", "--yes", *arguments)


def uninstall(vault, *arguments):
    return vault.text("agent", "uninstall", "--yes", *arguments)


def installed_command(vault):
    return json.loads(vault.read(SETTINGS))["hooks"]["Stop"][0]["hooks"][0]["command"]


@pytest.mark.parametrize(
    ("host", "files"),
    [("claude", {SETTINGS, SKILL}), ("codex", {CODEX, SHARED_SKILL}), ("cursor", {SETTINGS, SHARED_SKILL})],
)
def test_twice_is_once_and_uninstall_leaves_nothing(vault, host, files):
    assert '+    "SessionStart": [' in install(vault, "--host", host)
    written = vault.contents()
    assert written.keys() == files
    for local in (vault.path, sys.prefix, Path.home()):
        assert not any(f"{local}/".encode() in data for data in written.values())
    assert "Nothing to change" in install(vault, "--host", host)
    assert vault.contents() == written
    uninstall(vault)
    assert list(vault.path.iterdir()) == []


@pytest.mark.parametrize(
    ("indent", "line_end", "start", "end"), [(2, "\n", "", "\n"), (4, "\r\n", "\ufeff", "\n"), ("\t", "\n", "", "")]
)
def test_other_entries_stay_and_uninstall_restores_every_byte(vault, indent, line_end, start, end):
    text = (start + json.dumps(OTHERS, indent=indent, ensure_ascii=False) + end).replace("\n", line_end)
    install(vault.write({SETTINGS: text}))
    data = json.loads(vault.contents()[SETTINGS])
    assert [len(data["hooks"][event]) for event in ("SessionStart", "PostToolUse", "Stop")] == [1, 1, 2]
    assert data | {"hooks": OTHERS["hooks"]} == OTHERS
    uninstall(vault)
    assert vault.contents() == {SETTINGS: text.encode()}


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        "// note\n{}",
        '{"a": 1, "a": 2}',
        '{"a": 1e999}',
        '{"hooks": []}',
        '{"hooks": {"Stop": [1]}}',
        b"\xff{}",
    ],
)
def test_a_file_that_cannot_be_parsed_is_refused(vault, text):
    before = vault.write({SETTINGS: text}).contents()
    for verb in ("install", "uninstall"):
        assert "settings.json cannot be read, so nothing was changed" in vault.refusal("agent", verb, "--yes")
    assert vault.contents() == before


def test_the_users_edits_stay(vault):
    install(vault)
    settings = vault.read(SETTINGS).replace('"mindnet agent', '"uv run mindnet agent')
    before = vault.write({SETTINGS: settings, SKILL: vault.read(SKILL).replace("Never", "Do not")}).contents()
    assert "was edited" in install(vault)
    assert vault.contents() == before
    uninstall(vault)
    assert vault.contents() == {SKILL: before[SKILL]}


def test_a_skill_that_git_checked_out_with_crlf_is_not_edited(vault):
    install(vault)
    uninstall(vault.write({SKILL: vault.read(SKILL).replace("\n", "\r\n")}))
    assert vault.contents() == {}


@pytest.mark.parametrize(
    ("hosts", "left"),
    [
        (("claude", "cursor"), {SETTINGS, SHARED_SKILL}),
        (("cursor", "codex"), {CODEX, SHARED_SKILL}),
        (("claude", "codex"), {CODEX, SHARED_SKILL}),
    ],
)
def test_uninstalling_one_host_keeps_what_another_uses(vault, hosts, left):
    for host in hosts:
        install(vault, "--host", host)
    uninstall(vault, "--host", hosts[0])
    assert vault.contents().keys() == left


def test_a_link_out_of_the_project_is_refused(vault, tmp_path):
    outside = Folder(tmp_path / "outside")
    (vault.path / ".claude").symlink_to(outside.path)
    assert "outside" in vault.refusal("agent", "install", "--yes")
    assert outside.contents() == {}


def test_the_project_is_the_repository_unless_one_is_named(repo, vault):
    install(Folder(repo.path / "src"))
    install(repo, "--vault", vault.path)
    assert (repo.path / SKILL).read_bytes() == vault.contents()[SKILL]


def test_without_a_terminal_it_shows_the_diff_and_writes_nothing(vault):
    result = vault.run("agent", "install")
    assert (result.code, f"+++ b/{SETTINGS}" in result.out, "--yes" in result.err) == (2, True, True)
    assert vault.contents() == {}


@pytest.mark.parametrize(("answer", "files"), [("y", 2), ("", 0)])
def test_in_a_terminal_it_asks_after_the_diff(vault, answer, files):
    with pexpect.spawn(MINDNET[0], [*MINDNET[1:], "agent", "install"], cwd=vault.path, timeout=60) as terminal:
        terminal.expect("SessionStart(?s:.*)Make these changes")
        terminal.sendline(answer)
        terminal.expect(pexpect.EOF)
    assert len(vault.contents()) == files


@pytest.mark.parametrize("program", [None, "#!/bin/sh\nexit 2\n"], ids=["missing", "older"])
def test_the_hook_does_no_harm_without_this_mindnet(vault, tmp_path, program):
    install(vault)
    if program:
        (Folder(tmp_path / "bin").write({"mindnet": program}).path / "mindnet").chmod(0o755)
    environment = {"PATH": str(tmp_path / "bin")}
    result = subprocess.run(installed_command(vault), shell=True, env=environment, input=b"{}", capture_output=True)
    assert (result.returncode, result.stdout) == (0, b"")


def test_the_installed_command_answers_an_event(vault):
    install(vault.write(PROJECT))
    event = json.dumps(Host(vault).start().event("Stop"))
    vault.write(REPLACED)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output = subprocess.check_output(installed_command(vault), shell=True, env=environment, input=event, text=True)
    assert json.loads(output)["decision"] == "block"


def test_the_skill_has_its_properties_and_its_examples_run(vault):
    install(vault.write(PROJECT))
    _, properties, body = vault.read(SKILL).split("---\n", 2)
    assert YAML(typ="safe").load(properties).keys() == {"name", "description"}
    vault.write({"src/cache.py": "# ADR-1\n"})
    numbers = {"ADR-12": "ADR-1", "ADR-7": "ADR-2", "ADR-9": "ADR-2", "ADR-15": "ADR-3"}
    examples = [shlex.split(line, comments=True)[1:] for line in re.findall(r"^mindnet .*", body, re.MULTILINE)]
    assert {example[0] for example in examples} == {"list", "show", "new", "link", "mark"}
    vault.text("link", "ADR-2", "depends_on", "ADR-1", "--remove")
    for example in examples:
        vault.text(*(numbers.get(word, word) for word in example))
    assert vault.json("show", "ADR-1")["fallen"]


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_the_numbers_in_the_skills_examples_cite_no_record(repo, host):
    install(repo.write(PROJECT | {"doc/adr/0012-well.md": record(12, "Dig a well")}), "--host", host)
    assert "ADR-12" in repo.read(SKILL if host == "claude" else SHARED_SKILL)
    assert repo.json("show", "ADR-12")["citedBy"] == []
