"""Renders `export`'s web page as one HTML file, with its data, script and style, and a policy that blocks all else."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files

from mindnet.queries.page.model import Page, PageNode
from mindnet.reports.render_options import RenderOptions
from mindnet.text.decoding import well_formed

# Each script uses only those before it.
_SCRIPTS = ("elements.js", "nodes.js", "log.js", "map.js", "note.js", "navigation.js")
_STYLES = ("base.css", "log.css", "note.css", "map.css")
_STATES = {"fallen": "It has fallen.", "disputed": "It is disputed.", "doubtful": "A reason for it is in doubt."}


def page_html(page: Page, options: RenderOptions) -> str:
    script, style = f'"use strict";\n{_joined(_SCRIPTS)}', _joined(_STYLES)
    policy = (
        f"default-src 'none'; script-src {_hash_source(script)}; style-src {_hash_source(style)}; img-src data:;"
        " base-uri 'none'; form-action 'none'"
    )
    data = {"title": page.title, "isNarrowed": page.is_narrowed, "nodes": list(map(_node_data, page.nodes))}
    # Without a `<`, no text can end the element.
    data_text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    lines = [
        "<!doctype html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta http-equiv="x-dns-prefetch-control" content="off">',
        '<meta name="referrer" content="no-referrer">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(page.title)}</title>",
        # Otherwise the browser asks the host for an icon.
        '<link rel="icon" href="data:,">',
        f"<style>{style}</style>",
        "<body>",
        "<main></main>",
        *_readable_without_script(page),
        f'<script type="application/json" id="data">{data_text}</script>',
        f"<script>{script}</script>",
        "</body>",
        "</html>",
    ]
    return well_formed("\n".join(lines) + "\n")


def _readable_without_script(page: Page) -> Iterator[str]:
    """Yields `<noscript>` elements with a list of the decisions and each node's text, for viewers without JavaScript.

    A mail's preview is one such viewer. The page's script also reads each node's text from these elements.
    """
    named = [node for node in page.nodes if node.address]
    links = "".join(f'<li><a href="#{node.address}">{escape(node.title)}</a>' for node in named if node.is_decision)
    yield f'<noscript><div class="text"><h1>{escape(page.title)}</h1><p>Search and maps need JavaScript.'
    yield f"<ul>{links}</ul></div></noscript>"
    for position, node in enumerate(named):
        facts = " · ".join(filter(None, (node.type, node.status, node.date, _STATES.get(node.state))))
        heading = f'<h1 id="{node.address}">{escape(node.title)}</h1><p class="facts">{escape(facts)}</p>'
        yield f'<noscript><div class="text">{heading}</div></noscript>'
        if node.html is not None:
            yield f'<noscript id="text-{position}"><div class="text">{node.html}</div></noscript>'


def _node_data(node: PageNode) -> dict[str, object]:
    """Returns a node as JSON for the page's script: its non-empty fields with camelCase keys, except its HTML text."""
    fields = node._asdict() | {
        "html": None,
        "findings": [finding._asdict() for finding in node.findings],
        "missing": [step._asdict() for step in node.missing],
    }
    kept = {name: value for name, value in fields.items() if value or (name == "cause" and value == 0)}
    return {re.sub("_(.)", lambda found: found[1].upper(), name): value for name, value in kept.items()}


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)


def _hash_source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
