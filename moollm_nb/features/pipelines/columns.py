"""One field of a Table Schema, and its cells, as a pandas column."""

import io
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from typing import Any

Field = dict[str, Any]

_AS_WRITTEN = ("string", "any", "object", "array", "duration", "yearmonth", "geopoint", "geojson")
_TRUE, _FALSE = ["true", "True", "TRUE", "1"], ["false", "False", "FALSE", "0"]


def read(field: Field, cells: list[Any], schema: dict[str, Any]) -> Any:
    """Return a Series of the field's type. A cell that does not fit it is named in the error."""
    import pandas

    kind = field.get("type", "any")
    if kind not in (*_PARSERS, *_AS_WRITTEN):
        raise ValueError(f'the field "{field["name"]}" has the unknown type "{kind}"')
    has_pandas_keys = bool(field.keys() & {"tz", "freq", "ordered", "extDtype"})
    is_pandas_time = kind == "datetime" and "pandas_version" in schema
    if is_pandas_time or (has_pandas_keys and field.get("type") in ("any", "datetime")):
        return _read_by_pandas(field, cells)
    listed = field.get("missingValues", schema.get("missingValues", [""] * (kind in _PARSERS)))
    missing = [each["value"] if isinstance(each, dict) else each for each in listed]
    values = [
        None if cell is None or cell in missing else _parsed(field, cell, row)
        for row, cell in enumerate(cells, 1)
    ]
    column = pandas.Series(values, dtype=_dtype(kind, values))
    return column.astype(field["extDtype"]) if "extDtype" in field else column


def _read_by_pandas(field: Field, cells: list[Any]) -> Any:
    """Read a column with a time zone, a period or categories, which pandas adds to the standard."""
    import pandas

    table = {"schema": {"fields": [field]}, "data": [[cell] for cell in cells]}
    text = io.StringIO(json.dumps(table))
    return pandas.read_json(text, orient="table", precise_float=True).iloc[:, 0]


def _dtype(kind: str, values: list[Any]) -> str | None:
    """Choose a dtype that changes no value. Left alone, pandas makes floats of gappy integers."""
    types = set(map(type, values))
    has_gaps = type(None) in types
    if kind in ("integer", "year"):
        least, most = (pick(filter(None, values), default=0) for pick in (min, max))
        if least >= -(2**63) and most < 2**63:
            return "Int64" if has_gaps else "int64"
        return "object"
    if kind == "boolean":
        return "boolean" if has_gaps else "bool"
    if kind == "number":
        return "float64"
    return "object" if kind == "any" or (int in types and len(types) > 1) else None


def _parsed(field: Field, cell: Any, row: int) -> Any:
    if not (parse := _PARSERS.get(field.get("type", "any"))):
        return cell
    try:
        return parse(field, cell)
    except (ValueError, TypeError, ArithmeticError):
        written = json.dumps(cell, ensure_ascii=False)[:60]
        raise ValueError(
            f'row {row} has {written} for "{field["name"]}", which is not a plain {field["type"]}. '
            "Correct it, or give the field a format, decimalChar, groupChar or missingValues"
        ) from None


def _digits(field: Field, text: str) -> str:
    """Rewrite a number as Python spells it, by what the field says of its marks."""
    if field.get("bareNumber") is False:
        text = re.sub(r"^[^\d.,+-]+|(?<=^[+-])[^\d.,]+|\D+$", "", text)
    return text.replace(field.get("groupChar", ""), "").replace(field.get("decimalChar", "."), ".")


def _number(field: Field, cell: Any) -> float:
    with suppress(ValueError):
        if isinstance(cell, str):
            return float(_digits(field, cell))
    return float(cell)


def _integer(field: Field, cell: Any) -> int:
    if type(cell) is int:
        return cell
    number = Decimal(_digits(field, cell) if isinstance(cell, str) else cell)
    if number.adjusted() > 300 or number != int(number):
        raise ValueError(cell)
    return int(number)


def _boolean(field: Field, cell: Any) -> bool:
    if cell in (True, *field.get("trueValues", _TRUE)):
        return True
    if cell in (False, *field.get("falseValues", _FALSE)):
        return False
    raise ValueError(cell)


def _datetime(field: Field, cell: Any) -> Any:
    """Read by the field's pattern, or as ISO 8601, or in any way that has only one meaning."""
    import pandas

    if "%" in (pattern := field.get("format", "")):
        return datetime.strptime(cell, pattern.removeprefix("fmt:"))
    if not re.search(r"\d{4}", cell):  # pandas would supply the year, or even the whole day.
        raise ValueError(cell)
    if re.match(r"\d{4}", cell):
        return pandas.Timestamp(cell)
    with warnings.catch_warnings(action="ignore"):
        (moment,) = {pandas.to_datetime(cell, dayfirst=first) for first in (True, False)}
    return moment


def _time(field: Field, cell: Any) -> time:
    has_pattern = "%" in field.get("format", "")
    return _datetime(field, cell).timetz() if has_pattern else time.fromisoformat(cell)


_PARSERS: dict[str, Callable[[Field, Any], Any]] = {
    "number": _number,
    "integer": _integer,
    "year": _integer,
    "boolean": _boolean,
    "date": _datetime,
    "datetime": _datetime,
    "time": _time,
}
