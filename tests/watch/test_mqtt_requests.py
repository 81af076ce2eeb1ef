"""`--answer`"""

import json
import subprocess
from collections import Counter

import pytest
from mosquitto import HOST, is_state
from programs import program
from watchers import type_of

from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import Root
from mindnet.watch import mqtt_requests
from mindnet.watch.mqtt_messages import Sender

TO_ALL, TO_DEMO = "/mindnet/Vault/broadcast/Inspect/Request", "/mindnet/demo/Inspect/Request"
RESPONSE = "/mindnet/Vault/Inspect/Response"
NOTE = "Decisions/Bake to order.md"
ASKER = {"id": "drafter", "role": "Author"}
JUNK = [b"", b"\xff\xfe", b"[" * 5000, b"[]", b"null", b'{"body": 1}', b'{"frame": 1, "body": {}}', b"1" * 5000]
JUNK += [b'{"frame": {"sender": {"id": []}}, "body": {}}', b'{"frame": {"conversationId": NaN}, "body": {}}']
JUNK += [json.dumps({"body": {"note": NOTE, "padding": "x" * mqtt_requests.MAX_REQUEST_BYTES}}).encode()]


def request(conversation="c1", receiver=None, **body):
    return {"frame": {"sender": ASKER, "receiver": receiver, "conversationId": conversation}, "body": body}


def conversations(events):
    return [event["frame"]["conversationId"] for event in events]


@pytest.fixture
def ask(demo):
    """Without a broker. None if the request is passed over."""

    def ask(message, warn=pytest.fail):
        desk = mqtt_requests.Requests(Sender("mindnet", "demo"), wake=lambda: None, warn=warn)
        desk.receive(message if isinstance(message, bytes) else json.dumps(message).encode())
        answer = desk.answer_one(open_snapshot(Root(demo.path, "")), lambda _topic: 1 << 28)
        return answer and json.loads(answer.payload())["body"]

    return ask


@pytest.mark.parametrize(
    ("receiver", "is_taken"),
    [
        (None, True),
        ({"id": None, "role": None}, True),
        ({"id": "DEMO"}, True),
        ({"id": "broadCAST", "role": "Author"}, True),
        ({"id": None, "role": "vault"}, True),
        ({"id": "other"}, False),
        ({"id": None, "role": "Reviewer"}, False),
        ("demo", False),
    ],
)
def test_the_receiver_is_checked(ask, receiver, is_taken):
    assert (ask(request(receiver=receiver, note=NOTE)) is not None) == is_taken


@pytest.mark.parametrize("junk", JUNK, ids=range(len(JUNK)))
def test_junk_is_passed_over(ask, junk):
    assert ask(junk) is None


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({}, "needs note"),
        ({"note": NOTE, "section": True}, "each as text"),
        ({"note": NOTE, "section": 99}, "has no section 99"),
        ({"note": NOTE, "section": "9" * 5000}, "has no section"),
        ({"note": NOTE, "section": "²"}, "has no section"),
        ({"note": NOTE, "profile": "odd"}, "odd"),
        ({"note": NOTE, "template": "odd\ud800"}, "odd"),
    ],
)
def test_a_wrong_request_gets_an_error(ask, body, words):
    error = ask(request(**body))["error"]
    assert words in error
    assert "--" not in error


def test_only_the_vaults_notes_can_be_named_and_nothing_else_is_given_away(ask, demo, tmp_path):
    (tmp_path / "secret.md").write_text("# Hidden")
    demo.write({".mindnet.yaml": "exclude: [Private]", "Private/Diary.md": "", ".trash/Old.md": "", "a.png": ""})
    demo.write({"inner/secret.md": ""})
    outside = ["../secret.md", "../nothing.md", "..\\secret", str(tmp_path / "secret.md"), "Decisions/../../secret.md"]
    for name in [
        *outside,
        "Diary",
        "Private/Diary.md",
        ".trash/Old.md",
        ".mindnet.yaml",
        "a.png",
        "Decisions",
        "",
        "\0",
    ]:
        assert ask(request(note=name))["error"].startswith('The vault has no note "'), name


def test_a_note_is_named_as_a_link_would_from_the_root(ask, demo, monkeypatch):
    demo.write({"A.md": "", "sub/A.md": "", "x/B.md": "", "y/B.md": ""})
    monkeypatch.chdir(demo.path / "sub")
    assert [ask(request(note=name))["context"]["file"] for name in ("A.md", "bake to order")] == ["A.md", NOTE]
    assert ask(request(note="B")) == {"error": '"B" could be x/B.md or y/B.md. Give its path.'}


def test_a_report_too_large_for_a_broker_is_an_error(ask, monkeypatch):
    monkeypatch.setattr(mqtt_requests, "MAX_ANSWER_BYTES", 1000)
    assert "more than 1,000 bytes" in ask(request(note=NOTE))["error"]


def test_a_fault_in_answering_does_not_end_the_watcher(ask, monkeypatch):
    monkeypatch.setattr(mqtt_requests, "inspect_note", lambda *_: 1 / 0)
    warnings = []
    assert "internal error" in ask(request(note=NOTE), warnings.append)["error"]
    assert "ZeroDivisionError" in warnings[0]


def test_requests_are_answered_over_the_broker(demo, broker, watch):
    client = broker.listen(RESPONSE)
    client.send(TO_ALL, request("retained", note=NOTE), retain=True)
    registrations = broker.listen("/mindnet/+/register")
    watcher, before = watch(demo, "--mqtt", broker.url, "--answer"), demo.contents()
    registrations.until(is_state("online"))
    for junk in JUNK:
        client.send(TO_ALL, junk)
    client.send(TO_ALL, request("secret", note="../secret.md"))
    client.send(TO_DEMO, request("real", note=NOTE, section=3, profile="decisioning"))
    heard = client.until(lambda event: conversations([event]) == ["real"])
    assert conversations(heard) == ["secret", "real"]
    assert heard[1] == {
        "topic": RESPONSE,
        "frame": {
            "sender": {"id": "demo", "role": "Vault"},
            "receiver": ASKER,
            "type": "Inspect/Response",
            "conversationId": "real",
        },
        "body": demo.json("inspect-chains", NOTE, "--section", "3", "--profile", "decisioning"),
    }
    assert demo.contents() == before
    assert [topic for name, _, topic in broker.subscriptions() if name.startswith("mindnet")] == [TO_ALL, TO_DEMO]

    demo.write({"New.md": ""})
    watcher.news()
    broker.stop()
    broker.start()
    broker.log.first(lambda line: line.rstrip().endswith(TO_DEMO))
    again = broker.listen(RESPONSE)
    again.send(TO_DEMO, request(note="New"))
    assert again.heard.first(bool)["body"]["context"]["file"] == "New.md"


def test_a_flood_holds_up_no_event(demo, broker_with, watch, cleanup):
    """The broker drops what a flooded client cannot take, acknowledgements too, and each answer is slow."""
    slow = """
import time, mindnet.watch.mqtt_requests as r
report = r._inspect
r._inspect = lambda *arguments: time.sleep(0.1) or report(*arguments)
"""
    broker = broker_with("max_queued_messages 1000")
    client = broker.listen(RESPONSE, "/mindnet/Editor/#", "/mindnet/+/register")
    watcher = watch(demo, "--mqtt", broker.url, "--answer", patch=slow)
    client.until(is_state("online"))
    flood = [program("mosquitto_pub"), "-h", HOST, "-p", str(broker.port), "-t", TO_ALL, "--repeat", "1000000000"]
    flooder = cleanup.enter_context(subprocess.Popen([*flood, "-m", json.dumps(request(note=NOTE))]))
    cleanup.callback(flooder.kill)
    watcher.says("Requests come faster")
    broker.log.first(lambda line: "being dropped for client mindnet" in line)
    start = len(client.heard.items)
    demo.write({"New.md": "".join(f"[[Missing {number}]]\n" for number in range(200))})
    heard = client.until(lambda event: "Missing 199" in str(event))[start:]
    kinds = Counter(map(type_of, heard))
    assert kinds["Finding/Raised"] == 200
    assert kinds["Inspect/Response"] < mqtt_requests.MOST_WAITING
    assert flooder.poll() is None
    assert watcher.stop() == 0
