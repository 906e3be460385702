from pathlib import PurePosixPath

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.emit import to_yaml


def test_a_file_looks_as_a_person_would_write_it():
    room = {
        "name": "Café 🕯",
        "description": "Small.\nWarm.\n",
        "position": {"x": 1, "y": 2},
        "state": "off",
        "objects": ["lamp.yml", {"name": "cup", "tags": ["china"]}],
        "exits": {},
    }
    assert (
        to_yaml({"room": room}, "A café.\n\nMind the step.")
        == """\
# A café.
#
# Mind the step.
room:
  name: Café 🕯
  description: |
    Small.
    Warm.
  position: {x: 1, y: 2}
  state: "off"
  objects:
    - lamp.yml
    - name: cup
      tags:
        - china
  exits: {}
"""
    )


def test_a_long_sentence_is_folded():
    data = {"description": "The cave goes on. " * 12 + "It ends."}
    written = to_yaml(data)
    assert max(map(len, written.splitlines())) <= 88
    assert yaml.safe_load(written) == data


def test_other_python_values_become_lists_and_text():
    written = to_yaml({1: ("a", PurePosixPath("b/c"), float("inf"))})
    assert yaml.safe_load(written) == {"1": ["a", "b/c", "inf"]}


def assert_reads_back(data, comment=""):
    written = to_yaml(data, comment)
    document = parse(written.encode())
    assert repr(document.data) == repr(yaml.safe_load(written)) == repr(data)
    assert document.problems == ()


@pytest.mark.parametrize(
    "text", ["no", "12:30", "007", "2024-01-02", "<<", "=", "~", "", "-.5", "---", "{{x}}", "\xa0a"]
)
def test_text_that_looks_like_something_else_is_quoted(text):
    assert_reads_back({text: [text]})


texts = st.text() | st.text("ab1.:-#'\"|>[], \n\t\xa0\u2028\x85")
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
data = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner) | st.dictionaries(texts, inner),
    max_leaves=10,
)


@settings(max_examples=200)
@given(data, texts)
def test_any_data_reads_back_the_same_by_both_readers(data, comment):
    assert_reads_back(data, comment)
