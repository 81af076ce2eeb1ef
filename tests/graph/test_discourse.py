import json
import random
import subprocess

import pytest
from effort import effort

from mindnet.analysis.traversal import Traversal
from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root

PLUGIN = ".obsidian/plugins/discourse-graphs/data.json"
PASSWORD = "hunter2-0f3a9c"


def settings(**changed):
    types = [{"id": name.lower(), "name": name} for name in ("Evidence", "Claim", "Question")]
    labels = [{"id": label, "label": label} for label in ("supports", "opposes", "addresses")]
    return json.dumps({"spacePassword": PASSWORD, "nodeTypes": types, "relationTypes": labels} | changed, indent=2)


def node(node_type, node_id, more=""):
    return f"---\nnodeTypeId: {node_type}\nnodeInstanceId: {node_id}\n{more}---\n"


def relations(*stated, **more):
    """The first stands on line 3, and each takes five lines."""
    entries = [dict(zip(("source", "type", "destination"), text.split(), strict=True)) | more for text in stated]
    return json.dumps({"relations": {f"k{number}": entry for number, entry in enumerate(entries)}}, indent=2)


@pytest.fixture
def lab(vault):
    notes = {"Counts.md": node("evidence", "e"), "Fewer.md": node("claim", "c"), "Bare.md": node("claim", "b")}
    return vault.write(notes | {PLUGIN: settings(), "relations.json": relations("gone supports b", "e supports c")})


def of_code(vault, code, *arguments):
    return [finding for finding in vault.findings(*arguments) if finding["code"] == code]


def test_every_command_sees_the_edge_at_its_line(lab):
    (exported,) = lab.json("export")["edges"]
    (inspected,) = lab.json("inspect-chains", "Fewer")["neighbors"]["incoming"]
    graph = open_snapshot(Root(lab.path, "")).graph
    (support,) = Traversal(graph).dependants(graph.node("Counts.md"))
    (link,) = lab.json("links", "Fewer", "--incoming")["links"]
    assert (exported["from"], exported["type"], exported["to"]) == ("Counts.md", "supports", "Fewer.md")
    assert (link["source"], link["type"], link["dialect"]) == ("Counts.md", "supports", "discourse")
    assert lab.json("links")["links"] == [link]
    for place in (exported["evidence"][0], inspected["evidence"][0], support.place._asdict(), link):
        assert (place["file"], place["line"]) == ("relations.json", 8)
    assert [finding["evidence"]["file"] for finding in of_code(lab, "ungrounded")] == ["Bare.md"]


def test_a_node_has_the_usual_type_and_its_own_unless_a_setting_says_otherwise(lab):
    def types():
        return next(found["types"] for found in lab.json("export")["nodes"] if found["file"] == "Counts.md")

    assert types() == ["observation", "evidence"]
    lab.write({".mindnet.yaml": "nodeTypes: {source: {types: [evidence]}}"})
    assert types() == ["source", "evidence"]


@pytest.mark.parametrize(
    ("code", "stated"),
    [("circular_reasoning", ("c supports b", "b supports c")), ("contradiction", ("c supports b", "c opposes b"))],
)
def test_a_finding_about_relations_stands_at_a_note_and_can_be_ignored_there(lab, code, stated):
    lab.write({"relations.json": relations(*stated)})
    (finding,) = of_code(lab, code, "Fewer.md")
    assert finding["evidence"]["file"] == "Fewer.md"
    for name in ("text", "concise", "sarif", "github", "gitlab"):
        assert code in lab.text("check", "--format", name)
    assert code in lab.text("inspect-chains", "Fewer")
    lab.write({"Fewer.md": node("claim", "c", f"mindnet_ignore: {code}\n")})
    assert of_code(lab, code) == of_code(lab, "unused_ignore") == []


def test_a_premise_that_falls_names_the_relation(lab):
    lab.write({"Counts.md": node("evidence", "e", "status: retracted\n")})
    (finding,) = of_code(lab, "fallen_premise")
    assert finding["evidence"]["file"] == "Fewer.md"
    assert "relations.json:8" in finding["message"]


def test_an_id_that_many_notes_hold_is_one_finding(lab):
    lab.write({f"Copy {number}.md": node("claim", "c") for number in range(12)})
    (finding,) = of_code(lab, "duplicate_id")
    assert "the 1 relation" in finding["message"]
    assert [found["evidence"]["file"] for found in of_code(lab, "duplicate_id", "Fewer.md")] == ["Fewer.md"]
    assert "Other notes have its nodeInstanceId" in of_code(lab, "ungrounded", "Fewer.md")[0]["message"]
    assert "several notes hold: 1" in lab.text("doctor")


def test_a_relation_that_is_not_yet_accepted_is_a_candidate(lab):
    lab.write({"relations.json": relations("e supports c", tentative=False)})
    assert lab.json("export")["edges"] == []
    assert len(lab.json("export", "--include-candidates")["edges"]) == 1


def test_advice_says_that_the_plugin_will_not_see_a_line(lab):
    lab.write({"Bare.md": node("claim", "b") + "See [[Counts]]."})
    assert "plugin" in of_code(lab, "ungrounded")[0]["message"]
    assert (
        "plugin"
        in next(f for f in lab.json("inspect-chains", "Bare")["findings"] if f["code"] == "missing_edges")["message"]
    )
    lab.write({"Why.md": node("question", "q") + "See [[Fewer]]."})
    repairs = [repair for gap in lab.json("gaps", "--all")["gaps"] for repair in gap["repairs"]]
    assert repairs
    assert all("plugin" in repair["reason"] for repair in repairs)


def test_doctor_says_what_it_recognised(lab):
    assert "Discourse Graphs plugin, with 2 relations\n  Read as edges: 1\n" in lab.text("doctor")
    (lab.path / PLUGIN).unlink()
    assert "data.json is not here" in lab.text("doctor")


def test_a_file_of_that_name_means_nothing_without_the_plugin(vault):
    vault.write({"relations.json": "[broken", ".obsidian/app.json": "{}", "a.md": ""})
    assert vault.json("check")["notices"] == []
    assert "Discourse" not in vault.text("doctor")


def test_files_may_be_saved_with_a_mark_and_other_line_ends(lab):
    clean = lab.json("export")
    lab.write({name: "\ufeff" + lab.read(name).replace("\n", "\r\n") for name in (PLUGIN, "relations.json")})
    assert lab.json("export") == clean


BROKEN = [
    (PLUGIN, settings()[:30], ":2: broken JSON"),
    (PLUGIN, settings().replace('",', '"', 1), ":3: broken JSON"),
    (PLUGIN, json.dumps([PASSWORD]), "a JSON object"),
    (PLUGIN, settings(nodeTypes=PASSWORD), "nodeTypes must be a list"),
    (PLUGIN, settings(relationTypes=[PASSWORD]), "each item of relationTypes"),
    (PLUGIN, settings().encode().replace(b'9c"', b'9c\xff"'), "not valid UTF-8"),
    (PLUGIN, "[" * 100_000, "too deep"),
    ("relations.json", "", "broken JSON"),
    ("relations.json", '{"relations": []}', 'must have "relations"'),
    ("relations.json", '{"relations": {\n"a": {"type": []}, "b": 1}}', ":2: skipped 2 relations"),
]


@pytest.mark.parametrize(("file", "content", "cause"), BROKEN, ids=[cause for _, _, cause in BROKEN])
def test_a_malformed_file_is_named_and_the_rest_is_checked(lab, file, content, cause):
    report = lab.write({file: content, "Other.md": "[[Nowhere]]"}).json("check")
    (notice,) = report["notices"]
    assert notice.startswith(file)
    assert cause in notice
    assert "broken_link" in [finding["code"] for finding in report["findings"]]
    assert PASSWORD[:7] not in json.dumps(report)


def test_the_password_is_in_no_output_and_not_in_the_cache(lab, cache_folder):
    commands = ["check", "check --format json", "doctor", "config", "links", "export", "gaps", "inspect-chains Fewer"]
    said = "".join(lab.text(*command.split()) for command in commands)
    stored = b"".join(file.read_bytes() for file in cache_folder.iterdir())
    assert "Fewer" in said
    assert b"findings" in stored
    assert PASSWORD not in said
    assert PASSWORD.encode() not in stored


def test_a_relation_that_went_is_new_since_the_commit(lab):
    for command in ("init -q", "add -A", "-c user.name=A -c user.email=a@example.org commit -qm start"):
        subprocess.run(["git", *command.split()], cwd=lab.path, check=True)
    assert lab.findings("--since", "HEAD") == []
    lab.write({"relations.json": relations()})
    assert [finding["evidence"]["file"] for finding in of_code(lab, "ungrounded", "--since", "HEAD")] == ["Fewer.md"]


def test_a_file_that_is_broken_for_a_while_changes_no_finding(lab):
    good, engine = lab.read("relations.json"), Engine(open_snapshot(Root(lab.path, "")))
    before = engine.snapshot.findings()
    lab.write({"relations.json": "<<<<<<< HEAD"})
    assert engine.update(["relations.json"]).findings() == before != open_snapshot(Root(lab.path, "")).findings()
    assert "relations.json:1: broken JSON" in str(engine.problem)
    for command in ("init -q", "add -A", "-c user.name=A -c user.email=a@example.org commit -qm start"):
        subprocess.run(["git", *command.split()], cwd=lab.path, check=True)
    report = lab.write({"relations.json": good}).json("check", "--since", "HEAD")
    assert report["findings"] == []
    assert "relations.json:1: broken JSON" in report["notices"][0]


def test_nodes_without_the_plugins_settings_get_a_notice(lab):
    (lab.path / PLUGIN).unlink()
    (notice,) = lab.json("check")["notices"]
    assert "data.json is not here" in notice


def said(snapshot):
    graph, paths = snapshot.graph, snapshot.vault.notes.included_paths
    at_each = [(snapshot.findings([path]), graph.edges_at(path)) for path in paths]
    return snapshot.findings(), at_each, snapshot.vault.notices


@pytest.mark.parametrize("seed", range(effort(1, 3)))
def test_the_engine_and_the_cache_follow_the_plugins_files_and_the_ids(lab, seed):
    rng, root, ids = random.Random(seed), Root(lab.path, ""), "abcdefghij"

    def some_relations():
        labels = ["supports", "supports", "opposes", "addresses"]
        return relations(*(f"{rng.choice(ids)} {rng.choice(labels)} {rng.choice(ids)}" for _ in range(12)))

    def some_node(own_id):
        status = rng.choice(["", "", "", "status: refuted\n", "status: template\n"])
        return node(
            rng.choice(["claim", "claim", "evidence", "question"]), rng.choice([own_id] * 3 + [rng.choice(ids)]), status
        )

    lab.write({f"{name}.md": some_node(name) for name in ids} | {"relations.json": some_relations()})
    engine = Engine(open_snapshot(root, cache=False))
    for step in range(40):
        name = rng.choice(ids)
        path, text = rng.choice(
            [
                *[(f"{name}.md", some_node(name))] * 6,
                ("relations.json", rng.choice([some_relations()] * 4 + ["{"])),
                (PLUGIN, rng.choice([settings(), settings(), settings(nodeTypes=[])])),
            ]
        )
        lab.write({path: text})
        fresh = said(open_snapshot(root, cache=False))
        kept = engine.update([path])
        assert bool(engine.problem) == (lab.read("relations.json") == "{")
        assert engine.problem or said(kept) == fresh, f"the engine, at step {step}"
        assert said(open_snapshot(root)) == fresh, f"the cache, at step {step}"
