"""`mindnet mv`: links in every form follow a note, and a record's number changes wherever it is clear."""

import os

import pytest
from support import Folder

import mindnet.writers.atomic_write as atomic_write


def record(number, title, status="Accepted", more=""):
    parts = "## Context\n\nIt is damp.\n\n## Decision\n\nWe act.\n\n## Consequences\n\nIt is dry.\n"
    return f"# {number}. {title}\n\n## Status\n\n{status}\n\n{parts}{more}"


def notes(folder):
    return {path: data for path, data in folder.contents().items() if not path.startswith(".git/")}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "[[Old]] ![[Old#Part]] [[old|shown]] [[Old#^id]]",
            "[[New one]] ![[New one#Part]] [[New one|shown]] [[New one#^id]]",
        ),
        ("[[a/Old]] [[Old.md]] [[./a/Old]]", "[[b/New one]] [[New one.md]] [[./b/New one]]"),
        (
            "> [!edge] based_on: [[Old]]\n\n[[rel:supports|Old]]",
            "> [!edge] based_on: [[New one]]\n\n[[rel:supports|New one]]",
        ),
        ("| a |\n|---|\n| [[Old\\|x]] |", "| a |\n|---|\n| [[New one\\|x]] |"),
        ('[x](a/Old.md#Part "Tip") [y](<a/Old.md>)', '[x](b/New%20one.md#Part "Tip") [y](<b/New one.md>)'),
        ("> [two\n> lines](a/Old.md)", "> [two\n> lines](b/New%20one.md)"),
        ("[x][ref]\n\n[ref]: a/Old.md 'Tip'", "[x][ref]\n\n[ref]: b/New%20one.md 'Tip'"),
        ('<a href="a/Old.md">x</a>', '<a href="b/New%20one.md">x</a>'),
        (
            "---\nbased_on:\n  - \"[[Old]]\"\nup: '[[Old|it''s]]'\n---",
            "---\nbased_on:\n  - \"[[New one]]\"\nup: '[[New one|it''s]]'\n---",
        ),
        ("\ufeffA\r\n[[Old]]\n\r\n\tB", "\ufeffA\r\n[[New one]]\n\r\n\tB"),
        ("---\nup: [[Old]]\non: [[Old]], [[Old]]\n---", "---\nup: [[New one]]\non: [[New one]], [[New one]]\n---"),
        ("## See [[Old]]\n[[#See Old]]", "## See [[New one]]\n[[#See New one]]"),
        ("`[[Old]]` Old [[Older]]\n```\n[ref]: a/Old.md\n```", "`[[Old]]` Old [[Older]]\n```\n[ref]: a/Old.md\n```"),
    ],
)
@pytest.mark.parametrize("marker", [".obsidian/app.json", ".gitignore"])
def test_links_to_a_note_follow_it(repo, marker, before, after):
    repo.write({marker: "{}", "a/Old.md": "## Part\nText ^id\n", "Other.md": before})
    repo.text("mv", "Old", "b/New one.md")
    assert notes(repo) == {marker: b"{}", "b/New one.md": b"## Part\nText ^id\n", "Other.md": after.encode()}


def test_links_from_a_note_keep_their_targets(repo):
    own = (
        "[![p]({0}p.png)]({0}README.md) [c]({1}src/x.py#L2) [d]({1}src/) [r] [w](https://x.org) [[README]] [t](#top)\n"
    )
    more = '<img src="{0}p.png">\n\n[r]: {1}README.md\n'
    files = {
        "README.md": "",
        "a/README.md": "",
        "a/p.png": "",
        "src/x.py": "",
        "a/N.md": (own + more).format("", "../"),
    }
    repo.write(files).text("mv", "a/N.md", "a/b/")
    assert repo.read("a/b/N.md") == (own + more).format("../", "../../")


def test_a_link_to_a_namesake_is_not_captured(vault):
    vault.write({"far/Wall.md": "", "Old.md": "", "A.md": "[[Wall]] [[Old]]"}).text("mv", "Old", "Wall")
    assert vault.read("A.md") == "[[far/Wall]] [[/Wall]]"


@pytest.mark.parametrize("marker", [".obsidian/app.json", ".gitignore"])
def test_a_note_can_move_to_the_root_under_the_name_of_another(vault, marker):
    vault.write({marker: "{}", "far/Wall.md": "", "a/Old.md": "", "A.md": "[x](a/Old.md)"})
    vault.text("mv", "Old", "./Wall.md")
    assert vault.read("A.md") == "[x](/Wall.md)"


def test_an_apostrophe_is_escaped_in_single_quotes(vault):
    vault.write({"Old.md": "", "A.md": "---\nup: '[[Old]]'\n---\n"}).text("mv", "Old", "Ann's")
    assert vault.read("A.md") == "---\nup: '[[Ann''s]]'\n---\n"


def test_a_canvas_follows_with_its_cards_and_the_links_on_them(vault):
    cards = (
        '{{\n\t"nodes":[\n\t\t{{"id":"1","type":"file","file":"{}","subpath":"#Part"}},\n'
        '\t\t{{"id":"2","type":"file","file":"b/Caf\\u00e9 au lait.md"}},\n'
        '\t\t{{"id":"3","type":"text","text":"# See\\n[[{}|it]] and [[{}]]"}}\n\t]\n}}'
    )
    files = {"a/Café.md": "", "far/Tea.md": "", "a.canvas": cards.format("a/Caf\\u00e9.md", "Café", "Tea")}
    assert vault.write(files).json("mv", "Café", "Tea")["notices"] == []
    assert vault.read("a.canvas") == cards.format("a/Tea.md", "a/Tea", "far/Tea")


def test_a_canvas_is_never_left_broken(vault):
    before = vault.write({"a/Old.md": "", 'a"b/N.md': "", "a.canvas": '{"text": "[[a/Old]]"}'}).contents()
    assert "a.canvas would be no valid canvas" in vault.refusal("mv", "Old", 'a"b')
    assert vault.contents() == before


def test_a_saved_canvas_is_left_so_that_it_can_be_saved_again(vault):
    vault.write({"Old.md": "causes:: [[B]]", "B.md": ""}).text("export", "--output", "All.canvas")
    assert "still name Old.md: All.canvas:" in vault.text("mv", "Old", "New")
    vault.text("export", "--output", "All.canvas")
    assert '"New.md"' in vault.read("All.canvas")


def test_what_names_the_note_and_is_no_link_is_listed(vault):
    files = {"A.md": "---\nwhy: see [[Old]]\n---\n[[Old]] Old\n```dataview\nLIST FROM [[Old]]\n```\n`[[Older]]`"}
    files |= {"Old.md": "", "b.base": 'filters: up == link("Old")', "menu.yml": "- NotOld.md\n- Old.md"}
    assert vault.write(files).json("mv", "Old", "New")["notices"] == [
        "These places are not links, and still name Old.md: A.md:2, A.md:6, b.base:1, menu.yml:2"
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('---\nup: "[[Caf\\u00e9|a \\"b\\"]]"\n---', '---\nup: "[[Tea|a \\"b\\"]]"\n---'),
        ("[r]: Cafe\u0301.md", "[r]: Tea.md"),
        ("[r]: Caf%c3%a9.md", "[r]: Tea.md"),
        ('<iframe src="Café.md"></iframe>', '<iframe src="Tea.md"></iframe>'),
    ],
)
def test_a_link_follows_however_the_name_is_spelled(vault, before, after):
    vault.write({"Café.md": "", "A.md": before}).text("mv", "Café", "Tea")
    assert vault.read("A.md") == after


def test_links_show_a_new_case_of_the_name(vault):
    vault.write({".obsidian/app.json": "{}", "Mqtt.md": "", "A.md": "[[Mqtt]] [[mqtt]]"}).text("mv", "Mqtt", "MQTT")
    assert vault.read("A.md") == "[[MQTT]] [[mqtt]]"


@pytest.mark.parametrize("given", ["Caf\u00e9/", "caf\u00e9/"])
def test_a_folder_gets_no_twin_in_another_spelling(vault, given):
    vault.write({"Cafe\u0301/A.md": "[[Old]]", "Old.md": ""}).text("mv", "Old", given)
    vault.text("mv", "Old", "New")
    assert notes(vault) == {"Cafe\u0301/A.md": b"[[New]]", "Cafe\u0301/New.md": b""}


def test_a_note_that_a_symbolic_link_leads_to_stays(vault):
    vault.write({"docs/Old.md": ""})
    (vault.path / "README.md").symlink_to("docs/Old.md")
    assert "the symbolic link README.md would lead nowhere" in vault.refusal("mv", "Old", "New")


def test_a_disk_that_ignores_case_is_named_as_the_cause(vault, monkeypatch):
    monkeypatch.setattr("mindnet.edits.move.is_taken", lambda _, path: path.lower() == "old.md")
    assert "Move it to a third name first" in vault.write({"Old.md": ""}).refusal("mv", "Old", "old")


def test_foams_definition_follows_its_wikilink(repo):
    repo.write({"old.md": "", "a.md": '[[old]]\n\n[old]: old.md "Old"\n'}).text("mv", "old", "new")
    assert repo.read("a.md") == '[[new]]\n\n[new]: new.md "Old"\n'


@pytest.mark.parametrize(
    ("old", "new", "path"),
    [
        ("Old", "New", "a/New.md"),
        ("a/Old.md", "New", "a/New.md"),
        ("a/Old.md", "New.md", "New.md"),
        ("Old", ".", "Old.md"),
    ],
)
def test_a_bare_name_stays_in_the_folder_and_a_path_is_a_path(vault, old, new, path):
    vault.write({"a/Old.md": "Text"}).text("mv", old, new)
    assert vault.read(path) == "Text"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["Twin"], "Twin.md exists already"),
        (["twin"], "cannot tell the two names apart"),
        (["../Out.md"], "outside the vault"),
        (["a: b?"], "on every system"),
        (["x:y/b"], "on every system"),
        ([".hidden/Old.md"], "would be no note"),
        (["C# notes"], "Old.md was not moved: a wikilink cannot hold the #"),
        (["A.md/Old"], "A.md is no folder"),
        (["--renumber"], "no decision record"),
        ([], "either the note's new name or --renumber"),
    ],
)
def test_a_move_that_would_lose_something_changes_nothing(vault, arguments, reason):
    before = vault.write(
        {".obsidian/app.json": "{}", "Old.md": "Same", "Twin.md": "Same", "A.md": "[[Old]]"}
    ).contents()
    assert reason in vault.refusal("mv", "Old", *arguments)
    assert vault.contents() == before


def test_the_file_keeps_its_identity_and_mode(vault):
    vault.write({"a/Old.md": "[x](../B.md)", "B.md": ""})
    (vault.path / "a/Old.md").chmod(0o640)
    before = (vault.path / "a/Old.md").stat()
    vault.text("mv", "Old", "./Old.md")
    after = (vault.path / "Old.md").stat()
    assert (vault.read("Old.md"), after.st_ino, after.st_mode) == ("[x](B.md)", before.st_ino, before.st_mode)


RECORDS = {
    "adr/0001-air.md": record(1, "Air", "Superseded by ADR-2"),
    "adr/0002-seal.md": "---\nid: ADR-0002\nissue: 2\n---\n" + record(2, "Seal 2 walls", more="[Air](0001-air.md)\n"),
    "adr/0003-heat.md": "---\nissue: 90\ndepends_on: [2]\n---\n" + record(3, "Heat"),
    "adr/README.md": "| No | Title |\n|---|---|\n| 1 | [Air](0001-air.md) |\n| 2 | [Seal](0002-seal.md) |\n",
    "Guide.md": "[ADR-0002](adr/0002-seal.md#2-seal-2-walls), [ADR 2], ADR-2, `adr/0002-seal.md`, 2 coats.\n\n"
    "[ADR 2]: adr/0002-seal.md\n",
    "main.py": "# See ADR-0002.\n",
}


def test_renumbering_changes_the_title_labels_and_clear_numbers(repo):
    edges = len(repo.write(RECORDS).json("export")["edges"])
    out = repo.text("mv", "ADR-2", "--renumber")
    assert repo.read("adr/0004-seal.md").startswith("---\nid: ADR-0004\nissue: 2\n---\n# 4. Seal 2 walls\n")
    assert "Superseded by ADR-4\n" in repo.read("adr/0001-air.md")
    assert "depends_on: [4]\n" in repo.read("adr/0003-heat.md")
    assert "| 4 | [Seal](0004-seal.md) |" in repo.read("adr/README.md")
    assert repo.read("Guide.md") == (
        "[ADR-0004](adr/0004-seal.md#4-seal-2-walls), [ADR 4], ADR-4, `adr/0004-seal.md`, 2 coats.\n\n"
        "[ADR 4]: adr/0004-seal.md\n"
    )
    assert "main.py:1" in out
    assert repo.read("main.py") == RECORDS["main.py"]
    assert len(repo.json("export")["edges"]) == edges


def test_a_shared_number_is_listed_and_not_guessed(repo):
    repo.write(RECORDS | {"adr/0002-drain.md": record(2, "Drain")})
    report = repo.json("mv", "adr/0002-seal.md", "--renumber")
    assert repo.read("adr/0001-air.md") == RECORDS["adr/0001-air.md"]
    assert repo.read("adr/0002-drain.md") == record(2, "Drain")
    assert "[ADR 4], ADR-2, `adr/0004-seal.md`" in repo.read("Guide.md")
    (notice,) = report["notices"]
    assert notice.endswith(": Guide.md:1, adr/0001-air.md:5, adr/0003-heat.md:3, main.py:1")
    assert "duplicate_number" not in repo.codes()


@pytest.mark.parametrize("order", [[1, 2, 3], [3, 2, 1]])
def test_a_renumbered_row_moves_to_its_place_in_the_index(vault, order):
    def index(numbers):
        names = {1: "air", 2: "seal", 3: "heat", 4: "seal"}
        return "\r\n".join(f"- [ADR-{n}](000{n}-{names[n]}.md)" for n in numbers)

    vault.write(RECORDS | {"adr/README.md": index(order)}).text("mv", "ADR-2", "--renumber")
    assert vault.read("adr/README.md") == index([1, 3, 4] if order[0] == 1 else [4, 3, 1])


@pytest.mark.parametrize("is_in_git", [True, False])
def test_a_number_that_another_record_once_had_is_listed_too(repo, is_in_git):
    if is_in_git:
        repo.commit({"adr/0002-paint.md": record(2, "Paint")})
        repo.git("rm", "adr/0002-paint.md")
    text = "ADR-2 chose white." + ("" if is_in_git else " See [it](adr/0002-paint.md).")
    repo.commit(RECORDS | {"Colours.md": text})
    assert "0002-paint.md once had the number too" in repo.json("mv", "ADR-2", "--renumber")["notices"][0]
    assert repo.read("Colours.md") == text


def test_a_number_that_two_others_still_share_is_neither_raised_nor_cleared(vault):
    vault.write(RECORDS | {"adr/0002-drain.md": record(2, "Drain"), "adr/0002-tile.md": record(2, "Tile")})
    assert vault.json("mv", "0002-seal", "--renumber")["findings"] == {"raised": [], "cleared": []}


def test_a_record_cannot_take_the_number_of_another(vault):
    assert "adr/0003-heat.md has that number already" in vault.write(RECORDS).refusal("mv", "ADR-2", "0003-seal")


def test_a_generated_index_is_left_alone(repo):
    index = "<!-- This file is generated. Do not edit. -->\n" + RECORDS["adr/README.md"]
    out = repo.write(RECORDS | {"adr/README.md": index}).text("mv", "ADR-2", "--renumber")
    assert repo.read("adr/README.md") == index
    assert "says that it is generated" in out


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "arguments", [["adr/0002-seal.md", "--renumber"], ["adr/0002-seal.md", "adr/old/"], ["Guide", "G"]]
)
def test_the_same_command_finishes_a_move_that_was_cut_off_at_any_step(tmp_path, monkeypatch, arguments):
    files = {path: RECORDS[path] for path in ("adr/0001-air.md", "adr/0002-seal.md", "Guide.md")}
    files |= {"A.md": "[[Guide]] [[G]]", "far/G.md": ""}
    whole = Folder(tmp_path / "whole").write(files)
    whole.text("mv", *arguments)
    for step in range(100):
        again, calls = Folder(tmp_path / str(step)).write(files), iter(range(step))

        def dying(real, calls=calls):
            def call(*paths, **options):
                if not os.path.basename(paths[-1]).startswith(".") and next(calls, None) is None:
                    raise Killed
                return real(*paths, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("link", "replace", "unlink"):
                patch.setattr(atomic_write.os, name, dying(getattr(os, name)))
            try:
                again.text("mv", *arguments)
                break
            except Killed:
                pass
        if (again.path / arguments[0]).with_suffix(".md").exists():
            again.text("mv", *arguments)
        assert notes(again) == notes(whole), step
    assert step > 1


@pytest.mark.parametrize(
    ("title", "name"),
    [("S3 storage", "store"), ("Use S3", "use-s3"), ("Python 3 only", "python-3-only"), ("3 replicas", "3-replicas")],
)
def test_a_term_that_holds_the_records_number_is_not_taken_for_it(vault, title, name):
    titles = {"0001-air.md": "Air", "0002-tar.md": "Tar", f"0003-{name}.md": title}
    files = {f"adr/{file}": record(0, text).replace("0. ", "") for file, text in titles.items()}
    rows = "".join(f"| [{text}]({file}) | S{file[3]} |\n" for file, text in titles.items())
    vault.write(files | {"adr/README.md": f"| Title | Severity |\n|---|---|\n{rows}"})
    vault.text("new", "Pump")
    vault.text("mv", "ADR-3", "--renumber")
    assert vault.read(f"adr/0005-{name}.md") == files[f"adr/0003-{name}.md"]
    assert vault.read("adr/README.md").splitlines()[-2:] == [
        "| [Pump](0004-pump.md) | |",
        f"| [{title}](0005-{name}.md) | S3 |",
    ]


def test_a_link_in_the_row_of_a_log_follows(repo):
    rows = ["| D-1 | Use cans, see [[Old]] | Accepted |", *(f"| D-{n} | Use pot {n} | Accepted |" for n in range(2, 6))]
    log = "\n".join(["# Decision log", "", "| ID | Decision | Status |", "|---|---|---|", *rows, ""])
    repo.write({".obsidian/app.json": "{}", "Old.md": "Text\n", "Decisions.md": log})
    repo.text("mv", "Old", "New")
    assert repo.read("Decisions.md") == log.replace("[[Old]]", "[[New]]")
