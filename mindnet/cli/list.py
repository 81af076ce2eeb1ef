from typing import Annotated

from mindnet.cli import options
from mindnet.cli.output import emit, screen_width
from mindnet.cli.report_paths import paths_from_report
from mindnet.queries.list_notes import NoteList, list_notes
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.renderers import render


def command(
    paths: options.PathsArgument = None,
    where: options.WhereOption = None,
    today: options.TodayOption = None,
    output_format: Annotated[str | None, options.format_option(NoteList, with_output=True)] = None,
    output: options.OutputOption = None,
    force: options.ForceOption = False,
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
    no_cache: options.NoCacheOption = False,
) -> None:
    """List notes with their status: the decision log.

    \b
    Examples:
      mindnet list docs/adr
      mindnet list --where 'review < today'
      mindnet list --where 'type == decision' --output Decisions.md
    """
    chosen = options.chosen_format(NoteList, output_format, output)
    note_filter = options.chosen_filter(where, today)
    snapshot = options.open_vault(vault, paths, dictionary, no_cache)
    render_options = RenderOptions(
        width=None if output else screen_width(), from_report=paths_from_report(output, snapshot.vault)
    )
    emit(
        render(list_notes(snapshot, paths or [], note_filter), chosen, render_options),
        snapshot.vault.root,
        output,
        force=force,
    )
