"""Options that several commands share, and opening the vault that they name."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypeAlias

import typer
from typer._types import TyperChoice

from mindnet.cli.output import emit, warn_in_terminal
from mindnet.engine.engine import open_snapshot
from mindnet.engine.snapshot import Snapshot
from mindnet.index.parsing import Parsed
from mindnet.model.errors import MindnetError
from mindnet.model.wording import either
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.renderers import FORMAT_BY_SUFFIX, default_format, formats_of, render
from mindnet.sources.source import Source
from mindnet.sources.vault_root import Root, find_root

if TYPE_CHECKING:
    from mindnet.queries.where_filter import Filter
    from mindnet.sources.git.revisions import GitHistory

Level: TypeAlias = Literal["error", "warning", "info", "never"]

NoteArgument = Annotated[str, typer.Argument(metavar="NOTE", help="A path, or a name as a link would give it.")]
PathsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[PATHS]...", help="Notes and folders. Default: the whole vault.")
]
SectionOption = Annotated[
    str | None, typer.Option("--section", metavar="N|TEXT", help="A section's number, heading or ^block-id.")
]
LineOption = Annotated[int | None, typer.Option("--line", min=1, metavar="N", help="The section that holds this line.")]
VaultOption = Annotated[
    Path | None,
    typer.Option(
        "--vault",
        metavar="DIR",
        help="The vault. Default: MINDNET_VAULT, the nearest folder with .obsidian or .mindnet.yaml, or this one.",
    ),
]
DictionaryOption = Annotated[
    Path | None, typer.Option("--dictionary", metavar="DIR", help="Look here first for dictionary files.")
]
NoCacheOption = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the index.")]
ProfileOption = Annotated[
    str | None,
    typer.Option(
        "--profile", metavar="NAME", help="discovery, decisioning, or your own. Default: the setting, else discovery."
    ),
]
TemplateOption = Annotated[str | None, typer.Option("--template", metavar="NAME", help="Match only this template.")]
CandidatesOption = Annotated[bool, typer.Option("--include-candidates", help="Count the edges in candidate zones.")]
AllItemsOption = Annotated[bool, typer.Option("--all", help="Do not cut long lists to fit a screen.")]
FailOnOption = Annotated[Level, typer.Option("--fail-on", help="Exit with 1 on a finding this severe, or worse.")]
WhereOption = Annotated[
    str | None,
    typer.Option("--where", metavar="FILTER", help="""Only notes that pass, such as 'type == "decision"'."""),
]
TodayOption = Annotated[
    datetime | None,
    typer.Option("--today", formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The date that today means in --where."),
]
SelectOption = Annotated[list[str] | None, typer.Option("--select", metavar="CODES", help="Report only these codes.")]
IgnoreOption = Annotated[list[str] | None, typer.Option("--ignore", metavar="CODES", help="Leave these codes out.")]
NoBaselineOption = Annotated[bool, typer.Option("--no-baseline", help="Report accepted findings too.")]
CountByOption = Annotated[
    str | None, typer.Option("--count-by", metavar="KEY", help="Only totals, by code, template, folder or a property.")
]


def command_app(name: str) -> typer.Typer:
    return typer.Typer(name=name, add_completion=False, rich_markup_mode=None)


def format_option(result: type, *others: type, with_output: bool = False) -> Any:
    """Returns a `--format` option whose choices are the formats that these types of result can be rendered in."""
    default = f" Default: as --output's suffix suggests, else {default_format(result)}." if with_output else ""
    # Typer's public ways to give choices are types, which cannot be made from a table.
    choices = TyperChoice([name for each in (result, *others) for name in formats_of(each)])
    return typer.Option("--format", click_type=choices, help=f"The output format.{default}")


def require_format(result: type, chosen: str, flag: str) -> None:
    """Raises an error that blames the option `flag` if this type of result cannot be rendered in the chosen format."""
    if chosen not in formats_of(result):
        raise MindnetError(f"{flag} works with --format {either(formats_of(result))}.")


def chosen_filter(where: WhereOption = None, today: TodayOption = None) -> "Filter | None":
    """Parses `--where`, if given. Today's date is looked up here, so that the core never depends on the clock."""
    if where is None:
        return None
    from mindnet.queries.where_filter import parse_filter

    return parse_filter(where, (today or datetime.now()).date())


FilterOptions: TypeAlias = Annotated["Filter | None", chosen_filter]


class VaultOpener(NamedTuple):
    """Opens the vault as the options `--vault`, `--dictionary` and `--no-cache` say."""

    vault: VaultOption = None
    dictionary: DictionaryOption = None
    no_cache: NoCacheOption = False

    def open(self, near: str | list[str] | None = None) -> Snapshot:
        """Opens the named vault, or else the one around the path `near` or the working folder."""
        return open_snapshot(self.root(near), dictionary=self.dictionary, cache=not self.no_cache, progress=_progress)

    def open_for_git(self, fallback: Callable[["GitHistory"], Source], near: list[str] | None = None) -> Snapshot:
        """Opens the vault for a command that reads git: from disk if possible, since the cache then speeds it up.

        If that fails, as with broken settings in the work tree, it opens the source that `fallback` returns.
        """
        from mindnet.sources.git.revisions import GitHistory

        try:
            return self.open(near)
        except MindnetError:
            root = self.root(near)
            return open_snapshot(root, dictionary=self.dictionary, source=fallback(GitHistory(root.path)))

    def root(self, near: str | list[str] | None = None) -> Root:
        return find_root(self.vault, next(iter(near), None) if isinstance(near, list) else near)


VaultOptions = Annotated[VaultOpener, VaultOpener]


class Output(NamedTuple):
    """Renders a result and prints or saves it, as the options `--format`, `--output` and `--force` say."""

    format: str
    file: Path | None
    force: bool

    def emit(self, result: object, snapshot: Snapshot, *, truncate: bool = False, **how: Any) -> None:
        """Renders the result, and prints it or saves it to the `--output` file, in which no list is shortened.

        `how` takes keyword arguments for `RenderOptions`.
        """
        vault, warnings = snapshot.vault, list[str]()
        how = {"warn": warnings.append} | how | ({"complete": True} if self.file else {})

        def paths_from(find_folder: Callable[[], Path | None]) -> Callable[[str], str]:
            start = cache(lambda: find_folder() or _working_folder(vault.root))
            return lambda path: os.path.relpath(vault.file_of(path), start()).replace(os.sep, "/")

        render_options = RenderOptions(
            from_working_folder=paths_from(lambda: None),
            from_repository=paths_from(lambda: vault.setup.repository),
            from_report=paths_from(self._folder),
            **how,
        )
        emit(render(result, self.format, render_options), vault.root, self.file, force=self.force, truncate=truncate)
        warn_in_terminal(warnings)

    def _folder(self) -> Path | None:
        return Path(os.path.realpath(self.file)).parent if self.file and str(self.file) != "-" else None


def _working_folder(root: Path) -> Path:
    """Returns the working folder if it is inside or above the vault, and else the vault's root."""
    here = Path.cwd()
    return here if root.is_relative_to(here) or here.is_relative_to(root) else root


def output_options(*results: type) -> Callable[..., Output]:
    """Returns the option group of `--format`, `--output` and `--force` for these types of result."""

    def read(
        output_format: Annotated[str | None, format_option(*results, with_output=True)] = None,
        file: Annotated[
            Path | None, typer.Option("--output", metavar="FILE", help="Write to this file, and print its path.")
        ] = None,
        force: Annotated[
            bool, typer.Option("--force", help="Let --output replace a file that is edited, or not mindnet's.")
        ] = False,
    ) -> Output:
        suffix = file.suffix.lower() if file else ""
        if suffix in (".png", ".svg", ".pdf", ".jpg"):
            raise MindnetError(
                f"--output {file}: mindnet writes no images. Use mindnet export --format dot, and Graphviz."
            )
        result = next((each for each in results if FORMAT_BY_SUFFIX.get(suffix) in formats_of(each)), results[0])
        return Output(output_format or default_format(result, suffix), file, force)

    return read


def _progress(parsed: Iterator[Parsed], total: int) -> Iterable[Parsed]:
    if not sys.stderr.isatty():
        return parsed
    from rich.console import Console
    from rich.progress import track

    return track(parsed, f"Reading {total:,} notes", total, console=Console(stderr=True), transient=True)
