from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit, print_error
from mindnet.engine.baseline import BASELINE_FILE
from mindnet.model.errors import MindnetError
from mindnet.model.finding import reaches
from mindnet.model.wording import counted
from mindnet.queries.check import CheckOptions, CheckResult, check_vault
from mindnet.queries.count_by import Totals
from mindnet.reports.text.lines import line
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.writers.save_baseline import accept_findings


def command(
    note_filter: options.FilterOptions,
    output: Annotated[options.Output, options.output_options(CheckResult)],
    opener: options.VaultOptions,
    paths: options.PathsArgument = None,
    profile: options.ProfileOption = None,
    select: options.SelectOption = None,
    ignore: options.IgnoreOption = None,
    count_by: options.CountByOption = None,
    include_candidates: options.CandidatesOption = False,
    fail_on: options.FailOnOption = "error",
    write_baseline: Annotated[
        bool, typer.Option("--write-baseline", help="Accept today's findings; later runs report only new ones.")
    ] = False,
    no_baseline: options.NoBaselineOption = False,
    since: Annotated[
        str | None,
        typer.Option(
            "--since", metavar="REF", help="Only findings that this git ref has not. main... is the merge base."
        ),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Check what git would commit, not the work tree.")] = False,
) -> None:
    """Check the whole vault, or some notes of it.

    \b
    Examples:
      mindnet check
      mindnet check --since main...
      mindnet check Decisions --profile decisioning --fail-on warning
      mindnet check --select broken_link,dangling_target --format concise
      mindnet check --where 'status != "draft"' --count-by folder
    """
    if count_by:
        options.require_format(Totals, output.format, "--count-by")
    if write_baseline and (staged or since is not None):
        raise MindnetError(
            "--write-baseline accepts the work tree's findings, so it takes neither --since nor --staged."
        )
    snapshot = opener.open_for_git(lambda history: history.staged(), paths) if staged else opener.open(paths)
    asked = CheckOptions(
        paths or [],
        select or [],
        ignore or [],
        profile,
        note_filter,
        count_by,
        include_candidates,
        not no_baseline,
        since,
        staged,
    )
    checked = (accept_findings if write_baseline else check_vault)(snapshot, asked)
    if write_baseline and output.format == "text":
        root, notices = snapshot.vault.root, notice_lines(note_filter.notices if note_filter else ())
        accepted = line(f"{counted(checked.in_baseline, 'finding')} accepted in {root / BASELINE_FILE}")
        emit([accepted, *notices], root, output.file, force=output.force)
    else:
        output.emit(checked.totals or checked, snapshot, truncate=True, warn=print_error)
    raise typer.Exit(int(reaches(checked.findings, fail_on)))
