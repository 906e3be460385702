"""Windows, where a lock covers some bytes of a file, and stops others from reading them.

So the byte that we lock lies far beyond the end of any file. `msvcrt.locking` has no shared locks.
"""

import ctypes
import msvcrt
import sys
import time
from ctypes.wintypes import DWORD, HANDLE

from moollm_nb.storage.systems.system import System

assert sys.platform == "win32"  # A type checker on another system stops here.

_AT_ONCE, _EXCLUSIVE = 1, 2  # LOCKFILE_FAIL_IMMEDIATELY and LOCKFILE_EXCLUSIVE_LOCK.
_OPEN_TO_ANOTHER, _HELD_BY_ANOTHER = 32, 33  # ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
_READ, _SHARE_ALL_BUT_WRITING = 1, 5  # FILE_READ_DATA; FILE_SHARE_READ and FILE_SHARE_DELETE.
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.ReOpenFile.restype = ctypes.c_ssize_t


class _Overlapped(ctypes.Structure):
    _fields_ = (("status", HANDLE * 2), ("offset", ctypes.c_uint64), ("event", HANDLE))


class Windows(System):
    appends_whole = False  # A writer seeks to the end, and then writes.
    open_files_are_busy = refuses_names = True

    def lock(self, descriptor: int, shared: bool = False) -> None:
        while not self.try_lock(descriptor, shared):
            time.sleep(0.001)  # Waiting inside Windows could not be interrupted.

    def try_lock(self, descriptor: int, shared: bool = False) -> bool:
        how = _AT_ONCE if shared else _AT_ONCE | _EXCLUSIVE
        if _kernel.LockFileEx(_handle(descriptor), how, *_far_byte()):
            return True
        if (error := ctypes.get_last_error()) != _HELD_BY_ANOTHER:
            raise ctypes.WinError(error)
        return False

    def unlock(self, descriptor: int) -> None:
        _kernel.UnlockFileEx(_handle(descriptor), *_far_byte())

    def has_writer(self, descriptor: int) -> bool | None:
        again = _kernel.ReOpenFile(_handle(descriptor), _READ, _SHARE_ALL_BUT_WRITING, 0)
        if again == -1:
            return True if ctypes.get_last_error() == _OPEN_TO_ANOTHER else None
        _kernel.CloseHandle(HANDLE(again))
        return False


def _handle(descriptor: int) -> HANDLE:
    return HANDLE(msvcrt.get_osfhandle(descriptor))


def _far_byte() -> tuple[object, ...]:
    """Return the last arguments of both calls: a reserved 0, a length in two halves, a place."""
    return DWORD(0), DWORD(1), DWORD(0), ctypes.byref(_Overlapped(offset=2**62))
