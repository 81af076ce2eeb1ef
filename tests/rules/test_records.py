"""What `check` and `inspect-chains` say of decision records."""

import re
import shlex
import unicodedata

import pytest
from records import record, sound_records
from support import PROJECT, note

OWN_TEMPLATES = """
templates:
  - name: needed
    required_for: [decision]
    slots: [{id: first, allowed_node_types: [decision]}, {id: second}]
    links: [{from: first, to: second, allowed_edge_roles: [dependency]}]
"""


@pytest.fixture
def log(vault):
    return vault.write(sound_records())


def found(vault, files):
    return [f"{finding['code']} {finding['evidence']['file'][:4]}" for finding in vault.write(files).findings()]


def edges(vault):
    between_notes = (edge for edge in vault.json("export")["edges"] if "#" not in edge["from"] + edge["to"])
    return [f"{edge['from']} {edge['type']} {edge['to']}" for edge in between_notes]


def test_sound_records_raise_nothing_under_any_profile(log):
    assert log.codes() == log.codes("--profile", "decisioning") == []


@pytest.mark.parametrize(
    ("status", "context", "is_missing"),
    [
        ("Accepted. Supersedes ADR-9", "", True),
        ("Accepted. Supersedes ADR-9\n\nSupersedes [9](0009-tap.md)", "", True),
        ("Accepted", "See [tap](0009-tap.md).", True),
        ("Accepted", "See [[0009-tap]].", True),
        ("Accepted", "> [!edge] based_on: [[0009-tap]]", True),
        ("Accepted. Replaces RFC 7231", "", False),
        ("Accepted. Replaces [ADR 9][draft]", "[draft]: https://example.org/pull/9", False),
        ("Accepted. Replaces [ADR-9]", "[adr-9]: https://example.org/pull/9", False),
        ("Accepted. Replaces [ADR-9]", "[adr-8]: https://example.org/pull/8", True),
        ("Accepted\n\nRelated: 4711", "", False),
        ("Accepted", "See [a](../other/0009-tap.md), [b](0009-tap.png), [[1984 again]] and [[2024-01-05]].", False),
    ],
)
def test_missing_record(log, status, context, is_missing):
    codes = log.write({"0004-x.md": record("X", status, context)}).codes()
    assert codes == ["missing_record"] if is_missing else set(codes) <= {"broken_link"}


@pytest.mark.parametrize(
    ("link", "hint"),
    [("0001-clay.md", "That is the number of 0001-pots.md."), ("0002-pots.md", "Did you mean 0001-pots.md?")],
)
def test_a_renamed_record_is_suggested(log, link, hint):
    (finding,) = log.write({"0004-x.md": record("X", context=f"See [pots]({link}).")}).findings()
    assert finding["message"].endswith(hint)


def test_a_number_below_the_first_may_be_that_of_an_earlier_folder(vault):
    later = {"adr/0008-tap.md": record("Tap", "Accepted. Amends ADR-2 and ADR-5"), "adr/0009-keg.md": record("Keg")}
    vault.write(sound_records("old/decisions/") | later)
    missing = [found["message"] for found in vault.findings() if found["code"] == "missing_record"]
    assert missing == ['There is no record "ADR-5" in adr.']


def test_a_link_to_a_built_page_means_its_note(log):
    log.write({"0004-x.md": record("X", "Accepted\n\nAmends [1](0001-pots.html#context)")})
    assert (log.codes(), edges(log)) == ([], ["0004-x.md amends 0001-pots.md"])
    (link,) = log.json("links", "0004-x.md")["links"]
    assert (link["type"], link["dialect"], link["target"]) == ("amends", "record", "0001-pots.md")


@pytest.mark.parametrize(
    ("route", "is_found"),
    [
        *((route, True) for route in ("/log/ADR-1", "/log/adr-1-pots/", "../ADR-1-pots/", "../ADR-1-pots")),
        *((route, False) for route in ("ADR-1", "/log/ADR-9", "../other/ADR-1-pots")),
    ],
)
def test_the_address_of_a_records_page_means_the_record(vault, route, is_found):
    vault.write({"d/ADR-1-pots.md": record("Pots"), "d/ADR-2-x.md": record("X", f"Accepted. Supersedes [1]({route})")})
    codes = vault.codes()
    assert (codes == ["stale_status"]) if is_found else (codes in (["missing_record"], ["broken_link"]))
    assert len(vault.findings("d/ADR-1-pots.md")) == is_found


def test_where_no_record_has_a_status_a_sentence_says_that_one_fell(vault):
    old = record("Pots", None, "This ADR is superseded by ADR-2.")
    assert found(vault, {"0001-pots.md": old, "0002-tin.md": record("Tin", None)}) == []
    assert found(vault, {"0002-tin.md": record("Tin")}) == ["stale_status 0001"]
    silent = {"0001-pots.md": record("Pots", None), "0002-tin.md": record("Tin", None, "This ADR supersedes ADR-1.")}
    assert found(vault, silent) == ["stale_status 0001"]


def test_a_number_that_two_records_share_names_neither(log):
    log.write({"0002-can.md": record("Can"), "0004-x.md": record("X", "Accepted. Supersedes ADR-2")})
    assert (log.codes(), edges(log)) == (["duplicate_number"], [])


@pytest.mark.parametrize(
    "files",
    [
        {"0004-x.md": "---\nsupersedes: [1]\n---\n" + record("X", context="This ADR supersedes parts of ADR-1.")},
        {
            "0004-x.md": record("X", "Accepted. Supersedes [1](0001-pots.md)"),
            "0001-pots.md": record("Pots", "Partly superseded by ADR-4"),
        },
        {"0004-x.md": record("X", "Accepted\n\n- Supersedes [1](0001-pots.md) (in part)")},
        {"0004-x.md": "---\nsupersedes: [1]\n---\n" + record("X", "Supersedes:\n\n- Lid parts of [1](0001-pots.md)")},
    ],
)
def test_in_part_wins(log, files):
    assert (found(log, files), edges(log)) == ([], ["0004-x.md amends 0001-pots.md"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# X\n\nDate: 2024-01-05\n\n## Status\n\nAccepted\n\n## Context\n\nTBD\n\n## Decision\n", "says nothing yet"),
        (record("X", "{proposed | accepted}", consequences=None), "status is still a placeholder"),
        (record("X", consequences=None), "has no consequences"),
        (record("X", consequences="Name what we gain and lose."), "only a placeholder"),
        (record("X").replace("We choose X.", "TBD"), "its decision is empty"),
        (record("X").replace("We choose X.", "We choose Title."), "its decision is empty"),
        (record("X").replace("We choose X.", "### Pots\n\nOf clay."), None),
        (record("X", "Proposed").replace("We choose X.", "TBD"), None),
        (record("X", "Rejected", consequences=None), None),
        ("Moved to https://example.org/4", "has no consequences"),
        (record("X", context=None, status=None), None),
    ],
)
def test_missing_section(log, text, words):
    log.write({"0004-x.md": text, "template.md": record("Title", consequences="Name what we gain and lose.")})
    assert [words in finding["message"] for finding in log.findings()] == ([True] if words else [])


def test_consequences_are_asked_for_where_four_in_five_others_have_them(log):
    lacking = {f"000{number}-x.md": record("X", consequences=None) for number in (4, 5)}
    assert found(log, lacking) == []
    assert found(log, {"0006-y.md": record("Y")}) == ["missing_section 0004", "missing_section 0005"]


def test_drawbacks_will_do_for_consequences_but_are_asked_of_no_one(log):
    drawbacks = record("X").replace("Consequences", "Drawbacks")
    assert found(log, {"0004-x.md": drawbacks}) == []
    assert found(log, dict.fromkeys(sound_records(), drawbacks) | {"0004-x.md": record("X", consequences=None)}) == []


def test_a_number_takes_the_prefix_that_the_records_call_themselves_by(vault):
    files = {path: text + "\nThis RFC is short.\n" for path, text in sound_records("text/").items()}
    vault.write(files | {"text/0004-x.md": record("X", context="This supersedes RFC 2.")})
    assert edges(vault) == ["text/0004-x.md supersedes text/0002-hose.md"]


def test_a_proposal_fells_nothing(log):
    assert found(log, {"0004-x.md": record("X", "In review. Supersedes ADR-1")}) == []
    assert found(log, {"0004-x.md": record("X", "Deferred. Supersedes ADR-1")}) == []
    assert found(log, {"0004-x.md": record("X", "Approved. Supersedes ADR-1")}) == ["stale_status 0001"]


def test_one_finding_for_each_fallen_record_that_is_named(log):
    link = "[pots](0001-pots.md)"
    files = {
        "0001-pots.md": record("Pots", "Superseded by ADR-4"),
        "0004-tin.md": record("Tin", "Superseded by ADR-5", link),
        "0005-wood.md": record("Wood", context=link),
        "0006-lids.md": record("Lids", f"Accepted. Requires {link}", link),
        "0007-tags.md": record("Tags", context=f"{link} and {link}"),
    }
    assert sorted(found(log, files)) == ["cites_fallen 0007", "fallen_premise 0006"]
    assert "No other reason stands" in log.findings("--select", "fallen_premise")[0]["message"]
    assert '"0005-wood"' in log.findings("--select", "cites_fallen")[0]["message"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("par ", "par\xa0").replace("ADR-", "ADR\u2011"),
    ],
)
def test_a_record_as_people_save_it(log, saved):
    log.write({"0004-x.md": saved("# X\n## État\nRemplacé par ADR-2\n## Contexte\nSec.\n## Décision\nEau.\n")})
    assert (log.codes(), edges(log)) == ([], ["0002-hose.md supersedes 0004-x.md"])


def test_the_chain_of_a_record(log):
    report = log.json("inspect-chains", "0001-pots.md")
    (best,) = report["templateMatches"]
    assert best["templateName"] == "decision_record"
    assert {slot: filler["node"] for slot, filler in best["slotAssignments"].items()} == {
        "context": "0001-pots.md#Context",
        "decision": "0001-pots.md",
        "consequences": "0001-pots.md#Consequences",
    }
    assert (report["verdict"]["whole"], report["findings"]) == (True, [])


@pytest.fixture
def history(log):
    tin, wood = record("Tin", "Superseded by ADR-5. Supersedes ADR-1"), record("Wood", "Accepted. Amends ADR-2")
    return log.write({"0004-tin.md": tin, "0005-wood.md": wood})


@pytest.mark.parametrize("output", ["text", "markdown"])
def test_an_inspection_says_what_a_record_replaced_and_what_replaced_it(history, output):
    report = history.text("inspect-chains", "0004-tin.md", "--format", output)
    assert re.search(r"Supersedes \W*0001-pots.*\n.*Superseded by \W*0005-wood", report)


@pytest.mark.parametrize("around", [(), ("0005-wood.md",)])
def test_the_history_of_supersessions_as_a_picture(history, around):
    picture = history.text("export", *around, "--edge-type", "replaced by", "--format", "mermaid")
    assert re.findall(r"000\d", picture) == ["0001", "0004", "0005"]
    assert picture.count("supersedes") == 2
    assert 'Did you mean "supersedes"' in history.refusal("export", "--edge-type", "supersede")


@pytest.mark.parametrize(("decision", "is_whole"), [("TBD", False), ("Clay.", True)])
def test_a_record_is_not_whole_without_its_decision(log, decision, is_whole):
    log.write({"0004-x.md": record("X", "Proposed").replace("We choose X.", decision)})
    assert log.json("inspect-chains", "0004-x.md")["verdict"]["whole"] == is_whole
    assert ("Not whole" not in log.text("inspect-chains", "0004-x.md")) == is_whole


def test_a_placeholder_fills_no_slot_and_is_reported_once(log):
    report = log.write({"0004-x.md": record("X", consequences="TBC")}).json("inspect-chains", "0004-x.md")
    assert "consequences" not in report["templateMatches"][0]["slotAssignments"]
    assert [finding["code"] for finding in report["findings"]] == ["missing_section"]


def test_edges_in_a_part_are_the_records_own(log):
    log.write({"Dry.md": note("insight"), "0004-x.md": record("X", context="based on:: [[Dry]]")})
    assert edges(log) == ["Dry.md foundation_for 0004-x.md"]


def test_another_decision_is_in_no_chain_of_records(vault):
    report = vault.write({"Pump.md": note("decision")}).json("inspect-chains", "Pump.md")
    assert "decision_record" not in {match["templateName"] for match in report["templateMatches"]}


def test_a_strict_team_requires_the_whole_chain(log):
    log.write({"0004-x.md": record("X", context="TBD")}).text("init")
    templates = "_system/dictionary/chain_templates.yaml"
    strict = log.read(templates).replace("for_records: true", "for_records: true\n    required_for: [decision]")
    assert found(log, {templates: strict}) == ["incomplete_chain 0004"]


@pytest.mark.parametrize("settings", ["", "nodeTypes: {decision: {folders: [d]}}\n"])
def test_templates_without_about_see_records(vault, settings):
    files = {
        "d/0004-x.md": record("X", "Accepted. Requires [1](0001-pots.md)\n\nRequires [y](y.md)"),
        "d/0001-pots.md": record("Pots", "Deprecated"),
    }
    vault.write(sound_records("d/") | files | {"dictionary/chain_templates.yaml": OWN_TEMPLATES})

    def chains(more):
        vault.write({".mindnet.yaml": settings + more})
        matches = [vault.json("inspect-chains", path)["templateMatches"] for path in files]
        return matches, vault.findings("--select", "missing_slot,missing_link,incomplete_chain,dangling_target")

    assert chains("records: []") != chains("records: [d]") == chains("")
    assert "fallen_premise" in vault.codes()


def test_the_settings_join_a_section_to_its_note(vault):
    settings = "nodeTypes:\n  insight: {headings: {experience: [Lessons]}, joinedBy: caused_by}"
    vault.write({".mindnet.yaml": settings, "Flood.md": note("postmortem", "## Lessons\n\nCellars get wet.")})
    (edge,) = vault.json("export")["edges"]
    assert (edge["from"], edge["type"], edge["to"]) == ("Flood.md", "resulted_in", "Flood.md#Lessons")


def test_the_manuals_recipe_rejects_an_empty_record_and_accepts_a_good_one(repo):
    page = (PROJECT / "docs/records.md").read_text(encoding="utf-8")
    program, *arguments = shlex.split(re.search(r"- run: (mindnet check .*)", page)[1])
    repo.commit(sound_records("docs/adr/") | {"docs/adr/0004-old.md": "# Never finished\n"})
    branch = repo.clone("branch")
    branch.commit({"docs/adr/0005-bees.md": "# 5. Bees\n"})
    rejected = branch.process(*arguments)
    assert (program, rejected.code) == ("mindnet", 1)
    assert re.findall(r"file=([^,]+)", rejected.out) == ["docs/adr/0005-bees.md"]
    branch.commit({"docs/adr/0005-bees.md": record("Bees")})
    assert branch.process(*arguments).code == 0


@pytest.mark.parametrize("name", ["0002", "2", "ADR-2", "adr 002"])
def test_a_record_can_be_named_by_its_number(log, name):
    assert log.json("impact", name)["node"] == "0002-hose.md"
    assert "could be 0002-hose.md or 0002-pipe.md" in log.write({"0002-pipe.md": record("Pipe")}).refusal(
        "impact", name
    )


@pytest.mark.parametrize("name", ["RFC 2", "2-tap", "ADR-9", "2 of 3"])
def test_another_number_names_no_record(log, name):
    assert "There is no note" in log.refusal("impact", name)


def test_the_history_shows_each_records_status(log):
    log.write({"0002-hose.md": record("Hose", "Superseded by ADR-1")})
    picture = log.text("export", "--edge-type", "supersedes", "--format", "mermaid")
    assert re.findall("<small>(.*?)</small>", picture) == ["decision, accepted", "decision, superseded"]
