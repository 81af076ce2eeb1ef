"""The watcher and a real broker."""

import json
import os
import signal
import subprocess

import pytest
import trustme
from mosquitto import HOST, is_state
from programs import program
from support import note
from watchers import is_probe, type_of

REGISTER = "/mindnet/+/register"
PASSWORD = "correct hörse"


def findings(events):
    return [event for event in events if type_of(event) != "register"]


def links(start, end):
    return "".join(f"[[Missing {number}]]\n" for number in range(start, end))


def connected(broker, watch, vault, *arguments, **options):
    listener = broker.listen("#")
    watcher = watch(vault, "--mqtt", broker.url, *arguments, **options)
    listener.until(is_state("online"))
    return watcher, listener


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_publishes_what_it_prints_and_says_goodbye(demo, broker, watch, number):
    watcher, listener = connected(broker, watch, demo, "--replay")
    demo.write({"New.md": links(0, 500)})
    watcher.news()
    watcher.process.send_signal(number)
    assert (watcher.end(), watcher.err.items) == (0, [])
    assert listener.until(is_state("offline")) == watcher.out.items
    assert set(listener.deliveries) == {(1, False)}
    broker.log.first(lambda line: "Client mindnet" in line and line.endswith(" disconnected.\n"))
    assert broker.listen(REGISTER).heard.first(bool) == watcher.out.items[-1]
    assert [topic for client, _, topic in broker.subscriptions() if client.startswith("mindnet")] == []


def test_the_registration_is_retained_and_the_will_says_offline(vault, broker, watch):
    watcher, listener = connected(broker, watch, vault)
    watcher.news()
    late = broker.listen("#")
    assert (late.heard.first(bool), late.deliveries[0]) == (watcher.out.items[0], (1, True))
    watcher.process.kill()
    assert listener.until(is_state("offline"))[-1]["topic"] == "/mindnet/vault/register"
    assert broker.listen(REGISTER).heard.first(bool)["body"]["state"] == "offline"


def test_a_closed_pipe_says_offline(vault, broker, cleanup):
    listener = broker.listen(REGISTER)
    process = cleanup.enter_context(vault.spawn("watch", "--mqtt", broker.url))
    cleanup.callback(process.kill)
    listener.until(is_state("online"))
    process.stdout.close()
    listener.until(is_state("offline"))
    assert (process.wait(), process.stderr.read()) == (0, "")


def test_events_wait_for_the_broker_and_keep_their_order(vault, broker, watch):
    watcher, listener = connected(broker, watch, vault)
    broker.stop()
    watcher.says("was closed")
    for start in (0, 100):
        vault.write({"A.md": links(start, start + 200)})
        watcher.news()
    broker.start()
    watcher.says("Connected to the broker")
    vault.write({"A.md": "[[Last]]"})
    watcher.news()
    assert watcher.stop() == 0
    heard = listener.heard.items[: listener.heard.wait_for(lambda event: "Last" in str(event)) + 1]
    assert findings(heard) == findings(watcher.out.items)[: len(findings(heard))]
    assert len(findings(heard)) > 600
    before_the_first_finding = heard[: heard.index(findings(heard)[0])]
    assert before_the_first_finding[-1]["body"] == {
        "state": "online",
        "findings": {"error": 0, "warning": 0, "info": 200},
    }
    assert len(watcher.err.items) == 2


def test_what_a_dying_broker_did_not_acknowledge_is_sent_again_first(vault, broker, watch):
    watcher, listener = connected(broker, watch, vault)
    # A clean stop saves the listener's session.
    broker.stop()
    broker.start()
    watcher.says("Connected to the broker")
    listener.heard.first(is_state("online"), start=1)
    broker.process.send_signal(signal.SIGSTOP)
    vault.write({"A.md": links(0, 100)})
    watcher.news()
    broker.process.kill()
    broker.stop()
    broker.start()
    heard = listener.until(lambda event: is_probe(event) and type_of(event) == "Finding/Cleared")
    assert findings(heard) == findings(watcher.out.items)


def test_nothing_overtakes_while_a_slow_broker_accepts_the_connection(vault, broker, watch):
    listener = broker.listen("#")
    broker.process.send_signal(signal.SIGSTOP)
    try:
        watcher = watch(vault.write({"A.md": links(0, 3)}), "--mqtt", broker.url, "--replay")
        watcher.news()
    finally:
        broker.process.send_signal(signal.SIGCONT)
    assert listener.until(lambda event: type_of(event) == "Finding/Cleared") == watcher.out.items


def test_without_a_broker_it_watches_on_and_tells_what_is_lost(vault, broker, watch):
    listener = broker.listen("#")
    broker.stop()
    small = "import mindnet.watch.outbox as o; o.MOST_EVENTS = 10"
    watcher = watch(vault.write({"A.md": links(0, 25)}), "--mqtt", broker.url, "--replay", patch=small)
    watcher.says("No broker at")
    assert "15 events dropped" in watcher.says("queue")
    broker.start()
    heard = listener.until(lambda event: "Missing 24" in str(event))
    watcher.out.first(lambda event: "Missing 24" in str(event))
    assert findings(heard) == findings(watcher.out.items)[15:]
    broker.stop()
    watcher.news()
    assert watcher.stop() == 0
    assert "2 events did not reach the broker" in watcher.err.items[-1]


def test_a_team_hears_no_other_and_no_name_breaks_anything(vault, broker, watch):
    names = ["a/b+#", "broadcast", "a\tb", "Editor", "billing/Editor", "\x00\x9f\uffff\ud800", "x" * 70_000]
    billing, editors = broker.listen("/mindnet/billing/#"), broker.listen("/mindnet/Editor/#", "/mindnet/+/broadcast/#")
    watcher, everyone = connected(broker, watch, vault)
    for key in ("owner", "team"):
        vault.write({f"{key} {n}.md": note("memo", "[[X]]", **{key: json.dumps(name)}) for n, name in enumerate(names)})
    vault.write(
        {"sales.md": note("memo", "[[X]]", team="sales"), os.fsdecode(b"\xff.md"): note("memo", "[[X]]", team="x")}
    )
    assert len(watcher.news()) == 2 * len(names) + 2
    vault.write({"billing.md": note("memo", "[[X]]", team="billing")})
    assert [event["body"]["evidence"]["file"] for event in billing.until(bool)] == ["billing.md"]
    assert all(map(is_probe, editors.until(lambda event: type_of(event) == "Finding/Cleared")))
    assert (watcher.stop(), watcher.err.items) == (0, [])
    assert everyone.until(is_state("offline")) == watcher.out.items


@pytest.fixture
def guarded(broker_with, tmp_path):
    """A broker with TLS that wants a login."""
    authority, files = trustme.CA(), {name: tmp_path / name for name in ("ca.pem", "server.pem", "passwords")}
    authority.cert_pem.write_to_path(files["ca.pem"])
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(files["server.pem"])
    files["passwords"].write_text(f"ana@home:{PASSWORD}\n", encoding="utf-8")
    subprocess.run([program("mosquitto_passwd"), "-U", files["passwords"]], check=True, capture_output=True)
    tls = (f"{key} {files['server.pem']}" for key in ("certfile", "keyfile"))
    return broker_with(*tls, "allow_anonymous false", f"password_file {files['passwords']}")


def test_a_login_over_tls(vault, guarded, watch, tmp_path):
    listener = guarded.listen(REGISTER, login=("ana@home", PASSWORD), authority=tmp_path / "ca.pem")
    address = f"mqtts://ana%40home@{HOST}:{guarded.port}"
    watcher = watch(vault, "--mqtt", address, "--mqtt-ca", tmp_path / "ca.pem", env={"MINDNET_MQTT_PASSWORD": PASSWORD})
    listener.until(is_state("online"))
    assert (watcher.stop(), watcher.err.items) == (0, [])


@pytest.mark.parametrize(
    ("user", "password", "is_trusted", "words"),
    [
        ("ana%40home@", "wrong hörse", True, 'refused the login of "ana@home". Check'),
        ("", "", True, "refused a client without a login"),
        ("ana%40home@", PASSWORD, False, "has a certificate that is not trusted: unable to get local issuer"),
    ],
)
def test_a_refusal_is_a_clear_error(vault, guarded, tmp_path, user, password, is_trusted, words):
    trust = ["--mqtt-ca", tmp_path / "ca.pem"] if is_trusted else []
    address = f"mqtts://{user}{HOST}:{guarded.port}"
    result = vault.process("watch", "--mqtt", address, *trust, env={"MINDNET_MQTT_PASSWORD": password})
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert words in result.err
    assert "hörse" not in result.out + result.err


def test_a_certificate_for_another_host_is_refused(vault, broker_with, tmp_path):
    authority, server = trustme.CA(), tmp_path / "server.pem"
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("broker.example.org").private_key_and_cert_chain_pem.write_to_path(server)
    broker = broker_with(f"certfile {server}", f"keyfile {server}")
    result = vault.process("watch", "--mqtt", f"mqtts://{HOST}:{broker.port}", "--mqtt-ca", tmp_path / "ca.pem")
    assert (result.code, "not trusted: IP address mismatch" in result.err) == (2, True)
