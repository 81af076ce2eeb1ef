"""One state of a vault under one set of run options. Findings are computed on demand and reused after a change."""

from collections.abc import Collection, Container, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

from mindnet.graph.graph import Graph
from mindnet.vault.config.report_provenance import ReportBasis, basis_of
from mindnet.vault.state import VaultState

# The rules and what runs them are imported where they are used, since `show`, `list` and others need none of it.
if TYPE_CHECKING:
    from mindnet.engine.merge_findings import Findings
    from mindnet.engine.run_rules import NoteResult
    from mindnet.rules.registry import RuleSet
    from mindnet.rules.rule_input import Context


# For fewer notes, examining them is quicker than loading the findings of all.
_FEWEST_TO_LOAD = 100


class RunOptions(NamedTuple):
    profile: str | None = None
    include_candidates: bool = False
    template: str | None = None
    # None for all.
    codes: frozenset[str] | None = None


def all_codes() -> Collection[str]:
    from mindnet.rules.registry import RULES

    return RULES


class Snapshot:
    """One state of a vault with its graph. It runs the rules on demand, and keeps each note's result."""

    def __init__(self, vault: VaultState, options: RunOptions | None = None, graph: Graph | None = None) -> None:
        self.vault, self.options = vault, options or RunOptions()
        self.graph = graph or Graph(vault, include_candidates=self.options.include_candidates)
        self._results: dict[str, NoteResult] = {}

    def with_options(self, options: RunOptions) -> "Snapshot":
        """Returns a snapshot of the same files under other options."""
        if options == self.options:
            return self
        is_same_graph = options.include_candidates == self.options.include_candidates
        return Snapshot(self.vault, options, self.graph if is_same_graph else None)

    def next_state(self, vault: VaultState) -> "Snapshot":
        """Returns a snapshot of another state of the vault, reusing what the change cannot have affected."""
        from mindnet.engine.findings_cache import unaffected_results
        from mindnet.graph.change_detection import files_to_compare, footprint, graph_change

        after = Snapshot(vault, self.options)
        edited = vault.changed_since(self.vault.fingerprint)
        is_mostly_edited = len(edited) > max(len(vault.fingerprint.notes) // 2, 10)
        if vault.compute_identity() != self.vault.compute_identity() or is_mostly_edited:
            return after
        before = {path: footprint(self.graph, path) for path in files_to_compare(after.graph, edited)}
        after.graph.copy_unchanged(self.graph, before)
        if self._results:
            change = graph_change(after.graph, edited, before.__getitem__)
            after._results = unaffected_results(self._results, after.graph, change, self._rules.rules.values())
        return after

    def graph_for(self, opened: str | None, without: Container[str] = ()) -> Graph:
        """Returns the graph, with the edges of the note `opened` even if it is excluded.

        The edges from and to the notes in `without` are left out.
        """
        if not without and not (opened and self.vault.is_excluded(opened)):
            return self.graph
        return Graph(self.vault, include_candidates=self.options.include_candidates, opened=opened, without=without)

    @cached_property
    def basis(self) -> ReportBasis:
        return basis_of(self.vault, self.options.profile)

    def context(self, graph: Graph | None = None) -> "Context":
        """Returns a new context for the rules, so that no result depends on an earlier run."""
        from mindnet.chains.matcher_set import MatcherSet, templates_named
        from mindnet.rules.registry import RULES
        from mindnet.rules.rule_input import Context

        graph, profile = graph or self.graph, self.basis.profile
        templates = templates_named(self.vault.dictionary.templates, self.options.template)
        return Context(graph, profile, MatcherSet(graph, templates, profile), RULES)

    def findings(self, paths: Sequence[str] | None = None) -> "Findings":
        """Returns the findings of `check` for these included notes, or for all, before the baseline applies."""
        from mindnet.engine.merge_findings import merge_findings

        return merge_findings(self.examined(paths), self.codes, is_whole_vault=paths is None or self._is_all(paths))

    def examined(self, paths: Sequence[str] | None = None) -> dict[str, "NoteResult"]:
        """Returns the rules' result for each of these notes, or for all, running the rules where none is cached.

        A result that was reused after a change is the same object as in the earlier snapshot.
        """
        return self._all_examined if paths is None else self._examined(paths)

    @property
    def codes(self) -> Collection[str]:
        return all_codes() if self.options.codes is None else self.options.codes

    @cached_property
    def _all_examined(self) -> dict[str, "NoteResult"]:
        return self._examined(self.vault.notes.included_paths)

    @cached_property
    def _rules(self) -> "RuleSet":
        """The selected rules, and those that they need."""
        from mindnet.rules.registry import RULES, RuleSet

        needs = [RULES[code].needs for code in self.codes]
        return RuleSet("check", RULES if "all" in needs else set(self.codes).union(*needs))

    def _is_all(self, paths: Sequence[str]) -> bool:
        return len(paths) == len(self.vault.notes.included_paths)

    def _examined(self, paths: Sequence[str]) -> dict[str, "NoteResult"]:
        from mindnet.engine.findings_cache import FindingsCache
        from mindnet.engine.run_rules import RuleRunner

        if self._results and all(path in self._results for path in paths):
            return {path: self._results[path] for path in paths}
        context, cache = self.context(), None
        if not self._results and self._uses_cache and (len(paths) >= _FEWEST_TO_LOAD or self._is_all(paths)):
            key = f"{context.profile.name} {self.options.include_candidates}"
            cache = FindingsCache(key, self.graph)
            self._results = cache.load(self._rules.rules.values())
        if not self._results and self._is_all(paths):
            # This spares each note the search for the notes that link to it.
            self.graph.load_all()
        runner = RuleRunner(context, self._rules)
        new: dict[str, NoteResult] = {}
        for path in filterfalse(self._results.__contains__, paths):
            new[path] = runner.examine(path)
            if cache:
                # Now, while the parsed note is still in memory.
                cache.take_footprint(path)
        if context.matching.depends_on_order:
            # A search that ran out of steps depends on the order of the notes, so its results cannot be reused.
            runner = RuleRunner(self.context(), self._rules)
            return new if len(new) == len(paths) else {path: runner.examine(path) for path in paths}
        self._results |= new
        if cache and self._is_all(paths):
            cache.save(self._results)
        return {path: self._results[path] for path in paths}

    @property
    def _uses_cache(self) -> bool:
        from mindnet.rules.registry import RuleSet

        is_usual = self.options.template is None and self._rules.rules.keys() == RuleSet("check").rules.keys()
        return is_usual and self.vault.index.is_stored
