"""Which folders are collections of decision records, and which notes are their records."""

import pytest
from records import record, sound_records

from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import Root

RECORD, BARE = record("Pots"), record("Pots", status=None, consequences=None)
ESSAY = "---\nstatus: draft\n---\n## Intro\n\nHello.\n\n## What\n\nThis."


def collections(vault, files):
    found = open_snapshot(Root(vault.write(files).path, "")).vault.records.collections
    return {each.folder: [record.path.removeprefix(f"{each.folder}/") for record in each.records] for each in found}


def having(text, *paths):
    return dict.fromkeys(paths, text)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            having(BARE, "a/b/1-x.md", "a/b/2-y.md", "a/b/README.md", "a/b/0000-template.md") | {"a/b/3-z.md": "# Z"},
            {"a/b": ["1-x.md", "2-y.md", "3-z.md"]},
        ),
        (having(BARE, "20200101-x.md", "2020-01-02 y.md", "guide.md"), {"": ["2020-01-02 y.md", "20200101-x.md"]}),
        (having("- Status: Final", "p/eip-1.md", "p/eip-20.md"), {"p": ["eip-1.md", "eip-20.md"]}),
        (having("- Status: accepted", "adr/001-x.md"), {"adr": ["001-x.md"]}),
        (having(RECORD, "d/net/001-x.md", "d/data/002-y.md"), {"d": ["data/002-y.md", "net/001-x.md"]}),
        (having(RECORD, "d/adr/001-x.md", "d/rfc/001-y.md"), {"d/adr": ["001-x.md"], "d/rfc": ["001-y.md"]}),
        (
            having(
                "# X\n## Decision\nClay.\n## Approach\nBuy.",
                "decisions/2020-01-01-x/README.md",
                "decisions/2020-01-02-y/README.md",
            ),
            {"decisions": ["2020-01-01-x/README.md", "2020-01-02-y/README.md"]},
        ),
        (
            having(RECORD, "d/001-x.md", "d/002-y.md") | {"d/minutes/2020-01-01-board.md": "# Board"},
            {"d": ["001-x.md", "002-y.md"]},
        ),
        (
            having(RECORD, "d/2020-01-01-x.md", "d/2020-01-02-y.md") | {"d/net/2020-01-03-z.md": "# Z"},
            {"d": ["2020-01-01-x.md", "2020-01-02-y.md", "net/2020-01-03-z.md"]},
        ),
        (
            having(RECORD, "d/000-w.md", "d/001-x.md")
            | {"d/RFC-000/README.md": "# RFC-NNN\n## Context\n<!-- Why? -->"},
            {"d": ["000-w.md", "001-x.md"]},
        ),
        (having(RECORD, "d/001-x.md", "d/old/002-y.md"), {"d": ["001-x.md", "old/002-y.md"]}),
        (
            having(RECORD, "001-x/README.md", "001-x/001-x.md", "001-x/01-appendix.md", "002-y/index.md")
            | having("Text", "001-x/a.md", "001-x/b.md"),
            {"": ["001-x/README.md", "002-y/index.md"]},
        ),
        (
            having(RECORD, "d/01-net/001-x.md", "d/02-data/002-y.md") | {"d/01-net/README.md": "# Net"},
            {"d": ["01-net/001-x.md", "02-data/002-y.md"]},
        ),
        ({"d/001-x.md": RECORD, "d/002-y.md": "", "d/003-z.md": "# Z"}, {"d": ["001-x.md", "002-y.md", "003-z.md"]}),
        ({"adr/001-x.md": RECORD, "adr/002-y.md": "# Y\nSoon."}, {"adr": ["001-x.md", "002-y.md"]}),
        ({"adr/001-x.md": RECORD} | having("Text", "adr/a.md", "adr/b.md"), {"adr": ["001-x.md"]}),
        (
            having(RECORD, "d/001-x.md", "d/002-y.md")
            | having("Text", "d/notes/a.md", "d/notes/b.md", "d/notes/01-c.md", "d/notes/2020-01-01-d.md")
            | {"d/old/003-z.md": "Text"},
            {"d": ["001-x.md", "002-y.md", "old/003-z.md"]},
        ),
        (
            having(RECORD, "adr/net/001-x.md", "adr/data/002-y.md") | having("Text", *(f"adr/n/{n}.md" for n in "abc")),
            {"adr": ["data/002-y.md", "net/001-x.md"]},
        ),
        (
            having(RECORD, "001-stray.md", "d/001-x.md", "d/002-y.md") | having("Text", *(f"n/{n}.md" for n in "abc")),
            {"d": ["001-x.md", "002-y.md"]},
        ),
        (
            having(RECORD, "d/001-x.md", "d/002-code-review.md", "d/REVIEW-7-x.md", "d/reviews/003-z.md"),
            {"d": ["001-x.md", "002-code-review.md"]},
        ),
        (
            having(RECORD, "d/001-x.md", "d/002-y.md", "d/002a-z.md", "d/XXXX-tin.md", "d/NNNN-short-title.md")
            | having(RECORD, "d/003-w.md"),
            {"d": ["001-x.md", "002-y.md", "002a-z.md", "003-w.md", "XXXX-tin.md"]},
        ),
    ],
)
def test_a_collection(vault, files, expected):
    assert collections(vault, files) == expected


@pytest.mark.parametrize(
    "files",
    [
        having(RECORD, "2024-01-05.md", "2024-01-06.md"),
        having(RECORD, "Daily/2024-01-05 Rain.md", "Daily/2024-01-06 Sun.md"),
        having(RECORD, "_posts/2024-01-05-pots.md", "_posts/2024-01-06-tin.md"),
        having(RECORD, "202401051230 Pots.md", "202401061230 Tin.md"),
        having(RECORD, "Pots.md", "Tin.md"),
        having(ESSAY, "2024-01-05-pots.md", "2024-01-06-tin.md"),
        having(ESSAY, "01-pots.md", "02-tin.md"),
        having("---\nstatus: final\n---\nText", "chapter-1.md", "chapter-2.md", "BUG-7.md"),
        having("Status: active\n## Background\nOld.\n## Risks\nRain.", "01 Roof.md", "02 Shed.md"),
        having(BARE, "01 Plan.md"),
        having("## Decision\nClay.", "2020-01-01 Board.md", "2020-01-02 Board.md"),
        having("Status: on hold\n## Background\nOld.\n## Risks\nRain.", "01 Roof.md", "02 Shed.md"),
        having(RECORD, "1-x.md", "2-y.md") | having("Text", "a.md", "b.md"),
        having(RECORD, "decisions/audit-2024-01-05.md", "decisions/clay.md", "decisions/tin.md"),
        having(RECORD, "decisions/plan-2.md", "decisions/clay.md", "decisions/tin.md"),
        having(RECORD, "t/1-x.md", "t/2-y.md") | {".mindnet.yaml": "exclude: [t]"},
        sound_records() | {".mindnet.yaml": "records: []", ".adr-dir": "."},
    ],
)
def test_no_collection(vault, files):
    assert collections(vault, files) == {}


@pytest.mark.parametrize(
    ("file", "text", "others"),
    [(".adr-dir", "\ufeff./doc/log/\r\n", ["d"]), (".mindnet.yaml", "records: doc\\log", [])],
)
def test_a_folder_named_outright(vault, file, text, others):
    files = {"doc/log/1-x.md": "# X", "doc/log/use-clay.md": RECORD, "doc/log/guide.md": "Text", file: text}
    found = collections(vault, files | sound_records("d/"))
    assert found.pop("doc/log") == ["1-x.md", "use-clay.md"]
    assert list(found) == others


@pytest.mark.parametrize("is_numbered", [False, True])
def test_an_unfinished_record_in_a_folder_named_outright(vault, is_numbered):
    files = {".adr-dir": "d", "d/tin.md": "# Tin", "d/jug.md": "# Jug\n## Summary\nWe buy one."}
    files |= having("# About", "d/README.md", "d/template.md", "d/CONTRIBUTING.md", "d/notes/trial.md")
    first = "001-x.md" if is_numbered else "clay.md"
    files |= {f"d/{first}": RECORD, "d/why.md": "One.\n\nTwo.\n\nThree.\n\nFour."}
    assert collections(vault, files) == {"d": [first, "jug.md", "tin.md", *["why.md"] * (not is_numbered)]}
    assert ("missing_section", "d/tin.md") in [(each["code"], each["evidence"]["file"]) for each in vault.findings()]


@pytest.mark.parametrize(("file", "text"), [(".adr-dir", "../gone"), (".mindnet.yaml", "records: [gone]")])
def test_a_named_folder_that_is_not_there(vault, file, text):
    assert 'gone" is no folder of this vault' in vault.write({file: text, "a.md": ""}).text("check")


def test_a_team_adds_words_and_keeps_the_built_in_ones(vault):
    words = (
        "headings: {context: Tausta, decision: [Päätös], status: [Tila]}\n"
        "statuses: {accepted: [hyväksytty], rejected: [hylätty]}\nrelations: {supersedes: [korvaa]}\n"
    )
    files = {
        f"000{number}-x.md": f"# X\n## Tila\n{status}\n## Tausta\nKuiva.\n## Päätös\nVesi.\n"
        for number, status in enumerate(("Hylätty", "Hyväksytty", "Hyväksytty. Korvaa ADR-2"), 1)
    }
    assert collections(vault, files) == {}
    vault.write({"dictionary/decision_records.yaml": words, "0004-y.md": record("Y", "Accepted. Requires ADR-1")})
    found = [(finding["code"], finding["evidence"]["file"]) for finding in vault.findings()]
    assert sorted(found) == [("fallen_premise", "0004-y.md"), ("stale_status", "0002-x.md")]


def test_doctor_says_what_it_took_for_a_collection_and_why(vault):
    vault.write(sound_records("doc/adr/") | {"doc/adr/0004-x.md": "# X"})
    reason = "3 of its 4 notes look like records"
    expected = {"folder": "doc/adr", "reason": reason, "records": 4, "byStatus": {"accepted": 3}}
    assert vault.json("doctor")["collections"] == [expected]
    text = vault.text("doctor")
    assert [
        part for part in ("4 decision records in doc/adr", reason, "mindnet check doc/adr") if part not in text
    ] == []


def test_broken_words_are_refused_with_their_place(vault):
    vault.write({"a.md": "", "dictionary/decision_records.yaml": "names: [tdr]\npartly: ['?']"})
    assert "dictionary/decision_records.yaml:2: each item of partly must be one or more words" in vault.refusal("check")


@pytest.mark.parametrize(("folder", "files"), [("tests/fixtures/adr", {}), ("other/adr", {".adr-dir": "doc/adr"})])
def test_doctor_prefers_the_projects_own_records_to_a_larger_collection(vault, folder, files):
    vault.write(sound_records(f"{folder}/") | {"doc/adr/0001-x.md": RECORD} | files)
    assert "mindnet check doc/adr" in vault.text("doctor")


def test_doctor_suggests_a_setting_that_reads_unnumbered_records(vault):
    tagged = f"---\ntags: [shop]\n---\n{RECORD}"
    vault.write(
        sound_records("adr/") | having(tagged, "04-decisions/clay.md", "04-decisions/tin.md", "x/a.md", "x/b.md")
    )
    setting = 'records: ["adr", "04-decisions"]'
    assert setting in vault.text("doctor")
    assert collections(vault, {".mindnet.yaml": setting})["04-decisions"] == ["clay.md", "tin.md"]
    assert "without numbers" not in vault.text("doctor")


def test_doctor_sees_a_type_behind_a_folders_number(vault):
    assert 'decision: {folders: ["04-decisions"]}' in vault.write({"04-decisions/clay.md": "Text"}).text("doctor")


def test_a_proposal_without_a_number_is_a_record_when_asked_about_first(vault):
    vault.write(sound_records() | {"XXXX-tin.md": record("Tin", "Proposed")})
    assert open_snapshot(Root(vault.path, "")).vault.record("XXXX-tin.md")
