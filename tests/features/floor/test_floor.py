"""The floor plan, and the tools that the cursor carries over it."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

from moollm_nb.features.floor import drawing
from moollm_nb.features.floor import plans as floor
from moollm_nb.features.floor.rendering import floor_svg
from moollm_nb.player import session_of
from tests.worlds import HOUSE, do, files_of, refused

STUDIO = {
    "hall/workbench.yml": "object:\n  name: Workbench  # oak\n  position: {x: -100, y: 50}\n",
    "hall/goblin.yml": "card: {name: Git Goblin}\n",
    "hall/turtle.yml": "turtle: {position: {x: 0, y: 0}}\n",
}


@pytest.fixture
def studio(house_with):
    return house_with(STUDIO)


def places(me):
    return {spot.address: spot.at for spot in me.do("floor").value.spots}


def lines(me):
    raw = (me.world.root / "hall/floor.svg").read_bytes()
    return [each.points for each in drawing.read(raw).strokes]


def crowded(points):
    pairs = combinations(points, 2)
    return [(a, b) for a, b in pairs if abs(a[0] - b[0]) < 40 and abs(a[1] - b[1]) < 30]


def test_things_stand_at_their_positions_and_doors_at_their_bearings(studio):
    at = places(studio)
    assert (at["workbench"], at["turtle"]) == ((-100, 50), (0, 0))
    assert (at["door-north"], at["door-east"]) == ((0, 200), (200, 0))
    assert at["door-down"][1] == -200
    assert {"me", "bob", "lamp", "statue", "goblin"} < at.keys()
    assert not (studio.world.root / ".moollm").exists()


def test_the_rest_stay_put_when_one_thing_is_moved_or_somebody_leaves(studio):
    before = places(studio)
    do(studio, "drag lamp to 0,-40; ride turtle")
    del before["me"]
    assert places(studio) == before | {"lamp": (0, -40)}


def test_small_positions_keep_their_pattern_and_do_not_pile_up(house_with):
    asked = {"a": (3, 7), "b": (9, 7), "c": (3, 2), "d": (3, 2)}
    at = places(
        house_with(
            {f"hall/{id}.yml": f"position: {{x: {x}, y: {y}}}" for id, (x, y) in asked.items()}
        )
    )
    assert crowded(at.values()) == []
    assert at["a"][0] < at["b"][0] and at["a"][1] == at["b"][1] > at["c"][1]


def test_the_walls_move_out_for_a_crowd_or_a_big_drawing(house_with):
    exits = ", ".join(f"way{n}: ../study/" for n in range(30))
    crowd = {f"hall/t{n}.yml": "name: T" for n in range(130)}
    me = house_with(crowd | {"hall/ROOM.yml": f"room: {{exits: {{{exits}}}}}"})
    plan = me.do("floor").value
    assert crowded(spot.at for spot in plan.spots) == []
    assert (len(plan.spots), plan.left_out) == (150, 14)
    assert {"me", "bob"} < places(me).keys()
    assert all(max(map(abs, spot.at)) <= plan.wall for spot in plan.spots)
    assert do(me, "select pen; drag to 0,2000; floor").value.wall == 2000


def test_darkness_and_secrets_give_nothing_away(house_with):
    me = house_with(
        {
            "cellar/floor.svg": '<svg><rect/><polyline class="pen" points="0,0 900,9"/></svg>',
            "cellar/ROOM.yml": """
                room:
                  lighting: none
                  exits: {up: ../hall/, west: {to: ../study/, hidden: true}}
            """,
            "cellar/den/ROOM.yml": "room: {name: Den, access: {visibility: secret}}",
        }
    )
    plan = do(me, "down; floor").value
    assert [spot.address for spot in plan.spots] == ["door-up"]
    assert (plan.strokes, plan.backdrop, plan.wall) == ((), None, 200)
    assert "too dark" in refused(me, "click coin") == refused(me, "click nothing")
    assert "too dark" in refused(me, "drag to 5,5")
    do(me, "up; get lamp; light lamp; down")
    assert places(me).keys() == {"coin", "me", "door-up"}
    assert 'no "west" on the floor' in refused(me, "click west")


def test_the_pen_follows_the_specification(studio):
    assert studio.do("SELECT pen-tool").text == "Cursor now carries: 🖊️ pen (red)"
    assert studio.do("CLICK workbench").text == "*snap* Cursor at workbench. Pen ready."
    assert studio.do("DRAG to door-north").text == (
        "Drawing line from workbench to door-north...\nLine added to floor.svg"
    )
    do(studio, "drag to 10 20 then (30, -40); undo; drag to 5,5")
    assert lines(studio) == [((-100, 50), (0, 200)), ((0, 200), (5, 5))]
    ElementTree.parse(studio.world.root / "hall/floor.svg")


def test_the_eraser_takes_only_what_it_touches(studio):
    do(studio, "select pen; drag 0,0 to 100,0 then 100,100 then 0,100; select eraser")
    assert studio.do("drag 50,50 to 150,50").text == "Erased 1 line."
    assert lines(studio) == [((0, 0), (100, 0)), ((100, 100), (0, 100))]
    assert "nothing to erase" in studio.do("click 50,11").text
    studio.do("click 50,9")
    assert lines(studio) == [((100, 100), (0, 100))]


def test_the_selector_changes_a_position_and_no_other_byte(studio):
    assert "EXAMINE" in studio.do("click workbench").text
    studio.do("drag to 20,-30")
    written = (studio.world.root / "hall/workbench.yml").read_text()
    assert written == STUDIO["hall/workbench.yml"].replace("-100, y: 50", "20, y: -30")


def test_a_link_follows_its_things_until_it_is_erased(studio):
    do(studio, "select linker; drag workbench to lamp; drag workbench to north")
    assert "already linked" in refused(studio, "drag workbench to lamp")
    plan = do(studio, "select selector; drag lamp to -100,-50; floor").value
    assert [spot.at for spot in plan.links[0]] == [(-100, 50), (-100, -50)]
    assert "Erased 1 link." in do(studio, "select eraser; click -100,0").text
    assert studio.here.data["floor_links"] == [{"from": "workbench", "to": "door-north"}]
    studio.do("click -50,125")
    assert "floor_links" not in studio.here.data


def test_the_stamper_puts_copies_of_a_card_in_play(house_with):
    me = house_with(STUDIO | {"hall/elf.yml": "card: {name: Elf}"})
    me.do("select stamper")
    assert "select stamper elf or select stamper goblin" in refused(me, "click 0,60")
    do(me, "click goblin; click 0,60; click 60,0; drag elf to 0,-60")
    copies = {address: at for address, at in places(me).items() if "-00" in address}
    assert copies == {"goblin-001": (0, 60), "goblin-002": (60, 0), "elf-001": (0, -60)}


def test_the_journal_can_be_typed_again_and_undone(studio, make_world):
    start = files_of(studio.world.root)
    script = "select pen blue; click lamp; drag to 0,0; select linker; click bob; drag to lamp"
    do(studio, script)
    again = make_world(HOUSE | STUDIO)
    for step in studio.world.store.steps():
        again.do(step.command)
    assert files_of(again.world.root) == files_of(studio.world.root) != start
    studio.do("undo 6")
    assert files_of(studio.world.root) == start
    assert "First: click" in refused(studio, "drag to 9,9")


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ("look", "select pencil", "Did you mean pen?"),
        ("look", "select pen <b>", "not a colour"),
        ("look", "select eraser red", "takes no colour"),
        ("look", "select stamper lamp", "not a card"),
        ("look", "click lmap", "Did you mean lamp?"),
        ("look", "click 1,99999999999", "off the floor"),
        ("look", "drag north to 0,0", "part of the wall"),
        ("set lamp.position upside down", "drag lamp to 9,9", "written in words"),
        ("set lamp.position [north, wall]", "drag lamp to 9,9", "written in words"),
        ("select pen", "drag 1,1 to 1,1", "no line to draw"),
        ("select pen", "drag to " + " then ".join(["1,1"] * 501), "at most 500"),
        ("select linker", "drag lamp to 1,1", "none at 1,1"),
        ("select linker", "drag lamp to lamp", "two different"),
        ("remove goblin; select stamper", "click 1,1", "needs a card"),
    ],
    ids=lambda text: text[:25],
)
def test_a_mistake_names_its_cause(studio, before, line, cause):
    do(studio, before)
    assert cause in refused(studio, line)


def test_the_turtle_says_what_it_is_near(studio):
    assert "near" not in do(studio, "ride turtle; forward 20").text
    assert "You're near the workbench." in studio.do("setxy -90 40").text
    assert "You're near the door-north." in studio.do("setxy 0 190").text


def test_the_picture_is_standalone_svg_that_passes_on_no_markup(house_with):
    me = house_with(
        {
            "hall/odd.yml": "name: '<script>&\"'",
            "hall/floor.svg": '<svg viewBox="-50 -60 100 120"><script>go()</script></svg>',
        }
    )
    picture = ElementTree.fromstring(floor_svg(do(me, "select pen; drag to 5,9; floor").value))
    assert picture.find(".//{*}script") is None
    assert '<script>&"' in picture.itertext()
    assert picture.find(".//{*}polyline").get("points") == "0,0 5,-9"
    image = picture.find(".//{*}image")
    assert (image.get("y"), image.get("href")[:19]) == ("-60", "data:image/svg+xml;")


def test_every_floor_of_a_real_world_is_drawn_without_crowding(adventure4):
    def plans(turn):
        return [floor.plan_of(turn, turn.atlas.room(path)) for path in adventure4.world.rooms]

    drawn = session_of(adventure4).read(plans)
    assert len(drawn) > 50
    for plan in drawn:
        assert crowded(spot.at for spot in plan.spots if spot.kind != "turtle") == [], plan.room
        ElementTree.fromstring(floor_svg(plan))


def drawn_on(house_with, shapes, script, more=""):
    opening = f'<svg class="floor" viewBox="-200 -200 400 400"{more}>'
    me = house_with(STUDIO | {"hall/floor.svg": f"{opening}{shapes}</svg>"})
    plan = do(me, f"{script}; floor").value
    return plan, (me.world.root / "hall/floor.svg").read_text()


@pytest.mark.parametrize(
    "line",
    [
        '<polyline class="pen" stroke="rgb(1,2,3)" points="0,0 50,0 50,50"/>',
        '<polyline class="pen" stroke="red" style="stroke:#00f" points="0,0 50,0 50,50"/>',
        '<rect/><!-- <polyline class="pen" stroke="red" points="0,0 50,0 50,50"/> -->',
    ],
)
def test_a_line_that_we_would_show_wrongly_is_left_as_its_author_drew_it(house_with, line):
    script = "select pen; drag 0,90 to 9,90; select eraser; click 25,0; ride turtle; clean"
    plan, svg = drawn_on(house_with, line, script)
    assert line in svg and line.encode() in plan.backdrop
    assert plan.strokes == ()


def test_what_the_eraser_leaves_keeps_its_place_and_style(house_with):
    line = '<polyline {}class="pen" stroke="blue" stroke-dasharray="3" points="{}"/>'.format
    whole = line('id="a" ', "0.125,0 50,0 50,50 0,50")
    _, svg = drawn_on(house_with, f"<g>{whole}</g>", "select eraser; click 50,-25")
    assert "<g>" + line('id="a" ', "0.125,0 50,0") + line("", "50,50 0,50") + "</g>" in svg


def test_a_wider_view_keeps_the_other_attributes(house_with):
    script = "select pen; drag to 0,300"
    _, svg = drawn_on(house_with, '<g ed:layer="1"/>', script, ' xmlns:ed="urn:editor"')
    assert ElementTree.fromstring(svg).get("viewBox") == "-400 -400 800 800"


@pytest.mark.parametrize("form", ["position: [{}, {}, 3]", "position:\n  x: {} # east\n  y: {}\n"])
def test_a_position_keeps_its_form(house_with, form):
    me = house_with({"hall/vase.yml": form.format(50, 60)})
    me.do("drag vase to 70,80")
    assert (me.world.root / "hall/vase.yml").read_text() == form.format(70, 80)
