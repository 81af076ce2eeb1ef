"""The Python API says what the commands say."""

from datetime import date, datetime
from pathlib import Path

import networkx
import pytest
from records import sound_records
from support import note

import mindnet


def test_the_api_gives_the_commands_report(demo):
    names = "ChangeReport CheckReport GapsReport ImpactReport MindnetError Report ShowReport Vault"
    assert mindnet.__all__ == [*names.split(), "__version__", "open_vault"]
    assert demo.text("--version") == f"mindnet {mindnet.__version__}\n"
    arguments = ("inspect-chains", "Bake to order", "--section", "3", "--profile", "decisioning")
    with mindnet.open_vault(demo.path) as vault:
        report = vault.inspect("Bake to order", section=3, profile="decisioning")
        with pytest.raises(mindnet.MindnetError, match="no note"):
            vault.inspect("Nothing like it")
    assert not report.whole
    assert report.to_dict() == demo.json(*arguments)
    assert report.render() == demo.text(*arguments)


def test_graphml_and_the_api_hold_the_same_graph(demo):
    exported = networkx.parse_graphml(demo.text("export", "--format", "graphml"), force_multigraph=True)
    exported = networkx.relabel_nodes(exported, dict(exported.nodes(data="node")))
    with mindnet.open_vault(demo.path) as vault:
        graph = vault.graph()
    assert dict(exported.nodes(data="type")) == dict(graph.nodes(data="type"))
    assert sorted(exported.edges(data="type")) == sorted(graph.edges(keys=True))
    assert graph.has_edge("Insights/Demand is unguessable.md", "Decisions/Bake to order.md", "resulted_in")


@pytest.fixture
def flawed(demo):
    """The demo, with something for each option to change."""
    loose = note("decision", "[[Gone]]\n## Candidates\ncaused_by:: [[Demand is unguessable]]", due="2020-01-01")
    return demo.write({"Loose/Hire.md": loose})


SHARED = [
    (["Loose"], {"paths": "Loose"}),
    (["Loose", "Decisions"], {"paths": [Path("Loose"), "Decisions"]}),
    (["--profile", "decisioning"], {"profile": "decisioning"}),
    (["--include-candidates"], {"include_candidates": True}),
    (["--where", "due < today", "--today", "2021-01-01"], {"where": "due < today", "today": date(2021, 1, 1)}),
    (["--where", "due < today", "--today", "2019-01-01"], {"where": "due < today", "today": datetime(2019, 1, 1, 9)}),
]


@pytest.mark.parametrize(
    ("command", "flags", "keywords"),
    [
        *((command, *case) for command in ("check", "gaps") for case in SHARED),
        ("check", ["--select", "broken_link"], {"select": "broken_link"}),
        ("check", ["--ignore", "broken_link,missing_slot"], {"ignore": ["broken_link", "missing_slot"]}),
        ("gaps", ["--template", "learning_loop"], {"template": "learning_loop"}),
        ("gaps", ["--limit", "1"], {"limit": 1}),
        ("gaps", ["--all"], {"all": True}),
    ],
)
def test_check_and_gaps_give_the_commands_json(flawed, command, flags, keywords):
    with mindnet.open_vault(flawed.path) as vault:
        ask = getattr(vault, command)
        assert ask(**keywords).to_dict() == flawed.json(command, *flags) != flawed.json(command) == ask().to_dict()


def test_check_and_gaps_render_as_the_commands_do(flawed):
    with mindnet.open_vault(flawed.path) as vault:
        checked, todo = vault.check(), vault.gaps()
        assert vault.gaps(limit=1).total == flawed.json("gaps")["total"] > 1
    for name in ("text", "concise", "json", "sarif", "github"):
        assert checked.render(name) == flawed.text("check", "--output", "-", "--format", name)
    for name in ("text", "markdown", "json"):
        assert todo.render(name) == flawed.text("gaps", "--limit", "0", "--format", name)
    with pytest.raises(mindnet.MindnetError, match="format must be text, markdown or json, not 'sarif'"):
        todo.render("sarif")


def test_check_fails_as_the_command_does_and_heeds_the_baseline(vault):
    vault.write({"a.md": "[[Gone]]"})
    levels = ("error", "warning", "info")
    with mindnet.open_vault(vault.path) as opened:
        checked = opened.check()
    exits = [bool(vault.run("check", "--fail-on", level).code) for level in levels]
    assert [checked.fails(level) for level in levels] == exits
    assert (checked.fails(), checked.fails("info")) == (False, True)
    with pytest.raises(mindnet.MindnetError, match="not 'warnings'"):
        checked.fails("warnings")
    vault.run("check", "--write-baseline")
    with mindnet.open_vault(vault.path) as opened:
        assert not opened.check().fails("info")
        assert opened.check(baseline=False).to_dict() == checked.to_dict()


@pytest.mark.parametrize(
    ("ask", "command", "parameter", "flag"),
    [
        (lambda vault: vault.inspect("a", section=1), "inspect-chains a --section 1", "section", "section"),
        (lambda vault: vault.inspect("a", profile="x"), "inspect-chains a --profile x", "profile", "profile"),
        (lambda vault: vault.impact("a", section=1), "impact a --section 1", "section", "section"),
        (lambda vault: vault.check("qqq"), "check qqq", "open_vault", "vault"),
        (lambda vault: vault.check(select="x"), "check --select x", "select", "select"),
        (lambda vault: vault.check(ignore="x"), "check --ignore x", "ignore", "ignore"),
        (lambda vault: vault.gaps(where="("), "gaps --where (", "where", "where"),
        (lambda _: mindnet.open_vault(".", dictionary="x"), "check --dictionary x", "dictionary", "dictionary"),
    ],
)
def test_an_error_names_the_parameter_where_the_command_names_the_flag(
    vault, monkeypatch, ask, command, parameter, flag
):
    monkeypatch.chdir(vault.write({"a.md": ""}).path)
    with mindnet.open_vault(".") as opened, pytest.raises(mindnet.MindnetError) as caught:
        ask(opened)
    assert "--" not in str(caught.value)
    assert vault.refusal(*command.split()) == f"mindnet: {caught.value}\n".replace(f"`{parameter}`", f"--{flag}")


def test_a_users_words_are_not_taken_for_an_option(vault):
    with mindnet.open_vault(vault.path) as opened, pytest.raises(mindnet.MindnetError, match='no note "--profile"'):
        opened.inspect("--profile")


def test_a_negative_limit_is_refused(vault):
    with mindnet.open_vault(vault.path) as opened, pytest.raises(mindnet.MindnetError, match="`limit` must be 0 or"):
        opened.gaps(limit=-1)


def test_a_record_that_is_edited_after_opening_is_checked_as_it_was(vault):
    with mindnet.open_vault(vault.write(sound_records()).path, cache=False) as opened:
        vault.write({"0001-pots.md": "# Pots"})
        assert opened.check().to_dict()["findings"] == []
