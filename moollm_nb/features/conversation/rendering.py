"""Lines of dialogue, each with what wrote it, and the pictures that go with them."""

from base64 import b64encode
from textwrap import indent

from moollm_nb.extend import block_html, block_text
from moollm_nb.features.conversation.dialogue import Dialogue, Illustration, Speech
from moollm_nb.render.prose import escaped
from moollm_nb.render.text import one_line

_QUIET = "color:var(--jp-content-font-color2,#757575);font-size:0.85em"
_RULE = "border-left:3px solid var(--jp-border-color2,#ddd);padding-left:0.8em;margin:0.5em 0"


@block_text.register
def _text(block: Dialogue) -> str:
    return "\n".join(filter(None, [block.heading, *map(_speech_text, block.speeches)]))


@block_html.register
def _html(block: Dialogue) -> str:
    heading = block.heading and f'<div style="{_QUIET}">{escaped(block.heading)}</div>'
    return f'<div style="{_RULE}">{heading}{"".join(map(_speech_html, block.speeches))}</div>'


@block_text.register
def _caption(block: Illustration) -> str:
    picture = block.picture
    return f"{picture.by}'s picture ({picture.source}): {one_line(picture.subject, 300)}"


@block_html.register
def _picture(block: Illustration) -> str:
    picture, caption = block.picture, escaped(_caption(block))
    source = f"data:{picture.media_type};base64,{b64encode(picture.content).decode()}"
    image = f'<img src="{source}" alt="{caption}" style="max-width:100%;max-height:28em">'
    return f'<div>{image}<div style="{_QUIET}">{caption}</div></div>'


def _speech_text(speech: Speech) -> str:
    aside, source = speech.aside and f" ({speech.aside})", speech.source and f" [{speech.source}]"
    return f"{speech.who}{aside}: {indent(speech.says, '    ').lstrip()}{source}"


def _speech_html(speech: Speech) -> str:
    aside = speech.aside and f' <span style="{_QUIET}">{escaped(speech.aside)}</span>'
    source = speech.source and f' <em style="{_QUIET}">· {escaped(speech.source)}</em>'
    says = escaped(speech.says).replace("\n", "<br>")
    name = f"<strong>{escaped(speech.who)}</strong>{aside}"
    return f'<div style="margin:0.25em 0">{name}: {says}{source}</div>'
