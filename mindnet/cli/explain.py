from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.queries.explain import Glossary, Manual, look_up
from mindnet.reports.renderers import render
from mindnet.sources.vault_root import find_root


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="A code, template, profile, edge type or node type. Default: list them."),
    ] = None,
    output_format: Annotated[str, options.format_option(Manual)] = "text",
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
) -> None:
    """Say what a finding or a name means.

    Names come from the vault's dictionary, and outside a vault from the built-in one.

    \b
    Examples:
      mindnet explain missing_slot
      mindnet explain based_on
      mindnet explain decision_rationale
    """
    emit(render(look_up(name, lambda: Glossary(find_root(vault), dictionary)), output_format))
