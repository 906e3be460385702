import subprocess
import sys

import pytest
import yaml

from moollm_nb.storage.yaml import documents
from moollm_nb.storage.yaml.documents import Problem, parse, parse_value
from moollm_nb.storage.yaml.loading import MAX_FILE_BYTES, MAX_NESTING


def read(text):
    return parse(text.encode())


@pytest.mark.parametrize(
    "word",
    ["off", "no", "Yes", "12:30", "007", "2024-01-02", "0x1F", "1_000", "1e3", ".inf", "9" * 5000],
)
def test_words_that_only_look_typed_stay_words(word):
    assert read(f"a: {word}\nb: [{word}]").data == {"a": word, "b": [word]}


@pytest.mark.parametrize(
    ("word", "value"),
    [
        *[("3", 3), ("-2", -2), ("+5", 5), ("0", 0), ("0.5", 0.5), ("1.0e+3", 1000.0)],
        *[("true", True), ("False", False), ("null", None), ("~", None), ("", None)],
        *[('"3"', "3"), ("'true'", "true"), ("!!str 3", "3"), ("{{name}}", "{{name}}")],
    ],
)
def test_null_truth_and_decimal_numbers_get_types(word, value):
    assert repr(read(f"a: {word}").data["a"]) == repr(value)


def test_all_keys_are_text():
    text = "1: a\n2024-01-02: b\ntrue: c\nno: d\nnull: e\n[x, 2]: f\n"
    assert list(read(text).data) == ["1", "2024-01-02", "true", "no", "null", "[x, 2]"]


@pytest.mark.parametrize("text", ["", "\n", "# only a comment", "---\n", "\ufeff"])
def test_an_empty_file_has_no_data_and_no_problems(text):
    assert (read(text).data, read(text).problems, read(text).line_of(("a",))) == (None, (), 1)


def test_tags_construct_nothing(tmp_path):
    document = read(f"a: !!python/object/apply:os.mkdir [{tmp_path}/made]\nb: !thing {{c: 1}}")
    assert document.data == {"a": [f"{tmp_path}/made"], "b": {"c": 1}}
    assert not (tmp_path / "made").exists()


def test_anchors_and_merges():
    document = read("a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc:\n  y: 3\n  <<: [*a, *b]\nd: *a\n")
    assert document.data["c"] == {"x": 1, "y": 3, "z": 2}
    assert document.data["d"] == {"x": 1, "y": 1}
    assert document.problems == ()


def test_the_last_duplicate_wins_and_is_reported():
    document = read("a: 1\nb: 2\na: 3\n")
    assert document.data == {"a": 3, "b": 2}
    assert document.problems == (Problem("duplicate", 3, '"a" is given again; the last wins'),)
    assert document.line_of(("a",)) == 3
    assert not document.broken


@pytest.mark.parametrize(
    ("text", "data", "kinds"),
    [
        ("---\na: 1\n---\n", {"a": 1}, []),
        ("a: 1\n...\n---\nb: 2\n", {"a": 1, "b": 2}, []),
        ("a: 1\n---\na: 2\n", {"a": 2}, ["duplicate"]),
        ("- a\n---\n- b\n", ["a", "b"], []),
        ("---\na: 1\n---\nSome prose.\n", {"a": 1}, ["repaired"]),
    ],
)
def test_several_documents_are_read_as_one(text, data, kinds):
    assert read(text).data == data
    assert [problem.kind for problem in read(text).problems] == kinds


def test_line_of_finds_a_key_or_its_nearest_parent():
    document = read("# 🕯\u2028\nroom:\n  objects:\n    - a\n    - name: b\n      n: 1\n  7: x\n")
    assert document.line_of(("room",)) == 2
    assert document.line_of(("room", "objects", 1, "n")) == 6
    assert document.line_of(("room", "objects", 9)) == 3
    assert document.line_of(("room", "7", "deeper")) == 7
    assert document.line_of(("elsewhere",)) == 1


def test_equal_bytes_share_one_document_until_it_is_crowded_out(monkeypatch):
    monkeypatch.setattr(documents, "_CACHE_BYTES", 5000)
    first = read("crowded: out")
    assert read("crowded: out") is first
    assert first in {first}
    for number in range(20):
        read(f"crowd: {number}")
    assert read("crowded: out") is not first


def laughs(levels):
    lines = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(levels)]
    return "\n".join(["a0: &a0 [ha]", *lines])


PAST_LIMITS = {
    "size": ("#" * (MAX_FILE_BYTES + 1), "size limit"),
    "brackets": ("[" * 100_000, "nesting limit"),
    "dashes": ("- " * 100_000, "nesting limit"),
    "nested aliases": (f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "nesting limit"),
    "laughs": (laughs(30), "alias expansion limit"),
    "long aliases": (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 100}]", "alias expansion limit"),
    "recursion": ("a: &a [*a]", "alias expansion limit"),
    "mistakes": ('- "a" b\n' * 20_000, "repair limit"),
}


@pytest.mark.parametrize("case", PAST_LIMITS)
def test_past_a_limit_a_file_is_refused_by_name(case):
    text, limit = PAST_LIMITS[case]
    document = read(text)
    assert document.broken
    assert document.data is None
    assert limit in document.problems[0].message


def test_up_to_the_limits_a_file_is_read():
    assert not read("[" * MAX_NESTING + "]" * MAX_NESTING).problems
    assert not read(laughs(4)).problems


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("3", 3), (" true ", True), ("null", None), ("[a, 2]", ["a", 2]), ("{x: 1}", {"x": 1})],
        *[('"3"', "3"), ("off", "off"), ("007", "007"), ("", ""), ("[a, [b]", "[a, [b]")],
        *[(text, text) for text in ["note: hi", "room #3", "- a", "*", '"a" or "b"', "[*a]"]],
    ],
)
def test_a_typed_value(text, value):
    assert repr(parse_value(text)) == repr(value)


def test_it_all_works_without_the_c_loader():
    script = r"""
import sys
sys.modules["yaml._yaml"] = None
import yaml
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.splice import set_value
assert not yaml.__with_libyaml__
raw = '\ufeffa: "é" b\nc:\td\ne: "\\ud83d\\ude00"\nf: 1  # g\n'.encode()
assert parse(raw).data == {"a": '"é" b', "c": "d", "e": "😀", "f": 1}
assert set_value(raw, ("f",), 2) == raw.replace(b"f: 1", b"f: 2")
assert "nesting limit" in parse(b"[" * 200).problems[0].message
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def agrees(ours, theirs):
    """Whether our data is PyYAML's untyped reading, but for the words that we give types."""
    if isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(agrees(ours[k], theirs[k]) for k in theirs)
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agrees, ours, theirs))
    return ours == (theirs if isinstance(ours, str) else yaml.safe_load(theirs))


def test_every_real_file_is_read_and_valid_ones_agree_with_pyyaml(real_worlds):
    repaired = []
    for path in real_worlds.rglob("*.y*ml"):
        document = parse(path.read_bytes())
        assert document.data and not document.broken, path
        if any(problem.kind == "repaired" for problem in document.problems):
            repaired.append(path)
        else:
            theirs = yaml.load(document.raw, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            assert agrees(document.data, theirs), path
    assert real_worlds / "adventure-3/pub/ROOM.yml" in repaired
