import pytest
from support import note


@pytest.fixture
def notes(vault):
    return vault.write(
        {
            "work/a.md": note(
                "adr", "[[x]] #Team/Web", status="Done", owner='"[[Ops]]"', size=9, due="2026-03-01T10:00"
            ),
            "work/b.md": note("decision", "[[x]] [[y]]", status="open", owner="", size=10, topics="[rust, go]"),
            "c.md": note("insight", "[[x]]", status="open", owner="me", tags="team", **{"Due Date": "soon"}),
        }
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('type == "decision"', "ab"),
        ("type == adr", "a"),
        ('type == "decision" and not (status == "done" or owner isEmpty)', ""),
        ("status == open or size < 10 and type == adr", "abc"),
        ("NOT status != 'open' AND owner isNotEmpty", "c"),
        ("size > 9", "b"),
        ("due > 2025", "a"),
        ("type != unknown", "abc"),
        ("size <= 9.0", "a"),
        ("size != 9", "bc"),
        ("due >= 2026-03-01 and due <= 2026-03-01", "a"),
        ('owner == "ops"', "a"),
        ('tags contains "#team"', "ac"),
        ("topics contains ru", ""),
        ("topics contains go or due_date contains oo", "bc"),
        ('path startsWith "Work/"', "ab"),
        ("__class__ isNotEmpty", ""),
    ],
)
def test_filters(notes, source, expected):
    found = notes.findings("--where", source, "--select", "broken_link")
    assert "".join(sorted({finding["evidence"]["file"][-4] for finding in found})) == expected


@pytest.mark.parametrize(
    ("source", "column", "words"),
    [
        ("type = x", 5, 'Did you mean "=="'),
        ("(a isEmpty", 10, 'expected ")"'),
        ('a == "open', 5, "never closed"),
        ("a == two words", 9, "needs quotes"),
        ("a == b and", 10, "expected a property"),
        ("(" * 200, 101, "nested deeper"),
    ],
)
def test_a_mistake_gets_a_caret_under_it(notes, source, column, words):
    message, shown, caret = notes.refusal("gaps", "--where", source).splitlines()
    assert words in message
    assert (shown, caret) == (f"  {source}", f"  {' ' * column}^")


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("code", {"broken_link": 5}),
        ("folder", {"work": 4, "/": 1}),
        ("template", {None: 5}),
        ("topics", {"go": 2, "rust": 2, None: 3}),
    ],
)
def test_count_by(notes, key, expected):
    totals = notes.json("check", "--select", "broken_link", "--count-by", key)
    assert {row["value"]: row["count"] for row in totals["counts"]} == expected
    assert totals["total"] == 5
