"""The public Python API. It only wraps the queries and reports, so that they are free to change."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from mindnet.edits.change import Change
from mindnet.engine.engine import open_snapshot
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError, Option
from mindnet.model.finding import SEVERITIES, reaches
from mindnet.queries.change_effects import ChangeResult, with_impacts
from mindnet.queries.check import CheckOptions, CheckResult, check_vault
from mindnet.queries.gaps import GapsOptions, Worklist, find_gaps
from mindnet.queries.impact import Impact, impact_of_note
from mindnet.queries.inspect import Inspection, InspectOptions, inspect_note
from mindnet.queries.link_and_mark import plan_link, plan_mark
from mindnet.queries.show import ShownFile, ShownNode, show
from mindnet.queries.where_filter import Filter, parse_filter
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.renderers import json_of, render
from mindnet.reports.text.lines import plain_text
from mindnet.sources.vault_root import find_root
from mindnet.writers.apply_change import apply_change, apply_under_lock

if TYPE_CHECKING:
    import networkx


_Path: TypeAlias = str | os.PathLike[str]
_PARAMETERS = ("dictionary", "by", "section", "line", "profile", "template", "select", "ignore", "where", "limit")
_SPELLINGS = {name: f"`{name}`" for name in _PARAMETERS} | {"vault": "`open_vault`", "format": "format"}
_SPELLINGS |= {"in": "`place`", "type": "`type`", "renumber": "`renumber`"}


@contextmanager
def _errors_naming_parameters() -> Iterator[None]:
    """Rewords a `MindnetError` so that it names Python parameters instead of command-line options."""
    try:
        yield
    except MindnetError as problem:
        problem.args = (problem.spelled(_SPELLINGS),)
        raise


class _Report:
    def __init__(self, result: object) -> None:
        self._result = result

    def to_dict(self) -> dict[str, Any]:
        """Returns the report as the command prints it with `--format json`."""
        return json_of(self._result)

    def render(self, format: str = "text") -> str:
        """Returns the whole report as text, in any format that the command has."""
        with _errors_naming_parameters():
            report = render(self._result, format, RenderOptions(complete=True))
        return report if isinstance(report, str) else plain_text(report)


class Report(_Report):
    """What `mindnet inspect-chains` reports. Made by `Vault.inspect`."""

    _result: Inspection

    @property
    def whole(self) -> bool:
        """Whether the best chain has every slot filled and every link satisfied."""
        return self._result.is_whole


class CheckReport(_Report):
    """What `mindnet check` reports. Made by `Vault.check`."""

    _result: CheckResult

    def fails(self, on: Literal["error", "warning", "info"] = "error") -> bool:
        """Returns whether any finding is this severe or worse, as `--fail-on` does."""
        if on not in SEVERITIES:
            raise MindnetError(f"`on` must be error, warning or info, not {on!r}.")
        return reaches(self._result.findings, on)


class GapsReport(_Report):
    """What `mindnet gaps` reports. Made by `Vault.gaps`."""

    _result: Worklist

    @property
    def total(self) -> int:
        """How many things there are to write, including those past the limit."""
        return self._result.total


class ShowReport(_Report):
    """What `mindnet show` reports. Made by `Vault.show`."""

    _result: ShownNode | ShownFile

    @property
    def summary(self) -> str | None:
        """The decision in its author's words. None for a note without text, and for a file that is no note."""
        return self._result.summary if isinstance(self._result, ShownNode) else None

    @property
    def fallen(self) -> bool:
        """Whether the note has fallen. For any other file, whether a decision that it cites has."""
        if isinstance(self._result, ShownNode):
            return self._result.described.has_fallen
        return any(cited.quoted.described.has_fallen for cited in self._result.cites)


class ImpactReport(_Report):
    """What `mindnet impact` reports. Made by `Vault.impact`."""

    _result: Impact

    @property
    def dependants(self) -> dict[str, int]:
        """The id of each node that rests on the note, with its least depth. The nearest come first."""
        return {branch.node.id: branch.depth for branch in self._result.dependants}

    @property
    def fallen(self) -> bool:
        """Whether the note itself has fallen."""
        return self._result.doubt is not None and self._result.doubt.has_fallen


class ChangeReport(_Report):
    """What `mindnet new`, `link`, `mark` or `mv` reports. Made by the methods of `Vault` with these names."""

    _result: ChangeResult

    @property
    def files(self) -> list[str]:
        """The paths of the files that were written, or would be in a dry run. Empty if there was nothing to do."""
        return [draft.moves_to or draft.path for draft in self._result.drafts]


class Vault:
    """A vault as `open_vault` found it, with the changes made through it. Open it again to see other edits."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def inspect(
        self,
        note: _Path,
        *,
        section: int | str | None = None,
        line: int | None = None,
        profile: str | None = None,
        template: str | None = None,
        include_candidates: bool = False,
    ) -> Report:
        """Returns the chains through a note, and their gaps. The arguments are those of `mindnet inspect-chains`."""
        options = InspectOptions(_text(section), line, profile, template, include_candidates=include_candidates)
        with _errors_naming_parameters():
            return Report(inspect_note(self._snapshot, os.fspath(note), options))

    def show(self, note: _Path, *, section: int | str | None = None, line: int | None = None) -> ShowReport:
        """Returns what a note decides, or what another file cites. The arguments are those of `mindnet show`."""
        with _errors_naming_parameters():
            return ShowReport(show(self._snapshot, os.fspath(note), _text(section), line))

    def impact(
        self,
        note: _Path,
        *,
        section: int | str | None = None,
        line: int | None = None,
        include_candidates: bool = False,
    ) -> ImpactReport:
        """Returns all that rests on a note. The arguments are those of `mindnet impact`."""
        name = os.fspath(note)
        with _errors_naming_parameters():
            found = impact_of_note(self._snapshot, name, _text(section), line, include_candidates=include_candidates)
        return ImpactReport(found)

    def check(
        self,
        paths: _Path | Iterable[_Path] = (),
        *,
        profile: str | None = None,
        select: str | Iterable[str] = (),
        ignore: str | Iterable[str] = (),
        where: str | None = None,
        today: date | None = None,
        include_candidates: bool = False,
        baseline: bool = True,
    ) -> CheckReport:
        """Returns the findings of these paths, or of the whole vault. The arguments are those of `mindnet check`."""
        with _errors_naming_parameters():
            options = CheckOptions(
                paths=_as_list(paths),
                select=_as_list(select),
                ignore=_as_list(ignore),
                profile=profile,
                where=_parse_where(where, today),
                include_candidates=include_candidates,
                use_baseline=baseline,
            )
            return CheckReport(check_vault(self._snapshot, options))

    def gaps(
        self,
        paths: _Path | Iterable[_Path] = (),
        *,
        profile: str | None = None,
        template: str | None = None,
        where: str | None = None,
        today: date | None = None,
        include_candidates: bool = False,
        limit: int = 0,
        all: bool = False,
    ) -> GapsReport:
        """Returns what to write next. The arguments are those of `mindnet gaps`, and a limit of 0 lists all."""
        with _errors_naming_parameters():
            if limit < 0:
                raise MindnetError(Option("limit"), f" must be 0 or more, not {limit}.")
            options = GapsOptions(
                paths=_as_list(paths),
                profile=profile,
                template=template,
                where=_parse_where(where, today),
                include_candidates=include_candidates,
                limit=limit or None,
                all=all,
            )
            return GapsReport(find_gaps(self._snapshot, options))

    def link(
        self, source: _Path, edge_type: str, target: _Path, *, remove: bool = False, dry_run: bool = False
    ) -> ChangeReport:
        """Writes an edge, or removes it. The arguments are those of `mindnet link`."""
        with _errors_naming_parameters():
            change = plan_link(self._snapshot.graph, os.fspath(source), edge_type, os.fspath(target), remove=remove)
            return self._report(apply_change(self._snapshot, change, dry_run=dry_run))

    def mark(
        self,
        note: _Path,
        status: str,
        *,
        by: _Path | None = None,
        section: int | str | None = None,
        line: int | None = None,
        dry_run: bool = False,
    ) -> ChangeReport:
        """Sets a status. The arguments are those of `mindnet mark`."""
        graph, name = self._snapshot.graph, os.fspath(note)
        with _errors_naming_parameters():
            change = plan_mark(graph, name, status, by=_text(by), today=date.today(), section=_text(section), line=line)
            return self._report(with_impacts(apply_change(self._snapshot, change, dry_run=dry_run)))

    def graph(self, *, include_candidates: bool = False) -> "networkx.MultiDiGraph[str]":
        """Returns a NetworkX graph of all nodes and edges. Each edge points forward, and its key is its type."""
        import networkx

        graph = self._snapshot.with_options(RunOptions(include_candidates=include_candidates)).graph
        edges = graph.all_edges()
        result: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        for node in graph.all_nodes(edges):
            result.add_node(node.id, type=node.type, types=node.types, label=node.label, file=node.file, line=node.line)
        for edge in edges:
            evidence = tuple((statement.file, statement.line) for statement in edge.statements)
            result.add_edge(edge.source, edge.target, key=edge.type, type=edge.type, evidence=evidence)
        return result

    def new(
        self,
        title: str,
        *,
        place: _Path | None = None,
        type: str | None = None,
        status: str | None = None,
        supersedes: _Path | Iterable[_Path] = (),
        based_on: _Path | Iterable[_Path] = (),
        dry_run: bool = False,
    ) -> ChangeReport:
        """Creates a record, a log's entry or a typed note, as `mindnet new` does. `place` is its `--in`."""
        from mindnet.queries.plan_new import NewRequest, plan_new

        request = NewRequest(title, _text(place), type, status, _as_list(supersedes), _as_list(based_on))
        return self._apply_under_lock(lambda graph: plan_new(graph, request, date.today()), dry_run)

    def mv(
        self, old: _Path, new: _Path | None = None, *, renumber: bool = False, dry_run: bool = False
    ) -> ChangeReport:
        """Moves or renumbers a note and rewrites the links to it and from it, as `mindnet mv` does."""
        from mindnet.queries.plan_move import plan_move

        names = os.fspath(old), _text(new)
        return self._apply_under_lock(lambda graph: plan_move(graph.vault, *names, renumber=renumber), dry_run)

    def _apply_under_lock(self, plan: Callable[[Graph], Change], dry_run: bool) -> ChangeReport:
        with _errors_naming_parameters():
            return self._report(apply_under_lock(self._snapshot, plan, dry_run=dry_run))

    def _report(self, result: ChangeResult) -> ChangeReport:
        """Wraps the result of a command that writes, and moves on to the vault as the command left it."""
        if not result.is_dry_run:
            self._snapshot = result.after
        return ChangeReport(result)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._snapshot.vault.index.store.close()


def open_vault(path: _Path, *, dictionary: _Path | None = None, cache: bool = True) -> Vault:
    """Opens the vault whose root is `path`. Raises `MindnetError` for bad settings or a bad dictionary."""
    folder = None if dictionary is None else Path(dictionary)
    with _errors_naming_parameters():
        snapshot = open_snapshot(find_root(Path(path)), dictionary=folder, cache=cache)
        # Records are read from their files, which may change before the first question.
        _ = snapshot.vault.records
        return Vault(snapshot)


def _text(given: _Path | int | None) -> str | None:
    return None if given is None else os.fspath(given) if isinstance(given, os.PathLike) else str(given)


def _as_list(given: _Path | Iterable[_Path]) -> list[str]:
    return [os.fspath(item) for item in ([given] if isinstance(given, str | os.PathLike) else given)]


def _parse_where(where: str | None, today: date | None) -> Filter | None:
    # A datetime is a date too, but cannot be compared with one.
    day = date.fromordinal((today or date.today()).toordinal())
    return None if where is None else parse_filter(where, day)
