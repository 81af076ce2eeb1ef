from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.filters import chosen_filter
from mindnet.cli.output import complain, emit
from mindnet.cli.report_paths import repository, seen_from, working_folder
from mindnet.engine.baseline import BASELINE_FILE
from mindnet.model.errors import MindnetError
from mindnet.model.finding import reaches
from mindnet.queries.check import CheckOptions, CheckResult, check_vault
from mindnet.queries.totals import Totals
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.renderers import formats_of, render
from mindnet.writers.save_baseline import BaselineWritten, accept_findings

app = options.command_app()


@app.command()
def check(
    paths: options.PathsArgument = None,
    profile: options.ProfileOption = None,
    select: Annotated[
        list[str] | None, typer.Option("--select", metavar="CODES", help="Report only these codes.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option("--ignore", metavar="CODES", help="Leave these codes out.")
    ] = None,
    where: options.WhereOption = None,
    today: options.TodayOption = None,
    count_by: options.CountByOption = None,
    include_candidates: options.CandidatesOption = False,
    fail_on: options.FailOnOption = "error",
    write_baseline: Annotated[
        bool, typer.Option("--write-baseline", help="Accept today's findings; later runs report only new ones.")
    ] = False,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Report accepted findings too.")] = False,
    since: Annotated[
        str | None,
        typer.Option(
            "--since", metavar="REF", help="Only findings that this git ref has not. main... is the merge base."
        ),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Check what git would commit, not the work tree.")] = False,
    output_format: Annotated[str | None, options.format_option(CheckResult, with_output=True)] = None,
    output: options.OutputOption = None,
    force: options.ForceOption = False,
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
    no_cache: options.NoCacheOption = False,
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
    chosen = options.chosen_format(CheckResult, output_format, output)
    if count_by:
        options.require_format(Totals, chosen, "--count-by")
    if write_baseline and (staged or since is not None):
        raise MindnetError(
            "--write-baseline accepts the work tree's findings, so it takes neither --since nor --staged."
        )
    note_filter = chosen_filter(where, today)
    if staged:
        from mindnet.cli.open_for_git import open_or_else

        opened = open_or_else(lambda history: history.staged(), vault, paths, dictionary, no_cache)
    else:
        opened = options.open_vault(vault, paths, dictionary, no_cache)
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
    checked = (accept_findings if write_baseline else check_vault)(opened, asked)
    root = opened.vault.root
    result: object = checked.totals or checked
    if write_baseline and chosen in formats_of(BaselineWritten):
        result = BaselineWritten(root / BASELINE_FILE, checked.in_baseline, note_filter)
    view = RenderOptions(
        complete=output is not None,
        warn=complain,
        from_working_folder=seen_from(working_folder, opened.vault),
        from_repository=seen_from(repository, opened.vault),
    )
    emit(render(result, chosen, view), root, output, force=force, bound=True)
    raise typer.Exit(int(reaches(checked.findings, fail_on)))
