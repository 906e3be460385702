"""The pie menu and the inventory, by mouse and by keyboard."""

import math
from itertools import combinations

import pytest

from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

VERBS = ["ADMIRE", "BOUNCE", "CRANK", "DUST", "ENGRAVE", "FLIP", "GILD", "HUM", "IRON"]
LONG = "A-VERB-WHOSE-NAME-GOES-ON-AND-ON-FAR-PAST-THE-EDGE-OF-ANY-MENU"
GADGET = "object:\n  name: Gadget\n  portable: false\n  advertisements:\n" + "".join(
    f"    {verb}: {{score: {90 - rank}, description: About {verb.lower()}.}}\n"
    for rank, verb in enumerate([*VERBS[:2], LONG, *VERBS[2:]])
)


def open_house(notebook, *cells):
    write_files(notebook.folder / "house", HOUSE | {"hall/gadget.yml": GADGET})
    notebook.create(["%load_ext moollm_nb\n%world open house", *cells]).run_all()


def slice_of(view, label):
    return view.get_by_role("menuitem", name=label)


def lit(view):
    return view.locator(".moollm-slice.moollm-lit")


def point(view, bearing=0, distance=0):
    view.get_by_role("menu").scroll_into_view_if_needed()
    box, angle = view.get_by_role("menu").bounding_box(), math.radians(bearing)
    return (
        box["x"] + box["width"] / 2 + distance * math.sin(angle),
        box["y"] + box["height"] / 2 - distance * math.cos(angle),
    )


def flick(view, *stops):
    mouse = view.page.mouse
    mouse.move(*point(view))
    mouse.down()
    for bearing, distance in stops:
        mouse.move(*point(view, bearing, distance), steps=3)
    mouse.up()


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_the_compass_is_chosen_by_direction_and_the_inventory_follows(notebook):
    open_house(notebook, "%pie", "%inventory")
    pie, inventory = (notebook.output(n).locator(".moollm-view") for n in (1, 2))
    hub, mouse = pie.locator(".moollm-hub"), notebook.page.mouse
    expect(hub).to_have_text("Great Hall")

    flick(pie, (0, 90), (0, 10))  # Back to the dead centre: nothing is chosen.
    mouse.click(*point(pie, 90, 80))
    expect(pie.get_by_role("alert")).to_contain_text("needs iron_key")
    expect(hub).to_have_text("Great Hall")

    flick(pie, (10, 190))  # Far past the label, and out of the menu altogether.
    expect(hub).to_have_text("Study")
    expect(pie.get_by_role("alert")).to_be_empty()

    slice_of(pie, "Iron Key").click()
    expect(hub).to_contain_text("Iron Key")
    mouse.click(*point(pie))
    expect(hub).to_have_text("Study")
    slice_of(pie, "Iron Key").click()
    slice_of(pie, "GET").click()
    expect(inventory).to_contain_text("Iron Key")
    notebook.screenshot("compass")

    inventory.get_by_role("button", name="throw Iron Key").press("Enter")
    notebook.screenshot("inventory", cell=2)
    inventory.get_by_role("button", name="throw south Iron Key").click()
    expect(inventory.get_by_role("listitem")).to_have_count(0)
    assert (notebook.folder / "house/hall/inbox/iron-key.yml").exists()


def test_a_crowded_menu_is_legible_and_works_by_keyboard(notebook):
    open_house(notebook, "%pie gadget", "%world play tour")
    expect(notebook.output(1)).to_contain_text("world has been closed")
    notebook.run(0)
    pie = notebook.run(1).locator(".moollm-view")
    menu, answer = pie.get_by_role("menu", name="Gadget"), pie.locator(".moollm-answer")

    expect(pie.get_by_role("menuitem")).to_have_count(8)
    for width in (700, 1280):
        notebook.page.set_viewport_size({"width": width, "height": 1000})
        boxes = pie.get_by_role("menuitem").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().toJSON())"
        )
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))

    menu.focus()
    expect(lit(pie)).to_have_accessible_name("ADMIRE, score 90, default")
    expect(menu).to_have_attribute("aria-activedescendant", lit(pie).get_attribute("id"))
    menu.press("Enter")
    expect(answer).to_contain_text("About admire.")

    for key, direction in [("Down", 4), ("Right", 3), ("Right", 2), ("Left", 6), ("Up", 7)]:
        menu.press(f"Arrow{key}")
        expect(lit(pie)).to_have_attribute("data-direction", str(direction))
    menu.press("Enter")
    expect(slice_of(pie, "IRON")).to_be_visible()
    menu.press("Escape")
    expect(slice_of(pie, "ADMIRE")).to_be_visible()
    for key in ("m", "Enter", "i", "Enter"):
        menu.press(key)
    expect(answer).to_contain_text("About iron.")

    slice_of(pie, "CRANK").hover()
    expect(pie.locator(".moollm-caption")).to_contain_text("CRANK · score 87About crank.")
    notebook.screenshot("pie", cell=1)

    gadget = notebook.folder / "house/hall/gadget.yml"
    where = slice_of(pie, "CRANK").get_attribute("data-direction")
    with gadget.open("w") as emptied:  # A slow save, which the view sees half done.
        expect(slice_of(pie, "CRANK")).to_have_count(0)
        emptied.write(GADGET.replace("score: 87", "score: 99"))
    expect(slice_of(pie, "CRANK, score 99, default")).to_have_attribute("data-direction", where)
    gadget.unlink()
    expect(pie.locator(".moollm-trouble")).to_contain_text("gadget")

    menu.press("Shift+Enter")  # That is still the notebook's, and runs the cell again.
    expect(notebook.output(1).locator(".moollm-view")).to_have_count(0)
