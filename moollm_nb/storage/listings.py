"""A folder's listing, and numbered names in it, at little cost however big the folder is."""

from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from functools import lru_cache

from moollm_nb.storage.files import Kind

FEW_COPIES = 8  # Up to this number, it is quicker to try each name than to search a listing.
_BLOCK = 32


class FolderListing(Mapping[str, Kind]):
    """What is in a folder. Most callers only look a name up, so it is sorted only when looped over.

    A loop over it or its `items()` goes by name. `keys()` and `values()` are in no order.
    """

    def __init__(self, kinds: dict[str, Kind]) -> None:
        self._kinds = kinds

    def __getitem__(self, name: str) -> Kind:
        return self._kinds[name]

    def __contains__(self, name: object) -> bool:
        return name in self._kinds

    def __len__(self) -> int:
        return len(self._kinds)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._kinds))

    def __eq__(self, other: object) -> bool:
        return self._kinds == (other._kinds if type(other) is FolderListing else other)

    def items(self) -> ItemsView[str, Kind]:
        return {name: self._kinds[name] for name in sorted(self._kinds)}.items()

    def keys(self) -> KeysView[str]:
        return self._kinds.keys()

    def values(self) -> ValuesView[Kind]:
        return self._kinds.values()


def editable(listing: Mapping[str, Kind]) -> dict[str, Kind]:
    """Return a copy of a listing that may be changed."""
    return dict(listing._kinds if type(listing) is FolderListing else listing)


def numbered(stem: str, number: int) -> str:
    """Return the stem of a copy: `lamp`, `lamp-2`, `lamp-3` and so on."""
    return f"{stem}-{number}" if number > 1 else stem


def first_unused(names: KeysView[str], stem: str, suffix: str, start: int) -> int:
    """Return the lowest number from `start` on whose copy of a file is not among the names."""
    while _block_of_names(stem, suffix, start) <= names:
        start += _BLOCK
    block = range(start, start + _BLOCK)
    return next(number for number in block if numbered(stem, number) + suffix not in names)


@lru_cache(maxsize=1024)
def _block_of_names(stem: str, suffix: str, start: int) -> KeysView[str]:
    return dict.fromkeys(numbered(stem, start + n) + suffix for n in range(_BLOCK)).keys()
