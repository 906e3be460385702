"""A Logo handout, pasted whole into a cell."""

HANDOUT = """%%room
enter workshop
ride turtle
; Lesson 3
TO FLAG :SIZE   ; the pole first
  FD :SIZE REPEAT 3 [RT 120 FD :SIZE/2] BK :SIZE
END
FOR [I 1 3] [
  FLAG 20*:I RT 120
  (PRINT FORM :I*:I 4 0 [<b>squared</b>])
]
PO "FLAG
FLGA 10"""


def test_a_handout_draws_prints_and_names_its_slip(notebook):
    notebook.create(["%load_ext moollm_nb\n%world play tour", HANDOUT]).run_all(may_fail=True)
    notebook.screenshot("logo-handout", 1)
    shown = notebook.cell(1).locator(".jp-Cell-outputArea").inner_text()
    assert "   9 <b>squared</b>" in shown
    assert "It drew 15 lines" in shown
    assert "I don't know how to flga. Did you mean flag?" in shown
