"""Edits that are held as data must leave the bytes that they would have left one by one."""

import random

import pytest

from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml import documents, drafts, splice
from moollm_nb.storage.yaml.emit import Word

VALUES = [
    *(0, 1, 1.0, -0.0, 0.0, 2.5, 1e-7, 1e22, 10**400, float("inf"), True, False, None),
    *("", "hall/", "a b", "it's", 'a "b"', "5", "true", "off", "a: b", "#", "[", "x, y", "é", "ł"),
    *("two\nlines", "long " * 30, " ", "\ud800", "<<", Word("on"), Word("true"), [1, 2], {"a": 1}),
]
TEXTS = [
    "a: 1  # one\nb: 'x'\nc: \"y\"\nd: {e: 0.50, f: [g, 'h', 3]}\ni:\n  - 1\n  - j: k\n",
    '{"a":"x","b": 2, "c":[1,2]}',
    "a: 1\na: 2\nb:\nc: |\n  text\nd: two\n  lines\n5: five\ne: 'q'#tight\n",
    "a: &one 1\nb: *one\nc: !!str 3\n",
    'a: "open" late\nb: 1\n',
    "a: 1\n---\nb: 2\n",
    "- 1\n- [2, x: y]\n- last",
]


def scalars_in(data, keys=()):
    if isinstance(data, dict | list):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data):
            yield from scalars_in(part, (*keys, key))
    else:
        yield keys


def outcome(edit, *arguments):
    try:
        return edit(*arguments)
    except StorageError:
        return None


def check_edits(raw, chance, times):
    """Returns how many of the edits were held as data."""
    held, drafted = raw, 0
    every = list(scalars_in(documents.parse(raw).data))
    for _ in range(times):
        keys, value = chance.choice(every), chance.choice(VALUES)
        expected = outcome(splice.set_value, raw, keys, value)
        result = outcome(drafts.with_value, drafts.as_document(held), keys, value)
        assert (result is None) == (expected is None), (raw, keys, value)
        if result is not None:
            assert repr(drafts.as_document(result).data) == repr(documents.parse(expected).data)
            assert drafts.as_document(result).raw == expected, (raw, keys, value)
            raw, held, drafted = expected, result, drafted + isinstance(result, drafts.Draft)
    return drafted


@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_drafts_give_the_bytes_of_one_edit_after_another(saved):
    chance = random.Random(saved)
    files = [
        (f"# é\n{text}").replace("\n", end).encode(saved)
        for text in TEXTS
        for end in ("\n", "\r\n")
    ]
    assert sum(check_edits(raw, chance, 6) for raw in files * 12) > 200


def test_drafts_of_real_files(real_worlds):
    chance = random.Random(0)
    files = [each.read_bytes() for each in sorted((real_worlds / "adventure-3").rglob("*.yml"))]
    assert sum(check_edits(raw, chance, 3) for raw in files if len(raw) < 6000) > 40


def test_a_file_is_spliced_once_however_many_ticks_change_it(house_with, monkeypatch):
    needy = "character: {location: hall/, needs: {hunger: 9, fun: 9}, decay: 0.125}"
    me, spliced, apply = house_with({"people/bob.yml": needy}), [], drafts.encodings.apply
    monkeypatch.setattr(drafts.encodings, "apply", lambda *a: spliced.append(a) or apply(*a))
    me.do("tick 40")
    assert len(spliced) == 1
    assert "{hunger: 4, fun: 4}" in (me.world.root / "people/bob.yml").read_text()
