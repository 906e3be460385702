import pytest

from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml import loading
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.splice import append_value, remove_value, set_value


def keys(path):
    return tuple(int(key) if key.isdigit() else key for key in path.split(".") if key)


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        ("a:   x   # why\nb: 1\n", "a", "y", "a:   y   # why\nb: 1\n"),
        ('a: "x"\n', "a", "y", 'a: "y"\n'),
        ("a: 'x'\n", "a", "it's", "a: 'it''s'\n"),
        ('a: "x"\n', "a", 3, "a: 3\n"),
        ("a: 1\n", "a", True, "a: true\n"),
        ("a: off\n", "a", "off", "a: off\n"),
        ("a: x\n", "a", "007", 'a: "007"\n'),
        ("🕯é: 🕯\na: x\n", "a", "y", "🕯é: 🕯\na: y\n"),
        ("a:  # empty\nb: 1\n", "a", "x", "a: x  # empty\nb: 1\n"),
        ("a: |  # why\n  x\n\n# next\nb: 1\n", "a", "y", "a: y  # why\n\n# next\nb: 1\n"),
        ("a:\n  - x  # one\n\n# next\nb: 1\n", "a", 2, "a: 2\n# one\n\n# next\nb: 1\n"),
        ("a: x  # why\n", "a", "1\n2\n", "a: |  # why\n  1\n  2\n"),
        ("a: x\n    # why\n", "a", "1\n2\n", "a: |\n  1\n  2\n# why\n"),
        ("a: 1\nb: 2\na: 3\n", "a", 4, "a: 1\nb: 2\na: 4\n"),
        ("a: {x: 1, y: 2}\n", "a.x", 5, "a: {x: 5, y: 2}\n"),
        ("a: {x: 1}\n", "a.y", "p, q", 'a: {x: 1, y: "p, q"}\n'),
        ("a: [x, y]\n", "a", ["z"], "a: [z]\n"),
        ("a:\n- x\n- y\n", "a.1", "z", "a:\n- x\n- z\n"),
        ("7: x\n", "7", "y", "7: y\n"),
        ("a:\n    b: 1\n\n# end\n", "a.c.d", "x", "a:\n    b: 1\n    c:\n        d: x\n\n# end\n"),
        ("a:\n\tb: 1\n", "a.c.d", "x", "a:\n\tb: 1\n\tc:\n\t\td: x\n"),
        ("a:\n", "a.b", "x", "a:\n  b: x\n"),
        ("a: {}  # none\n", "a.n", {"to": "x"}, "a:  # none\n  n:\n    to: x\n"),
        ("", "a.b", 1, "a:\n  b: 1\n"),
        ("# note", "a", 1, "# note\na: 1"),
        ("---\n...\n", "a", 1, "---\na: 1\n...\n"),
        ("a: 1\n---\nb: 2\n", "a", 3, "a: 3\n---\nb: 2\n"),
        ("a: |\n  x", "b", 1, "b: 1\na: |\n  x"),
        ("a: !t\0|\n  x\n", "a", "y", "a: y\n"),
        ("a: &a x\n", "a", "y", "a: &a y\n"),
        ("a: &a x\nb: *a\n", "b", "y", "a: &a x\nb: y\n"),
        ("a: &a {x: p}\nb: *a\n", "b.x", "q", "a: &a {x: p}\nb:\n  x: q\n"),
        ("a: &a {x: 1}\nb:\n  <<: *a\n", "b.x", 2, "a: &a {x: 1}\nb:\n  <<: *a\n  x: 2\n"),
        ('a: "x" (y)  # why\nb: @z\n', "a", "w", "a: w  # why\nb: @z\n"),
        ("a: 1  # why\n", "", {"b": "x"}, "b: x\n# why\n"),
    ],
)
def test_set(before, path, value, after):
    assert set_value(before.encode(), keys(path), value).decode() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a:\n  - x  # one\n\n# next\nb: 1\n", "a:\n  - x  # one\n  - z\n\n# next\nb: 1\n"),
        ("a:\n- x", "a:\n- x\n- z"),
        ("a: []  # none\n", "a: [z]  # none\n"),
        ('a: [ "x" ]\n', 'a: [ "x", "z" ]\n'),
        ("a: [\n  x  # one\n]\n", "a: [\n  x,  # one\n  z\n]\n"),
        ("a: [\n  x,\n]\n", "a: [\n  x,\n  z,\n]\n"),
        ("a:\n", "a:\n  - z\n"),
        ("b:\n- x\n", "b:\n- x\na:\n- z\n"),
        ("a:\n- |\n  x", "a:\n- |-\n  x\n- z"),
    ],
)
def test_append(before, after):
    assert append_value(before.encode(), ("a",), "z").decode() == after


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        ("a: 1\n# about b\nb: 2  # why\nc: 3\n", "b", "a: 1\n# about b\n# why\nc: 3\n"),
        ("a:  # things\n  - x\nb: 1\n", "a.0", "a: []  # things\nb: 1\n"),
        ("a:\n  b: 1\n", "a.b", "a: {}\n"),
        ("a: [x, y, z]\n", "a.0", "a: [y, z]\n"),
        ("a: [x, y, z]\n", "a.1", "a: [x, z]\n"),
        ("a: [x, y, z]\n", "a.2", "a: [x, y]\n"),
        ("a: {b: 1}\n", "a.b", "a: {}\n"),
        ("- a: 1\n  b: 2\n", "0.a", "- b: 2\n"),
        ("a: 1\nb: 2\na: 3\n", "a", "b: 2\n"),
        ("a: |\n  x\nb:\n  c: 1\n      \nd: 2\n", "b", "a: |\n  x\nd: 2\n"),
        ('a:\n\t- "x" y\n\t- @z\n', "a.0", "a:\n\t- @z\n"),
    ],
)
def test_remove(before, path, after):
    assert remove_value(before.encode(), keys(path)).decode() == after


@pytest.mark.parametrize(
    "raw", [b"", b"# note", b"# note\n", b"{}", b"---\n", b"a: 1", b"a: 1\r\n"]
)
def test_removing_a_new_key_restores_the_file(raw):
    assert remove_value(set_value(raw, ("new", "key"), "x"), ("new",)) == raw


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_an_edit_keeps_the_encoding_and_line_ends(codec):
    edited = set_value("a: café\r\n".encode(codec), ("b",), ["thé"])
    assert edited == "a: café\r\nb:\r\n  - thé\r\n".encode(codec)


def test_what_windows_1252_cannot_spell_is_escaped():
    edited = set_value(b"a: caf\xe9\n", ("b",), "🕯\x9d")
    assert edited == b'a: caf\xe9\nb: "\\U0001F56F\\u009D"\n'


def nested(depth):
    return [nested(depth - 1)] if depth else "core"


@pytest.mark.parametrize(
    ("text", "edit", "arguments", "message"),
    [
        ("a: 1\nb: [}\n", set_value, [("a",), 2], "line 2: not valid YAML"),
        ("a: 1\nb: x\n", set_value, [("b", "c"), 2], "line 2: b is text, so it has no c"),
        ("a: [x]\n", set_value, [("a", 3), 2], "line 1: a has no item 3"),
        ("a: 1\n", append_value, [("a",), 2], "line 1: a is a number, not a list"),
        ("a: 1\n", remove_value, [("b",)], "line 1: there is no b to remove"),
        ("a: &k {x: 1}\nb: *k\n", set_value, [("a", "x"), 2], r"line 1: .*\*k repeats it"),
        ("a: &k x\nb: *k\n", remove_value, [("a",)], r"line 1: .*\*k repeats it"),
        ("a: &k {x: 1}\nb: {<<: *k}\n", remove_value, [("b", "x")], "line 2: .*merged in"),
        ("a: 1\n", set_value, [("a",), nested(100)], "line 1: .*nesting limit"),
        ("a: 1\n", set_value, [("a",), nested(600)], "nesting limit"),
        ("?\n?", remove_value, [("",)], "line 2: .*by hand"),
        ("?", remove_value, [("",)], "line 1: .*by hand"),
    ],
)
def test_a_refusal_names_the_line_and_cause(text, edit, arguments, message):
    with pytest.raises(StorageError, match=message):
        edit(text.encode(), *arguments)


def test_an_edit_leaves_the_earlier_document_as_it_was():
    raw = b"a: {b: [1]}\n"
    append_value(raw, ("a", "b"), 2)
    assert parse(raw).data == {"a": {"b": [1]}}


def test_each_move_parses_once(monkeypatch):
    raw = set_value(b"walker:\n  location: start\n", ("walker", "location"), "room-0")
    parsed, loader = [], loading.Loader
    monkeypatch.setattr(loading, "Loader", lambda text: parsed.append(text) or loader(text))
    for number in range(1, 6):
        raw = set_value(raw, ("walker", "location"), f"room-{number}")
        assert parse(raw).data == {"walker": {"location": f"room-{number}"}}
    assert len(parsed) == 5
