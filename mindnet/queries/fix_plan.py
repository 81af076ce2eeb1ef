"""Works out what `mindnet fix` would change, without writing anything.

It calls the builders behind each rule's `changes`, and not `changes` itself. That needs a finding, and a note that an
earlier round has edited in memory has none yet.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.insert_line import add_headings
from mindnet.edits.new_notes import suggested_types
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.verifier import Verifier, vault_after
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import name_key
from mindnet.model.note import without_suffix
from mindnet.model.wording import either, quoted
from mindnet.rules.fixes.broken_links import (
    heading_to_add,
    in_creation_order,
    intended_targets,
    is_dangling_edge,
    new_target,
    retarget_links,
)
from mindnet.rules.fixes.candidate_edges import candidate_sections, promote_candidates
from mindnet.rules.fixes.context import FixContext, Skipped
from mindnet.rules.fixes.edge_types import correct_edge_types, intended_type
from mindnet.rules.fixes.indexes import update_index
from mindnet.rules.fixes.parse_errors import mend_faults
from mindnet.rules.fixes.statuses import mark_superseded
from mindnet.sources.source import leads_outside
from mindnet.text.edits import Edit
from mindnet.vault.find_note import notes_under
from mindnet.vault.links.anchors import Anchors, heading_key
from mindnet.vault.links.broken_link_hints import wanted_name
from mindnet.vault.links.resolver import Resolver
from mindnet.vault.records.index_candidates import may_be_index

# One fix can uncover another, as a corrected note name does a misspelt heading.
_MOST_ROUNDS = 20
_NOT_VERIFIED = "the edit would not work there, or would change another link or property"


class FixOptions(NamedTuple):
    paths: list[str]
    unsafe: bool = False
    create_missing: bool = False
    promote: bool = False


class FixPlan(NamedTuple):
    drafts: list[Draft]
    # A sentence for each fix that will not be made, with the reason.
    skipped: list[str]
    # Why a file was not written, by its path. None until the plan is written.
    failures: dict[str, str] | None = None


def plan_fixes(snapshot: Snapshot, options: FixOptions, today: date) -> FixPlan:
    return _FixPlanner(snapshot, FixContext(snapshot.graph, today), options).plan()


def all_safe_fixes(snapshot: Snapshot, path: str, today: date) -> Change | None:
    """Returns what `mindnet fix --write` would do to one note, as a single change."""
    for new in plan_fixes(snapshot, FixOptions([str(snapshot.vault.file_of(path))]), today).drafts:
        if new.path == path:
            old = Verifier(snapshot.vault).draft(path)
            edits = old.note_edits([Edit.between(old.text, new.text)], new)
            return Change("apply all safe fixes of mindnet", tuple(edits), is_safe=True)
    return None


class _FixPlanner:
    def __init__(self, snapshot: Snapshot, context: FixContext, options: FixOptions) -> None:
        self._snapshot, self._context, self._options = snapshot, context, options
        self._vault, self._verifier = context.vault, context.verifier
        self._skipped: list[str] = []

    def plan(self) -> FixPlan:
        context, options, drafts = self._context, self._options, self._verifier.drafts
        paths = notes_under(self._vault, options.paths)
        to_fix = [path for path in paths if self._needs_fixing(path) and self._open(path)]
        # Ignores are found by line number, so whatever asks about them comes before the first fix that adds a line.
        for path in to_fix:
            self._repeat(path, lambda draft: mend_faults(context, draft, "unquoted_link"))
            if options.unsafe:
                self._repeat(path, lambda draft: correct_edge_types(context, draft))
            self._repeat(path, lambda draft: retarget_links(context, draft, unsafe=options.unsafe))
        dangling = [link for path in paths for link in self._dangling_edges(path)] if options.create_missing else []
        for path in to_fix:
            self._report(path, self._apply(mend_faults(context, drafts[path], "malformed_callout")))
            if options.promote:
                self._repeat(path, promote_candidates)
        self._update_indexes(paths)
        if options.unsafe:
            self._mark_superseded(paths)
        self._create_targets(dangling)
        changed = [drafts[path] for path in sorted(drafts) if drafts[path].titles]
        return FixPlan(changed, list(dict.fromkeys(self._skipped)))

    def _needs_fixing(self, path: str) -> bool:
        """Whether the note may have something to fix, judged from its cached parse without reading the file."""
        context, options = self._context, self._options
        note, links = self._vault.note(path), self._vault.links.outgoing(path)
        return (
            any(fault.remedy for fault in note.faults)
            or any(intended_targets(context, link, unsafe=options.unsafe)[0] for link in links)
            or (options.unsafe and any(intended_type(context, link) for link in links))
            or (options.promote and bool(candidate_sections(self._vault, path, note)))
        )

    def _open(self, path: str) -> Draft | None:
        try:
            if leads_outside(self._vault.source, path):
                raise ChangeRefused("a symbolic link leads to it, outside the vault")
            return self._verifier.draft(path)
        except ChangeRefused as problem:
            self._skipped.append(f"{path} is skipped: {problem}.")
            return None

    def _repeat(self, path: str, find: Callable[[Draft], Iterable[Change | Skipped]]) -> None:
        """Applies the fixes that `find` returns for a note, in rounds, until a round changes nothing.

        Only the last round's failures are reported, since a fix that fails early may succeed later.
        """
        for _ in range(_MOST_ROUNDS):
            draft = self._verifier.draft(path)
            left = self._apply(find(draft))
            if self._verifier.draft(path) is draft:
                self._report(path, left)
                return
        self._skipped.append(f"{path} may need more fixes. Run the command again once these are made.")

    def _apply(self, fixes: Iterable[Change | Skipped]) -> list[Skipped]:
        """Applies the changes that pass verification, and returns the other fixes with their reasons."""
        fixes = list(fixes)
        refused = self._verifier.apply(fix for fix in fixes if isinstance(fix, Change))
        skipped = [fix for fix in fixes if isinstance(fix, Skipped)]
        return skipped + [Skipped(change.edits[0].edit.line, change.title, _NOT_VERIFIED) for change in refused]

    def _report(self, path: str, skipped: list[Skipped]) -> None:
        self._skipped += [f"{path}:{line}: cannot {title}: {reason}." for line, title, reason in sorted(skipped)]

    def _update_indexes(self, paths: list[str]) -> None:
        for path in paths:
            if may_be_index(self._vault, path) and self._open(path):
                change = update_index(self._context, path, unsafe=self._options.unsafe)
                self._report(path, self._apply([change] if change.edits else []))
                self._skipped += change.notices

    def _mark_superseded(self, paths: list[str]) -> None:
        """Marks each record or log entry with a `stale_status` finding as superseded. Edits only `paths`."""
        code, chosen = "stale_status", set(paths)
        holders = [path for path in paths if self._vault.record(path) or self._vault.logs.get(path)]
        for finding in self._snapshot.with_options(RunOptions(codes=frozenset([code]))).findings(holders).reported:
            graph = Graph(vault_after(self._vault, self._verifier.drafts.values()))
            try:
                change = mark_superseded(graph, finding.about[0], self._context.today)
            except ChangeRefused as problem:
                self._skipped.append(f"{finding.file}:{finding.line}: cannot mark it as superseded: {problem}.")
                continue
            edits = tuple(edit for edit in change.edits if edit.path in chosen and self._open(edit.path))
            self._report(finding.file, self._apply([change._replace(edits=edits)] if edits else []))

    def _dangling_edges(self, path: str) -> Iterable[ResolvedLink]:
        drafts = self._verifier.drafts
        for link in (drafts[path].note if path in drafts else self._vault.note(path)).links:
            if is_dangling_edge(self._context, resolved := self._vault.links.resolve(path, link)):
                yield resolved

    def _create_targets(self, dangling: list[ResolvedLink]) -> None:
        """Creates the missing notes and headings that these dangling links point to."""
        planned: dict[str, list[str]] = {}
        types: dict[str, Counter[str]] = {}
        with_heading: dict[str, list[ResolvedLink]] = {}
        for resolved in in_creation_order(dangling):
            link, target = resolved.link, resolved.target
            if target is None:
                namesakes = planned.setdefault(name_key(link.path), [])
                try:
                    if similar := self._similar_notes(resolved):
                        raise ChangeRefused(self._why_not_created(resolved, similar))
                    name = wanted_name(self._vault, resolved)
                    target = Resolver(namesakes, self._vault.names.suffixes).resolve(name, resolved.file).path
                    target = target or self._context.creator.path_for(name, resolved.file)
                except ChangeRefused as problem:
                    self._skipped.append(f"{resolved.file}:{link.line}: {quoted(link.path)} is not created: {problem}.")
                    continue
                namesakes += [] if target in namesakes else [target]
                types.setdefault(target, Counter()).update(suggested_types(self._context.graph, resolved))
            if link.subpath:
                with_heading.setdefault(target, []).append(resolved)
        for change in self._verifier.apply(self._context.creator.create(path, types[path]) for path in types):
            self._skipped.append(f"{change.new_files[0].path} is not created: something of that name is there by now.")
        for path, links in with_heading.items():
            if draft := self._open(path):
                self._add_headings(path, draft, links)

    def _similar_notes(self, resolved: ResolvedLink) -> list[str]:
        if moved := self._context.moved_files.target_of(resolved):
            return [moved.path]
        name, guesses = resolved.link.path, self._context.targets.guesses
        return guesses.by_other_name(name) or guesses.by_other_name(without_suffix(name)) or guesses.by_spelling(name)

    def _why_not_created(self, resolved: ResolvedLink, similar: list[str]) -> str:
        """Returns the advice for a link that probably means a `similar` note or heading, which a new one would hide."""
        intended, _ = intended_targets(self._context, resolved, unsafe=True)
        is_fixable = len(intended) == 1 and new_target(self._context, resolved, intended[0])
        way = "--unsafe corrects the link" if is_fixable and not self._options.unsafe else "Correct the link"
        return f"it seems to mean {either(map(quoted, similar[:3]))}. {way}; if it is right, add it yourself"

    def _add_headings(self, path: str, draft: Draft, links: list[ResolvedLink]) -> None:
        def skip(resolved: ResolvedLink, reason: str) -> None:
            place = f"{resolved.file}:{resolved.link.line}"
            self._skipped.append(f"{place}: {quoted(resolved.link.subpath)} is not added: {reason}.")

        anchors, wanted, headings = Anchors(draft.note), [], dict[str, str]()
        for resolved in (found for found in links if anchors.find(found.link.subpath) is None):
            similar = self._context.targets.guesses.headings(path, resolved.link.subpath) if resolved.target else []
            if similar:
                skip(resolved, self._why_not_created(resolved, similar))
                continue
            wanted.append(resolved)
            if heading := heading_to_add(resolved.link):
                headings.setdefault(heading_key(heading), heading)
        self._verifier.apply(add_headings(draft, list(headings.values())))
        anchors = Anchors(self._verifier.draft(path).note)
        for resolved in wanted:
            if anchors.find(resolved.link.subpath) is None:
                skip(resolved, f"only you know where in {path} it belongs")
