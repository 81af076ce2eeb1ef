from typing import Annotated

from mindnet.cli import options
from mindnet.cli.output import warn_in_terminal
from mindnet.cli.report_paths import paths_from_report
from mindnet.queries.impact import Impact, impact_of_note
from mindnet.reports.render_options import RenderOptions


def command(
    output: Annotated[options.Output, options.output_options(Impact)],
    opener: options.VaultOptions,
    note: options.NoteArgument,
    section: options.SectionOption = None,
    line: options.LineOption = None,
    include_candidates: options.CandidatesOption = False,
    everything: options.AllItemsOption = False,
) -> None:
    """Show all that rests on a note: what if it is wrong?

    \b
    Examples:
      mindnet impact note.md
      mindnet impact "note.md#Lessons" --format json
      mindnet impact note --output Impact.canvas
    """
    snapshot = opener.open(note)
    found = impact_of_note(snapshot, note, section, line, include_candidates=include_candidates)
    warnings: list[str] = []
    render_options = RenderOptions(
        complete=everything or output.file is not None,
        from_report=paths_from_report(output.file, snapshot.vault),
        warn=warnings.append,
    )
    output.emit(found, snapshot, render_options, truncate=not everything)
    warn_in_terminal(warnings)
