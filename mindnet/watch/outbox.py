"""What waits to be published, and when the next of it may go.

paho keeps a queue too, but lets a new message overtake those that wait, and never gives up on one.
"""

import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

MOST_EVENTS = 100_000
_MOST_ANSWERS = 100
# As many as mosquitto itself sends without an acknowledgement.
_MOST_UNDER_WAY = 20
MOST_TRIES = 3


class Parcel(NamedTuple):
    topic: str
    payload: bytes
    retain: bool = False


class Outbox:
    """For any thread. Answers wait apart, so that they can neither delay an event nor crowd one out."""

    def __init__(self) -> None:
        self._news = threading.Condition()
        self._events: deque[Parcel] = deque(maxlen=MOST_EVENTS)
        self._answers: deque[Parcel] = deque(maxlen=_MOST_ANSWERS)
        self._under_way: deque[Parcel] = deque()
        # What a lost connection left unacknowledged. These go one at a time, to show whether one of them was the cause.
        self._again: deque[Parcel] = deque()
        self._is_resending = False
        self._tries = 0

    def add_events(self, parcels: list[Parcel]) -> int:
        """Returns how many of the oldest had to go."""
        with self._news:
            wanted = len(self._events) + len(parcels)
            self._events.extend(parcels)
            self._news.notify_all()
            return wanted - len(self._events)

    def add_answer(self, parcel: Parcel) -> None:
        with self._news:
            self._answers.append(parcel)
            self._news.notify_all()

    def take(self, has_ended: Callable[[], bool]) -> Parcel | None:
        """Waits until there is one and the connection can take it, or returns None. Whoever ends it calls `wake`."""
        with self._news:
            self._news.wait_for(lambda: has_ended() or self._has_next())
            if has_ended():
                return None
            self._is_resending = bool(self._again)
            self._under_way.append((self._again or self._events or self._answers).popleft())
            return self._under_way[-1]

    def acknowledge(self) -> None:
        """Of the oldest under way. MQTT has a broker acknowledge in order."""
        with self._news:
            self._under_way.popleft()
            self._tries = 0
            self._news.notify_all()

    def discard_last(self) -> None:
        """Of the parcel just taken, which will not be sent."""
        with self._news:
            self._under_way.pop()
            self._news.notify_all()

    def take_back(self) -> Parcel | None:
        """Queues again what a lost connection left. Returns a parcel that is dropped since it ends every connection."""
        with self._news:
            self._tries += bool(self._under_way and self._is_resending)
            self._again.extendleft(reversed(self._under_way))
            self._under_way.clear()
            if self._tries < MOST_TRIES:
                return None
            self._tries = 0
            return self._again.popleft()

    def wake(self) -> None:
        with self._news:
            self._news.notify_all()

    def drain(self, seconds: float, is_hopeless: Callable[[], bool]) -> int:
        """Returns how many are left. Whoever makes it hopeless calls `wake`."""
        with self._news:
            self._answers.clear()
            self._news.wait_for(lambda: not self._left() or is_hopeless(), seconds)
            return self._left()

    def _left(self) -> int:
        return len(self._events) + len(self._again) + len(self._under_way)

    def _has_next(self) -> bool:
        most = 1 if self._is_resending else _MOST_UNDER_WAY
        return len(self._under_way) < most and bool(self._again or self._events or self._answers)
