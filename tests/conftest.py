import gc
import os
import shutil
from functools import cache
from itertools import count

import programs
import pytest
from hypothesis import HealthCheck, settings
from repository import Repo, isolate_git
from support import FIXTURES, Folder

from mindnet.cli import app
from mindnet.index import parsing
from mindnet.index.store import pack, unpack
from mindnet.vault.config import load_config

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


# Otherwise each of the many processes that tests start would compile mindnet again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# As in the program itself. At the default, collecting garbage takes over a third of the time to load the tests.
gc.set_threshold(200_000)


def pytest_collection_finish():
    # The tests and their modules stay to the end, so no collection needs to look at them.
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not programs.FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker("conda")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    programs.allowed = item.get_closest_marker("conda") is not None


@pytest.fixture(autouse=True, scope="session")
def _built_once():
    """Nearly every test would parse the same dictionary and build the same commands again."""
    parse, get_command, dictionaries, commands = load_config.parse_dictionary, app._LazyGroup.get_command, {}, {}

    def dictionary(files):
        if (key := repr(files)) not in dictionaries:
            dictionaries[key] = pack(parse(files))
        # A copy, so that nothing passes from one run to the next.
        return unpack(dictionaries[key])

    def command(group, context, name):
        if name not in commands:
            commands[name] = get_command(group, context, name)
        return commands[name]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(load_config, "parse_dictionary", dictionary)
        patch.setattr(app._LazyGroup, "get_command", command)
        yield


_test_numbers = count()


@pytest.fixture
def tmp_path(tmp_path_factory):
    """Pytest's own puts thousands of these in one folder, which each search for a vault's root would list."""
    number = next(_test_numbers)
    path = tmp_path_factory.getbasetemp() / f"tests{number // 50}" / f"test{number}"
    path.mkdir(parents=True)
    return path


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("MINDNET_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MINDNET_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("MINDNET_DEBUG", "1")


@pytest.fixture
def parse_once(monkeypatch):
    """Caches the note parser, for tests that open a vault many times. It sees only its text, so no fault is hidden."""
    monkeypatch.setattr(parsing, "_parse", cache(parsing._parse))


@pytest.fixture
def vault(tmp_path):
    """An empty vault."""
    return Folder(tmp_path / "vault")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty vault that is a git repository."""
    isolate_git(monkeypatch, tmp_path)
    return Repo.new(tmp_path / "repo")


@pytest.fixture
def demo(tmp_path):
    return Folder(shutil.copytree(FIXTURES / "demo", tmp_path / "demo"))


@pytest.fixture
def research(tmp_path):
    return Folder(shutil.copytree(FIXTURES / "research", tmp_path / "research"))
