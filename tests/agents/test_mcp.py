"""`mindnet mcp`, as the SDK's client sees it."""

import json
import os
from contextlib import chdir, contextmanager

from anyio.from_thread import start_blocking_portal
from hosts import CACHE, PROJECT, REDIS, REPLACED, VALKEY, record
from mcp import Client, StdioServerParameters
from support import MINDNET, Folder, note, patched

from mindnet.agents.mcp_server import build_server
from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import find_root

READING = ["search", "show", "impact", "check", "gaps", "inspect_chains"]


class Server:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def result(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        assert len(result.content[0].text) <= 20_000
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error
        return result.content[0].text


@contextmanager
def connected(client):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as entered:
        yield Server(portal, entered)


def serving(vault, *options, mode="auto"):
    arguments = [*MINDNET[1:], "mcp", "--vault", str(vault.path), *options]
    process = StdioServerParameters(command=MINDNET[0], args=arguments, env=dict(os.environ), cwd=vault.path.parent)
    return connected(Client(process, mode=mode))


@contextmanager
def serving_here(vault, *, may_write=False):
    """In this process, which saves over a second where only the tools' answers matter."""
    server = build_server(open_snapshot(find_root(vault.path)), may_write=may_write)
    with chdir(vault.path), connected(Client(server)) as connection:
        yield connection


def test_the_reading_tools_answer_as_the_commands_do_from_the_files_as_they_are_now(vault):
    vault.write(PROJECT)
    with serving(vault) as server:
        tools = server.tools()
        assert [tool.name for tool in tools] == READING
        assert all(tool.annotations.read_only_hint and 0 < len(tool.description) < 2000 for tool in tools)
        assert server.call("check")["findings"] == []
        before = vault.write(REPLACED | {"src/app.py": "# ADR-1\n"}).contents()
        assert server.call("show", note="ADR-1")["holdsNow"][0]["node"] == VALKEY
        for tool, name in (("show", REDIS), ("show", "src/app.py"), ("impact", REDIS), ("inspect_chains", CACHE)):
            assert server.call(tool, note=name) == vault.json(tool.replace("_", "-"), name)
        assert server.call("check") == vault.json("check")
        assert server.call("gaps") == vault.json("gaps")
        found = server.call("search", query="sessions", standing=True)
        assert found == vault.json("list", "--search", "sessions", "--standing")
        assert "no note" in server.refusal("show", note="Nowhere")
        assert "`select`" in server.refusal("check", select=["nonsense"])
        server.refusal("mark", note=REDIS, status="accepted")
        assert vault.contents() == before

        vault.write({".mindnet.yaml": "exclude: [\n"})
        assert ".mindnet.yaml" in server.refusal("search")
        vault.write({".mindnet.yaml": ""})
        assert len(server.call("search")["notes"]) == 3


def test_with_write_a_record_is_superseded_and_mended_over_the_older_handshake(vault):
    before = vault.write(PROJECT).contents()
    with serving(vault, "--write", mode="legacy") as server:
        assert [tool.name for tool in server.tools() if not tool.annotations.read_only_hint] == ["new", "link", "mark"]
        assert server.call("new", title="Use Valkey", dry_run=True)["files"][0]["file"] == VALKEY
        assert vault.contents() == before
        server.call("new", title="Use Valkey", supersedes=["ADR-1"])
        marked = server.call("mark", note="ADR-3", status="accepted")
        assert "fallen_premise" in [finding["code"] for finding in marked["findings"]["raised"]]
        server.call("link", note="ADR-2", type="depends_on", target="ADR-3")
        server.call("link", note="ADR-2", type="depends_on", target="ADR-1", remove=True)
        assert "Nothing was changed" in server.refusal("link", note="ADR-3", type="depends_on", target="ADR-3")
    assert vault.json("show", "ADR-1")["fallen"]
    assert "fallen_premise" not in vault.codes()


def test_long_results_are_cut_and_say_so(vault):
    files = {f"Note {number}.md": note("decision", "based on:: [[Root]]\n[[Nowhere]]") for number in range(400)}
    vault.write(files | {"Root.md": note("insight", status="refuted"), "Zed.md": "based on:: [[Gone]]"})
    with serving_here(vault) as server:
        listing = server.call("search")
        assert listing["cut"] == [{"key": "notes", "shown": len(listing["notes"]), "total": 402}]
        assert len(listing["notes"]) > 50
        assert server.call("check")["findings"][0]["severity"] == "error"
        for tool in ("show", "impact"):
            assert server.call(tool, note="Root")["cut"][0]["total"] == 400
        assert server.call("gaps", limit=1000)["cut"]
        assert "cut" not in server.call("show", note="Note 1")


def test_nothing_excluded_or_outside_the_vault_is_reached(repo):
    hidden = "adr/0004-hushhush.md"
    repo.write({"outside.py": "# ADR-1 hushhush\n", "outside.md": note("insight", "Redis hushhush [[Plan]]")})
    vault = Folder(repo.path / "vault").write(
        {name.removeprefix("doc/"): text for name, text in (PROJECT | REPLACED).items()}
        | {
            ".mindnet.yaml": f"exclude: [private, {hidden}]\n",
            hidden: record(4, "Hushhush", decision="Redis hushhush.", relation="Depends on ADR-1"),
            "private/Diary.md": note("insight", "# Hushhush\nRedis hushhush.\nsupports:: [[Plan]]", status="refuted"),
            "private/code.py": "# ADR-1\n",
            "Plan.md": note("decision", "based on:: [[Diary]]\nbased on:: [[Linked]]\nSee ADR-4."),
            "src/app.py": "# ADR-4 and ADR-2\n",
        }
    )
    (vault.path / "Linked.md").symlink_to(repo.path / "outside.md")
    before = repo.contents()
    with serving(vault, "--write") as server:
        answers = [server.call(tool) for tool in ("search", "check", "gaps")]
        answers += [server.call("search", query="redis"), server.call("show", note="src/app.py")]
        answers += [
            server.call(tool, note=name) for tool in ("show", "impact", "inspect_chains") for name in ("Plan", "ADR-1")
        ]
        answers += [server.refusal("show", note="Diery"), server.refusal("show", note="0004-hush")]
        for answer in answers:
            assert not [
                word for word in ("hushhush", "private/", "outside.", "refuted") if word in json.dumps(answer).lower()
            ]
        assert "fallen_premise" in [finding["code"] for finding in server.call("check", paths=["Plan"])["findings"]]
        names = ["Diary", "[[Diary]]", "private/Diary.md#Nothing", "ADR-4", "private/code.py", "private/code.py:1"]
        for name in [*names, "Linked", "../outside.py", "../outside.py:1", "../gone.py", str(repo.path / "outside.md")]:
            for tool in ("show", "impact", "inspect_chains"):
                assert "names nothing in the vault" in server.refusal(tool, note=name)
            assert "names nothing in the vault" in server.refusal("check", paths=[name])
            server.refusal("mark", note=name, status="obsolete")
            server.refusal("link", note="Plan", type="related_to", target=name)
        for place in ("private", "private/new", ".."):
            server.refusal("new", title="A thought", place=place)
    assert repo.contents() == before


def test_a_linked_folder_outside_the_vault_is_named_in_no_message(vault, tmp_path):
    outside = {"Hushhush.md": note("claim", "supports:: [[Plan]]"), "Hushhush 2.md": note("decision")}
    outside["Hushhush 3.md"] = note("claim", "supersedes:: [[Old]]")
    vault.write({"Plan.md": note("decision"), "Old.md": note("claim"), "Go.md": note("decision", "based on:: [[Old]]")})
    (vault.path / "linked").symlink_to(Folder(tmp_path / "outside").write(outside).path)
    with serving_here(vault, may_write=True) as server:
        answers = [server.call("search"), *(server.call(tool, profile="decisioning") for tool in ("check", "gaps"))]
        for name in ("Plan", "Old", "Go"):
            answers += [server.call(tool, note=name) for tool in ("show", "impact", "inspect_chains")]
            answers.append(server.call("mark", note=name, status="obsolete", dry_run=True))
        assert "fallen_premise" in json.dumps(answers[1])
        assert [answer for answer in answers if "hushhush" in json.dumps(answer).lower()] == []


def test_without_the_extra_it_says_how_to_get_it_but_never_by_the_bare_name(vault):
    result = vault.process("mcp", program=patched("import sys\nsys.modules['mcp'] = None"))
    installs = [line for line in result.err.splitlines() if " install " in line]
    assert (result.code, len(installs)) == (2, 2)
    assert all("/clone[mcp]" in line or "@ git+" in line for line in installs)
