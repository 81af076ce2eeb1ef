"""Markdown links that only Obsidian's rules resolve."""

import pytest
from records import record, sound_records

MOVED = 'On GitHub, "0001-pots.md" leads nowhere. A file of that name is at adr/archive/0001-pots.md.'


def reported(vault, *arguments):
    found = (f for f in vault.findings(*arguments) if f["code"] in ("missing_record", "broken_link"))
    return [(finding["code"], finding["evidence"]["file"]) for finding in found]


@pytest.fixture
def archived(repo):
    repo.write(sound_records("adr/") | {"adr/README.md": "- [one](0001-pots.md#context)\n"})
    repo.write({"adr/0001-pots.md": record("pots", "Superseded by [two](0002-hose.md)")})
    repo.commit({"adr/0002-hose.md": record("hose", "Accepted\n\nSupersedes [one](0001-pots.md)")})
    assert reported(repo) == []
    (repo.path / "adr/archive").mkdir()
    repo.git("mv", "adr/0001-pots.md", "adr/archive/")
    return repo


@pytest.mark.parametrize("others", [{}, {"mkdocs.yml": ""}])
def test_a_moved_record_fails_the_check_and_keeps_its_edges(archived, others):
    assert sorted(reported(archived.write(others))) == [
        ("broken_link", "adr/README.md"),
        ("missing_record", "adr/0002-hose.md"),
        ("missing_record", "adr/archive/0001-pots.md"),
    ]
    assert MOVED in [finding["message"] for finding in archived.findings()]
    assert archived.run("check", "--since", "HEAD", "--fail-on", "warning").code == 1
    (link,) = archived.json("links", "adr/0002-hose.md")["links"]
    assert (link["type"], link["target"]) == ("supersedes", "adr/archive/0001-pots.md")


@pytest.mark.parametrize("is_committed", [False, True])
def test_fix_mends_the_links_to_and_from_it(archived, is_committed):
    if is_committed:
        archived.commit()
    archived.text("fix", "--write")
    assert archived.read("adr/README.md") == "- [one](archive/0001-pots.md#context)\n"
    assert "[one](archive/0001-pots.md)" in archived.read("adr/0002-hose.md")
    assert "[two](../0002-hose.md)" in archived.read("adr/archive/0001-pots.md")
    assert reported(archived) == []


def test_a_namesake_that_was_never_moved_takes_unsafe(repo):
    repo.commit({".github/CODEOWNERS": "", "a.md": "[x](Hoe.md) ![y](hoe.png)", "shed/Hoe.md": "", "shed/hoe.png": "x"})
    assert "--unsafe" in repo.text("fix", "--write")
    assert repo.read("a.md") == "[x](Hoe.md) ![y](hoe.png)"
    repo.text("fix", "--write", "--unsafe")
    assert repo.read("a.md") == "[x](shed/Hoe.md) ![y](shed/hoe.png)"


def test_an_ignored_link_is_not_fixed(archived):
    text = "---\nmindnet_ignore: broken_link\n---\n[one](0001-pots.md)\n"
    archived.write({"adr/README.md": text}).text("fix", "--write")
    assert archived.read("adr/README.md") == text


@pytest.mark.parametrize(
    ("text", "others", "is_reported"),
    [
        ("[x](Hoe.md)", {".github/CODEOWNERS": ""}, True),
        ("[x](shed/hoe.md)", {".github/CODEOWNERS": ""}, True),
        ("[x](Hoe.md) [[Hoe]]", {".mindnet.yaml": "linkStyle: github"}, True),
        ("[x](Hoe.md)", {}, False),
        ("[x](Hoe.md) [[Hoe]]", {".github/CODEOWNERS": ""}, False),
        ("[x](Hoe) [y](shed/Hoe.md) [z](/docs/shed/Hoe.md)", {".github/CODEOWNERS": ""}, False),
        ("[x](Hoe.md)", {".github/CODEOWNERS": "", "quartz.config.ts": ""}, False),
        ("[x](Hoe.md)", {".github/CODEOWNERS": "", "docs/.obsidian/app.json": "{}"}, False),
        ("[x](Hoe.md)", {".github/CODEOWNERS": "", ".obsidian/app.json": "{}"}, False),
    ],
)
def test_other_notes_are_held_to_it_only_where_they_are_plainly_for_github(repo, text, others, is_reported):
    repo.write({"docs/a.md": text, "docs/shed/Hoe.md": ""} | others)
    assert reported(repo) == [("broken_link", "docs/a.md")] * is_reported
