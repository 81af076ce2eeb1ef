"""Text tells each thing once, and JSON keeps all of it."""

import re

import pytest
from records import sound_records
from support import note

LONE = {f"Ideas/{number}.md": note("insight", "A thought.") for number in range(4)}


def test_a_repeated_finding_is_one_item_with_its_places(vault):
    vault.write({"a.md": "[[Gone]]\n\n[[Gone]]\n", "b.md": "[[Gone]]\n", "c.md": "[[Lost]]\n\n[[Lost]] [[Lost]]\n"})
    text = vault.text("check")
    assert (text.count('"Gone"'), text.count('"Lost"'), len(vault.codes())) == (1, 1, 6)
    assert "(3 lines in 2 files)\n    a.md:1, 3\n    b.md:1\n" in text
    assert "c.md\n  • 1, 3: info broken_link: " in text
    assert vault.text("inspect-chains", "c").count("broken_link, line 1, 3: ") == 1


def test_a_diff_tells_a_repeated_finding_once(repo):
    repo.commit({"a.md": "Text.\n"})
    text = repo.write({"a.md": "[[Gone]]\n", "b.md": "[[Gone]]\n"}).text("diff", "HEAD")
    assert (text.count('"Gone"'), text.count("(2 lines in 2 files)")) == (1, 1)


def test_information_does_not_bury_a_warning(vault):
    vault.write({f"a{number}.md": f"[[Gone {number}]]" for number in range(30)} | {"z.md": note("decision")})
    text = vault.text("check")
    assert text.startswith("z.md\n  • 1: warning ungrounded")
    assert (text.count("info broken_link"), "… and 25 more." in text) == (5, True)


@pytest.mark.parametrize("command", ["check", "gaps"])
def test_a_report_on_records_alone_names_no_profile(vault, command):
    vault.write(sound_records("adr/") | {"README.md": "Our decisions.\n"})
    assert ("Profile" in vault.text(command), "Dictionary" in vault.text(command)) == (False, False)
    assert "discovery" in str(vault.json(command))
    assert "\nProfile discovery" in vault.write({"Go.md": note("decision")}).text(command)


def test_a_notice_outlives_the_footer(vault):
    assert "Notice: " in vault.write(sound_records("adr/") | {".mindnet.yaml": "colour: red\n"}).text("check")


def test_a_type_without_edges_gets_one_line_until_one_of_its_notes_has_an_edge(vault):
    mapped = {".mindnet.yaml": "nodeTypes: {insight: {folders: [Ideas]}}", "Ideas/4.md": note("snippet")}
    vault.write(LONE | mapped | {"Ideas/5.md": "related to:: [[Flood]]", "Flood.md": "Wet."})
    text = vault.text("check")
    assert (text.count("None of the 6 notes of the type insight has an edge"), text.count("stands alone")) == (1, 0)
    assert ("more. Narrow" in text, vault.codes()) == (False, ["missing_slot"] * 6)
    text = vault.write({"Flood.md": note("experience", "causes:: [[0]]")}).text("check")
    assert "None of the" not in text
    assert '"1" stands alone' in text


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_one_gap_gets_one_line_to_paste(vault, format_):
    vault.write({"Go.md": note("decision", "See [[Seen]] and [[Told]]."), "Told.md": note("insight")})
    vault.write({"Seen.md": note("insight", "caused by:: [[Flood]]"), "Flood.md": note("experience")})
    for command in (("gaps", "Go.md", "Seen.md"), ("inspect-chains", "Go")):
        assert vault.text(*command, "--format", format_).count("edge]") == 1
    assert "further up closes this too" in vault.text("gaps", "Go.md", "Seen.md", "--format", format_)
    assert vault.text("check", "Go.md").count("[!edge] based_on: [[Note]]") == 1


REASONS = {
    "Seen.md": note("observation"),
    "Earlier.md": note("decision"),
    "Plain.md": "No type.",
    "Hunch.md": note("insight"),
    "Task.md": note("task", "caused by:: [[Go]]"),
}


@pytest.mark.parametrize("format_", ["text", "markdown", "canvas", "verdict"])
@pytest.mark.parametrize("has_action", [False, True])
@pytest.mark.parametrize("reason", ["Seen", "Earlier", "Plain", "report.pdf"])
def test_a_written_reason_is_named_and_never_called_missing(vault, reason, has_action, format_):
    files = {name: text for name, text in REASONS.items() if has_action or name != "Task.md"}
    vault.write(files | {"Go.md": note("decision", f"based_on:: [[{reason}]]")})
    report = vault.text("inspect-chains", "Go", "--format", format_)
    # The folded details of Markdown list the other matches.
    report = report.partition("[!info]")[0]
    assert reason in report
    slot = "(evidence|reason|trigger|transformation)"
    assert not re.search(rf"lacks its[^.]*{slot}|{slot}\W+missing|missing {slot}", report)


def test_reasons_beside_the_chain_are_listed(vault):
    lines = "".join(f"based_on:: [[{name}]]\n" for name in ("Hunch", "Seen", "Plain", "Unwritten"))
    report = vault.write(REASONS | {"Go.md": note("decision", lines)}).text("inspect-chains", "Go")
    listed = report.partition("Also rests on\n")[2].partition("\n\n")[0]
    assert re.findall(r"• (\w+) \((.*)\)", listed) == [
        ("Seen", "observation"),
        ("Plain", "no type"),
        ("Unwritten", "no note"),
    ]


def test_a_reason_that_was_not_written_is_still_missing(vault):
    vault.write(REASONS | {"Go.md": note("decision", "caused by:: [[Flood]]"), "Flood.md": note("experience")})
    assert re.search("(reason|transformation): missing", vault.text("inspect-chains", "Go"))


@pytest.mark.parametrize("inspected", ["Go", "Seen"])
def test_a_correct_based_on_draws_no_remark_and_no_question(vault, inspected):
    vault.write(REASONS | {"Go.md": note("decision", "based_on:: [[Seen]]")})
    assert vault.json("inspect-chains", inspected)["findings"] == []


@pytest.mark.parametrize("profile", ["discovery", "decisioning"])
def test_the_verdict_line_says_to_type_a_reason(vault, profile):
    vault.write({"Go.md": note("decision", "based_on:: [[Plain]]"), "Plain.md": "No type."})
    assert 'Give "Plain" a type' in vault.text("inspect-chains", "Go", "--format", "verdict", "--profile", profile)
