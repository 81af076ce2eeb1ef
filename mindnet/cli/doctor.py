from typing import Annotated

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.queries.doctor import Diagnosis
from mindnet.reports.renderers import render


def command(
    opener: options.VaultOptions,
    output_format: Annotated[str, options.format_option(Diagnosis)] = "text",
) -> None:
    """Say what mindnet sees, and what to do next.

    \b
    Example:
      mindnet doctor --vault ~/Notes
    """
    emit(render(Diagnosis(opener.open(), opener.dictionary), output_format))
