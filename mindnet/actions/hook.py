"""Entries for Obsidian's Shell commands plugin, and putting them into its settings."""

import json
import shlex
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from mindnet.files.edits import Edit, apply_edits
from mindnet.files.text import Unreadable, decode, read_bytes
from mindnet.files.writer import write_file
from mindnet.model.errors import MindnetError

Entry: TypeAlias = dict[str, Any]
PLUGIN_FOLDER = ".obsidian/plugins/obsidian-shellcommands"
HOW_TO_GET_IT = 'In Obsidian, open Settings, Community plugins, Browse; install "Shell commands" and enable it.'
CANVAS_FILE = "mindnet-chain.canvas"


class Command(NamedTuple):
    id: str
    alias: str
    arguments: tuple[str, ...]
    handler: str


_AT_CARET = ("{{file_path:absolute}}", "--vault", "{{vault_path}}", "--line", "{{caret_position:line}}")
_ON_SAVE = Command(
    "mindnet004",
    "mindnet: verdict on save",
    ("{{event_file_path:absolute}}", "--vault", "{{vault_path}}", "--format", "verdict", "--only-notes"),
    "notification",
)
_COMMANDS = (
    Command("mindnet001", "mindnet: inspect chains here", _AT_CARET, "modal"),
    Command(
        "mindnet002", "mindnet: inspect chains here (decisioning)", (*_AT_CARET, "--profile", "decisioning"), "modal"
    ),
    Command(
        "mindnet003",
        "mindnet: open this chain as a canvas",
        (*_AT_CARET, "--output", f"{{{{vault_path}}}}/{CANVAS_FILE}"),
        "open-files",
    ),
    _ON_SAVE,
)


def entries_for(program: list[str], platform: str, *, on_save: bool) -> list[Entry]:
    """`program` starts mindnet without the help of PATH. `platform` is as in `sys.platform`."""
    return [_entry(command, program, platform) for command in _COMMANDS if on_save or command is not _ON_SAVE]


def _command_line(program: list[str], arguments: tuple[str, ...], platform: str) -> str:
    if platform == "win32":
        # The plugin escapes nothing for cmd.exe. For other shells it escapes each value, and quotes would break it.
        words = [
            f'"{program[0]}"',
            *program[1:],
            "inspect-chains",
            *(f'"{word}"' if "{{" in word else word for word in arguments),
        ]
        return " ".join(words)
    return " ".join([shlex.join(program), "inspect-chains", *arguments])


def _entry(command: Command, program: list[str], platform: str) -> Entry:
    line, on_save = _command_line(program, command.arguments, platform), command is _ON_SAVE
    return {
        "id": command.id,
        "platform_specific_commands": {"default": line}
        | ({platform: line} if platform in ("win32", "darwin", "linux") else {}),
        "shells": {"win32": "CMD.EXE"} if platform == "win32" else {},
        "alias": command.alias,
        "icon": None,
        "confirm_execution": False,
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


class PluginSettings:
    """The plugin's data.json, of which mindnet changes only its own entries."""

    def __init__(self, root: Path) -> None:
        if not (root / PLUGIN_FOLDER).is_dir():
            raise MindnetError(f"The Shell commands plugin is not installed in {root}. {HOW_TO_GET_IT}")
        self.file = root / PLUGIN_FOLDER / "data.json"
        try:
            self._old = read_bytes(self.file) if self.file.exists() else None
            self._text, bad_line = decode(self._old or b"")
            if bad_line:
                raise Unreadable(f"line {bad_line} is not UTF-8")
            self._data = json.loads(self._text if self._text.strip() else "{}")
        except (Unreadable, ValueError) as problem:
            raise MindnetError(f"{self.file} cannot be read, and is left alone: {problem}.") from problem
        commands = self._data.get("shell_commands", []) if isinstance(self._data, dict) else None
        if not isinstance(commands, list) or not all(isinstance(entry, dict) for entry in commands):
            raise MindnetError(
                f"{self.file} has no list of shell_commands. Update the plugin, and start Obsidian once."
            )
        self.entries: list[Entry] = commands

    def with_ours(self, ours: list[Entry]) -> list[Entry]:
        """An entry that is there keeps what the user changed, and its command lines for other systems."""
        new = {entry["id"]: entry for entry in ours}
        entries = []
        for entry in self.entries:
            if fresh := new.pop(entry.get("id"), None):
                merged = {key: (entry.get(key) or {}) | fresh[key] for key in ("platform_specific_commands", "shells")}
                entry = entry | merged
            entries.append(entry)
        return [*entries, *new.values()]

    def without_ours(self) -> list[Entry]:
        return [entry for entry in self.entries if all(entry.get("id") != command.id for command in _COMMANDS)]

    def save(self, entries: list[Entry]) -> Path | None:
        """Returns the backup, if there was a file."""
        # The layout is the one that Obsidian writes.
        text = json.dumps(self._data | {"shell_commands": entries}, indent=2, ensure_ascii=False)
        text = text.encode(errors="backslashreplace").decode() + "\n" * self._text.endswith("\n")
        backup = None
        if self._old is not None:
            names = (self.file.with_name(f"data.json.mindnet-backup-{number}") for number in count(1))
            backup = next(name for name in names if not name.exists() or name.read_bytes() == self._old)
            if not backup.exists():
                write_file(backup, self._old, replacing=None, permissions_of=self.file)
        write_file(self.file, apply_edits(self._old or b"", [Edit(1, 0, self._text, text)]), replacing=self._old)
        return backup
