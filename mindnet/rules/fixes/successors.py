"""Moves an edge from a fallen premise to the premise's successor."""

import re
from collections.abc import Iterator
from functools import partial

from mindnet.edits.change import Change, edit_note
from mindnet.edits.link_style import NoteStyle
from mindnet.edits.note_in_memory import Draft, relation_fact
from mindnet.edits.retarget_link import link_edit, update_label
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.model.note import Link, note_name
from mindnet.model.wording import quoted
from mindnet.records.file_names import parse_record_name
from mindnet.rules.fixes.context import FixContext
from mindnet.text.edits import Edit
from mindnet.vault.state import VaultState

# What stands before the title in "2. Use Redis" and "ADR-002: Use Redis".
_TITLE_NUMBER = re.compile(r"^(?:[A-Za-z]+[- ]?)?\d+(?:[.:]| [-\u2013\u2014]) +")


def changes(finding: Finding, context: FixContext) -> Iterator[Change | None]:
    """Yields a change that points the edge at a successor of the fallen premise, for each usable successor.

    An edge that is written in the premise's note is left alone.
    """
    if not (reliance := finding.reliance) or (place := reliance.hops[-1]).file != finding.file:
        return
    node, premise, span = reliance.node, reliance.premise.node, context.spans.of_place(place)
    here = (found for found in context.graph.written_in(place.file) if found.target == premise.id)
    statement = next((found for found in here if found[:3] == place), None)
    if not statement or span.line != span.end_line:
        return
    draft, link = context.verifier.draft(place.file), context.spans.link_at(place)
    for successor in reliance.premise.successors:
        is_usable = successor != node and not successor.inactive
        if not is_usable or context.repairs.validator.objection(node, statement.type, successor):
            continue
        title = f"move the edge to the successor {quoted(successor.label)}"
        if link:
            yield _relink(title, draft, link, premise, successor)
        elif relation := context.spans.relations(place.file).get((place.line, place.column)):
            old = draft.lines[span.line - 1][span.column : span.end_column]
            entry = context.vault.logs.entry_of(successor)
            new = entry.id if entry else NoteStyle(context.vault, place.file).record_number(successor.file, like=old)
            if new and relation.target.written == statement.written:
                moved = relation._replace(target=relation.target._replace(name=parse_record_name(new), written=new))
                edit = Edit.replace(old, new, at=(span.line, span.column))
                yield edit_note(title, place.file, edit, adds=[relation_fact(moved)], removes=[relation_fact(relation)])


def _relink(title: str, draft: Draft, link: Link, premise: Node, successor: Node) -> Change | None:
    style, line, fact = NoteStyle(draft.vault, draft.path), draft.lines[link.line - 1], draft.link_fact(link)
    is_markdown, relabel = link.form != "wikilink", partial(_label, draft.vault, style, premise, successor)
    target = (style.destination if is_markdown else style.wiki_target)(successor.file, successor.section)
    new = style.parse_target(target, is_markdown=is_markdown) if target else None
    if fact.dialect in ("rel", "alias") or not (target and new):
        return None
    if link.form == "reference":
        # Other links may use its definition, so this one gets a destination of its own.
        old = line[link.column : link.column + link.length]
        label = old[1 : old.rindex("][") if "][" in old else -1]
        edit: Edit | None = Edit.replace(old, f"[{relabel(label)}]({target})", at=(link.line, link.column))
    else:
        edit = link_edit(line, link, target, relabel, is_encoded=True)
    return edit and edit_note(title, draft.path, edit, adds=[fact._replace(name=new.written)], removes=[fact])


def _label(vault: VaultState, style: NoteStyle, premise: Node, successor: Node, label: str) -> str:
    """Returns the label with the successor's name, title or number in place of the premise's. Other words stay."""
    old, new = (style.title(node.file, node.section) for node in (premise, successor))
    if label == note_name(premise.file) != old:
        return note_name(successor.file)
    old, new = (_TITLE_NUMBER.sub("", title) for title in (old, new))
    number = found[0] if (found := _TITLE_NUMBER.match(label)) else ""
    if label.removeprefix(number).casefold() == old.casefold():
        return update_label(vault, premise.file, successor.file, number) + re.sub(r"[\[\]|\\]", "", new)
    return update_label(vault, premise.file, successor.file, label)
