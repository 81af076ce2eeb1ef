"""Asks an MQTT broker for its limits, since it disconnects a client that exceeds them."""

import time
from contextlib import suppress
from typing import Any, NamedTuple

from paho.mqtt import MQTTException
from paho.mqtt.client import Client

from mindnet.watch.broker_address import Broker

_TIMEOUT_SECONDS = 5


class BrokerLimits(NamedTuple):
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
