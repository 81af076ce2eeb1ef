import os
import re
import shutil
from collections import Counter

import pytest
from effort import effort
from random_vault import RandomVault, apply
from support import note, whole_chains

from mindnet.engine import snapshot_diff as module
from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.git_snapshots import committed, staged
from mindnet.engine.graph_diff import diff_graphs
from mindnet.engine.new_findings import RenameTies, new_findings
from mindnet.engine.snapshot_diff import diff_snapshots
from mindnet.index import parsing
from mindnet.sources.git.revisions import GitHistory
from mindnet.sources.vault_root import Root

STORY = "The cellar was flooded in March, after three days of rain, and the boxes got wet.\n"


def opened(vault, **options):
    return open_snapshot(Root(vault.path, ""), **options)


def at(repo, ref, today=None):
    history = GitHistory(repo.path)
    return committed(today or opened(repo), history, history.commit(ref), beside_disk=True)[0]


def since(repo, ref="HEAD"):
    today = opened(repo)
    return diff_snapshots(at(repo, ref, today), today)


def news(found):
    return [(sign, f.code, f.file) for sign, findings in (("+", found.raised), ("-", found.cleared)) for f in findings]


@pytest.fixture
def parsed(monkeypatch):
    contents, parse = [], parsing._parse
    monkeypatch.setattr(parsing, "_parse", lambda content: contents.append(content) or parse(content))
    return contents


@pytest.mark.parametrize("seed", range(effort(2, 12)))
def test_applying_it_to_the_old_findings_gives_the_new_ones(vault, seed):
    model = RandomVault(seed)
    engine = Engine(opened(vault.write(model.files())))
    findings, whole = Counter(engine.snapshot.findings().reported), whole_chains(engine.snapshot)
    for _ in range(25):
        apply(vault, changes := model.step())
        found = diff_snapshots(engine.snapshot, engine.update(changes))
        findings.subtract([*found.cleared, *(old for old, _ in found.restated)])
        findings.update([*found.raised, *(new for _, new in found.restated)])
        fresh = opened(vault, cache=False)
        assert findings == Counter(fresh.findings().reported)
        was, whole = {(name, found.names.new_name(node)): m for (name, node), m in whole.items()}, whole_chains(fresh)
        assert {m.identity for m in found.completed} == {whole[key].identity for key in whole.keys() - was.keys()}
        assert {m.identity for m in found.broken} == {was[key].identity for key in was.keys() - whole.keys()}


@pytest.mark.parametrize("seed", range(effort(2, 8)))
def test_a_ref_has_the_findings_of_its_checkout_and_a_difference_mirrors(repo, seed):
    model = RandomVault(seed)
    repo.write(model.files())
    expected = {}
    for _ in range(4):
        expected[repo.commit()] = opened(repo, cache=False).findings()
        for _ in range(4):
            apply(repo, model.step())
    for commit, findings in expected.items():
        assert at(repo, commit).findings() == findings
        there, back = diff_snapshots(at(repo, commit), opened(repo)), diff_snapshots(opened(repo), at(repo, commit))
        assert (there.raised, there.cleared) == (back.cleared, back.raised)
        assert (there.completed, there.broken) == (back.broken, back.completed)
        assert there.names.renamed == {old: new for new, old in back.names.renamed.items()}


@pytest.mark.parametrize("seed", [*range(effort(2, 10)), 28])
def test_renaming_notes_with_their_links_is_nothing_new(repo, seed):
    model = RandomVault(seed)
    for _ in range(10):
        model.random.choice([model.add_link, model.add_heading, model.set_status, model.add_text])()
    # A link into the wrong folder is broken, and with a new name would be another broken link.
    files = {path: re.sub(r"\[\[[a-z/]+/", "[[", text) for path, text in model.files().items()}
    # A story that all notes share would be no likeness.
    files = {path: text + STORY.replace(" ", f" w{number} ") for number, (path, text) in enumerate(files.items())}
    repo.commit(files | {".obsidian/app.json": "{}"})
    for path, text in files.items():
        (repo.path / path).unlink()
        for number in (3, 5, 7, 10):
            for end in (".", "]", "#"):
                path, text = (part.replace(f"N{number}{end}", f"A{99 - number}{end}") for part in (path, text))
        repo.write({path: text})
    before, after = at(repo, "HEAD"), opened(repo)
    found = diff_snapshots(before, after)
    assert len(found.names.renamed) == 4
    assert (
        new_findings(found, before, after)
        == RenameTies(before, after, found.names).without_those_cleared(found.cleared)
        == []
    )
    assert (found.completed, found.broken, *diff_graphs(before, after, found.names)) == ([], [], [], [], set())


@pytest.mark.parametrize("is_staged", [False, True])
@pytest.mark.parametrize("edit", ["", "One more line.\n"])
@pytest.mark.parametrize(("old", "new", "path"), [("a/Flood.md", "Deluge.md", "Deluge.md"), ("a", "b", "b/Flood.md")])
def test_a_renamed_note_or_folder_is_nothing_new(repo, old, new, path, edit, is_staged):
    repo.commit({"a/Flood.md": note("experience", f"{STORY}\ncauses:: [[Gone]]"), "a/Wet.md": note("insight")})
    repo.git("mv", old, new) if is_staged else repo.move(old, new)
    repo.write({path: repo.read(path) + edit})
    found = since(repo)
    assert news(found) == []
    assert ("a/Flood.md", path) in {(was.file, now.file) for was, now in found.restated}


def test_what_a_renamed_note_gains_is_new(repo):
    repo.commit({"Flood.md": f"{STORY}[[Gone]]"})
    repo.move("Flood.md", "Deluge.md")
    assert [f.about for f in since(repo.write({"Deluge.md": f"[[New]] {STORY}[[Gone]]"})).raised] == [
        ("Deluge.md", "new")
    ]


def test_another_note_of_the_same_kind_is_no_rename(repo):
    repo.commit({"Pump.md": note("decision", "Buy a pump.", status="accepted", tags="[house, cellar]")})
    (repo.path / "Pump.md").unlink()
    repo.write({"Roof.md": note("decision", "Mend it.", status="accepted", tags="[house, cellar]")})
    assert {(sign, file) for sign, _, file in news(since(repo))} == {("+", "Roof.md"), ("-", "Pump.md")}


def test_a_copy_is_new(repo):
    repo.commit({"Flood.md": "[[Gone]]"})
    assert news(since(repo.write({"Copy.md": "[[Gone]]"}))) == [("+", "broken_link", "Copy.md")]


def test_notes_with_one_text_keep_their_names_when_their_folder_is_renamed(repo):
    names = [f"{folder}/{name}.md" for folder in "xyz" for name in ("index", "stub")]
    repo.commit({f"old/{name}": "Stub" for name in names})
    repo.move("old", "new")
    assert since(repo).names.renamed == {f"old/{name}": f"new/{name}" for name in names}


def test_a_rename_is_followed_on_disk_where_the_old_text_is_gone(vault):
    engine = Engine(opened(vault.write({"a/Flood.md": "[[Gone]]", "a/Wet.md": "[[Lost]]"})))
    before = engine.snapshot
    before.findings()
    os.rename(vault.path / "a", vault.path / "b")
    os.rename(vault.path / "b/Wet.md", vault.path / "b/Damp.md")
    vault.write({"b/Flood.md": "Edited [[Gone]]"})
    assert news(diff_snapshots(before, engine.update())) == []


SECTIONS = "## One\n> [!section] insight\n\n{}\n\n## {}\n> [!section] insight\n\n{}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"a.md": "[[Gone]]"}, {"a.md": "Above.\n\nSee [[Gone]]"}),
        ({"a.md": SECTIONS.format("[[Gone]]", "Two", "")}, {"a.md": SECTIONS.format("", "Two", "[[Gone]]")}),
        ({"a.md": SECTIONS.format("", "Two", "")}, {"a.md": SECTIONS.format("", "Second", "")}),
        ({"a.md": "[[x]]", "b/x.md": "", "c/x.md": ""}, {"d/x.md": "One more rival"}),
        ({"a.md": "causes:: [[Storms]]"}, {"Storm.md": "A guess for the message"}),
        ({"a.md": "[[Gone]]"}, {".mindnet.yaml": "severities: {broken_link: warning}"}),
    ],
)
def test_a_finding_with_another_place_or_wording_is_only_restated(repo, old, new):
    repo.commit(old)
    found = since(repo.write(new))
    assert news(found) == []
    assert found.restated


def test_a_duplicate_id_stays_one_when_its_holders_sort_the_other_way(repo):
    repo.commit({"a.md": "---\nid: 1\n---\nA", "b.md": "---\nid: 1\n---\nB"})
    repo.move("a.md", "c.md")
    assert news(since(repo)) == []


def test_of_two_equal_findings_the_one_on_the_new_line_is_new(repo):
    repo.commit({"a.md": "Old [[Gone]]\n"})
    assert [found.line for found in since(repo.write({"a.md": "New [[Gone]]\nOld [[Gone]]\n"})).raised] == [1]


def test_only_what_a_change_touched_is_gathered(vault, monkeypatch):
    engine = Engine(opened(vault.write({f"{number}.md": note("insight", "[[Gone]]") for number in range(40)})))
    engine.snapshot.findings()
    gathered, gather = [], module.merge_findings
    monkeypatch.setattr(
        module, "merge_findings", lambda notes, *a, **k: gathered.extend(notes) or gather(notes, *a, **k)
    )
    found = diff_snapshots(engine.snapshot, engine.edit({"7.md": note("insight").encode()}))
    assert (news(found), gathered) == ([("-", "broken_link", "7.md")], ["7.md", "7.md"])


@pytest.mark.parametrize(("stored", "autocrlf"), [("\n", "false"), ("\n", "true"), ("\r\n", "false")])
def test_a_ref_parses_only_what_differs(repo, parsed, stored, autocrlf):
    repo.commit({f"{number}.md": f"Note {number}{stored}" for number in range(20)})
    clone = repo.clone("clone", "--config", f"core.autocrlf={autocrlf}")
    assert clone.read("1.md").endswith("\r\n") == (autocrlf == "true" or stored == "\r\n")
    opened(clone.write({"7.md": "[[Gone]]"}))
    parsed.clear()
    assert news(since(clone)) == [("+", "broken_link", "7.md")]
    assert parsed == [f"Note 7{stored}".encode()]


def test_reading_git_leaves_the_cache_as_the_work_tree_has_it(repo, tmp_path, cache_folder):
    repo.commit({"a.md": "[[Old]]", "b.md": "B", ".mindnet.yaml": "exclude: [b.md]"})
    repo.write({"a.md": "[[Staged]]"}).git("add", "a.md")
    today = opened(repo.write({"a.md": "[[New]]", ".mindnet.yaml": ""}))
    today.findings()
    cache = shutil.copytree(cache_folder, tmp_path / "copy")
    for snapshot, name in ((at(repo, "HEAD", today), "old"), (staged(today, GitHistory(repo.path)), "staged")):
        assert [found.about for found in snapshot.findings().reported] == [("a.md", name)]
    files = [file for file in cache.iterdir() if not file.name.endswith("-shm")]
    assert files
    assert all(file.read_bytes() == (cache_folder / file.name).read_bytes() for file in files)
