"""`stale_index`, and the edits that mend an index. cases/reliance_and_indexes.toml has the plain cases."""

import subprocess
from datetime import date

import pytest
from support import Folder

from mindnet.engine.engine import open_snapshot
from mindnet.engine.snapshot import RunOptions
from mindnet.rules.fixes.context import FixContext
from mindnet.rules.registry import RULES
from mindnet.sources.vault_root import Root

TITLES = ("Cans", "Drip", "Rota", "Shade", "Mulch", "Well", "Pump", "Tank")


def name(number):
    return f"{number:04}-{TITLES[number - 1].lower()}.md"


def record(number, status="Accepted"):
    head = f"# {number}. {TITLES[number - 1]}\n\nDate: 2026-01-0{number}"
    return f"{head}\n\n## Status\n\n{status}\n\n## Decision\n\nWater.\n"


def collection(path, index, statuses=None, count=6, called="README.md"):
    records = {f"adr/{name(n)}": record(n, (statuses or {}).get(n, "Accepted")) for n in range(1, count + 1)}
    return Folder(path).write({**records, f"adr/{called}": index})


def rows(form, numbers):
    return "".join(form.format(n=n, file=name(n), stem=name(n)[:-3], title=TITLES[n - 1]) + "\n" for n in numbers)


def stale(vault, *arguments):
    return [found["message"] for found in vault.findings(*arguments) if found["code"] == "stale_index"]


def fixed(vault, *arguments):
    vault.text("fix", "--write", *arguments)
    return vault.read("adr/README.md")


ITEM = "- [{title}]({file})"
TABLE, ROW = "| No. | Title | Status |\n|---|---|---|\n", "| [{n:04}]({file}) | {title} | Accepted |"
STYLES = [
    ("", ITEM),
    ("", "* [{n}. {title}](./{file})"),
    ("", "{n}. [{title}]({file})"),
    ("", "1. [ADR-{n:03}: {title}]({file}) (accepted)"),
    ("", "- [ADR-{n:04}]({file}) - {title}"),
    ("", "- **[{n:04}]({file})** — {title} — Accepted"),
    ("", "- ADR {n}: [{title}]({file})"),
    ("", "- [{file}]({file})\n"),
    ("", "- [[{stem}]]"),
    ("", "- [[{stem}|{title}]]"),
    (TABLE, ROW),
    (TABLE, "| {n:03} | [[{stem}\\|{title}]] | ✅ **Accepted** |"),
    ("No. | Title | Date\n--|--|--\n", "ADR-{n} | [{title}]({file}) | 2026-01-0{n}"),
    ("| No. | Title      | Status   |\n|---|---|---|\n", "| {n}   | [{title}]({file}) | accepted |"),
]


@pytest.mark.parametrize(("head", "form"), STYLES)
@pytest.mark.parametrize("order", [range(1, 9), range(8, 0, -1)], ids=["ascending", "descending"])
def test_fix_writes_the_rows_that_the_author_would(tmp_path, head, form, order):
    vault = collection(
        tmp_path, f"# Decisions\n\n{head}{rows(form, (n for n in order if n not in (1, 4, 8)))}", count=8
    )
    assert stale(vault) == ["This index leaves out 3 records: 0008-tank.md, 0004-shade.md, 0001-cans.md."]
    assert fixed(vault) == f"# Decisions\n\n{head}{rows(form, order)}"
    assert stale(vault) == []


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.rstrip],
    ids=["CRLF", "BOM", "no final newline"],
)
def test_the_way_that_an_index_is_saved_stays(tmp_path, saved):
    vault = collection(tmp_path, saved(TABLE + rows(ROW, range(1, 6))))
    assert fixed(vault) == saved(TABLE + rows(ROW, range(1, 7)))


def test_a_title_stays_text(tmp_path):
    vault = collection(tmp_path, TABLE + rows(ROW, range(1, 6)))
    vault.write({f"adr/{name(6)}": record(6).replace("Well", "Well | [deep] or [wide](x.md)")})
    assert fixed(vault).endswith("| [0006](0006-well.md) | Well \\| \\[deep\\] or wide | Accepted |\n")


def test_a_status_is_spelled_as_in_other_rows_and_its_remark_stays(tmp_path):
    first, third = "| [0001](0001-cans.md) | Cans | ", "| [0003](0003-rota.md) | Rota | "
    index = (TABLE + rows(ROW, range(1, 7))).replace(f"{first}Accepted", f"{first}*Replaced* by ADR-2")
    statuses = {1: "Superseded by ADR-2", 6: "Superseded by ADR-5"}
    vault = collection(tmp_path, index.replace(f"{third}Accepted", f"{third}Proposed (for beds)"), statuses)
    assert stale(vault) == [
        'Line 5 lists 0003-rota.md as "proposed", but the record says "accepted". '
        'Line 8 lists 0006-well.md as "accepted", but the record says "superseded".'
    ]
    expected = index.replace(f"{third}Accepted", f"{third}Accepted (for beds)")
    assert fixed(vault) == expected.replace("Well | Accepted", "Well | *Replaced* by ADR-5")


def test_a_row_that_is_ahead_of_its_record_is_set_back_only_with_unsafe(tmp_path):
    index = TABLE + rows(ROW, range(1, 7))
    vault = collection(tmp_path, index, {6: "Proposed"})
    assert "this row is ahead of 0006-well, which is still proposed" in vault.text("fix")
    assert fixed(vault) == index
    assert fixed(vault, "--unsafe") == index.replace("Well | Accepted", "Well | Proposed")


def test_a_row_is_right_if_only_the_successor_says_so(tmp_path):
    index = (TABLE + rows(ROW, range(1, 7))).replace("Cans | Accepted", "Cans | Superseded by [2](0002-drip.md)")
    vault = collection(tmp_path, index)
    assert len(stale(vault)) == 1
    vault.write({"Plan.md": "supersedes:: [[0001-cans]]\n"})
    assert stale(vault) == []


def test_rows_move_between_status_headings(tmp_path):
    def index(accepted, proposed, rest):
        return f"# Log\n\n## Accepted ADRs\n\n{rows(ITEM, accepted)}\n## Proposed\n\n{rows(ITEM, proposed)}\n{rest}"

    statuses = {1: "Rejected", 2: "Superseded by ADR-3", 6: "Proposed", 7: "Proposed"}
    vault = collection(tmp_path, index([1, 2, 3, 5], [4, 6], "## Rejected\n\n- n/a\n\n## Help\n"), statuses, count=7)
    fallen = f"## Rejected\n\n{rows(ITEM, [1])}\n## Superseded\n\n{rows(ITEM, [2])}\n## Help\n"
    assert fixed(vault) == index([3, 4, 5], [6, 7], fallen)
    assert stale(vault) == []


def test_a_missing_status_heading_is_added_with_the_head_of_its_table(tmp_path):
    head, row = "| No. | Title |\n|---|---|\n", "| [{n:04}]({file}) | {title} |"
    vault = collection(tmp_path, f"# Log\n\n## Accepted\n\n{head}{rows(row, range(1, 7))}", {6: "Deprecated"})
    expected = f"# Log\n\n## Accepted\n\n{head}{rows(row, range(1, 6))}\n## Deprecated\n\n{head}{rows(row, [6])}"
    assert fixed(vault) == expected


def test_symbols_follow_the_legend(tmp_path):
    legend, item = "\n## Statuses\n\n- ✅ Accepted\n- 🤔 Proposed\n- ⌛️ Superseded\n", "1. %s [{title}]({file})"
    index = rows(item % "✅", range(1, 5)) + rows(item % "🤔", [5])
    vault = collection(tmp_path, index + legend, {1: "Superseded by ADR-2", 5: "Proposed"})
    assert fixed(vault) == index.replace("✅", "⌛️", 1) + rows(item % "✅", [6]) + legend


def test_a_symbol_that_nothing_explains_is_not_copied(tmp_path):
    index = rows("- ✅ [{title}]({file})", range(1, 5)) + rows("- 🤔 [{title}]({file})", [5])
    assert fixed(collection(tmp_path, index)) == index + rows(ITEM, [6])


def test_other_columns_come_from_the_record_or_are_left_to_the_user(tmp_path):
    head = "| Record | Owner | Summary |\n|---|---|---|\n"
    vault = collection(tmp_path, head + rows("| [{title}]({file}) | Ann | Wet |", range(1, 6)))
    vault.write({f"adr/{name(6)}": record(6).replace("Date:", "**Owner:** Bo\nDate:")})
    assert 'fill in "Summary"' in vault.text("fix")
    assert fixed(vault).endswith("| [Well](0006-well.md) | Bo | |\n")


def test_no_topic_is_guessed(tmp_path):
    index = f"## Water\n\n{rows(ITEM, [1, 3, 5])}\n## Soil\n\n{rows(ITEM, [2, 4])}"
    vault = collection(tmp_path, index)
    assert "The line is: - [Well](0006-well.md)" in vault.text("fix")
    assert fixed(vault) == index


@pytest.mark.parametrize(
    ("remark", "is_generated"),
    [
        ("<!-- adrlog -->", True),
        ("<!-- INDEX:START -->", True),
        ("This file is auto-generated by `make index`.", True),
        ("> Do not edit by hand.", True),
        ("Do not edit an accepted record. The client is generated from them.", False),
        ("<!-- prettier-ignore-start -->", False),
        ("<!-- START doctoc generated TOC -->", False),
    ],
)
def test_a_generated_index_is_left_alone(tmp_path, remark, is_generated):
    index = f"{remark}\n\n{rows(ITEM, range(1, 6))}"
    vault = collection(tmp_path, index)
    assert ("generate it again" in stale(vault)[0]) == is_generated
    assert ("says that it is generated" in vault.text("fix")) == is_generated
    assert (fixed(vault) == index) == is_generated


@pytest.mark.parametrize(
    "sixth",
    [
        "| 0006 | Well | Accepted |\n",
        "| [0006](0006-old-name.md) | Well | Accepted |\n",
        "| [Six](https://example.org/adr/0006-well.md) | Well | Accepted |\n",
        "\nSee also [the well](0006-well.md).\n",
    ],
)
def test_a_record_that_is_named_in_another_way_gets_no_second_row(tmp_path, sixth):
    assert stale(collection(tmp_path, TABLE + rows(ROW, range(1, 6)) + sixth)) == []


def test_a_review_that_lists_some_records_is_no_index(tmp_path):
    assert stale(collection(tmp_path, rows(ITEM, range(1, 6)), count=8, called="review.md")) == []


def test_fallen_records_may_be_left_out_on_purpose(tmp_path):
    assert stale(collection(tmp_path, rows(ITEM, range(3, 9)), {1: "Rejected", 2: "Deprecated"}, count=8)) == []


def test_an_ignored_index_is_not_fixed(tmp_path):
    index = f"---\nmindnet-ignore: stale_index\n---\n{rows(ITEM, range(1, 6))}"
    vault = collection(tmp_path, index)
    assert (stale(vault), fixed(vault)) == ([], index)


def test_a_warm_run_follows_the_status_of_a_record_that_the_index_leaves_out(tmp_path):
    vault = collection(tmp_path, rows(ITEM, range(3, 9)), {1: "Rejected", 2: "Deprecated"}, count=8)
    assert stale(vault) == []
    vault.write({f"adr/{name(2)}": record(2)})
    assert stale(vault) == ["This index leaves out 2 records: 0002-drip.md, 0001-cans.md."]


def test_since_reports_an_index_only_when_another_record_goes_stale(tmp_path):
    vault = collection(tmp_path, rows(ITEM, range(1, 6)), count=7)
    for arguments in ("init -q", "add .", "-c user.name=Ann -c user.email=ann@example.org commit -qm Start"):
        subprocess.run(["git", *arguments.split()], cwd=vault.path, check=True)
    vault.write({"adr/README.md": rows(ITEM, range(1, 7))})
    assert (len(stale(vault)), stale(vault, "--since", "HEAD")) == (1, [])
    vault.write({f"adr/{name(8)}": record(8)})
    assert stale(vault, "--since", "HEAD") == ["This index leaves out 2 records: 0008-tank.md, 0007-pump.md."]


def test_the_editor_is_offered_the_safe_update_first(tmp_path):
    vault = collection(tmp_path, TABLE + rows(ROW, range(1, 6)), {5: "Proposed"})
    snapshot = open_snapshot(Root(vault.path, ""), RunOptions(), cache=False)
    [finding] = [found for found in snapshot.findings().reported if found.code == "stale_index"]
    context = FixContext(snapshot.graph, date(2026, 1, 9))
    assert [(change.is_safe, len(change.edits)) for change in context.changes_for(finding)] == [(True, 1), (False, 2)]
    assert [label for _, label in RULES["stale_index"].related(context.spans, finding)] == [
        'Listed as "accepted", but the record says "proposed"',
        "Not in the index",
    ]
