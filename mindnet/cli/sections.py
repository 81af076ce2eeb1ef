from typing import Annotated

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.queries.sections_and_links import Sections, list_sections
from mindnet.reports.renderers import render


def command(
    opener: options.VaultOptions,
    note: options.NoteArgument,
    output_format: Annotated[str, options.format_option(Sections)] = "text",
) -> None:
    """List the numbers that --section takes.

    Each section is shown with the node that it belongs to, and that node's type.

    \b
    Example:
      mindnet sections note.md
    """
    snapshot = opener.open(note)
    emit(render(list_sections(snapshot, note), output_format), snapshot.vault.root)
