from datetime import date
from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.model.errors import MindnetError
from mindnet.queries.fix_plan import FixOptions, plan_fixes
from mindnet.reports.text.fix import fix_lines
from mindnet.writers.write_change import write_plan


def command(
    opener: options.VaultOptions,
    paths: options.PathsArgument = None,
    write: Annotated[
        bool, typer.Option("--write", help="Change the files. Without it, only the diff is shown.")
    ] = False,
    unsafe: Annotated[
        bool,
        typer.Option(
            "--unsafe",
            help="Also correct a typo, a link to an alias, a likely move, and a stale status.",
        ),
    ] = False,
    create_missing: Annotated[
        bool, typer.Option("--create-missing", help="Create the notes and headings that edges name.")
    ] = False,
    promote: Annotated[bool, typer.Option("--promote", help="Turn candidates into edges.")] = False,
) -> None:
    """Show fixes as a diff, or make them.

    Safe fixes quote links in properties, part merged callouts, and point links to a moved note at it.

    \b
    Examples:
      mindnet fix
      mindnet fix --unsafe --write
      mindnet fix note.md --create-missing --promote
    """
    snapshot = opener.open(paths)
    plan = plan_fixes(snapshot, FixOptions(paths or [], unsafe, create_missing, promote), date.today())
    if write:
        plan = write_plan(snapshot.vault, plan)
    emit(fix_lines(plan), snapshot.vault.root)
    if plan.failures:
        raise MindnetError("\n".join(plan.failures.values()))
