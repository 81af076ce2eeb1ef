"""Runs the rules of `check` on one note after another."""

from typing import NamedTuple

from mindnet.chains.match import Match
from mindnet.chains.required_types import AskedTypes
from mindnet.model.finding import OPTIONAL_LINK, Finding
from mindnet.rules.registry import RuleSet, checks_chains
from mindnet.rules.subject import Context, Subject
from mindnet.rules.suppression import IgnoreKey, Suppressor

# A finding with more places is one object for all its notes, and is judged once.
_FEW_PLACES = 8


class NoteResult(NamedTuple):
    """All that the rules say of one note, whichever other notes are asked about."""

    # With their severity, which is "off" for a silenced one.
    findings: tuple[Finding, ...] = ()
    used_ignores: frozenset[IgnoreKey] = frozenset()
    # What each of its own ignores is known by, for its line and code.
    ignores: tuple[tuple[int, IgnoreKey], ...] = ()
    # Each of its nodes with each template's match that is whole.
    whole: tuple[tuple[str, Match], ...] = ()
    # Whether some template speaks for one of its nodes.
    is_asked: bool = False


_NOTHING = NoteResult()


class RuleRunner:
    def __init__(self, context: Context, rules: RuleSet) -> None:
        self._context, self._rules = context, rules
        self._judge = Suppressor(context.graph)
        self._with_chains = checks_chains(rules.rules)
        self._asked = AskedTypes(context.graph.vault.dictionary.templates)
        self._widely_shared: dict[int, tuple[Finding, Finding, set[IgnoreKey]]] = {}

    def examine(self, path: str) -> NoteResult:
        subject, findings, used = Subject(self._context, path), [], set[IgnoreKey]()
        for finding in self._rules.findings(subject):
            if len(finding.related) <= _FEW_PLACES:
                judged, ignores = self._judge.apply(finding)
            else:
                if id(finding) not in self._widely_shared:
                    self._widely_shared[id(finding)] = (finding, *self._judge.apply(finding))
                _, judged, ignores = self._widely_shared[id(finding)]
            findings.append(judged)
            used |= ignores if finding.withheld != OPTIONAL_LINK else set()
        matches = subject.matches.best if self._with_chains else ()
        whole = tuple((node.id, match) for node, match in matches if match.is_whole)
        is_asked = self._asked.include_any(subject.nodes)
        if not (findings or whole or is_asked):
            return _NOTHING
        own = tuple((ignore.line, (path, ignore.code, ignore.section)) for ignore in subject.note.ignores)
        return NoteResult(tuple(findings), frozenset(used) if used else _NOTHING.used_ignores, own, whole, is_asked)
