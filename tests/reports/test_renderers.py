"""The table of renderers is the only list of formats, and every name in it exists."""

import ast
import re
from inspect import signature
from pkgutil import resolve_name

import pytest
from support import PROJECT, patched

from mindnet.reports.render_options import RenderOptions
from mindnet.reports.renderers import BRIEF_FORMATS, FORMAT_BY_SUFFIX, RENDERERS, formats_of, render

FORMATS = {re.split("[.:]", renderer)[0] for renderers in RENDERERS.values() for renderer in renderers}


@pytest.mark.parametrize("path", RENDERERS)
def test_each_key_is_a_class_that_its_renderers_take(path):
    result = resolve_name(path)
    assert list(formats_of(result).values()) == RENDERERS[path]
    for renderer in RENDERERS[path]:
        first, second = signature(resolve_name(f"mindnet.reports.{renderer}")).parameters.values()
        assert first.annotation in (result, result.__name__)
        assert second.annotation is RenderOptions


def test_every_renderer_is_in_the_table():
    folder = PROJECT / "mindnet" / "reports"
    defined = {
        f"{'.'.join(file.relative_to(folder).with_suffix('').parts)}:{node.name}"
        for file in folder.rglob("*.py")
        for node in ast.parse(file.read_bytes()).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
        if [ast.unparse(argument.annotation) for argument in node.args.args[1:]] == ["RenderOptions"]
    }
    assert defined == {renderer for renderers in RENDERERS.values() for renderer in renderers}


def test_suffixes_and_brief_formats_name_real_formats():
    assert {*FORMAT_BY_SUFFIX.values(), *BRIEF_FORMATS} <= FORMATS


def test_another_class_of_the_same_name_has_no_renderer():
    with pytest.raises(KeyError, match="Inspection"):
        render(type("Inspection", (), {})())


def test_a_new_format_is_one_file_and_one_line(demo, tmp_path):
    (tmp_path / "tally.py").write_text("def tally(checked, options):\n    return f'{len(checked.findings)} found\\n'\n")
    program = patched(
        "import mindnet.reports.renderers as table, mindnet.reports as reports\n"
        f"reports.__path__.append({str(tmp_path)!r})\n"
        "table.RENDERERS['mindnet.queries.check.CheckResult'].append('tally:tally')"
    )
    assert demo.process("check", "--format", "tally", program=program).out == f"{len(demo.findings())} found\n"


@pytest.mark.parametrize("chosen", ["text", "json", "canvas"])
def test_an_inspection_loads_only_what_it_prints(demo, chosen):
    program = patched("import atexit, sys\natexit.register(lambda: print(*sys.modules, file=sys.stderr))")
    loaded = demo.process("inspect-chains", "Bake to order", "--format", chosen, program=program).err.split()
    formats = {name for name in FORMATS if f"mindnet.reports.{name}" in loaded}
    # A canvas is JSON, and its cards hold Markdown.
    assert formats == {"text", chosen, *(("json", "markdown") if chosen == "canvas" else ())}
    assert not {"filelock", "mindnet.queries.where_filter"}.intersection(loaded)
