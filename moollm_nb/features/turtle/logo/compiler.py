"""Logo words become closures over the machine. Compiling finds most mistakes before any move."""

import operator
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from moollm_nb.extend import CommandError
from moollm_nb.features.turtle.logo import graphics
from moollm_nb.features.turtle.logo.machine import (
    COMMANDS,
    DEEPEST_CALL,
    REPORTERS,
    Machine,
)
from moollm_nb.features.turtle.logo.reading import Procedure
from moollm_nb.features.turtle.logo.values import Primitive, Value, as_number, as_text
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean

Code = Callable[[], Any]

DEEPEST_BRACKETS = 50
CONTROL = ("repeat", "if", "ifelse", "stop", "output", "op", "to", "end")
_PRECEDENCE: tuple[Mapping[str, Callable[[Any, Any], Value]], ...] = (
    {
        "=": operator.eq,
        "<>": operator.ne,
        "<": operator.lt,
        ">": operator.gt,
        "<=": operator.le,
        ">=": operator.ge,
    },
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
)


class _Return(Exception):
    """STOP or OUTPUT, on its way out of a procedure."""


def run(words: Sequence[str], procedures: Mapping[str, Procedure], turtle: Machine) -> None:
    with _room_to_recurse():
        try:
            _Compiler(words, procedures, turtle, {}).program()()
        except _Return:
            return
        except (ArithmeticError, ValueError, TypeError) as error:
            raise CommandError(f"That sum cannot be done: {error}.") from None
        except RecursionError:
            raise CommandError("The program nests too deeply.") from None


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """Raise Python's recursion limit, since a spiral calls itself hundreds of times."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 12 * DEEPEST_CALL))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class _Compiler:
    """Compiles Logo by recursive descent, with a method for each kind of phrase."""

    def __init__(
        self,
        words: Sequence[str],
        procedures: Mapping[str, Procedure],
        turtle: Machine,
        bodies: dict[str, Code],
    ) -> None:
        self._words, self._at, self._depth = words, 0, 0
        self._procedures, self._turtle, self._bodies = procedures, turtle, bodies

    def program(self, until: str = "") -> Code:
        statements = []
        while self._peek() != until:
            statements.append(self._statement())

        def in_order() -> None:
            for statement in statements:
                statement()

        return in_order

    def _statement(self) -> Code:
        word = self._take("]")
        if word in COMMANDS:
            return self._primitive(word, COMMANDS[word])
        if word in self._procedures:
            return self._call(self._procedures[word])
        if word == "repeat":
            return self._repeat(self._number(word), self._block(word))
        if word in ("if", "ifelse"):
            test, then = self._expression(word), self._block(word)
            otherwise = (
                self._block(word) if word == "ifelse" or self._peek() == "[" else lambda: None
            )
            return lambda: then() if test() else otherwise()
        if word in ("stop", "output", "op"):
            return self._return(self._expression(word) if word != "stop" else lambda: None)
        if word == "end":
            raise CommandError("An END has no TO. One procedure cannot be defined inside another.")
        if word[0].isalpha() and word not in REPORTERS:
            hint = did_you_mean(word, [*COMMANDS, *CONTROL, *self._procedures])
            raise CommandError(f"The turtle does not know how to {word}.{hint}")
        raise CommandError(f"You don't say what to do with {word.replace('~', '-')}.")

    def _repeat(self, times: Code, body: Code) -> Code:
        turtle, size = self._turtle, 1 + len(self._words) // 20

        def repeat() -> None:
            count, outer = int(times()), turtle.repcount
            turtle.spend(max(count, 0) * size)
            try:
                for turtle.repcount in range(1, count + 1):
                    body()
            finally:  # A STOP leaves by an exception.
                turtle.repcount = outer

        return repeat

    def _return(self, value: Code) -> Code:
        def leave() -> None:
            raise _Return(value())

        return leave

    def _call(self, procedure: Procedure) -> Code:
        turtle, name, bodies = self._turtle, procedure.name, self._bodies
        inputs = [(each, self._expression(name)) for each in procedure.inputs]
        size = 1 + len(procedure.body) // 20
        if name not in bodies:
            bodies[name] = lambda: None  # So that a procedure that calls itself is compiled once.
            bodies[name] = _Compiler(procedure.body, self._procedures, turtle, bodies).program()

        def call() -> Any:
            turtle.spend(size)
            if turtle.calls >= DEEPEST_CALL:
                raise CommandError(
                    f"{name} went {DEEPEST_CALL:,} calls deep. It needs an IF that can STOP."
                )
            given = {each: value() for each, value in inputs}
            hidden = {each: turtle.variables.get(each) for each in given}
            turtle.variables |= given
            turtle.calls += 1
            try:
                return bodies[name]()
            except _Return as returned:
                return returned.args[0]
            finally:
                turtle.variables |= hidden
                turtle.calls -= 1

        return call

    def _primitive(self, word: str, primitive: Primitive) -> Code:
        does, kinds = primitive.does, primitive.inputs.partition("|")[0].rstrip("*")
        is_graphic = word in graphics.COMMANDS or word in graphics.REPORTERS
        turtle = self._turtle.turtle if is_graphic else self._turtle
        inputs = [self._input(kind, word) for kind in kinds]
        match inputs:
            case [only]:
                return lambda: does(turtle, only())
            case [one, other]:
                return lambda: does(turtle, one(), other())
        return lambda: does(turtle, *[each() for each in inputs])

    def _input(self, kind: str, owner: str) -> Code:
        if kind == "i":
            block = self._block(owner)
            return lambda: block
        if kind == "c" and self._is_a_bare_word():
            name = self._take(owner)
            return lambda: name
        if kind == "n":
            return self._number(owner)
        value = self._expression(owner)
        return (lambda: as_text(value())) if kind == "w" else value

    def _list(self) -> tuple[Value, ...]:
        items: list[Value] = []
        while (word := self._take("]")) != "]":
            with self._deeper():
                word = "-" + self._take("]") if word == "~" else word
                items.append(self._list() if word == "[" else word)
        return tuple(items)

    def _block(self, owner: str) -> Code:
        if self._take("[") != "[":
            raise CommandError(f"{owner.upper()} needs a list of commands in [ ].")
        with self._deeper():
            body = self.program(until="]")
        self._take("]")
        return body

    def _number(self, owner: str) -> Code:
        start, value = self._at, self._expression(owner)
        if self._at == start + 1 and values.number(self._words[start]) is not None:
            return value
        return lambda: as_number(value(), owner)

    def _expression(self, owner: str, level: int = 0) -> Code:
        if level == len(_PRECEDENCE):
            with self._deeper():
                return self._operand(owner)
        left = self._expression(owner, level + 1)
        while self._peek() in _PRECEDENCE[level]:
            sign = self._take(owner)
            left = _combined(_PRECEDENCE[level][sign], left, self._expression(sign, level + 1))
        return left

    def _operand(self, owner: str) -> Code:
        word = self._take(f"an input for {owner.upper()}")
        if (number := values.number(word)) is not None:
            return lambda: number
        if word in ("~", "-"):
            inner = self._expression(owner, len(_PRECEDENCE))
            return lambda: -as_number(inner(), "-")
        if word == "(":
            inner = self._expression(owner)
            if self._take(")") != ")":
                raise CommandError("A ( has no ) to close it.")
            return inner
        if word == "[":
            items = self._list()
            return lambda: items
        if word[0] == ":":
            return lambda: self._turtle.value_of(word[1:])
        if word[0] in '"#':
            text = word.strip('"')
            quoted = {"true": True, "false": False}.get(text.lower(), text)
            return lambda: quoted
        if word in REPORTERS:
            return self._primitive(word, REPORTERS[word])
        if word in self._procedures:
            return self._call(self._procedures[word])
        raise CommandError(f'{owner.upper()} needs an input, and "{word}" is not one.')

    def _is_a_bare_word(self) -> bool:
        word = self._peek()
        return word.isalpha() and word not in REPORTERS and word not in self._procedures

    def _peek(self) -> str:
        return self._words[self._at] if self._at < len(self._words) else ""

    def _take(self, wanted: str) -> str:
        if not (word := self._peek()):
            raise CommandError(f"The program ends too soon: {wanted} is missing.")
        self._at += 1
        return word

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > DEEPEST_BRACKETS:
            raise CommandError(f"Brackets may nest at most {DEEPEST_BRACKETS} deep.")
        yield
        self._depth -= 1


def _combined(operation: Callable[[Any, Any], Value], left: Code, right: Code) -> Code:
    if operation in (operator.eq, operator.ne):
        return lambda: operation(_caseless(left()), _caseless(right()))
    return lambda: operation(as_number(left(), "a sum"), as_number(right(), "a sum"))


def _caseless(value: Value) -> Value:
    return value.lower() if isinstance(value, str) else value
