import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.model.errors import MindnetError
from mindnet.reports.renderers import render
from mindnet.reports.text.hook import changed_lines
from mindnet.reports.text.lines import line
from mindnet.sources.vault_root import find_root
from mindnet.writers.obsidian_hotkeys import Hotkeys, PluginEntry, PluginSettings, entries_for, is_ours

app = options.command_app("hook")
OnSave = Annotated[bool, typer.Option("--on-save", help="Also show a one-line verdict whenever a note is saved.")]
Yes = Annotated[bool, typer.Option("--yes", help="Obsidian is closed; do not ask.")]


def _program() -> list[str]:
    """Returns the command that starts mindnet, with an absolute path, since the Obsidian plugin's PATH is short.

    Symbolic links are not resolved, because an upgrade may change their targets.
    """
    script = Path(os.path.abspath(sys.argv[0]))
    is_script = script.stem == "mindnet" and script.is_file() and os.access(script, os.X_OK)
    # -P keeps a folder in the vault from being imported in mindnet's place.
    return [str(script)] if is_script else [sys.executable, "-P", "-m", "mindnet"]


@app.callback(invoke_without_command=True)
def hook(
    context: typer.Context,
    on_save: OnSave = False,
    output_format: Annotated[str, options.format_option(Hotkeys)] = "text",
    vault: options.VaultOption = None,
) -> None:
    """Set up hotkeys in Obsidian.

    They run through the Shell commands plugin. On its own, this prints the steps and the plugin's entries.

    \b
    Examples:
      mindnet hook
      mindnet hook install --on-save
      mindnet hook uninstall
    """
    context.obj = (vault, on_save)
    if context.invoked_subcommand is None:
        entries = entries_for(_program(), sys.platform, on_save=on_save)
        emit(render(Hotkeys(entries), output_format))


@app.command()
def install(
    context: typer.Context, on_save: OnSave = False, yes: Yes = False, vault: options.VaultOption = None
) -> None:
    """Write the entries into the plugin's settings."""
    settings = PluginSettings(find_root(vault or context.obj[0]).path)
    _change(settings, settings.with_ours(_program(), sys.platform, on_save=on_save or context.obj[1]), yes)


@app.command()
def uninstall(context: typer.Context, yes: Yes = False, vault: options.VaultOption = None) -> None:
    """Take mindnet's entries out again."""
    settings = PluginSettings(find_root(vault or context.obj[0]).path)
    _change(settings, settings.without_ours(), yes)


def _change(settings: PluginSettings, entries: list[PluginEntry], yes: bool) -> None:
    installed = list(filter(is_ours, entries))
    if entries == settings.entries:
        emit([line("The entries are installed already." if installed else "There are no entries of mindnet's.")])
        return
    why = "Close Obsidian first: while it runs, the plugin would overwrite the change."
    if not yes and not (sys.stdin and sys.stdin.isatty()):
        raise MindnetError(f"{why} Then run this again with --yes.")
    if not yes and not typer.confirm(f"{why}\nIs it closed?"):
        raise MindnetError("Nothing was changed.")
    emit(changed_lines(settings.file, settings.save(entries), installed))
