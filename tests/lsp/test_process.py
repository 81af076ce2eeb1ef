"""The server as a process, seen through its pipes."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types
from support import patched

from mindnet.index.parsing import POOL_THRESHOLD

NOISY = """
import os
from mindnet.engine.engine import Engine
edit = Engine.edit
def noisy(self, buffers):
    print("stray"), os.write(1, b"stray")
    if b"crash" in buffers["A.md"]:
        raise KeyError("boom")
    return edit(self, buffers)
Engine.edit = noisy
"""


class Pipes:
    def __init__(self, vault, **options):
        self.uri, self.noise = (vault.path / "A.md").as_uri(), []
        self.process = vault.spawn("lsp", stdin=subprocess.PIPE, **options)
        self.send({"id": 0, "method": "initialize", "params": {"capabilities": {}, "rootUri": vault.path.as_uri()}})
        assert self.read()["result"]["serverInfo"]["name"] == "mindnet"

    def send(self, *messages):
        bodies = (
            each if isinstance(each, bytes) else json.dumps({"jsonrpc": "2.0"} | each).encode() for each in messages
        )
        self.process.stdin.buffer.write(
            b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        )
        self.process.stdin.buffer.flush()

    def read(self):
        out = self.process.stdout.buffer
        name, length = out.readline().split(b":")
        assert name == b"Content-Length"
        while out.readline().strip():
            pass
        return json.loads(out.read(int(length)))

    def opening(self, text):
        item = {"uri": self.uri, "languageId": "markdown", "version": 0, "text": text}
        return {"method": "textDocument/didOpen", "params": {"textDocument": item}}

    def change(self, version, text):
        params = {"textDocument": {"uri": self.uri, "version": version}, "contentChanges": [{"text": text}]}
        return {"method": "textDocument/didChange", "params": params}

    def hover(self, number):
        params = {"textDocument": {"uri": self.uri}, "position": {"line": 0, "character": 3}}
        return {"id": number, "method": "textDocument/hover", "params": params}

    def end(self):
        out, err = self.process.communicate(timeout=60)
        assert out == ""
        return self.process.returncode, err


def test_only_the_protocol_reaches_stdout_and_nothing_ends_the_server(vault):
    pipes = Pipes(vault, program=patched(NOISY))
    for bad in (b"{", b"[1]", {"method": "textDocument/didOpen", "params": {}}):
        pipes.send(bad)
        assert pipes.read()["method"] == "window/showMessage"
    pipes.send({"id": 1, "method": "textDocument/hover", "params": {}}, {"id": 2, "method": "no/such", "params": {}})
    assert [pipes.read()["error"]["code"] for _ in range(2)] == [-32602, -32601]
    pipes.send(pipes.opening("crash"))
    assert "internal error: 'boom'" in pipes.read()["params"]["message"]
    pipes.send(json.dumps({"jsonrpc": "2.0"} | pipes.change(1, "? [[Gone]]")).encode().replace(b"?", b"\xe9"))
    assert pipes.read()["params"]["diagnostics"][0]["range"]["start"] == {"line": 0, "character": 2}
    pipes.send({"id": 3, "method": "shutdown"})
    assert pipes.read() == {"id": 3, "jsonrpc": "2.0", "result": None}
    pipes.send({"method": "exit"})
    assert pipes.process.wait(60) == 0
    assert "stray" in pipes.end()[1]


def test_what_is_stale_when_its_turn_comes_is_not_worked_on(vault, tmp_path):
    """The server is held in one edit until all the rest has reached it."""
    held = """
import sys, time
from mindnet.engine.engine import Engine
from mindnet.lsp.transport import Inbox
edit, take_in, came = Engine.edit, Inbox.handle_message, []
Inbox.handle_message = lambda self, message: (take_in(self, message), came.append(message))
def held(self, buffers):
    print(buffers["A.md"].decode(), file=sys.stderr, flush=True)
    while len(came) < 152:
        time.sleep(0.01)
    return edit(self, buffers)
Engine.edit = held
"""
    pipes = Pipes(vault, program=patched(held))
    pipes.send(pipes.opening("first"))
    assert pipes.process.stderr.readline() == "first\n"
    for key in range(1, 51):
        pipes.send(
            pipes.change(key, f"[[{key}]]"), pipes.hover(key), {"method": "$/cancelRequest", "params": {"id": key}}
        )
    first, *refusals, last = [pipes.read() for _ in range(52)]
    assert (first["params"]["version"], last["params"]["version"]) == (0, 50)
    assert {refusal["error"]["code"] for refusal in refusals} == {-32800}
    assert pipes.end() == (1, "[[50]]\n")


def test_it_ends_when_nobody_reads_its_answers(vault):
    pipes = Pipes(vault)
    pipes.process.stdout.close()
    pipes.send(pipes.opening("[[Gone]]"))
    assert pipes.process.wait(60) == 1
    assert pipes.process.stderr.read() == ""


@pytest.fixture
def large(vault):
    return vault.write({f"n/{number}.md": f"[[{number + 1}]]" for number in range(POOL_THRESHOLD + 100)})


def test_a_first_index_shows_progress_and_a_second_start_needs_none(start_editor, large):
    editor = start_editor(large.path, root=large.path)
    assert editor.write("n/1.md") == []
    ((begin, *reports, end),) = editor.client.progress_reports.values()
    assert (begin.title, type(end)) == ("Reading 900 notes", types.WorkDoneProgressEnd)
    assert [report.percentage for report in reports] == sorted({report.percentage for report in reports})
    assert len(reports) > 10
    again = start_editor(large.path, root=large.path)
    assert (again.write("n/1.md"), again.client.progress_reports) == ([], {})


def test_it_ends_with_its_client_in_the_middle_of_a_first_index(large, cache_folder):
    pipes = Pipes(large)
    pipes.send(pipes.opening(""))
    assert pipes.read()["params"]["message"] == "Reading 900 notes"
    assert pipes.end() == (1, "")
    assert not cache_folder.exists()


def test_no_other_command_loads_the_protocol():
    code = "import sys; from mindnet.cli.main import main; main(['--help']); sys.exit('pygls' in sys.modules)"
    listed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (listed.returncode, " lsp " in listed.stdout) == (0, True)
