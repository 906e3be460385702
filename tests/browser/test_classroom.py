"""A student's views, while a classmate plays from another process."""

import pytest

import moollm_nb
from tests.worlds import HOUSE, do, write_files

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_classmate_is_seen_to_arrive_talk_give_and_move(notebook):
    start = {"ADVENTURE.yml": "navigation: {starting_room: hall}"}
    others = {"people/abe.yml": "character: {name: Abraham the Elder, location: study/}"}
    root = write_files(notebook.folder / "school", HOUSE | start | others)
    opening = "%load_ext moollm_nb\n%world open school --player ann"
    notebook.create([opening, "%zoom_out", "%chat", "%inventory"]).run_all()
    chart, chat, pockets = (notebook.output(n).locator(".moollm-view") for n in (1, 2, 3))
    with moollm_nb.open_world(root, player="zoe") as zoe:
        zoe.do("say Good morning.")
        expect(chat).to_contain_text("Good morning.")
        expect(chart.locator('.moollm-room[data-room="hall"]')).to_contain_text("Zoe")
        do(zoe, "get lamp; give lamp to ann; north")
        expect(pockets).to_contain_text("Brass Lamp")
        expect(chart.locator('.moollm-room[data-room="study"]')).to_contain_text("● Zoe")
        expect(chart.locator('.moollm-room[data-room="hall"]')).not_to_contain_text("Zoe")
    notebook.screenshot("classmate", cell=1)
