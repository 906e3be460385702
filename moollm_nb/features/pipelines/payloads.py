"""Python values as files in open formats, and back. Nothing is ever pickled."""

import io
import json
import sys
from copy import deepcopy
from typing import Any

from moollm_nb.extend import CommandError
from moollm_nb.features.pipelines import tables
from moollm_nb.storage import encodings, paths
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.emit import to_yaml
from moollm_nb.world.dialects import values

TABLE = ".table.json"
TEXT = (".txt", ".md", ".csv", ".tsv", ".html", ".xml", ".svg", ".log", ".jsonl", ".py")


class PngBytes(bytes):
    """The bytes of a PNG file, which a notebook shows as the picture."""

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<PNG picture, {len(self):,} bytes>"


def split_name(name: str) -> tuple[str, str]:
    suffix = TABLE if name.endswith(TABLE) else paths.suffix(name)
    return name.removesuffix(suffix), suffix


def is_called(name: str, typed: str) -> bool:
    """Say whether an item is the one that was asked for, with or without its suffix."""
    return values.fold(typed) in (values.fold(name), values.fold(split_name(name)[0]))


def encode(value: Any, like: str = "") -> tuple[str, bytes]:
    """Return a value's suffix and bytes. `like` is the suffix of the file that it came from."""
    try:
        if isinstance(value, str):
            return (like if like in (".md", ".csv", ".tsv") else ".txt"), value.encode()
        if isinstance(value, bytes | bytearray):
            return (".png" if value.startswith(b"\x89PNG") else ".bin"), bytes(value)
        if isinstance(value, dict | list | tuple | int | float | None):
            _check_keys(value)
            text = _encoder.encode(value)
            if paths.is_yaml(like) and isinstance(value, dict):
                return like, to_yaml(json.loads(text)).encode()
            return ".json", text.encode()
        return _encode_library_value(value)
    except (TypeError, ValueError, OverflowError, RecursionError, NotImplementedError) as error:
        why = str(error).rstrip(".")
        raise CommandError(f"This {type(value).__name__} cannot be sent: {why}.") from None


def decode(name: str, content: bytes) -> Any:
    """Return the value in a file, or its bytes if the format is unknown."""
    suffix = split_name(name)[1].lower()
    try:
        if suffix == ".json":
            return json.loads(content)
        if suffix in TEXT:
            return encodings.decode(content)
        if paths.is_yaml(suffix):
            document = parse(content)
            for problem in document.problems if document.broken else ():
                raise ValueError(f"line {problem.line}: {problem.message}")
            return deepcopy(document.data)
        if suffix == TABLE:
            return tables.read(content)
        if suffix == ".npy":
            import numpy

            return numpy.load(io.BytesIO(content), allow_pickle=False)
    except ImportError as error:
        raise CommandError(f"Reading {name} needs {error.name}, which is not installed.") from None
    except Exception as error:  # pandas and numpy raise all sorts at a file that they cannot read.
        raise CommandError(f"{name} cannot be read: {error}.") from None
    return PngBytes(content) if suffix == ".png" else content


def _check_keys(value: Any) -> None:
    """Refuse a key that is not text, since JSON would quietly turn 1 into "1"."""
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("its keys must all be text")
        value = value.values()
    elif not isinstance(value, list | tuple):
        return
    for part in value:
        if isinstance(part, dict | list | tuple):
            _check_keys(part)


def _as_plain_number(value: Any) -> Any:
    """Turn one of numpy's numbers, such as a sum from pandas, into Python's."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic) and value.dtype.kind in "biuf":
        return float(value) if value.dtype.kind == "f" else value.item()
    raise TypeError(f"it holds a value of type {type(value).__name__}, which JSON cannot")


_encoder = json.JSONEncoder(ensure_ascii=False, default=_as_plain_number)


def _encode_library_value(value: Any) -> tuple[str, bytes]:
    """Encode a DataFrame, an array or a figure, without importing any library to check."""
    pandas, numpy, buffer = sys.modules.get("pandas"), sys.modules.get("numpy"), io.BytesIO()
    if pandas and isinstance(value, pandas.DataFrame):
        return TABLE, tables.write(value)
    if numpy and isinstance(value, numpy.generic):
        return encode(value.item())
    if numpy and isinstance(value, numpy.ndarray):
        if hasattr(value, "mask"):
            raise TypeError("its mask would be lost. Send its filled() instead")
        numpy.save(buffer, value, allow_pickle=False)
        return ".npy", buffer.getvalue()
    if hasattr(value, "savefig"):
        value.savefig(buffer, format="png")
        return ".png", buffer.getvalue()
    raise TypeError("only JSON-like data, text, bytes, DataFrames, arrays and figures can")
