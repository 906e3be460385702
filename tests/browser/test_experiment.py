from playwright.sync_api import expect

SWEEP = """import moollm_nb
moollm_nb.experiment("town", 8, range(3), {"rain": [1, 5, 9]}, {
    "food": "fridge.food",
    "meals": "fridge.meals",
    "odd": lambda me: "fine" if me.do("params").value["rain"] < 9 else 1 / 0,
})"""


def test_a_sweep_shows_its_progress_its_plots_and_its_failures(notebook):
    notebook.create([SWEEP]).run_all()
    output = notebook.output(0)
    expect(output).to_contain_text("9 of 9 runs")
    expect(output.locator("progress")).to_have_count(1)
    expect(output.get_by_role("row").filter(has_text="rain=9")).to_have_count(3)
    for name in ("food", "meals"):
        assert output.get_by_alt_text(f"{name} by tick").evaluate("img => img.naturalWidth") > 500
    notebook.page.set_viewport_size({"width": 1100, "height": 1300})
    notebook.screenshot("experiment", 0)
    notebook.theme("dark")
    notebook.screenshot("experiment-dark", 0)
