from functools import partial
from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import emit
from mindnet.council.build_dossier import CouncilResult, DossierBuilder
from mindnet.council.external_summarizer import SynthesisFailed, prompt_for, synthesize
from mindnet.council.follow_ups import FollowUpGroup
from mindnet.council.saved_dossiers import Questions, list_questions
from mindnet.model.errors import MindnetError
from mindnet.reports.markdown.dossier import dossier_markdown, synthesis_markdown
from mindnet.reports.renderers import formats_of, render
from mindnet.reports.text.council import dossier_lines
from mindnet.reports.text.lines import plain_text
from mindnet.writers.save_dossier import save_dossier


def command(
    opener: options.VaultOptions,
    note: Annotated[
        str | None, typer.Argument(metavar="[NOTE]", help="The question. Default: list all questions.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Do not wait for open follow-ups; mark the dossier as partial.")
    ] = False,
    write: Annotated[
        bool, typer.Option("--write", help="Save the dossier and the draft principles, and set council_status.")
    ] = False,
    command: Annotated[
        str | None,
        typer.Option(
            "--synthesize",
            metavar="COMMAND",
            help="Give the dossier and the notes to this program on stdin, and append its answer.",
        ),
    ] = None,
    timeout: Annotated[
        int, typer.Option("--timeout", min=1, max=86_400, metavar="SECONDS", help="The time limit for --synthesize.")
    ] = 300,
    output_format: Annotated[str, options.format_option(CouncilResult)] = "text",
) -> None:
    """Bring a question's follow-ups together.

    Exits with 1 while a follow-up is still open.

    \b
    Examples:
      mindnet council
      mindnet council "Why is the house cold.md" --write
      mindnet council question.md --synthesize "ollama run llama3.2"
    """
    if note is None and (write or force or command is not None or output_format not in formats_of(Questions)):
        raise MindnetError("--write, --force, --synthesize and --format markdown are for one question. Name its note.")
    reopen = partial(opener.open, note)
    builder = DossierBuilder(reopen())
    root = builder.vault.root
    if note is None:
        emit(render(list_questions(builder, dossier_markdown), output_format), root)
        return
    group = builder.group_of(note)
    if group.unfinished and not force:
        emit(render(group, output_format if output_format in formats_of(FollowUpGroup) else None), root)
        raise typer.Exit(1)
    dossier, synthesis, written, failures = builder.build_dossier(group), None, None, []
    try:
        if command is not None:
            synthesis = synthesize(command, prompt_for(dossier, plain_text(dossier_lines(dossier))), timeout)
    except SynthesisFailed as problem:
        failures.append(f"--synthesize failed: {problem}. The dossier is complete without it.")
    try:
        if write:
            dossier, written = save_dossier(builder, group, reopen, dossier_markdown, synthesis_markdown(synthesis))
    except MindnetError as problem:
        failures.append(str(problem))
    emit(render(CouncilResult(dossier, synthesis, written), output_format), root)
    if failures:
        raise MindnetError("\n".join(failures))
