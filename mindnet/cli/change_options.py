"""The options that `new`, `link`, `mark` and `mv` share."""

from typing import Annotated, NamedTuple

import typer

from mindnet.cli.options import format_option
from mindnet.cli.output import emit
from mindnet.queries.change_effects import ChangeResult
from mindnet.reports.renderers import render


class ChangeOutput(NamedTuple):
    """The `--dry-run` and `--format` options of a command that edits notes. `emit` prints the command's result."""

    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the diff, and write nothing.")] = False
    output_format: Annotated[str, format_option(ChangeResult)] = "text"

    def emit(self, result: ChangeResult) -> None:
        emit(render(result, self.output_format), result.after.vault.root)


ChangeOptions = Annotated[ChangeOutput, ChangeOutput]
