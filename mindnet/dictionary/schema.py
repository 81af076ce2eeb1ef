"""Parses graph_schema.md: the typical and the prohibited edge types between each pair of node types."""

import re

from mindnet.dictionary.markdown_tables import table_rows
from mindnet.model.dictionary import WILDCARD, SchemaRow, Vocabulary
from mindnet.model.names import as_name

_SOURCE = re.compile(r"[\W\d]*(?:source|quelle)[\s*]*:(.+)", re.IGNORECASE)
_HEADERS = {"target": ("target", "ziel"), "typical": ("typical", "typisch"), "prohibited": ("prohibit", "verbot")}


def _node_type(name: str) -> str:
    return WILDCARD if name == "default" else name


def read_schema(text: str, vocabulary: Vocabulary) -> dict[tuple[str, str], SchemaRow]:
    schema: dict[tuple[str, str], SchemaRow] = {}
    for row in table_rows(text, _HEADERS, "target"):
        if heading := next(filter(None, map(_SOURCE.match, row.headings)), None):
            typical, prohibited = (
                tuple(map(vocabulary.canonical, row.names(key))) for key in ("typical", "prohibited")
            )
            for source in re.findall(r"`([^`]+)`", heading[1]) or heading[1].split(","):
                for target in row.names("target"):
                    schema.setdefault((_node_type(as_name(source)), _node_type(target)), SchemaRow(typical, prohibited))
    return schema
