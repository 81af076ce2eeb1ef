"""What earlier releases wrote still opens. The files in released/ are their own bytes: never write them anew."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mindnet.engine.baseline import BASELINE_FILE, read_baseline
from mindnet.model.errors import MindnetError
from mindnet.sources.disk import Disk

RELEASED = Path(__file__).parent / "released"
# One for each format, named after it.
REPORTS = sorted((RELEASED / "0.2.0" / "reports").iterdir())
SAVE = ("inspect-chains", "Close on Mondays", "--output")


def test_the_saved_reports_cover_the_formats_of_their_release():
    formats = "canvas concise dot github gitlab graphml json markdown mermaid sarif text verdict"
    assert " ".join(file.stem for file in REPORTS) == formats
    assert all(b"mindnet-checksum-" in file.read_bytes() for file in REPORTS)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("file", REPORTS, ids=lambda file: file.stem)
def test_a_saved_report_is_recognised_and_replaced(demo, file, line_end):
    before = demo.write({file.name: file.read_bytes().replace(b"\n", line_end)}).contents()
    assert demo.text(*SAVE, file.name) == f"{file.name}\n"
    assert "Close on Mondays" in demo.read(file.name)
    assert demo.contents().keys() == before.keys()


@pytest.mark.parametrize("file", REPORTS, ids=lambda file: file.stem)
def test_a_saved_report_with_a_line_added_is_not_replaced(demo, file):
    before = demo.write({file.name: file.read_bytes() + b"My own line\n"}).contents()
    assert "--force" in demo.refusal(*SAVE, file.name)
    assert demo.contents() == before


def test_settings_dictionary_and_baseline_open(demo):
    shutil.copytree(RELEASED / "vault", demo.path, dirs_exist_ok=True)
    config = demo.json("config")
    assert config["settings"]["templateMatchingProfile"]["value"] == "decisioning"
    assert config["settings"]["nodeTypes"]["value"] == {"insight": {"headings": {"incident": ["lessons"]}}}
    assert sum(source["source"].startswith("_system/") for source in config["dictionary"].values()) == 4
    assert demo.json("check")["summary"]["inBaseline"] == 7


def test_a_dossier_is_known_and_updated_around_the_users_text(research):
    shutil.copytree(RELEASED / "research", research.path, dirs_exist_ok=True)
    question, dossier = "Why is the house cold.md", "Why is the house cold - Dossier.md"
    assert {found["question"]: found["state"] for found in research.json("council")["questions"]}[question] == "done"
    follow_up = f'---\nstatus: done\npart_of: "[[{question[:-3]}]]"\n---\nThe attic is bare.\n'
    research.write({dossier: research.read(dossier) + "Mine\n", "Attic.md": follow_up})
    assert research.json("council", question, "--write")["written"] == [dossier]
    assert "Attic" in research.read(dossier)
    assert research.read(dossier).endswith("ends %%\nMine\n")


@pytest.mark.parametrize(
    "text",
    [
        *(f'{{"schemaVersion": {bad}, "findings": []}}' for bad in ("1e999", "-Infinity", "NaN", "1.5", "9" * 5000)),
        '{"schemaVersion": 1, "findings": {}}',
        '{"schemaVersion": 1, "findings": [{"file": "a.md", "code": "x", "about": "a.md"}]}',
        '{"schemaVersion": 1, "findings": [{"file": null, "code": "x", "about": []}]}',
        "[" * 100_000,
    ],
    ids=lambda text: text[:60],
)
def test_a_baseline_of_the_wrong_shape_is_refused(vault, text):
    assert "is not a baseline" in vault.write({BASELINE_FILE: text}).refusal("check")


def test_a_folder_in_place_of_the_baseline_is_refused(vault):
    (vault.path / BASELINE_FILE).mkdir()
    assert f"{BASELINE_FILE}: cannot be read" in vault.refusal("check", "--write-baseline", "--no-baseline")


ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)
TEXT = st.just("a")
ENTRY = st.fixed_dictionaries({"file": TEXT | ANY, "code": TEXT | ANY, "about": st.lists(TEXT) | ANY})


@given(version=st.just(1) | ANY, findings=st.lists(ENTRY | ANY, max_size=2) | ANY)
def test_any_json_is_read_as_it_stands_or_refused(tmp_path, version, findings):
    (tmp_path / BASELINE_FILE).write_text(json.dumps({"schemaVersion": version, "findings": findings}))
    try:
        entries = read_baseline(Disk(tmp_path))
    except MindnetError:
        return
    assert [entry._asdict() | {"about": list(entry.about)} for entry in entries] == findings
