from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.model.note import is_note
from mindnet.queries.show import ShownNode, show
from mindnet.sources.vault_root import is_file, marked_root, named_root, repository_of


def command(
    output: Annotated[options.Output, options.output_options(ShownNode)],
    opener: options.VaultOptions,
    name: Annotated[
        str, typer.Argument(metavar="NOTE|FILE[:LINE]", help="A note, a record's number, or any other text file.")
    ],
    section: options.SectionOption = None,
    line: options.LineOption = None,
    everything: options.AllItemsOption = False,
) -> None:
    """Show what was decided, why, and who relies on it.

    For a file that is no note, show the decisions that it cites.

    \b
    Examples:
      mindnet show ADR-12
      mindnet show "Journal.md#Close on Mondays" --format markdown
      mindnet show src/jobs.py:40
    """
    root = opener.root(name).path
    # The records that code cites lie elsewhere in its repository, seldom below the working folder.
    if _is_code_file(name) and not (named_root(opener.vault) or marked_root(root)):
        opener = opener._replace(vault=repository_of(root))
    snapshot = opener.open(name)
    shown = show(snapshot, name, section, line)
    output.emit(shown, snapshot, truncate=not everything, complete=everything)


def _is_code_file(name: str) -> bool:
    path = name.rstrip(":0123456789") if not is_file(name) else name
    return is_file(path) and not is_note(path)
