"""What being a decision record adds to a note's outline: a type, a status from its text, and its parts."""

from mindnet.graph.node_types import NodeTypes
from mindnet.graph.outline import Outline, outline_of
from mindnet.graph.status import Status
from mindnet.model.graph import Node
from mindnet.model.names import as_name
from mindnet.model.note import Note
from mindnet.records.model import CONSEQUENCES, CONTEXT, DECISION, OPTIONS
from mindnet.vault.records.catalogue import Record
from mindnet.vault.vault import Vault

# The edge from each part to its record. None is one to rest on: a record's own context is no premise that still stands.
_JOINED_BY = {CONTEXT: "solved_by", OPTIONS: "impacts", CONSEQUENCES: "caused_by"}


def outline_in(vault: Vault, path: str, node_types: NodeTypes) -> Outline:
    note, record, inactive_statuses = vault.note(path), vault.record(path), vault.settings.inactive_statuses
    if record is None:
        return outline_of(path, note, node_types, vault.setup)
    plain = outline_of(path, note, node_types, vault.setup, also=(DECISION,))
    status = _status(record, plain.status, inactive_statuses)
    statuses = status.names if status else ()
    inactive = next(filter(inactive_statuses.__contains__, statuses), None)
    own_word = status.text if inactive and status and status is not plain.status else None
    nodes = {node: node._replace(statuses=statuses, inactive=inactive, own_word=own_word) for node in plain.nodes}
    whole = nodes[plain.nodes[0]] = nodes[plain.nodes[0]]._replace(is_record=True)
    parts = _parts(record, note, whole, plain)
    return Outline(
        nodes=tuple(sorted([*nodes.values(), *(part for part, _ in parts)], key=lambda node: node.section)),
        # A part owns no section, so the edges written in it stay the record's.
        owners=tuple(nodes[owner] for owner in plain.owners),
        scopes=plain.scopes,
        status=status,
        joins=(*((nodes[node], edge_type) for node, edge_type in plain.joins), *parts),
    )


def _status(record: Record, of_property: Status | None, inactive_statuses: tuple[str, ...]) -> Status | None:
    """A property that holds an inactive status as it stands is taken at its word."""
    read = record.reading.status
    if read is None or (of_property and not set(of_property.names).isdisjoint(inactive_statuses)):
        return of_property
    if read.is_placeholder:
        return None
    return Status(tuple(dict.fromkeys(filter(None, (as_name(read.text), read.meaning)))), read.text, read.line)


def _parts(record: Record, note: Note, whole: Node, plain: Outline) -> list[tuple[Node, str]]:
    """A section that the user has typed is a node already, and stays what it is."""
    parts, taken = [], {node.id for node in plain.nodes}
    for kind, edge_type in _JOINED_BY.items():
        part = record.part(kind)
        if part and part.section and plain.owners[part.section].section == 0:
            heading = note.sections[part.section].heading
            if (node_id := f"{record.path}#{heading}") not in taken:
                node = whole._replace(id=node_id, section=part.section, line=part.line, heading=heading, types=(kind,))
                parts.append((node, edge_type))
    return parts
