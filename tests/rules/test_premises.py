import json

import pytest
from support import note

from mindnet.rules.registry import codes_in

SWITCH = {"Switch.md": note("decision", "based on:: [[Faster]]")}
FALLEN = SWITCH | {"Faster.md": note("insight", status="Rejected")}
SECTION = "## {}\n> [!section] {}\n\n{}\n\n"


def told(vault, files, *arguments):
    return vault.write(files).findings("--select", ",".join(codes_in("reason")), *arguments)


def places(vault, files):
    return [f"{f['code']} {f['evidence']['file']}:{f['evidence']['line']}" for f in told(vault, files)]


def message(vault, files):
    (found,) = told(vault, files)
    return found["message"]


def test_a_fallen_premise_says_why_where_what_stands_and_what_to_do(vault):
    files = {"Simple.md": "guides:: [[Switch]]", "Migrate.md": note("task", "caused by:: [[Switch]]")}
    assert message(vault, FALLEN | files) == (
        '"Switch" rests on "Faster", which has fallen: its status is rejected (Faster.md:3). It still rests on '
        '"Simple". 1 more node rests on it. If it still holds, remove the edge; if not, give it the status obsolete.'
    )


def test_the_last_successor_is_the_one_to_rest_on(vault):
    files = {"Faster.md": "", "B.md": "\nreplaces:: [[Faster]]", "C.md": "obsoletes:: [[B]]"}
    found = message(vault, SWITCH | files | {"D.md": note("insight", "supersedes:: [[C]]", status="draft")})
    assert 'it is superseded by "B" (B.md:2). The line of successors ends in "C". No other reason stands.' in found
    assert 'move the edge to "C";' in found


@pytest.mark.parametrize(
    "successor",
    [
        note("insight", "replaces:: [[Faster]]", status="deprecated"),
        "replaces:: [[Faster]]\n\nreplaced by:: [[Faster]]",
    ],
)
def test_no_one_is_sent_to_a_successor_that_has_fallen(vault, successor):
    assert "replace the edge with a reason that stands" in message(vault, SWITCH | {"Faster.md": "", "B.md": successor})


def test_a_dispute_names_the_first_few_who_stand(vault):
    files = {
        f"T{n}.md": note("experiment", "refutes:: [[Faster]]", status="done" if n else "rejected") for n in range(8)
    }
    assert message(vault, SWITCH | files | {"Faster.md": ""}).startswith(
        '"Switch" rests on "Faster", which is disputed: it is contradicted by "T1" (T1.md:5), "T2" (T2.md:5), '
        '"T3" (T3.md:5) and 4 more. No other reason stands. Settle the dispute'
    )


@pytest.mark.parametrize(("count", "words"), [(50, " 50 more nodes rest"), (51, "Over 50 more nodes rest")])
def test_counting_dependants_stops_and_says_so(vault, count, words):
    found = message(vault, FALLEN | {f"N{n}.md": "based on:: [[Switch]]" for n in range(count)})
    assert words in found
    assert ("Over" in found) == ("Over" in words)


def test_an_edge_written_in_the_premise_is_pointed_at(vault):
    files = {"Switch.md": note("decision"), "Faster.md": note("insight", "supports:: [[Switch]]", status="rejected")}
    assert places(vault, files) == ["fallen_premise Switch.md:1"]
    assert 'rests on "Faster" (Faster.md:5), which' in message(vault, {})
    assert places(vault, SWITCH) == ["fallen_premise Switch.md:4"]


def test_sections_fall_with_what_is_around_them_and_not_the_other_way(vault):
    old = (
        SECTION.format("A", "insight", "")
        + "#"
        + SECTION.format("Inner", "insight", "")
        + SECTION.format("B", "insight", "")
    )
    rests = {f"On {part}.md": f"based on:: [[Old#{part}]]" for part in ("Inner", "B")} | {
        "On all.md": "based on:: [[Old]]"
    }
    assert places(vault, rests | {"Old.md": old, "New.md": "supersedes:: [[Old#A]]"}) == [
        "fallen_premise On Inner.md:1"
    ]
    assert len(places(vault, {"New.md": "supersedes:: [[Old]]"})) == 3


def test_to_supersede_a_plain_heading_leaves_the_note_standing(vault):
    assert (
        places(vault, SWITCH | {"Faster.md": "# Faster\n## Reads\n", "New.md": "supersedes:: [[Faster#Reads]]"}) == []
    )
    assert places(vault, {"New.md": "supersedes:: [[Faster#Faster]]"}) == ["fallen_premise Switch.md:4"]


def test_no_part_of_a_successor_rests_on_a_part_of_what_it_replaced(vault):
    new = "supersedes:: [[Old]]\n\n" + SECTION.format("Why", "insight", "based on:: [[Old#Lesson]]")
    assert places(vault, {"Old.md": SECTION.format("Lesson", "insight", ""), "New.md": new}) == []


def test_an_ignore_counts_at_the_node_that_rests_and_not_at_the_premise(vault):
    ignore = "%% mindnet: ignore fallen_premise %%"
    assert places(vault, SWITCH | {"Faster.md": note("insight", ignore, status="rejected")}) == [
        "fallen_premise Switch.md:4"
    ]
    assert places(vault, {"Switch.md": SWITCH["Switch.md"] + ignore}) == []


def test_a_baseline_hides_it_after_lines_have_moved(vault):
    vault.write(FALLEN).text("check", "--write-baseline")
    assert told(vault, {"Faster.md": note("insight", tags="x", status="rejected")}) == []
    assert len(told(vault, {}, "--no-baseline")) == 1


@pytest.mark.parametrize("status", ['"[[Rejected]]"', "[accepted, REJECTED]", '"**Rejected**"'])
def test_a_status_as_people_write_it(vault, status):
    clean = told(vault, FALLEN)
    text = note("insight", status=status).replace("\n", "\r\n")
    assert told(vault, {"Faster.md": text.encode("utf-8-sig")}) == clean != []


def test_no_profile_withholds_them(vault):
    files = FALLEN | {"Hire.md": note("decision")}
    assert told(vault, files, "--profile", "decisioning") == told(vault, files)
    assert places(vault, files) == ["ungrounded Hire.md:1", "fallen_premise Switch.md:4"]


@pytest.mark.parametrize(
    ("text", "is_raised"),
    [
        (note("decision", "related to:: [[Other]]"), True),
        (note("hypothesis", "answers:: [[Other]]"), True),
        (note("decision", "supports:: [[Other]]"), True),
        (note("decision", "solved by:: [[Other]]"), True),
        (note("decision", "## Candidates\nbased on:: [[Other]], [[Unwritten]]"), True),
        (note("decision", "mitigates:: [[Other]]"), False),
        (note("decision", "prevents:: [[Other]]"), False),
        (note("decision", "motivated by:: [[Other]]"), False),
        (note("decision", "based on:: [[Unwritten]]"), False),
        (note("claim", "supported by:: [[scan.pdf]]"), False),
        (note("decision", status="rejected"), False),
        (note("decision", "superseded by:: [[Other]]"), False),
        (note("decision", SECTION.format("Why", "decision", "based on:: [[Other]]")), False),
        (note("insight"), False),
    ],
)
def test_what_is_ungrounded(vault, text, is_raised):
    assert places(vault, {"A.md": text, "Other.md": "", "scan.pdf": ""}) == ["ungrounded A.md:1"] * is_raised


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (note("claim", "caused by:: [[Other]]"), '"Other" (A.md:4) caused it, but a cause is no evidence for a claim.'),
        (note("decision", "based on:: [[Other]]\n\namends:: [[Other]]"), 'It cannot rest on "Other" (A.md:4), which'),
    ],
)
def test_an_edge_that_looks_like_a_reason_is_explained_and_the_advice_works(vault, text, words):
    found = message(vault, {"A.md": text, "Other.md": "", "Note.md": ""})
    assert words in found
    assert told(vault, {"A.md": f"{text}\n{found.partition('such as: ')[2]}"}) == []


def test_sarif_points_at_the_other_ends(vault):
    files = {"Switch.md": "", "Faster.md": note("insight", "supports:: [[Switch]]", status="rejected")}
    vault.write(files | {"B.md": "\nreplaces:: [[Faster]]"})
    (result,) = json.loads(vault.text("check", "--select", "fallen_premise", "--format", "sarif"))["runs"][0]["results"]
    ends = [(end["physicalLocation"], end["message"]["text"]) for end in result["relatedLocations"]]
    assert [(at["artifactLocation"]["uri"], at["region"]["startLine"], text) for at, text in ends] == [
        ("Faster.md", 3, '"Faster" is rejected'),
        ("B.md", 2, '"Faster" is superseded by "B"'),
        ("B.md", 1, 'The successor "B"'),
        ("Faster.md", 5, "The edge is written here"),
    ]


def test_json_holds_the_premise_and_its_causes(vault):
    files = {"B.md": "\nreplaces:: [[Faster]]", "Simple.md": "guides:: [[Switch]]", "X.md": "based on:: [[Switch]]"}
    (found,) = told(vault, FALLEN | files)
    assert found["premise"] == {
        "node": "Faster.md",
        "type": "insight",
        "file": "Faster.md",
        "line": 1,
        "state": "fallen",
        "status": "rejected",
        "moreCauses": 0,
        "successors": ["B.md"],
        "causes": [
            {"kind": "status", "by": None, "evidence": {"file": "Faster.md", "line": 3}},
            {"kind": "superseded", "by": "B.md", "evidence": {"file": "B.md", "line": 2}},
        ],
    }
    assert (found["node"], found["edge"]) == ("Switch.md", {"evidence": {"file": "Switch.md", "line": 4}})
    assert (found["standing"], found["dependants"], found["moreDependants"]) == (["Simple.md"], 1, False)


TRANSIT = {".mindnet.yaml": "transitTypes: [meeting]", "Faster.md": FALLEN["Faster.md"]}


@pytest.mark.parametrize("roles", ["", "roles: {grounds: [based_on]}"], ids=["forward", "turned"])
def test_a_premise_passes_through_meetings_which_are_told_nothing(vault, roles):
    files = {
        "Monday.md": note("meeting", "based on:: [[Faster]]"),
        "Switch.md": note("decision", "based on:: [[Tuesday]]"),
    }
    files |= {"Tuesday.md": note("meeting", "\nbased on:: [[Monday]]"), "dictionary/chain_roles.yaml": roles}
    (found,) = told(vault, TRANSIT | files)
    assert found["message"].startswith('"Switch" rests via "Monday" and "Tuesday" on "Faster", which has fallen')
    assert "No other reason stands." in found["message"]
    assert [tuple(hop.values()) for hop in found["edge"]["hops"]] == [
        ("Monday.md", 4),
        ("Tuesday.md", 5),
        ("Switch.md", 4),
    ]
    assert told(vault, {"Tuesday.md": note("meeting", "supported by:: [[Monday]]")}) == []


def test_of_the_many_premises_beyond_a_busy_meeting_each_fallen_one_is_told(vault):
    files = {
        f"P{n:02}.md": note("insight", "supports:: [[M]]", status="rejected" if n % 4 else "new") for n in range(40)
    }
    found = told(vault, TRANSIT | files | {"M.md": note("meeting"), "X.md": "supported by:: [[M]]\n\namends:: [[P01]]"})
    assert [each["premise"]["node"] for each in found] == [f"P{n:02}.md" for n in range(2, 40) if n % 4]
    assert 'It still rests on "P00", "P04", "P08" and others.' in found[0]["message"]


def test_a_line_that_states_both_status_and_successor_is_cited_once(vault):
    parts = "## Context\nDry.\n## Decision\nWater.\n## Consequences\nWet."
    statuses = {"1-can": "Superseded by ADR-2", "2-hose": "Accepted", "3-tap": "Accepted\n\nDepends on ADR-1"}
    vault.write({f"adr/{name}.md": f"# {name}\n## Status\n{status}\n{parts}" for name, status in statuses.items()})
    (finding,) = vault.findings()
    assert 'which has fallen: it is superseded by "2-hose" (adr/1-can.md:3).' in finding["message"]
