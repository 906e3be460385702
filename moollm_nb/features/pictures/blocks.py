"""Pictures as data: what LOOK and EXAMINE reply with."""

from base64 import b64encode
from dataclasses import dataclass, field

from moollm_nb.extend import Block

LONGEST_SIDE = 480


def side_among(count: int) -> int:
    """Return the pixels that a picture may span: half as many if it is one of several."""
    return LONGEST_SIDE if count == 1 else LONGEST_SIDE // 2


@dataclass(frozen=True)
class Thumbnail:
    """A picture's bytes at a size for showing. An SVG has no width, as it sets its own."""

    media_type: str
    content: bytes = field(repr=False)
    width: int | None = None

    @property
    def address(self) -> str:
        return f"data:{self.media_type};base64,{b64encode(self.content).decode()}"


@dataclass(frozen=True)
class Picture:
    """A picture in a reply, with the file that it came from unless that is held back."""

    file: str
    caption: str
    thumbnail: Thumbnail


@dataclass(frozen=True)
class Gallery(Block):
    """Pictures side by side."""

    pictures: tuple[Picture, ...]
