"""Logo's grammar. Each phrase of a list of instructions becomes a closure over the machine."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from moollm_nb.features.floor.strokes import is_colour
from moollm_nb.features.turtle.logo import primitives
from moollm_nb.features.turtle.logo.machine import Code, Machine
from moollm_nb.features.turtle.logo.reading import SIGN, Literal, Procedure, Token
from moollm_nb.features.turtle.logo.values import (
    LogoError,
    Primitive,
    Value,
    as_list,
    as_number,
    as_text,
    as_word,
    check_depth,
)
from moollm_nb.world.errors import did_you_mean

_INFIX: Mapping[str, tuple[int, Callable[[Any, Any], Value]]] = {
    "=": (1, operator.eq),
    "<>": (1, operator.ne),
    "<": (1, operator.lt),
    ">": (1, operator.gt),
    "<=": (1, operator.le),
    ">=": (1, operator.ge),
    "+": (2, operator.add),
    "-": (2, operator.sub),
    "*": (3, operator.mul),
    "/": (3, operator.truediv),
}
CHECKS: Mapping[str, Callable[[Any, str], Any]] = {"n": as_number, "w": as_word, "l": as_list}


class Runner(Protocol):
    """What the closures need of the compiler."""

    machine: Machine

    def block(self, tokens: Sequence[Token], may_output: bool, pays: bool) -> Code: ...
    def instructions(self, value: Value, may_output: bool) -> Code: ...
    def call(self, name: str, inputs: list[Value]) -> Any: ...
    def is_variable(self, name: str) -> bool: ...


@dataclass(frozen=True)
class _Constant:
    """An input that was typed as it stands, and so is checked only once."""

    value: Value

    def __call__(self) -> Value:
        return self.value


class Parser:
    """Reads instructions by recursive descent. An `owner` is the word that wants a value."""

    def __init__(self, tokens: Sequence[Token], runner: Runner, may_output: bool) -> None:
        self._ahead, self._runner, self._machine = list(reversed(tokens)), runner, runner.machine
        self._may_output, self._depth = may_output, 0
        self.line = ""

    def __bool__(self) -> bool:
        return bool(self._ahead)

    def instruction(self) -> Code:
        self.line = self._ahead[-1].line
        first = next((each for each in reversed(self._ahead) if each.word != "("), self._ahead[-1])
        if isinstance(first.value, Procedure):
            self._ahead.pop()
            return lambda: self._machine.procedures.update({first.value.name: first.value})
        code = self._expression("")
        is_value = first.word not in primitives.AS_INSTRUCTION or (
            first.word in primitives.REPORTERS and first.word not in primitives.COMMANDS
        )
        if not is_value or first.word in self._machine.procedures:
            return code
        if self._may_output and not self._ahead:
            return code
        return lambda: _unwanted(code())

    def _expression(self, owner: str, above: int = 0, is_enclosed: bool = False) -> Code:
        self._depth += 1
        check_depth(self._depth)
        left = self._operand(owner, is_enclosed)
        while (sign := self._peek()) in _INFIX and _INFIX[sign][0] > above:
            self._ahead.pop()
            left = self._combined(sign, left, self._expression(sign, _INFIX[sign][0]))
        self._depth -= 1
        return left

    def _combined(self, sign: str, left: Code, right: Code) -> Code:
        operation, are_equal = _INFIX[sign][1], self._machine.are_equal
        if sign in ("=", "<>"):
            return lambda: are_equal(left(), right()) is (sign == "=")
        return lambda: operation(as_number(left(), sign), as_number(right(), sign))

    def _operand(self, owner: str, is_enclosed: bool) -> Code:
        if not self._ahead:
            raise LogoError(f"The program ends too soon: an input for {owner.upper()} is missing.")
        self._part_a_subtraction()
        word, value, line, _ = self._ahead.pop()
        machine = self._machine
        if value is not None and word != "to" and word not in machine.procedures:
            return lambda: value
        if word in (SIGN, "-"):
            inner = self._expression("-", above=3)
            return lambda: -as_number(inner(), "-")
        if word == "(":
            inner = self._expression(owner, is_enclosed=True) if self._ahead else lambda: None
            if self._peek() != ")":
                raise LogoError("A ( has no ) to close it, or there is too much between them.")
            self._ahead.pop()
            return inner
        if word[0] == ":":
            name = word[1:]
            return lambda: machine.value_of(name)
        if procedure := machine.procedures.get(word):
            return _checked(self._call(procedure, is_enclosed), word, owner)
        if primitive := (primitives.AS_INPUT if owner else primitives.AS_INSTRUCTION).get(word):
            code = self._primitive(word, primitive, bool(owner), is_enclosed)
            return code if word in primitives.REPORTERS else _checked(code, word, owner)
        self.line = line
        raise self._misplaced(word, owner)

    def _misplaced(self, word: str, owner: str) -> LogoError:
        if word in ("to", "end"):
            return LogoError("An END has no TO. One procedure cannot be defined inside another.")
        if word not in primitives.COMMANDS and any(map(str.isalnum, word)):
            known = [*self._machine.procedures, *primitives.AS_INSTRUCTION]
            has_value = self._machine.variables.get(word) is not None
            hint = f" Did you mean :{word}?" if has_value else did_you_mean(word, known)
            return LogoError(f"I don't know how to {word[:60]}.{hint}")
        if owner:
            return LogoError(f'{owner.upper()} needs an input, and "{word}" is not one.')
        return LogoError(f"There is a {word[:60]} that does not belong.")

    def _part_a_subtraction(self) -> None:
        """Read `xcor-ycor` as a subtraction, though a name such as `big-square` has a hyphen."""
        token = self._ahead[-1]
        head, _, tail = token.word.partition("-")
        if not (head and tail) or token.value is not None or self._is_known(token.word):
            return
        if head[0] == ":" and self._runner.is_variable(token.word[1:]):
            return
        if self._is_known(tail.partition("-")[0] if head[0] == ":" else head):
            self._ahead[-1:] = [token._replace(word=each) for each in (tail, "-", head)]

    def _call(self, procedure: Procedure, is_enclosed: bool) -> Code:
        name, call = procedure.name, self._runner.call
        inputs: list[Code] = []
        while self._takes_more(len(inputs), procedure.usual, is_enclosed):
            inputs.append(self._expression(name))
        return lambda: call(name, [each() for each in inputs])

    def _primitive(
        self, word: str, primitive: Primitive, is_input: bool, is_enclosed: bool
    ) -> Code:
        does, inputs = primitive.does, list[Code]()
        usual = len(primitive.inputs.partition("|")[0].rstrip("*"))
        while self._takes_more(len(inputs), usual, is_enclosed) or (
            word == "if" and len(inputs) == 2 and self._peek() == "["
        ):
            inputs.append(self._input(kind_of(word, primitive, len(inputs)), word, is_input))
        check_count(word, primitive, len(inputs))
        subject = self._machine.turtle if primitive in primitives.OF_THE_TURTLE else self._machine
        match inputs:
            case []:
                return lambda: does(subject)
            case [only] if isinstance(only, _Constant):
                return partial(does, subject, only.value)
            case [only]:
                return lambda: does(subject, only())
            case [one, other]:
                return lambda: does(subject, one(), other())
            case [one, other, third]:
                return lambda: does(subject, one(), other(), third())
        return lambda: does(subject, *[each() for each in inputs])

    def _takes_more(self, count: int, usual: int, is_enclosed: bool) -> bool:
        if not is_enclosed or not self._ahead:
            return count < usual
        return self._peek() != ")" and (count < usual or self._peek() not in _INFIX)

    def _input(self, kind: str, owner: str, is_input: bool) -> Code:
        runner, machine, word = self._runner, self._machine, self._peek()
        may_output = kind == "r" and (is_input or self._may_output)
        if kind in "ir" and word == "[" and type(self._ahead[-1].value) is Literal:
            block = runner.block(self._ahead.pop().value.tokens, may_output, pays=kind == "i")
            return lambda: block
        if kind == "c" and self._is_a_bare_name(owner):
            self._ahead.pop()
            return lambda: word
        count, first = len(self._ahead), self._ahead[-1].value if self._ahead else None
        value = self._expression(owner)
        if kind in "ir":
            return lambda: runner.instructions(value(), may_output)
        if kind == "e":
            return lambda: value
        if kind == "f":
            return lambda: machine.template(value(), True)
        if check := CHECKS.get(kind):
            if first is None or len(self._ahead) < count - 1:
                return lambda: check(value(), owner)
            return _Constant(check(first, owner))
        return value

    def _is_a_bare_name(self, owner: str) -> bool:
        """Say whether the next word is a colour, or a procedure for PO, that lacks its quote."""
        word = self._peek()
        if word in self._machine.procedures:
            return primitives.AS_INSTRUCTION[owner] not in primitives.OF_THE_TURTLE
        return word.isalpha() and (word not in primitives.AS_INPUT or is_colour(word))  # TAN

    def _is_known(self, word: str) -> bool:
        return word in self._machine.procedures or word in primitives.AS_INSTRUCTION

    def _peek(self) -> str:
        return self._ahead[-1].word if self._ahead else ""


def kind_of(word: str, primitive: Primitive, at: int) -> str:
    """Return the letter for one of a primitive's inputs."""
    kinds = primitive.inputs.replace("|", "").rstrip("*")
    if at >= len(kinds) and not primitive.inputs.endswith("*"):
        raise LogoError(f"{word.upper()} has too many inputs. It takes at most {len(kinds)}.")
    return kinds[min(at, len(kinds) - 1)]


def check_count(word: str, primitive: Primitive, count: int) -> None:
    needed = "n" if word == "quotient" else primitive.inputs.partition("|")[0]
    needed = needed[:-1].rstrip(needed[-2]) if needed.endswith("*") else needed
    if count < len(needed):
        raise LogoError(f"{word.upper()} has too few inputs. It needs {len(needed)}.")


def _unwanted(value: Value | None) -> None:
    if value is not None:
        raise LogoError(f"You don't say what to do with {as_text(value)[:60]}.")


def _checked(code: Code, word: str, owner: str) -> Code:
    """Make sure that a call gives a value, if one is wanted. OUTPUT may pass on the lack of one."""

    def value() -> Any:
        if (result := code()) is None:
            raise LogoError(f"{word} did not output to {owner.upper()}.")
        return result

    return code if owner in ("", "output", "op", ".maybeoutput") else value
