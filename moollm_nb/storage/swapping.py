"""Putting one file in another's place, at once, without waiting for the disk.

When a rename replaces a file, ext4 first writes the new one out, which takes as long as a whole
command. It does not when the two are swapped. A play copy wants no such care.
"""

import os
from collections.abc import Callable
from functools import cache

from moollm_nb.storage import systems

_HERE, _EXCHANGE = -100, 2  # AT_FDCWD and RENAME_EXCHANGE, for which `os` has no call.


def replace_quickly(new: str, old: str) -> None:
    renameat2 = _renameat2() if systems.current.swaps_files else None
    if renameat2 and renameat2(_HERE, os.fsencode(new), _HERE, os.fsencode(old), _EXCHANGE) == 0:
        os.unlink(new)
    else:
        os.replace(new, old)


@cache
def _renameat2() -> Callable[..., int] | None:
    try:
        import ctypes
    except ImportError:
        return None
    return getattr(ctypes.CDLL(None), "renameat2", None)
