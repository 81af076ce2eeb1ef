"""Rules of the source that import-linter cannot see."""

import ast
import re

import pytest
import typer
from support import PROJECT

from mindnet.cli.app import COMMANDS, app

FRONT_ENDS = ("api.py", "agents/", "cli/", "watch", "lsp")
# Parts of texts that name a flag in a module that also raises errors, but go into a report.
ADVICE = ("--unsafe corrects the link", "is a vault of its own")
WRITERS = ("writers/", "index/store.py")
WRITING_METHODS = {"write_text", "write_bytes", "touch", "mkdir", "unlink", "rmdir", "rename", "chmod", "symlink_to"}
WRITING_FUNCTIONS = {"os.replace", "os.remove", "os.makedirs", "os.link", "os.symlink", "os.truncate", "os.utime"}


def nodes_in(code):
    return list(ast.walk(ast.parse(code)))


@pytest.fixture(scope="module")
def sources():
    """The syntax nodes of each module."""
    package = PROJECT / "mindnet"
    files = sorted(package.rglob("*.py"))
    return {file.relative_to(package).as_posix(): nodes_in(file.read_bytes()) for file in files}


def flags_of(command):
    own = {name for parameter in command.params for name in parameter.opts if name.startswith("--")}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def all_flags():
    group = typer.main.get_command(app)
    return set().union(*(flags_of(group.get_command(None, name)) for name in COMMANDS))


def texts_naming(flags, nodes):
    """A message is often put together away from its `raise`, so every text of a module that raises counts."""
    if not any(isinstance(node, ast.Raise) or getattr(node, "id", None) == "MindnetError" for node in nodes):
        return []
    docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
    # A flag alone in a list is a word of a command line.
    words = [item for node in nodes if isinstance(node, ast.List | ast.Tuple) for item in node.elts]
    return [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and flags.intersection(re.findall(r"--[a-z-]+", node.value))
        and node not in docstrings
        and not (node in words and " " not in node.value)
    ]


def writes(call):
    name, method = ast.unparse(call.func), getattr(call.func, "attr", None)
    if "open" not in (name, method):
        return method in WRITING_METHODS or name in WRITING_FUNCTIONS
    arguments = [ast.unparse(argument) for argument in (*call.args, *(keyword.value for keyword in call.keywords))]
    return "os.devnull" not in arguments and any(
        re.fullmatch(r"'[rbt]*[wax+][bt+]*'|.*O_(WRONLY|RDWR|CREAT).*", argument) for argument in arguments
    )


def calls_in(nodes):
    return [node for node in nodes if isinstance(node, ast.Call)]


def test_no_error_below_the_front_ends_names_a_flag(sources):
    flags = all_flags()
    named = [
        (path, text)
        for path, nodes in sources.items()
        if not path.startswith(FRONT_ENDS)
        for text in texts_naming(flags, nodes)
        if not any(words in text for words in ADVICE)
    ]
    assert named == [], 'Write MindnetError("Name it with ", Option("template"), "."); list a notice in ADVICE'


def test_every_option_that_an_error_names_is_a_flag(sources):
    calls = (call for nodes in sources.values() for call in calls_in(nodes) if getattr(call.func, "id", "") == "Option")
    named = {f"--{call.args[0].value.replace('_', '-')}" for call in calls}
    assert named
    assert named <= all_flags()


def test_only_the_writers_and_the_store_write_files(sources):
    found = {path for path, nodes in sources.items() if any(map(writes, calls_in(nodes)))}
    assert {path for path in found if not path.startswith(WRITERS)} == set()
    assert {"writers/atomic_write.py", "index/store.py"} <= found


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("open(name, 'wb')", True),
        ("file.open(mode='r+')", True),
        ("os.open(name, os.O_RDWR)", True),
        ("os.replace(a, b)", True),
        ("open(name, 'rb')", False),
        ("text.replace(a, b)", False),
    ],
)
def test_writing_is_told_from_reading(code, expected):
    assert writes(calls_in(nodes_in(code))[0]) == expected
