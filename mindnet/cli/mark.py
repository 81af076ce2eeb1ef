from datetime import date
from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.change_options import ChangeOptions
from mindnet.queries.change_effects import with_impacts
from mindnet.queries.link_and_mark import plan_mark
from mindnet.writers.apply_change import apply_change


def command(
    output: ChangeOptions,
    opener: options.VaultOptions,
    note: options.NoteArgument,
    status: Annotated[str, typer.Argument(metavar="STATUS", help="Such as accepted, superseded or refuted.")],
    by: Annotated[
        str | None, typer.Option("--by", metavar="NOTE", help="The successor. Both notes will say so.")
    ] = None,
    section: options.SectionOption = None,
    line: options.LineOption = None,
) -> None:
    """Set a status, where and how the note states it.

    It updates the index of a record, and shows what rests on a note that falls. Accepting a proposal also marks what
    it supersedes.

    \b
    Examples:
      mindnet mark "The wall is dry" refuted
      mindnet mark ADR-4 superseded --by ADR-15
      mindnet mark ADR-15 accepted --dry-run
    """
    snapshot = opener.open(note)
    change = plan_mark(snapshot.graph, note, status, by=by, today=date.today(), section=section, line=line)
    output.emit(with_impacts(apply_change(snapshot, change, dry_run=output.dry_run)))
