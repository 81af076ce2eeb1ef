from typing import Annotated, Literal

import typer

from mindnet.cli import options
from mindnet.model.finding import reaches
from mindnet.model.note import is_note
from mindnet.queries.inspect import Inspection, InspectOptions, inspect_note
from mindnet.reports.renderers import BRIEF_FORMATS
from mindnet.reports.text.inspection import MOST_SHOWN


def command(
    output: Annotated[options.Output, options.output_options(Inspection)],
    opener: options.VaultOptions,
    note: options.NoteArgument,
    section: options.SectionOption = None,
    line: options.LineOption = None,
    profile: options.ProfileOption = None,
    template: options.TemplateOption = None,
    why: Annotated[
        bool, typer.Option("--why", help="Explain the score and what is withheld; with --template, each neighbour.")
    ] = False,
    max_depth: Annotated[
        int | None, typer.Option("--max-depth", min=0, metavar="N", help="Show paths of up to N edges. Default: 3.")
    ] = None,
    direction: Annotated[
        Literal["both", "forward", "backward"] | None,
        typer.Option("--direction", help="Show paths this way. Text has paths only with this or --max-depth."),
    ] = None,
    include_candidates: options.CandidatesOption = False,
    no_note_links: Annotated[
        bool, typer.Option("--no-note-links", help="For a section, leave out the note's general edges.")
    ] = False,
    only_notes: Annotated[
        bool, typer.Option("--only-notes", help="Do nothing if NOTE is not Markdown, as on saving a canvas.")
    ] = False,
    fail_on: options.FailOnOption = "never",
) -> None:
    """Show the chains through a note, and their gaps.

    \b
    Examples:
      mindnet inspect-chains note.md --section 3 --profile decisioning
      mindnet inspect-chains "note.md#Why" --format json
      mindnet inspect-chains note --template learning_loop --why
      mindnet inspect-chains note --output Chain.canvas
    """
    if only_notes and not is_note(note):
        return
    with_paths = max_depth is not None or direction is not None
    shows_all_steps = output.format not in BRIEF_FORMATS or (with_paths and output.file is not None)
    asked = InspectOptions(
        section=section,
        line=line,
        profile=profile,
        template=template,
        max_depth=3 if max_depth is None else max_depth,
        direction=direction or "both",
        include_candidates=include_candidates,
        note_links=not no_note_links,
        why=why,
        most_steps=None if shows_all_steps else MOST_SHOWN + 1 if with_paths else 0,
    )
    snapshot = opener.open(note)
    inspection = inspect_note(snapshot, note, asked)
    output.emit(inspection, snapshot, truncate=True, with_paths=with_paths, explains=why)
    raise typer.Exit(int(reaches(inspection.findings, fail_on)))
