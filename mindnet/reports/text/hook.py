"""The text reports of `hook`: the set-up steps, and what was installed or removed."""

from pathlib import Path

from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, verbatim
from mindnet.writers.obsidian_hotkeys import HOW_TO_GET_IT, Hotkeys, PluginEntry

_HANDLERS = {"modal": "Ask after execution", "open-files": "Open files", "notification": "Notification balloon"}
_HOTKEY = 'Open Obsidian. In Settings, Hotkeys, search for "mindnet" and choose your keys.'


def setup_lines(hotkeys: Hotkeys, _: RenderOptions) -> list[Line]:
    steps = (HOW_TO_GET_IT, "Close Obsidian, and run in your vault: mindnet hook install", _HOTKEY)
    lines = [line(Styled("Run mindnet from Obsidian with a hotkey", "bold"))]
    lines += [line(step, lead=f"{number}. ") for number, step in enumerate(steps, 1)]
    lines += heading("In place of step 2, you can add these in the plugin's settings:")
    lines.append(line(dim("If your shell is fish or nushell, choose Bash as each one's shell.")))
    for entry in hotkeys.entries:
        handler = _HANDLERS[entry["output_handlers"]["stdout"]["handler"]]
        event = "; event: File content modified" if entry["events"] else ""
        lines += [BLANK, line(entry["alias"], dim(f" (output for stdout: {handler}{event})"))]
        lines.append(verbatim(entry["platform_specific_commands"]["default"], "green", "  "))
    return lines


def changed_lines(file: Path, backup: Path | None, installed: list[PluginEntry]) -> list[Line]:
    lines = [line(f"Wrote to {file}:" if installed else f"Removed mindnet's entries from {file}.")]
    lines += [line(str(entry.get("alias") or entry["id"]), lead="  ") for entry in installed]
    lines += [line(dim(f"The file as it was is beside it, as {backup.name}."))] if backup else []
    return [*lines, line(_HOTKEY)] if installed else lines
