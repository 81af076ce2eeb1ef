import re

import pytest
from effort import effort
from random_vault import RandomVault, apply
from records import record, sound_records
from support import note

from mindnet.reports.wording.diff import NOTHING

CLAIM = "Mongo is *faster* for our orders,\nby 30% in the [[Benchmark]].\n\n- reads\n- writes"
VAULT = {
    "Benchmark.md": note("source", "Ten runs."),
    "Faster.md": note("claim", f"{CLAIM}\n\nbased on:: [[Benchmark]]"),
    "Use Mongo.md": note("decision", "based on:: [[Faster]]"),
    "Migrate.md": note("task", "based on:: [[Use Mongo]]"),
}
CHAIN = {
    "Flood.md": note("experience", "causes:: [[Wet]]"),
    "Wet.md": note("insight", "causes:: [[Move]]"),
    "Move.md": note("decision"),
}


@pytest.fixture
def repo(repo):
    repo.commit(VAULT)
    return repo


def edited(repo, path, old, new):
    assert old in repo.read(path)
    return repo.write({path: repo.read(path).replace(old, new)})


def nodes(items):
    return [item["node"] for item in items]


def edges(items):
    return [(edge["from"], edge["type"], edge["to"]) for edge in items]


def test_a_rejected_claim_falls_and_the_decision_on_it_is_reported(repo):
    edited(repo, "Faster.md", "type: claim", "type: claim\nstatus: rejected")
    report = repo.json("diff", "HEAD")
    (fall,) = report["standing"]["fell"]
    assert (fall["node"], fall["status"], fall["dependants"]) == ("Faster.md", "rejected", ["Use Mongo.md"])
    raised = [(found["code"], found["evidence"]["file"]) for found in report["findings"]["raised"]]
    assert ("fallen_premise", "Use Mongo.md") in raised
    assert report["findings"]["raised"] == repo.findings("--since", "HEAD")
    assert report["changedPremises"] == []
    assert repo.run("diff", "HEAD").code == 0


def test_an_unchanged_note_falls_when_its_successor_is_accepted(repo):
    repo.commit({"Use Postgres.md": note("decision", "supersedes:: [[Use Mongo]]", status="proposed")})
    assert repo.json("diff", "HEAD~")["standing"]["fell"] == []
    (fall,) = edited(repo, "Use Postgres.md", "proposed", "accepted").json("diff", "HEAD")["standing"]["fell"]
    assert (fall["node"], fall["supersededBy"]) == ("Use Mongo.md", ["Use Postgres.md"])


def test_chains_are_matches_as_in_an_inspection(repo):
    repo.commit(CHAIN)
    completed = repo.json("diff", "HEAD~")["chains"]["completed"]
    assert completed
    assert all(match in repo.json("inspect-chains", "Wet")["templateMatches"] for match in completed)
    report = repo.write({"Wet.md": note("insight")}).json("diff", "HEAD")
    assert report["chains"]["broken"]
    assert all(match in completed for match in report["chains"]["broken"])
    assert edges(report["edges"]["removed"]) == [("Wet.md", "resulted_in", "Move.md")]


def test_an_edge_that_is_now_written_at_its_other_end_is_no_change(repo):
    repo.commit(CHAIN | {"a.md": "related to:: [[b]]", "b.md": ""})
    repo.write({"Wet.md": note("insight"), "Move.md": note("decision", "caused by:: [[Wet]]")})
    assert NOTHING in repo.write({"a.md": "", "b.md": "related to:: [[a]]"}).text("diff", "@")


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("faster", "slower", 4), ("30%", "-30%", 5), ("30%", "3.0%", 5), ("reads", "~~reads~~", 7), ("\n- writes", "", 7)],
)
def test_a_premise_whose_text_changed_is_listed_with_what_rests_on_it(repo, old, new, line):
    (found,) = edited(repo, "Faster.md", old, new).json("diff", "HEAD")["changedPremises"]
    assert (found["node"], found["changedLine"]) == ("Faster.md", line)
    assert [(each["node"], each["depth"]) for each in found["dependants"]] == [("Use Mongo.md", 1), ("Migrate.md", 2)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("*faster*", "__faster__"),
        ("orders,\nby 30%", "orders, by\n30%  "),
        ("\n", "\r\n"),
        ("- reads\n- writes", "1. reads\n\n2. writes ^block\n\n---"),
        ("- reads", "> - reads %% sure? %% <!-- yes -->"),
        ("the [[Benchmark]]", "the [benchmark](Benchmark.md)"),
        ("the [[Benchmark]]", "the [[Benchmark|Benchmark]]"),
        ("type: claim", 'tags: [db]\ntype: "claim"\nstatus: accepted'),
        ("based on:: [[Benchmark]]", "> [!edge] based_on\n> [[Benchmark]]\n\nrelated to:: [[Migrate]]"),
    ],
)
def test_formatting_filing_and_edges_change_no_text(repo, old, new):
    assert edited(repo, "Faster.md", old, new).json("diff", "HEAD")["changedPremises"] == []


def test_a_note_that_nothing_rests_on_is_no_premise(repo):
    assert edited(repo, "Migrate.md", "based", "Soon.\n\nbased").json("diff", "HEAD")["changedPremises"] == []


def test_of_typed_sections_only_the_changed_one_is_listed(repo):
    sections = "## One\n> [!section] claim\n\nFirst.\n\n## Two\n> [!section] claim\n\nSecond.\n"
    repo.commit({"a.md": sections, "b.md": note("decision", "based on:: [[a#One]], [[a#Two]]")})
    assert nodes(edited(repo, "a.md", "Second", "Third").json("diff", "HEAD")["changedPremises"]) == ["a.md#Two"]


def test_how_a_note_hangs_together_in_itself_is_left_to_json(repo):
    repo.write({"a.md": note("decision", "## Why\n> [!section] insight\n\nRain.\n\ncauses:: [[a]]")})
    assert edges(repo.json("diff", "HEAD")["edges"]["added"]) == [("a.md#Why", "resulted_in", "a.md")]
    assert "Edges" not in repo.text("diff", "HEAD")
    repo.commit({"b.md": note("task", "based on:: [[a]]")})
    assert nodes(edited(repo, "a.md", "Rain", "Snow").json("diff", "HEAD")["changedPremises"]) == ["a.md"]


def test_a_chain_within_one_note_is_named_once_and_not_when_the_note_falls(repo):
    parts = "## A\n> [!section] experience\n\ncauses:: [[#B]]\n\n## B\n> [!section] insight\n\ncauses:: [[a]]"
    assert ': "a" (A, B)' in repo.write({"a.md": note("decision", parts)}).text("diff", "HEAD")
    repo.commit()
    repo.write({"a.md": note("decision", parts, status="rejected")})
    assert repo.json("diff", "HEAD")["chains"]["broken"]
    assert "Chains" not in repo.text("diff", "HEAD")


class TestRecords:
    @pytest.fixture
    def repo(self, repo):
        taps = record("taps", "Accepted\n\nDepends on [hose](0002-hose.md)", consequences=None)
        repo.commit(sound_records("adr/") | {"adr/0004-taps.md": taps, "adr/0005-lawn.md": record("lawn")})
        return repo

    def test_a_supersession_is_one_fall_one_edge_and_what_it_hurts(self, repo):
        repo.write({"adr/0006-pipe.md": record("pipe"), "adr/0002-hose.md": record("hose", "Superseded by ADR-6")})
        report, text = repo.json("diff", "HEAD"), repo.text("diff", "HEAD")
        (fall,) = report["standing"]["fell"]
        assert (fall["status"], fall["dependants"]) == ("superseded", ["adr/0004-taps.md"])
        assert [found["code"] for found in report["findings"]["raised"]] == ["fallen_premise"]
        assert re.findall(r"^(\w.*) \(1\)$", text, re.MULTILINE) == [
            "Decisions added",
            "Decisions with a new status",
            "Findings raised",
            "Edges added",
        ]

    def test_a_fall_is_told_in_the_records_own_word(self, repo):
        text = repo.write({"adr/0002-hose.md": record("hose", "Reverted")}).text("diff", "HEAD")
        assert "accepted → reverted" in text
        assert "its status is reverted" in text
        assert repo.json("diff", "HEAD")["standing"]["fell"][0]["status"] == "deprecated"

    def test_a_status_that_catches_up_breaks_no_chain(self, repo):
        before = repo.commit({"adr/0006-tin.md": record("tin", "Accepted. Supersedes ADR-1")})
        after = repo.commit({"adr/0001-pots.md": record("pots", "Superseded by ADR-6")})
        text = repo.text("diff", before, after)
        assert text.startswith(f"{before[:10]} → {after[:10]}: 1 note edited")
        assert "stale_status" in text
        assert "Chains" not in text + repo.text("diff", after, before)

    def test_a_mere_relation_comes_last(self, repo):
        repo.write({"adr/0001-pots.md": record("pots", "Accepted\n\nRelated: ADR-2\n\nSupersedes ADR-5")})
        assert re.findall(r'pots" (\w+) "', repo.text("diff", "HEAD")) == ["supersedes", "related_to"]

    def test_a_record_is_reread_once_for_its_words_and_not_for_its_status(self, repo):
        assert (
            repo.write({"adr/0002-hose.md": record("hose", "✅ Approved")}).json("diff", "@")["changedPremises"] == []
        )
        repo.write({f"adr/{name}.md": record(name[5:], context="It is wet.") for name in ("0001-pots", "0002-hose")})
        assert nodes(repo.json("diff", "HEAD")["changedPremises"]) == ["adr/0002-hose.md"]

    @pytest.mark.parametrize("target", ["ADR-5", "[ADR-5](0005-lawn.md)"])
    def test_a_new_relation_is_no_rewording(self, repo, target):
        report = repo.write({"adr/0002-hose.md": record("hose", f"Accepted\n\nAmended by {target}")}).json("diff", "@")
        assert (len(report["edges"]["added"]), report["changedPremises"]) == (1, [])

    def test_renumbering_and_moving_the_collection_is_nothing_new(self, repo):
        assert "missing_section" in repo.codes()
        repo.git("mv", "adr/0004-taps.md", "adr/0007-taps.md")
        repo.git("mv", "adr", "decisions")
        assert NOTHING in repo.text("diff", "HEAD")


def test_a_rename_with_its_links_changes_nothing(repo):
    repo.git("mv", "Benchmark.md", "Vendor's test.md")
    repo.text("fix", "--unsafe", "--write")
    assert repo.text("diff", "HEAD") == f"HEAD → work tree: 1 note edited, 1 renamed\n\n{NOTHING}\n"


@pytest.mark.parametrize("seed", range(effort(3, 6)))
def test_the_other_way_round_it_is_mirrored(repo, seed):
    model = RandomVault(seed)
    first = repo.commit(model.files())
    for _ in range(12):
        apply(repo, model.step())
    second = repo.commit()
    there, back = repo.json("diff", first, second), repo.json("diff", second, first)
    assert there["edges"]["added"] or there["edges"]["removed"]
    for part, one, other in (
        ("chains", "completed", "broken"),
        ("findings", "raised", "cleared"),
        ("edges", "added", "removed"),
        ("standing", "fell", "restored"),
        ("notes", "added", "removed"),
    ):
        assert (there[part][one], there[part][other]) == (back[part][other], back[part][one])
    assert repo.json("diff", first) == there | {"after": None}


def test_two_refs_need_nothing_of_the_work_tree(repo):
    repo.commit(CHAIN)
    expected = repo.json("diff", "HEAD~", "HEAD")
    repo.write({"Wet.md": "Edited", ".mindnet.yaml": "exclude: ["})
    assert repo.json("diff", "HEAD~", "HEAD") == repo.json("diff", "HEAD~..HEAD") == expected
    assert repo.json("diff", "HEAD~...HEAD")["edges"] == expected["edges"]
    assert ".mindnet.yaml" in repo.refusal("diff", "HEAD")


@pytest.mark.parametrize(
    ("refs", "cause"),
    [
        (["nope"], "no commit"),
        (["HEAD", "nope"], "no commit"),
        (["--", "--output=x"], "option"),
        (["@..@", "@"], "two"),
    ],
)
def test_wrong_input_is_exit_2(repo, refs, cause):
    assert cause in repo.refusal("diff", *refs)


def test_a_large_change_fits_a_screen_and_a_comment(repo, tmp_path):
    repo.write({f"{n}{path}": text.replace("[[", f"[[{n}") for n in range(60) for path, text in CHAIN.items()})
    repo.write({f"Loose {n}.md": "causes:: [[Nowhere]]" for n in range(60)})
    text, comment = repo.text("diff", "HEAD"), repo.text("diff", "HEAD", "--format", "markdown")
    assert len(text.splitlines()) <= 30
    assert re.search(r"Edges added \(\d+ of 120\)", text)
    assert (comment.partition("```")[0].count("\n") < 45, comment.count("-->")) == (True, 20)
    repo.text("diff", "HEAD", "--output", tmp_path / "all.txt")
    assert (tmp_path / "all.txt").read_text().count('" resulted_in "') == 120


def test_the_picture_shows_what_fell_and_the_edges_that_came_and_went(repo):
    repo.write({"Slower.md": note("claim", "supersedes:: [[Faster]]"), "Migrate.md": note("task")})
    picture = repo.text("diff", "HEAD", "--format", "markdown").partition("```mermaid\n")[2]
    assert 'n0["Faster<br><small>claim, fell</small>"]' in picture
    assert re.findall(r'(-->|-\.->)\|"(.*?)"', picture) == [
        ("-->", "premise of"),
        ("-->", "added#58; supersedes"),
        ("-.->", "removed#58; foundation_for"),
    ]


def test_users_text_stays_text_in_a_comment(repo):
    repo.write({"@ana <b>*x*\n# ```.md": note("claim", "supersedes:: [[Faster]]")})
    words, _, picture = repo.text("diff", "HEAD", "--format", "markdown").partition("```mermaid\n")
    outside_code = re.sub(r"(?<!\\)(`+).*?\1", "", words)
    assert not re.search(r"@ana|(?<!\\)<b>|\n# ", outside_code)
    assert (picture.count("```"), "<b>" in picture) == (1, False)


def test_a_comment_that_is_saved_in_the_vault_stays_out_of_its_graph(repo):
    repo.write(CHAIN).text("diff", "HEAD", "--output", "Review.md")
    assert "```mermaid\nflowchart" in repo.read("Review.md")
    assert repo.json("check")["summary"]["notes"] == len(VAULT | CHAIN)
