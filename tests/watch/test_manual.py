"""Runs the examples of docs/watch.md as they stand there."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from mosquitto import HOST, is_state
from programs import program
from support import PROJECT, note
from watchers import Record

pytestmark = pytest.mark.conda

EXAMPLES = re.findall(r"```sh\n(.*?)```", (PROJECT / "docs/watch.md").read_text(encoding="utf-8"), re.DOTALL)


def example(words):
    [found] = [text for text in EXAMPLES if words in text]
    return found


@pytest.fixture
def shell(cleanup):
    def start(script, folder, broker=None):
        # Every client must be told the test's own broker.
        clients = [line for line in script.splitlines() if re.search("mosquitto_|--mqtt", line)]
        assert all(broker and "$host" in line and "$port" in line for line in clients)
        folders = [Path(found).parent for found in (sys.executable, program("mosquitto_sub"), program("jq"))]
        settings = {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}
        settings |= {"host": HOST, "port": str(broker.port)} if broker else {}
        process = subprocess.Popen(
            ["sh", "-c", script],
            cwd=folder.path,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        out = Record().fill_from(cleanup.enter_context(process).stdout)
        cleanup.callback(out.whole)
        cleanup.callback(os.killpg, process.pid, signal.SIGKILL)
        return out

    return start


def test_the_council_sits_when_the_last_follow_up_finishes(research, shell, tmp_path):
    question, last = "Why is the house cold", "Follow-ups/Smoke test.md"
    finished = research.read(last)
    research.write({last: re.sub("(?m)^status: .*", "status: open", finished)})
    # The example hides the registration, so a copy of the events tells when the watcher is there.
    os.mkfifo(tmp_path / "events")
    spy = f"""mindnet() {{
        if [ "$1" = watch ]; then command mindnet "$@" | tee "{tmp_path}/events"; else command mindnet "$@"; fi
    }}\n"""
    out = shell(spy + example("council --write"), research)
    events = Record().fill_from((tmp_path / "events").open(encoding="utf-8"))
    events.first(lambda line: "online" in line)
    research.write({last: finished})
    out.first(lambda line: f"{question} - Dossier.md" in line)
    assert "council_status: done" in research.read(f"{question}.md")
    # What the council wrote must not call it again.
    for name in ("First", "Second"):
        research.write({f"{name}.md": "[[Nowhere]]"})
        events.first(lambda line, name=name: f"{name}.md" in line)
    assert sum("Council/Ready" in line for line in events.items) == 1


def test_the_subscribers_hear_their_share(vault, broker, shell):
    circle = {"A.md": "based_on:: [[B]]", "B.md": "based_on:: [[A]]"}
    scripts = {name: example(f"# {name}") for name in ("One role", "One team", "Every vault")}
    role, team, vaults = (shell(script, vault, broker) for script in scripts.values())
    for script in scripts.values():
        topic = re.search("-t '(.*?)'", script)[1]
        broker.log.first(lambda line, topic=topic: line.rstrip().endswith(topic))
    shell(example("watch --mqtt"), vault, broker)

    def first(out):
        topic, _, payload = out.first(bool).partition(" ")
        return topic, json.loads(payload)["body"]

    assert first(vaults)[1]["state"] == "online"
    vault.write({f"{name}.md": note("memo", "[[Nowhere]]", team=name) for name in ("art", "billing")} | circle)
    assert (first(role)[0], first(role)[1]["code"]) == (
        "/mindnet/Reviewer/broadcast/Finding/Raised",
        "circular_reasoning",
    )
    assert (first(team)[0], first(team)[1]["evidence"]["file"]) == (
        "/mindnet/billing/Editor/Finding/Raised",
        "billing.md",
    )


def test_the_request_is_answered(demo, broker, shell, watch):
    listener = broker.listen("/mindnet/+/register")
    watch(demo, "--mqtt", broker.url, "--answer")
    listener.until(is_state("online"))
    answer = json.loads(shell(example("mosquitto_rr"), demo, broker).first(bool))
    assert answer["body"]["context"]["file"] == "Decisions/Bake to order.md"
