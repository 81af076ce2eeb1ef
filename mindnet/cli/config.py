from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.model.settings import SETTINGS_FILE
from mindnet.queries.show_settings import Configuration, show_settings
from mindnet.reports.renderers import render
from mindnet.reports.text.lines import line
from mindnet.sources.vault_root import find_root
from mindnet.writers.store_setting import store_setting

app = options.command_app("config")


@app.callback(invoke_without_command=True)
def config(
    context: typer.Context,
    output_format: Annotated[str, options.format_option(Configuration)] = "text",
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
) -> None:
    """Show each setting and its origin, or set one.

    \b
    Examples:
      mindnet config
      mindnet config set templateMatchingProfile decisioning
    """
    context.obj = (vault, dictionary)
    if context.invoked_subcommand is None:
        emit(render(show_settings(find_root(vault), dictionary), output_format))


@app.command("set")
def set_value(
    context: typer.Context,
    key: Annotated[str, typer.Argument(metavar="KEY", help="A name that mindnet config shows.")],
    values: Annotated[list[str], typer.Argument(metavar="VALUE...", help="One value, or several for a list.")],
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
) -> None:
    """Store a setting in .mindnet.yaml, and keep the rest of the file.

    \b
    Examples:
      mindnet config set templateMatchingProfile decisioning
      mindnet config set exclude "Archive" "*.excalidraw.md"
    """
    root = find_root(vault or context.obj[0]).path
    stored = store_setting(root, key, values, dictionary or context.obj[1])
    emit([line(f"{stored} is {', '.join(values)} in {root / SETTINGS_FILE}")])
