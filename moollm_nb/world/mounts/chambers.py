"""The classes and functions of a Python file, and which call which. It is parsed, never run."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import decode_source

from moollm_nb.storage.encodings import decode
from moollm_nb.storage.yaml.documents import Problem
from moollm_nb.storage.yaml.loading import MAX_FILE_BYTES

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Address = tuple[str, ...]  # The names from the module inwards. The module's own is empty.


@dataclass
class Chamber:
    """A module, a class or a function."""

    address: Address
    kind: str
    first_line: int
    last_line: int
    docstring: str
    inner: dict[str, "Chamber"] = field(default_factory=dict)
    calls: list[Address] = field(default_factory=list)
    parameters: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Module:
    lines: list[str]
    top: Chamber
    problems: tuple[Problem, ...] = ()

    def at(self, address: Address) -> Chamber | None:
        chamber: Chamber | None = self.top
        for name in address:
            chamber = chamber.inner.get(name) if chamber else None
        return chamber

    def around(self, line: int) -> Chamber:
        """The innermost chamber that a line is in."""
        chamber = self.top
        while inner := [e for e in chamber.inner.values() if e.first_line <= line <= e.last_line]:
            chamber = inner[0]
        return chamber


@lru_cache(maxsize=64)
def read_module(raw: bytes) -> Module:
    if len(raw) > MAX_FILE_BYTES:
        too_big = Problem(
            "broken", 1, f"the file is past the size limit of {MAX_FILE_BYTES:,} bytes"
        )
        return Module([""], Chamber((), "module", 1, 1, ""), (too_big,))
    try:
        source = decode_source(raw)
    except (SyntaxError, UnicodeError, LookupError):
        source = decode(raw)
    lines = source.removesuffix("\n").split("\n")
    top = Chamber((), "module", 1, len(lines), "")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except SyntaxError as error:
        return Module(lines, top, (Problem("broken", error.lineno or 1, error.msg),))
    except (ValueError, RecursionError, MemoryError) as error:
        return Module(lines, top, (Problem("broken", 1, str(error)),))
    top.docstring = ast.get_docstring(tree) or ""
    for called, scopes in list(_define(tree, [top])):
        if (callee := _callee(called, scopes)) and callee.address not in scopes[0].calls:
            scopes[0].calls.append(callee.address)
    return Module(lines, top)


def _define(node: ast.AST, scopes: list[Chamber]) -> Iterator[tuple[ast.expr, list[Chamber]]]:
    """Fill in the first of the scopes, which run outwards, and give each call with its scopes."""
    for each in _own_nodes(node):
        if isinstance(each, Definition):
            yield from _define(each, [_add(scopes[0], each), *scopes])
        elif isinstance(each, ast.Call):
            yield each.func, scopes


def _add(chamber: Chamber, node: Definition) -> Chamber:
    """A name that is defined again, as a property's setter is, gets a number."""
    again = sum(name.partition("-")[0] == node.name for name in chamber.inner)
    name = f"{node.name}-{again + 1}" if again else node.name
    kind = "class" if isinstance(node, ast.ClassDef) else "function"
    first = min(each.lineno for each in (node, *node.decorator_list))
    inner = Chamber(
        (*chamber.address, name),
        kind,
        first,
        node.end_lineno or first,
        ast.get_docstring(node) or "",
    )
    if not isinstance(node, ast.ClassDef):
        given = ast.iter_child_nodes(node.args)
        inner.parameters = {each.arg for each in given if isinstance(each, ast.arg)}
    chamber.inner[name] = inner
    return inner


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """What is in a scope, in source order, without going into the definitions in it."""
    waiting = list(ast.iter_child_nodes(node))[::-1]
    while waiting:
        yield (each := waiting.pop())
        if not isinstance(each, Definition):
            waiting += list(ast.iter_child_nodes(each))[::-1]


def _callee(called: ast.expr, scopes: list[Chamber]) -> Chamber | None:
    match called:
        case ast.Name(name):
            visible = [scopes[0], *(each for each in scopes[1:] if each.kind != "class")]
            binding = (each for each in visible if name in each.inner or name in each.parameters)
            return next((each.inner.get(name) for each in binding), None)
        case ast.Attribute(ast.Name("self" | "cls"), method):
            owner = next((each for each in scopes if each.kind == "class"), None)
            return owner.inner.get(method) if owner else None
        case ast.Attribute(ast.Name() as name, method):
            owner = _callee(name, scopes)
            return owner.inner.get(method) if owner and owner.kind == "class" else None
    return None
