"""Reads typed values from a YAML configuration file, and collects every error and notice with its line."""

import re
from collections.abc import Iterable

from mindnet.model.errors import MindnetError
from mindnet.model.names import as_name, closest
from mindnet.model.wording import quoted
from mindnet.text.yaml_tree import YamlEntry, YamlError, YamlValue, parse_yaml

TRUTH = dict.fromkeys(("true", "yes", "on", "y", "1", "ja", "wahr"), True)
TRUTH |= dict.fromkeys(("false", "no", "off", "n", "0", "nein", "falsch"), False)
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})(?:\.0*)?")


def key_form(key: str) -> str:
    """Normalizes a key, so that `requiredLinks`, `Required Links` and `required_links` are equal."""
    return as_name(key).replace("_", "")


class ConfigProblems:
    """The errors and notices found in configuration files, collected so that all can be reported at once."""

    def __init__(self) -> None:
        self.errors: list[tuple[str, int, str]] = []
        self.notices: list[str] = []
        self.ignored_keys: list[str] = []

    def raise_errors(self) -> None:
        if self.errors:
            raise MindnetError("\n".join(f"{file}:{line}: {text}" for file, line, text in sorted(set(self.errors))))


class YamlReader:
    """Converts one file's YAML values to the expected types, and records errors in `problems` instead of raising.

    In each method, `what` is the value's name for use in an error message.
    """

    def __init__(self, file: str, problems: ConfigProblems) -> None:
        self.file = file
        self.problems = problems

    def parse(self, text: str) -> YamlValue | None:
        try:
            # Text that was copied from a web page has no-break spaces where YAML needs plain ones.
            return parse_yaml(text.replace("\xa0", " "))
        except YamlError as problem:
            line = "".join(text.split("\n")[problem.line - 1 : problem.line])
            hint = " Indent with spaces, not tabs." if re.match(r" *\t", line) else ""
            place = f" in {quoted(line.strip())}" if line.strip() else ""
            self.problems.errors.append((self.file, problem.line, f"broken YAML{place}: {problem}.{hint}"))
            return None

    def error(self, value: YamlValue, message: str) -> None:
        self.problems.errors.append((self.file, value.line, message))

    def notice(self, value: YamlValue, message: str) -> None:
        self.problems.notices.append(f"{self.file}:{value.line}: {message}")

    def wrong(self, value: YamlValue, what: str, expected: str) -> None:
        """Records an error saying that the value is not of the expected kind."""
        data = value.data
        found = quoted(data) if isinstance(data, str) else "a list" if isinstance(data, list) else "a mapping"
        self.error(value, f"{what} must be {expected}, not {found}.")

    def entries(self, value: YamlValue | None, what: str) -> dict[str, YamlEntry]:
        """Returns the entries of a mapping whose keys the user chooses."""
        if value is None or value.data is None:
            return {}
        if not isinstance(value.data, dict):
            self.wrong(value, what, 'a mapping of "key: value" lines')
            return {}
        seen: set[str] = set()
        for key, entry in value.data.items():
            if as_name(key) in seen:
                self.error(entry.key, f"the key {quoted(key)} is repeated in another spelling. Keep one.")
            seen.add(as_name(key))
        return {key.strip(): entry for key, entry in value.data.items()}

    def fields(self, value: YamlValue | None, what: str, known: Iterable[str]) -> dict[str, YamlValue]:
        """Returns the values of a mapping's known keys. Other keys are ignored, with a notice if they look misspelt."""
        spellings = {key_form(key): key for key in known}
        found = {}
        for key, entry in self.entries(value, what).items():
            if known_key := spellings.get(key_form(key)):
                if entry.value.data is not None:
                    found[known_key] = entry.value
                continue
            ignored = f"{self.file}:{entry.key.line}: the key {quoted(key)} is ignored."
            self.problems.ignored_keys.append(ignored)
            if guess := closest(key_form(key), spellings, cutoff=0.75 if len(key) < 6 else 0.8):
                self.problems.notices.append(f'{ignored} Did you mean "{spellings[guess]}"?')
        return found

    def items(self, value: YamlValue | None) -> list[YamlValue]:
        """Returns the items of a list. A single value counts as a list of one."""
        if value is None or value.data is None:
            return []
        return [item for item in value.data if item.data is not None] if isinstance(value.data, list) else [value]

    def text(self, value: YamlValue | None, what: str) -> str | None:
        if value is None or value.data is None:
            return None
        if not isinstance(value.data, str):
            self.wrong(value, what, "text")
            return None
        return value.data.strip() or None

    def texts(self, value: YamlValue | None, what: str) -> tuple[str, ...]:
        return tuple(text for item in self.items(value) if (text := self.text(item, f"each item of {what}")))

    def words(self, value: YamlValue | None, what: str) -> list[YamlValue]:
        """Returns the words of a list or of a comma-separated text, each with its position."""
        return [
            item._replace(data=word.strip())
            for item in self.items(value)
            for word in (self.text(item, f"each item of {what}") or "").split(",")
            if as_name(word)
        ]

    def names(self, value: YamlValue | None, what: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(as_name(str(word.data)) for word in self.words(value, what)))

    def boolean(self, value: YamlValue | None, what: str) -> bool | None:
        if value is None:
            return None
        truth = TRUTH.get(value.data.strip().lower()) if isinstance(value.data, str) else None
        if truth is None:
            self.wrong(value, what, "true or false")
        return truth

    def integer(self, value: YamlValue | None, what: str) -> int | None:
        if value is None:
            return None
        text = value.data.strip().replace("−", "-") if isinstance(value.data, str) else ""
        # "1.000" is a thousand to many people.
        if (number := _WHOLE_NUMBER.fullmatch(text)) and not text.endswith(".000"):
            return int(number[1])
        self.wrong(value, what, "a whole number")
        return None
