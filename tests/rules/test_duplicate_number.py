"""Records that share a number, and the notes that only seem to."""

import pytest
from records import record, sound_records

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root

TWIN = {"adr/0002-can.md": record("Can")}
SUCCESSOR = {"adr/0004-tap.md": record("Tap", "Accepted. Supersedes ADR-2")}
SKETCH = "# More\n\nSome details.\n"


@pytest.fixture
def log(vault):
    return vault.write(sound_records("adr/"))


def duplicates(vault, *arguments):
    return [found["message"] for found in vault.findings(*arguments) if found["code"] == "duplicate_number"]


def test_one_warning_names_the_records_and_the_unclear_references(log):
    log.write(TWIN | SUCCESSOR | {"adr/0005-rota.md": record("Rota", "Accepted. Requires [it](0002-can.md)")})
    assert duplicates(log) == [
        "adr/0002-can.md and adr/0002-hose.md have the same number, 0002. So it is unclear which is meant by "
        '"ADR-2" (adr/0004-tap.md:5), which makes no edge. Give one of them a free number.'
    ]
    assert (log.run("check").code, log.run("check", "--fail-on", "warning").code) == (0, 1)


def test_either_record_shows_it_and_either_can_ignore_it(log):
    log.write(TWIN)
    for path in ("adr/0002-can.md", "adr/0002-hose.md"):
        assert [found["evidence"]["file"] for found in log.findings(path)] == [path]
    log.write({"adr/0002-hose.md": "<!-- mindnet: ignore duplicate_number -->\n" + record("Hose")})
    assert log.findings() == []


@pytest.mark.parametrize(
    "name",
    [
        "2-can.md",
        "ADR-002-can.md",
        "0002-can/README.md",
        "0002-require-code-review.md",
        "0002-review-every-bill.md",
        "0002-just-do-it.md",
        "0002-hose copy.md",
    ],
)
def test_a_duplicate(log, name):
    assert len(duplicates(log.write({f"adr/{name}": record("Can")}))) == 1


def test_folders_with_one_sequence_can_clash(vault):
    names = ["net/0001-a", "net/0003-b", "net/0005-c", "data/0002-d", "data/0004-e", "data/0005-f"]
    (message,) = duplicates(vault.write({f"adr/{name}.md": record("X") for name in names}))
    assert message.startswith("adr/data/0005-f.md and adr/net/0005-c.md have")


@pytest.mark.parametrize(
    "names",
    [
        ["0002a-can.md", "0002b-tin.md"],
        ["0002-1-can.md", "0002-2-tin.md"],
        ["RFC-0002-can.md"],
        ["0000-can.md", "0000-tin.md"],
        ["2024-01-05-can.md", "2024-01-05-tin.md"],
        ["2024-can.md", "2024-tin.md", "202401-can.md", "202401-tin.md", "240105-can.md", "240105-tin.md"],
        ["ADR-2024-001-can.md", "ADR-2024-002-tin.md"],
        ["net/0001-can.md", "net/0002-tin.md", "data/0001-can.md", "data/0002-jug.md"],
    ],
    ids=lambda names: names[0],
)
def test_no_duplicates(log, names):
    log.write({f"adr/{name}": record("Can") for name in names})
    assert duplicates(log) == []
    assert len(log.json("list")["notes"]) == 3 + len(names)


@pytest.mark.parametrize(
    ("name", "text", "is_record"),
    [
        ("0002-implementation-spec.md", record("More"), True),
        ("0002-hose-implementation-spec.md", record("More"), True),
        ("0002-hose-appendix.md", SKETCH, True),
        ("0002-appendix-a.md", SKETCH, True),
        ("0002-hose.de.md", record("Schlauch"), True),
        ("0002-hose-it.md", record("Tubo"), True),
        ("0002-hose.zh-CN.md", record("软管"), True),
        ("0002-tuyau.fr.md", record("Tuyau"), True),
        ("0002-hose-review.md", record("More"), False),
        ("0002-security-review.md", SKETCH, False),
        ("DESIGN-REVIEW-ADR-0002-hose.md", record("More"), False),
        ("reviews/0002-hose.md", record("More"), False),
    ],
    ids=lambda value: str(value)[:34],
)
def test_a_companion_leaves_the_number_to_its_record(log, name, text, is_record):
    log.write(SUCCESSOR | {f"adr/{name}": text})
    assert [(found["code"], found["evidence"]["file"]) for found in log.findings()] == [
        ("stale_status", "adr/0002-hose.md")
    ]
    assert log.json("doctor")["collections"][0]["records"] == 4 + is_record


def test_where_every_name_has_a_language(vault):
    vault.write({f"adr/0001-pots.{language}.md": record("Pots") for language in ("de", "en")})
    assert duplicates(vault) == []
    (message,) = duplicates(vault.write({"adr/0001-tins.en.md": record("Tins")}))
    assert message.startswith("adr/0001-pots.en.md and adr/0001-tins.en.md have")


def test_an_excluded_record_is_no_duplicate(log):
    assert duplicates(log.write(TWIN | {".mindnet.yaml": "exclude: [adr/0002-can.md]"})) == []


def test_an_edit_of_a_third_record_renews_the_message(log):
    log.write(TWIN | {"adr/0004-tap.md": record("Tap")})
    engine = Engine(open_snapshot(Root(log.path, "")))
    assert "unclear" not in engine.snapshot.findings().reported[0].message
    log.write(SUCCESSOR)
    assert "adr/0004-tap.md:5" in engine.update(SUCCESSOR.keys()).findings().reported[0].message


@pytest.mark.parametrize("by_baseline", [False, True])
def test_only_one_more_holder_or_referring_record_is_new(repo, by_baseline):
    repo.commit(sound_records("adr/") | TWIN | {"adr/0002-jug.md": record("Jug")})
    arguments = () if by_baseline else ("--since", "HEAD")
    if by_baseline:
        repo.run("check", "--write-baseline")
    assert duplicates(repo, *arguments) == []
    repo.move("adr/0002-can.md", "adr/0009-can.md")
    assert duplicates(repo, *arguments) == []
    assert len(duplicates(repo.write(SUCCESSOR), *arguments)) == 1
    repo.move("adr/0004-tap.md", "adr/0002-tap.md")
    assert len(duplicates(repo.write({"adr/0002-tap.md": record("Tap")}), *arguments)) == 1


def test_a_renamed_duplicate_is_not_new(repo):
    repo.commit(sound_records("adr/") | TWIN)
    repo.move("adr/0002-can.md", "adr/0002-watering-can.md")
    assert duplicates(repo, "--since", "HEAD") == []


def test_an_id_is_a_duplicate_only_within_one_collection(vault):
    text = f"---\nid: 0001\n---\n{record('Pots')}"
    assert vault.write({"adr/0001-pots.md": text, "rfc/0001-pots.md": text}).codes() == []
    assert vault.write({"rfc/0002-tins.md": text}).codes() == ["duplicate_id"]
