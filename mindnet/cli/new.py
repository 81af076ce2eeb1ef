from datetime import date
from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.change_options import ChangeOptions
from mindnet.queries.plan_new import NewRequest, plan_new
from mindnet.writers.apply_change import apply_under_lock


def command(
    output: ChangeOptions,
    opener: options.VaultOptions,
    title: Annotated[str, typer.Argument(metavar="TITLE", help="Any text. The file's name is made from it.")],
    place: Annotated[
        str | None,
        typer.Option("--in", metavar="PLACE", help="A folder or a log. Default: the only collection or log."),
    ] = None,
    node_type: Annotated[
        str | None, typer.Option("--type", metavar="TYPE", help="Such as claim or experience. Default: decision.")
    ] = None,
    status: Annotated[
        str | None, typer.Option("--status", metavar="STATUS", help="Default: proposed for a record, none for a note.")
    ] = None,
    supersedes: Annotated[
        list[str] | None, typer.Option("--supersedes", metavar="NOTE", help="What it replaces. Can be repeated.")
    ] = None,
    based_on: Annotated[
        list[str] | None, typer.Option("--based-on", metavar="NOTE", help="What it rests on. Can be repeated.")
    ] = None,
) -> None:
    """Create a decision record, a log's entry, or a typed note.

    A record follows its collection's template and file names, takes the next number that is free on every branch, and
    joins the index.

    \b
    Examples:
      mindnet new "Use Redis for sessions"
      mindnet new "Use Valkey" --supersedes ADR-12 --status accepted
      mindnet new "The wall is dry" --type claim --based-on "Moisture reading"
    """
    request = NewRequest(title, place, node_type, status, supersedes or (), based_on or ())
    snapshot = opener.open()
    result = apply_under_lock(snapshot, lambda graph: plan_new(graph, request, date.today()), dry_run=output.dry_run)
    output.emit(result)
