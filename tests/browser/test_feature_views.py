"""The views that features bring, with their own scripts and styles."""

import pytest

from tests.packages import add_feature, install_weather

expect = pytest.importorskip("playwright.sync_api").expect

FAULTY = """
@command("throws|garbled|odd")
def faulty(turn):
    return Reply("Fine as text.", value={1} if turn.verb == "odd" else 1)
A = View("throws", "export default () => { throw new Error('out of paint'); }")
B = View("garbled", "export default (")
C = View("odd", "export default () => {}")
"""


def test_the_weather_follows_ticks_and_clicks_and_faults_are_shown(notebook, checkout, tmp_path):
    site = install_weather(checkout, tmp_path)
    add_feature(site, "faulty", FAULTY)
    opening = f"import sys; sys.path.append({str(site)!r})\n%load_ext moollm_nb\n%world play tour"
    views = [f"%room {name}" for name in ("Weather", "throws", "garbled", "odd")]
    notebook.create([opening, *views, "%room tick 2"]).run_all()
    view = notebook.output(1).locator(".moollm-view")
    expect(view.locator(".weather-caption")).to_have_text("Rain patters on the roof.")
    expect(view.locator(".weather-pane")).to_have_css("background-color", "rgb(113, 133, 156)")
    notebook.screenshot("weather-light", cell=1)

    view.get_by_role("button", name="wish for rainbow").click()
    expect(view.locator(".weather-caption")).to_contain_text("A rainbow")
    expect(notebook.output(2)).to_contain_text("script failed. Error: out of paint")
    expect(notebook.output(3)).to_contain_text("script failed. SyntaxError")
    expect(notebook.output(4)).to_contain_text("ODD cannot be sent as JSON")
    assert "The sun is out." in str(notebook.save()["cells"][1]["outputs"][0])
    notebook.theme("dark")
    notebook.screenshot("weather-dark")
