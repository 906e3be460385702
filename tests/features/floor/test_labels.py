"""The names and icons in a floor's picture, measured from the picture itself."""

import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from moollm_nb.features.floor import labels, plans
from moollm_nb.features.floor.rendering import floor_svg
from moollm_nb.player import session_of
from moollm_nb.render.shapes import width_of
from tests.worlds import do


def marks_of(plan):
    picture = ElementTree.fromstring(floor_svg(plan))
    return {each.get("data-address"): each for each in picture.findall(".//*[@data-address]")}


def lines_of(mark):
    return [each for each in mark.iter() if each.get("class") in ("moollm-name", "moollm-sign")]


def boxes_of(mark):
    """The left, right, top and bottom of a mark's lines of text, and of its token or door."""
    numbers = re.findall(r"-?[\d.]+", mark.get("transform") + mark[0].get("transform"))
    x, y, scale, turn = map(float, numbers)
    boxes = []
    for rect in mark.findall(".//{*}rect")[:1]:
        across, down = -float(rect.get("x")), -float(rect.get("y"))
        boxes.append((-down, down, -across, across) if turn else (-across, across, -down, down))
    for line in mark.findall(".//*[@class='moollm-name']"):
        at, base, size = (float(line.get(key)) for key in ("x", "y", "font-size"))
        half = width_of(line.text, size) / 2
        boxes.append((at - half, at + half, base - 0.9 * size, base + 0.2 * size))
    return [(x + a * scale, x + b * scale, y + c * scale, y + d * scale) for a, b, c, d in boxes]


def check(plan):
    marks = marks_of(plan)
    boxes = [(address, box) for address, mark in marks.items() for box in boxes_of(mark)]
    for (one, a), (other, b) in combinations(boxes, 2):
        meet = a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3]
        assert one == other or not meet or one[:5] == other[:5] == "door-", (plan.room, one, other)
    for spot in plan.spots:
        for line in lines_of(marks.get(spot.address, ElementTree.Element("g"))):
            words = re.escape(line.text.strip("…🔒× "))
            assert re.search(rf"(?<![^\W_]){words}(?:(?<=[-/_])|(?![^\W_]))", spot.name), spot.name
    return marks


def test_no_label_of_a_real_world_touches_anything_or_breaks_a_word(adventure4):
    def every_plan(turn):
        return [plans.illustrated(turn, turn.atlas.room(path)) for path in adventure4.world.rooms]

    drawn = {plan.room: (plan, check(plan)) for plan in session_of(adventure4).read(every_plan)}
    assert len(drawn) > 50
    for plan, marks in drawn.values():
        assert all(lines_of(marks[s.address]) for s in plan.spots if s.kind != "turtle"), plan.room
    pub = drawn["pub"][1]
    assert " ".join(each.text for each in lines_of(pub["gong"])) == "The Gong of Gezelligheid"


def test_labels_make_way_for_things_dropped_close_by_or_on_a_wall(house):
    script = "drag lamp to 60,60; drag statue to 60,30; drag bob to 200,-200; drag me to 90,60"
    marks = check(do(house, f"{script}; floor").value)
    assert all(lines_of(marks[each]) for each in ("lamp", "statue", "bob", "me"))


def test_many_doors_do_not_overlap(house_with):
    exits = ", ".join(f"way{n}: ../study/" for n in range(22))
    plan = house_with({"hall/ROOM.yml": f"room: {{exits: {{{exits}}}}}"}).do("floor").value
    marks = marks_of(plan)
    north = sorted(boxes_of(marks[s.address])[0] for s in plan.spots if s.at[1] == plan.wall)
    assert len(north) > 4 and all(a[1] < b[0] for a, b in combinations(north, 2))


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("north", ("north",)),
        ("conservatories", ("conservatories",)),
        ("the-long-dark-corridor", ("the-long-dark-", "corridor")),
    ],
)
def test_a_doors_name_is_whole(name, lines):
    assert labels.within(name, 66, 20).lines == lines


def test_a_thing_shows_its_picture_or_its_emoji_or_an_icon(house_with):
    from PIL import Image

    me = house_with({"hall/saw.yml": "emoji: 🪚", "hall/vase.yml": "image: vase.png"})
    Image.new("RGB", (200, 100), "teal").save(me.world.root / "hall/vase.png")
    marks = marks_of(me.do("floor").value)
    emblems = [marks[each].find(".//*[@class='moollm-emblem']").text for each in ("saw", "lamp")]
    assert emblems == ["🪚", "🏮"]
    assert marks["vase"].find(".//{*}image").get("href").startswith("data:image/")
