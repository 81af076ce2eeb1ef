from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.change_options import ChangeOptions
from mindnet.queries.plan_move import plan_move
from mindnet.writers.apply_change import apply_under_lock


def command(
    output: ChangeOptions,
    opener: options.VaultOptions,
    old: Annotated[str, typer.Argument(metavar="OLD", help="A path, or a name as a link would give it.")],
    new: Annotated[str | None, typer.Argument(metavar="[NEW]", help="A path, a folder, or a new name.")] = None,
    renumber: Annotated[bool, typer.Option("--renumber", help="Give a record the next free number.")] = False,
) -> None:
    """Move or rename a note, and rewrite the links.

    Renumbering a record also changes the number in its title and in the labels of links.

    \b
    Examples:
      mindnet mv "Seal the wall" "Seal the north wall"
      mindnet mv inbox/damp.md claims/
      mindnet mv docs/adr/0012-use-redis.md --renumber
    """
    result = apply_under_lock(
        opener.open(old), lambda graph: plan_move(graph.vault, old, new, renumber=renumber), dry_run=output.dry_run
    )
    output.emit(result)
