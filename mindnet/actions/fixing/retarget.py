"""Fixes that point a link elsewhere: from an alias to its note, and from a slip to the one close name."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from mindnet.actions.fixing.draft import Draft, Fix
from mindnet.actions.judging import Judge
from mindnet.files.edits import Edit
from mindnet.model.graph import ResolvedLink
from mindnet.model.names import fold
from mindnet.model.note import Link, Note
from mindnet.model.wording import quoted
from mindnet.notes.reader import body_runs
from mindnet.rules.links import LinkRules, names_attachment
from mindnet.vault.guesses import heading_text, link_text
from mindnet.vault.vault import Vault

_WIKILINK = re.compile(r"\[\[(?P<rel>\s*rel:[^|]*\|)?(?P<target>[^|]*?)(?P<rest>\\?\|.*)?\]\]", re.IGNORECASE)
_MARKDOWN_LINK = re.compile(r"\[.*\]\(\s*(?P<target><[^<>]*>|\S+?)(?:\s+[\"'].*)?\s*\)")


class Retargeter:
    def __init__(self, vault: Vault, rules: LinkRules, judge: Judge, *, unsafe: bool) -> None:
        self._vault, self._rules, self._judge, self._unsafe = vault, rules, judge, unsafe

    def applies_to(self, path: str) -> bool:
        return any(self._better_target(link) for link in self._vault.links(path))

    def fixes(self, draft: Draft) -> Iterator[Fix]:
        rows = {run.start + 1 for run in body_runs(draft.text) if run.kind == "table row"}
        # Changing a heading's text would break the links to it.
        headings = {section.line for section in draft.note.sections[1:]}
        for index, link in enumerate(draft.note.links):
            better = None if link.line in headings else self._better_target(self._vault.resolve(draft.path, link))
            if better:
                target, keeps_name = better
                bar = "\\|" if link.line in rows else "|"
                if edit := _edit(draft, link, target, bar + link.path if keeps_name else ""):
                    yield Fix(edit, f"link {quoted(link.written)} to {quoted(target)}", partial(_reads, index, target))

    def _better_target(self, resolved: ResolvedLink) -> tuple[str, bool] | None:
        """What to write instead, and whether the old name is one that readers should still see."""
        link, guesses = resolved.link, self._rules.guesses
        if not resolved.is_missing or not self._judge.allows(
            self._rules.missing_code(resolved), resolved.file, link.line
        ):
            return None
        if resolved.target:
            headings = guesses.headings(resolved.target, link.subpath) if self._unsafe else []
            return (f"{link.path}#{heading_text(headings[0])}", False) if len(headings) == 1 else None
        if names_attachment(link):
            return None
        owners = guesses.by_other_name(link.path)
        if not self._unsafe and not all(_has_alias(self._vault.note(path), link.path) for path in owners):
            return None
        found = owners or (guesses.by_spelling(link.path) if self._unsafe else [])
        name = link_text(self._vault, found[0], 0, resolved.file) if len(found) == 1 else None
        return (link._replace(path=name).written, bool(owners)) if name else None


def _has_alias(note: Note, name: str) -> bool:
    return fold(name) in map(fold, (*note.values("aliases"), *note.values("alias")))


def _reads(index: int, target: str, note: Note) -> bool:
    return note.links[index].written == target


def _edit(draft: Draft, link: Link, target: str, display: str) -> Edit | None:
    source = draft.lines[link.line - 1][link.column : link.column + link.length]
    if found := _WIKILINK.fullmatch(source):
        new = target + ("" if found["rel"] or found["rest"] else display)
    elif found := _MARKDOWN_LINK.fullmatch(source):
        new = (
            f"<{target}>"
            if found["target"].startswith("<")
            else re.sub(r"[ ()%<>]", lambda mark: quote(mark.group()), target)
        )
    else:
        return None
    return Edit(link.line, link.column + found.start("target"), found["target"], new)
