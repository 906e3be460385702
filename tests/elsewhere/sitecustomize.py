"""With this folder on PYTHONPATH, every Python process takes the branches for other systems.

That includes the tests, their subprocesses, and the kernels that lessons start.
`make test-elsewhere` runs them so.

The process gets the weaker side of each difference between Linux, macOS and Windows. It is also
held to Windows's rule that a file which it has open cannot be moved or removed, nor its folder.
"""

import errno
import os
import sys
from contextlib import suppress

from moollm_nb.storage import systems
from moollm_nb.storage.systems.posix import Posix


class Elsewhere(Posix):
    appends_whole = deleting_unlocks = has_c_library = has_groups = opens_folders = False
    open_files_are_busy = refuses_names = True


def open_files():
    for descriptor in os.listdir("/proc/self/fd"):
        with suppress(OSError):
            if os.path.isfile(link := f"/proc/self/fd/{descriptor}"):
                yield os.readlink(link)


def refuse_to_move_open_files(event, arguments):
    """Act as Windows does when moollm_nb renames or removes something."""
    if event not in ("os.rename", "os.remove") or not is_called_by_the_package():
        return
    for path in arguments[: 2 if event == "os.rename" else 1]:
        whole = os.path.abspath(os.fsdecode(path))
        if any(each == whole or each.startswith(whole + os.sep) for each in open_files()):
            raise PermissionError(errno.EACCES, "Access is denied", whole)


def is_called_by_the_package():
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("pathlib", "shutil")):
        frame = frame.f_back
    return frame.f_globals.get("__name__", "").startswith("moollm_nb.")


systems.current = Elsewhere()
sys.addaudithook(refuse_to_move_open_files)
