"""The real watcher beside real edits: a listener ends up with the findings of a fresh `check`."""

import shutil
import signal
from contextlib import contextmanager

import pytest
from random_vault import TEMPLATES, RandomVault, apply
from support import Folder, note
from watchers import lineless, standing, told


def assert_up_to_date(watcher, *arguments):
    news = watcher.news()
    findings = watcher.folder.findings("--no-cache", *arguments)
    assert lineless(standing(watcher.out.items).values()) == lineless(findings)
    return news


@contextmanager
def frozen(watcher):
    """So that a busy machine cannot stretch one change into two."""
    watcher.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        watcher.process.send_signal(signal.SIGCONT)


def test_a_burst_of_1000_saves(vault, watch):
    model = RandomVault(1)
    watcher, saves = watch(vault.write(model.files()), "--replay"), 0
    while saves < 1000:
        apply(vault, changes := model.step())
        saves += len(changes)
    assert assert_up_to_date(watcher)


@pytest.mark.parametrize("flags", [[], ["--poll"]], ids=["native", "polling"])
def test_saves_by_rename_give_the_net_change(vault, watch, flags):
    vault.write({"A.md": "[[B]] [[Old]]", "B.md": "[[A]] [[Kept]]"})
    watcher = watch(vault, "--replay", *flags)
    watcher.out.first(lambda event: "Kept" in event["body"].get("message", ""))
    with frozen(watcher):
        vault.write({"A.md.tmp": "[[B]] [[New]]"})
        (vault.path / "A.md.tmp").replace(vault.path / "A.md")
        # As Vim does it.
        (vault.path / "B.md").rename(vault.path / "B.md~")
        vault.write({"B.md": "First.\n\n[[A]] [[Kept]]"})
        (vault.path / "B.md~").unlink()
    assert told(assert_up_to_date(watcher)[2:]) == [
        ("Finding/Cleared", "broken_link"),
        ("Finding/Raised", "broken_link"),
    ]


def test_a_renamed_folder_raises_nothing_new_and_is_still_watched(demo, watch):
    watcher = watch(demo, "--replay")
    watcher.news()
    (demo.path / "Decisions").rename(demo.path / "Rulings")
    news = assert_up_to_date(watcher)
    assert news
    assert all({"replaces", "replacedBy"} & event["frame"].keys() for event in news)
    demo.write({"Rulings/Bake to order.md": demo.read("Rulings/Bake to order.md") + "\n[[Nowhere]]\n"})
    assert told(assert_up_to_date(watcher)) == [("Finding/Raised", "broken_link")]


def test_a_git_checkout(repo, watch):
    model = RandomVault(2)
    watcher = watch(repo.write(model.files()), "--replay")
    repo.commit()
    repo.git("checkout", "-b", "other")
    for _ in range(40):
        apply(repo, model.step())
    assert_up_to_date(watcher)
    repo.commit()
    repo.git("checkout", "main")
    assert assert_up_to_date(watcher)
    with frozen(watcher):
        repo.git("checkout", "other")
        repo.git("checkout", "main")
    assert watcher.news() == []


def test_a_large_folder_is_copied_in(vault, watch, tmp_path):
    notes = {f"{n % 60}/{n % 7}/Note {n}.md": f"[[Note {n + 1}]] [[Note {n * 2}]]" for n in range(1000)}
    elsewhere = Folder(tmp_path / "elsewhere").write(notes)
    watcher = watch(vault.write({"Index.md": "[[Note 5]]"}), "--replay")
    shutil.copytree(elsewhere.path, vault.path / "Imported")
    assert_up_to_date(watcher)
    assert len(standing(watcher.out.items)) == 501


def test_more_changes_than_the_system_can_report(vault, watch):
    watcher = watch(vault.write({"A.md": "", "B.md": "", "Late.md": ""}))
    with frozen(watcher):
        # Linux keeps 16,384 events, and merges only those that follow their like.
        for number in range(20_000):
            (vault.path / "AB"[number % 2]).with_suffix(".md").touch()
        vault.write({"Late.md": "[[Nowhere]]"})
    watcher.out.first(lambda event: "Nowhere" in event["body"].get("message", ""))


def test_a_dictionary_that_is_broken_and_then_mended(vault, watch):
    file = "dictionary/chain_templates.yaml"
    watcher = watch(vault.write({file: TEMPLATES, "Do.md": note("decision")}), "--replay")
    assert_up_to_date(watcher)
    vault.write({file: "templates: ["})
    assert watcher.news() == []
    vault.write({"Also.md": note("decision")})
    assert {event["body"].get("templateName") for event in watcher.news()} - {None} == {"reasoned"}
    vault.write({file: TEMPLATES.replace("reasoned", "mended")})
    assert_up_to_date(watcher)
    assert watcher.stop() == 0
    problem, *others = [line for line in watcher.err.items if "Notice" not in line]
    assert problem.startswith(f"mindnet: {file}:1:")
    assert others == [
        "Watching goes on with the last good settings and dictionary.\n",
        "mindnet: The settings and dictionary can be read again.\n",
    ]


def test_a_dictionary_outside_the_vault(vault, watch, tmp_path):
    outside = Folder(tmp_path / "outside").write({"chain_templates.yaml": TEMPLATES})
    watcher = watch(vault.write({"Do.md": note("decision")}), "--dictionary", outside.path)
    outside.write({"chain_templates.yaml": TEMPLATES.replace("reasoned", "changed")})
    watcher.out.first(lambda event: event["body"].get("templateName") == "changed")


def test_the_options_of_check_apply(demo, watch):
    demo.write({"Accepted.md": "[[Nowhere]]"}).text("check", "--write-baseline")
    flags = ["--profile", "decisioning", "--ignore", "missing_link", "--include-candidates", "--no-baseline"]
    assert assert_up_to_date(watch(demo, "--replay", *flags), *flags)
