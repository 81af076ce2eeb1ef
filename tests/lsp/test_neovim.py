"""The real editor, set up by the manual's own snippet."""

import json
import os
import re
import subprocess
import sysconfig

import pytest
from programs import program
from support import PROJECT, note

pytestmark = pytest.mark.conda

SCRIPT = """
local function wait(what, holds)
  assert(vim.wait(90000, holds, 10), 'waited in vain for ' .. what)
end
local function codes()
  return vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0))
end
local seen = {}
vim.cmd.edit('Lesson.md')
wait('the gap', function() return #codes() > 0 end)
local gap = vim.diagnostic.get(0)[1]
seen.gap = { gap.code, vim.api.nvim_buf_get_text(0, gap.lnum, gap.col, gap.end_lnum, gap.end_col, {})[1] }
vim.api.nvim_win_set_cursor(0, { gap.lnum + 1, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, 'Add') end })
wait('the gap to go', function() return #codes() == 0 end)
seen.lines = vim.api.nvim_buf_get_lines(0, 3, -1, true)
wait('the lens', function()
  local lenses = vim.lsp.codelens.get({ bufnr = 0 })
  seen.lens = lenses[1] and lenses[1].lens.command.title
  return seen.lens and vim.startswith(seen.lens, 'whole')
end)
io.stdout:write(vim.json.encode(seen))
"""


CREATE_TOO_LATE = """
vim.cmd.edit('A.md')
assert(vim.wait(90000, function() return #vim.diagnostic.get(0) > 0 end, 10))
local seen
vim.lsp.handlers['window/showMessage'] = function(_, shown) seen = shown.message end
vim.ui.select = function(items, _, choose)
  vim.fn.writefile({ 'From another device.' }, 'B.md')
  choose(vim.iter(items):find(function(item) return item.action.title == 'Create B.md' end))
end
vim.lsp.buf.code_action()
assert(vim.wait(90000, function() return seen or vim.fn.bufexists('B.md') == 1 end, 10))
io.stdout:write(vim.json.encode({ seen, vim.fn.bufexists('B.md') }))
"""


def run_neovim(vault, tmp_path, script):
    """Gives the JSON that the script prints."""
    manual = (PROJECT / "docs/editors.md").read_text(encoding="utf-8")
    (tmp_path / "init.lua").write_text(re.findall(r"```lua\n(.*?)```", manual, re.DOTALL)[0], encoding="utf-8")
    (tmp_path / "script.lua").write_text(script)
    homes = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    ran = subprocess.run(
        [program("nvim"), "--headless", "-n", "-i", "NONE", "-u", tmp_path / "init.lua", "-l", tmp_path / "script.lua"],
        cwd=vault.path,
        env=os.environ | homes | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_open_see_the_gap_apply_the_action_and_see_it_go(vault, tmp_path):
    lesson = note("insight", "😀 So we [[Move]].")
    vault.write(
        {"Flood.md": note("experience", "causes:: [[Lesson]]"), "Lesson.md": lesson, "Move.md": note("decision")}
    )
    before = vault.write({".mindnet.yaml": ""}).contents()
    assert run_neovim(vault, tmp_path, SCRIPT) == {
        "gap": ["missing_slot", "type: insight"],
        "lines": ["😀 So we [[Move]].", "", "> [!edge] resulted_in: [[Move]]"],
        "lens": "whole · 1 note rests on this",
    }
    assert vault.contents() == before


def test_create_leaves_a_file_that_came_while_the_menu_was_open(vault, tmp_path):
    seen = run_neovim(vault.write({"A.md": "[[B]]", ".mindnet.yaml": ""}), tmp_path, CREATE_TOO_LATE)
    assert vault.read("B.md") == "From another device.\n"
    assert seen == ["mindnet: B.md exists by now, and is left as it is.", 0]


RENAME = """
vim.cmd.edit('A.md')
assert(vim.wait(90000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end, 10))
vim.lsp.buf.rename('sub/New')
assert(vim.wait(90000, function() return vim.fn.filereadable('sub/New.md') == 1 end, 10))
vim.cmd('silent wall')
io.stdout:write('[]')
"""


def test_rename_moves_the_note_and_its_links(vault, tmp_path):
    run_neovim(vault.write({"A.md": "[[Old]]\n", "Old.md": "[a](A.md)\n", ".mindnet.yaml": ""}), tmp_path, RENAME)
    assert (vault.read("A.md"), vault.read("sub/New.md")) == ("[[New]]\n", "[a](../A.md)\n")
    assert not (vault.path / "Old.md").exists()
