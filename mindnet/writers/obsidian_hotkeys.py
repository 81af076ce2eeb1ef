"""`mindnet hook`: builds the entries for Obsidian's Shell commands plugin, and writes them into its settings."""

import json
import re
import shlex
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from mindnet.model.errors import MindnetError
from mindnet.sources.disk import Disk, read_bytes
from mindnet.sources.obsidian_config import Obsidian
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import Edit, apply_edits
from mindnet.writers.atomic_write import write_file

PluginEntry: TypeAlias = dict[str, Any]
PLUGIN_FOLDER = "plugins/obsidian-shellcommands"
HOW_TO_GET_IT = 'In Obsidian, open Settings, Community plugins, Browse; install "Shell commands" and enable it.'
CANVAS_FILE = "mindnet-chain.canvas"
# The plugin runs nothing in a shell that it does not know, such as fish, so each entry names one.
_SHELLS = {"win32": "CMD.EXE", "darwin": "/bin/bash", "linux": "/bin/bash"}
_COMMAND_LINES = "platform_specific_commands"
_WORD = re.compile(r"""(?:'[^']*+'|"[^"]*+"|\\ |[^\s'"])++""")
_SCRIPT = re.compile(r"""['"]?(?:/|\w:|\\\\).*(?<=[/\\])mindnet(?:\.exe)?['"]?""", re.IGNORECASE)


class HotkeyCommand(NamedTuple):
    id: str
    alias: str
    arguments: tuple[str, ...]
    handler: str
    subcommand: str = "inspect-chains"


_AT_CARET = ("{{file_path:absolute}}", "--vault", "{{vault_path}}", "--line", "{{caret_position:line}}")
_ON_SAVE = HotkeyCommand(
    "mindnet004",
    "mindnet: verdict on save",
    ("{{event_file_path:absolute}}", "--vault", "{{vault_path}}", "--format", "verdict", "--only-notes"),
    "notification",
)
_COMMANDS = (
    HotkeyCommand("mindnet001", "mindnet: inspect chains here", _AT_CARET, "modal"),
    HotkeyCommand(
        "mindnet002", "mindnet: inspect chains here (decisioning)", (*_AT_CARET, "--profile", "decisioning"), "modal"
    ),
    HotkeyCommand(
        "mindnet003",
        "mindnet: open this chain as a canvas",
        (*_AT_CARET, "--output", f"{{{{vault_path}}}}/{CANVAS_FILE}"),
        "open-files",
    ),
    _ON_SAVE,
    HotkeyCommand("mindnet005", "mindnet: what rests on this", _AT_CARET, "modal", "impact"),
    HotkeyCommand("mindnet006", "mindnet: retire this", (_AT_CARET[0], "obsolete", *_AT_CARET[1:]), "modal", "mark"),
    HotkeyCommand("mindnet007", "mindnet: show this decision", _AT_CARET, "modal", "show"),
)
_SUBCOMMANDS = {command.subcommand for command in _COMMANDS}


class Hotkeys(NamedTuple):
    entries: list[PluginEntry]


def entries_for(program: list[str], platform: str, *, on_save: bool) -> list[PluginEntry]:
    """Returns mindnet's commands as entries for the Shell commands plugin. `on_save` adds the one that runs on save.

    `program` is the full command that starts mindnet, and `platform` is `sys.platform`.
    """
    return [_entry(command, program, platform) for command in _COMMANDS if on_save or command is not _ON_SAVE]


def is_ours(entry: PluginEntry) -> bool:
    return any(entry.get("id") == command.id for command in _COMMANDS)


def _command_line(program: list[str], command: HotkeyCommand, platform: str) -> str:
    arguments = (command.subcommand, *command.arguments)
    if platform == "win32":
        # The plugin escapes nothing for cmd.exe. For other shells it escapes each value, and quotes would break it.
        words = [f'"{program[0]}"', *program[1:], *(f'"{word}"' if "{{" in word else word for word in arguments)]
        return " ".join(words)
    return " ".join([shlex.join(program), *arguments])


def _entry(command: HotkeyCommand, program: list[str], platform: str) -> PluginEntry:
    line, on_save = _command_line(program, command, platform), command is _ON_SAVE
    return {
        "id": command.id,
        _COMMAND_LINES: {"default": line},
        "shells": {platform: _SHELLS[platform]} if platform in _SHELLS else {},
        "alias": command.alias,
        "icon": None,
        # A stray key must not change a note.
        "confirm_execution": command.subcommand == "mark",
        "ignore_error_codes": [],
        "input_contents": {"stdin": None},
        "output_handlers": {
            "stdout": {"handler": command.handler, "convert_ansi_code": False},
            "stderr": {"handler": "notification", "convert_ansi_code": True},
        },
        "output_wrappers": {"stdout": None, "stderr": None},
        "output_channel_order": "stdout-first",
        "output_handling_mode": "buffered",
        "execution_notification_mode": None,
        "events": {"file-content-modified": {"enabled": True}} if on_save else {},
        "debounce": {"executeEarly": False, "executeLate": True, "cooldownDuration": 3, "prolongCooldown": True}
        if on_save
        else None,
        "command_palette_availability": "disabled" if on_save else "enabled",
        "preactions": [],
        "variable_default_values": {},
    }


def _split_at_program(line: str) -> tuple[str, str, str]:
    """Splits a command line into the text before mindnet's path, that path, and the text after it.

    The last two are empty if the line has no such path.
    """
    found = list(_WORD.finditer(line))
    words = [word.group() for word in found]
    end = next((number for number, word in enumerate(words) if word in _SUBCOMMANDS), 0)
    is_module = end >= 4 and words[end - 3 : end] == ["-P", "-m", "mindnet"]
    if not is_module and not (end and _SCRIPT.fullmatch(words[end - 1])):
        return line, "", ""
    start, stop = found[end - (4 if is_module else 1)].start(), found[end - 1].end()
    return line[:start], line[start:stop], line[stop:]


def _with_new_program(entry: PluginEntry, fresh: PluginEntry, platform: str) -> PluginEntry:
    """Returns the entry with only the path to mindnet updated, in the command line that this platform runs.

    A platform's own line overrides the plugin's main field, which is the one that users see and edit. So the first
    platform to install takes the main field, and only later ones get a line of their own.
    """
    new = fresh[_COMMAND_LINES]["default"]
    _, program, arguments = _split_at_program(new)
    lines, shells = {"default": new} | entry.get(_COMMAND_LINES, {}), entry.get("shells", {})
    others = {*shells, *lines} - {"default", platform}
    if platform in lines:
        # Entries that 0.1.0 stored hold the line in both fields, where the copy would hide the user's edits.
        old = _split_at_program(lines["default"])[1] if others else _split_at_program(lines[platform])[1]
        if lines[platform] == old + arguments and others <= set(lines):
            del lines[platform]
    elif others and platform not in shells:
        lines[platform] = new
    key = platform if platform in lines else "default"
    before, old, after = _split_at_program(lines[key])
    if old:
        lines[key] = before + program + after
    return entry | {_COMMAND_LINES: lines, "shells": fresh["shells"] | shells}


class PluginSettings:
    """Reads and writes the Shell commands plugin's data.json, and adds or removes only mindnet's own entries."""

    def __init__(self, root: Path) -> None:
        settings = root / Obsidian(Disk(root)).folder
        if not (settings / PLUGIN_FOLDER).is_dir():
            raise MindnetError(f"The Shell commands plugin is not installed in {settings}. {HOW_TO_GET_IT}")
        self._root, self.file = root, settings / PLUGIN_FOLDER / "data.json"
        try:
            self._old = read_bytes(self.file) if self.file.exists() else None
            self._text, bad_line = decode(self._old or b"")
            if bad_line:
                raise Unreadable(f"line {bad_line} is not UTF-8")
            self._data = json.loads(self._text if self._text.strip() else "{}")
            # What Python reads as NaN or infinity could not be written back as JSON.
            json.dumps(self._data, indent=2, allow_nan=False)
        except (Unreadable, ValueError, RecursionError) as problem:
            raise MindnetError(f"{self.file} cannot be read, and is left alone: {problem}.") from problem
        commands = self._data.get("shell_commands", []) if isinstance(self._data, dict) else None
        if not isinstance(commands, list) or not all(isinstance(entry, dict) for entry in commands):
            raise MindnetError(
                f"{self.file} has no list of shell_commands. Update the plugin, and start Obsidian once."
            )
        self.entries: list[PluginEntry] = commands

    def with_ours(self, program: list[str], platform: str, *, on_save: bool) -> list[PluginEntry]:
        """Returns the entries after an install: missing ones are added, and existing ones keep the user's edits."""
        fresh = {entry["id"]: entry for entry in entries_for(program, platform, on_save=True)}
        entries = [
            _with_new_program(self._checked(entry), fresh[entry["id"]], platform) if is_ours(entry) else entry
            for entry in self.entries
        ]
        there = [entry.get("id") for entry in entries]
        return entries + [new for new in entries_for(program, platform, on_save=on_save) if new["id"] not in there]

    def without_ours(self) -> list[PluginEntry]:
        return [entry for entry in self.entries if not is_ours(entry)]

    def _checked(self, entry: PluginEntry) -> PluginEntry:
        for key in (_COMMAND_LINES, "shells"):
            texts = entry.get(key, {})
            if not isinstance(texts, dict) or not all(isinstance(text, str) for text in texts.values()):
                raise MindnetError(
                    f"{self.file} is left alone: {key} of the entry {entry['id']} is not an object of texts."
                    " Run mindnet hook uninstall, then install again."
                )
        return entry

    def save(self, entries: list[PluginEntry]) -> Path | None:
        """Writes the entries after backing up the old file. Returns the backup's path, or None if there was no file."""
        # The layout is the one that Obsidian writes.
        text = json.dumps(self._data | {"shell_commands": entries}, indent=2, ensure_ascii=False)
        text = text.encode(errors="backslashreplace").decode() + "\n" * self._text.endswith("\n")
        backup = None
        if self._old is not None:
            names = (self.file.with_name(f"data.json.mindnet-backup-{number}") for number in count(1))
            backup = next(name for name in names if not name.exists() or _has_content(name, self._old))
            if not backup.exists():
                write_file(backup, self._old, replacing=None, inside=self._root, permissions_of=self.file)
        data = apply_edits(self._old or b"", [Edit.replace(self._text, text, at=(1, 0))])
        write_file(self.file, data, replacing=self._old, inside=self._root)
        return backup


def _has_content(file: Path, data: bytes) -> bool:
    try:
        return read_bytes(file) == data
    except Unreadable:
        return False
