"""Links that lead beyond the vault's files, and what is kept about them."""

import random
import shutil
import subprocess
import unicodedata

import pytest
from effort import effort
from support import Folder, note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root


@pytest.fixture
def repository(tmp_path):
    folder = Folder(tmp_path / "repository")
    subprocess.run(["git", "init", "-q"], cwd=folder.path, check=True)
    return folder


@pytest.fixture
def docs(repository):
    return Folder(repository.path / "docs")


def broken(vault):
    return [finding["message"] for finding in vault.findings() if finding["code"].startswith(("broken", "dangling"))]


@pytest.mark.parametrize(
    ("destination", "unlisted"),
    [
        ("../README.md#any", "../README.md"),
        ("/README.md", "../README.md"),
        ("..", ".."),
        ("/", ".."),
        ("../src/", "../src"),
        (".hidden/README.md", ".hidden/README.md"),
        ("node_modules/pad/index.js", "node_modules/pad/index.js"),
        ("pictures", "pictures"),
        ("../../../issues/new", "../../../issues/new"),
    ],
)
def test_what_exists_beyond_the_notes_is_no_note_and_no_finding(repository, docs, destination, unlisted):
    repository.write({"README.md": "", "src/main.c": ""})
    docs.write(dict.fromkeys(["README.md", ".hidden/README.md", "node_modules/pad/index.js", "pictures/p.png"], ""))
    docs.write({"a.md": f"based on:: [x]({destination})", "far/pictures.md": ""})
    (link,) = docs.json("links")["links"]
    assert (link["target"], link["unlisted"]) == (None, unlisted)
    assert "0 not found" in docs.text("links")
    assert broken(docs) == []


def test_a_link_that_says_who_someone_is_names_no_file(docs):
    docs.write({"a.md": "[Ann](@ann) [Bo](bo.b@example.org) [c](@ann2020.md) ![d](pot@2x.png) [[@bo2020]]"})
    assert [message.split('"')[1] for message in broken(docs)] == ["@ann2020.md", "pot@2x.png", "@bo2020"]


def test_what_is_missing_is_named_for_what_it_is(docs):
    docs.write({"a.md": "causes:: [a](../b.md) [b](beds/)\n\n[c](LICENCE) [d](c.md) [e](../../issues)", "b.md": ""})
    assert broken(docs) == [
        'There is no file "../b.md".',
        'There is no folder "beds/".',
        'There is no file or folder "LICENCE".',
        'There is no note "c.md".',
        'There is no file "../../issues".',
    ]
    assert docs.run("check").code == 0


def test_a_path_may_come_back_by_the_vaults_own_name(docs):
    docs.write({"sub/a.md": "[a](/docs/b.md) [b](../../docs/b.md) [c](/b.md) [d](../../other/b.md)", "b.md": ""})
    assert [link["target"] for link in docs.json("links")["links"]] == ["b.md", "b.md", "b.md", None]


def test_a_symbolic_link_within_the_vault_is_not_broken(vault):
    vault.write({"a.md": "[x](start.md)", "b.md": ""})
    (vault.path / "start.md").symlink_to("b.md")
    assert broken(vault) == []


def test_accents_may_be_stored_either_way(vault):
    decomposed = unicodedata.normalize("NFD", "Café")
    vault.write(
        {"a.md": f"[a](Café/) [b]({decomposed}/b.md#à-côté)", f"{decomposed}/b.md": "# A\u0300 co\u0302te\u0301"}
    )
    assert broken(vault) == []


def test_a_link_to_a_folder_is_a_backlink_and_an_edge_of_its_readme(vault):
    vault.write({"a.md": "causes:: [x](beds/)", "beds/sub/b.md": "causes:: [y](../)", "beds/README.md": ""})
    assert [link["file"] for link in vault.json("links", "beds/README.md", "--incoming")["links"]] == [
        "a.md",
        "beds/sub/b.md",
    ]
    assert len(vault.json("inspect-chains", "beds/README.md")["neighbors"]["incoming"]) == 2


def test_fixes_write_what_works_on_github(vault):
    vault.write({"beds/Top soil.md": note("risk", "## Water loss", aliases="Loam")})
    vault.write({"shed/a.md": "[a](Loam#water-los) [[Loam]](https://example.org)\n\ncauses:: [b](sub/New.md)\n"})
    vault.text("fix", "--unsafe", "--create-missing", "--write")
    assert vault.read("shed/a.md").startswith("[a](../beds/Top%20soil.md#water-loss) [[Loam]](https://example.org)\n")
    assert "shed/sub/New.md" in vault.contents()


def test_a_baseline_fits_in_either_style(vault):
    vault.write({"a.md": "[a](gone.png?raw=true)", ".mindnet.yaml": "linkStyle: obsidian"})
    vault.text("check", "--write-baseline")
    assert vault.write({".mindnet.yaml": "linkStyle: github"}).findings() == []


@pytest.mark.parametrize(("mark", "app"), [("logseq/config.edn", "Logseq"), ("dendron.yml", "Dendron")])
def test_the_folder_of_another_app_gets_a_notice(repository, docs, mark, app):
    docs.write({"pages/a.md": "", "other/config.edn": ""})
    assert docs.json("check")["notices"] == []
    docs.write({mark: ""})
    for folder in (repository, docs, Folder(docs.path / "pages")):
        (notice,) = folder.json("check")["notices"]
        assert app in notice


DESTINATIONS = [
    "../out.md",
    "/out.md",
    "../src",
    ".dot/x.md",
    "beds",
    "beds/",
    "..",
    ".",
    "/docs",
    "README.md",
    "b.md#a-b",
]
COMING_AND_GOING = ["out.md", "src/main.c", "docs/.dot/x.md", "docs/beds/p.png", "docs/beds/README.md"]
COMING_AND_GOING += ["docs/README.md", "docs/beds.md", "docs/out.md", "docs/b.md", "docs/sub/README.md"]


def said(snapshot):
    return [snapshot.findings([path]) for path in snapshot.vault.notes.included_paths], snapshot.graph.all_edges()


@pytest.mark.parametrize("seed", range(effort(1, 3)))
def test_the_engine_and_the_cache_follow_what_links_lead_to(repository, docs, seed):
    rng, root = random.Random(seed), Root(docs.path, "")
    for number, destination in enumerate(DESTINATIONS * 2):
        folder = "sub/" if number % 2 else ""
        docs.write(
            {f"{folder}n{number}.md": note("experience", f"{rng.choice(['causes::', 'See'])} [x]({destination})")}
        )
    docs.write({f"filler{number}.md": "" for number in range(20)})
    engine = Engine(open_snapshot(root, cache=False))
    for step in range(40):
        path = rng.choice(COMING_AND_GOING)
        if not (file := repository.path / path).exists():
            repository.write({path: note("insight", rng.choice(["## A b", "## C"]))})
        elif len(list(file.parent.iterdir())) == 1:
            shutil.rmtree(file.parent)
        else:
            file.unlink()
        # Nobody tells the engine of a file outside the vault.
        engine.update([path.removeprefix("docs/")] if path.startswith("docs/") else [])
        fresh, cached = open_snapshot(root, cache=False), open_snapshot(root)
        assert cached.findings() == fresh.findings(), (step, path)
        assert said(engine.snapshot) == said(cached) == said(fresh), (step, path)
