"""Scaling a picture down, so that a saved notebook stays light."""

from __future__ import annotations

import re
import warnings
from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING
from xml.parsers import expat

from moollm_nb.features.pictures.blocks import Thumbnail

if TYPE_CHECKING:
    from PIL.Image import Image

LARGEST_FILE = 32 * 2**20
MOST_PIXELS = 50_000_000
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")  # Some of Pillow's others start programs.
LARGEST_UNSCALED = 2**20
_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8)|(?P<webp>RIFF.{4}WEBP)|(?P<bmp>BM)",
    re.DOTALL,
)
_NO_PICTURE = "it is damaged, or is not a PNG, JPEG, GIF, WebP or BMP"
_SVG = "http://www.w3.org/2000/svg"


class CannotShow(Exception):
    """Why a picture is not shown, as the end of a sentence."""


def thumbnail(raw: bytes, side: int, most_bytes: int) -> Thumbnail:
    """Fit a picture into a square and a number of bytes, upright and without its metadata."""
    if len(raw) > LARGEST_FILE:
        raise CannotShow(f"it is over the limit of {LARGEST_FILE >> 20} MiB")
    if not find_spec("PIL"):
        return _unscaled(raw, side)
    image = _decoded(raw, side)
    while len((found := _encoded(image, most_bytes)).content) > most_bytes:
        side = max(image.size) * 4 // 5
        image.thumbnail((side, side))
    return found


def drawing(raw: bytes, most_bytes: int) -> Thumbnail:
    """Check that an SVG is small and whole. In an <img> it can neither run nor fetch anything."""
    if len(raw) > most_bytes:
        raise CannotShow(f"an SVG cannot be scaled down, and it has over {most_bytes:,} bytes")
    tags: list[str] = []
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = lambda tag, _: tags.append(tag)
    try:
        parser.Parse(raw, True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise CannotShow(f"it is damaged ({error})") from None
    if tags[0] == "svg":  # A browser draws nothing without the namespace, which people leave out.
        raw = re.sub(rb"<svg\b", f'<svg xmlns="{_SVG}"'.encode(), raw, count=1)
    elif tags[0] != f"{_SVG} svg":
        raise CannotShow("it is not an SVG drawing")
    return Thumbnail("image/svg+xml", raw)


def _unscaled(raw: bytes, side: int) -> Thumbnail:
    """Leave the scaling to the browser. A published site has no Pillow."""
    if not (found := _SIGNATURE.match(raw)):
        raise CannotShow(_NO_PICTURE)
    if len(raw) > LARGEST_UNSCALED:
        raise CannotShow(f"it is over {LARGEST_UNSCALED >> 20} MiB, and cannot be scaled down here")
    return Thumbnail(f"image/{found.lastgroup}", raw, side)


def _decoded(raw: bytes, side: int) -> Image:
    from PIL import Image, ImageOps

    too_many = CannotShow(f"it is over the limit of {MOST_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(BytesIO(raw), formats=FORMATS)  # Reads only the header.
            if image.width * image.height > MOST_PIXELS:
                raise too_many
            image.draft(None, (2 * side, 2 * side))
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white.
                image = image.point(lambda level: level / 256)
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            image.thumbnail((side, side))
            image = ImageOps.exif_transpose(image)
    except (CannotShow, Image.DecompressionBombError):
        raise too_many from None
    except Exception:  # Pillow's decoders raise errors of many kinds.
        raise CannotShow(_NO_PICTURE) from None
    image.info.clear()
    return image


def _encoded(image: Image, most_bytes: int) -> Thumbnail:
    """Encode as PNG if that is small, as a diagram is, and otherwise with loss."""
    lossy = "webp" if image.mode == "RGBA" else "jpeg"
    for kind in ("png", lossy):
        image.save(saved := BytesIO(), kind, quality=80)
        if saved.tell() <= most_bytes // 2:
            break
    return Thumbnail(f"image/{kind}", saved.getvalue(), image.width)
