"""One state of a vault under one question. It works out only what it is asked, and keeps that for the next state."""

from collections.abc import Collection, Container, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from mindnet.chains.matcher_set import MatcherSet, templates_named
from mindnet.engine.invalidation import still_true
from mindnet.engine.merge_findings import Findings, chain_gaps, gather
from mindnet.engine.run_rules import NoteResult, RuleRunner
from mindnet.graph.footprints import files_to_compare, footprint, graph_change
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.rules.registry import RULES, RuleSet
from mindnet.rules.subject import Context
from mindnet.vault.config.provenance import Basis, basis_of
from mindnet.vault.vault import Vault

# For fewer notes, examining them is quicker than loading the findings of all.
_WORTH_RECALLING = 100


class RunOptions(NamedTuple):
    profile: str | None = None
    include_candidates: bool = False
    template: str | None = None
    # None for all.
    codes: frozenset[str] | None = None


class Snapshot:
    def __init__(self, vault: Vault, options: RunOptions | None = None, graph: Graph | None = None) -> None:
        self.vault, self.options = vault, options or RunOptions()
        self.graph = graph or Graph(vault, include_candidates=self.options.include_candidates)
        self._kept: dict[str, NoteResult] = {}

    def with_options(self, options: RunOptions) -> "Snapshot":
        """The same state under another question."""
        if options == self.options:
            return self
        is_same_graph = options.include_candidates == self.options.include_candidates
        return Snapshot(self.vault, options, self.graph if is_same_graph else None)

    def following(self, vault: Vault) -> "Snapshot":
        """Another state of the same vault, which takes over all that the difference cannot have affected."""
        after = Snapshot(vault, self.options)
        edited = vault.differing(self.vault.contents)
        if vault.identity != self.vault.identity or len(edited) > max(len(vault.contents.notes) // 2, 10):
            return after
        before = {path: footprint(self.graph, path) for path in files_to_compare(after.graph, edited)}
        after.graph.copy_unchanged(self.graph, before)
        if self._kept:
            change = graph_change(after.graph, edited, before.__getitem__)
            after._kept = still_true(self._kept, after.graph, change, self._rules.rules.values())
        return after

    def graph_for(self, opened: str | None, without: Container[str] = ()) -> Graph:
        """With the links of a note that was asked for by name even if it is excluded, and no edge at `without`."""
        if not without and not (opened and self.vault.is_excluded(opened)):
            return self.graph
        return Graph(self.vault, include_candidates=self.options.include_candidates, opened=opened, without=without)

    @cached_property
    def basis(self) -> Basis:
        return basis_of(self.vault, self.options.profile)

    def context(self, graph: Graph | None = None) -> Context:
        """New for each question, so that no answer depends on an earlier one."""
        graph, profile = graph or self.graph, self.basis.profile
        templates = templates_named(self.vault.dictionary.templates, self.options.template)
        return Context(graph, profile, MatcherSet(graph, templates, profile), RULES)

    def findings(self, paths: Sequence[str] | None = None) -> Findings:
        """What `check` says of these notes, or of all, before the baseline. No path may be an excluded one."""
        return gather(self.examined(paths), self.codes, is_whole_vault=paths is None or self._is_all(paths))

    def gaps(self, paths: Sequence[str] | None = None) -> list[Finding]:
        """Each gap of each chain, also those that are withheld or silenced."""
        return chain_gaps(self.examined(paths).values())

    def examined(self, paths: Sequence[str] | None = None) -> dict[str, NoteResult]:
        """What the rules say of each note. What a following snapshot has kept is the same object there."""
        return self._all_examined if paths is None else self._examined(paths)

    @property
    def codes(self) -> Collection[str]:
        return RULES if self.options.codes is None else self.options.codes

    @cached_property
    def _all_examined(self) -> dict[str, NoteResult]:
        return self._examined(self.vault.included_paths)

    @cached_property
    def _rules(self) -> RuleSet:
        """The selected rules, and those that they need."""
        needs = [RULES[code].needs for code in self.codes]
        return RuleSet("check", RULES if "all" in needs else set(self.codes).union(*needs))

    def _is_all(self, paths: Sequence[str]) -> bool:
        return len(paths) == len(self.vault.included_paths)

    def _examined(self, paths: Sequence[str]) -> dict[str, NoteResult]:
        if self._kept and all(path in self._kept for path in paths):
            return {path: self._kept[path] for path in paths}
        context, memory = self.context(), None
        if not self._kept and self._is_remembered and (len(paths) >= _WORTH_RECALLING or self._is_all(paths)):
            from mindnet.engine.findings_cache import FindingsCache

            memory = FindingsCache(
                self.vault.index.store, f"{context.profile.name} {self.options.include_candidates}", self.graph
            )
            self._kept = memory.recall(self._rules.rules.values())
        examiner = RuleRunner(context, self._rules)
        new: dict[str, NoteResult] = {}
        for path in filterfalse(self._kept.__contains__, paths):
            new[path] = examiner.examine(path)
            if memory:
                # While the note is still unpacked.
                memory.take_footprint(path)
        if context.matching.depends_on_order:
            # A search with a budget must meet the notes as a fresh run would, and its answer holds for no other.
            examiner = RuleRunner(self.context(), self._rules)
            return new if len(new) == len(paths) else {path: examiner.examine(path) for path in paths}
        self._kept |= new
        if memory and self._is_all(paths):
            memory.save(self._kept)
        return {path: self._kept[path] for path in paths}

    @property
    def _is_remembered(self) -> bool:
        is_usual = self.options.template is None and self._rules.rules.keys() == RuleSet("check").rules.keys()
        return is_usual and self.vault.index.is_stored
