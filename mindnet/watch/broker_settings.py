"""An MQTT broker's address, login and TLS settings as the user gives them, and the limits that it announces."""

import os
import ssl
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from paho.mqtt import MQTTException
from paho.mqtt.client import Client

from mindnet.model.errors import MindnetError
from mindnet.text.decoding import os_error_text

_TIMEOUT_SECONDS = 5
PASSWORD_VARIABLE = "MINDNET_MQTT_PASSWORD"
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_LONGEST_FIELD = 65_535


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    user: str | None
    password: bytes | None = field(repr=False)
    tls: ssl.SSLContext | None
    authorities: Path | None

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_broker(address: str, authorities: Path | None) -> Broker:
    """Returns the broker at an mqtt:// or mqtts:// URL. Errors never quote the URL, which may hold a password."""
    wrong_form = MindnetError(
        "--mqtt takes mqtt://HOST or mqtts://HOST, with USER@ before it and :PORT after if needed."
    )
    try:
        parts = urlsplit(address)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        user = unquote(parts.username or "", errors="strict")
    except ValueError:
        raise wrong_form from None
    if parts.password is not None:
        raise MindnetError(f"--mqtt must hold no password, where others could read it. Set {PASSWORD_VARIABLE}.")
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in _PORTS or not host or port == 0 or has_more or not (host + user).isprintable():
        raise wrong_form
    password = os.fsencode(os.environ.get(PASSWORD_VARIABLE, ""))
    if password and not user:
        raise MindnetError(f"{PASSWORD_VARIABLE} is set, but --mqtt names no user. Put USER@ before the host.")
    if max(len(password), len(user.encode())) > _LONGEST_FIELD:
        raise MindnetError(f"The user or {PASSWORD_VARIABLE} is longer than MQTT allows, {_LONGEST_FIELD:,} bytes.")
    if authorities and parts.scheme != "mqtts":
        raise MindnetError("--mqtt-ca is for a broker with TLS. Name it as mqtts://HOST.")
    tls = _tls_context(authorities) if parts.scheme == "mqtts" else None
    return Broker(host, port or _PORTS[parts.scheme], user or None, password or None, tls, authorities)


def _tls_context(authorities: Path | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=authorities)
    except ssl.SSLError as problem:
        raise MindnetError(f"--mqtt-ca {authorities} holds no certificate in PEM form.") from problem
    except OSError as problem:
        raise MindnetError(f"--mqtt-ca {authorities} cannot be read: {os_error_text(problem)}.") from problem
    # From 3.13 on, Python asks for extensions that a CA made with a plain `openssl req -x509` lacks.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


class BrokerLimits(NamedTuple):
    """What a broker accepts. It disconnects a client that exceeds these."""

    # The default is the most that the protocol can express.
    packet_bytes: int = 268_435_455
    qos: int = 1
    retains: bool = True


def ask_limits(client: Client, broker: Broker) -> BrokerLimits:
    """Returns the limits that the broker announces to an MQTT 5 client, or the defaults if it announces none."""
    replies: list[Any] = []
    client.on_connect = lambda _client, _data, _flags, _code, properties: replies.append(properties)
    # The connection for events meets the same problem, and reports it.
    with suppress(OSError, MQTTException):
        client.connect(broker.host, broker.port)
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while not replies and time.monotonic() < deadline and not client.loop():
            pass
        client.disconnect()
    properties, defaults = next(iter(replies), None), BrokerLimits()
    return BrokerLimits(
        getattr(properties, "MaximumPacketSize", defaults.packet_bytes),
        getattr(properties, "MaximumQoS", defaults.qos),
        bool(getattr(properties, "RetainAvailable", defaults.retains)),
    )
