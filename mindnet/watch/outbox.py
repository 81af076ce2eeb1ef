"""The queue of MQTT messages that wait to be published.

paho has a queue too, but it lets a new message overtake waiting ones, and never gives up on a message.
"""

import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

MOST_EVENTS = 100_000
_MOST_ANSWERS = 100
# As many as mosquitto itself sends without an acknowledgement.
_MOST_IN_FLIGHT = 20
MOST_TRIES = 3


class Packet(NamedTuple):
    topic: str
    payload: bytes
    retain: bool = False


class Outbox:
    """A thread-safe queue of packets to publish, which keeps each until the broker acknowledges it.

    A packet is dropped sooner only if its queue overflows, or resending it fails too often.
    Events are sent before answers to requests, and have their own size limit, so answers never displace them.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._events: deque[Packet] = deque(maxlen=MOST_EVENTS)
        self._answers: deque[Packet] = deque(maxlen=_MOST_ANSWERS)
        self._in_flight: deque[Packet] = deque()
        # Left unacknowledged by a lost connection. They are resent one at a time, to find any that caused the loss.
        self._to_resend: deque[Packet] = deque()
        self._is_resending = False
        self._tries = 0

    def add_events(self, packets: list[Packet]) -> int:
        """Queues the events, and returns how many old ones were dropped to make room."""
        with self._changed:
            wanted = len(self._events) + len(packets)
            self._events.extend(packets)
            self._changed.notify_all()
            return wanted - len(self._events)

    def add_answer(self, packet: Packet) -> None:
        with self._changed:
            self._answers.append(packet)
            self._changed.notify_all()

    def take(self, has_ended: Callable[[], bool]) -> Packet | None:
        """Blocks until a packet may be sent, marks it as in flight and returns it.

        Returns None if `has_ended()` is true. Call `wake` to make a waiting thread check that again.
        """
        with self._changed:
            self._changed.wait_for(lambda: has_ended() or self._has_next())
            if has_ended():
                return None
            self._is_resending = bool(self._to_resend)
            self._in_flight.append((self._to_resend or self._events or self._answers).popleft())
            return self._in_flight[-1]

    def acknowledge(self) -> None:
        """Marks the oldest packet in flight as delivered. MQTT brokers acknowledge in order."""
        with self._changed:
            self._in_flight.popleft()
            self._tries = 0
            self._changed.notify_all()

    def discard_last(self) -> None:
        """Drops the packet that `take` just returned, because it will not be sent."""
        with self._changed:
            self._in_flight.pop()
            self._changed.notify_all()

    def requeue(self) -> Packet | None:
        """Queues the unacknowledged packets again. Drops and returns one that has broken too many connections."""
        with self._changed:
            self._tries += bool(self._in_flight and self._is_resending)
            self._to_resend.extendleft(reversed(self._in_flight))
            self._in_flight.clear()
            if self._tries < MOST_TRIES:
                return None
            self._tries = 0
            return self._to_resend.popleft()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def drain(self, seconds: float, is_down: Callable[[], bool]) -> int:
        """Waits until all events are delivered, time is up or `is_down` is true. Returns how many are left."""
        with self._changed:
            self._answers.clear()
            self._changed.wait_for(lambda: not self._undelivered() or is_down(), seconds)
            return self._undelivered()

    def _undelivered(self) -> int:
        return len(self._events) + len(self._to_resend) + len(self._in_flight)

    def _has_next(self) -> bool:
        most = 1 if self._is_resending else _MOST_IN_FLIGHT
        return len(self._in_flight) < most and bool(self._to_resend or self._events or self._answers)
