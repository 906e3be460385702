"""Logo's loops, choices and templates."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, product
from typing import Any

from moollm_nb.features.turtle.logo.data import index_in, items_of, like, sentence
from moollm_nb.features.turtle.logo.machine import ITEMS_AS_ONE, TESTED, Code, Machine, Return
from moollm_nb.features.turtle.logo.values import (
    LogoError,
    Value,
    as_list,
    as_number,
    as_text,
    as_word,
    needs,
    table,
)

Template = Callable[..., Any]


class Thrown(Exception):
    """A THROW, with its tag and its value, on its way to a CATCH."""


def _repeat(machine: Machine, times: float | None, body: Code) -> None:
    machine.spend(int(times) if times and times > machine.steps_left else 0)
    outer = machine.repcount, machine.position
    machine.position = None
    try:
        for machine.repcount in count(1) if times is None else range(1, int(times) + 1):
            body()
    finally:  # A STOP leaves by an exception.
        machine.repcount, machine.position = outer


def _for(machine: Machine, control: tuple[Value, ...], body: Code) -> None:
    given = machine.evaluate(("(list", *control[1:], ")"))
    if len(given) not in (2, 3):
        raise needs("for", "a name, a start, an end and perhaps a step", control)
    start, end, *more = (
        as_number(machine.evaluate(e) if isinstance(e, tuple) else e, "for") for e in given
    )
    step = more[0] if more else 1.0 if end >= start else -1.0
    name = as_word(control[0], "for").lstrip(':"').lower()
    outer, machine.variables[name] = machine.variables.get(name), start
    try:
        while (as_number(machine.value_of(name), "for") - end) * step <= 0:
            body()
            machine.variables[name] = as_number(machine.value_of(name), "for") + step
    finally:
        machine.variables[name] = outer


def _while(owner: str, machine: Machine, test: Code, body: Code) -> None:
    while machine.is_true(test(), owner) == owner.endswith("while"):
        body()


def _do_while(owner: str, machine: Machine, body: Code, test: Code) -> None:
    body()
    _while(owner, machine, test, body)


def _if(machine: Machine, test: Value, then: Code, otherwise: Code | None = None) -> Any:
    if test is True or (test is not False and machine.is_true(test, "if")):
        return then()
    return otherwise() if otherwise else None


def _if_tested(wanted: bool, machine: Machine, then: Code) -> Any:
    if (tested := machine.variables.get(TESTED)) is None:
        raise LogoError("IFTRUE and IFFALSE need a TEST before them.")
    return then() if tested == wanted else None


def _test(machine: Machine, test: Value) -> None:
    tested = machine.is_true(test, "test")
    machine.make_local(TESTED)
    machine.variables[TESTED] = tested


def _choose(machine: Machine, clauses: tuple[Value, ...], fits: Callable[[Any], bool]) -> Any:
    for each in clauses:
        machine.spend(1)
        head, *body = as_list(each, "each clause") or ((),)
        if machine.are_equal(head, "else") or fits(head):
            return machine.evaluate(tuple(body))
    return None


def _case(machine: Machine, value: Value, clauses: tuple[Value, ...]) -> Any:
    return _choose(machine, clauses, lambda head: index_in(machine, value, head) is not None)


def _cond(machine: Machine, clauses: tuple[Value, ...]) -> Any:
    return _choose(machine, clauses, lambda head: machine.is_true(head, "cond"))


def _output(_: Machine, value: Value | None = None) -> None:
    raise Return(value)


def _throw(machine: Machine, tag: str, value: Value | None = None) -> None:
    if tag.lower() == "error":
        message = sentence(machine, 'THROW "ERROR.' if value is None else value)
        raise LogoError(as_text(message)[1:-1][:500])
    raise Thrown(tag.lower(), value)


def _catch(machine: Machine, tag: str, body: Code) -> Any:
    try:
        return body()
    except Thrown as thrown:
        if thrown.args[0] != tag.lower():
            raise
        return thrown.args[1]
    except (LogoError, ArithmeticError, ValueError) as error:
        if tag.lower() != "error":
            raise
        machine.spend(10)
        machine.caught = (0.0, tuple(str(error).split()), (), ())
        return None


def _error(machine: Machine) -> Value:
    caught, machine.caught = machine.caught, ()
    return caught


def _results(machine: Machine, owner: str, template: Template, *data: Value) -> Iterator[Any]:
    """Yield what a template makes of each item, or of the items at each place in several lists."""
    lists = [items_of(each) for each in data]
    if len(set(map(len, lists))) != 1:
        raise LogoError(f"{owner.upper()} needs lists that are all the same length.")
    for at, items in enumerate(zip(*lists, strict=True)):
        outer, machine.position = machine.position, (at + 1, data)
        try:
            result = template(*items)
        finally:
            machine.position = outer
        yield result if owner == "foreach" else _given(result, owner)


def _given(result: Any, owner: str) -> Any:
    if result is None:
        raise LogoError(f"The template did not output to {owner.upper()}.")
    return result


def _foreach(machine: Machine, *inputs: Value) -> None:
    *data, template = inputs or ((),)
    for _ in _results(machine, "foreach", machine.template(template, False), *data):
        pass


def _map(machine: Machine, template: Template, *data: Value) -> Any:
    results = list(_results(machine, "map", template, *data))
    return like(machine, data[0], results)


def _crossmap(machine: Machine, template: Template, *data: Value) -> Any:
    lists = as_list(data[0], "crossmap") if len(data) == 1 else data
    machine.spend(sum(1 + len(items_of(each)) // ITEMS_AS_ONE for each in lists))
    choices = map(machine.made, product(*map(items_of, lists)))
    return machine.made(tuple([_given(template(*each), "crossmap") for each in choices]))


def _passing(owner: str, machine: Machine, template: Template, data: Value) -> Iterator[Value]:
    results = zip(items_of(data), _results(machine, owner, template, data), strict=True)
    return (item for item, result in results if machine.is_true(result, owner))


def _reduce(_: Machine, template: Template, data: Value) -> Any:
    if not (items := items_of(data)):
        raise needs("reduce", "a list with something in it", data)
    result = items[-1]
    for each in items[-2::-1]:
        result = _given(template(each, result), "reduce")
    return result


def _cascade(machine: Machine, end: Value = 0.0, *inputs: Value) -> Any:
    """Feed each template's result back to them all, so many times or until a test is true."""
    templates = [machine.template(each, True) for each in inputs[:-1:2]]
    now, outer = inputs[1::2], machine.position
    is_done = machine.template(end, True) if isinstance(end, tuple) else None
    if not now:
        raise LogoError("CASCADE needs a template and a value to start from.")
    try:
        for turn in count(1):
            machine.position = (turn, ())
            test = is_done(*now) if is_done else turn > as_number(end, "cascade")
            if machine.is_true(test, "cascade"):
                break
            now = tuple(_given(each(*now), "cascade") for each in templates)
        return machine.template(inputs[-1], True)(*now) if len(inputs) % 2 else now[0]
    finally:
        machine.position = outer


def _slot(machine: Machine, number: float = 1) -> Value:
    return _numbered(machine.slots, number)


def _rest(machine: Machine, number: float = 1) -> Any:
    at, data = machine.position or (0, ())
    return like(machine, whole := _numbered(data, number), items_of(whole)[at:])


def _numbered(slots: Sequence[Value], number: float) -> Value:
    if not 1 <= number <= len(slots):
        raise LogoError("This ? stands for nothing. It belongs in a template, as in FOREACH.")
    return slots[int(number) - 1]


COMMANDS = table(
    ("repeat", _repeat, "ni"),
    ("forever", lambda machine, body: _repeat(machine, None, body), "i"),
    ("for", _for, "li"),
    *((name, partial(_while, name), "ei") for name in ("while", "until")),
    *((name, partial(_do_while, name), "ie") for name in ("do.while", "do.until")),
    ("foreach", _foreach, "aa*"),
    ("test", _test, "a"),
    ("stop", _output, ""),
    ("output op .maybeoutput", _output, "a"),
    ("throw", _throw, "w|a"),
    ("bye", lambda machine: _throw(machine, "toplevel"), ""),
    ("ignore", lambda *_: None, "a"),
)
# These are commands or reporters, according to what they run.
EITHER = table(
    ("if", _if, "ar|r"),
    ("ifelse", _if, "arr"),
    ("iftrue ift", partial(_if_tested, True), "r"),
    ("iffalse iff", partial(_if_tested, False), "r"),
    ("case", _case, "al"),
    ("cond", _cond, "l"),
    ("run", lambda _, body: body(), "r"),
    ("catch", _catch, "wr"),
    ("apply", lambda _, template, inputs: template(*inputs), "fl"),
    ("invoke", lambda _, template, *inputs: template(*inputs), "fa*"),
)
REPORTERS = table(
    ("repcount", lambda machine: float(machine.repcount), ""),
    ("#", lambda machine: float(machine.position[0] if machine.position else machine.repcount), ""),
    ("?", _slot, "|n"),
    *((f"?{number}", partial(_slot, number=number), "") for number in range(1, 10)),
    ("?rest", _rest, "|n"),
    ("runresult", lambda _, body: () if (result := body()) is None else (result,), "r"),
    ("error", _error, ""),
    ("map", _map, "fa*"),
    ("map.se", lambda machine, *e: sentence(machine, *_results(machine, "map.se", *e)), "fa*"),
    ("filter", lambda machine, f, e: like(machine, e, _passing("filter", machine, f, e)), "fa"),
    ("find", lambda machine, f, data: next(_passing("find", machine, f, data), ()), "fa"),
    ("crossmap", _crossmap, "fa*"),
    ("reduce", _reduce, "fa"),
    ("cascade", _cascade, "aaa*"),
)
