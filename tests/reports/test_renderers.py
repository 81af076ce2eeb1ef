"""The table of renderers is the only list of formats."""

from importlib import import_module
from inspect import signature

import pytest
from support import patched

from mindnet.reports.renderers import RENDERERS
from mindnet.reports.view import View


@pytest.mark.parametrize(("result", "output_format"), RENDERERS)
def test_a_renderer_takes_its_result_and_lies_in_its_formats_folder(result, output_format):
    module, name = RENDERERS[result, output_format].function.split(":")
    first, second = signature(getattr(import_module(f"mindnet.reports.{module}"), name)).parameters.values()
    assert (first.annotation.__name__, second.annotation) == (result, View)
    assert module.partition(".")[0] == output_format


def test_a_new_format_is_one_file_and_one_line(demo, tmp_path):
    (tmp_path / "tally.py").write_text("def tally(checked, view):\n    return f'{len(checked.findings)} found\\n'\n")
    program = patched(
        "import mindnet.reports.renderers as table, mindnet.reports as reports\n"
        f"reports.__path__.append({str(tmp_path)!r})\n"
        "table.RENDERERS['CheckResult', 'tally'] = table.Renderer('tally:tally', ('.tally',))"
    )
    expected = f"{len(demo.findings())} found\n"
    assert "|tally" in demo.process("check", "--help", program=program).out
    assert demo.process("check", "--format", "tally", program=program).out == expected
    demo.process("check", "--output", tmp_path / "out.tally", program=program)
    assert (tmp_path / "out.tally").read_text() == expected


@pytest.mark.parametrize("chosen", ["text", "json"])
def test_an_inspection_loads_only_what_it_prints(demo, chosen):
    program = patched("import atexit, sys\natexit.register(lambda: print(*sys.modules, file=sys.stderr))")
    loaded = demo.process("inspect-chains", "Bake to order", "--format", chosen, program=program).err.split()
    formats = {name for _, name in RENDERERS if f"mindnet.reports.{name}" in loaded}
    assert formats == {"text", chosen}
    assert not {"filelock", "mindnet.queries.where_filter"}.intersection(loaded)
