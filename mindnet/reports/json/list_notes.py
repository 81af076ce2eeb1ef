"""The report of `list` as JSON."""

from mindnet.queries.list_notes import NoteList
from mindnet.reports.json.serializers import Json, filter_json, versioned
from mindnet.reports.render_options import RenderOptions


def list_json(listing: NoteList, _: RenderOptions) -> Json:
    notes = [
        {
            "node": entry.node.id,
            "file": entry.node.file,
            "line": entry.node.line,
            "title": entry.title,
            "types": entry.types,
            "status": entry.status,
            "date": entry.date,
            "fallen": entry.has_fallen,
            "sound": entry.is_sound,
            "supersededBy": [node.id for node in entry.successors],
            **({"match": {"line": entry.match.line, "text": entry.match.text}} if entry.match else {}),
        }
        for entry in listing.entries
    ]
    return versioned(
        notes=notes, **({"notices": list(listing.notices)} if listing.notices else {}), **filter_json(listing.where)
    )
