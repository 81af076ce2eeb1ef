import sys
from datetime import datetime
from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.queries.review.agenda import Agenda, AgendaOptions, build_agenda
from mindnet.reports.renderers import render


def command(
    opener: options.VaultOptions,
    paths: options.PathsArgument = None,
    where: options.WhereOption = None,
    today: Annotated[
        datetime | None,
        typer.Option("--today", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The day to take for today."),
    ] = None,
    output_format: Annotated[str | None, options.format_option(Agenda)] = None,
) -> None:
    """Answer what is open, one key at a time.

    It asks about premises that have fallen, dates that have come, and missing reasons and links, the most urgent
    first. Each answer is saved at once, and u takes it back. With --format, or without a terminal, it only prints
    the agenda.

    \b
    Examples:
      mindnet review
      mindnet review Decisions --where 'status == accepted'
      mindnet review --format json
    """
    today = today or datetime.now()
    chosen = AgendaOptions(paths or [], options.chosen_filter(where, today), today.date())
    root = opener.root(paths).path
    if output_format or not (sys.stdin.isatty() and sys.stdout.isatty()):
        emit(render(build_agenda(opener.open(paths), chosen), output_format), root)
        return
    from mindnet.review import walk

    emit(walk(root, lambda: opener.open(paths), chosen, opener.dictionary), root)
