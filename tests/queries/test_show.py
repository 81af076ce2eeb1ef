"""`mindnet show`: the decision in its author's words, its reasons, and who relies on it."""

import re

import pytest
from markdown_it import MarkdownIt
from records import record
from support import PROJECT, note

import mindnet

CANS, DRIP = "docs/adr/0001-cans.md", "docs/adr/0002-drip.md"
GARDEN = {
    CANS: "# Water with cans\n\nDate: 2025-04-02\n\n## Status\n\nSuperseded by ADR-2\n\n"
    "## Context\n\nThe beds dry out by noon.\n\n## Decision\n\nEach bed gets two cans a day.\n",
    DRIP: "# Drip lines\n\n## Status\n\nAccepted\n\n## Context\n\nCans are heavy.\n\n"
    "## Decision\n\nA timer runs the drip lines at dawn.\n",
    "docs/adr/0003-rota.md": record("Rota"),
    "src/water.py": "# Two cans a bed (ADR 0001).\nCANS = 2\n",
}
LOG = (
    "# Decisions\n\n## D-001 Pots\nStatus: Superseded by D-002\n\n**Why:** Cheap.\n**Decision:** Use clay.\n\n"
    "## D-002 Beds\nDate: 2025-05-01\n\nRaise the beds.\n\n## D-003 Paths\n\nAs wide as D-002.\n"
)


def test_the_examples_of_the_manual_are_real_output(vault):
    examples = re.findall(
        r"```console\n\$ mindnet (.*?)\n(.*?)```", (PROJECT / "docs/show.md").read_text("utf-8"), re.DOTALL
    )
    assert len(examples) == 2
    for command, output in examples:
        assert vault.write(GARDEN).text(*command.split()) == output


def test_the_json_of_a_fallen_record(vault):
    drip = {"node": DRIP, "title": "Drip lines", "status": "accepted", "date": None, "fallen": False}
    assert vault.write(GARDEN).json("show", "0001") == {
        "schemaVersion": 1,
        "node": CANS,
        "file": CANS,
        "line": 1,
        "title": "Water with cans",
        "status": "superseded",
        "date": "2025-04-02",
        "fallen": True,
        "sound": False,
        "summary": "Each bed gets two cans a day.",
        "context": "The beds dry out by noon.",
        "statusText": None,
        "reasons": [],
        "dependants": [],
        "supersedes": [],
        "supersededBy": [DRIP],
        "amends": [],
        "amendedBy": [],
        "holdsNow": [drip | {"summary": "A timer runs the drip lines at dawn."}],
        "citedBy": [{"file": "src/water.py", "line": 1}],
        "cites": [],
    }
    assert vault.json("show", "0002")["supersedes"] == [CANS]


def test_what_holds_now_is_the_end_of_the_line_unless_that_fell_too(vault):
    vault.write(GARDEN | {"docs/adr/0004-rain.md": record("Rain", "Accepted. Supersedes ADR-2")})
    assert vault.text("show", "0001").partition("\n")[0].endswith('What holds now: "Rain".')
    vault.write({"docs/adr/0004-rain.md": record("Rain", "Deprecated. Supersedes ADR-2")})
    assert vault.text("show", "0001").partition("\n")[0].endswith("What replaced it has fallen too.")


def test_each_reason_has_its_state_and_dependants_are_those_of_impact(vault):
    vault.write(
        {
            "Do.md": note("decision", "\n".join(f"based_on:: [[{name}]]" for name in "ABCD")),
            "A.md": note("belief"),
            "B.md": note("belief", status="refuted"),
            "C.md": note("belief", "based_on:: [[B]]"),
            "D.md": note("belief", "contradicts:: [[E]]"),
            "E.md": note("belief"),
            "Task.md": note("task", "based_on:: [[Do]]"),
        }
    )
    shown = vault.json("show", "Do")
    assert [reason["state"] for reason in shown["reasons"]] == ["holds", "fallen", "undermined", "disputed"]
    assert shown["dependants"] == vault.json("impact", "Do")["dependants"] != []
    assert vault.text("show", "Task").startswith('This rests on "B", which is refuted.')
    for row in vault.json("list")["notes"]:
        shown = vault.json("show", row["node"])
        assert all(shown[key] == row[key] for key in ("title", "status", "date", "fallen", "sound", "supersededBy"))


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("", None),
        ("# Title\n\nDate: today\nOwner: Ann\n\nWe **open** at [[Six|six]].", "We open at six."),
        ("based_on:: [[X]]\n#tag\n![[plan.png]]\n\n> [!edge] causes\n> [[Y]]\n\nWe open.", "We open."),
        ("%% private\n\nthought %%\nWe open. <!-- not\nthis -->\n\n```\ncode\n```", "We open."),
        ("Write `%%` here.", "Write `%%` here."),
        ("Some talk.\n\n## Decision\n\nWe do:\n\n- this\n- that\n\n## Later\n\nMore.", "We do:\n• this\n• that"),
        ("Some talk.\n\n- **Decision:** Open\n  at six.\n- **Owner:** Ann", "Open at six."),
        ("---\nsummary: Open at six.\n---\nSome talk.", "Open at six."),
        ("# Title\n\n## Decision\n\nAt five.\n\n## Current decision (as amended)\n\nAt six.", "At six."),
        ("Title\n=====\n\nWe open.", "We open."),
        ("word " * 200, "word " * 119 + "…"),
    ],
)
def test_the_summary_is_the_authors_own_words(vault, text, summary):
    assert vault.write({"Note.md": text}).json("show", "Note")["summary"] == summary


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.rstrip().encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("ADR ", "ADR\xa0").encode(),
    ],
)
def test_files_as_people_save_them_give_the_same(vault, saved):
    files = GARDEN | {"src/water.py": "\n\n# ADR 0001\n", "Guide.md": "\n\nSee ADR 0001.\n"}
    commands = (("show", "0001"), ("show", "src/water.py"), ("check", "--select", "cites_fallen"))
    clean = [vault.write(files).json(*command) for command in commands]
    vault.write({name: saved(text) for name, text in files.items()})
    assert [vault.json(*command) for command in commands] == clean


def test_a_section_and_an_entry(vault):
    day = "# Day\n\nRain.\n\n## Shut\n> [!section] decision\n\nWe shut at five.\n\n## Lunch\n\nSoup."
    vault.write({"DECISIONS.md": LOG, "Day.md": day, "app.js": "// D-1\n", "Home.md": "[[Day#Shut]]\n[[Day]]"})
    shut = vault.json("show", "Day#Shut")
    assert (shut["summary"], shut["citedBy"]) == ("We shut at five.", [{"file": "Home.md", "line": 1}])
    assert vault.json("show", "Day.md:8") == shut
    pots = vault.json("show", "D-1")
    assert (pots["summary"], pots["context"], pots["citedBy"]) == (
        "Use clay.",
        "Cheap.",
        [{"file": "app.js", "line": 1}],
    )
    assert vault.text("show", "D-1").startswith(
        '"D-001 Pots" has fallen: it is superseded. What holds now: "D-002 Beds".'
    )
    beds = vault.json("show", "D-2")
    assert (beds["summary"], beds["date"]) == ("Raise the beds.", "2025-05-01")
    assert beds["citedBy"] == [{"file": "DECISIONS.md", "line": 16}]


def test_a_file_lists_the_nearest_citation_first(vault):
    vault.write(GARDEN | {"a.py": "# ADR-1\n\n\n# ADR-2\nx = 1\n# ADR-3\n"})
    cites = vault.json("show", "a.py")["cites"]
    assert [(found["line"], found["fallen"], found["supersededBy"]) for found in cites] == [
        (1, True, [DRIP]),
        (4, False, []),
        (6, False, []),
    ]
    assert [found["line"] for found in vault.json("show", "a.py:5")["cites"]] == [4, 6, 1]


def test_a_file_is_shown_from_any_folder_of_its_repository(repo):
    assert repo.write(GARDEN).inside("src").json("show", "water.py:1")["cites"][0]["node"] == CANS


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["logo.png"], "it is binary"),
        (["src/water.py:9"], "no line 9"),
        (["src/water.py:1", "--line", "1"], "in one way only"),
        (["src/water.py", "--section", "1"], "has no sections"),
        (["src/none.py:3"], "There is no note"),
        (["src"], "is a folder"),
    ],
)
def test_what_cannot_be_shown_is_refused(vault, arguments, words):
    assert words in vault.write(GARDEN | {"logo.png": b"\0ADR-1"}).refusal("show", *arguments)


def test_users_text_stays_text(vault):
    odd = "[red]a[/] <script>b</script> \x1b[31m *c*"
    vault.write(GARDEN | {DRIP: record(odd), "<b>*x*.py": "# ADR-2"})
    for name in ("0001", "0002", "<b>*x*.py"):
        assert "[red]a[/] <script>b</script>" in vault.text("show", name)
        assert "\x1b" not in vault.text("show", name)
        html = MarkdownIt().render(vault.text("show", name, "--format", "markdown"))
        assert not re.search("<script>|<em>|<b>", html)


def test_markdown_keeps_code_spans_but_no_inline_query(vault):
    report = vault.write({"A.md": "Use `a_b*` and `$= dv.x`."}).text("show", "A", "--format", "markdown")
    assert r"> Use `a_b*` and \`\$= dv.x\`." in report


@pytest.mark.parametrize("text", [b"\0", b"---\nstatus: [rejected\n---\n"])
def test_a_note_that_was_not_fully_read_says_so(vault, text):
    assert "read" in vault.write({"A.md": text}).json("show", "A")["notices"][0]


def test_long_lists_are_cut_to_a_screen(vault):
    vault.write(GARDEN | {f"src/{number}.py": "# ADR-2" for number in range(8)})
    assert "… and 3 more files." in vault.text("show", "0002")
    assert "src/7.py:1" in vault.text("show", "0002", "--all")


def test_the_api_says_the_same(vault):
    with mindnet.open_vault(vault.write(GARDEN).path) as opened:
        cans, code = opened.show("ADR-1"), opened.show("src/water.py", line=2)
        with pytest.raises(mindnet.MindnetError, match="no note"):
            opened.show("a\0b")
    assert (cans.summary, cans.fallen, code.summary, code.fallen) == ("Each bed gets two cans a day.", True, None, True)
    assert (cans.to_dict(), code.to_dict()) == (vault.json("show", "ADR-1"), vault.json("show", "src/water.py:2"))


def test_impact_leads_with_those_who_amend_and_cite(vault):
    vault.write(GARDEN | {"docs/adr/0004-x.md": record("X", "Accepted. Amends ADR-3"), "a.py": "# ADR-3"})
    assert vault.text("impact", "0003").startswith('"0003-rota" is amended by "0004-x", and cited by 1 line in 1 file.')
    assert vault.json("impact", "0003")["citedBy"] == [{"file": "a.py", "line": 1}]


@pytest.mark.parametrize("field", ["2026-05-08 by ADR-2", "by [Drip](0002-drip.md)", "8 May 2026 by the ADR-2 design"])
def test_a_field_named_superseded_gives_the_successor(vault, field):
    text = (
        f"# Cans\n\n**Status:** Superseded\n**Superseded:** {field}\n**Accepted on:** 2025-04-02\n\n## Context\n\nDry."
    )
    shown = vault.write(GARDEN | {CANS: text}).json("show", "0001")
    assert (shown["supersededBy"], shown["date"], shown["statusText"]) == ([DRIP], "2025-04-02", None)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (record("Cans", "Deprecated. The rota now covers this."), "Deprecated. The rota now covers this."),
        ("# Cans\n\nStatus: Superseded\nSuperseded: by the new rota\nOwner: Ann\n\nTwo a day.", "by the new rota"),
        (record("Cans", "Deprecated"), None),
        (record("Cans", "Accepted, after a long debate."), None),
    ],
)
def test_without_a_successor_the_status_is_quoted(vault, text, said):
    assert vault.write(GARDEN | {CANS: text}).json("show", "0001")["statusText"] == said
    for output_format in ("text", "markdown"):
        assert ("Its status says" in vault.text("show", "0001", "--format", output_format)) == bool(said)


def test_several_successors_stand_under_one_label(vault):
    text = vault.write(GARDEN | {CANS: record("Cans", "Superseded by ADR-2 and ADR-3")}).text("show", "src/water.py")
    assert re.findall("What holds now|Drip lines|Rota ·", text) == ["What holds now", "Drip lines", "Rota ·"]


def test_a_shared_number_is_not_passed_over_in_silence(vault):
    twin = "docs/adr/0001-twin.md"
    vault.write(GARDEN | {twin: record("Twin")})
    (in_file,), (in_record,) = (vault.json("show", name)["notices"] for name in ("src/water.py", CANS))
    assert all(part in in_file for part in ('"ADR 0001"', "line 1", CANS, twin))
    assert twin in in_record
    assert "notices" not in vault.json("show", DRIP)


def test_history_is_the_last_to_be_listed_as_citing(vault):
    text = vault.write(GARDEN | {"CHANGELOG.md": "ADR-1\n\nADR-1\n"}).text("show", "0001")
    assert text.split()[-3:] == ["src/water.py:1", "CHANGELOG.md:1,", "3"]


def test_impact_of_a_file_of_code_points_to_show(vault):
    assert "mindnet show" in vault.write(GARDEN).refusal("impact", "src/water.py")


def test_a_reason_that_is_no_note_is_shown(vault):
    vault.write({"Roof.md": note("decision", "based_on:: [[survey.pdf]], [[Unwritten]]"), "survey.pdf": ""})
    assert vault.json("show", "Roof")["otherReasons"] == ["survey.pdf", "Unwritten"]
    for output_format in ("text", "markdown"):
        assert '"survey.pdf" and "Unwritten"' in vault.text("show", "Roof", "--format", output_format)


def test_a_title_reads_as_it_was_typed(vault):
    title = "Use List<T> for [ids]"
    vault.write(GARDEN).text("new", title)
    assert vault.json("show", "ADR-4")["title"] == title
    assert [row["title"] for row in vault.json("list", "--search", "List<T>")["notes"]] == [title]


def test_a_backslash_in_code_or_a_property_stays_in_the_title(vault):
    vault.write({"A.md": "# Match `\\.md` \\& more\n", "B.md": "---\ntitle: 'a\\*'\n---\n"})
    assert [vault.json("show", name)["title"] for name in "AB"] == ["Match `\\.md` & more", "a\\*"]


def test_a_decisions_reason_is_not_missing_when_seen_from_that_reason(vault):
    vault.write({"Leak.md": note("observation"), "Roof.md": note("decision", "based_on:: [[Leak]]")})
    verdict = vault.json("inspect-chains", "Leak")["verdict"]["message"]
    assert verdict == 'Not whole: decision_rationale lacks its action. "Roof" rests on "Leak".'
    assert '"Roof" has a reason' in vault.text("inspect-chains", "Leak")
