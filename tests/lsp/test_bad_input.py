import shutil

import pytest
from lsprotocol import types
from support import note

from mindnet.lsp.diagnostics import MOST_DIAGNOSTICS
from mindnet.model.limits import MAX_FILE_BYTES

TYPED = (
    '---\ntype: claim\nup: ["[[B#x]]"]\n---\n# 😀\n> [!edge] causes: [a](B.md#x) [[rel:up|B]]\n%% mindnet: ignore x %%'
)


def ask_everything(editor, name, position):
    document = types.TextDocumentIdentifier(editor.uri(name))
    context, span = types.CodeActionContext([]), types.Range(position, position)
    return [
        editor.request(types.TEXT_DOCUMENT_COMPLETION, types.CompletionParams(document, position)),
        editor.request(types.TEXT_DOCUMENT_HOVER, types.HoverParams(document, position)),
        editor.request(types.TEXT_DOCUMENT_DEFINITION, types.DefinitionParams(document, position)),
        editor.request(
            types.TEXT_DOCUMENT_REFERENCES, types.ReferenceParams(types.ReferenceContext(True), document, position)
        ),
        editor.request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionParams(document, span, context)),
        editor.request(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensParams(document)),
        editor.request(
            types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, types.CallHierarchyPrepareParams(document, position)
        ),
    ]


def test_every_request_is_answered_at_every_key_of_a_note(editor, vault):
    vault.write({"B.md": note("source", "## x")})
    codes = set()
    for length in range(len(TYPED) + 1):
        found = editor.write("A.md", TYPED[:length])
        codes.update(each.code for each in found)
        assert all(isinstance(editor.covered("A.md", each.range), str) for each in found)
        ask_everything(editor, "A.md", editor.position("A.md", TYPED[:length] + "‸"))
    assert {"malformed_callout", "ungrounded", "unused_ignore"} <= codes
    ask_everything(editor, "A.md", types.Position(99, 99))
    ask_everything(editor, "A.md", types.Position(4, 3))


def test_half_typed_yaml_is_a_diagnostic_until_it_is_whole(editor):
    assert [found.code for found in editor.write("A.md", '---\nup: "[[B\n---\n')] == ["invalid_frontmatter"]
    assert editor.write("A.md", '---\nup: "B"\n---\n') == []


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("untitled:Untitled-1", "not a file yet"),
        ("file://", "not a file yet"),
        ("../Elsewhere.md", "in no vault"),
        ("notes.txt", "end in .md"),
        (".hidden/A.md", "no part of the vault"),
    ],
)
def test_a_buffer_that_is_no_note_says_why(editor, name, reason):
    (found,) = editor.write(name, "[[Gone]] [[")
    assert (found.severity, reason in found.message) == (types.DiagnosticSeverity.Hint, True)
    assert not any(ask_everything(editor, name, types.Position(0, 11)))
    assert [found.code for found in editor.write("A.md", "[[Gone]]")] == ["broken_link"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("x" * (MAX_FILE_BYTES + 1), "limit of 10 MB"), ("a\0b", "binary"), (">" * 200 + " [[a]]", "nested")],
    ids=["large", "binary", "deep"],
)
def test_a_note_that_cannot_be_read_says_why(editor, text, reason):
    (found,) = editor.write("A.md", text)
    assert (found.code, reason in found.message) == ("unreadable_note", True)
    assert not any(ask_everything(editor, "A.md", types.Position(0, 1))[:3])
    assert editor.actions("A.md", f"‸{text[0]}") == {}
    assert editor.write("A.md", "Fine.") == []


def test_half_a_surrogate_pair_moves_no_column(editor):
    (found,) = editor.write("A.md", "\ud83d [[Gone]]")
    assert editor.covered("A.md", found.range) == "[[Gone]]"


def test_a_flood_of_findings_is_cut_and_keeps_the_severe_ones(editor):
    first, second, *others = editor.write("A.md", "[[Gone]]\n" * (MOST_DIAGNOSTICS + 4) + "\ncauses:: [[Gone]]")
    assert first.message.startswith("5 more findings are not shown")
    assert (second.code, len(others)) == ("dangling_target", MOST_DIAGNOSTICS - 1)


def test_settings_that_are_broken_at_the_start_stop_the_checks_until_they_are_mended(editor, vault):
    vault.write({".mindnet.yaml": "exclude: [a]\nseverities: 3"})
    (found,) = editor.write("A.md", "[[Gone]]")
    assert found.message.startswith("Not checked. .mindnet.yaml:2:")
    assert not any(ask_everything(editor, "A.md", types.Position(0, 3)))
    (blamed,) = editor.diagnostics(".mindnet.yaml")
    assert editor.covered(".mindnet.yaml", blamed.range) == "severities: 3"
    assert editor.messages() == [f"mindnet: {blamed.message}"]
    vault.write({".mindnet.yaml": ""})
    editor.until(lambda: editor.codes("A.md"), ["broken_link"])
    assert editor.diagnostics(".mindnet.yaml") == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mindnet.yaml", "severities: ["),
        (".mindnet.yaml", "templateMatchingProfile: nonesuch"),
        (".mindnet-baseline.json", "{"),
        ("dictionary/chain_templates.yaml", "templates: [{name: x}]"),
    ],
)
def test_what_breaks_later_is_told_once_and_the_last_good_settings_stay(editor, vault, name, text):
    vault.write({".mindnet.yaml": "severities: {broken_link: error}"})
    editor.write("A.md", "[[Gone]]")
    vault.write({name: text})
    editor.until(lambda: len(editor.messages()), 1)
    for number in range(3):
        (found,) = editor.write("A.md", f"[[Gone {number}]]")
    assert found.severity == types.DiagnosticSeverity.Error
    assert editor.messages() == [vault.refusal("check").replace("mindnet: ", "mindnet: ").partition("\n")[0]]


def test_settings_that_are_being_typed_get_diagnostics_and_no_messages(editor, vault):
    vault.write({".mindnet.yaml": ""})
    editor.write("A.md", "[[Gone]]")
    assert len(editor.write(".mindnet.yaml", "severities: {broken_link: of", "yaml")) == 1
    assert editor.write(".mindnet.yaml", "severities: {broken_link: off}") == []
    editor.until(lambda: editor.diagnostics("A.md"), [])
    assert editor.messages() == []


def test_a_vault_that_goes_and_comes_back_is_followed_again(editor, vault):
    vault.write({"B.md": ""})
    assert editor.write("A.md", "[[B]]") == []
    shutil.rmtree(vault.path)
    editor.until(lambda: any("moved or removed" in message for message in editor.messages()))
    vault.path.mkdir()
    assert len(editor.write("A.md", "[[B]] ")) == 1
    vault.write({"B.md": ""})
    editor.until(lambda: editor.diagnostics("A.md"), [])
