"""Python values as files in open formats, and back. Nothing is ever pickled."""

import io
import json
import sys
from copy import deepcopy
from typing import Any

from moollm_nb.storage import encodings, paths
from moollm_nb.storage.documents import parse
from moollm_nb.storage.emit import to_yaml
from moollm_nb.world.errors import CommandError

TABLE = ".table.json"
TEXT = (".txt", ".md", ".csv", ".tsv", ".html", ".xml", ".svg", ".log", ".jsonl", ".py")
_encoder = json.JSONEncoder(ensure_ascii=False)


class Picture(bytes):
    """The bytes of a PNG file, which a notebook shows as the picture."""

    def _repr_png_(self) -> bytes:
        return bytes(self)

    def __repr__(self) -> str:
        return f"<PNG picture, {len(self):,} bytes>"


def split_name(name: str) -> tuple[str, str]:
    suffix = TABLE if name.endswith(TABLE) else paths.suffix(name)
    return name.removesuffix(suffix), suffix


def encode(value: Any, like: str = "") -> tuple[str, bytes]:
    """A suffix and the content. `like` is the suffix of the file that the value was made from."""
    try:
        if isinstance(value, str):
            return (like if like in (".md", ".csv", ".tsv") else ".txt"), value.encode()
        if isinstance(value, bytes | bytearray):
            return (".png" if value.startswith(b"\x89PNG") else ".bin"), bytes(value)
        if isinstance(value, dict | list | tuple | int | float | None):
            _check_keys(value)
            text = _encoder.encode(value)
            is_thing = paths.is_yaml(like) and isinstance(value, dict)
            return (like, to_yaml(value).encode()) if is_thing else (".json", text.encode())
        return _encode_library_value(value)
    except (TypeError, ValueError, OverflowError, RecursionError, NotImplementedError) as error:
        raise CommandError(f"This {type(value).__name__} cannot be sent: {error}.") from None


def decode(name: str, content: bytes) -> Any:
    """The value in a file. One in a format that we do not know is its bytes."""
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
            return _read_table(content)
        if suffix == ".npy":
            import numpy

            return numpy.load(io.BytesIO(content), allow_pickle=False)
    except ImportError as error:
        raise CommandError(f"Reading {name} needs {error.name}, which is not installed.") from None
    except (ValueError, KeyError, TypeError, EOFError, RecursionError, MemoryError) as error:
        raise CommandError(f"{name} cannot be read: {error}.") from None
    return Picture(content) if suffix == ".png" else content


def _check_keys(value: Any) -> None:
    """JSON would quietly turn the key 1 into "1", and the value would not come back the same."""
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise TypeError("its keys must all be text")
    for part in (
        value.values()
        if isinstance(value, dict)
        else value
        if isinstance(value, list | tuple)
        else ()
    ):
        if isinstance(part, dict | list | tuple):
            _check_keys(part)


def _encode_library_value(value: Any) -> tuple[str, bytes]:
    """A value can only be a library's if that library is loaded, so none is imported to ask."""
    pandas, numpy, buffer = sys.modules.get("pandas"), sys.modules.get("numpy"), io.BytesIO()
    if pandas and isinstance(value, pandas.DataFrame):
        return TABLE, _write_table(value)
    if numpy and isinstance(value, numpy.generic):
        return encode(value.item())
    if numpy and isinstance(value, numpy.ndarray):
        numpy.save(buffer, value, allow_pickle=False)
        return ".npy", buffer.getvalue()
    if hasattr(value, "savefig"):
        value.savefig(buffer, format="png")
        return ".png", buffer.getvalue()
    raise TypeError("only JSON-like data, text, bytes, DataFrames, arrays and figures can")


def _write_table(frame: Any) -> bytes:
    """JSON Table Schema, with the two things that pandas' own writer loses put back."""
    labels = frame.columns.tolist()
    named = frame.set_axis([str(label) for label in labels], axis="columns")
    table = json.loads(named.to_json(orient="table", date_unit="ns"))
    for column in named.select_dtypes("float").columns:
        for row, number in zip(table["data"], named[column].tolist(), strict=True):
            row[column] = number if isinstance(number, float) and number == number else None
    return _encoder.encode({**table, "columns": labels}).encode()


def _read_table(content: bytes) -> Any:
    import pandas

    frame = pandas.read_json(io.StringIO(content.decode()), orient="table", precise_float=True)
    labels = json.loads(content).get("columns")
    return frame.set_axis(labels, axis="columns") if labels else frame
