def test_the_launcher_offers_a_kernel_with_the_magics_loaded(notebook):
    notebook.open_launcher().locator('.jp-LauncherCard[title="MOOLLM"]').first.wait_for()
    notebook.create(["%say isn't that $5 lamp mine?"], kernel="moollm")
    notebook.run(0).get_by_text("isn't that $5 lamp mine?").wait_for()
    assert (notebook.folder / "moollm-play" / notebook.path.stem / "tour").is_dir()
