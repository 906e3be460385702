"""The map of a big world: panning, zooming, unfolding and jumping."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_adventure_4_is_readable_and_can_be_explored(notebook, real_worlds):
    opening = f"%load_ext moollm_nb\n%world play {real_worlds / 'adventure-4'}"
    notebook.create([opening, "%zoom_out"]).run_all()
    view, mouse = notebook.output(1).locator(".moollm-view"), notebook.page.mouse
    pane, rooms = view.get_by_role("application"), view.locator(".moollm-room")
    here = view.locator(".moollm-here")
    expect(rooms).to_have_count(14)
    view.scroll_into_view_if_needed()
    expect(here).to_be_in_viewport(ratio=1)
    notebook.screenshot("map", cell=1)
    before = here.locator("> rect").bounding_box()
    assert before["height"] >= 0.7 * 54

    mouse.move(before["x"] + 20, before["y"] + 30)
    mouse.down()
    mouse.move(before["x"] - 80, before["y"] + 70, steps=4)
    mouse.up()
    dragged = here.locator("> rect").bounding_box()
    assert (dragged["x"], dragged["y"]) == pytest.approx(
        (before["x"] - 100, before["y"] + 40), abs=1
    )
    mouse.wheel(0, -120)
    notebook.page.wait_for_function(
        "([room, was]) => room.getBoundingClientRect().height > 1.1 * was",
        arg=[here.locator("> rect").element_handle(), before["height"]],
    )
    expect(view.locator(".moollm-answer")).to_be_empty()  # A drag is not a click.

    view.get_by_role("button", name="Fit the whole map").click()
    view.locator('.moollm-unfold[data-room="pub/rooms"]').click()
    expect(rooms).to_have_count(22)
    view.get_by_role("button", name="Fold far rooms").click()
    expect(rooms).to_have_count(14)

    pane.press("ArrowDown")
    picked = view.locator(".moollm-picked").get_attribute("data-room")
    assert picked != "pub"
    pane.press("Enter")
    expect(here).to_have_attribute("data-room", picked)

    view.get_by_role("button", name="Unfold all").click()
    expect(view.locator('.moollm-room[data-room="maze/room-a"]')).to_be_attached()
    expect(view.locator(".moollm-unfold")).to_have_count(0)
    notebook.theme("dark")
    notebook.screenshot("map-unfolded-dark", cell=1)
