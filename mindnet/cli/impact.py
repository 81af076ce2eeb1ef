from typing import Annotated

from mindnet.cli import options
from mindnet.cli.output import emit, warn_in_terminal
from mindnet.cli.report_paths import paths_from_report
from mindnet.queries.impact import Impact, impact_of_note
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.renderers import render


def command(
    note: options.NoteArgument,
    section: options.SectionOption = None,
    line: options.LineOption = None,
    include_candidates: options.CandidatesOption = False,
    output_format: Annotated[str | None, options.format_option(Impact, with_output=True)] = None,
    output: options.OutputOption = None,
    force: options.ForceOption = False,
    vault: options.VaultOption = None,
    dictionary: options.DictionaryOption = None,
    no_cache: options.NoCacheOption = False,
) -> None:
    """Show all that rests on a note: what if it is wrong?

    \b
    Examples:
      mindnet impact note.md
      mindnet impact "note.md#Lessons" --format json
      mindnet impact note --output Impact.canvas
    """
    chosen = options.chosen_format(Impact, output_format, output)
    snapshot = options.open_vault(vault, note, dictionary, no_cache)
    found = impact_of_note(snapshot, note, section, line, include_candidates=include_candidates)
    warnings: list[str] = []
    render_options = RenderOptions(
        complete=output is not None, from_report=paths_from_report(output, snapshot.vault), warn=warnings.append
    )
    emit(render(found, chosen, render_options), snapshot.vault.root, output, force=force, truncate=True)
    warn_in_terminal(warnings)
