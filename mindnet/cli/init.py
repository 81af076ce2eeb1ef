from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.reports.text.init import init_lines, upgraded_lines
from mindnet.writers.init_dictionary import initialise
from mindnet.writers.upgrade_templates import upgrade_templates


def command(
    upgrade: Annotated[
        bool, typer.Option("--upgrade", help="Instead, make older copies of the built-in templates ask less.")
    ] = False,
    vault: options.VaultOption = None,
    no_cache: options.NoCacheOption = False,
) -> None:
    """Copy the dictionary into the vault for editing.

    The vocabulary gains the relation names that the vault and its Breadcrumbs settings use. No file is overwritten.

    --upgrade only adds keys to the templates file, and keeps your edits and comments.

    \b
    Examples:
      mindnet init --vault ~/Notes
      mindnet init --upgrade
    """
    snapshot = options.VaultOpener(vault, no_cache=no_cache).open()
    emit(upgraded_lines(*upgrade_templates(snapshot.vault)) if upgrade else init_lines(initialise(snapshot)))
