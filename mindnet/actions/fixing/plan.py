"""Plans all fixes, and carries a plan out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from typing import NamedTuple

from mindnet.actions.fixing.draft import Draft, Fix
from mindnet.actions.fixing.new_notes import CannotCreate, NewNotes, suggested_types
from mindnet.actions.fixing.retarget import Retargeter
from mindnet.actions.fixing.retype import meant_type, retype_fixes
from mindnet.actions.fixing.structure import fault_fixes, has_heading, heading_fix, promotion_fixes, zones_to_promote
from mindnet.actions.judging import Judge
from mindnet.files.text import Unreadable, read_bytes
from mindnet.files.writer import write_file
from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError
from mindnet.model.graph import ResolvedLink
from mindnet.model.wording import quoted
from mindnet.rules.links import DANGLING_CODES, LinkRules
from mindnet.vault.naming import notes_under
from mindnet.vault.resolver import Resolver, name_key
from mindnet.vault.vault import Vault

# One fix can uncover another, as a corrected note name does a misspelt heading.
_MOST_ROUNDS = 20
_YAML_VALUE = re.compile(r"\[\[(-?[\d.]+|true|false|null)\]\]")


class FixOptions(NamedTuple):
    paths: list[str]
    unsafe: bool = False
    create_missing: bool = False
    promote: bool = False


class FixPlan(NamedTuple):
    drafts: list[Draft]
    # What was asked for but will not be done, and why.
    left: list[str]


def plan_fixes(vault: Vault, options: FixOptions, today: date) -> FixPlan:
    return _Planner(vault, options).plan(today)


def write_drafts(vault: Vault, drafts: list[Draft]) -> dict[str, str]:
    """Returns why each file that was not written was not. One failure stops no other file."""
    failures = {}
    for draft in drafts:
        try:
            write_file(vault.file_of(draft.path), draft.data, replacing=draft.original, inside=vault.root)
        except MindnetError as problem:
            failures[draft.path] = str(problem)
    return failures


class _Planner:
    def __init__(self, vault: Vault, options: FixOptions) -> None:
        self._vault, self._options = vault, options
        self._graph = Graph(vault)
        self._rules, self._judge = LinkRules(self._graph), Judge(self._graph)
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
            data = read_bytes(file)
            draft = Draft(path, data, data)
            if draft.note != self._vault.note(path):
                raise Unreadable("it changed after it was read")
        except Unreadable as problem:
            self._left.append(f"{path} is skipped: {problem}.")
            return None
        return self._drafts.setdefault(path, draft)

    def _quoting_fixes(self, draft: Draft) -> Iterable[Fix]:
        for fix in fault_fixes(draft, "unquoted_link"):
            value = _YAML_VALUE.fullmatch(fix.edit.old)
            may_be_data = value and not self._vault.resolver.resolve(value[1], draft.path).path
            if not may_be_data and self._judge.allows("unquoted_link", draft.path, fix.edit.line):
                yield fix

    def _fix_in_place(self, draft: Draft) -> None:
        _repeat(draft, lambda: self._quoting_fixes(draft))
        if self._options.unsafe:
            _repeat(draft, lambda: retype_fixes(self._vault, self._rules.guesses, self._judge, draft), retypes=True)
        _repeat(draft, lambda: self._retargeter.fixes(draft))

    def _add_lines(self, draft: Draft) -> None:
        code = "malformed_callout"
        silenced = {fault.line for fault in draft.note.faults if not self._judge.allows(code, draft.path, fault.line)}
        draft.apply([fix for fix in fault_fixes(draft, code) if fix.edit.line not in silenced])
        if self._options.promote:
            _repeat(draft, lambda: promotion_fixes(self._vault, draft))

    def _dangling(self, path: str) -> Iterable[ResolvedLink]:
        note = self._drafts[path].note if path in self._drafts else self._vault.note(path)
        for resolved in (self._vault.resolve(path, link) for link in note.links):
            code = self._rules.missing_code(resolved)
            if resolved.is_missing and code in DANGLING_CODES and self._judge.allows(code, path, resolved.link.line):
                yield resolved

    def _create(self, missing: list[ResolvedLink], new_notes: NewNotes) -> None:
        planned: dict[str, list[str]] = {}
        votes: dict[str, Counter[str]] = {}
        headings: list[tuple[str, ResolvedLink]] = []
        # Links that name a folder first: the note that they ask for serves those that name none.
        for resolved in sorted(missing, key=lambda resolved: "/" not in resolved.link.path):
            link, target = resolved.link, resolved.target
            if target is None:
                namesakes = planned.setdefault(name_key(link.path), [])
                try:
                    target = Resolver(namesakes).resolve(link.path, resolved.file).path or new_notes.path_for(
                        link.path, resolved.file
                    )
                except CannotCreate as problem:
                    self._left.append(f"{resolved.file}:{link.line}: {quoted(link.path)} is not created: {problem}.")
                    continue
                namesakes += [] if target in namesakes else [target]
                source = self._graph.outline(resolved.file).owners[link.section]
                votes.setdefault(target, Counter()).update(
                    suggested_types(self._vault.dictionary, source.types, str(resolved.type))
                )
            if link.subpath:
                headings.append((target, resolved))
        for path, types in votes.items():
            node_type = max(types, key=lambda name: types[name], default=None)
            draft = self._drafts[path] = Draft(path, None, new_notes.text_for(path, node_type).encode())
            draft.descriptions.append(f"create the note{f' with the type {node_type}' if node_type else ''}")
        for path, resolved in headings:
            self._add_heading(path, resolved)

    def _add_heading(self, path: str, resolved: ResolvedLink) -> None:
        heading, draft = resolved.link.subpath, self._draft(path)
        if draft is None or has_heading(heading, draft.note):
            return
        if heading.startswith("^") or "#" in heading or not draft.apply([heading_fix(draft, heading)]):
            place = f"{resolved.file}:{resolved.link.line}"
            self._left.append(f"{place}: {quoted(heading)} is not added: only you know where in {path} it belongs.")


def _repeat(draft: Draft, fixes: Callable[[], Iterable[Fix]], *, retypes: bool = False) -> None:
    for _ in range(_MOST_ROUNDS):
        if not draft.apply(list(fixes()), retypes=retypes):
            return
