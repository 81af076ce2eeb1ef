import os
import shutil
from functools import cache

import programs
import pytest
from hypothesis import HealthCheck, settings
from repository import Repo, isolate_git
from support import FIXTURES, Folder

from mindnet.index import parsing
from mindnet.vault.config import setup

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


# Otherwise each of the many processes that tests start would compile mindnet again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not programs.FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker("conda")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    programs.allowed = item.get_closest_marker("conda") is not None


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("MINDNET_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("MINDNET_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("MINDNET_DEBUG", "1")


@pytest.fixture
def parse_once(monkeypatch):
    """Caches the parsers, for tests that open a vault many times. They see only their text, so it hides no fault."""
    monkeypatch.setattr(parsing, "_parse", cache(parsing._parse))
    parse, parsed = setup.parse_dictionary, {}
    monkeypatch.setattr(
        setup, "parse_dictionary", lambda files: parsed.get(key := repr(files)) or parsed.setdefault(key, parse(files))
    )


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
