"""Where logs are kept, and opening them. A world may be a stranger's, so its links are refused."""

import os
import stat
from contextlib import suppress

from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.names import checked
from moollm_nb.storage import systems
from moollm_nb.storage.permissions import BINARY, NO_LINKS, NO_WAITING, make_folder, open_shared

VERSION = b"1\n"  # What a folder of logs has in its `.version`.
_WORLD_FOLDER = os.path.join(os.sep, ".moollm", "chat")


def usual_folder() -> str:
    return os.path.expanduser(os.path.join("~", ".cache", "simple-agent-room"))


def log_path(room: str, folder: str | os.PathLike[str] | None = None) -> str:
    """Return the absolute path of a room's log, by default in the standard folder."""
    if folder is None:
        folder = os.path.expanduser(os.environ.get("SIMPLE_AGENT_ROOM_DIR") or usual_folder())
    name = checked(room, "room name") + ".log"
    if systems.current.refuses_names:  # Elsewhere, other programs look for just `aux.log`.
        from moollm_nb.storage.file_names import apart_from_devices

        name = apart_from_devices(name)
    return os.path.join(os.path.abspath(folder), name)


def prepare_folder(path: str) -> None:
    """Make the folder for a log, with its `.version`, unless they are there."""
    folder = os.path.dirname(path)
    version = os.path.join(folder, ".version")
    _refuse_links(path)
    if not os.path.lexists(version):
        _make_folders(folder)
        with suppress(OSError), open(open_shared(version, os.O_WRONLY), "wb") as file:
            file.write(VERSION)


def open_to_append(path: str) -> int:
    """Open a log, making it if need be."""
    prepare_folder(path)
    target = path if _in_world(path) else os.path.realpath(path)
    return _regular(open_shared(target, os.O_RDWR | os.O_APPEND | NO_WAITING), path)


def open_to_read(path: str) -> int | None:
    """Open a log, if there is one."""
    _refuse_links(path)
    flags = os.O_RDONLY | BINARY | NO_WAITING | (NO_LINKS if _in_world(path) else 0)
    try:
        return _regular(os.open(path, flags), path)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise failure("read", path, error) from error


def read_at(log: int, offset: int, size: int) -> bytes:
    os.lseek(log, offset, os.SEEK_SET)
    return os.read(log, size)


def size_of(log: int) -> int:
    return os.fstat(log).st_size


def failure(verb: str, path: str, error: OSError) -> ChatError:
    return ChatError(f"cannot {verb} {path}: {error.strerror or error}")


def _in_world(path: str) -> bool:
    return os.path.dirname(path).endswith(_WORLD_FOLDER)


def _refuse_links(path: str) -> None:
    if _in_world(path):
        folder = os.path.dirname(path)
        for step in (os.path.dirname(folder), folder, path):
            if os.path.islink(step):
                raise ChatError(f"{step} is a symbolic link, and a world's chat follows none")


def _regular(log: int, path: str) -> int:
    if not stat.S_ISREG(os.fstat(log).st_mode):
        os.close(log)
        raise ChatError(f"{path} is not a regular file, so it cannot be a chat log")
    return log


def _make_folders(folder: str) -> None:
    if not os.path.lexists(folder):
        _make_folders(os.path.dirname(folder))
        make_folder(folder)
