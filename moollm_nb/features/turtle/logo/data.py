"""Logo's words, lists and arrays. Most of what works on a list works on a word's letters too."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from moollm_nb.features.turtle.logo import reading
from moollm_nb.features.turtle.logo.machine import GENSYM, Machine
from moollm_nb.features.turtle.logo.values import (
    Array,
    LogoError,
    Value,
    as_list,
    as_number,
    as_text,
    as_word,
    check_depth,
    check_length,
    needs,
    number_in,
    table,
)


def items_of(value: Value) -> Sequence[Any]:
    """Return the items of a list or an array, or the letters of a word."""
    if isinstance(value, tuple | str):
        return value
    return value.items if isinstance(value, Array) else as_text(value)


def like(machine: Machine, model: Value, items: Iterable[Value]) -> Any:
    """Put items together as a list, or as a word if the model is one."""
    if isinstance(model, tuple | Array):
        return machine.made(tuple(items))
    return _word(machine, *[as_word(each, "word") for each in items])


def sentence(machine: Machine, *parts: Value) -> Any:
    lists = [part if isinstance(part, tuple) else (part,) for part in parts]
    check_length(sum(map(len, lists)))
    return machine.made(tuple(item for each in lists for item in each))


def index_in(machine: Machine, wanted: Value, within: Value) -> int | None:
    for at, each in enumerate(items_of(within)):
        machine.spend(at % 2)
        if machine.are_equal(wanted, each):
            return at
    return None


def _word(machine: Machine, *parts: str) -> Any:
    check_length(sum(map(len, parts)))
    return machine.made("".join(parts))


def _some(owner: str, value: Value) -> Sequence[Any]:
    if not (items := items_of(value)):
        raise needs(owner, "a word or a list with something in it", value)
    return items


def _part(owner: str, which: slice, machine: Machine, value: Value) -> Any:
    part = _some(owner, value)[which]
    return machine.made(tuple(part) if isinstance(part, list) else part)


def _index(owner: str, number: float, within: Value) -> int:
    origin, count = within.origin if isinstance(within, Array) else 1, len(_some(owner, within))
    if not (number.is_integer() and origin <= number < origin + count):
        raise needs(owner, f"a whole number from {origin} to {origin + count - 1}", number)
    return int(number) - origin


def _item(_: Machine, number: float, within: Value) -> Any:
    return items_of(within)[_index("item", number, within)]


def _put(machine: Machine, item: Value, into: Value, in_front: bool = True) -> Any:
    if isinstance(into, tuple):
        return machine.made((item, *into) if in_front else (*into, item))
    letter, word = as_word(item, "word"), as_word(into, "word")
    return machine.made(letter + word if in_front else word + letter)


def _member(machine: Machine, wanted: Value, within: Value) -> Any:
    at = index_in(machine, wanted, within)
    return like(machine, within, () if at is None else items_of(within)[at:])


def _remove(machine: Machine, unwanted: Value, within: Value) -> Any:
    machine.spend(len(items := items_of(within)) // 2)
    return like(machine, within, [e for e in items if not machine.are_equal(e, unwanted)])


def _without_duplicates(machine: Machine, within: Value) -> Any:
    kept: tuple[Value, ...] = ()
    for each in reversed(items_of(within)):
        machine.spend(1)
        kept = (each, *kept) if index_in(machine, each, kept) is None else kept
    return like(machine, within, kept)


def _array(machine: Machine, sizes: Sequence[Value], origin: float = 1) -> Value:
    if not sizes:
        return ()
    check_depth(len(sizes))
    if (size := as_number(sizes[0], "array")) < 0:
        raise needs("array", "a size from 0 up", size)
    check_length(size)
    machine.spend(1 + int(size))
    return Array([_array(machine, sizes[1:], origin) for _ in range(int(size))], int(origin))


def _deep_item(machine: Machine, numbers: Sequence[Value], within: Value) -> Value:
    machine.spend(len(numbers))
    for each in numbers:
        within = _item(machine, as_number(each, "mditem"), within)
    return within


def _set_item(machine: Machine, numbers: Sequence[Value], array: Value, value: Value) -> None:
    array = _deep_item(machine, numbers[:-1], array)
    if not isinstance(array, Array):
        raise needs("setitem", "an array", array)
    last = as_number(_some("setitem", tuple(numbers))[-1], "setitem")
    array.items[_index("setitem", last, array)] = value


def _push(machine: Machine, name: str, item: Value, in_front: bool = True) -> None:
    stack = as_list(machine.value_of(name.lower()), "push" if in_front else "queue")
    machine.variables[name.lower()] = _put(machine, item, stack, in_front)


def _pop(machine: Machine, name: str) -> Any:
    stack = machine.value_of(name.lower())
    machine.variables[name.lower()] = _part("pop", slice(1, None), machine, stack)
    return items_of(stack)[0]


def _char(_: Machine, code: float) -> str:
    if not (0 <= code < 0xD800 or 0xE000 <= code < 0x110000):
        raise LogoError(f"No character has the code {as_text(code)}.")
    return chr(int(code))


def _first(_: Machine, value: Value) -> Any:
    return _some("first", value)[0]


def _of_each(
    take: Callable[[Machine, Value], Any], machine: Machine, lists: Sequence[Value]
) -> Any:
    machine.spend(len(lists))
    return tuple(take(machine, each) for each in lists)


def _gensym(machine: Machine) -> str:
    number = machine.variables[GENSYM] = as_number(machine.variables.get(GENSYM, 0.0), "gensym") + 1
    return f"G{number:.0f}"


def _parse(machine: Machine, text: str) -> Any:
    machine.spend(len(text))
    return reading.tokens_in(f"[{text}\n]")[0].value


_but_first = partial(_part, "butfirst", slice(1, None))

COMMANDS = table(
    ("setitem", lambda machine, at, array, value: _set_item(machine, [at], array, value), "naa"),
    ("mdsetitem", _set_item, "laa"),
    ("push", _push, "wa"),
    ("queue", partial(_push, in_front=False), "wa"),
)
REPORTERS = table(
    ("word", _word, "ww*"),
    ("list", lambda _, *items: items, "aa*"),
    ("sentence se", sentence, "aa*"),
    ("fput combine", _put, "aa"),
    ("lput", partial(_put, in_front=False), "aa"),
    ("reverse", lambda machine, value: like(machine, value, items_of(value)[::-1]), "a"),
    ("first", _first, "a"),
    ("last", lambda _, value: _some("last", value)[-1], "a"),
    ("butfirst bf", _but_first, "a"),
    ("butlast bl", partial(_part, "butlast", slice(-1)), "a"),
    ("firsts", partial(_of_each, _first), "l"),
    ("butfirsts bfs", partial(_of_each, _but_first), "l"),
    ("item", _item, "na"),
    ("pick", lambda machine, value: machine.roll().choice(_some("pick", value)), "a"),
    ("count", lambda _, value: float(len(items_of(value))), "a"),
    ("member", _member, "aa"),
    ("remove", _remove, "aa"),
    ("remdup", _without_duplicates, "a"),
    ("pop dequeue", _pop, "w"),
    ("quoted", lambda machine, e: e if isinstance(e, tuple) else _put(machine, '"', e), "a"),
    ("gensym", _gensym, ""),
    ("parse", _parse, "w"),
    ("uppercase", lambda machine, word: machine.made(word.upper()), "w"),
    ("lowercase", lambda machine, word: machine.made(word.lower()), "w"),
    ("ascii", lambda _, word: float(ord(_some("ascii", word)[0])), "w"),
    ("char", _char, "n"),
    ("array", lambda machine, size, origin=1: _array(machine, [size], origin), "n|n"),
    ("mdarray", _array, "l|n"),
    ("mditem", _deep_item, "la"),
    ("listtoarray", lambda machine, e, origin=1: Array(machine.made(list(e)), int(origin)), "l|n"),
    ("arraytolist", lambda machine, array: like(machine, (), items_of(array)), "a"),
    ("empty?", lambda _, value: value in ("", ()), "a"),
    ("word?", lambda _, value: not isinstance(value, tuple | Array), "a"),
    ("list?", lambda _, value: isinstance(value, tuple), "a"),
    ("array?", lambda _, value: isinstance(value, Array), "a"),
    ("number?", lambda _, value: number_in(value) is not None, "a"),
    ("member?", lambda machine, e, within: index_in(machine, e, within) is not None, "aa"),
    ("substring?", lambda machine, e, word: e.lower() in machine.made(word.lower()), "ww"),
    (
        "before?",
        lambda machine, e, other: machine.made(e.lower()) < machine.made(other.lower()),
        "ww",
    ),
)
