"""What one record's text makes of the others: web addresses, ticket numbers, titles and odd spaces."""

from pathlib import Path

import pytest
from records import record, sound_records
from repository import Repo, isolate_git

PATH = "docs/adr/0001-pots.md"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    isolate_git(monkeypatch, tmp_path)
    (tmp_path / "plot").mkdir()
    return Repo.new(tmp_path / "plot").write(sound_records("docs/adr/"))


def fallen(vault):
    return [row["file"] for row in vault.json("list")["notes"] if row["fallen"]]


@pytest.mark.parametrize(
    ("remote", "address", "is_ours"),
    [
        ("git@github.com:Us/garden.git", "https://github.com/us/garden/blob/main", True),
        ("https://github.com/us/garden/", "https://raw.githubusercontent.com/us/garden/main", True),
        ("https://gitlab.com/all/us/garden.git", "https://gitlab.com/all/us/garden/-/blob/main", True),
        ("git@github.com:us/garden.git", "https://github.com/them/garden/blob/main", False),
        ("git@github.com:us/garden.git", "https://github.com/them/plot/tree/main", False),
        ("git@github.com:us/garden.git", "https://github.com/us/orchard/blob/main", False),
        ("git@github.com:us/garden.git", "https://raw.githubusercontent.com/them/garden/main", False),
        ("git@github.com:us/garden.git", "https://gitlab.com/all/them/garden/-/blob/main", False),
        ("git@github.com:us/garden.git", "https://bitbucket.org/them/garden/src/main", False),
        ("git@github.com:us/garden.git", "https://them.github.io/garden", False),
        ("git@github.com:us/garden.git", "https://us.github.io/garden", True),
        ("git@github.com:us/us.github.io.git", "https://us.github.io", True),
        (None, "https://us.github.io/garden", True),
        (None, "https://github.com/us/plot/blob/main", True),
        (None, "https://github.com/them/garden/blob/main", False),
    ],
)
def test_an_address_in_another_repository_names_no_record(repo, remote, address, is_ours):
    if remote:
        repo.git("remote", "add", "origin", remote)
    for written in ("[Pots]({})", "<{}>", "[ADR-1][old]\n\n[old]: {}"):
        status = "Accepted. Supersedes " + written.format(f"{address}/{PATH}")
        repo.write({"docs/adr/0004-tap.md": record("tap", status)})
        assert fallen(repo) == [PATH] * is_ours, written


def test_stored_findings_do_not_outlive_a_change_of_remote(repo):
    status = f"Accepted. Supersedes https://github.com/us/garden/blob/main/{PATH}"
    repo.write({"docs/adr/0004-tap.md": record("tap", status)})
    assert "stale_status" not in repo.codes()
    repo.git("remote", "add", "upstream", "https://github.com/us/garden")
    assert "stale_status" in repo.codes()


@pytest.mark.parametrize(
    ("line", "is_missing"),
    [
        ("related: [ADR-1, ADR-2, 5450]", False),
        ("related: [ADR-1, 77]", False),
        ("amended_by: [64970]", False),
        ("related: [ADR-1, ADR-77]", True),
        ("related: [ADR-1, 0077]", True),
        ("amended_by: [77]", True),
    ],
)
def test_a_tickets_number_is_no_missing_record(vault, line, is_missing):
    vault.write(sound_records() | {"0004-tap.md": f"---\n{line}\n---\n{record('tap')}"})
    assert vault.codes() == ["missing_record"] * is_missing


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (record("Fit a tap") + "\n# Appendix\n\nPrices.\n", "Fit a tap"),
        (record("Watering options") + "\n# Appendix\n\nPrices.\n", "Watering options"),
        (record("Fit a tap").replace("## ", "# "), "Fit a tap"),
        (record("Summary\n\nA tap.").replace("## ", "# "), "0004-x"),
    ],
)
def test_a_second_level_1_heading_leaves_the_title(vault, text, title):
    row = vault.write(sound_records() | {"0004-x.md": text}).json("list")["notes"][-1]
    assert (row["title"], row["status"]) == (title, "accepted")


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u3000"])
def test_a_no_break_space_in_a_heading_reads_as_a_space(vault, space):
    text = record("tap", "- Superseded by ADR-1")
    clean = vault.write(sound_records() | {"0004-tap.md": text}).json("list")
    assert clean["notes"][-1]["fallen"]
    assert vault.write({"0004-tap.md": text.replace("# ", f"#{space}")}).json("list") == clean


def test_a_copy_of_the_words_of_0_2_0_opens_and_hides_no_newer_word(vault):
    words = (Path(__file__).parents[1] / "released/0.2.0/decision_records.yaml").read_text(encoding="utf-8")
    vault.write(sound_records() | {"dictionary/decision_records.yaml": words})
    assert fallen(vault.write({"0004-tap.md": record("tap", "Moot")})) == ["0004-tap.md"]
