"""Brokers that accept less than MQTT allows, and certificates as people make them."""

import json
import ssl
import subprocess
from datetime import datetime

import pytest
import trustme
from mosquitto import HOST, is_state
from support import note
from watchers import type_of

# For a broker that knows no MQTT 5.
SILENT_ON_LIMITS = """
import mindnet.watch.mqtt_publisher as m
m.ask_limits, m._RETRY_SECONDS = lambda *_: m.BrokerLimits(), (0.05, 0.05)
"""
# The defaults of Python 3.13 and later.
STRICT_PYTHON = f"""
import ssl
create = ssl.create_default_context
def create_strict(**options):
    context = create(**options)
    context.verify_flags |= {int(ssl.VERIFY_X509_STRICT)}
    return context
ssl.create_default_context = create_strict
"""


@pytest.mark.parametrize(
    ("code", "cause"),
    [("", "at most 600 bytes"), (SILENT_ON_LIMITS, "closed the connection")],
    ids=["told", "silent"],
)
def test_a_message_past_the_packet_limit_blocks_no_other(vault, broker_with, watch, code, cause):
    broker = broker_with("max_packet_size 600")
    listener = broker.listen("#")
    vault.write({"A.md": "[[First]]", "B.md": f"[[{'🙂' * 500}]]"})
    watcher = watch(vault, "--mqtt", broker.url, "--replay", patch=code)
    assert cause in watcher.says("is left out")
    vault.write({"Z.md": "[[Last]]"})
    heard = listener.until(lambda event: "Last" in str(event))
    assert {event["body"]["evidence"]["file"] for event in heard if type_of(event) != "register"} == {"A.md", "Z.md"}
    assert watcher.stop() == 0
    assert "No broker" not in "".join(watcher.err.items)


def test_a_report_past_the_packet_limit_is_answered_with_an_error(demo, broker_with, watch):
    broker = broker_with("max_packet_size 700")
    listener = broker.listen("#")
    watch(demo, "--mqtt", broker.url, "--answer")
    listener.until(is_state("online"))
    listener.send("/mindnet/Vault/broadcast/Inspect/Request", {"body": {"note": "Bake to order"}})
    answer = listener.heard.first(lambda event: event["topic"].endswith("Response"))
    assert "Ask about one section" in answer["body"]["error"]


def test_a_packet_limit_too_small_to_register_is_an_error(vault, broker_with):
    result = vault.process("watch", "--mqtt", broker_with("max_packet_size 100").url)
    assert (result.code, "at most 100 bytes, too few to register" in result.err) == (2, True)


@pytest.mark.parametrize(("setting", "words"), [("retain_available false", "retains nothing"), ("max_qos 0", "QoS 0")])
def test_a_lesser_broker_gets_every_event(vault, broker_with, watch, setting, words):
    broker = broker_with(setting)
    listener = broker.listen("#")
    vault.write({"A.md": note("memo", "".join(f"[[Missing {number}]]\n" for number in range(50)))})
    watcher = watch(vault, "--mqtt", broker.url, "--replay")
    watcher.news()
    assert watcher.stop() == 0
    assert json.dumps(listener.until(is_state("offline"))) == json.dumps(watcher.out.items)
    assert [words in line for line in watcher.err.items] == [True]


def test_a_ca_made_with_plain_openssl_is_trusted(vault, broker_with, watch, tmp_path):
    (tmp_path / "names").write_text(f"subjectAltName=IP:{HOST}\n")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    for arguments in (
        f"req -x509 {key} -subj /CN=ca -keyout ca.key -out ca.pem",
        f"req {key} -subj /CN=broker -keyout server.key -out server.csr",
        "x509 -req -in server.csr -CA ca.pem -CAkey ca.key -CAcreateserial -extfile names -out server.pem",
    ):
        subprocess.run(["openssl", *arguments.split()], cwd=tmp_path, check=True, capture_output=True)
    broker = broker_with(f"certfile {tmp_path}/server.pem", f"keyfile {tmp_path}/server.key")
    address = f"mqtts://{HOST}:{broker.port}"
    watcher = watch(vault, "--mqtt", address, "--mqtt-ca", tmp_path / "ca.pem", patch=STRICT_PYTHON)
    watcher.news()
    assert (watcher.stop(), watcher.err.items) == (0, [])


@pytest.mark.parametrize(
    ("is_signer", "host", "year", "advice"),
    [
        (False, HOST, 2999, "ca.pem holds the CA that signed it"),
        (True, "broker.example.org", 2999, "Name the host"),
        (True, HOST, 2001, "Check the dates"),
    ],
)
def test_the_advice_fits_the_fault_of_the_certificate(vault, broker_with, tmp_path, is_signer, host, year, advice):
    signer, server = trustme.CA(), tmp_path / "server.pem"
    (signer if is_signer else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    signer.issue_cert(host, not_after=datetime(year, 1, 1)).private_key_and_cert_chain_pem.write_to_path(server)
    broker = broker_with(f"certfile {server}", f"keyfile {server}")
    result = vault.process("watch", "--mqtt", f"mqtts://{HOST}:{broker.port}", "--mqtt-ca", tmp_path / "ca.pem")
    assert (result.code, advice in result.err, "--mqtt-ca" in result.err) == (2, True, False)
