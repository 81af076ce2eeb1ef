"""Runs the rules of `check` on single notes, and applies ignores and severities to the findings."""

from typing import NamedTuple

from mindnet.chains.chain_ranking import AskedTypes
from mindnet.chains.match import Match
from mindnet.model.finding import OPTIONAL_LINK, Finding
from mindnet.model.graph import Node
from mindnet.rules.registry import RuleSet, checks_chains
from mindnet.rules.rule_input import Context, Subject
from mindnet.rules.suppression import IgnoreKey, Suppressor


class AskedNode(NamedTuple):
    """A node whose type fits a slot at which some template reports gaps."""

    id: str
    type: str
    # An edge that only says "related to" does not count. Looked up only if chains are checked.
    has_edge: bool


class NoteResult(NamedTuple):
    """The rules' result for one note. It does not depend on which other notes are checked."""

    # With their severity, which is "off" for a silenced one.
    findings: tuple[Finding, ...] = ()
    used_ignores: frozenset[IgnoreKey] = frozenset()
    # The line and the key of each ignore in the note.
    ignores: tuple[tuple[int, IgnoreKey], ...] = ()
    # Its whole matches, each with the id of its node.
    whole: tuple[tuple[str, Match], ...] = ()
    # Whether any template could report gaps at one of its nodes.
    is_asked: bool = False
    # Those nodes, without decision records.
    asked_nodes: tuple[AskedNode, ...] = ()


_EMPTY = NoteResult()


class RuleRunner:
    """Runs a set of rules on one note at a time, and applies ignores and severities to the findings."""

    def __init__(self, context: Context, rules: RuleSet) -> None:
        self._context, self._rules = context, rules
        self._suppressor = Suppressor(context.graph)
        self._with_chains = checks_chains(rules.rules)
        self._asked = AskedTypes(context.graph.vault.dictionary.templates)
        # A finding with several places is one object for all its notes, so ignores are applied to it only once.
        self._shared: dict[int, tuple[Finding, Finding, set[IgnoreKey]]] = {}

    def examine(self, path: str) -> NoteResult:
        subject, findings = Subject(self._context, path), []
        used: set[IgnoreKey] = set()
        for finding in self._rules.findings(subject):
            known = self._shared.get(id(finding)) or (finding, *self._suppressor.apply(finding))
            if finding.related:
                self._shared[id(finding)] = known
            _, applied, ignores = known
            findings.append(applied)
            used |= ignores if finding.withheld != OPTIONAL_LINK else set()
        matches = subject.matches.best if self._with_chains else ()
        whole = tuple((node.id, match) for node, match in matches if match.is_whole)
        is_asked = self._asked.include_any(subject.nodes)
        if not (findings or whole or is_asked):
            return _EMPTY
        own = tuple((ignore.line, (path, ignore.code, ignore.section)) for ignore in subject.note.ignores)
        used_ignores = frozenset(used) if used else _EMPTY.used_ignores
        asked_nodes = tuple(
            AskedNode(node.id, self._asked.type_of(node), self._with_chains and _has_edge(subject, node))
            for node in (subject.nodes if is_asked else ())
            if not node.is_record and self._asked.include_any([node])
        )
        return NoteResult(tuple(findings), used_ignores, own, whole, is_asked, asked_nodes)


def _has_edge(subject: Subject, node: Node) -> bool:
    related = subject.vault.dictionary.vocabulary.canonical("related_to")
    return any(statement.type != related for statement in subject.graph.statements_at(node.id))
