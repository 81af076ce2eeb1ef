from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.engine.snapshot import RunOptions
from mindnet.queries.check import chosen_codes
from mindnet.queries.diff import Diff, commits_named, diff_vault
from mindnet.sources.disk import Disk
from mindnet.sources.git.revisions import GitHistory
from mindnet.sources.source import Source


def command(
    output: Annotated[options.Output, options.output_options(Diff)],
    opener: options.VaultOptions,
    first: Annotated[str, typer.Argument(metavar="REF", help="The earlier state. main... is the merge base.")],
    second: Annotated[
        str | None, typer.Argument(metavar="[REF]", help="The later one. Default: the work tree.")
    ] = None,
    profile: options.ProfileOption = None,
    ignore: Annotated[
        list[str] | None, typer.Option("--ignore", metavar="CODES", help="Leave findings with these codes out.")
    ] = None,
    include_candidates: options.CandidatesOption = False,
) -> None:
    """Show what a change in git does to the reasoning.

    \b
    Examples:
      mindnet diff HEAD
      mindnet diff main... --format markdown
      mindnet diff v1 v2 --format json
    """

    def later_state(history: GitHistory) -> Source:
        _, end = commits_named(history, first, second)
        return history.at(end) if end else Disk(history.root)

    run = RunOptions(profile, include_candidates, codes=chosen_codes([], ignore or []))
    snapshot = opener.open_for_git(later_state)
    output.emit(diff_vault(snapshot, run, first, second), snapshot, truncate=True)
