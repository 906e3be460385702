"""Splicing holds its promises on generated YAML, and on every file of the real worlds."""

import copy
import random
import re
from collections import Counter

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from moollm_nb.storage.encodings import decode
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.storage.yaml.emit import Emitter
from moollm_nb.storage.yaml.splice import append_value, remove_value, set_value

seeded = settings(max_examples=200)

WORDS = [
    "lamp",
    "off",
    "007",
    "a: b",
    "é 🕯",
    "it's",
    '"hi"',
    "- x",
    "#1",
    "",
    "a, b",
    "1\n2\n",
    "1\n2",
]
scalars = st.sampled_from([*WORDS, None, True, 3, -1.5, "word " * 30 + "end"]) | st.text(
    "ab \n#:-'\"\t[é", max_size=6
)
names = st.sampled_from(["a", "b", "name", "on", "two words", "7", "é"])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)


class Author:
    """Writes data in a random mixture of styles, with numbered remarks in every gap."""

    def __init__(self, dice):
        self.dice = dice
        self.remarks = 0
        self.indent = dice.choice(["  ", "    ", "\t"])

    def remark(self):
        self.remarks += 1
        return self.dice.choice(["", "", f"  # remark {self.remarks}: [a, - b"])

    def block(self, data, margin):
        for key, value in data.items() if isinstance(data, dict) else [(None, v) for v in data]:
            if self.dice.random() < 0.2:
                yield margin + self.remark().strip()
            yield from self.entry(key, value, margin)

    def entry(self, key, value, margin):
        sign = margin + ("-" if key is None else f"{Emitter().inline(key)}:")
        if value and isinstance(value, dict | list) and self.dice.random() < 0.7:
            if key is None and self.dice.random() < 0.7:
                text = "\n".join(self.block(value, margin + "  "))
                yield f"{sign} {text[len(margin) + 2 :]}"
                return
            flush = key is not None and isinstance(value, list) and self.dice.random() < 0.3
            yield sign + self.remark()
            yield from self.block(value, margin + ("" if flush else self.indent))
        elif value is None and self.dice.random() < 0.5:
            yield sign + self.remark()
        elif isinstance(value, str) and self.dice.random() < 0.5:
            head, body = Emitter(self.indent).after_key(value)
            yield f"{sign} {head}{self.remark()}"
            yield from (margin + line for line in body)
        else:
            yield f"{sign} {self.flow(value, margin + self.indent)}{self.remark()}"

    def flow(self, value, margin):
        if not isinstance(value, dict | list):
            return Emitter().inline(value, self.dice.choice(["", "'", '"']), in_flow=True)
        if isinstance(value, dict):
            parts = [f"{Emitter().inline(key)}: {self.flow(v, margin)}" for key, v in value.items()]
        else:
            parts = [self.flow(item, margin) for item in value]
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        if not parts or self.dice.random() < 0.6:
            pad = self.dice.choice(["", " "])
            return opening + pad + ", ".join(parts) + pad + closing
        commas = [","] * (len(parts) - 1) + [self.dice.choice(["", ","])]
        lines = [part + comma + self.remark() for part, comma in zip(parts, commas, strict=True)]
        return f"\n{margin}".join([opening + self.remark(), *lines, closing])


@st.composite
def files(draw):
    data = draw(st.dictionaries(names, values, min_size=1, max_size=4))
    dice = random.Random(draw(st.integers(0, 10**6)))
    text = "\n".join(Author(dice).block(data, "")) + "\n"
    if dice.random() < 0.2:
        text = 'motto: "Open late" (not really)\n' + text
        data = {"motto": '"Open late" (not really)'} | data
    if dice.random() < 0.2 and parse(text[:-1].encode()).data == data:
        text = text[:-1]
    text = text.replace("\n", dice.choice(["\n", "\r\n"]))
    return text.encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"])), data, dice


def places(data, keys=()):
    yield keys, data
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*keys, key))


def copy_and_parent(data, keys):
    parent = data = copy.deepcopy(data)
    for key in keys[:-1]:
        parent = parent[key]
    return data, parent


def remarks(raw):
    return Counter(re.findall(r"# remark \d+: \[a, - b", decode(raw)))


@seeded
@given(files())
def test_every_style_reads_as_its_author_meant(file):
    raw, data, _ = file
    assert parse(raw).data == data


@seeded
@given(files(), values)
def test_any_value_can_be_set_anywhere_and_no_comment_is_lost(file, value):
    raw, data, dice = file
    keys, _ = dice.choice(list(places(data))[1:])
    meant, parent = copy_and_parent(data, keys)
    parent[keys[-1]] = value
    edited = set_value(raw, keys, value)
    assert parse(edited).data == meant
    assert remarks(edited) == remarks(raw)


@seeded
@given(files())
def test_anything_can_be_removed_and_no_comment_is_lost(file):
    raw, data, dice = file
    keys, _ = dice.choice(list(places(data))[1:])
    meant, parent = copy_and_parent(data, keys)
    del parent[keys[-1]]
    edited = remove_value(raw, keys)
    assert parse(edited).data == (meant or None)
    assert remarks(edited) == remarks(raw)


@seeded
@given(files(), values)
def test_removing_what_was_added_restores_every_byte(file, value):
    raw, data, dice = file
    keys, old = dice.choice([place for place in places(data) if isinstance(place[1], dict | list)])
    if isinstance(old, dict):
        key, edited = "new", set_value(raw, (*keys, "new"), value)
    else:
        key, edited = len(old), append_value(raw, keys, value)
    assert dict(places(parse(edited).data))[(*keys, key)] == value
    assert remove_value(edited, (*keys, key)) == raw


@seeded
@given(st.lists(st.sampled_from([*"ab:-[]{},#|>'\"?\n\n\t", ": ", "- ", "  ", "&x ", "*x", "---"])))
def test_an_edit_of_any_text_works_or_is_refused_in_one_line(pieces):
    raw = ("a: " + "".join(pieces)).encode()
    for keys, _ in places(parse(raw).data):
        for edit, *value in [(set_value, "new"), (append_value, "new"), (remove_value,)]:
            try:
                assert not parse(edit(raw, keys, *value)).broken
            except StorageError as error:
                assert re.fullmatch(r"line \d+: .+", str(error))


def test_every_real_file_can_be_edited_and_restored(real_worlds):
    dice = random.Random(0)
    paths = sorted(real_worlds.rglob("*.y*ml"))
    assert len(paths) > 500
    for path in paths:
        raw = path.read_bytes()
        if parse(raw).broken:
            with pytest.raises(StorageError, match="not valid YAML"):
                set_value(raw, ("new",), 1)
            continue
        everywhere = list(places(parse(raw).data))
        keys, _ = dice.choice([place for place in everywhere if isinstance(place[1], dict)])
        added = set_value(raw, (*keys, "brand_new"), {"tags": ["a"], "text": "one\ntwo\n"})
        assert remove_value(added, (*keys, "brand_new")) == raw, path
        keys, _ = dice.choice(everywhere[1:])
        edited = set_value(raw, keys, "changed")
        assert dict(places(parse(edited).data))[keys] == "changed", path
        if not parse(raw).problems:
            yaml.compose(edited, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
