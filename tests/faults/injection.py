"""Faults at each call that writes, whichever calls the storage layer happens to make."""

import builtins
import errno
import io
import os
import signal

import pytest

NEED_SPACE = ("mkdir", "link", "symlink", "fsync", "fdatasync", "sendfile", "writev", "pwritev")
NEED_NONE = (
    *("rename", "replace", "unlink", "remove", "rmdir", "truncate", "ftruncate"),
    *("chmod", "fchmod", "chown", "fchown", "utime"),
)


def die(_needs_space):
    os.kill(os.getpid(), signal.SIGKILL)


def interrupt(_needs_space):
    raise KeyboardInterrupt


def io_error(_needs_space):
    raise OSError(errno.EIO, os.strerror(errno.EIO))


def no_space(needs_space):
    if needs_space:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


class WritePoints:
    """Inside `with`, the fault strikes at one point or, if it is `lasting`, from there on.

    There is a point before each call that writes, and another half way through its bytes.
    """

    def __init__(self, at=0, fault=None, lasting=False):
        self.passed = 0
        self.needing_space = []
        self._at, self._fault, self._lasting = at, fault, lasting
        self._patch = pytest.MonkeyPatch()

    def __enter__(self):
        for name in (*NEED_SPACE, *NEED_NONE):
            if hasattr(os, name):
                self._patch.setattr(os, name, self._whole(getattr(os, name), name in NEED_SPACE))
        self._patch.setattr(os, "open", self._os_open(os.open))
        self._patch.setattr(os, "write", self._in_halves(os.write))
        self._patch.setattr(os, "pwrite", self._in_halves(os.pwrite))
        opener = self._open(open)
        self._patch.setattr(builtins, "open", opener)
        self._patch.setattr(io, "open", opener)
        return self

    def __exit__(self, *_):
        self._patch.undo()

    def _point(self, needs_space):
        self.passed += 1
        self.needing_space += [self.passed] * needs_space
        if self.passed == self._at or (self._lasting and self.passed > self._at):
            self._fault(needs_space)

    def _whole(self, real, needs_space):
        def call(*arguments, **options):
            self._point(needs_space)
            return real(*arguments, **options)

        return call

    def _in_halves(self, real):
        def write(descriptor, data, *offset):
            self._point(True)
            done = real(descriptor, data[: len(data) // 2], *offset)
            if done:
                self._point(True)
            return done + real(descriptor, data[done:], *(each + done for each in offset))

        return write

    def _os_open(self, real):
        def call(path, flags, *arguments, **options):
            if flags & (os.O_CREAT | os.O_TRUNC):
                self._point(not os.path.lexists(path))
            return real(path, flags, *arguments, **options)

        return call

    def _open(self, real):
        def call(file, mode="r", *arguments, **options):
            if not set(mode) & set("wxa+"):
                return real(file, mode, *arguments, **options)
            if not isinstance(file, int):
                self._point(not os.path.lexists(file))
            return _WatchedFile(real(file, mode, *arguments, **options), self._in_halves)

        return call


class _WatchedFile:
    def __init__(self, file, in_halves):
        self._file, self._write = file, in_halves(self._write_through)

    def write(self, data):
        return self._write(self._file, data) if data else 0

    @staticmethod
    def _write_through(file, data):
        file.write(data)
        file.flush()
        return len(data)

    def __getattr__(self, name):
        return getattr(self._file, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()
