from typing import Annotated

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.queries.doctor import Diagnosis, diagnose
from mindnet.reports.renderers import render


def command(
    output_format: Annotated[str, options.format_option(Diagnosis)] = "text",
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
    no_cache: options.NoCacheOption = False,
) -> None:
    """Say what mindnet sees, and what to do next.

    \b
    Example:
      mindnet doctor --vault ~/Notes
    """
    diagnosis = diagnose(options.open_vault(vault, None, dictionary, no_cache), dictionary)
    emit(render(diagnosis, output_format))
