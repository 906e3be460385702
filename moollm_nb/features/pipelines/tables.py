"""A DataFrame as JSON Table Schema, and back.

A field has one name, in text, and one of a few types. Labels and dtypes can be much more than
that, so they are kept beside the schema, in `columns` and `frame`.
"""

import json
from itertools import count
from math import inf, isfinite
from typing import Any

from moollm_nb.features.pipelines import columns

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
    """Return the DataFrame in a file. One from another program has only a schema and data."""
    import pandas

    table = json.loads(content)
    match table:
        case {"schema": {"fields": list(fields)} as schema, "data": list(data)} if all(
            isinstance(each, dict) and "name" in each for each in fields
        ):
            rows = _rows(data, [str(each["name"]) for each in fields])
        case _:
            raise ValueError('a table needs a "schema" with named "fields", and a list of "data"')
    frame = pandas.DataFrame(
        {
            each["name"]: columns.read(each, [row.get(str(each["name"])) for row in rows], schema)
            for each in fields
        }
    )
    if key := schema.get("primaryKey"):
        frame = frame.set_index(key)
        depth = frame.index.nlevels
        unnamed = [f"level_{n}" for n in range(depth)] if depth > 1 else ["index"]
        frame.index.names = [None if name in unnamed else name for name in frame.index.names]
    about, labels = table.get("frame"), _label_from(table.get("columns"))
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


def _rows(data: list[Any], names: list[str]) -> list[dict[str, Any]]:
    """Return each row as a map. Rows may also be lists, the first of which may be a header."""
    rows = []
    for number, row in enumerate(data[1:] if data[:1] == [names] else data, 1):
        if not (isinstance(row, dict) or (isinstance(row, list) and len(row) == len(names))):
            raise ValueError(f"row {number} does not have one cell for each field")
        rows.append(row if isinstance(row, dict) else dict(zip(names, row, strict=True)))
    keys = set[str]().union(*rows)
    if (absent := set(names) - keys) and (extra := keys - set(names)):
        raise ValueError(f'the schema has the field "{min(absent)}", but rows have "{min(extra)}"')
    return rows


def _written(frame: Any) -> bytes:
    labels, levels = frame.columns.tolist(), list(frame.index.names)
    fields = _distinct([*labels, *("index" if name is None else name for name in levels)])
    flat = (
        frame.set_axis(fields[: len(labels)], axis="columns")
        .rename_axis(index=fields[len(labels) :])
        .reset_index()
    )
    table = json.loads(flat.to_json(orient="table", date_unit="ns", index=False))
    for name, column in flat.items():
        if column.dtype.kind in "iuf":  # pandas would round them.
            exact = _spelt if column.dtype.kind == "f" else int
            for row, cell, is_gap in zip(
                table["data"], column.tolist(), column.isna(), strict=True
            ):
                row[name] = None if is_gap else exact(cell)
        elif column.dtype == object and any(isinstance(e, float) and abs(e) == inf for e in column):
            raise TypeError(f'"{name}" holds infinity among Python objects. Try astype(float)')
    about = {
        "index_names": levels,
        "column_names": list(frame.columns.names),
        "dtypes": {name: str(kind) for name, kind in flat.dtypes.items() if kind.kind in "iufmM"},
    }
    table |= {"columns": _label_for(labels), "frame": about}
    return json.dumps(table, ensure_ascii=False, allow_nan=False).encode()


def _spelt(number: float) -> float | str:
    """Return a number, or Table Schema's word for one that JSON does not have."""
    return float(number) if isfinite(number) else {inf: "INF", -inf: "-INF"}.get(number, "NaN")


def _label_for(label: Any) -> Any:
    """Return labels as JSON can hold them. Infinity is wrapped, to tell it from the text INF."""
    if isinstance(label, list | tuple):
        return list(map(_label_for, label))
    return {"number": _spelt(label)} if isinstance(label, float) and not isfinite(label) else label


def _label_from(written: Any) -> Any:
    if isinstance(written, list):
        return list(map(_label_from, written))
    return float(written["number"]) if isinstance(written, dict) else written


def _distinct(labels: list[Any]) -> list[str]:
    """A field's name for each label, numbered where two would be the same."""
    names: dict[str, None] = {}
    for label in labels:
        tries = (f"{label}-{n}" if n > 1 else str(label) for n in count(1))
        names[next(name for name in tries if name not in names)] = None
    return list(names)
