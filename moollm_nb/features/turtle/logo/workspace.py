"""Logo's printing, its variables and property lists, and the listing and erasing of them all."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from moollm_nb.features.turtle.logo.machine import GENSYM, TESTED, Machine
from moollm_nb.features.turtle.logo.reading import as_source
from moollm_nb.features.turtle.logo.values import LogoError, Value, as_text, as_word, table

# Names of procedures, of variables and of property lists. Logo calls this a contents list.
Contents = tuple[tuple[str, ...], ...]
PROCEDURES, VARIABLES, PROPERTIES = range(3)


def _writer(between: str, end: str, brackets: bool = False) -> Callable[..., None]:
    def write(machine: Machine, *values: Value) -> None:
        for at, value in enumerate(values):
            text = as_text(value)
            is_bare = isinstance(value, tuple) and not brackets
            machine.write((between if at else "") + (text[1:-1] if is_bare else text))
        machine.write(end)

    return write


def _name(machine: Machine, word: Value) -> Any:
    return machine.made(as_word(word, "a name").lower())


def _names(machine: Machine, given: Value) -> tuple[str, ...]:
    words = given if isinstance(given, tuple) else (given,)
    machine.spend(len(words))
    return tuple(_name(machine, each) for each in words)


def _make(machine: Machine, name: str, value: Value) -> None:
    machine.variables[_name(machine, name)] = value


def _local(machine: Machine, *given: Value) -> None:
    for names in given:
        for name in _names(machine, names):
            machine.make_local(name)


def _local_make(machine: Machine, name: str, value: Value) -> None:
    machine.make_local(name.lower())
    _make(machine, name, value)


def _properties(machine: Machine, name: str) -> dict[str, Value]:
    return machine.properties.get(_name(machine, name), {})


def _put_property(machine: Machine, name: str, key: str, value: Value) -> None:
    machine.properties.setdefault(_name(machine, name), {})[_name(machine, key)] = value


def _remove_property(machine: Machine, name: str, key: str) -> None:
    _properties(machine, name).pop(_name(machine, key), None)


def _property_list(machine: Machine, name: str) -> Any:
    pairs = reversed(_properties(machine, name).items())
    return machine.made(tuple(part for pair in pairs for part in pair))


def _everything(machine: Machine) -> Contents:
    machine.spend(len(machine.procedures) + len(machine.variables) + len(machine.properties))
    variables = (name for name, value in machine.variables.items() if value is not None)
    return (
        tuple(sorted(machine.procedures)),
        tuple(sorted(name for name in variables if name not in (TESTED, GENSYM))),
        tuple(sorted(name for name, pairs in machine.properties.items() if pairs)),
    )


def _only(kind: int, machine: Machine, names: Value | None = None) -> Contents:
    """Make a contents list of one kind: of these names, or else of all that there are."""
    return ((),) * kind + (_everything(machine)[kind] if names is None else _names(machine, names),)


def _named(machine: Machine, contents: Value) -> Iterator[tuple[int, str]]:
    """Yield the kind and the name of each thing in a contents list, or in a list of procedures."""
    kinds = contents if isinstance(contents, tuple) else ()
    if not (kinds and isinstance(kinds[0], tuple)):
        kinds = (contents,)
    for kind, names in enumerate(kinds[:3]):
        yield from ((kind, name) for name in _names(machine, names))


def _print_out(machine: Machine, contents: Value, titles: bool = False) -> None:
    for kind, name in _named(machine, contents):
        quoted = as_source(name, is_input=True)
        if kind == VARIABLES:
            machine.write(f"make {quoted} {as_source(machine.value_of(name), is_input=True)}\n")
        elif kind == PROPERTIES:
            for pair in _properties(machine, name).items():
                key, value = (as_source(each, is_input=True) for each in pair)
                machine.write(f"pprop {quoted} {key} {value}\n")
        elif procedure := machine.procedures.get(name):
            machine.write(f"{procedure.title if titles else procedure.source}\n")
        elif name in machine.primitives:
            raise LogoError(f"{name} is one of the turtle's own words.")
        else:
            raise LogoError(f"I don't know how to {name[:60]}.")


def _erase(machine: Machine, contents: Value) -> None:
    for kind, name in _named(machine, contents):
        if kind == PROCEDURES and name not in machine.procedures and name in machine.primitives:
            raise LogoError(f"{name} is one of the turtle's own words, and cannot be erased.")
        (machine.procedures, machine.variables, machine.properties)[kind].pop(name, None)


def _on(kind: int, does: Callable[[Machine, Value], None]) -> Callable[..., None]:
    return lambda machine, names=None: does(machine, _only(kind, machine, names))


def _lacking(reason: str) -> Callable[..., None]:
    def refuse(_: Machine) -> None:
        raise LogoError(reason)

    return refuse


def _is_procedure(machine: Machine, name: str) -> bool:
    return _name(machine, name) in machine.procedures or name.lower() in machine.primitives


COMMANDS = table(
    ("print pr", _writer(" ", "\n"), "a*"),
    ("type", _writer("", ""), "a*"),
    ("show", _writer(" ", "\n", brackets=True), "a*"),
    ("make", _make, "wa"),
    ("name", lambda machine, value, name: _make(machine, name, value), "aw"),
    ("local", _local, "a*"),
    ("localmake", _local_make, "wa"),
    ("global", lambda *_: None, "a*"),
    ("pprop", _put_property, "wwa"),
    ("remprop", _remove_property, "ww"),
    ("printout po", _print_out, "c"),
    ("pot", partial(_print_out, titles=True), "c"),
    ("poall", lambda machine: _print_out(machine, _everything(machine)), ""),
    ("pops", _on(PROCEDURES, _print_out), ""),
    ("pots", _on(PROCEDURES, partial(_print_out, titles=True)), ""),
    ("pons", _on(VARIABLES, _print_out), ""),
    ("pon", _on(VARIABLES, _print_out), "a"),
    ("popls", _on(PROPERTIES, _print_out), ""),
    ("popl", _on(PROPERTIES, _print_out), "a"),
    ("erase er", _erase, "c"),
    ("erall", lambda machine: _erase(machine, _everything(machine)), ""),
    ("erps", _on(PROCEDURES, _erase), ""),
    ("erns", _on(VARIABLES, _erase), ""),
    ("ern", _on(VARIABLES, _erase), "a"),
    ("erpls", _on(PROPERTIES, _erase), ""),
    ("erpl", _on(PROPERTIES, _erase), "a"),
    ("edit ed", _lacking("There is no editor. PO shows a procedure, and TO replaces it."), ""),
)
REPORTERS = table(
    ("thing", lambda machine, name: machine.value_of(_name(machine, name)), "w"),
    ("name?", lambda machine, name: machine.variables.get(_name(machine, name)) is not None, "w"),
    ("gprop", lambda machine, e, key: _properties(machine, e).get(_name(machine, key), ()), "ww"),
    ("plist", _property_list, "w"),
    ("defined?", lambda machine, name: _name(machine, name) in machine.procedures, "w"),
    ("primitive?", lambda machine, name: _name(machine, name) in machine.primitives, "w"),
    ("procedure?", _is_procedure, "w"),
    ("contents", _everything, ""),
    ("procedures", lambda machine: _everything(machine)[PROCEDURES], ""),
    ("names", partial(_only, VARIABLES), ""),
    ("plists", partial(_only, PROPERTIES), ""),
    (
        "readword rw readlist rl readchar rc",
        _lacking("A program cannot wait for the keyboard. Give the value as an input."),
        "",
    ),
)
