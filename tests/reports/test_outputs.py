"""Users' text stays text, and pictures are sound."""

import json
import os
import pty
import re
import termios
from contextlib import suppress
from itertools import combinations

import networkx
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from support import finished, note

AWKWARD = 'a "b" <i>&amp; `c` *d* $e$ %%f%% \\n {g} \x1b[31m [red]end'


@pytest.fixture
def awkward(vault):
    body = f"## {AWKWARD}\n> [!section] experience\n\ncauses:: [[i]]\n> [!edge] <b>x\x1b\n> [[i]] [[gone \x1b <u>]]"
    return vault.write({"e.md": body, "i.md": note("insight"), "z.md": "## Lone \x1b\n> [!section] decision"})


def on_a_terminal(folder, *arguments, columns=80):
    controller, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    environment = {"TERM": "xterm-256color", "COLUMNS": str(columns), "NO_COLOR": ""}
    process = folder.spawn(*arguments, stdout=terminal, env=environment)
    os.close(terminal)
    data = b""
    with suppress(OSError):
        while chunk := os.read(controller, 4096):
            data += chunk
    os.close(controller)
    assert finished(process).err == ""
    return data.decode()


def without_escapes(text):
    return re.sub(r"\x1b\[[\d;]*m|\x1b\]8;.*?\x1b\\|\r", "", text)


def test_a_terminal_gets_colour_links_and_lines_that_fit(demo):
    drawn = on_a_terminal(demo, "inspect-chains", "Oven failure", columns=60)
    assert "obsidian://open?vault=demo&file=Experiences%2FOven%20failure.md%23Lessons" in drawn
    assert max(len(row) for row in without_escapes(drawn).splitlines() if "[!edge]" not in row) <= 60
    assert without_escapes(drawn).split()[:20] == demo.text("inspect-chains", "Oven failure").split()[:20]


@pytest.mark.parametrize("columns", [40, 80])
def test_a_list_fits_a_terminal_and_keeps_its_columns(vault, columns):
    record = "# {}\n\nStatus: {}\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"
    titles = ("Long " * 30, "長" * 50, "Tab\tand \x1b[31m")
    vault.write({f"adr-{n}-a-long-name.md": record.format(title, "accepted") for n, title in enumerate(titles, 1)})
    rows = without_escapes(on_a_terminal(vault, "list", columns=columns)).splitlines()[1:4]
    assert [row.split()[0] for row in rows] == ["adr-1", "adr-2", "adr-3"]
    assert {(cell_len(row), row[-8:]) for row in rows} == {(columns, "accepted")}
    assert titles[0].strip() in vault.text("list")


def test_a_terminal_shows_markup_and_escapes_as_text(awkward):
    assert AWKWARD.replace("\x1b", "\\x1b") in without_escapes(
        on_a_terminal(awkward, "inspect-chains", "e", columns=300)
    )


@pytest.mark.parametrize(
    "command",
    [
        *(f"inspect-chains e --format {name}" for name in ("text", "json", "markdown", "canvas", "verdict")),
        *(f"check --format {name}" for name in ("text", "concise", "github", "sarif")),
        *(f"export --format {name}" for name in ("graphml", "dot", "mermaid")),
        *(
            "gaps",
            "gaps --format markdown",
            "links",
            "sections e",
            "doctor",
            "fix --create-missing",
        ),
    ],
)
def test_no_output_holds_a_raw_escape(awkward, command):
    output = awkward.text(*command.split())
    assert "\x1b" not in output
    # The verdict alone quotes nothing from a note.
    assert re.search("x1b|u001b", output) or "verdict" in command


def test_no_refusal_holds_a_raw_escape(awkward):
    assert AWKWARD.replace("\x1b", "\\x1b") in awkward.refusal("inspect-chains", "e", "--section", "9")


def test_markdown_holds_no_markup_of_the_users_and_no_typed_link(awkward):
    report = awkward.text("inspect-chains", "e", "--format", "markdown")
    links = awkward.write({"report.md": report}).json("links", "report.md")["links"]
    assert {(link["type"], link["target"]) for link in links} == {(None, "e.md"), (None, "i.md")}
    html = MarkdownIt("commonmark").render(re.sub(r"(?<!\\)\[\[.*?\]\]", "", report))
    assert not re.search("<[iub]>|<em>d", html)


def test_mermaid_and_dot_labels_decode_to_the_users_text(awkward):
    shown = AWKWARD.replace("\x1b", "\\x1b")
    label = re.search(r'n0\["([^"<`]*)<br>', awkward.text("export", "--format", "mermaid"))[1]
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == f"e › {shown}"
    label = re.search(r'n0 \[label="((?:[^"\\]|\\.)*)\\n\(experience\)"\]', awkward.text("export", "--format", "dot"))[
        1
    ]
    assert re.sub(r"\\(.)", r"\1", label).replace("&amp;", "&") == f"e › {shown}"


def test_mermaid_finds_no_math_and_no_icon(vault):
    diagram = vault.write({"a.md": "## $$x$$ fa:fa-car\n> [!section] goal"}).text("export", "--format", "mermaid")
    assert "#36;#8203;#36;x#36;#8203;#36; fa#58;#8203;fa-car" in diagram


@pytest.mark.parametrize("words", ["direction LR", "redirection  TBD", "direction\xa0RL", "direction\tBT"])
def test_mermaid_finds_no_direction_in_a_label(vault, words):
    diagram = vault.write({f"{words}.md": note("goal")}).text("export", "--format", "mermaid")
    assert not re.search(r"direction\s", diagram)
    assert words in re.sub(r"#(\d+);", lambda code: chr(int(code[1])), diagram)


def test_mermaid_past_its_edge_limit_says_so_in_a_comment_and_on_a_terminal(vault):
    names = [f"n{number}" for number in range(25)]
    vault.write({f"{name}.md": "" for name in names})
    vault.write({f"m{number}.md": "causes:: " + " ".join(f"[[{name}]]" for name in names) for number in range(20)})
    assert "%%" not in vault.text("export", "--format", "mermaid")
    vault.write({"one more.md": "causes:: [[n0]]"})
    start, comment, *rest = vault.text("export", "--format", "mermaid").splitlines()
    assert start == "flowchart LR"
    assert re.fullmatch("  %% .* 501 edges, and the limit is 500.*--where.*", comment)
    assert sum("-->" in row for row in rest) == 501
    controller, terminal = pty.openpty()
    assert vault.process("export", "--output", "all.mmd", stderr=terminal).code == 0
    os.close(terminal)
    assert b"501 edges" in os.read(controller, 4096)
    os.close(controller)


def test_mermaid_counts_characters_as_javascript_does(vault):
    vault.write({"a.md": "".join(f"## {number} {'🙂' * 50}\n> [!section] goal\n" for number in range(400))})
    diagram = vault.text("export", "--format", "mermaid")
    assert len(diagram) < 50_000
    assert "characters, and the limit is 50,000" in diagram


def test_graphml_ids_are_name_tokens_and_one_line_gives_networkx_the_paths(demo):
    graph = networkx.parse_graphml(demo.text("export", "--format", "graphml"), force_multigraph=True)
    assert all(re.fullmatch(r"n\d+", node) for node in graph)
    # This is the line that docs/export.md gives.
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="node")))
    expected = demo.json("export")
    assert list(graph) == [node["node"] for node in expected["nodes"]]
    assert sorted(graph.edges(data="type")) == sorted((e["from"], e["to"], e["type"]) for e in expected["edges"])
    assert set(graph.nodes["Decisions/Bake to order.md"]) == {"label", "type", "file", "line", "node"}


def test_export_takes_the_part_around_a_note_or_under_a_filter(vault):
    vault.write(
        {"a.md": note("x", "up:: [[b]]"), "b.md": note("x", "up:: [[c]]"), "c.md": note("y", "up:: [[d]]"), "d.md": ""}
    )
    for arguments, expected in ((("a",), "abc"), (("c", "--max-depth", "1"), "bcd"), (("--where", "type == x"), "ab")):
        part = vault.json("export", *arguments)
        assert "".join(node["node"][0] for node in part["nodes"]) == expected
        assert len(part["edges"]) == len(expected) - 1


@pytest.mark.parametrize("command", [("export",), ("inspect-chains", "Bake to order"), ("inspect-chains", "Home")])
def test_a_canvas_has_no_overlaps_and_runs_left_to_right(demo, command):
    canvas = json.loads(demo.text(*command, "--format", "canvas"))
    cards = {card["id"]: card for card in canvas["nodes"]}
    assert len(cards) == len(canvas["nodes"]) > 1
    for first, second in combinations(cards.values(), 2):
        assert any(
            a[start] + a[size] <= b[start]
            for a, b in ((first, second), (second, first))
            for start, size in (("x", "width"), ("y", "height"))
        )
    assert all(cards[edge["fromNode"]]["x"] < cards[edge["toNode"]]["x"] and edge["label"] for edge in canvas["edges"])
    assert all((demo.path / card["file"]).is_file() for card in cards.values() if card["type"] == "file")


def test_a_piped_report_is_bounded_and_a_file_gets_all(vault):
    vault.write(
        {
            "a.md": "\n".join(f"causes:: [[{'長' * 100}{number}]]" for number in range(300))
            + "\n"
            + "".join(f"up:: [[n{n}]]\n" for n in range(400))
        }
    )
    vault.write({f"n{number}.md": "" for number in range(400)})
    arguments = ("inspect-chains", "a", "--template", "learning_loop", "--why")
    piped = vault.text(*arguments)
    assert len(piped.encode()) < 16 * 1024
    assert "--output FILE" in piped
    assert "Profile discovery" in piped
    vault.text(*arguments, "--output", "all.txt")
    assert vault.read("all.txt").count("dangling_target") == 300


def test_the_verdict_is_whole_only_with_every_link(vault):
    vault.write(
        {
            "e.md": note("experience", "causes:: [[i]]"),
            "i.md": note("insight", "related to:: [[d]]"),
            "d.md": note("decision"),
        }
    )
    arguments = ("inspect-chains", "e", "--template", "trigger_transformation_outcome")
    assert vault.text(*arguments).startswith("✗ Not whole: trigger_transformation_outcome lacks the link from")
    assert vault.write({"d.md": note("decision", "caused by:: [[i]]")}).text(*arguments).startswith("✓ Whole")
    assert vault.text("inspect-chains", "e").startswith("✓ Whole: trigger_transformation_outcome")
    assert 'No template takes the type "recipe"' in vault.write({"r.md": note("recipe")}).text("inspect-chains", "r")


def test_paths_follow_depth_and_direction(vault):
    vault.write(
        {
            "a.md": "causes:: [[b]]",
            "b.md": "causes:: [[c]]",
            "c.md": "causes:: [[d]] [[b]]",
            "d.md": "causes:: [[e]]",
            "e.md": "",
        }
    )
    paths = vault.json("inspect-chains", "b", "--max-depth", "2", "--direction", "forward")["paths"]
    assert [(step["node"], step["depth"]) for step in paths["forward"]] == [("c.md", 1), ("d.md", 2)]
    assert paths["backward"] == []
