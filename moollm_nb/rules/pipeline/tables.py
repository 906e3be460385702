"""A DataFrame as JSON Table Schema, and back.

A field has one name, in text, and one of a few types. Labels and dtypes can be much more than
that, so they are kept beside the schema, in `columns` and `frame`.
"""

import io
import json
from itertools import count
from typing import Any

ROWS_TRIED = 20


def write(frame: Any) -> bytes:
    """pandas will write some columns that it cannot read, so a few rows are tried first."""
    sample = _written(frame.head(ROWS_TRIED))
    try:
        read(sample)
    except (TypeError, ValueError):
        kinds = ", ".join(dict.fromkeys(map(str, frame.dtypes)))
        raise TypeError(f"it could not be read back. Try astype(str) on one of: {kinds}") from None
    return _written(frame) if len(frame) > ROWS_TRIED else sample


def read(content: bytes) -> Any:
    """One that pandas itself wrote has only a schema and data."""
    import pandas

    table = json.loads(content)
    about, labels = table.get("frame"), table.get("columns")
    for field in table["schema"]["fields"]:
        if field["type"] == "duration":  # pandas cannot read these. Their dtype restores them.
            field["type"] = "any"
    frame = pandas.read_json(io.StringIO(json.dumps(table)), orient="table", precise_float=True)
    if not about:
        return frame.set_axis(labels, axis="columns") if labels else frame
    frame = frame.astype(about["dtypes"])
    levels = list(frame.columns[: len(about["index_names"])])
    frame = frame.set_index(levels).rename_axis(index=about["index_names"])
    if len(names := about["column_names"]) > 1:
        frame.columns = pandas.MultiIndex.from_tuples(map(tuple, labels), names=names)
    else:
        frame.columns = pandas.Index(labels, name=names[0])
    return frame


def _written(frame: Any) -> bytes:
    labels, levels = frame.columns.tolist(), list(frame.index.names)
    fields = _distinct([*labels, *("index" if name is None else name for name in levels)])
    flat = (
        frame.set_axis(fields[: len(labels)], axis="columns")
        .rename_axis(index=fields[len(labels) :])
        .reset_index()
    )
    table = json.loads(flat.to_json(orient="table", date_unit="ns", index=False))
    for column in flat.select_dtypes("floating").columns:  # pandas would round them.
        for row, number in zip(table["data"], flat[column].tolist(), strict=True):
            row[column] = number if isinstance(number, float) and number == number else None
    about = {
        "index_names": levels,
        "column_names": list(frame.columns.names),
        "dtypes": {name: str(kind) for name, kind in flat.dtypes.items() if kind.kind in "iufmM"},
    }
    return json.dumps({**table, "columns": labels, "frame": about}, ensure_ascii=False).encode()


def _distinct(labels: list[Any]) -> list[str]:
    """A field's name for each label, numbered where two would be the same."""
    names: dict[str, None] = {}
    for label in labels:
        tries = (f"{label}-{n}" if n > 1 else str(label) for n in count(1))
        names[next(name for name in tries if name not in names)] = None
    return list(names)
