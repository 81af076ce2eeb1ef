"""No limit on what a report names may decide which findings there are, or which commit is blamed for one."""

import pytest
from records import record
from support import note


def premise(status="accepted"):
    return note("insight", "supports:: [[Meeting]]", status=status)


def new_since_head(repo):
    return [(found["evidence"]["file"], found["premise"]["node"]) for found in repo.findings("--since", "HEAD", *ONLY)]


ONLY = ("--select", "fallen_premise,disputed_premise")


@pytest.mark.parametrize("doubted", [premise("rejected"), premise() + "contradicts:: [[Trial]]\n"])
def test_a_sixth_premise_beyond_a_busy_meeting_is_new_when_it_falls_and_not_later(repo, doubted):
    files = {f"P{n:02}.md": doubted if n < 5 else premise() for n in range(40)}
    files |= dict.fromkeys(["X.md", "Y.md"], note("decision", "supported by:: [[Meeting]]"))
    files |= {"Meeting.md": note("meeting"), "Trial.md": note("experiment")}
    repo.commit(files | {".mindnet.yaml": "transitTypes: [meeting]"})
    assert new_since_head(repo.write({"P39.md": doubted})) == [("X.md", "P39.md"), ("Y.md", "P39.md")]
    repo.commit()
    assert new_since_head(repo.write({"P00.md": premise()})) == []


def test_each_of_many_last_successors_may_cite_the_first_record(vault):
    files = {
        "0001-can.md": record("Can", "Superseded"),
        "0002-hose.md": record("Hose", "Superseded\n\nSupersedes ADR-1"),
    }
    citing = "It began with [a can](0001-can.md)."
    files |= {f"000{n}-tap.md": record("Tap", "Accepted\n\nSupersedes ADR-2", citing) for n in range(3, 10)}
    files["0010-shed.md"] = record("Shed", context=citing)
    assert [found["evidence"]["file"] for found in vault.write(files).findings("--select", "cites_fallen")] == [
        "0010-shed.md"
    ]
