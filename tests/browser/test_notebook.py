"""A whole notebook in a real JupyterLab: live, then saved and reopened."""

import json
import subprocess
import sys

import pytest

from tests.worlds import first_notebook, write_files

expect = pytest.importorskip("playwright.sync_api").expect

PIE, INVENTORY, CHAT, MAP, BUSY = 4, 5, 7, 9, 10
WAIT_FOR_A_FILE = """
import os, time
open("busy", "w").close()
while not os.path.exists("done"):
    time.sleep(0.02)
"""


def send(log, text):
    """Append a line to a chat log from another process."""
    program = (
        "import sys, pathlib; from moollm_nb.chat import ChatLog; log = pathlib.Path(sys.argv[1]);"
        "ChatLog(log.stem, log.parent).send(sys.argv[2], agent='outsider')"
    )
    subprocess.run([sys.executable, "-c", program, log, text], check=True)


def test_adventure_3_is_played_and_every_view_follows_it(notebook, real_worlds):
    notebook.create([*first_notebook(real_worlds / "adventure-3"), WAIT_FOR_A_FILE])
    for cell in range(BUSY):
        notebook.run(cell)
        if cell == INVENTORY:
            expect(notebook.output(cell).get_by_role("button", name="drop")).to_be_visible()
    pie, inventory, chat, chart = (
        notebook.output(cell).locator(".moollm-view") for cell in (PIE, INVENTORY, CHAT, MAP)
    )
    [world] = notebook.folder.glob("moollm-play/*/adventure-3")
    hub, here = pie.locator(".moollm-hub"), chart.locator(".moollm-here")
    expect(inventory.get_by_role("button", name="drop")).to_have_count(0)
    expect(chat).to_contain_text("isn't that $5 lamp mine?")
    expect(notebook.page.locator(".moollm-still:visible")).to_have_count(0)
    for theme in ("dark", "light"):
        notebook.theme(theme)
        for cell in (3, PIE, MAP):
            notebook.screenshot(f"adventure-{cell}-{theme}", cell=cell)

    pie.get_by_role("menuitem", name="east", exact=True).click()
    expect(here).to_have_attribute("data-room", "start")
    chart.locator('.moollm-room[data-room="kitchen"]').click()
    expect(hub).to_contain_text("Kitchen")

    def edit_and_chat_from_outside(old, new):
        room = world / "kitchen/ROOM.yml"
        room.write_bytes(room.read_bytes().replace(old.encode(), new.encode()))
        expect(hub).to_contain_text(new)
        expect(here).to_contain_text(new)
        send(world / ".moollm/chat/kitchen.jsonl", f"Is this the {new}?")
        expect(chat).to_contain_text(f"Is this the {new}?")

    edit_and_chat_from_outside("Kitchen", "Scullery")
    notebook.start(BUSY)
    while not (notebook.folder / "busy").exists():
        expect(notebook.cell(BUSY)).to_contain_text("[*]")
    edit_and_chat_from_outside("Scullery", "Pantry")
    expect(notebook.cell(BUSY)).to_contain_text("[*]")
    (notebook.folder / "done").touch()
    notebook.wait()
    assert notebook.errors() == []


TRAP = "<img src=x onerror=window.sprung=1>"
TRAPPED = {
    "ADVENTURE.yml": "adventure: {name: Traps}\n",
    "start/ROOM.yml": json.dumps(
        {
            "room": {
                "name": TRAP,
                "description": f"Pay $5 now or $6 later. {TRAP}",
                "exits": {TRAP: "../a:b <i>/"},
            }
        }
    ),
    "start/README.md": f"{TRAP}\n\n![far](/far-away.png) costs $7 or $8.",
    "start/box.yml": json.dumps({"object": {"name": TRAP, "description": TRAP}}),
    "a:b <i>/ROOM.yml": json.dumps({"room": {"name": '</svg><script>window.sprung=1 "];'}}),
}
COUNT_WIDGETS = "from ipywidgets.widgets.widget import _instances\nprint(len(_instances), 'open')"


def test_markup_stays_inert_and_pictures_outlive_the_kernel(notebook):
    write_files(notebook.folder / "traps", TRAPPED)
    page, fetched = notebook.page, []
    page.on("request", lambda request: fetched.append(request.url))
    opening = "%load_ext moollm_nb\n%world open traps\n%room get box"
    cells = [opening, "%look", "%pie", "%inventory", "%zoom_out", COUNT_WIDGETS]
    notebook.create(cells).run_all()

    def check_inert():
        expect(notebook.output(1)).to_contain_text(f"Pay $5 now or $6 later. {TRAP}")
        assert page.locator("mjx-container, img[onerror]").count() == 0
        assert page.evaluate("window.sprung") is None
        assert not [url for url in fetched if "far-away" in url]

    for cell in (2, 3, 4):
        expect(notebook.output(cell).locator(".moollm-view")).to_contain_text(TRAP)
    notebook.output(4).get_by_role("button", name="</svg>").click()
    expect(notebook.output(2).locator(".moollm-hub")).to_contain_text("</svg><script>")
    check_inert()

    open_widgets = notebook.output(5).inner_text().strip()
    for cell in (2, 3, 4):
        notebook.run(cell)
    expect(notebook.run(5)).to_contain_text(open_widgets)

    saved = notebook.save()
    notebook.reload()
    expect(notebook.output(2).locator(".moollm-hub")).to_contain_text("</svg><script>")

    def check_pictures(name):
        for cell in (2, 4):
            picture = notebook.output(cell).locator(".moollm-still img")
            expect(picture).to_be_visible()
            assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
        expect(notebook.output(3).locator(".moollm-still")).to_contain_text(TRAP)
        shown = notebook.output(2).inner_text()
        assert "widget" not in shown and "display" not in shown
        check_inert()
        notebook.screenshot(name)

    notebook.shut_down_kernel()
    notebook.open(notebook.path)
    check_pictures("reopened")

    saved["metadata"]["title"] = "Changed elsewhere, so no longer signed"
    stranger = notebook.folder / "stranger.ipynb"
    stranger.write_text(json.dumps(saved))
    notebook.open(stranger)
    assert not page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(2).trusted")
    check_pictures("untrusted")
