"""Files as people really save them play the same as clean ones, or say where the trouble is."""

import re
import textwrap
import unicodedata
from xml.etree import ElementTree

import pytest

import moollm_nb
from moollm_nb.player import opening_of
from moollm_nb.storage.encodings import decode
from tests.worlds import do, refused, write_files

PEN = '<polyline class="pen" stroke="red" stroke-width="2" fill="none" points="{}"/>'
CLEAN = {
    path: textwrap.dedent(text).lstrip("\n")
    for path, text in {
        "ADVENTURE.yml": """
            adventure:
              name: Café House
              goals:
                shine:
                  when: has(lamp)
                  description: Find a café light.
            player:
              character: people/ann/
        """,
        "people/.meta.yml": "meta:\n  purpose: Café staff\n  requires_room_yml: false\n",
        "people/ann/CHARACTER.yml": """
            character:
              name: Ann Müller
              location: hall/  # where she is
              needs:
                fun: 5
        """,
        "hall/ROOM.yml": """
            room:
              name: "Great Café"
              description: |
                A long hall.
                It's cold.
              remember_visitors: true
              exits:
                north: ../maze/café/
                east:
                  to: ../maze/café/
                  locked: true
              stacks:
                arrow: 1500
        """,
        "hall/lamp.yml": """
            object:
              name: Café Lamp
              type: light_source
              oil: 2.5
              contents:
                - wick
              actions:
                RUB:
                  score: 0.8
                  guard: oil > 2
                  do:
                    - add: {oil: -1}
        """,
        "hall/joker.yml": "card:\n  name: Jöker\n  goals:\n    - Win\n",
        "hall/turtle.yml": "turtle:\n  name: Chloé\n  heading: 90\n  pen_down: true\n",
        "maze/CONTAINER.yml": "container:\n  name: Mäze\n  inherits:\n    is_dark: true\n",
        "maze/café/ROOM.yml": "room:\n  exits:\n    south: ../../hall/\n",
        "hall/README.md": "# The Café\n\n- one\n- two\n",
        "hall/floor.svg": f"""
            <svg xmlns="http://www.w3.org/2000/svg" class="floor" viewBox="-200 -200 400 400">
              {PEN.format("0,0 50,-50")}
              {PEN.format("-90,0 -90,90")}
            </svg>
        """,
    }.items()
}
YAML = [path for path in CLEAN if path.endswith(".yml")]
FLOOR = "hall/floor.svg"
GAME = """look; why lamp; rub lamp; why lamp; tag lamp @new; get wick; get café lamp; get 20 arrow;
    unlock east; north; light lamp; south; activate jöker; floor; select eraser; click -90,-40;
    ride chloé; fd 300; floor; dig west Yard; describe here Warm ☕.; tick; needs; goals; i; look"""

# Ways to save any text file.
SAVINGS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines at the end": lambda text: f"{text}\n  \n\n".encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
}
# Ways to type YAML.
TYPINGS = {
    "tabs": lambda text: re.sub(r"(?m)^(  )+", lambda m: "\t" * (len(m[0]) // 2), text),
    "pasted spaces": lambda text: re.sub(r"(?m)^ +", lambda m: "\xa0" * len(m[0]), text),
    "a Markdown fence": lambda text: f"```yaml\n{text}```\n",
    "document markers": lambda text: f"---\n{text}...\n",
    "spaces at line ends": lambda text: re.sub(r"(?m)^(.*:.*)$", r"\1  ", text),
    "numbers in quotes": lambda text: re.sub(r"(?m): ([\d.]+)$", r': "\1"', text),
    "yes and no": lambda text: text.replace("true", "Yes").replace("false", "NO"),
}
# What drawing programs make of a floor.
TIDYINGS = {
    "a declaration": lambda text: f'<?xml version="1.0"?>\n<!-- Edited -->\n{text}',
    "an attribute a line": lambda text: text.replace('" ', '"\n     '),
    "ids first": lambda text: text.replace("<polyline", '<polyline id="p"').replace("/>", " />"),
    "closing tags": lambda text: text.replace("/>", "></polyline>"),
    "single quotes": lambda text: text.replace('"', "'"),
}


def played(folder, files):
    """What the game says, less the warnings about repairs and encodings."""
    with moollm_nb.play(write_files(folder / "world", files), into=folder / "copy") as me:
        said = [me.do(line).text for line in GAME.split(";")]
        said += [
            each.type for each in me.world.lint() if each.type not in ("BROKEN_YAML", "NOT_UTF8")
        ]
        assert not [each for each in me.world.lint() if each.severity == "ERROR"]
    text = re.sub(r"(?m)^\S+, line \d+: .*\n\n", "", "\n".join(said))
    return unicodedata.normalize("NFC", text)


@pytest.fixture(scope="module")
def as_clean(tmp_path_factory):
    said = played(tmp_path_factory.mktemp("clean"), CLEAN)
    for sign in (
        "too dark",
        "Goal met",
        "Erased 1 line",
        "(300, 0)",
        "Arrow (1,480)",
        "RUB  ",
        "80",
    ):
        assert sign in said
    return said


@pytest.mark.parametrize("saving", SAVINGS)
def test_every_file_may_be_saved_in_any_way(tmp_path, as_clean, saving):
    saved = {path: SAVINGS[saving](text) for path, text in CLEAN.items()}
    assert played(tmp_path, saved) == as_clean
    for path, raw in saved.items():
        now = tmp_path / "copy" / path.replace("hall/lamp", "people/ann/inventory/lamp")
        assert now.read_bytes()[:6] == raw[:6]
        if saving in ("UTF-16", "Windows-1252"):
            assert "\n" not in decode(now.read_bytes()).replace("\r\n", "")
    assert len(ElementTree.parse(tmp_path / "copy" / FLOOR).getroot()) == 2


@pytest.mark.parametrize("typing", TYPINGS)
def test_yaml_may_be_typed_in_any_way(tmp_path, as_clean, typing):
    typed = {path: TYPINGS[typing](CLEAN[path]).encode() for path in YAML}
    assert played(tmp_path, CLEAN | typed) == as_clean


@pytest.mark.parametrize("tidying", TIDYINGS)
def test_a_floor_may_go_through_a_drawing_program(tmp_path, as_clean, tidying):
    assert played(tmp_path, CLEAN | {FLOOR: TIDYINGS[tidying](CLEAN[FLOOR])}) == as_clean
    assert len(ElementTree.parse(tmp_path / "copy" / FLOOR).getroot()) == 2


@pytest.mark.parametrize("respell", [str.upper, lambda suffix: suffix.replace("yml", "yaml")])
def test_suffixes_may_be_spelt_in_any_way(tmp_path, as_clean, respell):
    def renamed(path):
        is_exact = "CONTAINER" in path or ".meta" in path
        return path if is_exact else re.sub(r"\.\w+$", lambda suffix: respell(suffix[0]), path)

    assert played(tmp_path, {renamed(path): text for path, text in CLEAN.items()}) == as_clean


@pytest.mark.parametrize(
    ("path", "seen_by"),
    [
        ("hall/ROOM.yml", "look"),
        ("hall/lamp.yml", "examine lamp"),
        ("hall/joker.yml", "examine joker"),
        ("hall/turtle.yml", "examine turtle"),
        ("people/ann/CHARACTER.yml", "inventory"),
        ("ADVENTURE.yml", "goals"),
        ("maze/CONTAINER.yml", "north"),
        ("people/.meta.yml", None),
    ],
)
def test_a_ruined_file_is_named_with_its_line_and_cause(make_world, path, seen_by):
    me = make_world(CLEAN | {path: CLEAN[path].replace("\n", "\n  ruined: {a: 1]\n", 1)})
    if seen_by:
        assert f"{path}, line 2: not valid YAML" in me.do(seen_by).text
    if seen_by in ("goals", "inventory"):
        assert f"{path}, line 2: not valid YAML" in opening_of(me).text
    errors = [each for each in me.world.lint() if each.type == "BROKEN_YAML"]
    assert [(each.path, each.line) for each in errors] == [(path, 2)]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [("1500", "1,500", 13, "not a plain number"), ("exits", "Exits", 7, "has a capital")],
)
def test_lint_names_a_field_that_is_passed_over(make_world, old, new, line, cause):
    me = make_world(CLEAN | {"hall/ROOM.yml": CLEAN["hall/ROOM.yml"].replace(old, new)})
    [found] = [each for each in me.world.lint() if each.type == "UNREAD_FIELD"]
    assert found.place == f"hall/ROOM.yml:{line}"
    assert cause in found.message


@pytest.mark.parametrize(
    ("path", "meant"),
    [
        ("a/ROOM.yml.txt", "ROOM.yml"),
        ("a/.meta.yaml", ".meta.yml"),
        ("CONTAINER.YML", "CONTAINER.yml"),
    ],
)
def test_lint_names_a_file_that_its_name_hides(make_world, path, meant):
    found = make_world(CLEAN | {path: "name: A\n"}).world.lint()
    misnamed = [(each.path, each.suggestion) for each in found if each.type == "MISNAMED_FILE"]
    assert misnamed == [(path, f"Rename it to {meant}.")]


def test_a_floor_that_was_cut_short_is_not_drawn_on(make_world):
    me = make_world(CLEAN | {FLOOR: CLEAN[FLOOR].removesuffix("</svg>\n")})
    do(me, "ride turtle")
    assert "floor.svg: line 3: it ends with no </svg>" in refused(me, "fd 10")


LOG = ".moollm/chat/hall.log"
SAID = '{"agent":"bob","msg":"Café at nine"}\n{"agent":"cy","msg":"Late"}\n'


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_chat_log_is_read_or_lint_says_why_not(make_world, saving):
    me = make_world(CLEAN | {LOG: SAVINGS[saving](SAID)})
    unread = [each.place for each in me.world.lint() if each.type == "UNREAD_CHAT"]
    if saving in ("UTF-16", "CR"):
        assert unread == [f"{LOG}:1"]
    else:
        assert unread == []
        assert [each.agent for each in me.do("chat").value] == ["bob", "cy"]
        phrase = "AT NINE" if saving == "Windows-1252" else "CAFÉ"
        assert [each.agent for each in me.do(f"chat grep {phrase}").value] == ["bob"]
