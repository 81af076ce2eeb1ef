"""The JSON reports of the commands that only list things: `sections`, `links`, `config`, `list`, `export`, `hook`."""

from typing import TYPE_CHECKING

from mindnet.reports.json.serializers import Json, edge_json, filter_json, node_json, sources_json, versioned
from mindnet.reports.render_options import RenderOptions

if TYPE_CHECKING:
    from mindnet.queries.export import Subgraph
    from mindnet.queries.list_notes import NoteList
    from mindnet.queries.sections_and_links import Links, Sections
    from mindnet.queries.show_settings import Configuration
    from mindnet.writers.obsidian_hotkeys import Hotkeys


def sections_json(sections: "Sections", _: RenderOptions) -> Json:
    return versioned(
        file=sections.rows[0].node.file,
        sections=[
            {
                "section": number,
                "heading": section.heading if number else None,
                "level": section.level,
                "line": section.line,
                "node": node.id,
                "type": node.type,
                "scope": scope,
            }
            for number, section, node, scope in sections.rows
        ],
    )


def links_json(found: "Links", _: RenderOptions) -> Json:
    return versioned(
        links=[
            {
                "file": resolved.file,
                "line": resolved.link.line,
                "column": resolved.link.column + 1,
                "written": resolved.link.written,
                "type": resolved.type,
                "dialect": resolved.dialect,
                "target": resolved.target,
                "subpathFound": resolved.subpath_found,
                **({"unlisted": resolved.unlisted} if resolved.unlisted else {}),
                **({"source": resolved.source} if resolved.source else {}),
            }
            for resolved in found.links
        ]
    )


def config_json(config: "Configuration", _: RenderOptions) -> Json:
    values = {
        key: {"value": value, "origin": config.origins.get(key, "default")} for key, value in config.values.items()
    }
    return versioned(settings=values, dictionary=sources_json(config.sources), notices=list(config.notices))


def list_json(listing: "NoteList", _: RenderOptions) -> Json:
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


def graph_json(part: "Subgraph", _: RenderOptions) -> Json:
    nodes = [node_json(node) | {"label": node.label, "types": list(node.types)} for node in part.nodes]
    return versioned(nodes=nodes, edges=list(map(edge_json, part.edges)), **filter_json(part.where))


def hotkeys_json(hotkeys: "Hotkeys", _: RenderOptions) -> Json:
    return versioned(entries=hotkeys.entries)
