import re

from playwright.sync_api import expect

TOWN = "%load_ext moollm_nb\n%world play town"


def tick_of(lab):
    return int(re.sub(r"\D", "", lab.locator(".moollm-lab-bar strong").inner_text()))


def passes(lab, tick):
    lab.page.wait_for_function(
        "([shown, tick]) => +shown.textContent.replace(/\\D/g, '') > tick",
        arg=[lab.locator(".moollm-lab-bar strong").element_handle(), tick],
    )


def test_a_lesson_in_the_lab(notebook):
    page = notebook.page
    page.set_viewport_size({"width": 1366, "height": 768})
    notebook.create([TOWN, "%room lab meals=fridge.meals", "%room tick", "%room lab"])
    page.evaluate("jupyterapp.shell.expandLeft()")
    notebook.run(0)
    lab = notebook.run(1).locator(".moollm-view")
    lab.get_by_role("button", name="Step").click()
    expect(lab).to_contain_text("Tick 1")
    page.keyboard.type("axp")  # The notebook must not take A and X for its own shortcuts.
    lab.get_by_role("slider", name="Speed").press("End")
    passes(lab, 20)
    lab.get_by_role("slider", name="rain").press("Home")
    expect(lab.locator("figure").first).to_contain_text("rain = 0")
    expect(notebook.run(2)).to_contain_text("It is tick 1.")
    passes(lab, tick_of(lab) + 20)
    lab.get_by_role("button", name="Pause").click()
    lab.locator(".moollm-lab-token", has_text="Ada").click()
    expect(lab.get_by_role("combobox", name="Follow")).to_have_value("Ada")
    expect(lab.locator(".moollm-lab-follow")).to_contain_text("hunger")
    stage = lab.locator(".moollm-lab-stage")
    fitted = stage.locator("svg").bounding_box()["width"]
    stage.press("+")
    assert stage.locator("svg").bounding_box()["width"] > 1.2 * fitted
    stage.press("0")
    tick = tick_of(lab)
    expect(notebook.output(1).locator(".moollm-still")).to_contain_text(f"tick {tick:,}")
    assert lab.bounding_box()["height"] < 600
    lab.scroll_into_view_if_needed()
    notebook.screenshot("lab")
    still = notebook.save()["cells"][1]["outputs"][0]["data"]
    assert f"tick {tick:,}" in "".join(still["text/plain"])

    second = notebook.run(3).locator(".moollm-view")
    second.get_by_role("button", name="Step").click()
    expect(second).to_contain_text("Tick 2")
    assert tick_of(lab) == tick

    box = lab.get_by_role("spinbutton", name="Value of rain")
    box.fill("99")
    box.press("Enter")
    expect(lab.locator(".moollm-lab-problem")).to_contain_text("rain must be at most 10")
    expect(box).to_have_value("0")
    lab.get_by_role("button", name="Step").press("r")
    expect(lab.locator(".moollm-lab-bar strong")).to_have_text("Tick 1")
    expect(box).to_have_value("0")

    notebook.theme("dark")
    lab.get_by_role("button", name="Play").press("Enter")
    passes(lab, 30)
    lab.scroll_into_view_if_needed()
    notebook.screenshot("lab-dark")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(lab).to_contain_text("The kernel has stopped")
    notebook.screenshot("lab-stopped")
