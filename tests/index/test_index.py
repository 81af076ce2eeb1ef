"""The index never changes an answer."""

import os
import pickle
import random
import shutil
import signal
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import PROJECT, Folder, finished, note, patched

from mindnet.index import index, parsing, store
from mindnet.model.version import VERSION
from mindnet.notes import reader
from mindnet.sources import walk
from mindnet.sources.source import content_id

paths = st.sampled_from(["a.md", "b.md", "x/a.md", "x/b.md", "y/B.md", "c.md"])
links = st.builds(
    "{}[[{}]]".format,
    st.sampled_from(["causes:: ", "up:: ", "", "zap:: "]),
    st.sampled_from(["a", "b", "x/b", "c#S", "z"]),
)
texts = st.builds(
    lambda kind, rows, more: note(kind, "\n\n".join(rows), **more),
    st.sampled_from(["insight", "decision", "experience"]),
    st.lists(links | st.sampled_from(["## S", "> [!section] insight"]), max_size=4),
    st.sampled_from([{}, {}, {"aliases": "z"}, {"status": "system"}]),
)
CONFIGURATIONS = [
    (".mindnet.yaml", "exclude: x"),
    (".mindnet.yaml", "nodeTypes: {decision: {folders: x}}"),
    ("dictionary/edge_vocabulary.md", "| Type | Alias |\n|-|-|\n| resulted_in | zap |"),
    ("dictionary/chain_templates.yaml", "templates: [{name: pair, slots: [p, q]}]"),
]


class EditedVault(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.vault = Folder(tempfile.mkdtemp()).write({"home.md": note("insight", "causes:: [[a]] [[b]]")})

    def teardown(self):
        shutil.rmtree(self.vault.path)

    @rule(path=paths, text=texts)
    def write(self, path, text):
        self.vault.write({path: text})

    @rule(path=st.just("home.md") | paths)
    def edit_and_keep_size_and_mtime(self, path):
        if (file := self.vault.path / path).exists():
            old = file.stat()
            file.write_bytes(
                file.read_bytes().replace(b"[[a]]", b"[[?]]").replace(b"[[b]]", b"[[a]]").replace(b"?", b"b")
            )
            os.utime(file, ns=(old.st_atime_ns, old.st_mtime_ns))

    @rule(path=paths, new=st.none() | paths)
    def delete_or_rename(self, path, new):
        if (file := self.vault.path / path).exists():
            if new:
                (self.vault.path / new).parent.mkdir(exist_ok=True)
            file.rename(self.vault.path / (new or ".trash"))

    @rule(configuration=st.sampled_from(CONFIGURATIONS))
    def configure(self, configuration):
        self.vault.write(dict([configuration]))

    @invariant()
    def answers_are_the_same(self):
        for question in (("inspect-chains", "home"), ("check",), ("links", "home", "--incoming")):
            assert self.vault.run(*question, "--format", "json") == self.vault.run(
                *question, "--format", "json", "--no-cache"
            )


@pytest.fixture
def _stamps_are_trusted(monkeypatch):
    """As if every note were older than the time in which its content is compared."""
    monkeypatch.setattr(walk, "SETTLING_NANOSECONDS", -(10**12))


@pytest.mark.parametrize("trusted", [False, True], ids=["by-content", "by-stamp"])
@pytest.mark.usefixtures("parse_once")
def test_cached_and_uncached_answers_agree_after_any_edits(request, trusted):
    if trusted:
        request.getfixturevalue("_stamps_are_trusted")
    run_state_machine_as_test(EditedVault, settings=settings(max_examples=3, stateful_step_count=12))


@pytest.fixture
def parsed(monkeypatch, parse_once):
    """The texts that get parsed."""
    seen, real = [], reader.parse_note
    monkeypatch.setattr(reader, "parse_note", lambda text: seen.append(text) or real(text))
    return seen


def index_file():
    (file,) = Path(os.environ["MINDNET_CACHE_DIR"]).glob("*.sqlite")
    return file


@pytest.mark.usefixtures("_stamps_are_trusted")
def test_only_changed_notes_are_parsed_until_the_program_changes(demo, parsed, monkeypatch):
    demo.text("check")
    everything = len(parsed)
    demo.write({"Home.md": "new", ".mindnet.yaml": "exclude: Tasks"})
    os.utime(demo.path / "Sources/Till records.md")
    demo.text("check")
    assert parsed[everything:] == ["new"]
    monkeypatch.setattr(store, "program_identity", lambda: "another version")
    demo.text("check")
    assert len(parsed) == 2 * everything + 1


@pytest.mark.parametrize("added", ["plan.png", "Plan.mdx", "deep/Home.md", "Decisions.md"])
def test_what_is_cached_about_file_names_follows_a_new_file(vault, added):
    def answers(*flags):
        return [vault.text(*command, *flags) for command in (("links", "Start.md"), ("list",), ("check",))]

    vault.write({"Start.md": "[[plan.png]] [[Plan]] [[Home]] D-1", "room/Home.md": ""})
    before = answers()
    vault.write({added: "## D-1 Dig\nStatus: Deprecated\n\nDeep.\n\n## D-2 Sow\nStatus: Accepted\n\nEarly."})
    assert answers() == answers("--no-cache") != before


def test_a_question_loads_only_its_neighbourhood(demo, monkeypatch):
    demo.text("check")
    asked, real = [], store.Store.get
    monkeypatch.setattr(store.Store, "get", lambda self, key: asked.append(key) or real(self, key))
    demo.text("inspect-chains", "People pay more for sourdough")
    assert content_id(demo.contents()["Sources/Customer survey.md"]) in asked
    assert content_id(demo.contents()["Decisions/Bake to order.md"]) not in asked


def test_a_note_that_made_room_for_others_is_unpacked_again(demo, monkeypatch):
    unpacked, unpack = [], index.Index._parsed
    monkeypatch.setattr(index.Index, "_parsed", lambda self, path: unpacked.append(path) or unpack(self, path))
    expected = demo.json("check", "--no-cache")
    assert len(unpacked) == len(set(unpacked))
    unpacked.clear()
    monkeypatch.setattr(index, "_MOST_UNPACKED", 2)
    assert demo.json("check", "--no-cache") == expected
    assert len(unpacked) > len(set(unpacked))


def test_a_warm_piped_run_loads_no_parser_no_rich_and_no_networkx(demo):
    def loaded():
        result = demo.process("inspect-chains", "Bake to order", env={"PYTHONPROFILEIMPORTTIME": "1"})
        names = {row.rpartition("|")[2].strip() for row in result.err.splitlines()}
        return names & {"markdown_it", "ruamel.yaml", "rich", "networkx", "multiprocessing"}

    assert loaded() == {"markdown_it", "ruamel.yaml"}
    assert loaded() == set()


def test_a_damaged_index_is_rebuilt(demo, parsed):
    expected = demo.process("gaps", "--format", "json").out
    sound, rng = index_file().read_bytes(), random.Random(1)
    damaged = [b"", b"not a database" * 100, sound[: len(sound) // 2]]
    used = [position for position, byte in enumerate(sound) if byte]
    for _ in range(12):
        data = bytearray(sound)
        for position in rng.sample(used, 4):
            data[position] ^= 1 << rng.randrange(8)
        damaged.append(data)
    for data in damaged:
        for file in index_file().parent.glob("*.sqlite-*"):
            file.unlink()
        name = index_file()
        name.unlink()
        name.write_bytes(data)
        assert demo.text("gaps", "--format", "json") == expected
    demo.text("gaps")
    parsed.clear()
    demo.text("gaps")
    assert parsed == []


@pytest.mark.parametrize("lock", ["NORMAL", "EXCLUSIVE"])
def test_a_locked_index_is_bypassed(demo, lock):
    demo.process("check")
    demo.write({"Home.md": "causes:: [[gone]]"})
    with closing(sqlite3.connect(index_file(), isolation_level=None)) as other:
        other.execute(f"PRAGMA locking_mode = {lock}")
        other.execute("BEGIN EXCLUSIVE")
        assert demo.process("check") == demo.run("check", "--no-cache")


@pytest.mark.parametrize("place", ["Home.md/cache", "cache"], ids=["unwritable", "among-the-notes"])
def test_a_cache_folder_that_will_not_do_is_bypassed(demo, monkeypatch, place):
    before = demo.contents()
    demo.write({"../Home.md": "A file, so no folder can be made below it."})
    monkeypatch.setenv("MINDNET_CACHE_DIR", str(demo.path / place if place == "cache" else demo.path.parent / place))
    assert demo.run("check") == demo.run("check", "--no-cache")
    assert demo.contents() == before


def test_no_cache_writes_nothing_and_the_index_is_private(demo):
    demo.text("check", "--no-cache")
    assert not Path(os.environ["MINDNET_CACHE_DIR"]).exists()
    demo.text("check")
    assert index_file().stat().st_mode & 0o077 == 0


@pytest.fixture
def large(vault):
    """Few notes have a type, since the chains through all of them would take longer than the parsing."""
    bodies = {number: f"causes:: [[n{number * 7 % 900}]]" for number in range(parsing.POOL_THRESHOLD + 50)}
    return vault.write(
        {f"n{number}.md": body if number % 10 else note("insight", body) for number, body in bodies.items()}
    )


def test_runs_at_the_same_time_on_all_cores_agree(large, monkeypatch):
    question = ("check", "--format", "concise")
    runs = [large.spawn(*question) for _ in range(2)]
    monkeypatch.setattr(parsing, "POOL_THRESHOLD", 10**9)
    expected = large.run(*question, "--no-cache")
    assert [finished(run) for run in runs] == [expected] * 2
    assert large.process(*question) == expected


def test_a_large_job_is_parsed_by_workers_and_a_small_one_is_not(large):
    two_cores = "import os\nos.sched_getaffinity = lambda _: {0, 1}"
    no_parser_here = patched(f"{two_cores}\nfrom mindnet.notes import reader\nreader.read_note = None")
    assert large.process("check", program=no_parser_here).err == ""
    assert "not callable" in large.write({"n1.md": "edited"}).process("check", program=no_parser_here).err


KILL_IN_MID_WRITE = """
import os, signal
import sqlite3
class Dying(sqlite3.Connection):
    def execute(self, statement, *values):
        if statement == "COMMIT":
            os.kill(os.getpid(), signal.SIGKILL)
        return super().execute(statement, *values)
real = sqlite3.connect
sqlite3.connect = lambda *arguments, **options: real(*arguments, **options, factory=Dying)
"""


def test_a_run_killed_while_it_writes_leaves_the_index_sound(demo):
    for text in ("causes:: [[first]]", "causes:: [[second]]"):
        demo.write({"a.md": text, "b.md": text})
        assert demo.process("check", program=patched(KILL_IN_MID_WRITE)).code == -signal.SIGKILL
        assert demo.run("check", "--format", "concise") == demo.run("check", "--format", "concise", "--no-cache")


class MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_row_cannot_run_code(tmp_path):
    with pytest.raises(pickle.UnpicklingError):
        store.unpack_checked(store.pack_checked(MakesAFolder(tmp_path / "made")))
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("module", ["notes/reader.py", "queries/fix_plan.py", "new/deep/er/module.py"])
def test_an_edit_anywhere_in_the_program_outdates_what_it_stored(tmp_path, monkeypatch, module):
    package = shutil.copytree(PROJECT / "mindnet", tmp_path / "mindnet", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(store, "__file__", str(package / Path(store.__file__).relative_to(PROJECT / "mindnet")))
    monkeypatch.setattr(store, "program_identity", store.program_identity.__wrapped__)
    row = store.pack_checked("parsed")
    assert store.unpack_checked(row) == "parsed"
    Folder(package).write({module: "# edited"})
    assert store.unpack_checked(row) is None


def test_another_wheel_of_the_same_version_outdates_what_was_stored(tmp_path, monkeypatch):
    record = f"mindnet-{VERSION}.dist-info/RECORD"
    installed = Folder(tmp_path).write({"mindnet/index/store.py": "", record: "mindnet/api.py,sha256=a,1"})
    monkeypatch.setattr(store, "__file__", str(tmp_path / "mindnet/index/store.py"))
    monkeypatch.setattr(store, "program_identity", store.program_identity.__wrapped__)
    row = store.pack_checked("parsed")
    assert store.unpack_checked(row) == "parsed"
    installed.write({record: "mindnet/api.py,sha256=b,1"})
    assert store.unpack_checked(row) is None


def test_a_new_parser_outdates_what_was_stored_but_its_bytecode_does_not(tmp_path, monkeypatch):
    library = Folder(tmp_path / "parser").write({"__init__.py": "version = 1"})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(store, "_PARSERS", ("parser",))
    monkeypatch.setattr(store, "program_identity", store.program_identity.__wrapped__)
    os.utime(library.path, (0, 0))
    row = store.pack_checked("parsed")
    library.write({"__pycache__/__init__.pyc": ""})
    assert store.unpack_checked(row) == "parsed"
    library.write({"__init__.py": "version = 10"})
    assert store.unpack_checked(row) is None


def test_of_two_runs_that_read_the_same_index_only_the_first_writes(tmp_path):
    file = tmp_path / "index.sqlite"
    first = store.Store(file)
    first.start_over()
    first.put(b"manifest", b"old")
    first.save(b"manifest", None)
    for name, run in {"early": store.Store(file), "late": store.Store(file)}.items():
        run.put(b"manifest", name.encode())
        run.put(name.encode(), b"row")
        run.save(b"manifest", b"old")
    assert [store.Store(file).get(key) for key in (b"manifest", b"early", b"late")] == [b"early", b"row", None]


def test_a_second_edit_within_one_tick_of_a_coarse_clock_is_seen(vault, monkeypatch):
    first_status, real = {}, walk.stamp_of

    def stamp(status, settled):
        return real(first_status.setdefault(status.st_ino, status), settled)

    monkeypatch.setattr(walk, "stamp_of", stamp)
    vault.write({"n.md": "[[first]]"})
    a_second_later = (vault.path / "n.md").stat().st_ctime_ns + 10**9
    monkeypatch.setattr(walk, "time", SimpleNamespace(time_ns=lambda: a_second_later))
    assert "first" in vault.text("links")
    assert "again" in vault.write({"n.md": "[[again]]"}).text("links")
