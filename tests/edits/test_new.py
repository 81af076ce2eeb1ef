"""`mindnet new`: a record in its collection's style, or a typed note."""

from datetime import date

import pytest
from support import finished, note

import mindnet.writers.write_change as write_change
from mindnet import MindnetError, open_vault

TODAY = date.today()
PARTS = "## Context\n\nIt is damp.\n\n## Decision\n\nWe act.\n\n## Consequences\n\nIt is dry.\n"
EMPTY = "## Context\n\n## Decision\n\n## Consequences\n"
NYGARD = "# {n}. {title}\n\nDate: 2020-01-0{n}\n\n## Status\n\nAccepted\n\n"
INDEX = "| No | Title | Status |\n|---|---|---|\n" + "".join(
    f"| {n} | [{title}](000{n}-{title.lower()}-it.md) | Accepted |\n"
    for n, title in enumerate(["Air", "Seal", "Heat"], 1)
)


def records(head=NYGARD, name="000{n}-{slug}-it.md", folder="adr/", body=PARTS):
    values = ({"n": n, "title": title, "slug": title.lower()} for n, title in enumerate(["Air", "Seal", "Heat"], 1))
    return {folder + name.format(**one): head.format(**one) + body for one in values}


def created(vault, *arguments):
    (path,) = [file["file"] for file in vault.json("new", *arguments)["files"] if file["action"] == "created"]
    return path, vault.read(path)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (NYGARD, f"# 4. Dig: a drain\n\nDate: {TODAY}\n\n## Status\n\nProposed\n\n"),
        ("#  {title}\n\nStatus: Accepted\n\n", "# Dig: a drain\n\nStatus: Proposed\n\n"),
        (
            "---\nid: ADR-00{n}\ntitle: {title}\nstatus: accepted\nteam: cellar\nauthor: Ann\nticket: 7{n}\n"
            "tags:\n  - adr\n  - {slug}\nsupersedes: []\n---\n# ADR-00{n} — {title}\n\n",
            '---\nid: ADR-004\ntitle: "Dig: a drain"\nstatus: proposed\nteam: cellar\nauthor:\nticket:\n'
            "tags: [adr]\nsupersedes: []\n---\n# ADR-004 — Dig: a drain\n\n",
        ),
        (
            "# ADR: {title}\n\n- **Status:** Accepted,\n  happily\n- **Date:** 1{n}.02.2020\n\nSo {title}.\n\n",
            f"# ADR: Dig: a drain\n\n- **Status:** Proposed\n- **Date:** {TODAY:%d.%m.%Y}\n\n",
        ),
        (
            "# {title}\n\n| Field  | Value      |\n|---|---|\n| Status | APPROVED   |\n| Scope  | {slug}   |\n\n",
            "# Dig: a drain\n\n| Field  | Value      |\n|---|---|\n| Status | PROPOSED   |\n| Scope  |        |\n\n",
        ),
        (
            "# {title}\n\n| No | Status | Date |\n|---|---|---|\n| {n} | Accepted | March {n}, 2020 |\n\n",
            f"# Dig: a drain\n\n| No | Status | Date |\n|---|---|---|\n"
            f"| 4 | Proposed | {TODAY:%B} {TODAY.day}, {TODAY.year} |\n\n",
        ),
        (
            "# {title}\n\n## Metadata\n\n**Status:** Accepted · **Date:** 2020-01-0{n}\n\n",
            f"# Dig: a drain\n\n## Metadata\n\n**Status:** Proposed · **Date:** {TODAY}\n\n",
        ),
        ("{title}\n===\n\n## Status: Accepted\n\n", "Dig: a drain\n===\n\n## Status: Proposed\n\n"),
    ],
)
def test_a_record_has_the_shape_of_the_latest(vault, head, expected):
    assert created(vault.write(records(head)), "Dig: a drain") == ("adr/0004-dig-a-drain.md", expected + EMPTY)


def test_what_is_particular_to_the_latest_record_is_left_out(vault):
    last = "adr/0003-heat-it.md"
    own = records()[last].replace("Accepted\n", "Accepted\n\nSupersedes ADR-1\n") + "\n## Boiler sizes\n\n### Gas\n"
    text = created(vault.write(records() | {last: own, "adr/0004-stub.md": "# 4. Stub\n"}), "Dig")[1]
    assert text == f"# 5. Dig\n\nDate: {TODAY}\n\n## Status\n\nProposed\n\n{EMPTY}"


def test_line_ends_follow_the_collection(vault):
    vault.write(
        {path: "\ufeff" + text.replace("\n", "\r\n").replace(". ", ".\xa0") for path, text in records().items()}
    )
    text = created(vault, "Dig", "--supersedes", "ADR-1")[1]
    assert text.startswith("# 4. Dig\r\n")
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("ADR-00{n}_{slug}_it.md", "Dig für Ann's drain", "ADR-004_dig_fur_anns_drain.md"),
        ("ADR {n} - {title} it.md", "Dig a drain?", "ADR 4 - Dig a drain.md"),
        ("00{n}-{title}-It.md", "Dig a Drain", "004-Dig-a-Drain.md"),
        ("rfc-{n}.md", "Dig", "rfc-4.md"),
        ("000{n}-{slug}/README.md", "Dig", "0004-dig/README.md"),
        ("2020010{n}-{slug}.md", "Dig", f"{TODAY:%Y%m%d}-dig.md"),
        ("2020-01-0{n}-{slug}.md", "Dig", f"{TODAY}-dig.md"),
        (f"ADR-{TODAY.year}-00{{n}}-{{slug}}.md", "Dig", f"ADR-{TODAY.year}-004-dig.md"),
        ("000{n}-{slug}.md", "../a: b?", "0004-a-b.md"),
        ("000{n}-{slug}.md", "Template", "0004-on-template.md"),
        ("000{n}-{slug}.md", "排水", "0004-排水.md"),
        ("000{n}-{slug}.md", "word " * 90, f"0004{'-word' * 24}.md"),
    ],
)
def test_a_file_is_named_as_its_neighbours_are(vault, name, title, expected):
    assert created(vault.write(records(name=name)), title)[0] == f"adr/{expected}"


@pytest.mark.parametrize(
    "path", ["adr/template.md", "adr/templates/template.md", "adr/0000-template.md", "adr-template.md"]
)
def test_the_template_is_filled_in(vault, path):
    body = "## Context\n\n{Why?}\n\n## Decision\n\n## Consequences\n\n## Links\n\n"
    head = "<!-- Copy me -->\n# NNNN. [Title]\n\nDate: YYYY-MM-DD\n\n## Status\n\n[Proposed | Accepted]\n\n"
    vault.write(records() | {path: f"{head}{body}* [Other](NNNN-other.md)\n* {{more}}\n"})
    assert created(vault, "Dig")[1] == f"# 4. Dig\n\nDate: {TODAY}\n\n## Status\n\nProposed\n\n{body}* {{more}}\n"


def test_a_real_record_that_is_called_template_lends_no_text(vault):
    vault.write(records() | {"adr/0000-adr-template.md": NYGARD.format(n=0, title="Keep records") + PARTS})
    assert created(vault, "Dig")[1].endswith(EMPTY)


def test_an_empty_folder_for_records_gets_the_first(vault):
    text = f"# 1. Dig\n\nDate: {TODAY}\n\n## Status\n\nProposed\n\n{EMPTY}"
    assert created(vault, "Dig", "--in", "docs/adr") == ("docs/adr/0001-dig.md", text)


def test_the_number_is_free_on_every_branch(repo):
    repo.write(records(folder="docs/adr/")).commit()
    for number, ref in ((4, "refs/heads/other"), (7, "refs/remotes/origin/theirs"), (20, "refs/tags/old")):
        repo.write({f"docs/adr/{number:04}-taken.md": "", "docs/adr/img/0500-error.md": ""}).commit()
        repo.git("update-ref", ref, "HEAD")
        repo.git("reset", "--hard", "HEAD~")
    assert repo.json("new", "Dig", "--vault", "docs/adr", "--dry-run")["files"][0]["file"] == "0008-dig.md"
    assert created(repo, "Dig")[0] == "docs/adr/0008-dig.md"


def test_without_a_readable_repository_it_says_that_branches_were_not_read(vault):
    assert "another branch may have" in vault.write(records() | {".git/HEAD": ""}).text("new", "Dig")


def test_obsidians_folder_for_new_notes_comes_first(vault):
    setting = '{"newFileLocation": "folder", "newFileFolderPath": "Inbox"}'
    vault.write({".obsidian/app.json": setting, "A.md": note("claim"), "B.md": note("claim")})
    assert created(vault, "C", "--type", "claim")[0] == "Inbox/C.md"


def test_sub_folders_that_count_apart_keep_their_own_numbers(vault):
    vault.write(
        records() | records(folder="adr/roof/") | {"adr/0009-more.md": NYGARD.format(n=9, title="More") + PARTS}
    )
    assert created(vault, "Tile", "--supersedes", "adr/roof/0001-air-it.md")[0] == "adr/roof/0004-tile.md"
    assert created(vault, "Dig")[0] == "adr/0010-dig.md"


def test_a_proposal_joins_the_index_and_leaves_the_old_record_in_force(vault):
    report = vault.write(records() | {"adr/README.md": INDEX}).json(
        "new", "Dig", "--supersedes", "2", "--based-on", "1"
    )
    assert [file["file"] for file in report["files"]] == ["adr/0004-dig.md", "adr/README.md"]
    assert vault.read("adr/README.md") == f"{INDEX}| 4 | [Dig](0004-dig.md) | Proposed |\n"
    assert vault.codes() == ["missing_section"]
    assert list(open_vault(vault.path).impact("ADR-1").dependants) == ["adr/0004-dig.md"]
    vault.text("mark", "ADR-4", "accepted")
    assert open_vault(vault.path).impact("ADR-2").fallen


ACCEPTING = ("new", "Dig", "--supersedes", "ADR-2", "--status", "accepted")


@pytest.mark.parametrize(("arguments", "written"), [(ACCEPTING, 1), (ACCEPTING, 2), (("new", "Dig"), 1)])
def test_after_a_full_disk_the_same_command_finishes_the_job(vault, monkeypatch, arguments, written):
    files = records() | {"adr/README.md": INDEX}
    vault.write(files).text(*arguments)
    whole = vault.contents()
    assert ("Superseded" in vault.read("adr/0002-seal-it.md")) == (arguments == ACCEPTING)
    (vault.write(files).path / "adr/0004-dig.md").unlink()
    real, room = write_change.write_file, iter(range(written))

    def write_file(*arguments, **options):
        if next(room, None) is None:
            raise MindnetError("No space left")
        real(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(write_change, "write_file", write_file)
        assert "No space left" in vault.refusal(*arguments)
    vault.text(*arguments)
    assert vault.contents() == whole
    assert "adr/0004-dig.md has that title already" in vault.refusal(*arguments)


@pytest.mark.parametrize("arguments", [["heat"], ["3. Heat"], ["Heat", "--supersedes", "ADR-1"]])
def test_a_title_that_exists_is_refused_even_if_the_index_lacks_it(vault, arguments):
    before = vault.write(records() | {"adr/README.md": INDEX.rpartition("| 3 ")[0]}).contents()
    assert "adr/0003-heat-it.md has that title already" in vault.refusal("new", *arguments)
    assert vault.contents() == before


@pytest.mark.parametrize("name", ["000{n}-{slug}.md", "rfc-{n}.md"])
def test_records_without_a_title_get_no_twin(vault, name):
    vault.write(records("Status: Accepted\n\n", name)).text("new", "Dig a drain")
    assert "has that title already" in vault.refusal("new", "Dig a drain")


def test_two_runs_at_once_get_two_numbers(vault):
    vault.write(records() | {"adr/README.md": INDEX})
    # Both have read the vault before either writes.
    first, second = open_vault(vault.path), open_vault(vault.path)
    assert (first.new("Dig").files[0], second.new("Pump").files[0]) == ("adr/0004-dig.md", "adr/0005-pump.md")
    runs = [vault.spawn("new", title) for title in ("Paint", "Tile")]
    assert [finished(run).code for run in runs] == [0, 0]
    assert [row[:4] for row in vault.read("adr/README.md").splitlines()[-4:]] == ["| 4 ", "| 5 ", "| 6 ", "| 7 "]


@pytest.mark.parametrize(
    ("title", "path"),
    [("../a: b?", "a b.md"), ("CON", "CON_.md"), ("C# [[x]] %%y%% <b>\n#z.", "C x y b z.md"), (".md", "md.md")],
)
def test_a_typed_notes_title_is_text(vault, title, path):
    assert created(vault, title, "--type", "claim")[0] == path
    read = open_vault(vault.path)._snapshot.vault.note(path)
    assert (read.links, read.tags, read.faults, read.properties["type"]) == ((), (), (), "claim")
    assert "has that title already" in vault.refusal("new", title, "--type", "claim")


def test_a_typed_note_joins_its_kind_and_supersedes_at_once(vault):
    vault.write(
        {
            "claims/wall-is-dry.md": note("claim"),
            "claims/roof-is-old.md": note("claim"),
            "Probe.md": note("observation"),
        }
    )
    assert created(vault, "Pipe leaks", "--type", "claim")[0] == "claims/pipe-leaks.md"
    vault.text("new", "Wall is wet", "--supersedes", "wall-is-dry", "--based-on", "Probe")
    assert "type: claim" in vault.read("claims/wall-is-wet.md")
    assert "status: superseded" in vault.read("claims/wall-is-dry.md")
    assert "claims/wall-is-wet.md" in open_vault(vault.path).impact("Probe").dependants


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["Dig"], "Choose with --in: adr or rfc."),
        ([" \n"], "The title is empty"),
        (["???", "--type", "claim"], "No file can be named"),
        (["Dig", "--in", ""], "--in is empty"),
        (["Dig", "--in", "a:b/adr"], "on every system"),
        (["Dig", "--in", ".."], "outside the vault"),
        (["Dig", "--in", "adr/0001-air-it.md"], "needs a folder or a decision log"),
        (["Dig", "--in", "adr", "--status", "a\nb: c"], "is no status"),
        (["Dig", "--type", "a: [b"], "--type needs a name"),
        (["Dig", "--supersedes", "Nothing"], "There is no note"),
    ],
)
def test_wrong_use_changes_nothing(vault, arguments, reason):
    before = vault.write(records() | records(folder="rfc/")).contents()
    assert reason in vault.refusal("new", *arguments)
    assert vault.contents() == before


def test_the_api_moves_on_to_the_changed_vault(vault):
    opened = open_vault(vault.write(records()).path)
    assert opened.new("Dig", dry_run=True).files == opened.new("Dig", based_on="ADR-1").files == ["adr/0004-dig.md"]
    assert "adr/0005-air-it.md" in opened.mv("ADR-1", renumber=True).files
    assert list(opened.impact("ADR-5").dependants) == ["adr/0004-dig.md"]
    with pytest.raises(MindnetError, match="`renumber`"):
        opened.mv("ADR-2")


def test_a_typed_note_has_its_type_and_status_where_its_neighbours_have_theirs(vault):
    nested = "---\nmetadata:\n  type: claim\n  status: accepted\n---\n"
    vault.write({"claims/A.md": nested, "claims/B.md": nested})
    _, text = created(vault, "It leaks", "--type", "claim", "--status", "draft")
    assert text.endswith(f"\nmetadata:\n  type: claim\n  status: draft\ncreated: {TODAY}\n---\n# It leaks\n")


def test_a_title_with_brackets_makes_a_whole_link(vault):
    first = "# 1. Cans\n\n## Status\n\nSuperseded by [2. Drip](0002-drip.md)\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"
    second = "# 2. Drip\n\n## Status\n\nAccepted\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"
    vault.write({"adr/0001-cans.md": first, "adr/0002-drip.md": second})
    vault.text("new", "Support [ids]", "--supersedes", "ADR-2", "--status", "accepted")
    assert "Superseded by [3. Support \\[ids\\]](0003-support-ids.md)" in vault.read("adr/0002-drip.md")
