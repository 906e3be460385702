"""Running Logo. A list of instructions is compiled when it is first run, and only once."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from moollm_nb.extend import CommandError
from moollm_nb.features.turtle.logo import parsing, primitives, reading
from moollm_nb.features.turtle.logo.control import Thrown
from moollm_nb.features.turtle.logo.machine import DEEPEST_CALL, Code, Machine, Return
from moollm_nb.features.turtle.logo.reading import Literal, Procedure, Token
from moollm_nb.features.turtle.logo.values import LogoError, Value, as_text, as_word

TOKENS_AS_ONE = 20  # A turn of a loop, or a call, is one step more for each so many of its tokens.


def run(tokens: Sequence[Token], procedures: Mapping[str, Procedure], machine: Machine) -> None:
    """Run a program. A mistake is raised with the line that it is on."""
    machine.procedures = dict(procedures)
    compiler = _Compiler(machine, tokens)
    with _room_to_recurse():
        try:
            _on_a_long_stack(compiler.block(tokens, may_output=False, pays=False))
        except Return:
            return
        except Thrown as thrown:
            if thrown.args[0] not in ("toplevel", "system"):
                raise CommandError(f"There is no CATCH for {thrown.args[0][:60]}.") from None
        except LogoError as error:
            raise CommandError(f"{error} {compiler.line_of(error)}".strip()) from None
        except (ArithmeticError, ValueError) as error:
            line = compiler.line_of(error)
            raise CommandError(f"That sum cannot be done: {error}. {line}".strip()) from None
        except RecursionError:
            raise CommandError("The program nests too deeply.") from None


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """Raise Python's recursion limit, since a spiral calls itself hundreds of times."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 24 * DEEPEST_CALL))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _on_a_long_stack(program: Code) -> None:
    """Run a program with room for all its frames in one piece of memory.

    Python maps and unmaps a piece whenever a call crosses the end of the last one, which makes a
    loop at just that depth forty times slower. A huge frame gets a piece of twice its size.
    """
    program()


_on_a_long_stack.__code__ = _on_a_long_stack.__code__.replace(co_stacksize=2**19)


class _Compiler:
    """Makes functions of a program's lists, procedures and templates."""

    def __init__(self, machine: Machine, program: Sequence[Token]) -> None:
        self.machine, self._program = machine, program
        machine.evaluate = lambda value: self.instructions(value, may_output=True)()
        machine.template, machine.primitives = self.template, primitives.AS_INSTRUCTION
        self._bodies: dict[Procedure, Code] = {}
        self._lists: dict[tuple[int | str, bool], tuple[Code, Value]] = {}
        self._quoted: set[str] = set()
        self._mistake: tuple[Exception | None, str] = None, ""

    def line_of(self, error: Exception) -> str:
        return self._mistake[1] if self._mistake[0] is error else ""

    def block(self, tokens: Sequence[Token], may_output: bool, pays: bool) -> Code:
        """Return a function that runs some instructions, and gives what the last one outputs."""
        machine, cost = self.machine, pays and 1 + reading.size_of(tokens) // TOKENS_AS_ONE
        lines: dict[Code, str] = {}

        def in_order() -> Any:
            machine.steps_left -= cost  # Without a call, as this is the inner loop.
            if machine.steps_left < 0:
                machine.spend(0)
            if not lines:
                lines.update(self._compiled(tokens, may_output))
            result = None
            try:
                for instruction in lines:
                    result = instruction()
            except (LogoError, ArithmeticError, ValueError) as error:
                if not self.line_of(error):
                    self._mistake = error, lines[instruction]
                raise
            return result

        return in_order

    def instructions(self, value: Value, may_output: bool) -> Code:
        """Return a function that runs a list which the program has as a value."""
        machine, key = self.machine, id(value) if type(value) is Literal else _text_of(value)
        machine.spend(len(key) // TOKENS_AS_ONE if isinstance(key, str) else 0)
        if (key, may_output) not in self._lists:
            machine.spend(len(key) if isinstance(key, str) else 0)
            tokens = value.tokens if type(value) is Literal else _unplaced(str(key))
            self._lists[key, may_output] = self.block(tokens, may_output, pays=True), value
        block = self._lists[key, may_output][0]

        def run_list() -> Any:
            machine.descend("A list")
            try:
                return block()
            finally:
                machine.depth -= 1

        return run_list

    def call(self, name: str, inputs: list[Value]) -> Any:
        machine = self.machine
        if not (procedure := machine.procedures.get(name)):
            raise LogoError(f"I don't know how to {name[:60]}.")
        if procedure not in self._bodies:
            self._bodies[procedure] = self.block(procedure.body, may_output=False, pays=True)
        names = procedure.inputs
        machine.enter(name, {each.name: value for each, value in zip(names, inputs, strict=False)})
        try:
            if len(inputs) != len(names) or procedure.rest:
                self._give_other_inputs(procedure, inputs)
            self._bodies[procedure]()
        except Return as returned:
            return returned.args[0]
        finally:
            machine.leave()
        return None

    def template(self, template: Value, may_output: bool) -> Callable[..., Any]:
        """Make a function of a name, of a list with ? in it, or of one that names its inputs."""
        if not isinstance(template, tuple):
            name = as_word(template, "a template").lower()
            return lambda *inputs: self._call_by_name(name, inputs)
        machine, names = self.machine, template[0] if template else None
        if isinstance(names, tuple):
            return self._with_names(names, template[1:], may_output)
        body = self.instructions(template, may_output)

        def with_slots(*inputs: Value) -> Any:
            outer, machine.slots = machine.slots, inputs
            try:
                return body()
            finally:
                machine.slots = outer

        return with_slots

    def is_variable(self, name: str) -> bool:
        """Say whether a name has a value, or is quoted somewhere and so may be given one."""
        if not self._quoted:
            bodies = [self._program, *(each.body for each in self.machine.procedures.values())]
            self._quoted = {"", *(word for each in bodies for word in _quoted_in(each))}
        return name in self.machine.variables or name in self._quoted

    def _compiled(self, tokens: Sequence[Token], may_output: bool) -> Iterator[tuple[Code, str]]:
        """Yield each instruction with its line. A mistake waits until the program reaches it."""
        parser = parsing.Parser(tokens, self, may_output)
        try:
            while parser:
                yield parser.instruction(), parser.line
        except LogoError as error:
            message = str(error)

            def fail() -> None:
                raise LogoError(message)

            self.machine.spend(100)
            yield fail, parser.line

    def _give_other_inputs(self, procedure: Procedure, inputs: list[Value]) -> None:
        machine, count = self.machine, len(procedure.inputs)
        if len(inputs) > count and not procedure.rest:
            raise LogoError(f"{procedure.name} has too many inputs. It takes at most {count}.")
        for name, default in procedure.inputs[len(inputs) :]:
            if not default:
                raise LogoError(f"{procedure.name} has too few inputs. It needs :{name}.")
            value = self.block(default, may_output=True, pays=True)()
            machine.make_local(name)
            machine.variables[name] = value
        if procedure.rest:
            machine.make_local(procedure.rest)
            machine.variables[procedure.rest] = machine.made(tuple(inputs[count:]))

    def _call_by_name(self, name: str, inputs: Sequence[Value]) -> Any:
        self.machine.spend(1 + len(inputs) // 2)
        if name in self.machine.procedures or name not in primitives.AS_INSTRUCTION:
            return self.call(name, list(inputs))
        primitive = primitives.AS_INSTRUCTION[name]
        if set(primitive.inputs) & set("iref"):
            call = ("(", name, *(e if isinstance(e, tuple) else f'"{as_text(e)}' for e in inputs))
            return self.machine.evaluate((*call, ")"))
        parsing.check_count(name, primitive, len(inputs))
        checks = (
            parsing.CHECKS.get(parsing.kind_of(name, primitive, at)) for at in range(len(inputs))
        )
        given = [check(e, name) if check else e for check, e in zip(checks, inputs, strict=True)]
        is_turtles = primitive in primitives.OF_THE_TURTLE
        return primitive.does(self.machine.turtle if is_turtles else self.machine, *given)

    def _with_names(
        self, slots: tuple[Value, ...], body: tuple[Value, ...], may_output: bool
    ) -> Callable[..., Any]:
        """Make a function of `[[x y] :x + :y]`, or of `[[x y] [output :x + :y]]`."""
        machine, names = self.machine, [as_text(each).lstrip(":").lower() for each in slots]
        machine.spend(len(names))
        lines = [each for each in body if isinstance(each, tuple)]
        is_procedure = len(lines) == len(body)
        blocks = [self.instructions(e, may_output) for e in (lines if is_procedure else [body])]

        def with_names(*inputs: Value) -> Any:
            if len(inputs) != len(names):
                raise LogoError(f"The template names {len(names)} inputs, and got {len(inputs)}.")
            machine.spend(1 + len(names) // 2)
            machine.enter("A template", dict(zip(names, inputs, strict=True)))
            try:
                return [None, *[each() for each in blocks]][-1]
            except Return as returned:
                if not is_procedure:
                    raise
                return returned.args[0]
            finally:
                machine.leave()

        return with_names


def _text_of(value: Value) -> str:
    return reading.as_source(value)[1:-1] if isinstance(value, tuple) else as_word(value, "run")


def _unplaced(text: str) -> list[Token]:
    """Read instructions that are on no line of the program."""
    return [each._replace(line="") for each in reading.tokens_in(text)]


def _quoted_in(tokens: Sequence[Token]) -> Iterator[str]:
    for each in tokens:
        if type(each.value) is Literal:
            yield from _quoted_in(each.value.tokens)
        elif isinstance(each.value, str):
            yield each.value.lower()
