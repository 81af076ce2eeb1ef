"""Reads the baseline of accepted findings, and leaves those out of a report. docs/ci.md gives the format."""

import json
from collections.abc import Iterable
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from mindnet.model.errors import MindnetError, Option
from mindnet.model.finding import Finding
from mindnet.model.grouping import grouped, pair_by_key
from mindnet.rules.registry import RULES
from mindnet.sources.source import Source, read_configuration

T = TypeVar("T")
FindingKey: TypeAlias = tuple[str, tuple[str, ...]]

BASELINE_FILE = ".mindnet-baseline.json"
BASELINE_VERSION = 1


class BaselineEntry(NamedTuple):
    file: str
    code: str
    about: tuple[str, ...]


def read_baseline(source: Source) -> list[BaselineEntry]:
    if not source.is_file(BASELINE_FILE) and not source.is_folder(BASELINE_FILE):
        return []
    advice = ("Mend it, or remove it and run mindnet check ", Option("write_baseline"), ".")
    try:
        data = json.loads(read_configuration(source, BASELINE_FILE))
        if _expect(int, data["schemaVersion"]) > BASELINE_VERSION:
            raise MindnetError(f"{BASELINE_FILE} was written by a later mindnet. Upgrade to read it.")
        return [_entry(item) for item in _expect(list, data["findings"])]
    except json.JSONDecodeError as problem:
        raise MindnetError(f"{BASELINE_FILE}:{problem.lineno}: broken JSON: {problem.msg}. ", *advice) from problem
    except (LookupError, TypeError, ValueError, RecursionError) as problem:
        fields = "a whole number as schemaVersion, and findings with the texts file and code and the list about"
        raise MindnetError(f"{BASELINE_FILE} is not a baseline: it needs {fields}. ", *advice) from problem


def _entry(item: dict[str, object]) -> BaselineEntry:
    about = tuple(_expect(str, part) for part in _expect(list, item["about"]))
    return BaselineEntry(_expect(str, item["file"]), _expect(str, item["code"]), about)


def _expect(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError
    return value


def not_accepted(findings: list[Finding], baseline: list[BaselineEntry]) -> list[Finding]:
    """Returns the findings that are not in the baseline.

    An `ungrounded` finding also counts as accepted if all the gaps that it replaces are in the baseline.
    """
    if not baseline:
        return findings
    keys = [(entry.code, entry.about) for entry in baseline]
    known = set(keys)

    def replaces_accepted_gaps(finding: Finding) -> bool:
        return finding.lacks_reason and bool(finding.parts) and all(gap.key in known for gap in finding.parts)

    _, others, _ = pair_by_key(keys, findings, tuple, attrgetter("key"))
    return [finding for finding in without_subgroups(others, keys, "baseline") if not replaces_accepted_gaps(finding)]


def without_subgroups(
    findings: list[Finding], known: Iterable[FindingKey], comparison: Literal["since", "baseline"]
) -> list[Finding]:
    """Drops each finding whose `about` is a subset of a known finding's, if its rule allows that for `comparison`.

    For example, if three records were known to share a number, it is not new that two of them still do.
    """
    codes = {code for code, rule in RULES.items() if comparison in rule.subgroup_known_to}
    known_groups = ((code, frozenset(about)) for code, about in known if code in codes)
    groups = grouped(((code, member), group) for code, group in known_groups for member in group)

    def is_known(finding: Finding) -> bool:
        return any(group.issuperset(finding.about) for group in groups.get((finding.code, finding.about[0]), ()))

    return [finding for finding in findings if finding.code not in codes or not is_known(finding)]


def with_keys(findings: list[Finding], keys: Iterable[FindingKey]) -> list[Finding]:
    """Returns the findings that have one of the keys. Each key selects at most one finding."""
    _, _, pairs = pair_by_key(list(keys), findings, tuple, attrgetter("key"))
    return [finding for _, finding in pairs]
