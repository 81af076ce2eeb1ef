import codecs
import tempfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Folder, note

from mindnet.actions.fixing.plan import FixOptions, plan_fixes, write_drafts
from mindnet.vault.root import find_root
from mindnet.vault.vault import Vault

OTHERS = {
    "Real note.md": "---\naliases: [Nick]\ntitle: Formal\n---\n## The heading\n",
    "Plan A.md": "",
    "Cart.md": "",
    "Carts.md": "",
}
ALL = ("--unsafe", "--create-missing", "--promote")


@pytest.mark.parametrize(
    ("flags", "before", "after"),
    [
        (
            (),
            "---\nup: [[Cart]] # why\nx:\n - [[Nick]]\n---",
            '---\nup: "[[Cart]]" # why\nx:\n - "[[Real note|Nick]]"\n---',
        ),
        ((), "---\nup: [[Cart]], [[Carts]]\n---", '---\nup: ["[[Cart]]", "[[Carts]]"]\n---'),
        ((), "> [!edge] up [[Cart]]\n> [!edge]uses [[Cart]]", "> [!edge] up [[Cart]]\n\n> [!edge] uses [[Cart]]"),
        ((), "> [!x]\n>> [!edge] up\n>> [!edge] uses", "> [!x]\n>> [!edge] up\n>\n>> [!edge] uses"),
        ((), "[[nick#The heading]] [[Nick|x]] `[[Nick]]`", "[[Real note#The heading|nick]] [[Real note|x]] `[[Nick]]`"),
        ((), "[[rel:up|Nick]] [t](Nick)", "[[rel:up|Real note]] [t](Real%20note)"),
        ((), "| a |\n|-|\n| [[Nick]] |", "| a |\n|-|\n| [[Real note\\|Nick]] |"),
        ((), "## [[Nick]]\n[[Formal]] [[Raal note]]\ncasued by:: [[Cart]]", None),
        ((), "%% mindnet: ignore broken_link %%\n[[Nick]]", None),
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
    assert vault.text("fix", *flags) == "Nothing to fix.\n"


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
    assert vault.text("fix", "--unsafe") == "Nothing to fix.\n"


def test_many_fixes_that_cannot_be_made_hide_none_that_can(vault):
    would_break_their_quotes = "".join(f"k{number}: '[[Nick]]'\n" for number in range(60))
    vault.write({"It's.md": "---\naliases: Nick\n---", "a.md": f'---\nx: "[[Nick]]"\n{would_break_their_quotes}---'})
    vault.text("fix", "--write")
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
    opened = Vault(find_root(vault.path))
    assert write_drafts(opened, plan_fixes(opened, FixOptions([], create_missing=True), date(2026, 5, 4)).drafts) == {}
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
    opened = Vault(find_root(vault.path))
    vault.write({"a.md": "Before the plan [[Nick]]"})
    plan = plan_fixes(opened, FixOptions([]), date.today())
    vault.write({"b.md": "After the plan [[Nick]]"})
    failures = write_drafts(opened, plan.drafts)
    assert plan.left == ["a.md is skipped: it changed after it was read."]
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


@settings(max_examples=60)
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
