"""In a real browser, a cell writes a character, who can then be asked about things."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

BUTLER = """%%world_file start/butler.yml  # He has a slip in him.
character:
  name: Hobbs
  greeting: Good evening, {player.name}. Is it $5 you want?
  topics:
    the_will: It was changed on Tuesday.
    port: {response: Never., do: {tel: He hiccups.}}
"""


def test_a_cell_writes_a_character_and_shows_its_findings(notebook):
    play = "%%room\ntalk to hobbs\nask hobbs about his will\ntranscript"
    notebook.create(["%load_ext moollm_nb\n%world play blank", BUTLER, play])
    notebook.run_all()
    expect(notebook.output(1)).to_contain_text("Wrote start/butler.yml.")
    expect(notebook.output(1)).to_contain_text("Did you mean tell?")
    expect(notebook.output(2)).to_contain_text("Hobbs: It was changed on Tuesday.")
    notebook.screenshot("world-file")
    notebook.run(3)
    expect(notebook.output(3)).to_contain_text("Wrote start/butler.yml.")
