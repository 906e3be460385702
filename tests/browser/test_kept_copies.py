from playwright.sync_api import expect


def test_building_in_the_console_outlives_a_restart_and_its_transcript_replays(notebook):
    start = "%load_ext moollm_nb\n%world play tour"
    notebook.create(
        [start, "%room console", "n = [1, 2]\n%throw n north\ndel n", "%room transcript"]
    )
    for cell in range(3):
        notebook.run(cell)
    box = notebook.output(1).get_by_label("Command")
    box.fill("dig down Cellar")
    box.press("Enter")
    expect(notebook.output(1).get_by_role("log", name="Transcript")).to_contain_text("dig down")
    notebook.run(3)
    notebook.run(4)
    copy = notebook.folder / "moollm-play/play/tour"
    assert (
        len(list(copy.glob("cellar*/ROOM.yml"))) == len(list(copy.glob("hall/inbox/n*.json"))) == 1
    )

    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(notebook.run(0)).to_contain_text("%world open moollm-play/play/tour.built-1")
    notebook.screenshot("kept-copy", cell=0)
    assert list(copy.with_name("tour.built-1").rglob("cellar/ROOM.yml"))


def test_two_notebooks_that_began_with_one_name_have_a_copy_each(notebook):
    start = "%load_ext moollm_nb\n%world play tour"
    notebook.create([start, "%room get lamp"]).run_all()
    notebook.save()
    notebook.page.evaluate("jupyterapp.shell.currentWidget.context.rename('first.ipynb')")
    notebook.page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.session.path.endsWith('first.ipynb')"
    )
    notebook.create([start])
    for _ in range(2):
        expect(notebook.run(0)).to_contain_text("in moollm-play/play/tour.2.")
    assert list(notebook.folder.glob("moollm-play/play/tour/**/inventory/lamp.yml"))
