"""Gathers what a coding agent is told: new findings, what holds in place of a fallen node, and commands that mend."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from posixpath import dirname
from typing import TYPE_CHECKING, NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.engine.baseline import not_accepted, read_baseline
from mindnet.engine.noted_findings import NotedFindings, new_since
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.selection import find_section, select
from mindnet.model.errors import MindnetError
from mindnet.model.finding import OFF, Finding, Reliance, reaches
from mindnet.model.graph import Node
from mindnet.queries.check import CheckOptions, check_vault
from mindnet.queries.check_code import CodeCheck
from mindnet.records.file_names import naming_path
from mindnet.sources.vault_root import marker_in, vault_paths

if TYPE_CHECKING:
    from mindnet.queries.show import Quoted

# A message has room for fewer, so the rest are only counted.
_MOST_DESCRIBED = 30
# The arguments of `mindnet`.
Command = tuple[str, ...]


class Fall(NamedTuple):
    """A fallen node, and what holds in its place. Each has the shortest name that a command takes."""

    name: str
    status: str
    holds_now: list[tuple[str, "Quoted"]]


class Item(NamedTuple):
    """A finding with the fall that caused it. Either may stand alone."""

    finding: Finding | None
    fall: Fall | None
    # Together, these mend the finding.
    mend: list[Command]
    # For a node that rests on a fallen one, the command for the case that it does not hold either.
    retire: Command | None = None


class News(NamedTuple):
    items: list[Item]
    # How many further items there are.
    more: int
    # What commands must give as the vault, if anything.
    vault: str | None


class AgentFindings:
    """The findings that an agent answers for: warnings, errors, and citations of what has fallen."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._vault_around = cache(self._find_vault_around)

    def all(self) -> list[Finding]:
        """Returns those of the whole vault. A vault inside it has its own settings, and its findings are left out."""
        checked = check_vault(self.snapshot, CheckOptions([], [], [])).findings
        found = (one for one in checked if one.code == "cites_fallen" or reaches([one], "warning"))
        return [finding for finding in found if not self._vault_around(dirname(finding.file))]

    def new_since(self, noted: NotedFindings, code_files: list[str]) -> list[Finding]:
        """Returns the new findings of these files that are no notes, or without any, of the whole vault."""
        return new_since(noted, self.snapshot, self._in_code(code_files) if code_files else self.all())

    @cached_property
    def inner_vaults(self) -> list[str]:
        """The folders inside the vault that are marked as vaults themselves."""
        folders = set(map(dirname, self.snapshot.vault.notes.included_paths))
        return sorted(set(map(self._vault_around, folders)) - {""})

    def _in_code(self, files: list[str]) -> list[Finding]:
        found = [finding for finding in CodeCheck(self.snapshot, files).findings() if finding.severity != OFF]
        return not_accepted(found, read_baseline(self.snapshot.vault.source))

    def _find_vault_around(self, folder: str) -> str:
        if not folder or folder.startswith(".."):
            return ""
        return folder if marker_in(self.snapshot.vault.root / folder) else self._vault_around(dirname(folder))


def citation_words(snapshot: Snapshot) -> list[str]:
    """Returns the words of which each citation of this vault's records and entries holds one, for `may_cite`."""
    vault = snapshot.vault
    words = {log.prefix for log in vault.logs.all}
    words.update(*(collection.prefixes for collection in vault.records.collections))
    for path, record in vault.records.by_path.items():
        folder, _, name = naming_path(path).lower().rpartition("/")
        folder = folder.rpartition("/")[2]
        words.update(
            (name, name.removesuffix(".md"), folder, folder.strip(".")), record.name.prefix if record.name else ()
        )
    return sorted(filter(None, words))


def fallen_in(snapshot: Snapshot, file: str, lines: range) -> list[Node]:
    """Returns the note if it has fallen, and else its fallen sections and entries that begin in these lines."""
    vault, traversal = snapshot.vault, Traversal(snapshot.graph)
    path = next(filter(vault.has_note, vault_paths(vault.root, file)), None)
    if path is None or vault.is_excluded(path):
        return []
    fallen = list(filter(traversal.has_fallen, snapshot.graph.outline(path).nodes))
    return [node for node in fallen if not node.section] or [node for node in fallen if node.line in lines]


def news_of(
    snapshot: Snapshot,
    findings: list[Finding],
    vault: str | None,
    *,
    fallen: Iterable[Node] = (),
    noted: NotedFindings | None = None,
) -> News:
    """Returns the findings, the worst first, and the fallen nodes. `noted` tells which notes are the older ones."""
    ordered = sorted(findings, key=lambda found: (not reaches([found], "warning"), found.gap is not None))
    subjects = [*fallen, *ordered]
    if not subjects:
        return News([], 0, vault)
    advisor = _Advisor(snapshot.graph, noted)
    described = subjects[:_MOST_DESCRIBED]
    # Further citations of the same nodes cost nothing, and are told in one line.
    cited = {one.about[-1] for one in described if isinstance(one, Finding)}
    further = (one for one in subjects[_MOST_DESCRIBED:] if isinstance(one, Finding) and one.code == "cites_fallen")
    described += [one for one in further if one.about[-1] in cited]
    items = [
        advisor.item(subject) if isinstance(subject, Finding) else Item(None, advisor.fall(subject), [])
        for subject in described
    ]
    return News(items, len(subjects) - len(items), vault)


class _Advisor:
    def __init__(self, graph: Graph, noted: NotedFindings | None) -> None:
        from mindnet.queries.show import Describer

        self._graph, self._vault, self._describer = graph, graph.vault, Describer(graph)
        self._older_notes = noted["notes"] if noted else {}
        self.fall = cache(self._fall)

    def item(self, finding: Finding) -> Item:
        graph = self._graph
        if finding.reliance and finding.has_fallen_premise:
            node, fall = finding.reliance.node, self.fall(finding.reliance.premise.node)
            retire = ("mark", self._name(node), "deprecated" if node.is_record else "obsolete")
            return Item(finding, fall, self._move_edge(finding.reliance, fall), retire)
        if finding.code == "cites_fallen":
            return Item(finding, self.fall(graph.node(finding.about[-1])), [])
        return Item(finding, None, [self._command(finding)])

    def _command(self, finding: Finding) -> Command:
        if finding.code == "stale_status":
            node = self._graph.node(finding.about[0])
            for successor in self._describer.superseded_by(node):
                return "mark", self._name(node), "superseded", "--by", self._name(successor)
        if finding.code == "duplicate_number" and self._vault.record(finding.file):
            files = [place.file for place in finding.related]
            newest = next((file for file in files if file not in self._older_notes), files[-1])
            return "mv", _as_argument(newest), "--renumber"
        if finding.code == "stale_index":
            return "fix", _as_argument(finding.file), "--write"
        if finding.gap or finding.lacks_reason:
            return "gaps", _as_argument(finding.file)
        return "explain", finding.code

    def _move_edge(self, reliance: Reliance, fall: Fall) -> list[Command]:
        """Returns a command that adds an edge to the successor, if there is just one, and one that removes the old."""
        node, premise, lists = reliance.node, reliance.premise.node, self._vault.dictionary.reasons
        reason_types = frozenset[str]().union(*lists.premise_edges, *lists.cause_edges)
        for edge in self._graph.statements_at(node.id):
            if {edge.source, edge.target} == {node.id, premise.id} and edge.type in reason_types:
                own, step = self._name(node), 1 if edge.source == node.id else -1
                added = [("link", *(own, edge.type, name)[::step]) for name, _ in fall.holds_now if name != own]
                return [*(added if len(added) == 1 else ()), ("link", *(own, edge.type, fall.name)[::step], "--remove")]
        return []

    def _fall(self, node: Node) -> Fall:
        holds_now = [(self._name(quoted.described.node), quoted) for quoted in self._describer.holds_now(node)]
        return Fall(self._name(node), node.inactive or "superseded", holds_now)

    def _name(self, node: Node) -> str:
        """Returns the number of a record or entry if that names no other, and else the node's id."""
        record, entry = self._vault.record(node.id), self._vault.logs.entry_of(node)
        numbers = [entry.id] if entry and entry.id else []
        if record and record.name:
            numbers = ["-".join((*record.name.prefix, record.name.digits)).upper()]
        for number in numbers:
            with suppress(MindnetError):
                if select(self._graph, *find_section(self._vault, number, None, None)).nodes[0] == node:
                    return number
        return _as_argument(node.id)


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
