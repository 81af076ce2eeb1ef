"""The option `--count-by` of `check` and `gaps`: counts findings by code, template, folder or property."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.errors import Option
from mindnet.model.finding import Finding
from mindnet.model.names import as_name
from mindnet.queries.where_filter import Filter, field_of, refuse_misspelt

_KEYS = ("code", "template", "folder")


class Totals(NamedTuple):
    key: str
    # Largest first. None counts the findings that have no such value.
    counts: list[tuple[str | None, int]]
    total: int
    where: Filter | None


def count_by(graph: Graph, findings: Iterable[Finding], key: str, where: Filter | None) -> Totals:
    """Returns the number of findings for each value of `key`. With a list property, a finding counts for each item."""
    name = as_name(key)
    refuse_misspelt(graph.vault, name, Option("count_by"), _KEYS)

    def values(finding: Finding) -> Sequence[str | None]:
        if name == "code":
            return [finding.code]
        if name == "template":
            return [finding.template] if finding.template else []
        if name == "folder":
            return [finding.file.rpartition("/")[0] or "/"]
        if not graph.vault.has_note(finding.file):
            return [finding.file] if name == "path" else []
        found = field_of(graph, finding.file, name).values
        is_one_thing = name == "type" or (name == "status" and graph.node(finding.file).is_record)
        return found[:1] if is_one_thing else list(dict.fromkeys(found))

    counts: Counter[str | None] = Counter()
    total = 0
    for finding in findings:
        counts.update(values(finding) or [None])
        total += 1
    return Totals(key, sorted(counts.items(), key=lambda item: (-item[1], item[0] is None, item[0])), total, where)
