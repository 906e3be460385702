"""How a world names its pictures: in an `image` field, and in Markdown."""

from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from moollm_nb.render.prose import markdown_images
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.pictures import is_picture

FIELDS = ("image", "images", "picture", "portrait")


def named_in_fields(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Yield each picture's address and caption. A value that names no picture is only prose."""
    for key in FIELDS:
        for each in values.several(sheet.fields.get(key)):
            if is_picture(address := values.file_named(each).strip()):
                yield address, values.line(values.first(values.mapping(each), "caption", "alt"))


def named_in_markdown(source: str) -> Iterator[tuple[str, str]]:
    """Yield the path and caption of each local picture. The text itself names those on the web."""
    for address, caption in markdown_images(source):
        if not is_url(address) and is_picture(path := unquote(urlsplit(address).path)):
            yield path, caption


def is_url(address: str) -> bool:
    return "://" in address or address.lower().startswith(("//", "data:", "file:"))
