"""Links in trees that a site generator renders, and links that only a plugin or another app understands."""

import json
import random

import pytest
from effort import effort
from support import Folder, note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root


def targets(vault, path):
    return [link["target"] for link in vault.json("links", path)["links"]]


def lines_with_findings(vault):
    return [finding["evidence"]["line"] for finding in vault.findings() if "broken" in finding["code"]]


@pytest.mark.parametrize(
    "settings", ["mkdocs.yml", "docs/_config.yml", "docs/.vitepress/config.ts", "docusaurus.config.mjs", ".eleventy.js"]
)
def test_a_site_is_told_by_its_generators_settings(vault, settings):
    vault.write({"docs/a.md": "[x](/tags/soil/)\n[y](b.md#cafe-salt)\n", "docs/b.md": "## Café & salt {.wide}"})
    assert lines_with_findings(vault) == [1, 2]
    assert lines_with_findings(vault.write({settings: ""})) == []


def test_the_settings_may_lie_above_the_vault_but_not_beside_the_note(vault):
    docs = Folder(vault.path / "docs").write({"a.md": "[x](/tags/soil/)", "site/mkdocs.yml": ""})
    vault.write({".git/HEAD": ""})
    assert lines_with_findings(docs) == [1]
    vault.write({"mkdocs.yml": ""})
    assert lines_with_findings(docs) == []


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("/guide/soil", "site/src/guide/soil.md"),
        ("/guide/soil.html", "site/src/guide/soil.md"),
        ("/guide/soil.md", "site/src/guide/soil.md"),
        ("../soil/", "site/src/guide/soil.md"),
        ("{{site.baseurl}}/guide/soil/", "site/src/guide/soil.md"),
        ("/beds/", "site/src/beds/index.md"),
        ("/plot.png", "site/static/plot.png"),
        ("/ide/soil", None),
        ("/outside", None),
        ("/twin", None),
    ],
)
def test_an_address_leads_to_the_file_of_the_site_that_ends_like_it(vault, address, target):
    files = ["src/guide/soil.md", "src/beds/index.md", "static/plot.png", "hugo.toml", "x/twin.md", "y/twin.md"]
    vault.write({f"site/{file}": "" for file in files} | {"other/outside.md": ""})
    vault.write({"site/src/guide/a.md": f"[x]({address})"})
    assert targets(vault, "site/src/guide/a.md") == [target]
    assert lines_with_findings(vault) == []
    if target and target.endswith(".md"):
        assert len(vault.json("links", target, "--incoming")["links"]) == 1


def test_a_site_still_reports_files_edges_and_wikilinks(vault):
    text = "[a](gone.md)\n![b](../gone.png)\n[[Gone]]\n\n> [!edge] causes: [c](/gone)\n"
    assert lines_with_findings(vault.write({"mkdocs.yml": "", "a.md": text})) == [1, 2, 3]
    assert "dangling_target" in vault.codes()


@pytest.mark.parametrize("heading", ["{#lime}", "{ #lime }", "{: .wide #lime }", "{/* #lime */}"])
def test_a_heading_may_name_its_id(vault, heading):
    assert lines_with_findings(vault.write({"a.md": f"## Soil {heading}\n[x](#lime)\n[y](#wide)"})) == [3]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "count"),
    [
        ('???+ tip "See [b](b.md)"\n\n\t[b](b.md)\n', 2),
        ('=== "Tab"\n\n    !!! note\n        [b](b.md)\n\n    [b](b.md)\n', 2),
        ("!!! note\n\n    ```\n    [b](b.md)\n    ```\n\n        [b](b.md)\n", 0),
        ("- item\n\n    !!! note\n\n        [b](b.md)\n", 1),
        ("!!! note\n\nText\n\n    [b](b.md)\n", 0),
    ],
)
def test_the_body_of_an_admonition_is_markdown(vault, text, count, newline):
    assert targets(vault.write({"a.md": text.replace("\n", newline), "b.md": ""}), "a.md") == ["b.md"] * count


def test_admonitions_nested_past_the_limit_are_refused(vault):
    text = "".join(f"{'    ' * depth}!!! note\n" for depth in range(300))
    assert vault.write({"a.md": text}).codes() == ["unreadable_note"]


def test_only_the_shapes_of_a_drawing_go_unchecked(vault):
    links = ["Plot#^area=x", "Plot#frame=Pond", "Plot#^k3Zq", "Plot#Gone", "Text#^group=x"]
    vault.write({"Plot.md": "---\nexcalidraw-plugin: parsed\n---\n", "Text.md": ""})
    assert lines_with_findings(vault.write({"a.md": "\n".join(f"![[{link}]]" for link in links)})) == [4, 5]


@pytest.mark.parametrize(
    ("plugin", "settings", "reported"),
    [
        ("quickadd", {"templateFolderPath": "Forms/"}, ["Forms2/a.md", "More/a.md"]),
        ("quickadd", {"templateFolderPaths": ["Forms", "More", 3]}, ["Forms2/a.md"]),
        ("templater-obsidian", {"templates_folder": "/"}, ["Forms/a.md", "Forms2/a.md", "More/a.md"]),
    ],
)
def test_a_plugins_templates_are_excluded(vault, plugin, settings, reported):
    vault.write(dict.fromkeys(["Forms/a.md", "Forms2/a.md", "More/a.md"], "[[{{VALUE}}]]"))
    vault.write({f".obsidian/plugins/{plugin}/data.json": json.dumps(settings)})
    assert [finding["evidence"]["file"] for finding in vault.findings()] == reported


@pytest.mark.parametrize(
    ("folder", "sign", "app"),
    [
        ("plot", ".marksman.toml", "Marksman"),
        ("plot", "_Sidebar.md", "GitHub Wiki"),
        ("plot.wiki", "a.md", "GitHub Wiki"),
    ],
)
def test_a_wiki_or_a_marksman_workspace_gets_a_notice(tmp_path, folder, sign, app):
    vault = Folder(tmp_path / folder).write({"Home.md": "", sign: ""})
    (notice,) = vault.json("check")["notices"]
    assert f"written for {app}." in notice
    assert vault.write({".obsidian/app.json": "{}"}).json("check")["notices"] == []


def test_a_sidebar_without_a_home_page_is_no_wiki(vault):
    assert vault.write({"docs/_sidebar.md": "", "Home.md": ""}).json("check")["notices"] == []


COMING_AND_GOING = ["mkdocs.yml", "docs/.vitepress", "docs/sub/book.toml", ".github", "docs/src/beds/index.md"]
COMING_AND_GOING += ["docs/src/b.md", "docs/sub/b.md", "docs/public/p.png"]


@pytest.mark.parametrize("seed", range(effort(1, 2)))
def test_the_engine_and_the_cache_follow_a_site_that_comes_and_goes(vault, seed):
    rng, docs = random.Random(seed), Folder(vault.write({".git/HEAD": ""}).path / "docs")
    for number, address in enumerate(["/beds/", "/b", "/p.png", "b.md", "b.md#a-b", "/gone"] * 4):
        text = note("experience", f"{'causes::' if number > 11 else 'See'} [x]({address})")
        docs.write({f"{'sub/' if number // 6 % 2 else ''}n{number}.md": text})
    root = Root(docs.write({f"filler{number}.md": "" for number in range(30)}).path, "")
    engine = Engine(open_snapshot(root, cache=False))
    for step in range(30):
        path = rng.choice(COMING_AND_GOING)
        if (file := vault.path / path).exists():
            file.unlink()
        else:
            vault.write({path: note("insight", "## A & b")})
        engine.update([path.removeprefix("docs/")] if path.startswith("docs/") else [])
        said = [
            (snapshot.findings(), snapshot.graph.all_edges())
            for snapshot in (open_snapshot(root, cache=False), open_snapshot(root), engine.snapshot)
        ]
        assert said[0] == said[1] == said[2], (step, path)
