"""What a view says stays true: replies go when outdated, and broken files are named."""

import threading

import pytest

from moollm_nb.player import session_of
from moollm_nb.widgets import assets, broken_files, interrupts
from moollm_nb.widgets.floor import FloorView
from moollm_nb.widgets.inventory import InventoryView
from moollm_nb.widgets.map import MapView
from moollm_nb.widgets.pie import PieView
from moollm_nb.widgets.view import close_all
from tests.chat.logs import eventually

HALL = """room:
  name: Great Hall
  exits:
    north:
      destination: ../study/
      description: An arch.
    down:
      destination: ../cellar/
"""


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


def send(view, place=None, **message):
    """Send a message as the front end does, and return the list that its receipts go to."""
    receipts = []
    view.send = lambda content: receipts.append(content["receipt"])
    view._handle_custom_msg(message | {"envelope": {"id": "a", "place": place}}, [])
    return receipts


def test_a_reply_outlives_its_own_writes_but_not_the_next_step(house):
    session = session_of(house)
    pie = PieView(session).start()
    send(pie, command="get lamp")
    session._followers._changed_outside({str(house.world.root / "hall")})  # The watcher is late.
    pie._redraw()
    assert "Brass Lamp" in pie.answer
    house.do("undo")
    eventually(lambda: pie.answer == "")


def test_an_error_goes_when_a_file_is_edited(house):
    pie = PieView(session_of(house)).start()
    send(pie, command="get statue")
    house.do("look")
    pie._redraw()
    assert "Statue" in pie.error
    statue = house.world.root / "hall/statue.yml"
    eventually(lambda: statue.write_text("object: {name: Statue}\n") and pie.error == "")


def test_a_choice_made_in_a_room_that_was_left_is_not_run(house):
    pie = PieView(session_of(house)).start()
    drawn_in = pie.place
    for _ in range(2):
        receipts = send(pie, drawn_in, command="north")
    assert house.here.path == "study" and pie.error.startswith("Not run: north.")
    assert receipts[-1] == {"id": "a", "done": True}
    send(pie, drawn_in, command="undo")
    assert house.here.path == "hall"


@pytest.mark.parametrize("kind", [PieView, MapView, InventoryView, FloorView])
def test_a_broken_file_is_shown_with_its_line_until_it_is_mended(house, kind):
    view, file = kind(session_of(house)).start(), house.world.root / "hall/ROOM.yml"
    file.write_text(HALL.replace("north:", "north"))
    eventually(lambda: "hall/ROOM.yml, line " in "".join(view.broken))
    assert view.broken[0] in house.do("look").text
    file.write_text(HALL)
    eventually(lambda: view.broken == [])


def test_each_view_names_the_broken_files_that_it_draws(house_with, monkeypatch):
    me = house_with({"attic/ROOM.yml": "room: {name: [", "hall/vase.yml": "object:\n name: [\n"})
    chart, pie = MapView(session_of(me)).start(), PieView(session_of(me)).start()
    assert "attic/ROOM.yml" in chart.broken[0] and "hall/vase.yml" in pie.broken[0]
    assert len(chart.broken) == len(pie.broken) == 1
    monkeypatch.setattr(broken_files, "MOST_SHOWN", 0)
    assert PieView(session_of(me)).start().broken == ["And 1 more. LINT lists them all."]


@pytest.mark.parametrize(
    ("slip", "exits"),
    [
        ("    north", {"north", "down"}),
        ("    north;", {"north", "down"}),
        ("    north  # an arch", {"north", "down"}),
        ("    north: [", {"down"}),
        ("    north east", {"down"}),
        ("", {"down"}),
    ],
)
def test_a_broken_file_invents_no_exits(house_with, slip, exits):
    me = house_with({"hall/ROOM.yml": HALL.replace("    north:", slip)})
    assert set(me.here.exits) == exits


def test_an_interrupt_is_one_line_and_takes_the_command_back(house):
    @house.command("hang")
    def hang(turn):
        house.do("get lamp")
        raise KeyboardInterrupt

    pie = PieView(session_of(house)).start()
    assert send(pie, command="hang")[-1]["done"]
    assert pie.error.startswith("Interrupted.") and "Lamp" not in house.do("inventory").text


def test_work_on_another_thread_is_stopped_by_the_code_that_it_names(house):
    pie, never = PieView(session_of(house)).start(), threading.Event()

    def spin():
        while not never.wait(0.01):
            pass

    pie.receive = lambda message: pie.finish_aside("spin", spin)
    receipts = send(pie, say="hello")
    eventually(lambda: receipts[-1].get("aside") and receipts[-1].get("means"))
    assert not any(each.get("done") for each in receipts)
    exec(receipts[-1]["means"]["code"])
    eventually(lambda: receipts[-1].get("done"))
    assert pie.error.startswith("Interrupted.") and not interrupts._threads


def test_modules_keep_their_names_to_themselves(monkeypatch):
    files = {
        "a.js": 'import { one } from "./b.js";\nconst SIZE = 2;\nexport default one;\n',
        "b.js": "const SIZE = 1;\nexport const one = SIZE;\n",
    }
    monkeypatch.setattr(assets, "_read", files.get)
    assert assets.script("a") == (
        "const $b = (() => {\nconst SIZE = 1;\nconst one = SIZE;\nreturn { one };\n})();\n"
        "const { one } = $b;\nconst SIZE = 2;\nexport default one;\n"
    )
