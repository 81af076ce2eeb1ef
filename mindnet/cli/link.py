from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.change_options import ChangeOptions
from mindnet.queries.link_and_mark import plan_link
from mindnet.writers.apply_change import apply_change


def command(
    output: ChangeOptions,
    opener: options.VaultOptions,
    source: Annotated[str, typer.Argument(metavar="FROM", help="The note, section or record that states the edge.")],
    edge_type: Annotated[str, typer.Argument(metavar="TYPE", help="An edge type, such as based_on or supersedes.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="The note, section or record that it leads to.")],
    remove: Annotated[bool, typer.Option("--remove", help="Remove the edge, from both notes.")] = False,
) -> None:
    """Add an edge, in the style that the note already has.

    It refuses an edge that would close a circle, contradict another edge, or break the schema.

    \b
    Examples:
      mindnet link "Seal the wall" based_on "The wall leaks"
      mindnet link ADR-12 depends_on ADR-7 --dry-run
      mindnet link "Review.md#Lessons" supports Plan --remove
    """
    snapshot = opener.open(source)
    change = plan_link(snapshot.graph, source, edge_type, target, remove=remove)
    output.emit(apply_change(snapshot, change, dry_run=output.dry_run))
