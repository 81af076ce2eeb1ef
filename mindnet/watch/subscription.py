"""Receives inspection requests over a second MQTT connection. The `_on_…` methods run in paho's thread.

On the connection for events, a flood of requests would delay the broker's acknowledgements, or make it drop them.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.reasoncodes import ReasonCode

from mindnet.watch.requests import Requests

# Reading a flood at full speed would take the processor from the engine. What is not read waits at the broker.
_SECONDS_A_MESSAGE = 0.002


class Subscription:
    def __init__(self, client: Client, requests: Requests, warn: Callable[[str], None]) -> None:
        """A lost broker or a refused login is not reported here, since the connection for events reports it."""
        self.client, self._requests, self._warn = client, requests, warn
        # Set once the first attempt has come to an end, good or bad.
        self.was_tried = threading.Event()
        client.on_connect, client.on_subscribe = self._on_connect, self._on_subscribe
        client.on_message = self._on_message
        client.on_connect_fail = client.on_disconnect = lambda *_: self.was_tried.set()

    def _on_connect(self, client: Client, _: Any, _flags: Any, code: ReasonCode, _properties: Any) -> None:
        if not code.is_failure:
            client.subscribe([(topic, 1) for topic in self._requests.topics])

    def _on_subscribe(self, _client: Client, _: Any, _id: int, codes: list[ReasonCode], _properties: Any) -> None:
        if any(code.is_failure for code in codes):
            self._warn("The broker does not let this client hear requests.")
        self.was_tried.set()

    def _on_message(self, _client: Client, _: Any, message: MQTTMessage) -> None:
        if not message.retain:
            self._requests.receive(bytes(message.payload))
        time.sleep(_SECONDS_A_MESSAGE)
