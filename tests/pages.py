"""Reads what an exported HTML page holds."""

import json
import re


def export(vault, *arguments):
    return vault.text("export", "--format", "html", *arguments)


def all_nodes_of(page):
    return json.loads(re.search(r'id="data">(.*)</script>', page)[1])["nodes"]


def nodes_of(page):
    """The page's named nodes by title, each with its `html` if it has any."""
    nodes = all_nodes_of(page)
    for position, html in re.findall(r'(?s)<noscript id="text-(\d+)"><div class="text">(.*?)</div></noscript>', page):
        nodes[int(position)]["html"] = html
    return {node["title"]: node for node in nodes if "title" in node}


def record(number, title, text="We do it.", status="Accepted"):
    parts = f"## Context\n\nCase {number} needs it.\n\n## Decision\n\n{text}\n\n## Consequences\n\nIt costs {number}.\n"
    return f"# {number}. {title}\n\n## Status\n\n{status}\n\n{parts}"
