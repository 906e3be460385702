"""Labels, fills, erasing, pauses and a coloured floor, live and in both themes."""

import pytest

from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

PICTURE = """%%room
pu setxy -150 -60 pd setpc 0
filled "gold [repeat 5 [fd 110 rt 144]]
pu setxy 70 0 pd setpc 1 setpensize 4 circle 60 filled 4 [arc 90 40]
pu setxy 40 0 setpc 11 fill setpc 1
pu setxy 0 -20 pd pe setx 140 ppt
pu setxy -60 100 setlabelheight 24 wait 60 label "<b>Hi&Bye
setxy -90 -110 pd setpc 10 setx 90 px setx 30 pu setx -30 pd setx -60 ppt
wrap rt 70 setpc 13 fd 420 ht"""


def test_the_live_floor_shows_all_that_the_turtle_draws(notebook):
    write_files(notebook.folder / "house", HOUSE)
    start = "%load_ext moollm_nb\n%world open house\n%room create turtle\n%room ride turtle"
    cells = [start, "%room console", PICTURE, "%room timeline"]
    notebook.create(cells).run_all()
    view, box = notebook.output(1), notebook.output(1).get_by_label("Command")
    label, boards = view.locator(".moollm-ink text"), view.locator(".moollm-boards")
    expect(label).to_have_text("<b>Hi&Bye")
    expect(view.locator(".moollm-tracing")).to_have_count(0, timeout=15_000)
    expect(view.locator(".moollm-ink polyline").first).to_have_css("fill", "rgb(255, 215, 0)")
    expect(view.locator(".moollm-is-turtle")).to_have_count(0)
    for theme in ("light", "dark"):
        notebook.theme(theme)
        paper = boards.evaluate("boards => getComputedStyle(boards).fill")
        expect(view.locator(".moollm-erasing")).to_have_css("stroke", paper)
        notebook.screenshot(f"graphics-{theme}", 1)
    expect(label).not_to_have_css("fill", "rgb(0, 0, 255)")

    box.fill('st setbg [0 30 40] wait 600 label "Later')
    box.press("Enter")
    expect(boards).to_have_css("fill", "rgb(0, 76, 102)")
    expect(label.first).to_have_css("fill", "rgb(0, 0, 255)")
    expect(view.locator(".moollm-erasing")).to_have_css("stroke", "rgb(0, 76, 102)")
    expect(label.last).to_have_css("fill", "none")
    notebook.screenshot("graphics-coloured", 1)
    notebook.screenshot("graphics-timeline", 3)
