"""The reports of `sections` and `links` as JSON."""

from mindnet.queries.sections_and_links import Links, Sections
from mindnet.reports.json.serializers import Json, versioned
from mindnet.reports.render_options import RenderOptions


def sections_json(sections: Sections, _: RenderOptions) -> Json:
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


def links_json(found: Links, _: RenderOptions) -> Json:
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
