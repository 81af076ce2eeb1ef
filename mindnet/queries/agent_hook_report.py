"""Gathers what the hook tells a coding agent: new findings, fallen nodes and their successors, and fix commands."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from posixpath import dirname
from typing import TYPE_CHECKING, NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.edits.change import ChangeRefused
from mindnet.engine.baseline import not_accepted, read_baseline
from mindnet.engine.findings_checkpoint import SavedFindings
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import find_section, select
from mindnet.model.errors import MindnetError
from mindnet.model.finding import OFF, Finding, Place, Reliance, reaches
from mindnet.model.graph import Node, Statement
from mindnet.queries.check import CheckOptions, check_vault
from mindnet.queries.check_code import CodeCheck
from mindnet.records.file_names import naming_path
from mindnet.rules.check_proposed_edge import EdgeValidator
from mindnet.sources.vault_root import marker_in, vault_paths

if TYPE_CHECKING:
    from mindnet.queries.show import Quoted

# A message has room for fewer, so the rest are only counted.
_MOST_DESCRIBED = 30
# The arguments of `mindnet`.
Command = tuple[str, ...]


class Fall(NamedTuple):
    """A fallen node's name and status, and its successors that have not fallen. The names work as command arguments."""

    name: str
    status: str
    holds_now: list[tuple[str, "Quoted"]]


class NewsItem(NamedTuple):
    """One thing to tell the agent: a finding, a fallen node, or a finding with the fallen node that caused it."""

    finding: Finding | None
    fall: Fall | None
    # Together, these mend the finding.
    mend: list[Command]
    # For a node that rests on a fallen one: the command that marks it as fallen too.
    retire: Command | None = None
    # The sentences that state the edge to the fallen premise, if no command can remove it.
    reword: tuple[Place, ...] = ()


class News(NamedTuple):
    items: list[NewsItem]
    # How many further items there are.
    more: int
    # The value of `--vault` that the commands need, if any.
    vault: str | None


class AgentFindings:
    """Collects the findings that a coding agent is told about: warnings, errors, and citations of fallen nodes."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._vault_around = cache(self._find_vault_around)

    def all(self) -> list[Finding]:
        """Returns the findings to report for the whole vault. Skips nested vaults, which have their own settings."""
        checked = check_vault(self.snapshot, CheckOptions([], [], [])).findings
        found = (one for one in checked if one.code == "cites_fallen" or reaches([one], "warning"))
        return [finding for finding in found if not self._vault_around(dirname(finding.file))]

    def in_code(self, files: list[str]) -> list[Finding]:
        """Returns the stale citations in these files of code."""
        found = [finding for finding in CodeCheck(self.snapshot, files).findings() if finding.severity != OFF]
        return not_accepted(found, read_baseline(self.snapshot.vault.source))

    @cached_property
    def inner_vaults(self) -> list[str]:
        """The folders inside the vault that are marked as vaults themselves."""
        folders = set(map(dirname, self.snapshot.vault.notes.included_paths))
        return sorted(set(map(self._vault_around, folders)) - {""})

    def _find_vault_around(self, folder: str) -> str:
        if not folder or folder.startswith(".."):
            return ""
        return folder if marker_in(self.snapshot.vault.root / folder) else self._vault_around(dirname(folder))


def citation_words(snapshot: Snapshot) -> list[str]:
    """Returns the words that a citation of the vault's records or logs may contain: prefixes, file and folder names.

    `may_cite` uses them to skip files quickly.
    """
    vault = snapshot.vault
    words = {log.prefix for log in vault.logs.all}
    words.update(*(collection.prefixes for collection in vault.records.collections))
    for path, record in vault.records.by_path.items():
        folder, _, name = naming_path(path).lower().rpartition("/")
        folder = folder.rpartition("/")[2]
        words.update((name, name.removesuffix(".md"), folder, folder.strip(".")))
        words.update(record.name.prefix if record.name else ())
    return sorted(filter(None, words))


def fallen_in(snapshot: Snapshot, file: str, lines: range) -> list[Node]:
    """Returns the file's note if it has fallen, or else its fallen sections and log entries that begin in `lines`."""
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
    noted: SavedFindings | None = None,
) -> News:
    """Builds the items of a message to the agent: `fallen` nodes first, then `findings` with commands that fix them.

    `noted` is the state saved at the conversation's start. Of records that share a number, one that existed then keeps
    it.
    """
    subjects = [*fallen, *_codes_in_turn(findings)]
    if not subjects:
        return News([], 0, vault)
    advisor = _Advisor(snapshot.graph, noted)
    described = subjects[:_MOST_DESCRIBED]
    # Further citations of the same nodes cost nothing, and are told in one line.
    cited = {one.about[-1] for one in described if isinstance(one, Finding)}
    further = (one for one in subjects[_MOST_DESCRIBED:] if isinstance(one, Finding) and one.code == "cites_fallen")
    described += [one for one in further if one.about[-1] in cited]
    items = [
        advisor.item(subject) if isinstance(subject, Finding) else NewsItem(None, advisor.fall(subject), [])
        for subject in described
    ]
    return News(items, len(subjects) - len(items), vault)


def _codes_in_turn(findings: list[Finding]) -> list[Finding]:
    """Interleaves the findings by code, round-robin, so that a truncated message still shows every code."""
    seen, turns = Counter[str](), []
    for finding in findings:
        seen[finding.code] += 1
        turns.append(((seen[finding.code], not reaches([finding], "warning"), finding.gap is not None), finding))
    return [finding for _, finding in sorted(turns, key=lambda turn: turn[0])]


class _Advisor:
    def __init__(self, graph: Graph, noted: SavedFindings | None) -> None:
        from mindnet.queries.show import Describer

        self._graph, self._vault, self._describer = graph, graph.vault, Describer(graph)
        self._older_notes = noted["notes"] if noted else {}
        self._validator = EdgeValidator(graph)
        self.fall = cache(self._fall)

    def item(self, finding: Finding) -> NewsItem:
        if finding.reliance and finding.has_fallen_premise:
            return self._resting(finding, finding.reliance)
        if finding.code == "cites_fallen":
            return NewsItem(finding, self.fall(self._graph.node(finding.about[-1])), [])
        return NewsItem(finding, None, self._commands(finding))

    def _commands(self, finding: Finding) -> list[Command]:
        if finding.code == "stale_status":
            node = self._graph.node(finding.about[0])
            for successor in self._describer.traversal.direct_successors(node):
                return [("mark", self._name(node), "superseded", "--by", self._name(successor))]
        if finding.code == "duplicate_number" and self._vault.record(finding.file):
            files = sorted((place.file for place in finding.related), key=lambda file: file not in self._older_notes)
            return [("mv", _as_argument(file), "--renumber") for file in files[1:]]
        if finding.code == "stale_index":
            return [("fix", _as_argument(finding.file), "--write")]
        if finding.gap or finding.lacks_reason:
            return [("gaps", _as_argument(finding.file))]
        return [("explain", finding.code)]

    def _resting(self, finding: Finding, reliance: Reliance) -> NewsItem:
        """Returns the item for a node that rests on a fallen premise.

        It has the commands that remove the edge or point it at the successor, or the lines to reword if no command can.
        """
        node, premise, lists = reliance.node, reliance.premise.node, self._vault.dictionary.reasons
        status = self._vault.settings.inactive_status("deprecated" if node.is_record else "obsolete")
        item = NewsItem(finding, self.fall(premise), [], ("mark", self._name(node), status) if status else None)
        reason_types = frozenset[str]().union(*lists.premise_edges, *lists.cause_edges)
        edges = [edge for edge in self._graph.statements_between(node.id, premise.id) if edge.type in reason_types]
        # A typed link can always lose its type. Trying costs a new graph, so only a record's phrases are tried.
        if not all(self._can_remove(edge) for edge in edges if edge.is_from_record):
            return item._replace(reword=tuple(sorted({Place(edge.file, edge.line) for edge in edges})))
        moves = [(*self._link(edge.source, edge.type, edge.target), "--remove") for edge in edges]
        successors = [quoted.described.node for _, quoted in self.fall(premise).holds_now]
        if edges and len(successors) == 1:
            source, target = (node, successors[0]) if edges[0].source == node.id else (successors[0], node)
            if source != target and not self._validator.harm(source, edges[0].type, target):
                moves.insert(0, self._link(source.id, edges[0].type, target.id))
        return item._replace(mend=list(dict.fromkeys(moves)))

    def _can_remove(self, edge: Statement) -> bool:
        from mindnet.edits.change_builder import ChangeBuilder
        from mindnet.edits.link import remove_statement

        with suppress(ChangeRefused):
            remove_statement(ChangeBuilder(self._graph), edge)
            return True
        return False

    def _link(self, source: str, edge_type: str, target: str) -> Command:
        return "link", self._name(self._graph.node(source)), edge_type, self._name(self._graph.node(target))

    def _fall(self, node: Node) -> Fall:
        holds_now = [(self._name(quoted.described.node), quoted) for quoted in self._describer.holds_now(node)]
        return Fall(self._name(node), node.inactive or "superseded", holds_now)

    def _name(self, node: Node) -> str:
        """Returns the node's name for a command line: its record or entry number if unambiguous, else its id."""
        record, entry = self._vault.record(node.id), self._vault.logs.entry_of(node)
        number = entry.id if entry else ""
        if record and record.name:
            number = "-".join((*record.name.prefix, record.name.digits)).upper()
        with suppress(MindnetError):
            if number and select(self._graph, *find_section(self._vault, number, None, None)).nodes[0] == node:
                return number
        return _as_argument(node.id)


def _as_argument(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
