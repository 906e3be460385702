"""In a real browser, a world's pictures are drawn in a cell and in the console."""

import pytest
from PIL import Image, ImageOps

from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

SIGN = """<svg viewBox="0 0 90 40" onload="top.ran = true"><script>top.ran = true</script>
<text x="12" y="26">Welcome</text></svg>"""


def test_pictures_are_drawn_in_a_cell_and_in_the_console(notebook):
    files = {"hall/images/sign.svg": SIGN, "hall/images/torn.png": b"torn"}
    root = write_files(notebook.folder / "house", HOUSE | files)
    fractal = Image.effect_mandelbrot((1500, 1000), (-2, -1, 1, 1), 60)
    ImageOps.colorize(fractal, "navy", "gold", whitepoint=90).save(root / "hall/lamp.jpg")
    notebook.create(["%load_ext moollm_nb\n%world open house", "%room x lamp", "%room console"])
    notebook.run_all()
    console = notebook.output(2)
    console.get_by_label("Command", exact=True).fill("x lamp")
    console.get_by_label("Command", exact=True).press("Enter")
    for place, count, width in [
        (notebook.output(0), 2, 240),
        (notebook.output(1), 1, 480),
        (console.locator(".moollm-description"), 2, 240),
        (console.locator(".moollm-transcript"), 1, 480),
    ]:
        pictures = place.locator(".moollm-gallery img")
        expect(pictures).to_have_count(count)
        expect(pictures.first).to_have_js_property("naturalWidth", width)
        expect(pictures.last).not_to_have_js_property("naturalWidth", 0)
    expect(notebook.output(0)).to_contain_text("torn.png is not shown")
    assert notebook.page.evaluate("window.ran") is None
    for theme in ("dark", "light"):
        notebook.theme(theme)
        for cell, name in enumerate(["look", "examine", "console"]):
            notebook.screenshot(f"pictures-{name}-{theme}", cell)
