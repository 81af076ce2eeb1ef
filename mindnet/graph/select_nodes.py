"""Resolves the note or section that a user names, collects its nodes and edges, and walks the graph from there."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.errors import MindnetError, Option
from mindnet.model.graph import Edge, Node, Statement
from mindnet.model.names import did_you_mean
from mindnet.model.note import Note
from mindnet.model.wording import clipped, counted, quoted
from mindnet.records.log_model import ROW_LEVEL
from mindnet.vault.find_note import find_note, only_entry
from mindnet.vault.state import VaultState

_LISTED_SECTIONS = 30


class Selection(NamedTuple):
    """The note or section that a user chose, with its subsections, lines and nodes."""

    file: str
    section: int
    heading: str | None
    line: int
    # The numbers of the sections in it, and its lines.
    sections: range
    lines: range
    # The node that it belongs to, then those inside it.
    nodes: tuple[Node, ...]
    # Whether it is only a part of its first node.
    is_part: bool


class OwnEdges(NamedTuple):
    """The edges of a selected node: `local` ones start or end in the selection, `general` ones at the whole node."""

    local: list[Edge]
    general: list[Edge]


def find_section(vault: VaultState, given: str, section: str | None, line: int | None) -> tuple[str, int]:
    """Returns the note's path and the section's number for what the user typed."""
    path, subpath = find_note(vault, given)
    if sum(selector is not None for selector in (subpath, section, line)) > 1:
        ways = (Option("section"), ", ", Option("line"), ", or a # after the note's name.")
        raise MindnetError("Choose the section in one way only: ", *ways)
    return path, section_named(vault, path, subpath) if subpath else section_number(vault, path, section, line)


def section_number(vault: VaultState, path: str, section: str | None, line: int | None) -> int:
    """Returns the number of the section that is given by its heading, its number or a line. 0 is the whole note."""
    note = vault.note(path)
    if line is not None:
        if line < 1:
            raise MindnetError(f"There is no line {line}: lines count from 1.")
        # An editor may be ahead of the saved file, so a line past the end lies in the last section.
        number = note.section_at(line)
        found = note.sections[number]
        return found.parent if found.level == ROW_LEVEL and line > found.line else number
    if section is None:
        return 0
    wanted = section.strip()
    if wanted.isascii() and wanted.isdigit():
        if len(wanted) < 10 and int(wanted) < len(note.sections):
            return int(wanted)
        raise _no_such_section(path, note, clipped(wanted), "")
    return section_named(vault, path, wanted)


def section_named(vault: VaultState, path: str, name: str) -> int:
    if (log := vault.logs.get(path)) and (entries := log.find(name)):
        return only_entry(name, [(log, entry) for entry in entries]).section
    note = vault.note(path)
    # An exact match comes first, since to a link "C#" and "C++" are the same heading.
    exact = (number for number, section in enumerate(note.sections) if section.heading == name)
    number = next(exact, None)
    if number is None:
        number = vault.links.find_section(path, name)
    if number is None:
        hint = did_you_mean(name, (section.heading for section in note.sections[1:]))
        raise _no_such_section(path, note, quoted(name), hint)
    return number


def _no_such_section(path: str, note: Note, wanted: str, hint: str) -> MindnetError:
    headings = [f"\n  {number} {clipped(section.heading)}" for number, section in enumerate(note.sections) if number]
    if not headings:
        if unread := next((fault for fault in note.faults if fault.code == "unreadable_note"), None):
            return MindnetError(f"{path} has no section {wanted}. {unread.message}")
        cause = f"{path} has no section {wanted}: it has no headings."
        return MindnetError(f"{cause} Leave out ", Option("section"), " to inspect the whole note.")
    rest = "\n  … (mindnet sections lists all)" if len(headings) > _LISTED_SECTIONS else ""
    listed = "".join(headings[:_LISTED_SECTIONS])
    return MindnetError(
        f"{path} has no section {wanted}.{hint} It has {counted(len(headings), 'section')}:{listed}{rest}"
    )


def select(graph: Graph, path: str, number: int) -> Selection:
    note, outline = graph.vault.note(path), graph.outline(path)
    chosen = note.sections[number]
    first = 0 if number == note.title else number
    lines = range(note.sections[first].line, note.sections[first].last_line + 1)
    sections = range(first, bisect_left(note.sections, lines.stop, key=lambda section: section.line))
    owner = outline.owners[first]
    start, stop = (bisect_left(outline.nodes, end, key=lambda node: node.section) for end in (first, sections.stop))
    inside = [node for node in outline.nodes[start:stop] if node is not owner]
    heading = chosen.heading if number else None
    return Selection(path, number, heading, chosen.line, sections, lines, (owner, *inside), owner.section != first)


def end_of_own_text(graph: Graph, node: Node) -> int | None:
    """Returns the line of the first later heading that starts another node or candidates, or None if none does."""
    outline, sections = graph.outline(node.file), graph.vault.note(node.file).sections
    later = range(node.section + 1, len(sections))
    ends = (number for number in later if outline.owners[number] != node or outline.scopes[number] == "candidate")
    return next((sections[number].line for number in ends), None)


def own_edges(graph: Graph, selection: Selection, node: Node, *, note_links: bool) -> OwnEdges:
    edges = graph.edges_at(node.id)
    if not selection.is_part or node != selection.nodes[0]:
        return OwnEdges(edges, [])

    def is_local(statement: Statement) -> bool:
        written_here = statement.source == node.id
        return (statement.section if written_here else statement.target_section) in selection.sections

    def is_general(statement: Statement) -> bool:
        return statement.scope == "note" if statement.source == node.id else statement.target_section == node.section

    own = OwnEdges([], [])
    for edge in edges:
        if any(map(is_local, edge.statements)):
            own.local.append(edge)
        elif note_links and any(map(is_general, edge.statements)):
            own.general.append(edge)
    return own


class WalkStep(NamedTuple):
    depth: int
    previous: str
    edge: Edge
    node: Node


def walk(
    graph: Graph, start: tuple[Node, ...], first_edges: list[Edge], depth: int, *, forward: bool
) -> Iterator[WalkStep]:
    """Yields each node within `depth` edges of `start` once, by a shortest path. Paths begin with `first_edges`."""
    seen = {node.id for node in start}
    queue = [(node.id, 1) for node in start]
    for previous, distance in queue:
        if distance > depth:
            return
        for edge in first_edges if distance == 1 else graph.edges_at(previous):
            near, far = (edge.source, edge.target) if forward else (edge.target, edge.source)
            if near == previous and far not in seen:
                seen.add(far)
                queue.append((far, distance + 1))
                yield WalkStep(distance, previous, edge, graph.node(far))
