"""A gallery's text and HTML forms."""

from moollm_nb.extend import block_html, block_text
from moollm_nb.features.pictures.blocks import Gallery, Picture, side_among
from moollm_nb.render.prose import escaped
from moollm_nb.render.text import one_line
from moollm_nb.storage import paths

LONGEST_CAPTION = 200
# Black lines on a clear ground would vanish in a dark theme.
_IMAGE = "max-width:100%;margin:0;border-radius:4px;background-color:#f4f4f4"


@block_text.register
def _text(gallery: Gallery) -> str:
    return "\n".join(f"[picture: {_name(each)}]" for each in gallery.pictures)


@block_html.register
def _html(gallery: Gallery) -> str:
    width = side_among(len(gallery.pictures))
    figures = "".join(_figure(each, width) for each in gallery.pictures)
    return f'<div class="moollm-gallery" style="margin:0.5em 0">{figures}</div>'


def _name(picture: Picture) -> str:
    if not picture.file:
        return _caption(picture)
    is_plain = picture.caption == paths.name(picture.file)
    return picture.file if is_plain else f"{_caption(picture)} ({picture.file})"


def _caption(picture: Picture) -> str:
    return one_line(picture.caption, LONGEST_CAPTION)


def _figure(picture: Picture, widest: int) -> str:
    thumbnail, caption = picture.thumbnail, escaped(_caption(picture))
    size = f"max-height:{widest}px" + ("" if thumbnail.width else f";width:{widest}px")
    image = (
        f'<img src="{thumbnail.address}" alt="{caption}" '
        f'title="{escaped(picture.file) or caption}" '
        f'style="{_IMAGE};{size};object-fit:contain">'
    )
    style = f"display:inline-block;vertical-align:top;margin:0 10px 6px 0;max-width:{widest}px"
    label = f'<div style="opacity:0.72;font-size:0.85em;overflow-wrap:anywhere">{caption}</div>'
    return f'<div style="{style}">{image}{label}</div>'
