import re

from playwright.sync_api import expect


def test_goals_the_timeline_and_the_transcript(notebook):
    play = "%%room\nget lamp\nlight lamp\nenter workshop\nride turtle\nrepeat 5 [fd 120 rt 144]"
    cells = ["%load_ext moollm_nb\n%world play tour", "%room goals", "%room timeline", play]
    notebook.create([*cells, "%room transcript"])
    for cell in range(4):
        notebook.run(cell)
    goals, timeline = (notebook.output(cell).locator(".moollm-view") for cell in (1, 2))
    expect(goals).to_contain_text("1 of 3 met")
    goals.get_by_role("button", name="Hint").click()
    expect(goals).to_contain_text("Greet the Keeper.")
    expect(timeline).to_contain_text("Step 5")
    notebook.screenshot("timeline-now", cell=2)

    timeline.get_by_role("slider").press("Home")
    expect(timeline).to_contain_text("Step 0 the start")
    expect(timeline.get_by_role("img").first).to_have_accessible_name(re.compile("Jetty"))
    timeline.get_by_role("slider").press("ArrowRight")
    expect(timeline).to_contain_text("visitor: get lamp")
    notebook.theme("dark")
    notebook.screenshot("goals", cell=1)
    notebook.screenshot("timeline-then", cell=2)

    notebook.run(4)
    assert "".join(notebook.save()["cells"][5]["source"]) == play.replace(
        "%%room", "%%room --from start"
    )
