"""The Python API: thin, so that everything behind it is free to change."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from mindnet.model.errors import MindnetError, Option

if TYPE_CHECKING:
    from datetime import date

    import networkx

    from mindnet.engine.snapshot import Snapshot
    from mindnet.queries.check import CheckResult
    from mindnet.queries.gaps import Worklist
    from mindnet.queries.impact import Impact
    from mindnet.queries.inspect import Inspection
    from mindnet.queries.where_filter import Filter

_Path: TypeAlias = str | os.PathLike[str]
_PARAMETERS = ("dictionary", "section", "line", "profile", "template", "select", "ignore", "where", "limit")
_SPELLINGS = {name: f"`{name}`" for name in _PARAMETERS} | {"vault": "`open_vault`", "format": "format"}


@contextmanager
def _naming_parameters() -> Iterator[None]:
    try:
        yield
    except MindnetError as problem:
        problem.args = (problem.spelled(_SPELLINGS),)
        raise


class _Report:
    def __init__(self, result: object) -> None:
        self._result = result

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        from mindnet.reports.renderers import json_of

        return json_of(self._result)

    def render(self, format: str = "text") -> str:
        """The whole report, in any format that the command has."""
        from mindnet.reports.render_options import RenderOptions
        from mindnet.reports.renderers import render
        from mindnet.reports.text.lines import plain_text

        with _naming_parameters():
            report = render(self._result, format, RenderOptions(complete=True))
        return report if isinstance(report, str) else plain_text(report)


class Report(_Report):
    """What `mindnet inspect-chains` reports. Made by `Vault.inspect`."""

    _result: "Inspection"

    @property
    def whole(self) -> bool:
        """Whether the best chain has every slot filled and every link satisfied."""
        return self._result.is_whole


class CheckReport(_Report):
    """What `mindnet check` reports. Made by `Vault.check`."""

    _result: "CheckResult"

    def fails(self, on: Literal["error", "warning", "info"] = "error") -> bool:
        """Whether a finding is this severe, or worse: the command would then exit with 1."""
        from mindnet.model.finding import SEVERITIES, reaches

        if on not in SEVERITIES:
            raise MindnetError(f"`on` must be error, warning or info, not {on!r}.")
        return reaches(self._result.findings, on)


class GapsReport(_Report):
    """What `mindnet gaps` reports. Made by `Vault.gaps`."""

    _result: "Worklist"

    @property
    def total(self) -> int:
        """How many things there are to write, with those past the limit."""
        return self._result.total


class ImpactReport(_Report):
    """What `mindnet impact` reports. Made by `Vault.impact`."""

    _result: "Impact"

    @property
    def dependants(self) -> dict[str, int]:
        """The id of each node that rests on the note, with its least depth. The nearest come first."""
        return {branch.node.id: branch.depth for branch in self._result.dependants}

    @property
    def fallen(self) -> bool:
        """Whether the note itself has fallen."""
        return self._result.doubt is not None and self._result.doubt.has_fallen


class Vault:
    """A vault as it was when `open_vault` opened it. Open it again to see later edits."""

    def __init__(self, vault: "Snapshot") -> None:
        self._snapshot = vault

    def inspect(
        self,
        note: str | os.PathLike[str],
        *,
        section: int | str | None = None,
        line: int | None = None,
        profile: str | None = None,
        template: str | None = None,
        include_candidates: bool = False,
    ) -> Report:
        """The arguments mean what the options of `mindnet inspect-chains` do."""
        from mindnet.queries.inspect import InspectOptions, inspect_note

        selector = None if section is None else str(section)
        options = InspectOptions(selector, line, profile, template, include_candidates=include_candidates)
        with _naming_parameters():
            return Report(inspect_note(self._snapshot, os.fspath(note), options))

    def impact(
        self,
        note: str | os.PathLike[str],
        *,
        section: int | str | None = None,
        line: int | None = None,
        include_candidates: bool = False,
    ) -> ImpactReport:
        """The arguments mean what the options of `mindnet impact` do."""
        from mindnet.queries.impact import impact_of_note

        selector = None if section is None else str(section)
        with _naming_parameters():
            return ImpactReport(
                impact_of_note(self._snapshot, os.fspath(note), selector, line, include_candidates=include_candidates)
            )

    def check(
        self,
        paths: _Path | Iterable[_Path] = (),
        *,
        profile: str | None = None,
        select: str | Iterable[str] = (),
        ignore: str | Iterable[str] = (),
        where: str | None = None,
        today: "date | None" = None,
        include_candidates: bool = False,
        baseline: bool = True,
    ) -> CheckReport:
        """The arguments mean what the options of `mindnet check` do. No paths means the whole vault."""
        from mindnet.queries.check import CheckOptions, check_vault

        with _naming_parameters():
            options = CheckOptions(
                paths=_listed(paths),
                select=_listed(select),
                ignore=_listed(ignore),
                profile=profile,
                where=_filter(where, today),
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
        today: "date | None" = None,
        include_candidates: bool = False,
        limit: int = 0,
        all: bool = False,
    ) -> GapsReport:
        """The arguments mean what the options of `mindnet gaps` do. A limit of 0 lists all."""
        from mindnet.queries.gaps import GapsOptions, find_gaps

        with _naming_parameters():
            if limit < 0:
                raise MindnetError(Option("limit"), f" must be 0 or more, not {limit}.")
            options = GapsOptions(
                paths=_listed(paths),
                profile=profile,
                template=template,
                where=_filter(where, today),
                include_candidates=include_candidates,
                limit=limit or None,
                all=all,
            )
            return GapsReport(find_gaps(self._snapshot, options))

    def graph(self, *, include_candidates: bool = False) -> "networkx.MultiDiGraph[str]":
        """Every node, and every edge in its forward direction, keyed by its type."""
        from mindnet.engine.snapshot import RunOptions
        from mindnet.graph.networkx_graph import all_nodes, to_networkx

        graph = self._snapshot.with_options(RunOptions(include_candidates=include_candidates)).graph
        edges = graph.all_edges()
        return to_networkx(all_nodes(graph, edges), edges)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._snapshot.vault.index.store.close()


def open_vault(
    path: str | os.PathLike[str], *, dictionary: str | os.PathLike[str] | None = None, cache: bool = True
) -> Vault:
    """Open the vault whose root is `path`. Raises `MindnetError` for bad settings or a bad dictionary."""
    from mindnet.engine.engine import open_snapshot
    from mindnet.sources.vault_root import find_root

    folder = None if dictionary is None else Path(dictionary)
    with _naming_parameters():
        snapshot = open_snapshot(find_root(Path(path)), dictionary=folder, cache=cache)
        # Records are read from their files, which may change before the first question.
        _ = snapshot.vault.records
        return Vault(snapshot)


def _listed(given: _Path | Iterable[_Path]) -> list[str]:
    return [os.fspath(item) for item in ([given] if isinstance(given, str | os.PathLike) else given)]


def _filter(where: str | None, today: "date | None") -> "Filter | None":
    from datetime import date

    from mindnet.queries.where_filter import parse_filter

    # A datetime is a date too, but cannot be compared with one.
    day = date.fromordinal((today or date.today()).toordinal())
    return None if where is None else parse_filter(where, day)
