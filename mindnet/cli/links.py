from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.queries.sections_and_links import Links, list_links
from mindnet.reports.renderers import render


def command(
    note: Annotated[str | None, typer.Argument(metavar="[NOTE]", help="Default: every note.")] = None,
    incoming: Annotated[bool, typer.Option("--incoming", help="List other notes' links to this one.")] = False,
    output_format: Annotated[str | None, options.format_option(Links, with_output=True)] = None,
    output: options.OutputOption = None,
    force: options.ForceOption = False,
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
    no_cache: options.NoCacheOption = False,
) -> None:
    """List links, with their types and targets.

    \b
    Examples:
      mindnet links note.md
      mindnet links note.md --incoming
      mindnet links --format json
    """
    chosen = options.chosen_format(Links, output_format, output)
    snapshot = options.open_vault(vault, note, dictionary, no_cache)
    found = list_links(snapshot, note, incoming=incoming)
    emit(render(found, chosen), snapshot.vault.root, output, force=force)
