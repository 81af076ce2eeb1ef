from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.queries.sections_and_links import Links, list_links


def command(
    output: Annotated[options.Output, options.output_options(Links)],
    opener: options.VaultOptions,
    note: Annotated[str | None, typer.Argument(metavar="[NOTE]", help="Default: every note.")] = None,
    incoming: Annotated[bool, typer.Option("--incoming", help="List other notes' links to this one.")] = False,
) -> None:
    """List links, with their types and targets.

    \b
    Examples:
      mindnet links note.md
      mindnet links note.md --incoming
      mindnet links --format json
    """
    snapshot = opener.open(note)
    found = list_links(snapshot, note, incoming=incoming)
    output.emit(found, snapshot)
