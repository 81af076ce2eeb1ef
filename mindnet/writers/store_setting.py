"""`mindnet config set`: validates one setting and writes it into the vault's settings file."""

from pathlib import Path

from mindnet.dictionary.file_names import FILE_NAMES
from mindnet.dictionary.profile_selection import resolve_profile
from mindnet.model.errors import MindnetError
from mindnet.model.names import did_you_mean
from mindnet.model.settings import FIELDS, LIST_KEYS, MAPPING_KEYS, SETTINGS_FILE, Settings
from mindnet.model.wording import quoted
from mindnet.rules.registry import RULES
from mindnet.sources.config_files import in_settings
from mindnet.sources.disk import Disk
from mindnet.sources.obsidian_config import Obsidian
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import apply_edits
from mindnet.text.yaml_config_values import key_form
from mindnet.text.yaml_edit import set_key
from mindnet.text.yaml_tree import YamlError, parse_yaml
from mindnet.vault.config.dictionary_files import find_files
from mindnet.vault.config.load_config import parse_dictionary, parse_settings, settings_texts
from mindnet.writers.atomic_write import write_file


def store_setting(root: Path, spelled: str, values: list[str], dictionary: Path | None) -> str:
    """Writes one setting into the settings file, and returns its key in the standard spelling.

    Raises MindnetError and writes nothing unless the file would then be valid.
    """
    key = next((key for key in FIELDS if key_form(key) == key_form(spelled)), None)
    if key is None:
        raise MindnetError(f"There is no setting {quoted(spelled)}.{did_you_mean(spelled, FIELDS)} See mindnet config.")
    if key in MAPPING_KEYS:
        raise MindnetError(f"{key} is a mapping. Edit it in {root / SETTINGS_FILE}.")
    if key not in LIST_KEYS and len(values) != 1:
        raise MindnetError(f"{key} takes one value, not {len(values)}. Put a value with spaces in quotes.")
    if not all(value.strip() and value.isprintable() for value in values):
        raise MindnetError(f"{key} takes no empty or unprintable value. To unset it, remove it from {SETTINGS_FILE}.")
    disk = Disk(root)
    if key.endswith("Path") and not in_settings(disk, values[0]).exists:
        raise MindnetError(f"{key}: there is no file {quoted(values[0])} in {root}. Give its path from there.")
    texts, file = settings_texts(disk, Obsidian(disk)), root / SETTINGS_FILE
    try:
        old = disk.read(SETTINGS_FILE) if SETTINGS_FILE in texts else None
        new = apply_edits(
            old or b"", [set_key(decode(old or b"").text, key, values if key in LIST_KEYS else values[0])]
        )
    except (YamlError, Unreadable) as problem:
        raise MindnetError(
            f"{SETTINGS_FILE}:{getattr(problem, 'line', 1)}: {problem}. Mend the file first."
        ) from problem
    texts.pop(SETTINGS_FILE, None)
    settings = parse_settings({SETTINGS_FILE: decode(new).text} | texts, RULES)
    if key == "exclude" and (lost := [value for value in values if value.strip() not in settings.exclude]):
        raise MindnetError(f"exclude: {quoted(lost[0])} names no folder or note inside the vault.")
    if key in LIST_KEYS and not getattr(settings, FIELDS[key]):
        raise MindnetError(f"{key}: {quoted(' '.join(values))} holds no name.")
    if (kind := FIELDS[key].removesuffix("_path")) in FILE_NAMES:
        try:
            _try_dictionary_file(disk, settings, kind)
        except MindnetError as problem:
            raise MindnetError(
                f"{key} was not set, since the vault would not work with it:\n", *problem.parts
            ) from problem
    if key == "templateMatchingProfile":
        resolve_profile(parse_dictionary(find_files(disk, settings, dictionary)), settings, None)
    if new != old:
        write_file(file, new, replacing=old, inside=root)
    return key


def _try_dictionary_file(disk: Disk, settings: Settings, kind: str) -> None:
    """Raises unless the dictionary file that the settings name loads and holds entries of this kind."""
    files = find_files(disk, settings, None)
    dictionary, file = parse_dictionary(files), files.chosen[kind]
    if kind == "templates":
        top = parse_yaml(file.text.replace("\xa0", " ")).data
        is_used = isinstance(top, dict) and any(key_form(key) in ("templates", "defaults") for key in top)
        resolve_profile(dictionary, settings, None)
    else:
        is_used = bool(dictionary.schema) if kind == "schema" else dictionary.sources[kind] == file.source
    if not is_used:
        raise MindnetError(f"{file.name} holds no {kind}. It should be laid out like {FILE_NAMES[kind]}.")
