"""The line that closes a gap, and the move of an edge to its premise's successor."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Finding, Reliance
from mindnet.model.graph import Node
from mindnet.model.note import Link, Note, note_name
from mindnet.model.wording import quoted
from mindnet.notes.reader import parse_note
from mindnet.queries.editing.gap_closing_edges import Opening, openings
from mindnet.queries.editing.references import ReferenceAt, node_of, references_in
from mindnet.queries.editing.writing import Writing
from mindnet.rules.repairs import MOST_REPAIRS, Repairs
from mindnet.rules.spans import Spans
from mindnet.text.edits import Edit
from mindnet.writers.code_actions.offer import Offer, draft_of
from mindnet.writers.code_actions.paragraphs import end_above, inserted, top_of
from mindnet.writers.fixing.draft import Fix
from mindnet.writers.fixing.link_edits import link_edit, relabelled

# What stands before the title in "2. Use Redis" and "ADR-002: Use Redis".
_TITLE_NUMBER = re.compile(r"^(?:[A-Za-z]+[- ]?)?\d+(?:[.:]| [-\u2013\u2014]) +")


class Edges:
    def __init__(self, spans: Spans, path: str) -> None:
        self._spans, self._graph, self._vault, self._path = spans, spans.graph, spans.vault, path
        self._repairs, self._reasons = Repairs(spans.graph), Traversal(spans.graph)

    def offers(self, finding: Finding) -> Iterator[Offer | None]:
        if finding.reliance:
            yield from self._moves(finding.reliance)
        open_here = list(openings(self._graph, self._path, [finding]))
        whole = dict.fromkeys(
            [*self._repaired(finding), *(edge for found in open_here for edge in self._likely(found))]
        )
        chosen = {frozenset((node, target)): (node, name, target) for node, name, target in reversed(whole)}
        for node, edge_type, target in islice(reversed(chosen.values()), MOST_REPAIRS):
            yield self._line(node, edge_type, target, "")
        for opening in islice((found for found in open_here if not isinstance(found.wanted, Node)), 1):
            yield self._line(opening.node, opening.edge_types[0], None, f" for {opening.what}")

    def _repaired(self, finding: Finding) -> Iterator[tuple[Node, str, Node]]:
        """What `gaps` says to paste."""
        for part in finding.parts or (finding,):
            for repair in self._repairs.of(part.gap) if part.gap else ():
                resolved = self._vault.resolve(
                    repair.into.file, self._vault.in_style(parse_note(repair.paste)).links[0]
                )
                if resolved.type and resolved.target:
                    target = self._graph.outline(resolved.target).owners[resolved.target_section or 0]
                    yield repair.into, resolved.type, target

    def _likely(self, opening: Opening) -> Iterator[tuple[Node, str, Node]]:
        """The two ends of a missing link, and the notes that fit a slot and are mentioned already."""
        node, edge_type = opening.node, opening.edge_types[0]
        others = [opening.wanted] if isinstance(opening.wanted, Node) else self._repairs.hints.at(node)
        fitting = (
            other for other in others if opening.takes(other, is_mentioned=True) and not self._reasons.has_fallen(other)
        )
        harmless = (other for other in fitting if not self._repairs.harm.of(node, edge_type, other))
        return ((node, edge_type, other) for other in islice(harmless, MOST_REPAIRS))

    def _line(self, node: Node, edge_type: str, target: Node | None, purpose: str) -> Offer | None:
        text, draft = Writing(self._vault, node.file).edge(edge_type, target), draft_of(self._vault, node.file)
        if not text or not draft:
            return None

        def worked(note: Note, line: int) -> bool:
            return any(link.line == line and link.type_labels for link in note.links)

        places = [end_above(draft, self._repairs.end_of(node)), top_of(draft, node.section or draft.note.title or 0)]
        # A link that is still empty is none, so the place is proved with a whole one.
        proved = text if target else text.removesuffix("[[]]").removesuffix("[]()") + "[[x]]"
        edit = inserted(draft, proved, places, worked)
        where = "" if node.file == self._path else f" in {quoted(node.label)}"
        what = f"Add the edge {edge_type} {quoted(target.label)}" if target else f"Start the edge {edge_type}"
        unseen = " (Discourse Graphs will not see it)" if self._vault.is_discourse_node(node.file) else ""
        title = what + where + purpose + unseen
        return edit and Offer(title, node.file, (edit._replace(new=edit.new.replace(proved, text)),))

    def _moves(self, reliance: Reliance) -> Iterator[Offer | None]:
        """Only an edge that is written in the node that rests, since in the premise it would have to change notes."""
        stated = reliance.hops[-1]
        written = references_in(self._spans, stated.file) if stated.file == self._path else []
        for reference in written:
            if reference.span[:3] == stated and node_of(self._spans, reference) == reliance.premise.node:
                for successor in reliance.premise.successors:
                    yield self._moved(reference, reliance.node, reliance.premise.node, successor)

    def _moved(self, reference: ReferenceAt, node: Node, premise: Node, successor: Node) -> Offer | None:
        span, draft = reference.span, draft_of(self._vault, self._path)
        if not draft or not reference.type or span.line != span.end_line or reference.dialect in ("rel", "alias"):
            return None
        if successor == node or successor.inactive or self._repairs.harm.of(node, reference.type, successor):
            return None
        line = draft.lines[span.line - 1]
        if reference.resolved:
            edit = self._relinked(line, reference.resolved.link, premise, successor)
        else:
            old = line[span.column : span.end_column]
            new = Writing(self._vault, self._path).number(successor.file, like=old)
            edit = Edit(span.line, span.column, old, new) if new else None
        title = f"Move the edge to the successor {quoted(successor.label)}"
        return Offer(title, self._path, (edit,)) if edit and not draft.apply([Fix(edit, title)]) else None

    def _relinked(self, line: str, link: Link, premise: Node, successor: Node) -> Edit | None:
        writing, relabel = Writing(self._vault, self._path), partial(self._label, premise, successor)
        write = writing.wiki_target if link.form == "wikilink" else writing.destination
        if not (target := write(successor.file, successor.section)):
            return None
        if link.form != "reference":
            return link_edit(line, link, target, relabel, is_encoded=True)
        # Other links may use its definition, so this one gets a destination of its own.
        old = line[link.column : link.column + link.length]
        label = old[1 : old.rindex("][") if "][" in old else -1]
        return Edit(link.line, link.column, old, f"[{relabel(label)}]({target})")

    def _label(self, premise: Node, successor: Node, label: str) -> str:
        """The author's words stay, but the premise's name, title or number becomes the successor's."""
        writing = Writing(self._vault, self._path)
        old, new = (writing.title(node.file, node.section) for node in (premise, successor))
        if label == note_name(premise.file) != old:
            return note_name(successor.file)
        old, new = (_TITLE_NUMBER.sub("", title) for title in (old, new))
        number = found[0] if (found := _TITLE_NUMBER.match(label)) else ""
        if label.removeprefix(number).casefold() == old.casefold():
            return relabelled(self._vault, premise.file, successor.file, number) + re.sub(r"[\[\]|\\]", "", new)
        return relabelled(self._vault, premise.file, successor.file, label)
