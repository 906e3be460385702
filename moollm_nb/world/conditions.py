"""Conditions from world files, which are true, false or unknown. Most real ones are prose.

They are parsed, never run: names, fields, comparisons, arithmetic and a few given functions.
Each part becomes a small function, once, so that a simulation can read it on every tick.
"""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from moollm_nb.world.dialects import values

Truth = bool | None  # None is "unknown".
Lookup = Callable[[str], Any]
Functions = Mapping[str, Callable[..., Any]]
Reader = Callable[[Lookup, Functions], Any]  # Gives the value of one part of a condition.

LONGEST = 1000
BRACES = re.compile(r"(?<![{$])\{ *([\w(-][^{}\n]{0,200})\}")  # A value in text.
_WORDS = {"always": True, "never": False, "true": True, "false": False, "null": None}
_QUOTED = re.compile(r"""("[^"]*"|'[^']*')""")
_OPERAND = r"""("[^"]*"|'[^']*'|[\w.-]++)"""
_CONTAINS = re.compile(rf"{_OPERAND} +contains +{_OPERAND}|{_OPERAND}")
_NUMBERED = re.compile(r"(?<=\w\()(?<!not\()[A-Za-z][\w-]*(?=[,)])|(?<=, )[A-Za-z][\w-]*(?=\))")
_SPELLINGS = (
    (re.compile(r"\b(AND|OR|NOT)\b"), lambda found: found[0].lower()),
    (re.compile(r"(?<=[A-Za-z])-(?=[A-Za-z])"), "_"),  # brass-key is a name, not a subtraction.
    (_NUMBERED, lambda found: found[0].replace("-", "_")),  # So is the tea-2 of has(tea-2).
    (re.compile(r"&&"), " and "),
    (re.compile(r"\|\|"), " or "),
)


class Unknown(Exception):
    """The condition speaks of something that the world does not model."""


class Described(str):
    """A name that also has fields, so that both `room == "hall"` and `room.lighting` work."""

    fields: Mapping[str, Any]

    def __new__(cls, name: str, fields: Mapping[str, Any]) -> "Described":
        described = super().__new__(cls, name)
        described.fields = fields
        return described


class TakesExpressions(partial[Any]):
    """A function whose arguments come unread, so that it can read them for each of a group."""


def truth(condition: str, lookup: Lookup, functions: Functions) -> Truth:
    """`lookup` gives the value of a name, or raises Unknown."""
    tree = parse(condition)
    return None if tree is None else truth_of(tree, lookup, functions)


def value_of(tree: ast.expr, lookup: Lookup, functions: Functions) -> Any:
    """The value of one part of a condition. Raises Unknown."""
    try:
        return _reader(tree)(lookup, functions)
    except Exception as error:  # Whatever goes wrong in a stranger's condition, it is unknown.
        raise Unknown(str(error)) from error


@lru_cache(maxsize=2048)
def parse(condition: str) -> ast.expr | None:
    """None for prose."""
    if len(condition) > LONGEST:
        return None
    turned = _CONTAINS.sub(lambda found: found[3] or f"{found[2]} in {found[1]}", condition)
    parts = _QUOTED.split(turned.strip())
    for pattern, replacement in _SPELLINGS:
        parts[::2] = [pattern.sub(replacement, part) for part in parts[::2]]
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("".join(parts), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=2048)
def is_constant(tree: ast.expr) -> bool:
    """Say whether an expression has no name in it but such words as `true` and `never`."""
    return all(each.id.lower() in _WORDS for each in ast.walk(tree) if isinstance(each, ast.Name))


def fields_of(value: Any) -> Mapping[str, Any]:
    """Return what may follow a value and a dot."""
    fields = value.fields if isinstance(value, Described) else value
    return fields if isinstance(fields, (dict, Mapping)) else {}


def in_braces(written: Any) -> str:
    """Return the expression of a value that is all in braces, such as `"{player.gold}"`.

    Without quotes, YAML has read the braces as a map of one key with no value.
    """
    if isinstance(written, dict) and list(written.values()) == [None]:
        written = f"{{{next(iter(written))}}}"
    found = BRACES.fullmatch(written.strip()) if isinstance(written, str) else None
    return found[1] if found else ""


def field_of(fields: Mapping[str, Any], name: str) -> Any:
    """A field by name, whether it is written with `-` or `_`."""
    if name in fields:
        return fields[name]
    if (key := name.replace("_", "-")) in fields:
        return fields[key]
    raise Unknown(name)


def truth_of(node: ast.expr, lookup: Lookup, functions: Functions) -> Truth:
    """Kleene's logic: one false part settles an `and`, and one true part an `or`."""
    if isinstance(node, ast.BoolOp):
        settles = isinstance(node.op, ast.Or)
        parts = [truth_of(part, lookup, functions) for part in node.values]
        return settles if settles in parts else None if None in parts else not settles
    negations = 0
    while isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        node, negations = node.operand, negations + 1
    if negations:
        inner = truth_of(node, lookup, functions)
        return None if inner is None else inner != bool(negations % 2)
    try:
        value = value_of(node, lookup, functions)
    except Unknown:
        return None
    return value if isinstance(value, bool) else values.yes(value, otherwise=bool(value))


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, bool) or isinstance(other, bool):
        return (
            len({values.yes(each, doubt) for each in (one, other) for doubt in (True, False)}) == 1
        )
    if isinstance(one, str) and isinstance(other, str):
        return values.fold(one.rstrip("/")) == values.fold(other.rstrip("/"))
    return bool(one == other)


def _among(one: Any, many: Any) -> bool:
    if isinstance(many, str):
        return values.fold(one) in values.fold(many)
    return any(_same(one, each) for each in many)


def _on_numbers(operation: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    return lambda one, other: operation(float(one), float(other))


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Eq: _same,
    ast.NotEq: lambda one, other: not _same(one, other),
    ast.In: _among,
    ast.NotIn: lambda one, many: not _among(one, many),
    ast.Lt: _on_numbers(operator.lt),
    ast.LtE: _on_numbers(operator.le),
    ast.Gt: _on_numbers(operator.gt),
    ast.GtE: _on_numbers(operator.ge),
    ast.Add: _on_numbers(operator.add),
    ast.Sub: _on_numbers(operator.sub),
    ast.Mult: _on_numbers(operator.mul),
    ast.Div: _on_numbers(operator.truediv),
    ast.Mod: _on_numbers(operator.mod),
    ast.USub: operator.neg,
    ast.Not: operator.not_,
}
ON_VALUES: Mapping[str, Callable[..., Any]] = {  # Other functions take names, not values.
    "len": len,
    "min": lambda *numbers: min(map(float, numbers)),
    "max": lambda *numbers: max(map(float, numbers)),
}


@lru_cache(maxsize=8192)
def _reader(node: ast.expr) -> Reader:
    """Turn a part of a condition into a function. A dot reads a YAML field, never an attribute."""
    match node:
        case ast.Constant(value):
            return lambda *_: value
        case ast.Name(name) if name.lower() in _WORDS:
            return lambda *_: _WORDS[name.lower()]
        case ast.Name(name):
            return lambda lookup, _: lookup(name)
        case ast.Attribute(owner, name):
            return _applying(partial(_field, name), owner)
        case ast.Subscript(container, key):
            return _applying(operator.getitem, container, key)
        case ast.List(items):
            return _applying(lambda *found: list(found), *items)
        case ast.Tuple(items):
            return _applying(lambda *found: found, *items)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _applying(_OPERATORS[type(op)], operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            apply, one, other = _OPERATORS[type(op)], _reader(left), _reader(right)
            return lambda *scope: apply(one(*scope), other(*scope))
        case ast.BoolOp(op, parts):
            return partial(_and_or, isinstance(op, ast.Or), [*map(_reader, parts)])
        case ast.Compare():
            return _comparison(node)
        case ast.Call(ast.Name(name), arguments, []) if name in ON_VALUES:
            return _applying(ON_VALUES[name], *arguments)
        case ast.Call(ast.Name(name), arguments, []):
            return partial(_call, name, arguments)
    return _not_modelled


def _not_modelled(*_: object) -> Any:
    raise Unknown("conditions have no such thing")


def _applying(function: Callable[..., Any], *nodes: ast.expr) -> Reader:
    """Return a reader that calls a function with the values of some parts."""
    match readers := [*map(_reader, nodes)]:
        case [only]:
            return lambda lookup, functions: function(only(lookup, functions))
    return lambda lookup, functions: function(*[each(lookup, functions) for each in readers])


def _field(name: str, owner: Any) -> Any:
    if name == "length" and isinstance(owner, list):
        return len(owner)
    return field_of(fields_of(owner), name)


def _and_or(settles: bool, parts: list[Reader], lookup: Lookup, functions: Functions) -> Any:
    """Read an `and` or an `or` that is inside a sum or a comparison, as Python would."""
    for part in parts:
        if bool(value := part(lookup, functions)) == settles:
            break
    return value


def _call(name: str, arguments: list[ast.expr], lookup: Lookup, functions: Functions) -> Any:
    """Functions take names, so `has(oil)` means the word even where `oil` is a number."""
    if isinstance(function := functions[name], TakesExpressions):
        return function(*arguments)
    found = ((each, _word(each, lookup, functions)) for each in arguments)
    return function(
        *(e.id if isinstance(e, ast.Name) and not isinstance(v, str) else v for e, v in found)
    )


def _comparison(node: ast.Compare) -> Reader:
    is_membership = isinstance(node.ops[0], ast.In | ast.NotIn)
    first = partial(_word, node.left) if is_membership else _reader(node.left)
    links: list[tuple[Callable[..., Any], Callable[..., Any]]] = [
        (_OPERATORS.get(type(op), _not_modelled), _right_side(op, part))
        for op, part in zip(node.ops, node.comparators, strict=True)
    ]

    def compare(lookup: Lookup, functions: Functions) -> bool:
        left = first(lookup, functions)
        for holds, right_side in links:
            if not holds(left, left := right_side(left, lookup, functions)):
                return False
        return True

    return compare


def _right_side(op: ast.cmpop, node: ast.expr) -> Callable[[Any, Lookup, Functions], Any]:
    """Return how to read the right of a comparison. Beside text, its names may be just words."""
    read = _reader(node)
    items = node.elts if isinstance(node, ast.List | ast.Tuple) else None
    may_be_a_word = isinstance(op, ast.Eq | ast.NotEq) and isinstance(node, ast.Name)

    def beside(left: Any, lookup: Lookup, functions: Functions) -> Any:
        if items is not None and isinstance(left, str):
            return [_word(each, lookup, functions) for each in items]
        if may_be_a_word and isinstance(left, bool):
            with suppress(Unknown):
                return read(lookup, functions)
        if may_be_a_word and isinstance(left, str | bool):
            return _word(node, lookup, functions)
        return read(lookup, functions)

    return beside


def _word(node: ast.expr, lookup: Lookup, functions: Functions) -> Any:
    """In `state == off` and `has(lamp)`, a bare name is just that word."""
    if not isinstance(node, ast.Name) or node.id.lower() in _WORDS:
        return _reader(node)(lookup, functions)
    try:
        value = lookup(node.id)
    except Unknown:
        return node.id
    return node.id if isinstance(value, bool) else value
