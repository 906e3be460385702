import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.commands import reply as blocks
from moollm_nb.commands.reply import Choice, Item, Reply
from moollm_nb.render.html import as_html
from moollm_nb.render.prose import markdown_html, prose_html

PIECES = ["<script>", "<svg>", "<style>", '"', "' onload='x", '" onload="x', "&", "\n", "a", " "]


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_text_in_any_block_becomes_markup(text):
    inner = (
        blocks.Title(text, text),
        blocks.Text(text, "warning"),
        blocks.Listing(text, (Item(text, text),)),
        blocks.Table((text,), ((text,),)),
        blocks.Markdown(text),
        blocks.Code(text, text),
        blocks.Menu(text, (Choice(text, text, text),)),
    )
    for tag, attributes in elements(as_html(Reply(blocks.Folded(text, inner)))):
        assert tag not in ("script", "svg", "style")
        assert set(attributes) <= {"class", "style", "src", "alt"}


LONG = "The hall runs on for a great many yards before it ends at"


@pytest.mark.parametrize(
    ("text", "set_as"),
    [
        (f"{LONG}\nA door.", f"{LONG} A door."),
        ("Roses are red,\nViolets are blue.", "Roses are red,<br>Violets are blue."),
        (f"{LONG}\n- one\n2. two", f"{LONG}<br>- one<br>2. two"),
        (f"{LONG}\n  a sign\nand more", f"{LONG}<br>&nbsp;&nbsp;a sign<br>and more"),
        (f"{LONG}\nNorth: the pub", f"{LONG}<br>North: the pub"),
        (f"{LONG}:\na door", f"{LONG}: a door"),
        ("One.\n \nTwo.", "One.</p><p>Two."),
    ],
)
def test_wrapped_prose_is_reflowed_and_other_layout_kept(text, set_as):
    assert re.sub(r' style="[^"]*"', "", prose_html(text)) == f"<p>{set_as}</p>"


def test_a_drawing_keeps_its_columns():
    assert re.fullmatch("<pre.*>┌─┐\n└─┘</pre>", prose_html("┌─┐\n└─┘"))


def test_markdown_fetches_nothing_and_links_only_to_the_web():
    html = markdown_html(
        "# Hi\n![cat](https://example.org/c.png) [a](https://example.org) [b](../b.md) "
        "[c](javascript:alert(1)) [![d][d]](//example.org)\n\n[d]: https://example.org/d.png\n\n"
        "| x |\n|---|\n| y |"
    )
    tags = [tag for tag, _ in elements(html)]
    assert "img" not in tags and "table" in tags and tags[0] == "h3"
    assert "[picture: cat]" in html
    assert [each["href"] for _, each in elements(html) if "href" in each] == ["https://example.org"]
