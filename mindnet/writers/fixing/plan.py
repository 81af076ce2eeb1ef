"""Plans all fixes, and carries a plan out."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple

from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import name_key
from mindnet.model.note import without_suffix
from mindnet.model.wording import either, quoted
from mindnet.rules.findings.missing_targets import DANGLING_CODES, MissingTargets
from mindnet.rules.suppression import Suppressor
from mindnet.text.decoding import Unreadable
from mindnet.vault.find_note import notes_under
from mindnet.vault.links.anchors import Anchors, heading_key
from mindnet.vault.links.resolver import Resolver
from mindnet.vault.links.suggestions import wanted_name
from mindnet.vault.vault import Vault
from mindnet.writers.atomic_write import write_file
from mindnet.writers.fixing.draft import Draft, Dropped, Fix
from mindnet.writers.fixing.new_notes import CannotCreate, NewNotes, suggested_types
from mindnet.writers.fixing.retarget import Retargeter
from mindnet.writers.fixing.retype import meant_type, retype_fixes
from mindnet.writers.fixing.structure import fault_fixes, heading_fixes, may_be_data, promotion_fixes, zones_to_promote

# One fix can uncover another, as a corrected note name does a misspelt heading.
_MOST_ROUNDS = 20
_WOULD_DISTURB = "the edit would not work there, or would change another link or property"


class FixOptions(NamedTuple):
    paths: list[str]
    unsafe: bool = False
    create_missing: bool = False
    promote: bool = False


class FixPlan(NamedTuple):
    drafts: list[Draft]
    # What was asked for but will not be done, and why.
    left: list[str]


class Fixed(NamedTuple):
    plan: FixPlan
    # Why a file was not written, by its path. None if nothing was to be written.
    failures: dict[str, str] | None


def plan_fixes(snapshot: Snapshot, options: FixOptions, today: date) -> FixPlan:
    return _Planner(snapshot.graph, options).plan(today)


def write_drafts(vault: Vault, drafts: list[Draft]) -> dict[str, str]:
    """Returns why each file that was not written was not. One failure stops no other file."""
    failures = {}
    for draft in drafts:
        try:
            write_file(draft.file, draft.data, replacing=draft.original, inside=vault.root)
        except MindnetError as problem:
            failures[draft.path] = str(problem)
    return failures


class _Planner:
    def __init__(self, graph: Graph, options: FixOptions) -> None:
        vault = self._vault = graph.vault
        self._graph, self._options = graph, options
        self._rules, self._judge = MissingTargets(self._graph), Suppressor(self._graph)
        self._retargeter = Retargeter(vault, self._rules, self._judge, unsafe=options.unsafe)
        self._drafts: dict[str, Draft] = {}
        self._left: list[str] = []

    def plan(self, today: date) -> FixPlan:
        paths = notes_under(self._vault, self._options.paths)
        # Ignores are known by line, so whatever asks about them comes before the first fix that adds a line.
        for path in paths:
            if self._needs_fixing(path) and (draft := self._draft(path)):
                self._fix_in_place(draft)
        missing = [link for path in paths for link in self._dangling(path)] if self._options.create_missing else []
        for draft in self._drafts.values():
            self._add_lines(draft)
        if missing:
            self._create(missing, NewNotes(self._vault, today))
        changed = [self._drafts[path] for path in sorted(self._drafts) if self._drafts[path].descriptions]
        return FixPlan(changed, list(dict.fromkeys(self._left)))

    def _needs_fixing(self, path: str) -> bool:
        vault, options = self._vault, self._options
        return (
            any(fault.remedy for fault in vault.note(path).faults)
            or self._retargeter.applies_to(path)
            or (options.unsafe and any(meant_type(vault, self._rules.guesses, link) for link in vault.links(path)))
            or (options.promote and bool(zones_to_promote(vault, path, vault.note(path))))
        )

    def _draft(self, path: str) -> Draft | None:
        if path in self._drafts:
            return self._drafts[path]
        file = self._vault.file_of(path)
        try:
            if not file.resolve().is_relative_to(self._vault.root):
                raise Unreadable("a symbolic link leads to it, outside the vault")
            data = self._vault.source.read(path)
            draft = Draft(path, file, data, data, self._vault.in_style)
            if draft.note != self._vault.note(path):
                raise Unreadable("it changed after it was read")
        except Unreadable as problem:
            self._left.append(f"{path} is skipped: {problem}.")
            return None
        return self._drafts.setdefault(path, draft)

    def _quoting_fixes(self, draft: Draft) -> Iterable[Fix | Dropped]:
        for fix in fault_fixes(draft, "unquoted_link"):
            is_unclear = may_be_data(self._vault, draft.path, fix.edit.old)
            if self._judge.allows("unquoted_link", draft.path, fix.edit.line):
                yield Dropped(fix.edit.line, fix.description, "it may be a list of values") if is_unclear else fix

    def _fix_in_place(self, draft: Draft) -> None:
        self._repeat(draft, lambda: self._quoting_fixes(draft))
        if self._options.unsafe:
            guesses = self._rules.guesses
            self._repeat(draft, lambda: retype_fixes(self._vault, guesses, self._judge, draft), retypes=True)
        self._repeat(draft, lambda: self._retargeter.fixes(draft))

    def _add_lines(self, draft: Draft) -> None:
        code = "malformed_callout"
        silenced = {fault.line for fault in draft.note.faults if not self._judge.allows(code, draft.path, fault.line)}
        self._leave(draft, draft.apply([fix for fix in fault_fixes(draft, code) if fix.edit.line not in silenced]))
        if self._options.promote:
            self._repeat(draft, lambda: promotion_fixes(self._vault, draft))

    def _repeat(self, draft: Draft, find: Callable[[], Iterable[Fix | Dropped]], *, retypes: bool = False) -> None:
        """Only the last round tells what is left: a fix that fails in one may work in the next."""
        for _ in range(_MOST_ROUNDS):
            found, made = list(find()), len(draft.descriptions)
            failed = draft.apply([fix for fix in found if isinstance(fix, Fix)], retypes=retypes)
            if len(draft.descriptions) == made:
                self._leave(draft, [*failed, *(fix for fix in found if isinstance(fix, Dropped))])
                return
        self._left.append(f"{draft.path} may need more fixes. Run the command again once these are made.")

    def _leave(self, draft: Draft, fixes: Iterable[Fix | Dropped]) -> None:
        dropped = (Dropped(f.edit.line, f.description, _WOULD_DISTURB) if isinstance(f, Fix) else f for f in fixes)
        self._left += [f"{draft.path}:{line}: cannot {what}: {reason}." for line, what, reason in sorted(dropped)]

    def _dangling(self, path: str) -> Iterable[ResolvedLink]:
        note = self._drafts[path].note if path in self._drafts else self._vault.note(path)
        for resolved in (self._vault.resolve(path, link) for link in note.links):
            code = self._rules.missing_code(resolved)
            if resolved.is_missing and code in DANGLING_CODES and self._judge.allows(code, path, resolved.link.line):
                yield resolved

    def _create(self, missing: list[ResolvedLink], new_notes: NewNotes) -> None:
        planned: dict[str, list[str]] = {}
        votes: dict[str, Counter[str]] = {}
        headings: dict[str, list[ResolvedLink]] = {}
        # Links that name a folder first: the note that they ask for serves those that name none.
        for resolved in sorted(missing, key=lambda resolved: "/" not in resolved.link.path):
            link, target = resolved.link, resolved.target
            if target is None:
                namesakes = planned.setdefault(name_key(link.path), [])
                try:
                    self._refuse_twin(resolved, self._notes_meant_by(resolved))
                    name = wanted_name(self._vault, resolved)
                    target = Resolver(namesakes, self._vault.names.suffixes).resolve(name, resolved.file).path
                    target = target or new_notes.path_for(name, resolved.file)
                except CannotCreate as problem:
                    self._left.append(f"{resolved.file}:{link.line}: {quoted(link.path)} is not created: {problem}.")
                    continue
                namesakes += [] if target in namesakes else [target]
                source = self._graph.outline(resolved.file).owners[link.section]
                votes.setdefault(target, Counter()).update(
                    suggested_types(self._vault.dictionary, source.types, str(resolved.type))
                )
            if link.subpath:
                headings.setdefault(target, []).append(resolved)
        for path, types in votes.items():
            node_type = max(types, key=lambda name: types[name], default=None)
            text = new_notes.text_for(path, node_type)
            draft = self._drafts[path] = Draft(
                path, new_notes.file_for(path), None, text.encode(), self._vault.in_style
            )
            draft.descriptions.append(f"create the note{f' with the type {node_type}' if node_type else ''}")
        for path, links in headings.items():
            if target_draft := self._draft(path):
                self._add_headings(target_draft, links)

    def _notes_meant_by(self, resolved: ResolvedLink) -> list[str]:
        if moved := self._retargeter.moves.target_of(resolved):
            return [moved.path]
        name, guesses = resolved.link.path, self._rules.guesses
        return guesses.by_other_name(name) or guesses.by_other_name(without_suffix(name)) or guesses.by_spelling(name)

    def _refuse_twin(self, resolved: ResolvedLink, meant: list[str]) -> None:
        """An empty twin would silence the finding, and leave the edge leading to nothing."""
        if meant:
            way = "--unsafe corrects the link" if self._retargeter.unsafe_would_fix(resolved) else "Correct the link"
            raise CannotCreate(
                f"it seems to mean {either(map(quoted, meant[:3]))}. {way}; if it is right, add it yourself"
            )

    def _add_headings(self, draft: Draft, links: list[ResolvedLink]) -> None:
        def leave(resolved: ResolvedLink, reason: object) -> None:
            place = f"{resolved.file}:{resolved.link.line}"
            self._left.append(f"{place}: {quoted(resolved.link.subpath)} is not added: {reason}.")

        anchors, wanted, new = Anchors(draft.note), [], dict[str, str]()
        for resolved in links:
            heading = resolved.link.subpath
            if anchors.find(heading) is not None:
                continue
            try:
                self._refuse_twin(
                    resolved, self._rules.guesses.headings(draft.path, heading) if resolved.target else []
                )
            except CannotCreate as problem:
                leave(resolved, problem)
                continue
            wanted.append(resolved)
            if not heading.startswith("^") and "#" not in heading:
                new.setdefault(heading_key(heading), heading)
        draft.apply(list(heading_fixes(draft, list(new.values()))))
        anchors = Anchors(draft.note)
        for resolved in wanted:
            if anchors.find(resolved.link.subpath) is None:
                leave(resolved, f"only you know where in {draft.path} it belongs")
