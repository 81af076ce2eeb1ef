"""Runs cases/*.toml. A case's vault is the file's `common` files, its own `files` and its `empty` files. It checks:

links     `mindnet links NOTE`: "type | target", with "| found" or "| lost" for a subpath, and "-" for null
check     codes that `mindnet check` raises
asked     every gap finding of `mindnet check`, written as under `gaps`
findings  every finding of `mindnet check` whose code is in `codes` (the case's, the file's, or those about reasons):
          "code file"
edges     every edge between whole notes in `mindnet export`: "from type to"
fallen    every fallen node in `mindnet list`: "node", then each "| successor"
listed    every node of the type decision in `mindnet list`
unsound   every node in `mindnet list` that stands but is not sound
impact    all that rests on NOTE: "node depth"
notes     lines that `mindnet list` holds: "file | status", then "| fallen" and each "| successor"
args      arguments for `mindnet inspect-chains`, whose report the other keys describe
matches   every match in order: "template score slot=node; slot=node"
gaps      every gap finding, and `withheld` every withheld one: "code template [slot]"
sound     the verdict's `sound`
raises    codes that are there, and `quiet` codes that are not
profile   "name resolvedFrom", with " none" if there is no profileConfig
error     words in the message of a refusal

A key that its kind of case would not check fails the case.
"""

import tomllib
from pathlib import Path

import pytest

from mindnet.rules.registry import codes_in

VAULT_KEYS = {"asked", "codes", "edges", "fallen", "findings", "impact", "listed", "notes", "unsound"}
REPORT_KEYS = {"matches", "gaps", "withheld", "raises", "quiet", "profile", "sound"}


def cases():
    for file in sorted(Path(__file__).with_name("cases").glob("*.toml")):
        suite = tomllib.loads(file.read_text(encoding="utf-8"))
        assert set(suite) <= {"common", "codes", "case"}, file
        for case in suite["case"]:
            files = suite.get("common", {}) | dict.fromkeys(case.get("empty", []), "") | case.get("files", {})
            codes = {"codes": suite["codes"]} if "codes" in suite and "findings" in case else {}
            yield pytest.param(codes | case, files, id=case["name"])


def describe_link(link):
    subpath = {True: ["found"], False: ["lost"], None: []}[link["subpathFound"]]
    return " | ".join([link["type"] or "-", link["target"] or "-", *subpath])


def describe_note(note):
    return " | ".join([note["file"], note["status"] or "-", *["fallen"] * note["fallen"], *note["supersededBy"]])


def gaps(findings):
    found = (f for f in findings if f["code"] in ("missing_slot", "missing_link"))
    return sorted(f"{f['code']} {f['templateName']} {f.get('slot', '')}".strip() for f in found)


def describe_report(report):
    def match(found):
        slots = "; ".join(f"{slot}={filler['node']}" for slot, filler in found["slotAssignments"].items())
        return f"{found['templateName']} {found['score']} {slots}"

    used = report["templateMatchingProfileUsed"]
    return {
        "matches": list(map(match, report["templateMatches"])),
        "gaps": gaps(report["findings"]),
        "withheld": gaps(report["withheld"]),
        "sound": report["verdict"]["sound"],
        "profile": f"{used['name']} {used['resolvedFrom']}" + ("" if "profileConfig" in used else " none"),
    }


def check_list(vault, case):
    if not case.keys() & {"notes", "fallen", "listed", "unsound"}:
        return
    rows = [{"node": row["file"]} | row for row in vault.json("list")["notes"]]
    assert set(case.get("notes", [])) <= set(map(describe_note, rows))
    lists = {
        "fallen": (" | ".join([row["node"], *sorted(row["supersededBy"])]) for row in rows if row["fallen"]),
        "listed": (row["node"] for row in rows if "decision" in row["types"]),
        "unsound": (row["node"] for row in rows if not row["sound"] and not row["fallen"]),
    }
    for key in lists.keys() & case.keys():
        assert sorted(lists[key]) == sorted(case[key]), key


def check_whole_vault(vault, case):
    if "asked" in case:
        assert gaps(vault.findings()) == sorted(case["asked"])
    if "findings" in case:
        codes = case.get("codes", codes_in("reason"))
        found = (f"{f['code']} {f['evidence']['file']}" for f in vault.findings() if f["code"] in codes)
        assert sorted(found) == sorted(case["findings"])
    if "edges" in case:
        edges = (f"{edge['from']} {edge['type']} {edge['to']}" for edge in vault.json("export")["edges"])
        assert sorted(edge for edge in edges if "#" not in edge) == sorted(case["edges"])


@pytest.mark.parametrize(("case", "files"), list(cases()))
def test_case(vault, case, files):
    vault.write(files)
    keys = set(case) - {"name", "files", "empty", *VAULT_KEYS}
    if "impact" in case:
        keys.remove("note")
        dependants = vault.json("impact", case["note"])["dependants"]
        assert [f"{found['node']} {found['depth']}" for found in dependants] == case["impact"]
    assert "findings" in case or "codes" not in case
    check_list(vault, case)
    check_whole_vault(vault, case)
    if not keys and not VAULT_KEYS.isdisjoint(case):
        return
    if "links" in case:
        assert keys <= {"links", "note", "check"}
        assert list(map(describe_link, vault.json("links", case.get("note", "a.md"))["links"])) == case["links"]
        assert set(case.get("check", [])) <= set(vault.codes())
    elif "error" in case:
        assert keys == {"args", "error"}
        message = vault.refusal("inspect-chains", *case["args"])
        assert [word for word in case["error"] if word not in message] == []
    else:
        assert {"args"} < keys <= {"args", *REPORT_KEYS}
        report = vault.json("inspect-chains", *case["args"])
        for key, found in describe_report(report).items():
            if key in case:
                assert found == (sorted(case[key]) if key in ("gaps", "withheld") else case[key]), key
        codes = {finding["code"] for finding in report["findings"]}
        assert set(case.get("raises", [])) <= codes
        assert codes.isdisjoint(case.get("quiet", []))


@pytest.mark.parametrize(
    "case",
    [
        {"links": [], "chekc": ["broken_link"]},
        {"links": [], "raises": ["broken_link"]},
        {"args": ["gone"], "error": [], "matches": []},
        {"args": ["a"], "matches": [], "gap": []},
        {"args": ["a"]},
        {"fallen": [], "codes": ["broken_link"]},
    ],
)
def test_a_key_that_nothing_checks_fails_its_case(vault, case):
    with pytest.raises(AssertionError):
        test_case(vault, case, {"a.md": ""})
