"""`mindnet watch` as a process, and what a listener makes of its events."""

import json
import re
import threading
from collections import Counter

from support import hurried

# Only a failing test waits this long.
PATIENCE = 120
PROBE = "~probe.md"


class Record:
    """Grows in another thread."""

    def __init__(self):
        self.items, self._news, self._has_ended = [], threading.Condition(), False

    def add(self, item):
        with self._news:
            self.items.append(item)
            self._news.notify_all()

    def fill_from(self, items):
        def fill():
            try:
                for item in items:
                    self.add(item)
            finally:
                with self._news:
                    self._has_ended = True
                    self._news.notify_all()

        threading.Thread(target=fill, daemon=True).start()
        return self

    def wait_for(self, wanted, start=0):
        """The index of the first such item, or None if the record ends without one."""
        while True:
            with self._news:
                has_news = self._news.wait_for(lambda: len(self.items) > start or self._has_ended, PATIENCE)  # noqa: B023
                new = self.items[start:]
            assert has_news, f"Nothing more came after {self.items[-5:]}"
            if not new:
                return None
            if (found := next((index for index, item in enumerate(new) if wanted(item)), None)) is not None:
                return start + found
            start += len(new)

    def first(self, wanted, start=0):
        index = self.wait_for(wanted, start)
        assert index is not None, f"It ended with {self.items[-5:]}"
        return self.items[index]

    def whole(self):
        self.wait_for(lambda _: False)
        return self.items


class Watcher:
    def __init__(self, folder, *arguments, patch="", **options):
        """`patch` is code to run in the process first."""
        if "--mqtt" in arguments:
            patch = f"import mindnet.watch.mqtt_publisher as m; m._RETRY_SECONDS = (0.1, 0.1)\n{patch}"
        options.setdefault("program", hurried(patch))
        self.folder = folder.write({PROBE: ""})
        self.process = folder.spawn("watch", *map(str, arguments), **options)
        self.out = Record().fill_from(map(json.loads, self.process.stdout))
        self.err = Record().fill_from(self.process.stderr)
        self._seen = 1

    def started(self):
        assert self.out.wait_for(lambda _: True) == 0, self.err.whole()
        return self

    def news(self):
        """The events since it was last asked. A link that breaks and is mended tells when all of them are out."""
        start = self._seen
        for text, kind in (("[[No such probe]]", "Finding/Raised"), ("", "Finding/Cleared")):
            self.folder.write({PROBE: text})
            index = self.out.wait_for(lambda event, kind=kind: is_probe(event) and type_of(event) == kind, self._seen)
            assert index is not None, self.err.whole()
            self._seen = index + 1
        return [event for event in self.out.items[start : self._seen] if not is_probe(event)]

    def says(self, words):
        return self.err.first(lambda line: words in line)

    def stop(self):
        self.process.terminate()
        return self.end()

    def end(self):
        code = self.process.wait(PATIENCE)
        self.out.whole()
        self.err.whole()
        return code


def type_of(event):
    return event["frame"]["type"]


def is_probe(event):
    return event["body"].get("evidence", {}).get("file") == PROBE


def told(events):
    """Each event in brief."""
    return [(type_of(event), event["body"].get("code") or event["body"].get("templateName")) for event in events]


def standing(events):
    """What a listener holds after these events, by conversation. It must never be told twice, or of what it lacks."""
    held = {}
    for event in events:
        key = event["frame"]["conversationId"], event["topic"].rsplit("/", 2)[0]
        if type_of(event) == "Finding/Raised":
            assert key not in held, event
            held[key] = event["body"]
        elif type_of(event) == "Finding/Cleared":
            assert lineless([held.pop(key)]) == lineless([event["body"]])
    return {conversation: body for (conversation, _), body in held.items()}


def lineless(findings):
    """Since a line that moves is no event."""
    return Counter(re.sub(r'("line": |"column": |\.md:|line )\d+', r"\1", json.dumps(finding)) for finding in findings)
