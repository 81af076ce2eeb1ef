"""`mindnet list`. tests/cases/list.toml has the statuses and successors of records."""

import re
from html import unescape
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from support import FIXTURES, note

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TITLES = ["a | b", "x]] [[y", "\"q\" 'r'", "<b>*i*</b> `c` ~~s~~ &amp;", "end\\", "\\|", "\x1b[31m\u202e", "1. - # a"]


def record(title, status="Accepted"):
    return f"{title}\n\n## Status\n\n{status}\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"


def listed(vault, *arguments, field="file"):
    return [found[field] for found in vault.json("list", *arguments)["notes"]]


@pytest.fixture
def records(vault):
    statuses = ("✅ **Accepted**", "Superseded by ADR-3", "Proposed", "Declined", "Partly superseded")
    vault.write({f"adr/000{n}-x.md": record(f"# {n}. X", status) for n, status in enumerate(statuses, 1)})
    return vault.write({"adr/README.md": "# Ours\n"})


def test_the_json_of_a_record_and_of_a_plain_note(records):
    report = records.json("list", "adr/0002-x.md", "adr/README.md")
    old = {"node": "adr/0002-x.md", "file": "adr/0002-x.md", "title": "2. X", "types": ["decision"]}
    plain = {"node": "adr/README.md", "file": "adr/README.md", "title": "Ours", "types": [], "status": None}
    fallen = {"status": "superseded", "fallen": True, "sound": False, "supersededBy": ["adr/0003-x.md"]}
    assert report == {
        "schemaVersion": 1,
        "notes": [
            old | fallen | {"line": 1, "date": None},
            plain | {"line": 1, "date": None, "fallen": False, "sound": True, "supersededBy": []},
        ],
    }


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("status == accepted", "1"),
        ("status == superseded", "2"),
        ("status == rejected", ""),
        ("status == declined", "4"),
        ('status == "partly superseded"', "5"),
        ("status contains superseded", "25"),
        ("status != accepted and type == decision", "2345"),
        ("status isEmpty", ""),
    ],
)
def test_a_filter_sees_the_status_and_the_type_of_a_record(records, where, expected):
    assert "".join(file[7] for file in listed(records, "--where", where)) == expected


def test_a_record_is_a_decision_under_templates_without_about(records):
    templates = "_system/dictionary/chain_templates.yaml"
    records.write({templates: (FIXTURES.parent / "tests/released/vault" / templates).read_bytes()})
    assert listed(records, "--where", "type == decision", field="types") == [["decision"]] * 5


def test_check_filters_and_counts_by_the_same_status(records):
    records.write({"adr/0004-x.md": record("# 4. X", "Declined") + "[[Gone]]\n"})
    asked = ("check", "--select", "broken_link", "--where", "status == declined", "--count-by", "status")
    assert records.json(*asked)["counts"] == [{"value": "declined", "count": 1}]
    assert 'Did you mean "status"' in records.refusal("list", "--where", "stauts == accepted")


def test_the_decisions_due_for_review_show_their_date(vault):
    vault.write(
        {f"{name}.md": note("decision", review=day) for name, day in (("a", "2030-01-01"), ("b", "2031-01-01"))}
    )
    asked = ("--where", "review < today", "--today", "2030-06-01")
    assert vault.text("list", *asked).splitlines() == [
        "Note  Type      review",
        "a     decision  2030-01-01",
        "1 of 2 notes passes the filter.",
        "Notice: In the filter, today is 2030-06-01.",
    ]
    assert "| [a](a.md) | decision | 2030-01-01 |" in vault.text("list", *asked, "--format", "markdown")
    assert vault.json("list", *asked)["today"] == "2030-06-01"


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_an_empty_list_says_why(vault, output_format):
    vault.write({"t.md": note("decision", status="template")})
    assert "There is no note here" in vault.text("list", "--format", output_format)
    assert "0 of 1 note pass" in vault.write({"a.md": ""}).text(
        "list", "--where", "type == x", "--format", output_format
    )
    assert "no note" in vault.refusal("list", "Gone", "--format", output_format)


def test_the_order_is_natural_and_goes_folder_by_folder(vault):
    names = ["9", "A", "a 2", "a 10", "B", "z", "d 2/README", "d 2/sub/a", "d 10/a"]
    numbered = ["rfc/RFC-9-b", "rfc/rfc-010-a/README", "rfc/RFC-11", "rfc/RFC-100"]
    vault.write({f"{name}.md": "" for name in names} | {f"{name}.md": record("") for name in numbered})
    assert listed(vault) == [f"{name}.md" for name in (*names, *numbered)]
    assert listed(vault, "rfc", field="title")[1] == "rfc-010-a"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: |\n  Two\n  lines\n---\n# Heading", "Two lines"),
        ("# Heading", "Heading"),
        ("#", "0009-clay-pots"),
        ("# 9. Use clay pots\n# Notes", "9. Use clay pots"),
        ("## ADR 9: Clay pots", "ADR 9: Clay pots"),
        ("# Summary\n\nPots.\n\n# Motivation", "0009-clay-pots"),
    ],
)
def test_the_title(records, text, title):
    assert listed(records.write({"adr/0009-clay-pots.md": record(text)}), "adr/0009-clay-pots.md", field="title") == [
        title
    ]


def test_a_successor_is_direct_and_is_named_though_it_is_not_listed(vault):
    vault.write({"a.md": "", "b 10.md": "supersedes:: [[a]]", "b 9.md": "supersedes:: [[a]]"})
    vault.write({"c.md": "supersedes:: [[b 9]]"})
    assert listed(vault, "a", field="supersededBy") == [["b 9.md", "b 10.md"]]
    assert "✗ fallen  b 9, b 10" in vault.text("list", "a")


@pytest.mark.parametrize("style", ["github", "obsidian"])
def test_titles_stay_text_and_every_link_of_a_saved_table_works(vault, style):
    files = {f"In (1)/{n} ä%.md": "# " + title.replace("\\", "\\\\") + "\n" for n, title in enumerate(TITLES)}
    vault.write(files | {".mindnet.yaml": f"linkStyle: {style}", "Out/x.txt": ""})
    shown = [title.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e") for title in TITLES]
    assert listed(vault, field="title") == TITLES
    assert [row.split(maxsplit=2)[2] for row in vault.text("list").splitlines()[2:-1]] == shown
    vault.text("list", "--output", "Out/Log.md")
    assert listed(vault) == list(files)
    links = vault.json("links", "Out/Log.md")["links"]
    assert [(link["type"], link["target"]) for link in links] == [(None, file) for file in files]
    html = GITHUB.render(vault.read("Out/Log.md"))
    cells = [unescape(re.sub("</?a\\b.*?>", "", cell)) for cell in re.findall("<td>([^<]*|<a [^<]*</a>)</td>", html)]
    assert [title for title, cell in zip(shown, cells, strict=True) if title not in cell] == []
    if style == "github":
        assert list(map(unquote, re.findall('href="(.*?)"', html))) == [f"../{file}" for file in files]


def test_links_on_stdout_start_at_the_working_folder(records):
    assert "(adr/0001-x.md)" in records.text("list", "--vault", "adr", "--format", "markdown")
