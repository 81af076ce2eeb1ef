"""What every action does with the findings that rules yield: ignores first, then severities."""

from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.graph.selection import own_edges, select
from mindnet.model.errors import MindnetError
from mindnet.model.finding import DEFAULT_SEVERITIES, NODE_CODES, Finding, Gap, Place
from mindnet.model.graph import Node
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.note import Ignore
from mindnet.model.wording import quoted


def known_code(spelled: str, place: str = "") -> str:
    code = as_name(spelled)
    if code not in DEFAULT_SEVERITIES:
        hint = did_you_mean(code, DEFAULT_SEVERITIES) or " mindnet explain lists them."
        raise MindnetError(f"{place}No finding has the code {quoted(spelled)}.{hint}")
    return code


class Judge:
    def __init__(self, graph: Graph) -> None:
        self.silenced: set[tuple[str, tuple[str, ...]]] = set()
        self._graph = graph
        self._vault = graph.vault
        self._severities = DEFAULT_SEVERITIES | graph.vault.settings.severities
        self._used: set[tuple[str, Ignore]] = set()

    def judged(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those that stay, with their severity and in order."""
        kept = []
        for finding in findings:
            ignores, severity = set(self._ignores_of(finding)), self._severities[finding.code]
            self._used |= ignores
            if not ignores and severity != "off":
                kept.append(finding._replace(severity=severity))
            elif not finding.withheld:
                self.silenced.add(finding.key)
        return sorted(kept, key=lambda finding: finding.order)

    def allows(self, code: str, file: str, line: int) -> bool:
        """Whether a finding with this code at this place would be reported."""
        return bool(self.judged([Finding(code, file, line, 0, "", ())]))

    def unused_ignores(self, paths: Iterable[str], codes_not_run: Iterable[str]) -> Iterator[Finding]:
        exempt = {*codes_not_run, "unused_ignore"}
        for path in paths:
            for ignore in self._vault.note(path).ignores:
                if ignore.code in exempt or (path, ignore) in self._used:
                    continue
                if ignore.code in DEFAULT_SEVERITIES:
                    message = f"This ignore of {ignore.code} silences nothing. Remove it."
                elif ignore.code:
                    message = (
                        f"No finding has the code {quoted(ignore.code)}.{did_you_mean(ignore.code, DEFAULT_SEVERITIES)}"
                    )
                else:
                    message = "This ignore names no code."
                yield Finding("unused_ignore", path, ignore.line, 0, message, (path, ignore.code))

    def _ignores_of(self, finding: Finding) -> Iterator[tuple[str, Ignore]]:
        if finding.gap:
            for node in finding.gap.chain:
                for ignore in self._vault.note(node.file).ignores:
                    if ignore.code == finding.code and self._covers_chain(ignore, node, finding.gap):
                        # Further along the chain it still serves whoever inspects that node, but hides nothing here.
                        self._used.add((node.file, ignore))
                        if node in finding.gap.beside or node.file == finding.file:
                            yield node.file, ignore
            return
        for file, line, _ in finding.related or (Place(finding.file, finding.line),):
            for ignore in self._vault.note(file).ignores:
                if ignore.code == finding.code:
                    selection = select(self._graph, file, ignore.section)
                    # A finding about a whole node stands at the node's first line.
                    about_its_node = finding.code in NODE_CODES and selection.nodes[0].line == line
                    if line in selection.lines or about_its_node:
                        yield file, ignore

    def _covers_chain(self, ignore: Ignore, node: Node, gap: Gap) -> bool:
        """An ignore covers the chains that inspecting its section could show."""
        selection = select(self._graph, node.file, ignore.section)
        if node not in selection.nodes:
            return False
        if len(gap.chain) == 1 or not selection.is_part:
            return True
        local, general = own_edges(self._graph, selection, node, note_links=True)
        members = {member.id for member in gap.chain}
        return any(edge.other_end(node.id) in members for edge in (*local, *general))
