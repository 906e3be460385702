import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.splice import set_value

SLIPS = [
    '"Open late" (not really)',
    '"See more!" / "A shop"',
    '"Room #3: here" — a sign',
    "*waves*",
    "*waves",
    "@ann says hi",
    "`code` here",
    "% of it",
    "& so on",
    "> 5 coins",
    "[OPEN] all night",
    "{name} says hi",
]


def read(text):
    return parse(text.encode())


def problems(document):
    return [(problem.kind, problem.line) for problem in document.problems]


@pytest.mark.parametrize(
    "slip", [*SLIPS, "'tis true", '"never closed', "Note: mind the step", "As follows:"]
)
def test_a_faulty_value_is_read_as_text_with_a_warning(slip):
    document = read(f'room:\n  sign: {slip}  # a remark\n  name: "Pub"\n')
    assert document.data == {"room": {"sign": slip, "name": "Pub"}}
    assert problems(document) == [("repaired", 2)]


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ('a: "C:\\worlds\\pub"', {"a": "C:\\worlds\\pub"}),
        ('a: "\\ud83d\\ude00!"', {"a": "😀!"}),
        ("a: [x, *y*, @z]", {"a": ["x", "*y*", "@z"]}),
        ("@ann: hi", {"@ann": "hi"}),
        ('- "one\n  two" (three)\n- b\n', ['"one two" (three)', "b"]),
        ("map: |\n    /\\\n   /  \\\n  /____\\\nb: 1", {"map": "  /\\\n /  \\\n/____\\\n", "b": 1}),
        ("```yaml\na: 1\n```\n", {"a": 1}),
        ("a:\n\tb:\n\t\t- 1\n\tc: 2\n", {"a": {"b": [1], "c": 2}}),
        ("a:\n  b: 1\n\tc: 2\n", {"a": {"b": 1, "c": 2}}),
        ("a:\n    b: 1\n\tc: 2\n", {"a": {"b": 1, "c": 2}}),
        ("a:\n        b: 1\n\tc: 2\n", {"a": {"b": 1, "c": 2}}),
        ("a:\n\tb: |\n\t\tx\n\t\t\ty\n", {"a": {"b": "x\n\ty\n"}}),
        ("a:\n\xa0\xa0b: 1\n \xa0c:\xa0x\xa0y\n", {"a": {"b": 1, "c": "x\xa0y"}}),
        ("a: 1\n\ufeffb: 2\n", {"a": 1, "b": 2}),
        ("a: x\x07y\n\x0cb: 2\n\x1a\0\0", {"a": "x y", "b": 2}),
    ],
)
def test_other_slips_are_repaired(text, data):
    document = read(text)
    assert document.data == data
    assert {problem.kind for problem in document.problems} == {"repaired"}


def test_odd_characters_within_prose_are_content():
    document = read("a: |\n  x\n  \xa0\xa0y\n  \tz\nb: p\u2028q\n")
    assert document.data == {"a": "x\n\xa0\xa0y\n\tz\n", "b": "p\u2028q"}
    assert document.problems == ()


def test_a_broken_room_keeps_every_part_that_parses():
    document = read(
        """\
room:
  name: Pub
  tags: [warm, loud
  exits:
    north: ../hall/
    south: {to: [}
    east:
      to: ../yard/
      sign: "Yard" (muddy)
  objects:
  - lamp.yml
  - size: [
    name: cup
"""
    )
    exits = {"north": "../hall/", "east": {"to": "../yard/", "sign": '"Yard" (muddy)'}}
    assert document.data == {
        "room": {"name": "Pub", "exits": exits, "objects": ["lamp.yml", {"name": "cup"}]}
    }
    assert document.broken
    assert problems(document) == [("broken", 4)]
    assert document.line_of(("room", "exits", "east")) == 7


@pytest.mark.parametrize(
    "middle",
    ["   exits:\n    n: x", " exits:\n    n: x", "  - a\n  exits: {n: x}", "  a\n  exits: {n: x}"],
)
def test_exits_survive_bad_indentation_and_stray_lines(middle):
    document = read(f"room:\n  name: Pub\n{middle}\n  size: 1\n")
    assert document.broken
    assert document.data["room"]["name"] == "Pub"
    assert document.data["room"]["exits"] == {"n": "x"}


@given(
    st.lists(st.sampled_from([*SLIPS, "plain"]), min_size=1), st.sampled_from(["  ", "\t", "\xa0"])
)
def test_any_run_of_slips_is_repaired_and_none_is_written_back(slips, indent):
    lines = ["room:", f"{indent}signs:", *(f"{indent * 2}- {slip}" for slip in slips)]
    raw = "\n".join([*lines, f"{indent}size: 1\n"]).encode()
    assert parse(raw).data == {"room": {"signs": slips, "size": 1}}
    assert set_value(raw, ("room", "size"), 2) == raw.replace(b"size: 1", b"size: 2")


@given(st.binary() | st.text("ab:-[]{},#|>'\"?&*!%\\ \n\t\xa0\0").map(str.encode))
def test_anything_at_all_gives_a_document_with_one_line_problems(raw):
    document = parse(raw)
    assert document.raw == raw
    for problem in document.problems:
        assert 1 <= problem.line <= len(raw.splitlines()) + 1
        assert "\n" not in problem.message


def test_real_rooms_keep_their_exits_when_a_line_is_ruined(real_worlds):
    checked = 0
    for path in real_worlds.rglob("ROOM.yml"):
        whole = parse(path.read_bytes())
        if {"name", "exits"} <= whole.data.get("room", {}).keys():
            lines = whole.raw.split(b"\n")
            lines.insert(whole.line_of(("room", "name")) - 1, b"  ruined: [a, {b")
            ruined = parse(b"\n".join(lines))
            assert ruined.broken, path
            assert ruined.data == whole.data, path
            checked += 1
    assert checked > 50
