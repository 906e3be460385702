"""Small JSON records under `.moollm/`, written in the same transaction as the world's files."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar
from urllib.parse import quote

import msgspec

from moollm_nb.storage import file_names, paths, systems
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.transaction import Transaction

R = TypeVar("R", bound=msgspec.Struct)

LONGEST_NAME = 120


def load(files: Files, topic: str, key: str, shape: type[R]) -> R:
    """Return the record for a key, or a blank one."""
    path = path_of(topic, key)
    raw = files.read(path)
    try:
        return shape() if raw is None else msgspec.json.decode(raw, type=shape)
    except (ValueError, RecursionError) as error:
        raise StorageError(f"{path} is damaged ({error}). Delete it to start it afresh.") from error


def save(files: Transaction, topic: str, key: str, record: msgspec.Struct) -> None:
    """Keep a record. A blank one takes no file."""
    path = path_of(topic, key)
    if record == type(record)():
        files.remove(path)
    else:
        files.write(path, msgspec.json.encode(record) + b"\n")


def keys(files: Files, topic: str, among: Iterable[str]) -> list[str]:
    """Return those of some keys that have a record. A file's name may hold only part of its key."""
    names = files.listing(f"{paths.HOME}/{topic}")
    return sorted(key for key in among if paths.name(path_of(topic, key)) in names) if names else []


@lru_cache(maxsize=1024)
def path_of(topic: str, key: str) -> str:
    name = quote(key, safe="", errors="surrogateescape")
    if len(name) > LONGEST_NAME:
        name = f"{name[:80]}~{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    if systems.current.refuses_names:
        name = file_names.apart_from_devices(name)
    return f"{paths.HOME}/{topic}/{name}.json"
