import subprocess
import sys
from dataclasses import dataclass

import pytest

from moollm_nb.commands import reply as blocks
from moollm_nb.commands.reply import Choice, Item, Listing, Reply
from moollm_nb.render.html import as_html
from moollm_nb.render.text import as_text, block_text


def test_blocks_are_set_apart_and_listings_kept_together():
    reply = Reply(
        blocks.Title("Hall", "hall/"),
        "A long hall.\n",
        Listing("Things", (Item("Lamp", "lit"), Item("Key"))),
        Listing("Inbox", ()),
        Listing("Exits", (Item("north"),)),
        blocks.Folded("README.md", (blocks.Markdown("# Hello\nthere"),)),
    )
    assert as_text(reply) == (
        "Hall (hall/)\n\nA long hall.\n\nThings: Lamp (lit), Key\nExits: north\n\n"
        "README.md\n  # Hello\n  there"
    )


def test_a_table_lines_up_even_with_ragged_rows():
    table = blocks.Table(("N", "Room"), (("10", "Great\nHall", "extra"), ("2",)))
    assert as_text(Reply(table)) == "N   Room\n10  Great Hall  extra\n2"


def test_a_menu_gives_scores_the_default_and_submenus():
    inner = (Choice("USE", score=95, default=True), Choice("FIX", enabled=False, hint="No glue"))
    assert as_text(Reply(blocks.Menu("Hall", (Choice("Lamp", submenu=inner),)))) == (
        "Hall\n  Lamp\n    USE (95) ← default\n    FIX [unavailable]: No glue"
    )


@pytest.mark.parametrize(
    "noise",
    ["\x1b[2J", "\x1b[1;31m", "\x9b0m", "\x1b]0;title\x07", "\r", "\x08", "\u202e", "\ud800"],
)
def test_terminal_escapes_are_dropped(noise):
    assert as_text(Reply(f"a{noise}\tb")) == "a\tb"


def test_a_new_kind_of_block_needs_only_a_text_form():
    @dataclass(frozen=True)
    class Dice(blocks.Block):
        pips: int

    with pytest.raises(TypeError, match="Dice"):
        as_text(Reply(Dice(3)))
    block_text.register(Dice, lambda dice: f"<{dice.pips}>")
    assert as_text(Reply(Dice(3))) == "<3>"
    assert "&lt;3&gt;" in as_html(Reply(Dice(3)))


def test_text_needs_no_heavy_library():
    program = "import sys, moollm_nb.render.text; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"markdown_it", "graphviz", "pygraphviz", "IPython", "anywidget"} & set(loaded)
