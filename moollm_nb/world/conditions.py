"""Conditions from world files, which are true, false or unknown. Most real ones are prose.

They are parsed, never run: names, fields, comparisons, arithmetic and a few given functions.
"""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from simpleeval import EvalWithCompoundTypes

from moollm_nb.world.dialects import values

Truth = bool | None  # None is "unknown".
Lookup = Callable[[str], Any]
Functions = Mapping[str, Callable[..., Any]]

LONGEST = 1000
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


def truth(condition: str, lookup: Lookup, functions: Functions) -> Truth:
    """`lookup` gives the value of a name, or raises Unknown."""
    tree = parse(condition)
    return None if tree is None else _truth(tree, _Evaluator(lookup, functions))


def value_of(tree: ast.expr, lookup: Lookup, functions: Functions) -> Any:
    """The value of one part of a condition. Raises Unknown."""
    return _Evaluator(lookup, functions).value(tree)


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


def is_constant(tree: ast.expr) -> bool:
    """Say whether an expression has no name in it but such words as `true` and `never`."""
    return all(each.id.lower() in _WORDS for each in ast.walk(tree) if isinstance(each, ast.Name))


def fields_of(value: Any) -> Mapping[str, Any]:
    """Return what may follow a value and a dot."""
    fields = value.fields if isinstance(value, Described) else value
    return fields if isinstance(fields, Mapping) else {}


def field_of(fields: Mapping[str, Any], name: str) -> Any:
    """A field by name, whether it is written with `-` or `_`."""
    for key in (name, name.replace("_", "-")):
        if key in fields:
            return fields[key]
    raise Unknown(name)


def _truth(node: ast.expr, evaluator: "_Evaluator") -> Truth:
    """Kleene's logic: one false part settles an `and`, and one true part an `or`."""
    if isinstance(node, ast.BoolOp):
        settles = isinstance(node.op, ast.Or)
        parts = [_truth(part, evaluator) for part in node.values]
        return settles if settles in parts else None if None in parts else not settles
    negations = 0
    while isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        node, negations = node.operand, negations + 1
    if negations:
        inner = _truth(node, evaluator)
        return None if inner is None else inner != bool(negations % 2)
    try:
        value = evaluator.value(node)
    except Unknown:
        return None
    return values.yes(value, otherwise=bool(value))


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
_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.Tuple),
    *(ast.UnaryOp, ast.BinOp, ast.BoolOp, ast.Compare),
)


class _Evaluator(EvalWithCompoundTypes):  # type: ignore[misc]
    """simpleeval, cut down so that a dot reads a YAML field and never a Python attribute."""

    def __init__(self, lookup: Lookup, functions: Functions) -> None:
        super().__init__(operators=dict(_OPERATORS), names={})
        self.functions = {"len": len, **functions}
        self.nodes: dict[type, Any] = {kind: self.nodes[kind] for kind in _ALLOWED}
        self.nodes |= {ast.Name: self._name, ast.Attribute: self._field, ast.Call: self._call}
        self.nodes[ast.Compare] = self._compare
        self._lookup = lookup

    def value(self, node: ast.expr) -> Any:
        try:
            return self._eval(node)
        except Exception as error:  # Whatever goes wrong in a stranger's condition, it is unknown.
            raise Unknown(str(error)) from error

    def _name(self, node: ast.Name) -> Any:
        word = node.id.lower()
        return _WORDS[word] if word in _WORDS else self._lookup(node.id)

    def _field(self, node: ast.Attribute) -> Any:
        owner = self._eval(node.value)
        if node.attr == "length" and isinstance(owner, list):
            return len(owner)
        return field_of(fields_of(owner), node.attr)

    def _call(self, node: ast.Call) -> Any:
        if not isinstance(node.func, ast.Name) or node.keywords:
            raise Unknown("call")
        read = self._eval if node.func.id == "len" else self._argument
        return self.functions[node.func.id](*map(read, node.args))

    def _compare(self, node: ast.Compare) -> bool:
        is_membership = isinstance(node.ops[0], ast.In | ast.NotIn)
        left = self._word(node.left) if is_membership else self._eval(node.left)
        for op, part in zip(node.ops, node.comparators, strict=True):
            right = self._compared_with(left, op, part)
            if not self.operators[type(op)](left, right):
                return False
            left = right
        return True

    def _compared_with(self, left: Any, op: ast.cmpop, node: ast.expr) -> Any:
        if isinstance(left, str) and isinstance(node, ast.List | ast.Tuple):
            return [self._word(each) for each in node.elts]
        if not (isinstance(op, ast.Eq | ast.NotEq) and isinstance(left, str | bool)):
            return self._eval(node)
        if isinstance(left, bool):
            with suppress(Unknown):
                return self._eval(node)
        return self._word(node)

    def _argument(self, node: ast.expr) -> Any:
        """Functions take names, so `has(oil)` means the word even where `oil` is a number."""
        value = self._word(node)
        return node.id if isinstance(node, ast.Name) and not isinstance(value, str) else value

    def _word(self, node: ast.expr) -> Any:
        """In `state == off` and `has(lamp)`, a bare name is just that word."""
        if not isinstance(node, ast.Name):
            return self._eval(node)
        try:
            value = self._name(node)
        except Unknown:
            return node.id
        return node.id if isinstance(value, bool) and node.id.lower() not in _WORDS else value
