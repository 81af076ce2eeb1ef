"""Publishes events to an MQTT broker, and reconnects when needed. The `_on_…` methods run in paho's thread."""

import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, Literal

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.reasoncodes import ReasonCode

from mindnet.model.errors import MindnetError
from mindnet.model.wording import counted
from mindnet.text.decoding import os_error_text
from mindnet.watch.broker_settings import PASSWORD_VARIABLE, Broker, BrokerLimits, ask_limits
from mindnet.watch.events import conversation_id
from mindnet.watch.mqtt_messages import Message
from mindnet.watch.mqtt_requests import Requests, Subscription
from mindnet.watch.outbox import MOST_TRIES, Outbox, Packet

_KEEPALIVE_SECONDS = 30
_RETRY_SECONDS = (1, 5)
_DRAIN_SECONDS = 10
_REFUSED_LOGIN = ("Bad user name or password", "Not authorized")
# The most that a PUBLISH adds to its topic and payload, and that a CONNECT adds to its will and login.
_PUBLISH_BYTES, _CONNECT_BYTES = 9, 40
# OpenSSL's codes for a certificate that is not yet valid or has expired, and for one of another host or address.
_OUT_OF_DATE, _OTHER_HOST = (9, 10), (62, 64)


class Connection:
    def __init__(
        self,
        broker: Broker,
        registration: Callable[[Literal["online", "offline"]], Message],
        requests: Requests | None,
        warn: Callable[[str], None],
        give_up: Callable[[], None],
    ) -> None:
        """Prepares a connection, which `open` starts.

        `give_up` is called after an error that no retry can fix, such as a refused login. `failure` then holds the
        error.
        """
        self.failure: MindnetError | None = None
        self._broker, self._registration = broker, registration
        self._warn, self._give_up = warn, give_up
        self._outbox = Outbox()
        self._limits = BrokerLimits()
        self._client: Client | None = None
        self._is_down = self._is_closing = False
        # The state of the current connection. `_settled` is set once it has registered or ended.
        self._is_registered = self._has_ended = False
        self._settled = threading.Event()
        self._dropped = 0
        # A stable client id makes a restart replace its dead connection, whose will would follow the registration.
        name = "mindnet" + conversation_id(socket.gethostname(), registration("online").topic)[:15]
        self._name = f"{name}e"
        self._subscription = requests and Subscription(_new_client(broker, f"{name}r", reconnects=True), requests, warn)

    def open(self) -> None:
        threading.Thread(target=self._stay_connected, daemon=True).start()

    def max_payload(self, topic: str) -> int:
        """Returns the size in bytes of the largest payload that the broker accepts on this topic."""
        return self._limits.packet_bytes - _PUBLISH_BYTES - len(topic.encode())

    def publish(self, messages: Iterable[Message]) -> None:
        if dropped := self._outbox.add_events([Packet(message.topic, message.payload()) for message in messages]):
            self._dropped += dropped
            self._warn(
                f"The queue for the broker is full: the oldest {counted(self._dropped, 'event')} dropped so far."
            )

    def answer(self, message: Message) -> None:
        self._outbox.add_answer(Packet(message.topic, message.payload()))

    def close(self) -> None:
        """Sends the queued events and the "offline" registration, then disconnects.

        If they cannot be sent, the broker announces "offline" itself, as this client's MQTT last will.
        """
        self._outbox.add_events([self._registration_packet("offline")])
        left = self._outbox.drain(_DRAIN_SECONDS, lambda: self._is_down)
        self._is_closing = True
        if self._subscription:
            self._subscription.client.disconnect()
        if not left and self._client:
            self._client.disconnect()
            self._client.loop_stop()
        elif left > 1 and not self.failure:
            self._warn(f"{counted(left - 1, 'event')} did not reach the broker at {self._broker}.")

    def _stay_connected(self) -> None:
        if self._subscription:
            client = self._subscription.client
            client.reconnect_delay_set(*_RETRY_SECONDS)
            client.connect_async(self._broker.host, self._broker.port, _KEEPALIVE_SECONDS)
            client.loop_start()
            # Subscribe first, so that a request sent right after the registration is received.
            self._subscription.was_tried.wait(_KEEPALIVE_SECONDS)
        shortest, longest = _RETRY_SECONDS
        delay = shortest
        while not self._is_closing and not self.failure:
            self._is_registered = self._has_ended = False
            self._settled.clear()
            if client_of_events := self._connect():
                self._send(client_of_events)
            delay = shortest if self._is_registered else delay
            time.sleep(delay)
            delay = min(2 * delay, longest)

    def _connect(self) -> Client | None:
        """Connects a new client and returns it, or None on failure. An old one would resend what the broker refused."""
        broker = self._broker
        self._set_limits(ask_limits(_new_client(broker, self._name, MQTTProtocolVersion.MQTTv5), broker))
        topic, payload, _ = self._registration_packet("offline")
        login = len((broker.user or "").encode()) + len(broker.password or b"")
        if len(payload) + login + _CONNECT_BYTES > self.max_payload(topic):
            self._fail(f"takes packets of at most {self._limits.packet_bytes:,} bytes, too few to register")
            return None
        client = self._client = _new_client(broker, self._name)
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_publish = self._on_publish
        client.will_set(topic, payload, self._limits.qos, self._limits.retains)
        try:
            client.connect(broker.host, broker.port, _KEEPALIVE_SECONDS)
        except ssl.SSLCertVerificationError as problem:
            self._fail(_certificate_error(problem, broker))
        except OSError as problem:
            self._connection_lost(f"No broker at {broker}: {os_error_text(problem)}")
        else:
            return client
        return None

    def _set_limits(self, limits: BrokerLimits) -> None:
        if limits.qos < self._limits.qos:
            self._warn(f"The broker at {self._broker} takes only QoS 0, so a lost connection can lose events.")
        if self._limits.retains and not limits.retains:
            self._warn(f"The broker at {self._broker} retains nothing, so later subscribers miss the registration.")
        self._limits = limits

    def _send(self, client: Client) -> None:
        """Publishes the outbox's packets until the connection ends, then requeues the unacknowledged ones."""
        client.loop_start()
        self._settled.wait()
        while packet := self._outbox.take(lambda: self._has_ended):
            if len(packet.payload) <= self.max_payload(packet.topic):
                self._publish(client, packet)
            else:
                self._warn_of_dropped(packet, f"takes packets of at most {self._limits.packet_bytes:,} bytes")
                self._outbox.discard_last()
        if packet := self._outbox.requeue():
            self._warn_of_dropped(packet, f"closed the connection at each of {MOST_TRIES} more tries")

    def _publish(self, client: Client, packet: Packet) -> None:
        client.publish(packet.topic, packet.payload, self._limits.qos, packet.retain and self._limits.retains)

    def _warn_of_dropped(self, packet: Packet, cause: str) -> None:
        message = f"A message of {len(packet.payload):,} bytes on {packet.topic}"
        self._warn(f"{message} is left out: the broker at {self._broker} {cause}.")

    def _registration_packet(self, state: Literal["online", "offline"]) -> Packet:
        message = self._registration(state)
        return Packet(message.topic, message.payload(), retain=True)

    def _on_connect(self, client: Client, _: Any, _flags: Any, code: ReasonCode, _properties: Any) -> None:
        if str(code) in _REFUSED_LOGIN:
            who = f'the login of "{self._broker.user}"' if self._broker.user else "a client without a login"
            self._fail(f"refused {who}. Check USER@ in --mqtt, and {PASSWORD_VARIABLE}")
        elif code.is_failure:
            self._connection_lost(f"The broker at {self._broker} refuses the connection: {str(code).lower()}")
        else:
            self._publish(client, self._registration_packet("online"))

    def _on_publish(self, *_: Any) -> None:
        if self._is_registered:
            self._outbox.acknowledge()
            return
        if self._is_down and not self._is_closing:
            self._warn(f"Connected to the broker at {self._broker}.")
        self._is_registered, self._is_down = True, False
        self._settled.set()

    def _on_disconnect(self, *_: Any) -> None:
        when = "" if self._is_registered else " before the vault could register"
        self._connection_lost(f"The connection to the broker at {self._broker} was closed{when}")

    def _connection_lost(self, what_happened: str) -> None:
        if not self._is_down and not self._is_closing:
            self._warn(f"{what_happened}. Watching goes on, and events wait until it is back.")
        self._mark_down()

    def _fail(self, cause: str) -> None:
        self.failure = MindnetError(f"The broker at {self._broker} {cause}.")
        self._mark_down()
        self._give_up()

    def _mark_down(self) -> None:
        self._is_down = self._has_ended = True
        self._settled.set()
        self._outbox.wake()


def _certificate_error(problem: ssl.SSLCertVerificationError, broker: Broker) -> str:
    """Returns why the broker's certificate was refused, and what to do about it."""
    if problem.verify_code in _OUT_OF_DATE:
        advice = "Check the dates of it and its CA, and this machine's clock"
    elif problem.verify_code in _OTHER_HOST:
        advice = "Name the host in --mqtt as the certificate does"
    elif broker.authorities:
        advice = f"Check that {broker.authorities} holds the CA that signed it"
    else:
        advice = "Give its CA with --mqtt-ca"
    return f"has a certificate that is not trusted: {problem.verify_message.rstrip('.')}. {advice}"


def _new_client(
    broker: Broker, name: str, protocol: MQTTProtocolVersion = MQTTProtocolVersion.MQTTv311, *, reconnects: bool = False
) -> Client:
    client = Client(CallbackAPIVersion.VERSION2, name, protocol=protocol, reconnect_on_failure=reconnects)
    if broker.user:
        client.username_pw_set(broker.user, broker.password)  # type: ignore[arg-type]
    if broker.tls:
        client.tls_set_context(broker.tls)
    client.max_inflight_messages = 0  # The outbox sets the limit.
    return client
