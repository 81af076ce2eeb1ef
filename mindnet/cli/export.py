from typing import Annotated

import typer

from mindnet.cli import options
from mindnet.cli.output import warn_in_terminal
from mindnet.engine.snapshot import RunOptions
from mindnet.model.errors import MindnetError
from mindnet.model.wording import counted
from mindnet.queries.export import Subgraph, export_graph
from mindnet.queries.page.model import Page


def command(
    note_filter: options.FilterOptions,
    output: Annotated[options.Output, options.output_options(Subgraph, Page)],
    opener: options.VaultOptions,
    note: Annotated[str | None, typer.Argument(metavar="[NOTE]", help="Only the part around this note.")] = None,
    max_depth: Annotated[
        int | None, typer.Option("--max-depth", min=0, metavar="N", help="How many edges from NOTE. Default: 2.")
    ] = None,
    edge_types: Annotated[
        list[str] | None,
        typer.Option("--edge-type", metavar="TYPE", help="Only edges of this type, and their nodes. May be repeated."),
    ] = None,
    include_candidates: options.CandidatesOption = False,
    include_plain_links: Annotated[
        bool, typer.Option("--include-plain-links", help="Add the links that have no type, as plain-link edges.")
    ] = False,
    title: Annotated[
        str | None, typer.Option("--title", metavar="TEXT", help="The title of an HTML page. Default: Decisions.")
    ] = None,
    include_reasons: Annotated[
        bool, typer.Option("--include-reasons", help="Put the text of reasons and dependants in an HTML page too.")
    ] = False,
) -> None:
    """Write the decisions as a web page, or the graph as data.

    \b
    Examples:
      mindnet export --output decisions.html
      mindnet export --output vault.graphml
      mindnet export note.md --format dot | dot -Tsvg > around.svg
      mindnet export --include-plain-links --output links.graphml
      mindnet export --edge-type supersedes --format mermaid
      mindnet export --where 'tags contains "work"' --output Work.canvas
    """
    if max_depth is not None and note is None:
        raise MindnetError("--max-depth counts edges from one note. Name the note.")
    if title is not None or include_reasons:
        options.require_format(Page, output.format, "--include-reasons" if include_reasons else "--title")
    snapshot = opener.open(note)
    part = export_graph(
        snapshot,
        note,
        2 if max_depth is None else max_depth,
        # The page filters each section by itself, as `list` does.
        None if output.format == "html" else note_filter,
        include_candidates=include_candidates,
        include_plain_links=include_plain_links,
        edge_types=edge_types or (),
    )
    if output.format == "html":
        from mindnet.queries.page.build import page_nodes

        snapshot = snapshot.with_options(RunOptions(include_candidates=include_candidates))
        nodes = page_nodes(snapshot, part, note_filter, include_reasons=include_reasons)
        page = Page(title or "Decisions", nodes, is_narrowed=bool(note or note_filter or edge_types))
        output.emit(page, snapshot)
        warn_in_terminal([*(note_filter.notices if note_filter else ()), _contents_of(page)])
        return
    output.emit(part, snapshot)
    if not (part.edges or include_plain_links or edge_types):
        warn_in_terminal(["There is no typed link to export. --include-plain-links adds the others."])


def _contents_of(page: Page) -> str:
    others = f", and the title, type and status of {page.titles_only:,} more" if page.titles_only else ""
    return f"The page holds text from {counted(page.notes_with_text, 'note')}{others}."
