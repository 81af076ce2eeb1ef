"""An editor for tests, on pytest-lsp's client, which also checks each answer against the client's capabilities."""

import asyncio
import os
import re
import time
import warnings
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
import pytest_lsp
from lsprotocol import types
from support import MINDNET, PROJECT, folder_in_memory, hurried

# Only a failing test waits this long.
PATIENCE = 120
CURSOR = "‸"
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
# The shared server opens a new vault for each test.
SHORTCUTS = f"""
import sys
sys.path.append({str(PROJECT / "tests")!r})
import shortcuts
shortcuts.share_set_up(setattr)
"""


class Editor:
    """Names are paths from `folder`, or URIs."""

    def __init__(
        self, runner, folder, *arguments, like="neovim", encoding="utf-16", root=None, program=MINDNET, env=()
    ):
        self._runner, self.folder, self.encoding = runner, folder, encoding
        self.client = client = pytest_lsp.make_test_lsp_client()
        self.texts, self.versions, self.published, self.lens_refreshes = {}, {}, [], 0
        client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self.published.append
        client.protocol.fm.features[types.WORKSPACE_CODE_LENS_REFRESH] = self._count_refresh
        capabilities = pytest_lsp.client_capabilities(like) if like else types.ClientCapabilities()
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        if like:
            capabilities.workspace.workspace_edit.document_changes = True
            capabilities.workspace.code_lens = types.CodeLensWorkspaceClientCapabilities(refresh_support=True)
        self.run(client.start_io(*program, "lsp", *map(str, arguments), env=os.environ | dict(env)))
        self.run(client.initialize_session(types.InitializeParams(capabilities, root_uri=root and root.as_uri())))

    def _count_refresh(self, _):
        self.lens_refreshes += 1

    def run(self, coroutine):
        with warnings.catch_warnings():
            warnings.simplefilter("error", pytest_lsp.LspSpecificationWarning)
            return self._runner.run(asyncio.wait_for(coroutine, PATIENCE))

    def until(self, answer, expected=True):
        deadline = time.monotonic() + PATIENCE
        while answer() != expected and time.monotonic() < deadline:
            self.run(asyncio.sleep(0.005))
        assert answer() == expected

    def uri(self, name):
        return name if re.match("untitled:|file:", name) else (self.folder / name).as_uri()

    def name(self, uri):
        return Path(os.path.relpath(unquote(urlparse(uri).path), self.folder)).as_posix()

    def send(self, name, text=None, language="markdown"):
        """Opens the buffer or changes it, and waits for nothing."""
        uri = self.uri(name)
        text = (self.folder / name).read_bytes().decode() if text is None else text
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if name in self.texts:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(uri, language, version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def write(self, name, text=None, language="markdown"):
        """The same, and gives the diagnostics of this very text."""
        self.send(name, text, language)
        return self.settled(name)

    def settled(self, name):
        self.until(lambda: self._last(name) and self._last(name).version, self.versions[self.uri(name)])
        return self.diagnostics(name)

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._document(name)))

    def diagnostics(self, name):
        return list(self._last(name).diagnostics) if self._last(name) else None

    def codes(self, name):
        return [diagnostic.code for diagnostic in self.diagnostics(name) or ()]

    def messages(self):
        return [shown.message for shown in self.client.messages]

    def covered(self, name, span):
        """The text in a range, worked out as the protocol defines it."""
        text = self._text(name)
        return text[self._offset(text, span.start) : self._offset(text, span.end)]

    def places(self, locations):
        return [(self.name(found.uri), self.covered(self.name(found.uri), found.range)) for found in locations]

    def only(self, name, code):
        (found,) = [diagnostic for diagnostic in self.diagnostics(name) if diagnostic.code == code]
        return found

    def related(self, name, code):
        """Of the one diagnostic with this code: each file, text and message."""
        information = self.only(name, code).related_information
        places = self.places([each.location for each in information])
        return [(*place, each.message) for place, each in zip(places, information, strict=True)]

    def position(self, name, marked):
        """Of the cursor in `marked`, which is a piece of the buffer's text."""
        text, (codec, size) = self.texts[name], CODECS[self.encoding]
        *above, line = re.split("\r\n|\r|\n", text[: text.index(marked.replace(CURSOR, "")) + marked.index(CURSOR)])
        return types.Position(len(above), len(line.encode(codec)) // size)

    def ask(self, method, name, marked, **more):
        if name not in self.texts:
            self.send(name)
        params = types.METHOD_TO_TYPES[method][2](
            text_document=self._document(name), position=self.position(name, marked), **more
        )
        return self.request(method, params)

    def request(self, method, params):
        return self.run(self.client.protocol.send_request_async(method, params))

    def actions(self, name, marked, only=None):
        if name not in self.texts:
            self.send(name)
        cursor, context = self.position(name, marked), types.CodeActionContext([], only)
        params = types.CodeActionParams(self._document(name), types.Range(cursor, cursor), context)
        return {action.title: action for action in self.request(types.TEXT_DOCUMENT_CODE_ACTION, params) or ()}

    def apply(self, action):
        """Gives the new text of the one buffer that it edits."""
        action = action if action.edit else self.request(types.CODE_ACTION_RESOLVE, action)
        (uri, edits), *_ = (action.edit.changes or {}).items() or [(None, None)]
        for change in action.edit.document_changes or ():
            if isinstance(change, types.CreateFile):
                assert not (self.folder / self.name(change.uri)).exists()
                self.send(self.name(change.uri), "")
            else:
                uri, edits = change.text_document.uri, change.edits
                assert change.text_document.version in (None, self.versions.get(uri))
        self.write(self.name(uri), self.edited(self.name(uri), edits))
        return self.texts[self.name(uri)]

    def edited(self, name, edits):
        text = self._text(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = self._offset(text, edit.range.start), self._offset(text, edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        return text

    def complete(self, name, marked_text):
        """Types this text, and gives the items by label, in their order."""
        self.send(name, marked_text.replace(CURSOR, ""))
        found = self.ask(types.TEXT_DOCUMENT_COMPLETION, name, marked_text)
        return {item.label: item for item in sorted(found.items if found else (), key=lambda item: item.sort_text)}

    def accept(self, name, item):
        return self.edited(name, [item.text_edit])

    def hover(self, name, marked):
        found = self.ask(types.TEXT_DOCUMENT_HOVER, name, marked)
        return found and found.contents.value

    def lenses(self, name):
        if name not in self.texts:
            self.send(name)
        found = self.request(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensParams(self._document(name)))
        return [(self.covered(name, lens.range), lens.command.title) for lens in found or ()]

    def _document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def _last(self, name):
        return next((params for params in reversed(self.published) if params.uri == self.uri(name)), None)

    def _text(self, name):
        return self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()

    def _offset(self, text, position):
        codec, size = CODECS[self.encoding]
        starts = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))]
        if position.line == len(starts):
            return len(text)
        line = re.split("[\r\n]", text[starts[position.line] :], maxsplit=1)[0].encode(codec, "surrogatepass")
        assert position.character * size <= len(line)
        return starts[position.line] + len(line[: position.character * size].decode(codec, "surrogatepass"))


@contextmanager
def _editors():
    started = []

    def start(*arguments, **options):
        started.append(Editor(runner, *arguments, **options))
        return started[-1]

    with asyncio.Runner() as runner:
        yield start
        for editor in started:
            editor.run(editor.client.shutdown_session())
            editor.run(editor.client.stop())


@pytest.fixture(scope="package")
def _shared():
    """A server takes seconds to start, and serves any number of vaults."""
    with folder_in_memory() as cache, _editors() as start:
        yield start(None, env={"MINDNET_CACHE_DIR": cache, "MINDNET_VAULT": ""}, program=hurried(SHORTCUTS))


@pytest.fixture
def editor(_shared, vault):
    """In `vault`, which the editor has opened as a folder."""
    folder = [types.WorkspaceFolder(vault.path.as_uri(), "vault")]

    def tell(added, removed):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        _shared.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    _shared.folder, _shared.lens_refreshes = vault.path, 0
    _shared.published.clear()
    _shared.client.messages.clear()
    tell(folder, [])
    yield _shared
    assert [message for message in _shared.messages() if "internal error" in message] == []
    for name in list(_shared.texts):
        _shared.close(name)
    tell([], folder)


@pytest.fixture
def start_editor():
    """For a test that needs a server of its own."""
    with _editors() as start:
        yield start
