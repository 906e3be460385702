"""Icons, links and labels of the pie and the inventory, in a real browser."""

from itertools import combinations

import pytest

from tests.browser.test_pie import slice_of

expect = pytest.importorskip("playwright.sync_api").expect

# For each label: its box, and each word that is on two lines or is cut off.
MEASURE = """dial => [...dial.querySelectorAll("[data-words]")].map(label => {
    const box = label.getBoundingClientRect();
    const walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT), broken = [];
    while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/\\S+/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        const [first, ...rest] = range.getClientRects();
        const isOnTwoLines = rest.some(each => Math.abs(each.top - first.top) > 6);
        const isCut = first.right > box.right + 1 || first.bottom > box.bottom + 3;
        if (isOnTwoLines || isCut) broken.push(word[0]);
    }
    return {
        broken, shown: label.textContent, whole: label.dataset.words,
        ...label.closest(".moollm-slice, .moollm-hub").getBoundingClientRect().toJSON(),
    };
})"""

# Open every submenu down to a depth as a screen reader would, and measure each.
EVERY_MENU = f"""(dial, depth) => {{
    const measure = {MEASURE};
    const visit = left => {{
        const openers = [...dial.querySelectorAll("[aria-haspopup]")].map(each => each.id);
        const marks = [...dial.querySelectorAll(".moollm-wedge:not(.moollm-vacant)")];
        const found = [{{labels: measure(dial), marks: marks.map(each => each.textContent)}}];
        for (const id of left ? openers : []) {{
            document.getElementById(id).click();
            found.push(...visit(left - 1));
            dial.dispatchEvent(new KeyboardEvent("keydown", {{key: "Escape"}}));
        }}
        return found;
    }};
    return visit(depth);
}}"""


def touch(one, other):
    return all(
        one[start] < other[end] + 2 and other[start] < one[end] + 2
        for start, end in (("left", "right"), ("top", "bottom"))
    )


def check_labels(pie, depth):
    menus = pie.get_by_role("menu").evaluate(EVERY_MENU, depth)
    for menu in menus:
        for label in menu["labels"]:
            assert not label["broken"], label
            assert f"{label['whole']} ".startswith(label["shown"].removesuffix("…") + " ") or (
                label["whole"] == label["shown"]
            )
        assert not [pair for pair in combinations(menu["labels"], 2) if touch(*pair)]
        assert all(mark.strip("•") for mark in menu["marks"]), menu["marks"]
    return len(menus)


def test_labels_are_whole_and_replies_are_followed_by_mouse(notebook, real_worlds):
    page = notebook.page
    page.set_viewport_size({"width": 1366, "height": 768})
    page.emulate_media(reduced_motion="reduce")
    pub = f"%world play {real_worlds / 'adventure-4'}\n%room zoom in pub"
    cells = ["%load_ext moollm_nb\n%world play tour", "%room look", "%pie", "%inventory"]
    notebook.create([*cells, pub, "%pie"])
    page.evaluate("jupyterapp.shell.expandLeft()")
    for cell in range(len(cells)):
        notebook.run(cell)
    pie, inventory = (notebook.output(n).locator(".moollm-view") for n in (2, 3))

    still = notebook.output(1).get_by_text("Storm Lamp")
    looks = still.evaluate("e => [getComputedStyle(e).cursor, getComputedStyle(e).color]")
    heading = notebook.output(1).locator("strong").first
    assert looks == ["auto", heading.evaluate("e => getComputedStyle(e).color")]
    expect(notebook.output(1).get_by_role("link")).to_have_count(0)

    expect(pie.locator(".moollm-wheel")).to_contain_text("🏮")
    assert check_labels(pie, 3) > 3
    for label in ("Storm Lamp", "GET"):
        slice_of(pie, label).click()
    expect(inventory.locator(".moollm-icon").first).to_have_text("🏮")
    for label in ("You", "LOOK"):
        slice_of(pie, label).click()
    pie.get_by_role("link", name="Fog Bell").click()
    expect(pie.get_by_role("link", name="RING")).to_be_visible()
    notebook.screenshot("mouse-tour", cell=2)
    for label in ("You", "LOOK"):
        slice_of(pie, label).click()
    pie.get_by_role("link", name="north").press("Enter")
    expect(slice_of(pie, "Logbook")).to_be_visible()
    inventory.get_by_role("button", name="Give Storm Lamp").click()
    notebook.screenshot("mouse-inventory", cell=3)
    inventory.get_by_role("button", name="Give The Keeper").click()
    expect(inventory).not_to_contain_text("🏮")

    notebook.run(4)
    pie = notebook.run(5).locator(".moollm-view")
    expect(slice_of(pie, "More")).to_be_visible()
    assert check_labels(pie, 4) > 15
    for label in ("More", "Things"):
        slice_of(pie, label).click()
    notebook.screenshot("mouse-pub", cell=5)
