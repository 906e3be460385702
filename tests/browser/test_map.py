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


def test_a_search_centres_and_marks_a_room_even_in_a_narrow_pane(notebook, real_worlds):
    opening = f"%load_ext moollm_nb\n%world play {real_worlds / 'adventure-4'}"
    notebook.page.set_viewport_size({"width": 1366, "height": 768})
    notebook.create([opening, "%zoom_out maze/room-e", "%room zoom out"]).run_all()
    notebook.page.evaluate("jupyterapp.shell.expandLeft()")
    view = notebook.output(1).locator(".moollm-view")
    pane, box = view.get_by_role("application"), view.get_by_role("combobox")

    def expect_centred(path):
        room = view.locator(f'.moollm-room[data-room="{path}"] > rect')
        expect(room).to_be_attached()
        notebook.page.wait_for_function(
            """([pane, path]) => {
                const middle = (part) => {
                    const { x, y, width, height } = part.getBoundingClientRect();
                    return [x + width / 2, y + height / 2];
                };
                const room = pane.querySelector(`.moollm-room[data-room="${path}"] > rect`);
                const mark = pane.querySelector(".moollm-mark");
                const [x, y] = middle(pane);
                const off = (part) => Math.hypot(middle(part)[0] - x, middle(part)[1] - y);
                return mark && off(mark) < 12 && off(room) < 12;
            }""",
            arg=[pane.element_handle(), path],
        )

    notebook.page.wait_for_function("() => !document.querySelector('#jp-left-stack.lm-mod-hidden')")
    expect_centred("maze/room-e")
    saved = notebook.output(2).get_by_role("img").bounding_box()
    assert saved["width"] > 0.95 * view.bounding_box()["width"]
    pane.press("/")
    notebook.page.keyboard.type("nap zo")
    expect(view.get_by_role("option")).to_have_count(1)
    notebook.screenshot("map-suggestions")
    notebook.page.keyboard.press("Enter")
    expect_centred("pub/bar/cat-cave/cat-cave/nap-zone")
    expect(view.locator(".moollm-here")).to_have_attribute("data-room", "pub")

    box.fill("nowhere at all")
    box.press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("nowhere at all")
    box.press("Escape")
    expect(view.locator(".moollm-mark")).to_have_count(0)

    view.evaluate("view => (view.style.width = '290px')")
    box.fill("treasury")
    view.get_by_role("option").first.click()
    expect_centred("end")
    frame = view.bounding_box()
    for part in view.locator(".moollm-tools :is(button, input):visible").all():
        at = part.bounding_box()
        assert frame["x"] <= at["x"] and at["x"] + at["width"] <= frame["x"] + frame["width"]
    notebook.screenshot("map-narrow")
