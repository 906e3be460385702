"""Tables are valid JSON, keep every digit, and load from other programs' Table Schema files."""

import datetime
import json
from math import inf, nan

import pandas
import pytest
from pandas import DataFrame, Series, Timestamp

from moollm_nb import CommandError
from moollm_nb.features.pipelines import payloads

BIG = 2**53 + 1
FRAMES = {
    "infinity": DataFrame({"x": [inf, -inf, nan], "word": ["INF", "", "NaN"]}, [1.5, inf, 0]),
    "nullable infinity": DataFrame({"x": Series([inf, None], dtype="Float64")}),
    "nullable integers": DataFrame({"n": Series([BIG, None], dtype="Int64")}),
    "unsigned": DataFrame({"n": Series([2**64 - 1, None], dtype="UInt64"), "m": [2**64 - 1, 0]}),
    "objects": DataFrame({"n": Series([BIG, None], dtype=object)}),
    "nullable truths": DataFrame({"b": Series([True, None], dtype="boolean")}),
    "sparse": DataFrame({"n": Series([0, BIG], dtype="Sparse[int]")}),
    "labels": DataFrame([[1, 2, 3]], columns=[1.0, inf, nan]),
    "categories": DataFrame({"c": pandas.Categorical(["b", None], ["b", "a"], ordered=True)}),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_table_is_valid_json_and_comes_back_the_same(kind):
    suffix, content = payloads.encode(FRAMES[kind])
    json.loads(content, parse_constant=pytest.fail)
    back = payloads.decode(f"x{suffix}", content)
    pandas.testing.assert_frame_equal(back, FRAMES[kind], check_exact=True)


def test_infinity_that_would_be_lost_is_refused():
    with pytest.raises(CommandError, match="holds infinity"):
        payloads.encode(DataFrame({"x": ["a", inf]}))


def table(fields, data, **schema):
    written = {"schema": {"fields": fields, **schema}, "data": data}
    return payloads.decode("x.table.json", json.dumps(written).encode())


def column(field, cells):
    return table([{"name": "x", **field}], [{"x": each} for each in cells])["x"]


@pytest.mark.parametrize(
    ("field", "cells", "meant"),
    [
        ({}, [BIG, None, "007"], [BIG, None, "007"]),
        ({"type": "integer"}, [BIG, None, "", "12"], [BIG, None, None, 12]),
        ({"type": "integer", "missingValues": ["-"]}, ["-", 1], [None, 1]),
        ({"type": "number"}, ["INF", "-inf", "NaN", inf], [inf, -inf, None, inf]),
        ({"type": "number", "decimalChar": ",", "groupChar": "."}, ["1.234,5"], [1234.5]),
        ({"type": "number", "bareNumber": False}, ["€95", "-5 %", "INF"], [95, -5, inf]),
        ({"type": "boolean"}, ["false", True, None], [False, True, None]),
        ({"type": "boolean", "trueValues": ["ja"]}, ["ja"], [True]),
        ({"type": "date"}, ["2024-02-01", None], [Timestamp(2024, 2, 1), None]),
        ({"type": "date", "format": "%d/%m/%Y"}, ["01/02/2024"], [Timestamp(2024, 2, 1)]),
        ({"type": "date", "format": "any"}, ["1 Feb 2024"], [Timestamp(2024, 2, 1)]),
        ({"type": "datetime"}, ["2024-02-01T10:00:00Z"], [Timestamp("2024-02-01 10:00Z")]),
        ({"type": "time"}, ["10:30:00"], [datetime.time(10, 30)]),
        ({"type": "year"}, [2024, "1999"], [2024, 1999]),
        ({"type": "object"}, [{"a": 1}], [{"a": 1}]),
    ],
)
def test_a_field_is_read_by_its_type(field, cells, meant):
    read = column(field, cells)
    assert [None if gap else each for each, gap in zip(read, read.isna(), strict=True)] == meant


@pytest.mark.parametrize(
    ("kind", "cell"), [("date", "01/02/2024"), ("integer", 1.5), ("number", "1,5"), ("boolean", 2)]
)
def test_a_cell_that_does_not_fit_is_named(kind, cell):
    with pytest.raises(CommandError, match=f'row 2 has "?{cell}"? for "x"'):
        column({"type": kind}, [None, cell])


def test_rows_may_be_lists_under_a_header():
    fields = [{"name": "id", "type": "integer"}, {"name": "word"}]
    read = table(fields, [["id", "word"], [7, "a"]], primaryKey="id")
    assert read.to_dict() == {"word": {7: "a"}}
    with pytest.raises(CommandError, match='field "word", but rows have "Word"'):
        table(fields, [{"id": 7, "Word": "a"}])
