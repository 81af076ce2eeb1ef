"""The installed command lines, run as the Shell commands plugin runs them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from effort import effort
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import PROJECT, Folder, note

from mindnet.writers.obsidian_hotkeys import PLUGIN_FOLDER, PluginSettings

DATA = f".obsidian/{PLUGIN_FOLDER}/data.json"
LINES = "platform_specific_commands"
RELEASED = (PROJECT / "tests/released/shell-commands.json").read_text()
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


def line_run(entry, platform=sys.platform):
    return entry[LINES].get(platform, entry[LINES]["default"])


def install(folder, program, platform="linux"):
    plugin = PluginSettings(folder.path)
    plugin.save(plugin.with_ours(program, platform, on_save=False))
    return [entry for entry in entries(folder) if entry["id"].startswith("mindnet")]


def edit_first(folder, field, change):
    first, *rest = entries(folder)
    first[LINES][field] = change(first[LINES][field])
    folder.write({DATA: json.dumps({"shell_commands": [first, *rest]})})


def press(folder, entry, shell, file):
    values = {"file_path:absolute": folder.path / file, "event_file_path:absolute": folder.path / file}
    values |= {"vault_path": folder.path, "caret_position:line": 6}
    line = re.sub(
        r"\{\{(.*?)\}\}",
        lambda variable: re.sub(r"\W", r"\\\g<0>", str(values[variable[1]]), flags=re.ASCII),
        line_run(entry),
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
    _, here, decisioning, canvas, on_save, impact, retire, show = entries(obsidian)
    assert here["shells"] == {sys.platform: "/bin/bash"}
    before = obsidian.contents()
    code, out, err = press(obsidian, here, shell, NAME)
    assert (code, err) == (0, "")
    assert f'{NAME}, section 2 "Two"' in out
    assert "Profile decisioning (--profile)" in press(obsidian, decisioning, shell, NAME)[1]
    assert re.fullmatch(r"Not whole: [^\n<>&]*\n", press(obsidian, on_save, shell, NAME)[1])
    assert press(obsidian, here, shell, "b.pdf") == (2, "", 'mindnet: "b.pdf" is not a Markdown note.\n')
    assert press(obsidian, on_save, shell, "b.pdf") == (0, "", "")
    assert press(obsidian, impact, shell, NAME)[1].startswith(f'1 node rests on "{NAME[:-3]}".')
    assert "What rests on it\n  d · d.md" in press(obsidian, show, shell, NAME)[1]
    assert obsidian.contents() == before
    code, out, err = press(obsidian, canvas, shell, NAME)
    assert NAME in [card.get("file") for card in json.loads(Path(out.strip()).read_bytes())["nodes"]]
    assert [entry["confirm_execution"] for entry in (here, retire)] == [False, True]
    code, out, err = press(obsidian, retire, shell, NAME)
    assert (code, err) == (0, "")
    assert f'1 node rests on "{NAME[:-3]}".' in out
    assert obsidian.read(NAME) == before[NAME].decode().replace("insight\n", "insight\nstatus: obsolete\n")


def test_install_can_be_repeated_and_undone(obsidian):
    obsidian.text("hook", "install", "--yes")
    installed = obsidian.contents()
    assert installed[f"{DATA}.mindnet-backup-1"] == SETTINGS.encode()
    assert [entry["id"] for entry in entries(obsidian)] == ["theirs0001", *(f"mindnet00{n}" for n in "123567")]
    obsidian.text("hook", "install", "--yes")
    assert obsidian.contents() == installed
    obsidian.text("hook", "uninstall", "--yes")
    assert obsidian.read(DATA) == SETTINGS


def test_systems_that_share_a_vault_keep_their_own_lines(obsidian):
    install(obsidian, [r"C:\Program Files\mindnet.exe"], "win32")
    install(obsidian, ["/old/mindnet"])
    install(obsidian, [r"D:\My tools\mindnet.exe"], "win32")
    first, *_ = install(obsidian, ["/new/mindnet"])
    assert first["shells"] == {"win32": "CMD.EXE", "linux": "/bin/bash"}
    assert first[LINES].keys() == {"default", "linux"}
    assert line_run(first, "win32").startswith(r'"D:\My tools\mindnet.exe" inspect-chains "{{file_path:absolute}}"')
    assert line_run(first, "linux").startswith("/new/mindnet inspect-chains {{file_path:absolute}} ")


def test_released_entries_become_what_a_new_install_writes(obsidian, vault):
    vault.write({DATA: RELEASED}).text("hook", "install", "--yes")
    obsidian.text("hook", "install", "--yes", "--on-save")
    assert entries(vault) == entries(obsidian)[1:]
    assert [list(entry[LINES]) for entry in entries(vault)] == [["default"]] * 7


@pytest.mark.parametrize(("is_released", "field"), [(True, "default"), (True, "linux"), (False, "default")])
def test_an_edited_line_is_the_one_that_runs_and_only_its_path_changes(vault, is_released, field):
    vault.write({DATA: RELEASED if is_released else "{}"})
    if not is_released:
        install(vault, ["/it's/python", "-P", "-m", "mindnet"])
    edit_first(vault, field, lambda line: f"flatpak-spawn --host {line} --profile 'my own'")
    for _ in range(2):
        assert line_run(install(vault, ["/new bin/mindnet"])[0], "linux") == (
            "flatpak-spawn --host '/new bin/mindnet' inspect-chains {{file_path:absolute}} --vault {{vault_path}}"
            " --line {{caret_position:line}} --profile 'my own'"
        )


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_the_impact_entry_follows_mindnet_when_it_moves(vault, platform):
    install(vault.write({DATA: "{}"}), ["/my impact study/mindnet"], platform)
    line = line_run(install(vault, ["/new/mindnet"], platform)[3], platform)
    assert line.replace('"', "").startswith("/new/mindnet impact {{file_path:absolute}} ")


def test_the_users_own_program_shell_and_name_stay(vault):
    mine = {"id": "mindnet001", "alias": "Mine", LINES: {"default": "uvx mindnet inspect-chains x"}}
    mine["shells"] = {"linux": "/bin/zsh"}
    assert install(vault.write({DATA: json.dumps({"shell_commands": [mine]})}), ["/new/mindnet"])[0] == mine


def test_install_uses_the_config_folder_that_obsidian_does(vault):
    data = DATA.replace(".obsidian", ".obsidian-work", 1)
    vault.write({data: "{}", ".obsidian-work/app.json": "{}", ".obsidian-work/workspace.json": "{}"})
    vault.text("hook", "install", "--yes", "--vault", ".")
    assert "mindnet001" in vault.read(data)
    assert not (vault.path / ".obsidian").exists()


def test_install_follows_no_link_out_of_the_vault(obsidian, vault):
    (vault.path / ".obsidian").symlink_to(obsidian.path / ".obsidian")
    before = obsidian.contents()
    assert "outside the vault" in vault.refusal("hook", "install", "--yes")
    assert obsidian.contents() == before


WORDS = st.sampled_from(["default", "linux", "win32", "", "'", "/a/mindnet inspect-chains", "inspect-chains", "\ud800"])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=4,
)
ODD_ENTRY = st.fixed_dictionaries(
    {"id": st.sampled_from(["mindnet001", "mindnet004"]) | ANY_JSON},
    optional=dict.fromkeys([LINES, "shells", "alias"], st.dictionaries(WORDS, WORDS) | ANY_JSON),
)


@settings(max_examples=effort(60, 200))
@given((ANY_JSON | st.fixed_dictionaries({"shell_commands": st.lists(ODD_ENTRY, max_size=3)})).map(json.dumps))
@example('{"shell_commands": [{"id": []}]}')
@example('{"x": 1e999}')
@example("[" * 100_000)
def test_odd_settings_are_refused_untouched_or_stay_json(text):
    with tempfile.TemporaryDirectory() as folder:
        vault = Folder(folder).write({DATA: text})
        for command in ("install", "uninstall"):
            before = vault.contents()
            result = vault.run("hook", command, "--yes")
            if result.code:
                assert "data.json" in result.err
                assert vault.contents() == before
            else:
                json.loads(vault.read(DATA), parse_constant=pytest.fail)
                assert ("mindnet002" in vault.read(DATA)) == (command == "install")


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
