"""`mindnet mark` and `link` on decision records: they follow the record and its neighbours."""

from datetime import date

import pytest

from mindnet import MindnetError
from mindnet.writers import write_change

TODAY = date.today().isoformat()
BODY = "## Context\n\nIt is damp.\n\n## Decision\n\nWe act.\n\n## Consequences\n\nIt dries.\n"
NAMES = ["0001-air", "0002-tar", "0003-pump", "0004-drain"]
AIR, TAR, PUMP, DRAIN = (f"adr/{name}.md" for name in NAMES)
TO_AIR, TO_TAR = "[1. Air](0001-air.md)", "[2. Tar](0002-tar.md)"


def record(number, head):
    """`head` is what follows the title. Properties end in a line with `---`."""
    properties, rule, rest = head.partition("\n---\n") if head.startswith("---") else ("", "", head)
    title = NAMES[number - 1][5:].capitalize()
    return f"{properties}{rule}# {number}. {title}\n\n{rest}{chr(10) * 2 * bool(rest)}{BODY}"


def collection(vault, *heads):
    return vault.write({f"adr/{NAMES[at]}.md": record(at + 1, head) for at, head in enumerate(heads)})


def section(text):
    return f"## Status\n\n{text}"


def table(status, supersedes="N/A", superseded_by="N/A"):
    return (
        f"| | |\n|---|---|\n| Status | {status} |\n| Supersedes | {supersedes} |\n| Superseded by: | {superseded_by} |"
    )


@pytest.mark.parametrize(
    ("head", "old", "new"),
    [
        (section("Accepted"), section(f"Superseded by {TO_TAR}"), section(f"Accepted\n\nSupersedes {TO_AIR}")),
        ("Status: Accepted", f"Status: Superseded by {TO_TAR}", f"Status: Accepted\n\nSupersedes: {TO_AIR}"),
        (
            "- **Status:** accepted\n- **Date:** 2020-01-01",
            f"- **Status:** superseded by {TO_TAR}\n- **Date:** 2020-01-01",
            f"- **Status:** accepted\n- **Supersedes:** {TO_AIR}\n- **Date:** 2020-01-01",
        ),
        (table("Approved"), table("Superseded", superseded_by=TO_TAR), table("Approved", TO_AIR)),
        (
            "| | |\n|---|---|\n| Status     | Accepted |",
            f"| | |\n|---|---|\n| Status     | Superseded by {TO_TAR} |",
            f"| | |\n|---|---|\n| Status     | Accepted |\n| Supersedes | {TO_AIR} |",
        ),
        (
            "---\nstatus: accepted\n---\n",
            f"---\nstatus: superseded by {TO_TAR}\n---\n",
            f"---\nstatus: accepted\n---\nSupersedes {TO_AIR}",
        ),
        (
            "---\nstatus: active\n---\n" + section("**Accepted**."),
            "---\nstatus: superseded\n---\n" + section(f"**Superseded** by {TO_TAR}."),
            "---\nstatus: active\n---\n" + section(f"**Accepted**.\n\nSupersedes {TO_AIR}"),
        ),
    ],
)
def test_without_a_model_a_supersession_follows_the_records_own_head(vault, head, old, new):
    before = collection(vault, head, head).contents()
    vault.text("mark", "1", "superseded", "--by", "2")
    assert (vault.read(AIR), vault.read(TAR)) == (record(1, old), record(2, new))
    assert vault.findings() == []
    assert vault.json("mark", "1", "superseded", "--by", "2")["files"] == []
    if "Approved" not in head and "active" not in head:
        vault.text("mark", "1", "accepted")
        assert vault.contents() == before


@pytest.mark.parametrize(
    ("plain", "old", "new"),
    [
        (
            section("✅ Accepted"),
            section("⌛ Superseded by [{N}]({F})"),
            section("✅ Accepted\n\nSupersedes: [{N}]({F})"),
        ),
        (
            "---\nstatus: Accepted\n---\n" + section("Accepted"),
            '---\nstatus: Superseded\nsuperseded_by: ["{N}"]\n---\n' + section("Superseded by [ADR-{N}](./{F})"),
            '---\nstatus: Accepted\nsupersedes: ["{N}"]\n---\n'
            + section("Accepted\n\nSupersedes:\n\n- [ADR-{N}](./{F})"),
        ),
        (
            "---\nstatus: accepted\nsupersedes: []\nsuperseded-by: null\n---\n",
            "---\nstatus: superseded\nsupersedes: []\nsuperseded-by: ADR-{N}\n---\n",
            "---\nstatus: accepted\nsupersedes: [ADR-{N}]\nsuperseded-by: null\n---\n",
        ),
        (
            "**Status**: Accepted",
            "**Status**: Superseded\n\n**Superseded by**: ADR {N}",
            "**Status**: Accepted\n\n**Replaces**: ADR {N}",
        ),
    ],
)
def test_a_supersession_is_written_as_the_neighbours_write_theirs(vault, plain, old, new):
    def naming(head, number):
        return head.format(N=f"000{number}", F=f"{NAMES[number - 1]}.md")

    collection(vault, plain, plain, naming(old, 4), naming(new, 3)).text("mark", "1", "superseded", "--by", "2")
    assert (vault.read(AIR), vault.read(TAR)) == (record(1, naming(old, 2)), record(2, naming(new, 1)))


def test_links_as_mappings_get_another_mapping(vault):
    def head(status, *links):
        items = "".join(f"- target: {target}\n  kind: {kind}\n" for target, kind in links)
        return f"---\nstatus: {status}\n{'links:' + chr(10) if links else ''}{items}---\n"

    models = head("superseded", (4, "supersededby")), head("accepted", (3, "supersedes"))
    collection(vault, head("accepted"), head("accepted", (4, "amends")), *models)
    vault.text("mark", "1", "superseded", "--by", "2")
    assert vault.read(AIR) == record(1, head("superseded", (2, "supersededby")))
    assert vault.read(TAR) == record(2, head("accepted", (4, "amends"), (1, "supersedes")))
    vault.text("link", "2", "supersedes", "1", "--remove")
    assert (vault.read(AIR), vault.read(TAR)) == (
        record(1, head("superseded")),
        record(2, head("accepted", (4, "amends"))),
    )


def test_a_relation_goes_into_the_section_that_the_neighbours_have_for_it(vault):
    collection(vault, *[section("Accepted")] * 3)
    vault.write({PUMP: vault.read(PUMP) + "\n## Links\n\n- Depends on [0001-air](0001-air.md)\n"})
    before = vault.read(TAR)
    vault.text("link", "2", "depends_on", "1")
    assert vault.read(TAR) == before + "\n## Links\n\n- Depends on [0001-air](0001-air.md)\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\nstatus: Final\nrequires: 3\n---\n", "---\nstatus: Final\nrequires: 3, 1\n---\n"),
        ("Status: Accepted\nRequires: ADR-3", "Status: Accepted\nRequires: ADR-3, ADR-1"),
        (section("Accepted\n\nRequires:\n- ADR-3"), section("Accepted\n\nRequires:\n- ADR-3\n- ADR-1")),
    ],
)
def test_a_relation_joins_the_records_own_list_and_leaves_it_again(vault, before, after):
    collection(vault, section("Accepted"), before, section("Accepted")).text("link", "2", "depends_on", "1")
    assert vault.read(TAR) == record(2, after)
    vault.text("link", "2", "depends_on", "1", "--remove")
    assert vault.read(TAR) == record(2, before)


def test_a_relation_in_a_sentence_is_left_to_the_user(vault):
    before = collection(
        vault, section("Accepted"), section("Accepted\n\nThis ADR amends ADR-1, as it rains.")
    ).contents()
    assert f"the edge at {TAR}:7 cannot be taken out" in vault.refusal("link", "2", "amends", "1", "--remove")
    assert vault.contents() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Proposed. It needs money.", "Deprecated. It needs money."),
        ("`ACCEPTED`", "`DEPRECATED`"),
        ("🤔 Under review", "Deprecated"),
        ("Adopting", "Deprecated"),
        ("Accepted (2020-03-01).", f"Deprecated ({TODAY}); previously accepted (2020-03-01)."),
        ("Accepted - for the cellar", "Deprecated; previously accepted - for the cellar"),
        ("Accepted (amends ADR-2)", "Deprecated (amends ADR-2)"),
        ("Partly superseded by ADR-2", "Deprecated; partly superseded by ADR-2"),
        ("Superseded by ADR-2", "Deprecated by ADR-2"),
        ("Proposed → Accepted", "Proposed → Deprecated"),
        ("{proposed | accepted | rejected}", "Deprecated"),
        ("- [x] Accepted\n- [ ] Deprecated", "- [ ] Accepted\n- [x] Deprecated"),
        ("- 2020-01-01: Proposed\n- 2020-02-01: Accepted by Ann", f"{{}}\n- {TODAY}: Deprecated"),
        ("- **Accepted** (2020-02-01)\n- **Proposed** (2020-01-01)", f"- **Deprecated** ({TODAY})\n{{}}"),
        (f"**Proposed ({TODAY}).**", f"**Deprecated ({TODAY}).**"),
        ("* **Proposed (2020-01-01).**\n* **Accepted (2020-02-01, #7).**", f"{{}}\n* **Deprecated ({TODAY})**"),
        (
            "Accepted (2020-02-01, #7).\n\nFlipped from proposed after 2020-01-31.",
            f"Deprecated ({TODAY}); previously accepted (2020-02-01, #7).\n\nFlipped from proposed after 2020-01-31.",
        ),
        ("Accepted 2020-01-01\n\nAnn agrees.\n\n> **Amended 2020-02-01.** No tar.", f"Deprecated ({TODAY})\n\n{{}}"),
        ("Proposed 13.01.2020\n\nAccepted 14.02.2020", f"{{}}\n\nDeprecated {date.today():%d.%m.%Y}"),
        (
            "| Date | Status | By |\n|-|-|-|\n| 2020-01-01 | Proposed | Ann |\n| 2020-02-01 | Accepted | Bo |",
            f"{{}}\n| {TODAY} | Deprecated |  |",
        ),
    ],
)
def test_a_status_section_keeps_what_it_said_about_the_old_status(vault, before, after):
    collection(vault, section(before), section("Accepted")).text("mark", "1", "deprecated")
    assert vault.read(AIR) == record(1, section(after.format(before)))
    assert vault.json("list")["notes"][0]["status"] == "deprecated"


@pytest.mark.parametrize(
    ("others", "added"),
    [
        (section("Accepted"), section("Deprecated")),
        ("* Status: accepted", "* Status: deprecated"),
        ("---\nstatus: Accepted\n---\n", "---\nstatus: Deprecated\n---\n"),
        ("", "Status: Deprecated"),
    ],
)
def test_a_record_without_a_status_gets_one_where_the_others_have_it(vault, others, added):
    collection(vault, "", others, others).text("mark", "1", "deprecated")
    assert vault.read(AIR) == record(1, added)


def test_a_standard_status_is_written_in_the_collections_word(vault):
    collection(vault, section("Vorgeschlagen"), *[section("Angenommen")] * 2).text("mark", "1", "accepted")
    assert vault.read(AIR) == record(1, section("Angenommen"))
    vault.text("mark", "1", "ersetzt", "--by", "2")
    assert vault.read(AIR) == record(1, section(f"Ersetzt durch {TO_TAR}"))


@pytest.mark.parametrize(
    ("theirs", "typed"), [("Implemented", "accepted"), ("Reverted", "deprecated"), ("Deferred", "proposed")]
)
def test_the_collections_word_is_not_taken_if_it_claims_more(vault, theirs, typed):
    collection(vault, section("Draft"), *[section(theirs)] * 3).text("mark", "1", typed)
    assert vault.read(AIR) == record(1, section(typed.capitalize()))


def test_a_property_and_a_section_each_keep_their_own_word(vault):
    head = "---\nstatus: {}\n---\n" + section("{}")
    accepted = head.format("active", "Accepted")
    collection(vault, head.format("proposed", "Proposed"), accepted, accepted).text("mark", "1", "accepted")
    assert vault.read(AIR) == record(1, accepted)


def test_a_status_goes_before_a_remark_in_its_field(vault):
    head = "---\nstatus: {}extended by ADR-2\n---\n"
    collection(vault, head.format(""), "---\nstatus: accepted\n---\n").text("mark", "1", "deprecated")
    assert vault.read(AIR) == record(1, head.format("deprecated; "))


@pytest.mark.parametrize(
    ("head", "relation"), [("* Status: {}", "\n* Supersedes: ADR-1"), ("---\nstatus: {}\n---\n", "Supersedes ADR-1")]
)
def test_a_first_successor_joins_the_status_wherever_other_relations_stand(vault, head, relation):
    collection(vault, head.format("accepted"), head.format("proposed") + relation).text("mark", "2", "accepted")
    assert vault.read(AIR) in [record(1, head.format(f"superseded by {to}")) for to in ("ADR-2", TO_TAR)]


def test_a_first_relation_of_its_kind_adds_no_property_where_the_text_can_hold_it(vault):
    plain = "---\nstatus: accepted\n---\n" + section("Accepted")
    model = "---\nstatus: accepted\nsupersedes: [ADR-3]\n---\n" + section("Accepted\n\nSupersedes ADR-3")
    collection(vault, plain, plain, plain, model).text("link", "2", "depends_on", "1")
    assert vault.read(TAR) == record(2, f"{plain}\n\nDepends on ADR-1")


def test_a_label_is_padded_as_the_name_of_its_own_file(vault):
    collection(vault, section("Accepted"), section("Accepted\n\nRequires [ADR-0001](0001-air.md)"))
    vault.write({"adr/007-fan.md": f"# Fan\n\n{section('Accepted')}\n\n{BODY}"}).text("link", "1", "depends_on", "7")
    assert "Requires [ADR-007](007-fan.md)" in vault.read(AIR)


def test_a_label_closes_the_bracket_around_its_title(vault):
    collection(
        vault, section("Accepted"), section("Accepted\n\nRequires [ADR 1 (Air)](0001-air.md)"), section("Accepted")
    )
    vault.text("link", "3", "depends_on", "2")
    assert "Requires [ADR 2 (Tar)](0002-tar.md)" in vault.read(PUMP)
    assert '"0001-air" → "0003-pump" → "0002-tar" → "0001-air"' in vault.refusal("link", "1", "depends_on", "3")


def test_rows_go_by_status_though_one_heading_is_none(vault):
    def headed(proposed, accepted, deprecated):
        lists = {"Proposed": proposed, "Accepted": accepted, "Not yet built": [2], "Deprecated": deprecated}
        rows = {name: "".join(f"- [{n}]({NAMES[n - 1]}.md)\n" for n in numbers) for name, numbers in lists.items()}
        return "# Index\n" + "".join(f"\n## {name}\n\n{text}" for name, text in rows.items())

    collection(vault, *map(section, ["Accepted", "Accepted", "Proposed", "Deprecated"]))
    vault.write({"adr/README.md": headed([3], [1, 2], [4])}).text("mark", "1", "superseded", "--by", "2")
    assert vault.read("adr/README.md") == headed([3], [2], [1, 4])
    vault.text("new", "Fan")
    assert "- [3](0003-pump.md)\n- [5](0005-fan.md)\n" in vault.read("adr/README.md")


def test_a_legend_never_calls_a_deprecated_record_rejected(vault):
    rows = "".join(f"- ✅ [{name}]({name}.md)\n" for name in NAMES)
    legend = "\n## Key\n\n- ✅ Accepted\n- ❌ Rejected\n- ⌛ Superseded\n"
    collection(vault, *[section("Accepted")] * 4).write({"adr/README.md": rows + legend}).text(
        "mark", "1", "deprecated"
    )
    assert vault.read("adr/README.md") == rows.replace("✅", "⌛", 1) + legend


def index(*statuses):
    rows = (f"| [{name[:4]}]({name}.md) | {status} |\n" for name, status in zip(NAMES, statuses, strict=True))
    return "# Index\n\n| ADR | Status |\n|---|---|\n" + "".join(rows)


@pytest.fixture
def proposal(vault):
    heads = "Accepted", "Proposed\n\nSupersedes ADR-1 and ADR-3\n\nSupersedes parts of ADR-4", "Rejected", "Accepted"
    return collection(vault, *map(section, heads)).write({"adr/README.md": index(*(head[:8] for head in heads))})


def test_accepting_a_proposal_marks_what_it_supersedes_in_full(proposal):
    untouched = proposal.read(PUMP), proposal.read(DRAIN)
    report = proposal.json("mark", "2", "accepted")
    assert [impact["node"] for impact in report["impact"]] == [TAR, AIR]
    assert proposal.read(AIR) == record(1, section("Superseded by ADR-2"))
    assert (proposal.read(PUMP), proposal.read(DRAIN)) == untouched
    assert proposal.read("adr/README.md") == index(
        "Superseded by [0002](0002-tar.md)", "Accepted", "Rejected", "Accepted"
    )


@pytest.mark.parametrize("written", [1, 2])
@pytest.mark.parametrize("command", [["2", "accepted"], ["4", "superseded", "--by", "1"]])
def test_after_a_full_disk_the_same_command_finishes_the_job(proposal, monkeypatch, command, written):
    start, write_file = proposal.contents(), write_change.write_file
    assert len(proposal.json("mark", *command)["files"]) == 3
    whole, room = proposal.contents(), iter(range(written))

    def fills_up(*arguments, **options):
        if next(room, None) is None:
            raise MindnetError("The disk is full.")
        write_file(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(write_change, "write_file", fills_up)
        assert f"{written} of 3 files were written" in proposal.write(start).refusal("mark", *command)
    assert len(proposal.json("mark", *command)["files"]) == 3 - written
    assert proposal.contents() == whole


def test_a_read_only_file_stops_the_change_before_the_first_write(proposal):
    before = proposal.contents()
    (proposal.path / "adr/README.md").chmod(0o444)
    assert "read-only" in proposal.refusal("mark", "2", "accepted")
    assert proposal.contents() == before


def test_only_an_unsafe_fix_mends_a_stale_status(vault):
    heads = "Accepted", "Accepted\n\nSupersedes ADR-1", "Accepted", "Accepted\n\nSupersedes ADR-3"
    before = collection(vault, *map(section, heads)).write({"adr/README.md": index(*["Accepted"] * 4)}).contents()
    assert vault.codes() == ["stale_status"] * 2
    vault.text("fix", "--write")
    assert vault.contents() == before
    vault.text("fix", "--unsafe", "--write")
    assert vault.read(PUMP) == record(3, section("Superseded by ADR-4"))
    assert vault.read("adr/README.md") == index(
        "Superseded by [0002](0002-tar.md)", "Accepted", "Superseded by [0004](0004-drain.md)", "Accepted"
    )
    assert vault.codes() == []
    vault.write(before).text("fix", AIR, "--unsafe", "--write")
    assert [name for name, data in vault.contents().items() if data != before[name]] == [AIR]


def test_a_successor_never_overrides_the_status_in_a_section(vault):
    head = "---\nstatus: {0}\n---\n{1}" + section("{0}")
    collection(vault, head.format("Accepted", ""), section("Accepted")).text("mark", "1", "withdrawn", "--by", "2")
    assert vault.read(AIR) == record(1, head.format("Withdrawn", f"Superseded by {TO_TAR}\n\n"))
    assert vault.json("mark", "1", "withdrawn", "--by", "2")["files"] == []


@pytest.mark.parametrize(
    "head",
    [
        "---\nstatus: {}; amended-in-part by [2](0002-tar.md)\n---\n",
        section("{}; superseded in part by ADR-2"),
        section("{}\n\nAmended by ADR-2"),
    ],
)
@pytest.mark.parametrize("status", ["accepted", "rejected"])
def test_an_amended_proposal_is_still_a_proposal_until_it_is_marked(vault, head, status):
    collection(vault, head.format("proposed"), section("Accepted"), section("Accepted"))
    assert [found["file"] for found in vault.json("list", "--where", 'status == "proposed"')["notes"]] == [AIR]
    vault.text("mark", "1", status)
    assert vault.read(AIR) == record(1, head.format(status))
