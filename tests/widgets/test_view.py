import gc
import os
import threading
import time
import weakref
from types import SimpleNamespace

import pytest
from IPython.core.events import EventManager, available_events

from moollm_nb import CommandError
from moollm_nb.commands import following
from moollm_nb.features.map.blocks import MapSettings
from moollm_nb.features.map.layout import NoLayout
from moollm_nb.player import session_of
from moollm_nb.storage.watching.watcher import Watcher
from moollm_nb.widgets import assets, cells
from moollm_nb.widgets.inventory import InventoryView
from moollm_nb.widgets.map import MapView, show_map
from moollm_nb.widgets.pie import PieView, show_pie
from moollm_nb.widgets.view import close_all
from tests.features.map.test_verbs import corridor
from tests.worlds import write_files


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def send(view, **message):
    view._handle_custom_msg(message, [])


def test_a_choice_runs_and_the_other_views_follow(house):
    pie, inventory = PieView(session_of(house)).start(), InventoryView(session_of(house)).start()
    send(pie, command="get lamp")
    assert "Brass Lamp" in pie.answer
    eventually(lambda: "drop lamp" in str(inventory.sections))
    send(pie, command="east")
    assert "locked" in pie.error and pie.answer == ""
    send(pie, command="north")
    assert pie.error == ""
    eventually(lambda: pie.menu["label"] == "Study")


@pytest.fixture
def big_house(house_with, monkeypatch):
    """Too big to be watched whole. Returns it, and the folders that it watches."""
    monkeypatch.setattr(following, "MOST_WATCHED", 1)
    watched, watch = set(), Watcher.watch

    def spy(watcher, folders):
        folders = list(folders)
        watch(watcher, folders)
        watched.clear()
        watched.update(os.path.relpath(each, me.world.root) for each in folders)

    monkeypatch.setattr(Watcher, "watch", spy)
    me = house_with({"study/box/OBJECT.yml": "name: Box", "far/eve.yml": "npc: {location: attic}"})
    session_of(me).follow(lambda: None)
    return me, watched


def test_a_big_world_is_watched_wherever_what_is_in_the_room_is_kept(big_house):
    me, watched = big_house
    me.do("north")
    assert "study/box" in watched and "far" not in watched
    me.do("north")
    assert "far" in watched and "study/box" not in watched


def test_a_big_worlds_room_is_still_watched_while_an_editor_has_its_file_aside(big_house):
    me, watched = big_house
    me.do("zoom in study/nook")
    (me.world.root / "study/nook/ROOM.yml").rename(me.world.root / "study/nook/ROOM.yml~")
    session_of(me).notify()
    assert me.here.path != "study/nook" and "study/nook" in watched


def test_what_lands_in_a_new_folder_before_it_is_watched_is_noticed(house, monkeypatch):
    session, late = session_of(house), [{"far/off/eve.yml": "npc: {location: hall}"}]
    monkeypatch.setattr(Watcher, "watch", lambda *_: None)
    session.follow(lambda: late and write_files(house.world.root, late.pop()))
    (house.world.root / "far").mkdir()
    house.world.index.refresh(["."])
    session.notify()
    assert "far/off/eve.yml" in house.world.index.characters_near("hall")


def test_faults_are_shown_in_the_view_until_they_pass(house):
    pie = PieView(session_of(house), "lamp").start()
    send(pie, nonsense=1)
    assert pie.error == "KeyError: 'command'"
    house.do("north")
    eventually(lambda: "lamp" in pie.trouble)
    house.do("south")
    eventually(lambda: pie.trouble == "")


def test_a_slow_view_holds_up_no_command_and_catches_up_once(house):
    pie, drawing, go_on, drawn = (
        PieView(session_of(house)),
        threading.Event(),
        threading.Event(),
        [],
    )
    pie.start().draw = lambda reply: (drawing.set(), go_on.wait(20), drawn.append(reply))
    house.do("north")
    assert drawing.wait(20)
    for line in ["south", "north"] * 5 + ["north"]:
        house.do(line)
    assert drawn == []
    go_on.set()
    eventually(lambda: len(drawn) > 1)
    assert [reply.blocks[0].title for reply in drawn] == ["Study", "Attic"]


def test_a_view_says_when_its_world_is_closed(house):
    pie = PieView(session_of(house)).start()
    house.close()
    eventually(lambda: pie.ended)
    send(pie, command="north")
    assert "no open world" in pie.error


@pytest.mark.parametrize("show", [show_pie, show_map])
def test_a_mistake_raises_and_leaves_nothing_behind(house, show, capsys):
    with pytest.raises(CommandError, match="unicorn"):
        show(session_of(house), "unicorn")
    assert not cells._cell_of and capsys.readouterr().out == ""


def test_running_or_deleting_a_cell_frees_its_views(house, monkeypatch):
    shell = SimpleNamespace(events=EventManager(None, available_events))
    monkeypatch.setattr(cells, "get_ipython", lambda: shell)

    def run_cell(**metadata):
        shell.parent_header = {"metadata": metadata}
        shell.events.trigger("pre_run_cell", None)
        return weakref.ref(PieView(session_of(house)).start())

    views = [run_cell(cellId=cell) for cell in "abca"] + [run_cell(cellId="d", deletedCells=["b"])]
    gc.collect()
    assert [view() is not None for view in views] == [False, False, True, True, True]
    close_all()
    assert shell.events.callbacks["pre_run_cell"] == []


def test_the_oldest_views_are_closed_when_there_are_too_many(house, monkeypatch):
    monkeypatch.setattr(cells, "MOST_VIEWS", 2)
    views = [PieView(session_of(house)).start() for _ in range(3)]
    assert [view.comm is None for view in views] == [True, False, False]


@pytest.mark.parametrize("path", ["vault", "all", "here", "two words", "it's", 'a "b" c', "."])
def test_a_click_on_the_map_jumps_to_any_room(house_with, path):
    me = house_with({f"{path}/ROOM.yml": "room: {name: Goal}"})
    chart = MapView(session_of(me)).start()
    send(chart, jump=path)
    assert (chart.error, me.here.path) == ("", path)


@pytest.mark.parametrize("thing", ["gadget", ""])
@pytest.mark.parametrize("half_saved", ["", "object: {name: Gadget}", "object: {name: Gad"])
def test_slices_keep_their_places_through_a_save_that_is_seen_half_done(
    house_with, thing, half_saved
):
    verbs = ", ".join(f"{verb}: {{score: 87}}" for verb in "ABCDEFGHJ")
    whole = f"object: {{name: Gadget, advertisements: {{{verbs}}}}}"
    me = house_with({"hall/gadget.yml": whole})
    pie = PieView(session_of(me), thing)

    def places_with(text):
        (me.world.root / "hall/gadget.yml").write_text(text)
        pie.refresh()
        return dict(places(pie.menu))

    before = places_with(whole)
    assert places_with(half_saved) != before
    assert places_with(whole.replace("87", "99")) == before
    pie.close()


def places(menu, above=()):
    for each in menu["submenu"]:
        yield (*above, each["label"]), each["direction"]
        yield from places(each, (*above, each["label"]))


def test_the_map_is_folded_for_only_as_long_as_an_unfolded_room_is_gone(make_world):
    me = make_world(corridor(40))
    chart = MapView(session_of(me)).start()
    for path, rooms in (("r13", 15), ("r14", 16)):
        send(chart, unfold=path)
        eventually(lambda rooms=rooms: chart.chart["rooms"] == rooms)
    file, aside = me.world.root / "r14/ROOM.yml", me.world.root / "r14/ROOM.yml~"
    for here, there, rooms in ((file, aside, 14), (aside, file, 16), (file, aside, 14)):
        here.rename(there)
        eventually(lambda rooms=rooms: chart.chart["rooms"] == rooms)
        assert chart.trouble == ""
    send(chart, unfold="r13")
    eventually(lambda: chart.unfolded == "r13" and chart.trouble == "")


def test_without_a_layout_the_map_lists_rooms_to_click(house):
    def give_up(chart, widths):
        raise NoLayout("There are too many rooms")

    session_of(house).states.get(MapSettings).engine = give_up
    chart = MapView(session_of(house)).start().chart
    assert [1, "study/nook", "Reading Nook (study/nook)"] in chart["outline"]


@pytest.mark.parametrize("name", ["pie", "map", "inventory"])
def test_a_script_is_sent_whole(name):
    assert "\nimport " not in assets.script(name)
    assert assets.script(name).count("function liveView") == 1


def test_the_front_end_first_hears_of_a_view_when_it_is_drawn(house):
    view = PieView(session_of(house))
    assert view.comm is None
    try:
        assert view.start().comm is not None
    finally:
        view.close()
