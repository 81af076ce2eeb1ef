from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.queries.count_by import Totals
from mindnet.queries.gaps import GapsOptions, Worklist, find_gaps
from mindnet.reports.renderers import BRIEF_FORMATS

_SHOWN_AS_TEXT = 10


def command(
    note_filter: options.FilterOptions,
    output: Annotated[options.Output, options.output_options(Worklist)],
    opener: options.VaultOptions,
    paths: options.PathsArgument = None,
    profile: options.ProfileOption = None,
    template: options.TemplateOption = None,
    count_by: options.CountByOption = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            min=0,
            metavar="N",
            help=f"List the first N; 0 is all. Default: {_SHOWN_AS_TEXT} as text, else all.",
        ),
    ] = None,
    every_gap: Annotated[bool, typer.Option("--all", help="Also list the gaps that no note is asked about.")] = False,
    include_candidates: options.CandidatesOption = False,
) -> None:
    """List what to write next, most useful first.

    First come reasons that have fallen or are missing, then the note or edge that would complete the most chains.
    A note whose best chain is whole is asked nothing more; --all lists the rest.

    \b
    Examples:
      mindnet gaps
      mindnet gaps --where 'type == "decision"' --profile decisioning
      mindnet gaps --output "What to write next.md"
    """
    if count_by:
        options.require_format(Totals, output.format, "--count-by")
    is_brief = limit is None and not output.file and output.format in BRIEF_FORMATS
    most = _SHOWN_AS_TEXT if is_brief else limit or None
    snapshot = opener.open(paths)
    worklist = find_gaps(
        snapshot,
        GapsOptions(paths or [], profile, template, note_filter, count_by, include_candidates, most, every_gap),
    )
    output.emit(worklist.totals or worklist, snapshot, truncate=is_brief and not count_by)
