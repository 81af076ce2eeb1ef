"""What a warm run imports. Imports are about half of its time, so each new one has to be chosen."""

import pytest
from support import note, patched

PRINT_MODULES = "import atexit, sys\natexit.register(lambda: print(*sys.modules, file=sys.stderr))"
# Each module costs about 0.3 ms. Before you raise this, import the new one inside the function that needs it.
MOST_MODULES = 153
NOT_FOR_AN_INSPECTION = (
    # Libraries.
    *("markdown_it", "ruamel.yaml", "rich", "networkx", "regress", "filelock", "pydantic", "dataclasses"),
    *("multiprocessing", "watchdog", "paho", "pygls"),
    # Other front ends and other commands.
    *("mindnet.api", "mindnet.lsp", "mindnet.watch", "mindnet.writers", "mindnet.council", "mindnet.cli.check"),
    *("mindnet.queries.check", "mindnet.queries.where_filter", "mindnet.engine.run_rules"),
    # What this vault does not have.
    *("mindnet.sources.git", "mindnet.vault.records.record_collection", "mindnet.vault.plugins.discourse"),
    # Parsers, whose results are in the index.
    *("mindnet.notes.reader", "mindnet.records.reader", "mindnet.dictionary.build_dictionary"),
)


def imported_by(vault, *arguments):
    result = vault.process(*arguments, program=patched(PRINT_MODULES))
    assert result.code == 0, result.err
    return result.err.split()


@pytest.fixture
def warm(vault):
    vault.write(
        {"Do.md": note("decision", "based_on:: [[Why]]"), "Why.md": note("insight"), ".obsidian/app.json": "{}"}
    )
    vault.text("inspect-chains", "Do.md")
    return vault


def test_a_warm_inspection_imports_only_what_it_needs(warm):
    imported = imported_by(warm, "inspect-chains", "Do.md")
    assert "mindnet.queries.inspect" in imported
    assert [name for name in imported if name.startswith(NOT_FOR_AN_INSPECTION)] == []
    assert sum(name.startswith("mindnet") for name in imported) <= MOST_MODULES


@pytest.mark.parametrize("ending", ["```\ncode\n```", "<!-- a footer -->"])
def test_a_line_to_paste_below_a_closed_block_needs_no_parser(warm, ending):
    warm.write({"Do.md": note("decision"), "Why.md": note("insight", f"So [[Do]].\n\n{ending}")})
    assert "> [!edge]" in warm.text("inspect-chains", "Do.md")
    assert "markdown_it" not in imported_by(warm, "inspect-chains", "Do.md")


def test_finding_a_cycle_does_not_load_networkx(warm):
    warm.write({"Why.md": note("insight", "based_on:: [[Do]]")})
    result = warm.process("check", program=patched(PRINT_MODULES))
    assert "circular_reasoning" in result.out
    assert "networkx" not in result.err.split()


def test_an_inspection_of_unchanged_files_does_not_load_openssl(warm):
    settled = patched(f"{PRINT_MODULES}\nimport mindnet.sources.walk as walk\nwalk.SETTLING_NANOSECONDS = -10**12")
    first, second = (warm.process("inspect-chains", "Do.md", program=settled).err.split() for _ in range(2))
    assert "hashlib" in first
    assert "hashlib" not in second


@pytest.mark.parametrize("arguments", [("show", "Do.md"), ("list", "--search", "do")])
def test_a_command_that_runs_no_rule_imports_none(warm, arguments):
    warm.text(*arguments)
    imported = imported_by(warm, *arguments)
    assert "mindnet.engine.snapshot" in imported
    assert [name for name in imported if name.startswith(("mindnet.rules.findings", "mindnet.chains.matcher"))] == []


@pytest.mark.parametrize("arguments", [("check",), ("gaps",), ("show", "Do.md"), ("list",), ("impact", "Why.md")])
def test_a_repeated_command_imports_no_parser(warm, arguments):
    warm.text(*arguments)
    assert {"markdown_it", "ruamel.yaml"}.isdisjoint(imported_by(warm, *arguments))


def test_the_version_imports_no_command(vault):
    imported = imported_by(vault, "--version")
    assert "mindnet.cli.app" in imported
    assert [name for name in imported if name.startswith(("mindnet.engine", "mindnet.vault", "mindnet.rules"))] == []
