"""Fixes that point a link elsewhere: from an old name or an alias to its note, and from a slip to a close name."""

import posixpath
from collections.abc import Iterator
from functools import partial

from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold
from mindnet.model.note import Note
from mindnet.model.wording import quoted, some
from mindnet.notes.reader import body_blocks
from mindnet.rules.findings.missing_record import lost_record
from mindnet.rules.findings.missing_targets import MissingTargets
from mindnet.rules.suppression import Suppressor
from mindnet.vault.links.broken_on_github import is_broken_on_github
from mindnet.vault.links.suggestions import corrected
from mindnet.vault.vault import Vault
from mindnet.writers.fixing.draft import Draft, Dropped, Fix
from mindnet.writers.fixing.link_edits import link_edit, relabelled
from mindnet.writers.fixing.moves import Moves


class Retargeter:
    def __init__(self, vault: Vault, rules: MissingTargets, judge: Suppressor, *, unsafe: bool) -> None:
        self._vault, self._rules, self._judge, self._unsafe = vault, rules, judge, unsafe
        self.moves = Moves(vault)

    def applies_to(self, path: str) -> bool:
        return any(self._meant(link, self._unsafe)[0] for link in self._vault.links(path))

    def unsafe_would_fix(self, resolved: ResolvedLink) -> bool:
        meant, _ = self._meant(resolved, unsafe=True)
        return not self._unsafe and len(meant) == 1 and corrected(self._vault, resolved, meant[0]) is not None

    def fixes(self, draft: Draft) -> Iterator[Fix | Dropped]:
        rows = {run.start + 1 for run in body_blocks(draft.text) if run.kind == "table row"}
        headings = {section.line for section in draft.note.sections[1:]}
        for index, link in enumerate(draft.note.links):
            resolved = self._vault.resolve(draft.path, link)
            meant, keeps_name = self._meant(resolved, self._unsafe)
            if not meant:
                continue
            if not self._unsafe and not self._is_sure(resolved):
                reason = "that may be another file. If it is the same one, --unsafe corrects the link"
                yield Dropped(link.line, f"link {quoted(link.written)} to {quoted(meant[0])}", reason)
                continue
            target = self._written(resolved, meant[0]) if len(meant) == 1 else None
            description = f"link {quoted(link.written)} to {quoted(target) if target else 'its note'}"
            display = ("\\|" if link.line in rows else "|") + link.path if keeps_name else ""
            if len(meant) > 1:
                yield Dropped(link.line, description, f"{some(meant, 3)} all have that name")
            elif target is None:
                yield Dropped(link.line, description, f"no link can hold the name {meant[0]}, so rename that note")
            elif link.line in headings:
                yield Dropped(link.line, description, "changing a heading would break the links to it")
            elif edit := link_edit(
                draft.lines[link.line - 1], link, target, partial(self._label, resolved, meant[0]), display
            ):
                yield Fix(edit, description, partial(_reads, index, target))
            else:
                yield Dropped(link.line, description, "the link is written in a form that cannot be edited safely")

    def _is_sure(self, resolved: ResolvedLink) -> bool:
        moved = self.moves.target_of(resolved)
        return moved is not None and moved.is_sure

    def _label(self, resolved: ResolvedLink, meant: str, label: str) -> str:
        """A label that spells a moved file's old path, name or number gets the new one."""
        if not (moved := self.moves.target_of(resolved)):
            return label
        paths = {moved.old_path: meant, resolved.link.path: _relative(meant, resolved.file)}
        if "/" in (shown := label.strip("`")) and shown in paths and resolved.link.form != "wikilink":
            return label.replace(shown, paths[shown])
        return relabelled(self._vault, moved.old_path, meant, label)

    def _written(self, resolved: ResolvedLink, meant: str) -> str | None:
        """A Markdown link to a moved file becomes a relative path, which other programs can follow too."""
        link = resolved.link
        if is_broken_on_github(self._vault, resolved):
            return corrected(self._vault, resolved._replace(target=None), meant)
        if link.form == "wikilink" or self._vault.is_url(link) or not self.moves.target_of(resolved):
            return corrected(self._vault, resolved, meant)
        path = _relative(meant, resolved.file)
        is_clear = self._vault.resolver.resolve(path, resolved.file) == (meant, ())
        return link._replace(path=path if is_clear else f"./{path}").written

    def _meant(self, resolved: ResolvedLink, unsafe: bool) -> tuple[list[str], bool]:
        """The notes or the heading that the link stands for, and whether readers should still see the old name."""
        link, guesses = resolved.link, self._rules.guesses
        if resolved.target and is_broken_on_github(self._vault, resolved):
            code = "missing_record" if lost_record(self._vault, resolved) else "broken_link"
            if not self._judge.allows(code, resolved.file, link.line):
                return [], False
            moved = self.moves.target_of(resolved)
            return [moved.path if moved else resolved.target], False
        if not resolved.is_missing or not self._judge.allows(
            self._rules.missing_code(resolved), resolved.file, link.line
        ):
            return [], False
        if moved := self.moves.target_of(resolved):
            is_alias = self._vault.has_note(moved.path) and _has_alias(self._vault.note(moved.path), link.path)
            return [moved.path], is_alias
        if not unsafe:
            return [], False
        if resolved.target:
            near = guesses.headings(resolved.target, link.subpath)
        elif self._rules.names_no_note(resolved):
            near = []
        elif owners := guesses.by_other_name(link.path):
            return owners, True
        else:
            near = guesses.by_spelling(link.path)
        return near if len(near) == 1 else [], False


def _relative(path: str, source: str) -> str:
    return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{source}"))


def _has_alias(note: Note, name: str) -> bool:
    return fold(name) in map(fold, (*note.values("aliases"), *note.values("alias")))


def _reads(index: int, target: str, note: Note) -> bool:
    return note.links[index].written == target
