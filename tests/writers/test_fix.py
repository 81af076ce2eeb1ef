import codecs
import json
import tempfile
from datetime import date

import pytest
from effort import effort
from hypothesis import given, settings
from hypothesis import strategies as st
from records import record, sound_records
from support import Folder, note

from mindnet.engine.engine import open_snapshot
from mindnet.model.names import one_typo_apart
from mindnet.model.typo_index import TypoIndex
from mindnet.queries.fix_plan import FixOptions, plan_fixes
from mindnet.sources.vault_root import find_root
from mindnet.writers.write_change import write_plan

OTHERS = {
    "Real note.md": "---\naliases: [Nick]\ntitle: Formal\n---\n## The heading\n",
    "Plan A.md": "",
    "Doe, Jane.md": "",
    "Cart.md": "",
    "Carts.md": "",
}
ALL = ("--unsafe", "--create-missing", "--promote")


@pytest.mark.parametrize(
    ("flags", "before", "after"),
    [
        (
            ("--unsafe",),
            "---\nup: [[Cart]] # why\nx:\n - [[Nick]]\n---",
            '---\nup: "[[Cart]]" # why\nx:\n - "[[Real note|Nick]]"\n---',
        ),
        ((), "---\nup: [[Cart]], [[Carts]]\n---", '---\nup: ["[[Cart]]", "[[Carts]]"]\n---'),
        ((), "> [!edge] up [[Cart]]\n> [!edge]uses [[Cart]]", "> [!edge] up [[Cart]]\n\n> [!edge] uses [[Cart]]"),
        ((), "> [!x]\n>> [!edge] up\n>> [!edge] uses", "> [!x]\n>> [!edge] up\n>\n>> [!edge] uses"),
        (
            ("--unsafe",),
            "[[nick#The heading]] [[Nick|x]] `[[Nick]]`",
            "[[Real note#The heading|nick]] [[Real note|x]] `[[Nick]]`",
        ),
        (("--unsafe",), "[[rel:up|Nick]] [t](Nick)", "[[rel:up|Real note]] [t](Real%20note.md)"),
        (("--unsafe",), "| a |\n|-|\n| [[Nick]] |", "| a |\n|-|\n| [[Real note\\|Nick]] |"),
        ((), "## [[Nick]]\n[[Formal]] [[Raal note]]\ncasued by:: [[Cart]]", None),
        ((), "[[Nick]] [t](Nick)\n\nbased on:: [[Nick]]", None),
        ((), "---\npairs: [[red, green]]\nflags: [[true, false]]\nnote: |\n  up: [[Cart]]\n---", None),
        ((), "---\nby: [[Doe, Jane]]\n---", '---\nby: "[[Doe, Jane]]"\n---'),
        (("--unsafe",), "%% mindnet: ignore broken_link %%\n[[Nick]]", None),
        (("--unsafe",), "[[Raal note#The haeding|x]] [[Formal]]", "[[Real note#The heading|x]] [[Real note|Formal]]"),
        (("--unsafe",), "[[Real note#the-heading]]", "[[Real note#The heading]]"),
        (
            ("--unsafe",),
            "**casued by**:: [[Cart]]\n> [!edge] suports\n> [[Cart]] [[Carts]]",
            "**caused by**:: [[Cart]]\n> [!edge] supports\n> [[Cart]] [[Carts]]",
        ),
        (("--unsafe",), '---\ncasues:\n  - "[[Cart]]"\n---', '---\ncauses:\n  - "[[Cart]]"\n---'),
        (("--unsafe",), '---\ncasues: "[[Cart]]"\ncauses: x\n---\n[[Plan B]]', None),
        (
            ("--promote",),
            "## Candidates\nuses:: [[Cart]]\n## Next",
            "## Candidates\n\n## Note links\nuses:: [[Cart]]\n## Next",
        ),
        (("--unsafe",), "---\nshape: [[3]]\n---\ncaused:: [[Cart]]\npauses:: [[Cart]]", None),
        ((), "> [!edge] uses\n> [![pic](p.png)](https://example.org)\n> [[Cart]]", None),
        (("--promote",), "## Candidates\nOnly [[Cart]].", None),
    ],
)
def test_fixes(vault, flags, before, after):
    vault.write(OTHERS | {"a.md": before})
    shown = vault.text("fix", *flags)
    assert vault.read("a.md") == before
    assert ("+++ b/a.md" in shown) == (after is not None)
    vault.text("fix", *flags, "--write")
    assert vault.read("a.md") == (after or before)
    assert "+++" not in vault.text("fix", *flags)


def test_two_close_candidates_and_other_words_are_left_alone(vault):
    vault.write(
        {
            "House.md": "",
            "Horse.md": "",
            "Rotation.md": "",
            "Command ln.md": "",
            "Links.md": "",
            "x.md": "---\naliases: Nick\n---",
            "y.md": "---\naliases: Nick\n---",
            "a.md": "[[Hoise]] [[Nick]] [[Notation]] [[Command ls]] [[other/Link]]",
        }
    )
    assert vault.text("fix", "--unsafe") == (
        'Left: a.md:1: cannot link "Nick" to its note: x.md, y.md all have that name.\nNo fix can be made.\n'
    )


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("[[Sharp]]", '1: cannot link "Sharp" to its note: no link can hold the name C# notes.md'),
        ("## [[Nick]]", '1: cannot link "Nick" to "Real note": changing a heading'),
        ("---\nk: '[[Its]]'\n---", """2: cannot link "Its" to "It's": the edit would not work"""),
        ("---\nshape: [[3]]\n---", "2: cannot quote a link in a property: it may be a list"),
        ('---\ncasues: "[[Cart]]"\ncauses: x\n---', '2: cannot correct "casues" to "causes": the edit would not'),
    ],
)
def test_a_fix_that_is_dropped_says_so(vault, text, left):
    vault.write(OTHERS | {"C# notes.md": "---\naliases: Sharp\n---", "It's.md": "---\naliases: Its\n---", "a.md": text})
    first, last = vault.text("fix", "--unsafe").splitlines()
    assert first.startswith(f"Left: a.md:{left}")
    assert last == "No fix can be made."
    vault.write({".mindnet.yaml": "severities: {broken_link: off, unquoted_link: off, unknown_edge_type: off}"})
    assert vault.text("fix", "--unsafe") == "Nothing to fix.\n"


def test_the_label_of_a_record_is_not_taken_for_a_misspelt_type(vault):
    vocabulary = "| Canonical | Inverse | Aliases |\n|-|-|-|\n| depend_on | needed_by | |\n"
    vault.write(sound_records("adr/") | {"dictionary/edge_vocabulary.md": vocabulary})
    vault.write({"adr/0004-tap.md": record("tap", "Accepted\n\nDepends on [hose](0002-hose.md)")})
    assert vault.text("fix", "--unsafe") == "Nothing to fix.\n"


def test_every_file_that_was_not_written_is_named(vault):
    names = [f"n{number}.md" for number in range(120)]
    vault.write(OTHERS | dict.fromkeys(names, "[[Nick]]"))
    for name in names:
        (vault.path / name).chmod(0o444)
    result = vault.run("fix", "--unsafe", "--write")
    assert all(f"{name} was not written" in result.out for name in names)


@pytest.mark.parametrize("target", ["Formal", "formal.md", "Z-17", "Raal note", "Real note#The haeding", "Sharp"])
def test_no_twin_is_created(vault, target):
    vault.write(OTHERS | {"C#.md": "---\naliases: Sharp\nid: Z-17\n---", "a.md": f"causes:: [[{target}]]"})
    before = vault.contents()
    assert "it seems to mean" in vault.text("fix", "--create-missing", "--write")
    assert vault.contents() == before


def test_unsafe_is_named_where_it_corrects_the_link(vault):
    vault.write(OTHERS | {"a.md": "causes:: [[Formal]] [[Sharp]] [[formal.md]]", "C#.md": "---\naliases: Sharp\n---"})
    assert ["--unsafe" in row for row in vault.text("fix", "--create-missing").splitlines() if "seems" in row] == [
        True,
        False,
        False,
    ]


def test_a_folder_gets_no_twin_in_another_case_or_form(vault):
    links = "[[a/One]] [[A/Two]] [[A/b/Three]] [[old/new/Four]] [[pics/Five]] [[caf\u00e9/Six]]"
    vault.write({"n.md": f"causes:: {links}", "Old/deep/x.md": "", "Pics/p.png": "", "Cafe\u0301/y.md": ""})
    before = vault.contents()
    vault.text("fix", "--create-missing", "--write")
    created = {"a/One.md", "a/Two.md", "a/b/Three.md", "Old/new/Four.md", "Pics/Five.md", "Cafe\u0301/Six.md"}
    assert vault.contents().keys() - before.keys() == created
    assert "dangling_target" not in vault.codes()


@pytest.mark.parametrize("folder", ["a\0b", "\ud800", "x" * 300, "../up"])
def test_an_impossible_folder_for_new_notes_is_named(vault, folder):
    app = json.dumps({"newFileLocation": "folder", "newFileFolderPath": folder})
    vault.write({".obsidian/app.json": app, "a.md": "causes:: [[New]]"})
    assert "newFileFolderPath" in vault.text("fix", "--create-missing", "--write")
    assert len(vault.contents()) == 2


def test_headings_are_added_once_each_in_the_order_of_their_links(vault):
    vault.write({"a.md": "causes:: [[b#Zebra]] [[b#^block]] [[b#Ant]] [[b#zebra]] [[b#Moth]]", "b.md": "text"})
    shown = vault.text("fix", "--create-missing", "--write")
    assert vault.read("b.md") == "text\n\n## Zebra\n\n## Ant\n\n## Moth\n"
    assert '"^block" is not added' in shown


@given(st.lists(st.text("abc", min_size=3, max_size=5).map("shared half ".__add__), min_size=80, max_size=120))
@settings(max_examples=effort(2, 4))
def test_near_names_are_the_same_however_many_share_a_half(names):
    index = TypoIndex(names)
    for word in names * 2:
        assert index.near(word) == sorted({name for name in names if one_typo_apart(word, name)})


def test_many_fixes_that_cannot_be_made_hide_none_that_can(vault):
    would_break_their_quotes = "".join(f"k{number}: '[[Nick]]'\n" for number in range(60))
    vault.write({"It's.md": "---\naliases: Nick\n---", "a.md": f'---\nx: "[[Nick]]"\n{would_break_their_quotes}---'})
    vault.text("fix", "--unsafe", "--write")
    assert vault.read("a.md") == f'---\nx: "[[It\'s|Nick]]"\n{would_break_their_quotes}---'


def test_missing_notes_and_headings_are_created_from_the_users_template(vault):
    vault.write(
        {
            "e.md": note("experience", "causes:: [[Lesson #1]], [[It's, new]] [[old#Part]]\n\n[[Plain]]"),
            "old.md": "text",
        }
    )
    vault.write(
        {"t.md": '---\ntitle: {{title}}\nalias: "{{title}}!"\ntype: {{type}}\nid: {{id}}\n---\n{{date}} {{other}}\n'}
    )
    vault.write(
        {
            ".mindnet.yaml": "noteTemplatePath: t.md",
            ".obsidian/app.json": '{"newFileLocation": "folder", "newFileFolderPath": "Inbox"}',
        }
    )
    opened = open_snapshot(find_root(vault.path))
    plan = plan_fixes(opened, FixOptions([], create_missing=True), date(2026, 5, 4))
    assert write_plan(opened.vault, plan).failures == {}
    title, alias, kind, identity, _, body = vault.read("Inbox/It's, new.md").splitlines()[1:]
    assert (title, alias, kind, body) == (
        'title: "It\'s, new"',
        'alias: "It\'s, new!"',
        "type: insight",
        "2026-05-04 {{other}}",
    )
    assert identity.startswith("id: 20260504-")
    assert vault.read("Inbox/Lesson.md").endswith("\n\n## 1\n")
    assert vault.read("old.md") == "text\n\n## Part\n"
    assert vault.codes("--ignore", "missing_slot") == ["broken_link"]


@pytest.mark.parametrize(
    "target", ["../../x", "a/../../x", ".obsidian/x", "out/x", "what?", "CON", "dictionary/graph_schema", "q/Plan"]
)
def test_nothing_is_created_outside_the_vault_or_in_anothers_place(vault, tmp_path, target):
    vault.write(
        {"a.md": f"causes:: [[{target}]]\n[[Plan]]", "long/Plan.md": "", "../outside/n.md": "---\nup: [[a]]\n---"}
    )
    (vault.path / "out").symlink_to(tmp_path / "outside")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.md")}
    shown = vault.text("fix", "--create-missing", "--write")
    assert "is not created" in shown
    assert "out/n.md is skipped" in shown
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.md")} == before


def test_a_note_that_changed_since_it_was_read_is_skipped(vault):
    vault.write(OTHERS | dict.fromkeys(["a.md", "b.md", "c.md"], "[[Nick]]"))
    opened = open_snapshot(find_root(vault.path))
    vault.write({"a.md": "Before the plan [[Nick]]"})
    plan = plan_fixes(opened, FixOptions([], unsafe=True), date.today())
    vault.write({"b.md": "After the plan [[Nick]]"})
    failures = write_plan(opened.vault, plan).failures
    assert plan.skipped == ["a.md is skipped: it changed after it was read."]
    assert "changed after it was read" in failures["b.md"]
    assert [vault.read(f"{name}.md") for name in "abc"] == [
        "Before the plan [[Nick]]",
        "After the plan [[Nick]]",
        "[[Real note|Nick]]",
    ]


LINES = [
    *(
        "",
        "text 😀 é",
        "[[Nick]]",
        "> [!edge] causes",
        "> [[Cart]] [[New one]]",
        ">> [!edge]uses [[Nick]]",
        "> [!note]",
        "- item",
    ),
    *(
        "## Candidates",
        "### Sub",
        "uses:: [[Real note#Missing]]",
        "```",
        "%% [[Nick]] %%",
        "| [[Nick]] |",
        "|-|",
        "  > [!edge] up",
    ),
]
PROPERTIES = ["up: [[Cart]]  # c", "next:", "  - [[Nick]]", "# comment", "x:   'y'", "uses: [[Cart]], [[Carts]]"]


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


@settings(max_examples=effort(10, 20))
@given(
    st.lists(st.sampled_from(PROPERTIES), unique=True).map(lambda rows: ["---", *rows, "---"] if rows else []),
    st.lists(st.sampled_from(LINES), max_size=8),
    st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1, max_size=2),
    st.sampled_from([(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]),
    st.sampled_from(["", "\n", "\udce9"]),
)
def test_fixes_only_add_keep_every_type_and_are_done_after_one_run(front, body, line_ends, saved_as, end):
    text = (
        "".join(line_ends[number % len(line_ends)] * bool(number) + row for number, row in enumerate(front + body))
        + end
    )
    bom, encoding = saved_as
    before = bom + text.encode(encoding, "surrogateescape" if encoding == "utf-8" else "ignore")
    with tempfile.TemporaryDirectory() as folder:
        vault = Folder(folder).write(OTHERS | {"a.md": before})
        (vault.path / "a.md").chmod(0o640)
        types = [link["type"] for link in vault.json("links", "a.md")["links"]]
        vault.text("fix", *ALL, "--write")
        after = vault.contents()
        assert is_subsequence(before, after["a.md"])
        assert after["a.md"].startswith(bom)
        assert after["a.md"].endswith(b"\n") == before.endswith(b"\n")
        assert b"\r" in before or b"\r" not in after["a.md"]
        assert (vault.path / "a.md").stat().st_mode & 0o777 == 0o640
        assert [link["type"] for link in vault.json("links", "a.md")["links"]] == types
        vault.text("fix", *ALL, "--write")
        assert vault.contents() == after
