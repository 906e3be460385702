import pytest
from hypothesis import given
from hypothesis import strategies as st

import moollm_nb
from moollm_nb.features.floor import drawing
from moollm_nb.features.floor.strokes import Stroke

PIECES = [
    b'  <polyline class="pen" points="0,0 5,300"/>',
    b'<polyline class="pen" points="1,2 3,4">',
    b'<polyline class="pen" points="1"/>',
    b'<polyline points="7,7 9,9"/>',
    *(b"</polyline>", b"<circle/>", b"<!--", b"-->", b"\n", b" ", b"<svg>", b"</svg>"),
]
TEXTS = st.lists(st.sampled_from(PIECES)).map(b"".join)


@given(TEXTS, TEXTS, TEXTS)
def test_reading_only_what_is_new_gives_what_reading_it_all_does(start, old_end, new_end):
    earlier = drawing.read(start + old_end)
    quick, whole = drawing.read(start + new_end, earlier), drawing.read(start + new_end)
    assert (quick.strokes, quick.extent) == (whole.strokes, whole.extent)
    assert quick.backdrop == whole.backdrop


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16le", "utf-16be"])
def test_a_stroke_is_added_in_the_encoding_of_the_file(encoding):
    stroke, blank = Stroke(((0, 0), (3, 4))), "<svg>\n</svg>\n"
    drawn = drawing.with_strokes(blank.encode(encoding), [stroke])
    assert drawn.decode(encoding) == drawing.with_strokes(blank.encode(), [stroke]).decode()
    assert drawing.read(drawn).strokes == (stroke,)


@pytest.mark.parametrize("in_a_fork", [False, True])
def test_a_stroke_by_the_wall_is_read_once(tmp_path, monkeypatch, in_a_fork):
    read, stroke_of = [], drawing._stroke_of
    monkeypatch.setattr(drawing, "_stroke_of", lambda line: read.append(line) or stroke_of(line))
    with moollm_nb.play("tour", into=tmp_path / "tour") as copy:
        me = copy.fork() if in_a_fork else copy
        for line in ("enter workshop", "ride turtle", "pu setxy 170 -40 pd"):
            me.do(line)
        for _ in range(20):
            me.do("fd 20 rt 121")
        assert len(read) == 20
        me.do("undo 5")
        assert len(me.do("floor").value.strokes) == 15
