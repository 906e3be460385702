import subprocess
import sys
from xml.etree import ElementTree

import pytest

from moollm_nb.commands.reply import Reply
from moollm_nb.features.map import graphviz_engine
from moollm_nb.features.map.blocks import MapExit, MapRoom, RoomMap
from moollm_nb.features.map.graphviz_layout import lay_out
from moollm_nb.features.map.links import groups_of
from moollm_nb.features.map.svg import map_svg
from moollm_nb.render.html import as_html
from moollm_nb.render.text import as_text

ODD = 'a:b "<c>"\\'
HALL_WAYS = (MapExit("north", "study"), MapExit("east", ODD, locked=True), MapExit("down", None))
PLACES = (
    MapRoom("hall", "Hall", HALL_WAYS),
    MapRoom(
        "study", "Study", (MapExit("south", "hall"), MapExit("nook", "study/nook", implied=True))
    ),
    MapRoom("study/nook", "Nook", people=("Bob",), folded=2),
    MapRoom(ODD, "<lamp> & \x1b[31m</svg>"),
)
CHART = RoomMap("hall", PLACES)


@pytest.fixture(autouse=True)
def _no_remembered_layouts():
    yield
    graphviz_engine._attempt.cache_clear()


def parts(chart, kind):
    groups = ElementTree.fromstring(map_svg(chart)).findall(".//{*}g")
    return [each for each in groups if kind in each.get("class", "").split()]


def words(part):
    return [text.text for text in part.findall(".//{*}text")]


def test_the_drawing_marks_here_people_locks_dead_ends_groups_and_folds():
    rooms = {each.get("data-room"): words(each) for each in parts(CHART, "moollm-room")}
    assert rooms["hall"] == ["Hall", "★ You are here", "× 1"]
    assert rooms["study/nook"] == ["Nook", "● Bob"]
    assert rooms[ODD][0].startswith("<lamp> &")
    assert len(parts(CHART, "moollm-locked")) == 1
    assert list(map(words, parts(CHART, "moollm-group"))) == [["study/"]]
    assert list(map(words, parts(CHART, "moollm-unfold"))) == [["+2"]]


def test_north_is_up_east_is_right_and_a_group_holds_its_rooms():
    layout = lay_out(CHART, {place.path: 100 for place in PLACES})
    hall, group = layout.rooms["hall"], layout.groups["study"]
    assert layout.rooms["study"].top < hall.top == layout.rooms[ODD].top
    assert layout.rooms[ODD].left > hall.left
    for box in (layout.rooms["study"], layout.rooms["study/nook"]):
        assert group.left < box.left < box.left + box.width < group.left + group.width
        assert group.top < box.top < box.top + box.height < group.top + group.height


def test_a_folder_that_only_wraps_another_is_no_group():
    assert groups_of([".", "a/b/c", "a/b/d", "e", "e/f", "g/h"]) == ["a/b", "e"]


def test_walking_about_needs_no_new_layout(monkeypatch):
    map_svg(CHART)
    monkeypatch.delattr(subprocess, "run")
    [here] = parts(RoomMap("study", PLACES[::-1]), "moollm-here")
    assert here.get("data-room") == "study"


@pytest.mark.needs("unix")
def test_a_system_dot_is_tried_first_and_the_bundled_engine_when_it_fails(tmp_path, monkeypatch):
    dot = tmp_path / "dot"
    dot.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/asked\nexit 1\n')
    dot.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert len(parts(CHART, "moollm-room")) == 4
    assert (tmp_path / "asked").read_text() == "-Tjson0\n"


def test_the_engine_imports_nothing_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise SystemExit(1)")
    monkeypatch.setenv("PATH", "")
    assert len(parts(CHART, "moollm-room")) == 4


@pytest.mark.parametrize(
    "code", [None, "print('nonsense')", "import time; time.sleep(60)"], ids=["none", "bad", "slow"]
)
def test_the_map_is_drawn_though_graphviz_gives_nothing(monkeypatch, code):
    programs = [[sys.executable, "-c", code]] if code else []
    monkeypatch.setattr(graphviz_engine, "_programs", lambda: programs)
    monkeypatch.setattr(graphviz_engine, "TIME_LIMIT", 0.1 if "sleep" in str(code) else 30)
    assert len(parts(CHART, "moollm-room")) == 4 and len(parts(CHART, "moollm-link")) == 3
    assert "<img" in as_html(Reply(CHART))


def test_the_text_form_is_a_tree():
    assert as_text(Reply(CHART)).splitlines()[1:] == [
        f"★ Hall (hall), you are here: north → study, east → {ODD} (locked), down → nowhere",
        "Study (study): south → hall",
        "  Nook (study/nook) [Bob] (+2 folded)",
    ]
