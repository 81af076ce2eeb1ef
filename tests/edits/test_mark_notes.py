"""`mindnet mark` on ordinary notes and their typed sections."""

import pytest
from support import note

import mindnet

OTHERS = {".obsidian/app.json": "{}", "New.md": "Better.\n"}
SECTION = "## Dry\n> [!section] claim\n\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text\n", "---\nstatus: refuted\n---\nText\n"),
        ("---\na: 1 # c\n---\n", "---\na: 1 # c\nstatus: refuted\n---\n"),
        ("---\nStatus: 'Active' # c\n---\n", "---\nStatus: 'Refuted' # c\n---\n"),
        ("---\nstatus:\na: 1\n---\n", "---\nstatus: refuted\na: 1\n---\n"),
        ('---\nstatus:\n  - "[[Active]]"\n---\n', '---\nstatus:\n  - "[[Refuted]]"\n---\n'),
        ("---\nstatus: [shared, draft]\n---\n", "---\nstatus: [shared, refuted]\n---\n"),
        ("---\nmetadata:\n  status: active\n---\n", "---\nmetadata:\n  status: refuted\n---\n"),
        ("---\nmetadata:\n  type: claim\n---\n", "---\nmetadata:\n  type: claim\n  status: refuted\n---\n"),
        ("# T\nstatus:: open\n", "# T\nstatus:: refuted\n"),
        ("# T\nSo [status:: open] far.\n", "# T\nSo [status:: refuted] far.\n"),
        ("Type:: claim\n\nText\n", "Type:: claim\nStatus:: refuted\n\nText\n"),
        ("---\nstatus: open\n---\n**Status:** OPEN\n", "---\nstatus: refuted\n---\n**Status:** REFUTED\n"),
        ("# T\n**Status:** Open\n", "---\nstatus: refuted\n---\n# T\n**Status:** Refuted\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_note_gets_the_status_where_it_states_one(vault, before, after, line_end):
    vault.write(OTHERS | {"N.md": before.replace("\n", line_end)}).text("mark", "N", "refuted")
    assert vault.read("N.md") == after.replace("\n", line_end)
    assert vault.json("mark", "N", "refuted")["files"] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("status:: open\n", "status:: refuted\n"),
        ("- **Status:** ✅ Open\n", "- **Status:** Refuted\n"),
        ("Status: Open (since May)\n", "Status: Refuted; previously open (since May)\n"),
        ("It is.\n", "status:: refuted\n\nIt is.\n"),
    ],
)
@pytest.mark.parametrize("named", [["N#Dry"], ["N", "--line", "7"]])
def test_a_section_gets_a_status_of_its_own(vault, before, after, named):
    head = f"---\nstatus: active\n---\n{SECTION}"
    vault.write({"N.md": head + before}).text("mark", named[0], "refuted", *named[1:])
    assert vault.read("N.md") == head + after


def test_a_section_without_a_status_follows_the_others(vault):
    first = "## Wet\n> [!section] claim\n\n**Status:** Open\n\n"
    vault.write({"N.md": first + SECTION}).text("mark", "N#Dry", "refuted")
    assert vault.read("N.md") == f"{first}{SECTION}**Status:** Refuted\n\n"


def test_the_successor_is_named_on_both_sides_and_marking_back_undoes_it(vault):
    before = vault.write(OTHERS | {"N.md": note("claim", "causes:: [[X]]", status="accepted"), "X.md": ""}).contents()
    vault.text("mark", "N", "superseded", "--by", "New")
    assert vault.read("N.md") == note("claim", "causes:: [[X]]\nsuperseded_by:: [[New]]", status="superseded")
    assert vault.read("New.md") == "Better.\n\nsupersedes:: [[N]]\n"
    vault.text("mark", "N", "accepted")
    assert vault.contents() == before


def test_it_shows_what_rests_on_the_note_and_who_cites_it(vault):
    files = {"N.md": note("claim"), "D.md": note("decision", "based_on:: [[N]]"), "Diary.md": "\nSee [[N]]."}
    text = vault.write(files).text("mark", "N", "refuted", "--dry-run")
    assert '1 node rests on "N".\nN (claim)\n└─ foundation_for → D (decision) · D.md:4\n' in text
    assert "Cited by 1 line in 1 file\n  Diary.md:2\n" in text
    report = vault.json("mark", "N", "refuted")
    (impact,) = report["impact"]
    assert ([found["node"] for found in impact["dependants"]], impact["citedBy"]) == (
        ["D.md"],
        [{"file": "Diary.md", "line": 2}],
    )
    assert "fallen_premise" in [finding["code"] for finding in report["findings"]["raised"]]


@pytest.mark.parametrize(
    ("text", "arguments", "reason"),
    [
        ("", ["N", "a: b"], "is no status"),
        ("", ["N", "accepted", "--by", "New"], "--by names a successor"),
        ("", ["N", "superseded", "--by", "N"], 'both ends are "N"'),
        ("supersedes:: [[New]]", ["N", "superseded", "--by", "New"], "it would close a circle"),
        ("---\nstatus: rejected\n---\n", ["New", "superseded", "--by", "N"], "is rejected, and so supersedes nothing"),
        ("a\n## Plain\n", ["N#Plain", "refuted"], 'only a part of "N"'),
        ("> **Superseded** long ago\n", ["N", "active"], "N.md:1 would still say that it is superseded"),
        ("---\na: [\n---\n", ["N", "refuted"], "Write this line there yourself:\nstatus: refuted\n"),
        ('---\nstatus: "op\\x65n"\n---\n', ["N", "refuted"], "Write this line there yourself:\nstatus: refuted\n"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(vault, text, arguments, reason):
    before = vault.write(OTHERS | {"N.md": text}).contents()
    assert reason in vault.refusal("mark", *arguments)
    assert vault.contents() == before


@pytest.mark.parametrize(
    ("text", "status", "notice"),
    [
        ("", "refutd", 'takes it to be in force. Did you mean "refuted"?'),
        ("", "retired", '"retired" makes no note of its type fall.'),
        ("superseded_by:: [[New]]", "active", '"N" has still fallen, by what N.md:1 says.'),
    ],
)
def test_a_status_that_does_less_than_it_seems_gets_a_notice(vault, text, status, notice):
    (given,) = vault.write(OTHERS | {"N.md": text}).json("mark", "N", status)["notices"]
    assert notice in given


def test_the_api_writes_and_then_sees_its_own_changes(vault):
    vault.write(OTHERS | {"N.md": note("claim"), "D.md": note("decision")})
    with mindnet.open_vault(vault.path) as opened:
        assert opened.link("D", "based_on", "N", dry_run=True).files == ["D.md"]
        assert opened.impact("N").dependants == {}
        opened.link("D", "based_on", "N")
        expected = vault.json("mark", "N", "superseded", "--by", "New", "--dry-run") | {"dryRun": False}
        assert opened.mark("N", "superseded", by="New").to_dict() == expected
        assert opened.check(select="fallen_premise").fails("warning")
        assert opened.link("D", "based_on", "N", remove=True).files == ["D.md"]
        with pytest.raises(mindnet.MindnetError, match="`by` names a successor"):
            opened.mark("D", "accepted", by="N")
    assert vault.read("D.md") == note("decision")


@pytest.mark.parametrize("field", ["status:: #{}\n\n#active #other\n", "status:: #{}\n", "status:: {}, urgent\n"])
def test_a_status_may_be_a_tag_or_one_of_several_values(vault, field):
    vault.write({"N.md": field.format("active")}).text("mark", "N", "refuted")
    assert vault.read("N.md") == field.format("refuted")


@pytest.mark.parametrize(("head", "line"), [("", 1), ("---\nstatus: refuted\n---\n", 4)])
def test_a_refusal_names_the_banners_line(vault, head, line):
    vault.write({"N.md": f"{head}> [!warning] Superseded by [[B]]\n", "B.md": ""})
    assert f"N.md:{line} would still say that it is superseded" in vault.refusal("mark", "N", "accepted")
