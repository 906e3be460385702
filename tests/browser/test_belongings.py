"""In a real browser, a letter keeps its lines, a menu is a table, and what is worn says so."""

import pytest

from tests.features.test_belongings import INN
from tests.worlds import write_files

expect = pytest.importorskip("playwright.sync_api").expect


def test_reading_buying_and_wearing(notebook):
    write_files(notebook.folder / "inn", INN)
    lines = "read letter\nread menu\nbuy hat\nwear hat\neat gruel\ninventory"
    notebook.create(["%load_ext moollm_nb\n%world open inn", f"%%room\n{lines}"])
    notebook.run_all()
    shown = notebook.output(1)
    expect(shown).to_contain_text("You have 2 gold left.")
    expect(shown.locator("tr", has_text="Straw Hat")).to_contain_text("3 coins")
    assert "Dear Pat,\nCome home." in shown.inner_text()
    expect(shown).to_contain_text("worn")
    notebook.screenshot("belongings", 1)
