"""Reading the broker's address. Nothing here connects."""

import pytest

from mindnet.model.errors import MindnetError
from mindnet.watch.broker_settings import read_broker


@pytest.mark.parametrize(
    ("address", "shown", "has_tls"),
    [
        ("mqtt://127.0.0.1", "127.0.0.1:1883", False),
        ("MQTTS://Broker.example.org/", "broker.example.org:8883", True),
        ("mqtt://ana@[::1]:99", "[::1]:99", False),
    ],
)
def test_an_address_has_its_usual_port(address, shown, has_tls):
    broker = read_broker(address, None)
    assert (str(broker), broker.tls is not None) == (shown, has_tls)


@pytest.mark.parametrize(
    "address",
    [
        *("", "host", "host:1883", "http://host", "mqtt://", "mqtt://host:0", "mqtt://host:99999", "mqtt://a..b"),
        *("mqtt://[::1", "mqtt://host/topic", "mqtt://%00@host", "mqtt://%ff@host", "mqtt://ana:secret@host"),
        *("mqtt://ana:sec/ret@host", "mqtt://ana:1#secret@host", "ana:secret@host", "mqtt://host?password=secret"),
    ],
)
def test_a_wrong_address_is_refused_and_not_repeated(address):
    with pytest.raises(MindnetError, match=r"^--mqtt (takes|must hold no password)") as refusal:
        read_broker(address, None)
    assert "sec" not in str(refusal.value)


def test_the_password_comes_from_the_environment_and_needs_a_user(monkeypatch):
    monkeypatch.setenv("MINDNET_MQTT_PASSWORD", "secret")
    broker = read_broker("mqtt://ana@host", None)
    assert (broker.password, "secret" in f"{broker!r} {broker}") == (b"secret", False)
    with pytest.raises(MindnetError, match="names no user"):
        read_broker("mqtt://host", None)


@pytest.mark.parametrize(
    ("scheme", "name", "words"),
    [
        ("mqtt", "junk.pem", "a broker with TLS"),
        ("mqtts", "junk.pem", "no certificate"),
        ("mqtts", "no", "no such file"),
    ],
)
def test_a_useless_authority_is_refused(tmp_path, scheme, name, words):
    (tmp_path / "junk.pem").write_text("junk")
    with pytest.raises(MindnetError, match=words):
        read_broker(f"{scheme}://host", tmp_path / name)
