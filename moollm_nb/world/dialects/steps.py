"""How the steps of `do:` lists are written."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean

BRANCHES = ("then", "else")
ACTING = ("run", "move")  # The steps that somebody takes, wherever they are.
FORMS = {  # The steps that have others under `then`.
    "if": "{if: CONDITION, then: STEPS, else: STEPS}",
    "chance": "{chance: 0.3, then: STEPS, else: STEPS}, with a number from 0 to 1",
    "after": "{after: 3, then: STEPS}, with a whole number of ticks from 1 to 1,000,000",
}
LONGEST_WAIT = 1_000_000
READ_LATER = {  # Fields that a step may write, whose braces are not the step's to fill.
    *("advertisements", "actions", "commands", "responses", "topics", "accepts", "greeting"),
    *("on_tick", "do", "decay", "description", "examine", "response"),
}


def branching_word(step: Mapping[str, Any]) -> str:
    """Return the `if`, `chance` or `after` of a step, if it has one."""
    return next((word for word in FORMS if word in step), "")


def amount_for(word: str, written: Any) -> float | None:
    """Read the number of a `chance` or an `after`. None if it is not one that they take."""
    text = values.text(written)
    if (number := values.number(text.removesuffix("%" if word == "chance" else ""))) is None:
        return None
    if word == "after":
        return number if number.is_integer() and 1 <= number <= LONGEST_WAIT else None
    share = number / 100 if text.endswith("%") else number
    return share if 0 <= share <= 1 else None


def fault_in(step: Mapping[str, Any], known: Collection[str]) -> str:
    """Say why a step cannot be taken, whatever the state of the world. Blank if it can."""
    word = branching_word(step)
    beside = [key for key in step if not word or key not in (word, *BRANCHES)]
    for key in (each for each in beside if each not in known and each not in FORMS):
        every = sorted([*known, *FORMS])
        hint = f"{did_you_mean(key, [*every, *BRANCHES])} Steps: {', '.join(every)}."
        hint = ' It goes beside an "if".' if key in BRANCHES else hint
        return f'a do: list has no step "{key}".{hint}'
    is_wrong = (
        (beside and step.get("then"))
        or (word == "if" and not values.text(step[word]))
        or (word == "after" and ("else" in step or not (beside or step.get("then"))))
    )
    return f"write it as {FORMS[word]}." if word and is_wrong else ""


def steps_in(written: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Mapping[str, Any]]]:
    """Yield each step of a `do:` list, and of its branches, with the keys that lead to it."""
    for index, each in enumerate(values.several(written)):
        at = (*keys, index) if isinstance(written, list) else keys
        yield at, (step := each if isinstance(each, dict) else {"run": each})
        for branch in BRANCHES:
            yield from steps_in(step.get(branch), (*at, branch))


def steps_anywhere(value: Any) -> Iterator[Mapping[str, Any]]:
    """Yield the steps of every `do:` list that is anywhere in a value."""
    for key, each in value.items() if isinstance(value, dict) else enumerate(values.several(value)):
        if key == "do":
            yield from (step for _, step in steps_in(each))
        elif isinstance(each, dict | list):
            yield from steps_anywhere(each)
