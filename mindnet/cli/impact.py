from typing import Annotated

from mindnet.cli import options
from mindnet.queries.impact import Impact, impact_of_note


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
    output.emit(found, snapshot, truncate=not everything, complete=everything)
