"""In a real browser, the next cell answers a question, and a line says where it stopped."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_question_is_answered_and_its_line_goes_on(notebook):
    notebook.create(
        [
            "%load_ext moollm_nb\n%world play blank  # one empty room",
            "%room create red gem. create blue gem  # two of them",
            "%room pick gem up. drop it. west. take all",
            "%room the red one",
            "%room help typing",
        ]
    )
    for cell in range(5):
        notebook.run(cell, may_fail=cell == 2)
    expect(notebook.output(2)).to_contain_text("Which gem: blue-gem or red-gem?")
    expect(notebook.output(3)).to_contain_text("You drop red gem.", ignore_case=True)
    expect(notebook.output(3)).to_contain_text('Stopped at "west"')
    notebook.screenshot("typing")
