"""The reports of `sections`, `links` and `config` as JSON."""

from mindnet.queries.config import Configuration
from mindnet.queries.sections_and_links import Links, Sections
from mindnet.reports.json.parts import Json, sources_json, versioned
from mindnet.reports.view import View
from mindnet.reports.wording.settings import setting_values


def sections_json(sections: Sections, _: View) -> Json:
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


def links_json(found: Links, _: View) -> Json:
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


def config_json(config: Configuration, _: View) -> Json:
    origins = config.settings.origins
    values = {
        key: {"value": value, "origin": origins.get(key, "default")}
        for key, value in setting_values(config.settings).items()
    }
    return versioned(settings=values, dictionary=sources_json(config.sources), notices=list(config.notices))
