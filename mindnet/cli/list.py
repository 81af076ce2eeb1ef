from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import screen_width
from mindnet.queries.list_notes import NoteList, list_notes


def command(
    note_filter: options.FilterOptions,
    output: Annotated[options.Output, options.output_options(NoteList)],
    opener: options.VaultOptions,
    paths: options.PathsArgument = None,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only what holds all these words, the best match first.")
    ] = None,
    standing: Annotated[bool, typer.Option("--standing", help="Leave out what has fallen.")] = False,
) -> None:
    """List notes with their status: the decision log.

    \b
    Examples:
      mindnet list docs/adr
      mindnet list --search 'sign-in token' --standing
      mindnet list --where 'review < today'
      mindnet list --where 'type == decision' --output Decisions.md
    """
    snapshot = opener.open(paths)
    listing = list_notes(snapshot, paths or [], note_filter, search=search, standing=standing)
    output.emit(listing, snapshot, width=None if output.file else screen_width())
