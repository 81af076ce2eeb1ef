"""Decision logs for tests."""

HEADINGS = """# Decisions

## D-001 — Water with cans

**Status:** Superseded by D-003
**Date:** 2026-04-01

## D-002 — Keep a rota

**Status:** Accepted
**Date:** 2026-04-08
**Depends on:** D-001

## D-003 — Drip lines

**Status:** Accepted
**Date:** 2026-05-02
**Supersedes:** D-001
"""
ROWS = """# Decisions

| ID | Date | Decision | Status | Depends on |
|---|---|---|---|---|
| D-001 | 2026-04-01 | Water with cans | Superseded by D-003 | |
| D-002 | 2026-04-08 | Keep a rota | Accepted | D-001 |
| D-003 | 2026-05-02 | Drip lines | Accepted | |

Ask Ann before you add a row.
"""


def entries(vault, *arguments):
    """Each entry in `list`, as "title | status", then "| fallen"."""
    rows = (row for row in vault.json("list", *arguments)["notes"] if "#" in row["node"])
    return [" | ".join([row["title"], row["status"] or "-", *["fallen"] * row["fallen"]]) for row in rows]


def edges(vault):
    """Each edge in `export`, with an entry named by the first word of its heading."""

    def name(node):
        return node.partition("#")[2].split()[0].rstrip(":") if "#" in node else node

    found = vault.json("export")["edges"]
    return sorted(f"{name(edge['from'])} {edge['type']} {name(edge['to'])}" for edge in found)
