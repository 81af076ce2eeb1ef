"""A list of notes as JSON."""

from mindnet.queries.list_notes import NoteList
from mindnet.reports.json.parts import Json, filter_json, versioned
from mindnet.reports.view import View


def log_json(log: NoteList, _: View) -> Json:
    notes = [
        {
            "file": entry.node.file,
            "title": entry.title,
            "types": entry.types,
            "status": entry.status,
            "fallen": entry.has_fallen,
            "supersededBy": [node.id for node in entry.successors],
        }
        for entry in log.entries
    ]
    return versioned(notes=notes, **({"notices": list(log.notices)} if log.notices else {}), **filter_json(log.where))
