import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.storage.encodings import Patch, apply, decode, text_of

TEXT = "name: Café – noir\nsize: 3\n"
CODECS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def saved(text, codec):
    """Python leaves out the byte order mark where the codec names an order, but editors do not."""
    return ("\ufeff" * codec.endswith(("-le", "-be")) + text).encode(codec)


@pytest.mark.parametrize("codec", CODECS)
def test_every_common_encoding_gives_the_same_text(codec):
    assert decode(saved(TEXT, codec)) == TEXT


@pytest.mark.parametrize("odd", ["café ".encode() + b"it\x92s", "ťŹ".encode("cp1250")])
def test_an_edit_keeps_bytes_that_were_misread(odd):
    assert apply(b"a: " + odd, [Patch(0, 1, "b")]) == b"b: " + odd


@pytest.mark.parametrize("codec", CODECS[:-1])
def test_an_empty_file_is_read_in_silence(codec, caplog):
    assert decode(saved("", codec)) == ""
    assert apply(saved("", codec), [Patch(0, 0, "é")]) == saved("é", codec)
    assert not caplog.records


def test_a_doubled_mark_is_dropped():
    assert decode("\ufeffa: 1".encode("utf-8-sig")) == "a: 1"


def test_stray_zero_bytes_do_not_make_a_file_utf16():
    assert decode(b"a: 1\n\0") == "a: 1\n\0"
    assert decode(b"a: 1\n" + bytes(100)).startswith("a: 1\n")


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_patch_keeps_the_encoding_and_line_ends(codec, newline):
    raw = saved(TEXT.replace("\n", newline), codec)
    assert text_of(raw) == TEXT
    three = TEXT.index("3")
    expected = saved(TEXT.replace("3", "4\nby: Zoë").replace("\n", newline), codec)
    assert apply(raw, [Patch(three, three + 1, "4\nby: Zoë")]) == expected


def test_mixed_line_ends_stay_mixed():
    assert apply(b"a\r\nb\nc\r\nd", [Patch(4, 5, "C")]) == b"a\r\nb\nC\r\nd"


@given(
    st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\xff\xfe\0\0"]), st.binary()
)
def test_any_bytes_give_printable_text_and_survive_an_empty_edit(mark, body):
    raw = mark + body
    assert decode(raw).encode().decode() == decode(raw)
    assert apply(raw, []) == raw


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_byte_order_mark(codec):
    assert decode(TEXT.encode(codec)) == TEXT
    assert apply("a: é\r\n".encode(codec), [Patch(0, 1, "b")]) == "b: é\r\n".encode(codec)
