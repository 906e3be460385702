"""Fit any number of choices to the eight directions of a pie."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf

from moollm_nb.commands.reply import Choice, Menu
from moollm_nb.render.text import shorten

MORE = "More"
REMEMBERED_MENUS = 64

# Directions count clockwise from north. The axes are the easiest to hit, so they fill first,
# except on a compass, where a thing due north would look like an exit.
_AXES_FIRST = (0, 2, 4, 6, 1, 3, 5, 7)
_DIAGONALS_FIRST = (1, 3, 5, 7, 2, 6, 4, 0)
_LEANINGS = {"up": (7, 1), "down": (3, 5)}


@dataclass(frozen=True)
class Slice:
    """A choice in its place."""

    direction: int
    choice: Choice
    submenu: tuple[Slice, ...] = ()


Ring = tuple[Slice, ...]


class MenuArranger:
    """Keeps a view's choices in the directions that they had in the most similar earlier menu.

    The latest menu would not do: a file that is caught half saved offers almost nothing.
    """

    def __init__(self) -> None:
        self._shown: dict[tuple[str, frozenset[tuple[str, str]]], Ring] = {}

    def arrange(self, menu: Menu) -> Ring:
        offered = frozenset(_identities(menu.choices))
        latest_first = [key for key in reversed(self._shown) if key[0] == menu.title]
        closest = max(latest_first, key=lambda key: len(key[1] & offered), default=None)
        ring = arrange(menu.choices, self._shown[closest] if closest else ())
        self._shown.pop((menu.title, offered), None)
        self._shown[menu.title, offered] = ring
        if len(self._shown) > REMEMBERED_MENUS:
            del self._shown[next(iter(self._shown))]
        return ring


def arrange(choices: Sequence[Choice], before: Ring = ()) -> Ring:
    """Give each choice a direction: its bearing, else where it was `before`, else by its label.

    Scores never decide a direction, so that a hand can learn where things are.
    """
    earlier = {_identity(each.choice): each for each in before}
    waiting = sorted(_fitted(choices, before), key=_alphabetically)
    compass = any(choice.bearing is not None for choice in waiting)
    placed: dict[int, Choice] = {}

    def place(choice: Choice, *directions: int | None) -> bool:
        free = [each for each in directions if each is not None and each not in placed]
        if free:
            placed[free[0]] = choice
        return bool(free)

    was = {identity: each.direction for identity, each in earlier.items()}
    waiting = [each for each in waiting if not place(each, _direction(each))]
    waiting = [each for each in waiting if not place(each, was.get(_identity(each)))]
    waiting = [each for each in waiting if not place(each, *_leaning(each))]
    for choice in waiting:
        place(choice, *(_DIAGONALS_FIRST if compass else _AXES_FIRST))

    def sliced(direction: int, choice: Choice) -> Slice:
        old = earlier.get(_identity(choice))
        return Slice(direction, choice, arrange(choice.submenu, old.submenu if old else ()))

    return tuple(sliced(direction, placed[direction]) for direction in sorted(placed))


def _fitted(choices: Sequence[Choice], before: Ring) -> Sequence[Choice]:
    """Cut choices down to eight: the seven with the best claim, and a submenu of the rest."""
    if len(choices) <= 8:
        return choices
    shown_before = {_identity(each.choice) for each in before}

    def claim(choice: Choice) -> tuple[bool, bool, bool, bool, bool, float]:
        direction = _direction(choice)
        on_compass, on_axis = direction is not None, direction in _AXES_FIRST[:4]
        known = _identity(choice) in shown_before
        score = inf if choice.score is None else choice.score
        return choice.default, on_axis, on_compass, known, choice.enabled, score

    ranked = sorted(choices, key=claim, reverse=True)
    rest = ranked[7:]
    hint = ", ".join(choice.label for choice in rest[:20])
    return [
        *ranked[:7],
        Choice(MORE, hint=shorten(hint, 140), submenu=_indexed(_gathered(rest)), icon="…"),
    ]


def _gathered(choices: Sequence[Choice]) -> Sequence[Choice]:
    """Put choices of one kind into a submenu, if there are too many for a ring."""
    if len(choices) <= 8 or len({each.kind for each in choices}) == 1:
        return choices
    found = [each for each in choices if not each.kind]
    for label, icon in dict.fromkeys(each.kind for each in choices if each.kind):
        alike = [each for each in choices if each.kind == (label, icon)]
        found += alike if len(alike) == 1 else [Choice(label, submenu=_indexed(alike), icon=icon)]
    return found


def _indexed(choices: Sequence[Choice]) -> tuple[Choice, ...]:
    """Split a long list alphabetically, which is shallower than More after More after More."""
    if len(choices) < 16:
        return tuple(choices)
    ordered = sorted(choices, key=_alphabetically)
    size = max(8, ceil(len(ordered) / 8))
    runs = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return tuple(run[0] if len(run) == 1 else _run_of(run) for run in runs)


def _run_of(run: Sequence[Choice]) -> Choice:
    first, last = (_opening_words(each.label) for each in (run[0], run[-1]))
    hint = shorten(", ".join(choice.label for choice in run[:20]), 140)
    initials = "–".join(dict.fromkeys((first[:1].upper(), last[:1].upper())))
    return Choice(f"{first} – {last}", hint=hint, submenu=_indexed(run), icon=initials)


def _opening_words(label: str) -> str:
    """Return a short label whole, and else as many of its words as are short."""
    return shorten(label, 13) if len(label.split(" ")[0]) < 13 else label.split(" ")[0]


def _direction(choice: Choice) -> int | None:
    return None if choice.bearing is None else round(choice.bearing / 45) % 8


def _leaning(choice: Choice) -> tuple[int, ...]:
    """Return the directions that suit up or down, which have no bearing of their own."""
    return _LEANINGS.get(choice.label.rpartition(" ")[2], ())


def _identity(choice: Choice) -> tuple[str, str]:
    return choice.label, choice.command


def _identities(choices: Sequence[Choice]) -> Iterator[tuple[str, str]]:
    for choice in choices:
        yield _identity(choice)
        yield from _identities(choice.submenu)


def _alphabetically(choice: Choice) -> tuple[bool, str]:
    return choice.label == MORE, choice.label.casefold()
