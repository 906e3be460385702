"""File names that every system allows, so that a world made on one opens on the others."""

import re
import unicodedata
from collections.abc import Iterable

_REFUSED = re.compile(r'[<>:"|?*/\\\x00-\x1f]|[. ]\Z')
# To Windows these are devices, in any folder and with any extension.
_DEVICE = re.compile(
    r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|\Z))", re.I
)


def portable(name: str) -> str:
    """Return a name, mended if Windows would refuse it or alter it: `aux.yml` is `aux_.yml`."""
    name = _REFUSED.sub("_", name)
    device = _DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name


def apart_from_devices(name: str) -> str:
    """Return a name that is no device's, with a `~`, which no name of a log or a record ends in."""
    device = _DEVICE.match(name)
    return f"{device[0]}~{name[device.end() :]}" if device else name


def folded(name: str) -> str:
    """Return a name as macOS compares it, which is without regard to case or Unicode's forms."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


class TakenNames:
    """The names in a folder, in every spelling that some system takes for one of them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._folded = set(folded("/".join(names)).split("/"))  # Far quicker than one by one.

    def __contains__(self, name: str) -> bool:
        return folded(name) in self._folded

    def add(self, name: str) -> None:
        self._folded.add(folded(name))
