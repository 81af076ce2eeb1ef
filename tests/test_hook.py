"""The installed command lines, run as the Shell commands plugin runs them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import Folder, note

from mindnet.actions.hook import PLUGIN_FOLDER, entries_for

DATA = f"{PLUGIN_FOLDER}/data.json"
SETTINGS = json.dumps(
    {"settings_version": "0.23.0", "shell_commands": [{"id": "theirs0001", "alias": "é"}], "x": 1.5},
    indent=2,
    ensure_ascii=False,
)
NAME = """It's "5$" `x` & (Crème); $HOME.md"""


@pytest.fixture
def obsidian(tmp_path):
    files = {
        DATA: SETTINGS,
        NAME: note("insight", "## One\n## Two\ncauses:: [[d]]"),
        "d.md": note("decision"),
        "b.pdf": "",
    }
    return Folder(tmp_path / "My $vault's nötes").write(files)


def entries(folder):
    return json.loads(folder.read(DATA))["shell_commands"]


def press(folder, entry, shell, file):
    values = {"file_path:absolute": folder.path / file, "event_file_path:absolute": folder.path / file}
    values |= {"vault_path": folder.path, "caret_position:line": 6}
    line = re.sub(
        r"\{\{(.*?)\}\}",
        lambda variable: re.sub(r"\W", r"\\\g<0>", str(values[variable[1]]), flags=re.ASCII),
        entry["platform_specific_commands"][sys.platform],
    )
    environment = {"PATH": "/nonexistent", "MINDNET_CACHE_DIR": os.environ["MINDNET_CACHE_DIR"]}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([shell, "-c", line], cwd=folder.path, env=environment, **pipes) as process:
        return process.wait(60), process.stdout.read().decode(), process.stderr.read().decode()


@pytest.mark.parametrize("shell", [path for name in ("bash", "dash", "zsh") if (path := shutil.which(name))])
def test_the_installed_lines_work_through_a_real_shell(obsidian, tmp_path, shell):
    program = Folder(tmp_path / "my bin's").path / "mindnet"
    program.symlink_to(Path(sys.executable).with_name("mindnet"))
    assert obsidian.process("hook", "install", "--yes", "--on-save", program=[program]).code == 0
    _, here, decisioning, canvas, on_save = entries(obsidian)
    before = obsidian.contents()
    code, out, err = press(obsidian, here, shell, NAME)
    assert (code, err) == (0, "")
    assert f'{NAME}, section 2 "Two"' in out
    assert "Profile decisioning (--profile)" in press(obsidian, decisioning, shell, NAME)[1]
    assert re.fullmatch(r"Not whole: [^\n<>&]*\n", press(obsidian, on_save, shell, NAME)[1])
    assert press(obsidian, here, shell, "b.pdf") == (2, "", 'mindnet: "b.pdf" is not a Markdown note.\n')
    assert press(obsidian, on_save, shell, "b.pdf") == (0, "", "")
    assert obsidian.contents() == before
    code, out, err = press(obsidian, canvas, shell, NAME)
    assert NAME in [card.get("file") for card in json.loads(Path(out.strip()).read_bytes())["nodes"]]


def test_install_can_be_repeated_and_undone(obsidian):
    obsidian.text("hook", "install", "--yes")
    installed = obsidian.contents()
    assert installed[f"{DATA}.mindnet-backup-1"] == SETTINGS.encode()
    assert [entry["id"] for entry in entries(obsidian)] == ["theirs0001", "mindnet001", "mindnet002", "mindnet003"]
    obsidian.text("hook", "install", "--yes")
    assert obsidian.contents() == installed
    obsidian.text("hook", "uninstall", "--yes")
    assert obsidian.read(DATA) == SETTINGS


def test_install_keeps_the_users_changes_and_other_systems_lines(obsidian):
    (theirs, *_) = entries_for([r"C:\Program Files\mindnet.exe"], "win32", on_save=False)
    obsidian.write({DATA: json.dumps({"shell_commands": [theirs | {"alias": "Mine"}]})}).text(
        "hook", "install", "--yes"
    )
    first = entries(obsidian)[0]
    assert (first["alias"], first["shells"]) == ("Mine", {"win32": "CMD.EXE"})
    assert first["platform_specific_commands"]["win32"].startswith(
        r'"C:\Program Files\mindnet.exe" inspect-chains "{{file_path:absolute}}"'
    )
    assert " {{file_path:absolute}} " in first["platform_specific_commands"][sys.platform]


@pytest.mark.parametrize(("answer", "installs"), [(b"n\n", False), (b"y\n", True)])
def test_install_asks_on_a_terminal(obsidian, answer, installs):
    controller, terminal = os.openpty()
    os.write(controller, answer)
    result = obsidian.process("hook", "install", stdin=terminal)
    os.close(terminal)
    os.close(controller)
    assert "Close Obsidian first" in result.out
    assert (obsidian.read(DATA) != SETTINGS) == installs


def test_refusals_say_the_way_out(obsidian, vault):
    assert "--yes" in obsidian.process("hook", "install").err
    assert "Community plugins" in vault.refusal("hook", "install", "--yes")
    assert "left alone" in obsidian.write({DATA: "{broken"}).refusal("hook", "install", "--yes")
    assert obsidian.read(DATA) == "{broken"
    assert "{{caret_position:line}}" in vault.text("hook")
