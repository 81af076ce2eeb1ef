"""The findings about the entries of a decision log."""

import pytest
from logs import HEADINGS, ROWS, entries

TABLE = "| ID | Decision | Status |\n|-|-|-|\n| D-1 | Cans | Open |\n{}\n| D-3 | Drip | Open |\n"


def found(vault, text):
    return [(each["code"], each["evidence"]["line"]) for each in vault.write({"DECISIONS.md": text}).findings()]


@pytest.mark.parametrize(("log", "line"), [(HEADINGS, 12), (ROWS, 6)])
def test_an_entry_that_rests_on_a_fallen_one_is_sent_to_the_successor(vault, log, line):
    assert found(vault, log) == [("fallen_premise", line)]
    assert 'move the edge to "D-003 Drip lines"' in vault.findings()[0]["message"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## D-1 A\nStatus: Accepted\n## D-2 B\nSupersedes D-1.", [("stale_status", 2)]),
        ("## D-1 A\n## D-2 B\nSupersedes D-1.", []),
        ("## D-1 A\n## D-2 B\nStatus: Active. Supersedes D-1.\n## D-3 C\nStatus: Active", [("stale_status", 1)]),
        ("## D-1 A\nStatus: Accepted\n## D-2 B\nStatus: Proposed\n\nSupersedes D-1.", []),
        ("## D-1 A\nStatus: Partly superseded by D-2\n## D-2 B\nSupersedes D-1.", []),
        ("## D-1 A\n## D-2 B\nDepends on: D-7, M-9", [("missing_record", 3)]),
        ("## D-8 A\n## D-9 B\nSupersedes D-7.", []),
        ("## D-1 A\n## D-5 B\n## D-6 C\nDepends on: D-1–D-5", []),
        ("## D-1 A\n- D-2: keys\n## D-3 B\nDepends on: D-2", []),
        ("## D-1 A\n## D-2 B\n## D-02 C", [("duplicate_number", 2)]),
        ("## D-1 A\n## D-2 B\n## D-2 (revised): C\nSupersedes D-2.", []),
        ("## D-1 A\n## D-2 B\n<!-- mindnet: ignore missing_record -->\nDepends on: D-7", []),
    ],
)
def test_entries_are_checked_like_records(vault, text, expected):
    assert found(vault, text) == expected


@pytest.mark.parametrize(
    ("text", "line", "read"),
    [
        ("## D-1 Cans\n\n##D-2 Rota\n\n## D-3 Drip", 3, 2),
        ("## D-1 Cans\n\n## D-0O2: Rota\n\n## D-3 Drip", 3, 2),
        ("## D-1 Cans\n## D-2 Rota\n```sh\nwater\n\n## D-3 Drip", 3, 2),
        ("## D-1 Cans\n## D-2 Rota\n```sh\nwater\n\n## D-3 Drip\n```sh\nrain\n```\n## D-4 Hose", 3, 3),
        ("## D-1 Cans\n## D-2 Rota\n<!-- ask Ann\n\n## D-3 Drip", 3, 2),
        ("## D-1 Cans\n## D-2 Rota\n%% ask Ann\n\n## D-3 Drip", 3, 2),
        ("## D-1 Cans\n%% a %% `%%`\n## D-2 Rota\n%% ask Ann\n\n## D-3 Drip", 4, 2),
        (TABLE.format("| two | Rota | Open |"), 4, 2),
        (TABLE.format("| D-2 | Rota | list | Open |"), 4, 3),
        (TABLE.format("\n| D-2 | Rota | Open |"), 5, 3),
    ],
)
def test_a_malformed_line_is_named_and_the_rest_is_read(vault, text, line, read):
    assert found(vault, text) == [("malformed_log", line)]
    assert len(entries(vault)) == read


@pytest.mark.parametrize(("start", "end"), [("<!--", "-->"), ("%%", "%%"), ("```\n%% a diagram's remark", "```")])
def test_an_entry_that_is_commented_out_is_no_fault(vault, start, end):
    assert found(vault, f"## D-1 Cans\n## D-2 Rota\n{start}\n\n## D-3 Drip\n\n{end}\n") == []


@pytest.mark.parametrize(
    "text",
    [
        "```\n## D-9 Title\n```\n## D-1 Cans\n## D-NNN Title\n## D-3 Drip",
        TABLE.format(r"| D-2 | a \| b, `c | d` | Open |"),
        TABLE.format("| **Water** | | |"),
        TABLE.format("| D-NNN | Title | Open |"),
    ],
)
def test_these_are_well_formed(vault, text):
    assert found(vault, text) == []
