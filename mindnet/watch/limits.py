"""What a broker accepts. MQTT 3.1.1 cannot tell, and a broker closes the connection of a client that oversteps it."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from paho.mqtt import MQTTException
from paho.mqtt.client import Client

from mindnet.watch.broker_address import Broker

_PATIENCE_SECONDS = 5


class Limits(NamedTuple):
    # The default is the most that the protocol can express.
    packet_bytes: int = 268_435_455
    qos: int = 1
    retains: bool = True


def ask_limits(client: Client, broker: Broker) -> Limits:
    """Connects an MQTT 5 client just to read the broker's greeting. Without one, it returns the defaults."""
    greetings: list[Any] = []
    client.on_connect = lambda _client, _data, _flags, _code, properties: greetings.append(properties)
    # The connection for events meets the same problem, and reports it.
    with suppress(OSError, MQTTException):
        client.connect(broker.host, broker.port)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not greetings and time.monotonic() < deadline and not client.loop():
            pass
        client.disconnect()
    told, usual = next(iter(greetings), None), Limits()
    return Limits(
        getattr(told, "MaximumPacketSize", usual.packet_bytes),
        getattr(told, "MaximumQoS", usual.qos),
        bool(getattr(told, "RetainAvailable", usual.retains)),
    )
