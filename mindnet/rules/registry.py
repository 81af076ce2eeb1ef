"""The list of all rules. Each module in `findings/` defines `RULES` and is named here."""

from collections.abc import Container
from importlib import import_module

from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted
from mindnet.rules.rule import Group, Rule
from mindnet.rules.rule_input import Subject

# In the manual's order. After a change: mindnet explain --format markdown > docs/findings.md
_MODULES = (
    "premises",
    "ungrounded",
    "gaps",
    "incomplete_chain",
    "search_limit",
    "missing_record",
    "duplicate_number",
    "missing_section",
    "fallen_records",
    "stale_index",
    "missing_targets",
    "unknown_edge_type",
    "ambiguous_link",
    "prohibited_edge",
    "contradiction",
    "circular_reasoning",
    "parse_errors",
    "duplicate_id",
    "unused_ignore",
    "weak_connectivity",
)
RULES: dict[str, Rule] = {
    rule.code: rule for name in _MODULES for rule in import_module(f"mindnet.rules.findings.{name}").RULES
}


def codes_in(*groups: Group) -> list[str]:
    """Returns the codes of the rules in these groups, in the manual's order."""
    return [code for code, rule in RULES.items() if rule.group in groups]


def checks_chains(codes: Container[str]) -> bool:
    """Whether a run with these codes reports on chains."""
    return "missing_slot" in codes


def known_code(spelled: str) -> str:
    """Returns the finding code that the user spelled, or raises `MindnetError` if there is none."""
    code = as_name(spelled)
    if code not in RULES:
        hint = did_you_mean(code, RULES) or " mindnet explain lists them."
        raise MindnetError(f"No finding has the code {quoted(spelled)}.{hint}")
    return code


class RuleSet:
    """The rules that a command runs, optionally limited to some codes."""

    def __init__(self, command: str, codes: Container[str] = RULES) -> None:
        self.rules = {code: rule for code, rule in RULES.items() if code in codes and rule.only_in in (None, command)}
        self._finders = {rule.find: rule.only_if for rule in self.rules.values()}
        self._conditions = set(filter(None, self._finders.values()))

    def findings(self, subject: Subject) -> list[Finding]:
        unmet = [condition for condition in self._conditions if not condition(subject)]
        finders = [find for find, condition in self._finders.items() if condition not in unmet]
        return [finding for find in finders for finding in find(subject) if finding.code in self.rules]
