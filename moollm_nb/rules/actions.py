"""Things advertise what can be done with them, and each offer gets a score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import zip_longest
from operator import add

from moollm_nb.rules import condition_values, do_lists, needs, templates
from moollm_nb.rules.turn import Turn
from moollm_nb.world.conditions import Truth
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import Action, actions_of
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

Advertiser = Thing | Room
_TRUTHS = {True: "true", False: "false", None: "unknown"}


@dataclass(frozen=True)
class Offer:
    """An action as it stands for one character, here and now."""

    advertiser: Advertiser
    action: Action
    terms: tuple[tuple[str, float], ...]  # What the score is the sum of.
    gates: tuple[tuple[str, Truth], ...]

    @property
    def score(self) -> float:
        return _total(points for _, points in self.terms)

    @property
    def barred_by(self) -> str:
        """The condition that is false, if any is. One that is unknown bars nothing."""
        return next((gate for gate, truth in self.gates if truth is False), "")

    @property
    def arithmetic(self) -> str:
        (_, base), *rest = self.terms
        sums = "".join(
            f" {'-' if points < 0 else '+'} {abs(points):g} ({why})" for why, points in rest
        )
        gates = "".join(f"; needs {gate}: {_TRUTHS[truth]}" for gate, truth in self.gates)
        return f"{base:g} base{sums}{f' = {self.score:g}' if rest else ''}{gates}"


@dataclass
class RegisteredActions:
    """The actions that have been given to things from Python."""

    by_subject_and_verb: dict[tuple[str, str], Action] = field(default_factory=dict)

    def __deepcopy__(self, _: object) -> "RegisteredActions":
        return RegisteredActions(self.by_subject_and_verb.copy())


class Argument(str):
    """Words typed for an action. If they spell a number, they are also equal to that number."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        is_number = isinstance(other, int | float)
        return values.number(str(self)) == other if is_number else str(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other


def with_arguments(turn: Turn, action: Action, text: str = "") -> Turn:
    """Return the turn in which an action reads this text: a word a parameter, the last the rest."""
    if not (names := action.parameters):
        return turn
    given = dict(zip_longest(names, text.split(maxsplit=len(names) - 1), fillvalue=""))
    named = {name: Argument(words) for name, words in (given | {"argument": text}).items()}
    return turn.but(action_arguments=named)


def advertised(turn: Turn, advertiser: Advertiser) -> Sequence[Action]:
    """What its file offers, and what has been registered for it from Python."""
    written = actions_of(advertiser.sheet)
    if not (registered := turn.state(RegisteredActions).by_subject_and_verb):
        return written
    names = (
        [advertiser.id, *(f"@{tag}" for tag in advertiser.tags)]
        if isinstance(advertiser, Thing)
        else [advertiser.path]
    )
    by_verb = {each.verb: each for each in written}
    for (subject, verb), action in registered.items():
        if subject.rstrip("/") in map(values.fold, names):
            by_verb[verb] = action.laid_over(by_verb.get(verb))
    return list(by_verb.values())


def action_for(turn: Turn, advertiser: Advertiser, *verbs: str) -> Action | None:
    actions = advertised(turn, advertiser)
    by_verb = (each for each in actions if each.verb in verbs)
    by_alias = (each for each in actions if set(verbs).intersection(each.aliases))
    return next(by_verb, None) or next(by_alias, None)


def offers(turn: Turn, advertiser: Advertiser) -> list[Offer]:
    """Best first, and those that are barred last."""
    found = [
        offer(turn, advertiser, each) for each in advertised(turn, advertiser) if not each.hidden
    ]
    return sorted(found, key=lambda each: (bool(each.barred_by), -each.score))


def offer(turn: Turn, advertiser: Advertiser, action: Action) -> Offer:
    valued = with_values(turn, advertiser, action)
    terms = [("base", valued.base_score)]
    for condition in action.bonus_conditions:
        truth = condition_values.truth(turn, condition, advertiser)
        terms.append((f"{condition}: {_TRUTHS[truth]}", valued.bonus if truth else 0))
    terms += needs.appeal(turn, valued.satisfies)
    gates = tuple((gate, condition_values.truth(turn, gate, advertiser)) for gate in action.gates)
    return Offer(advertiser, action, tuple(terms), gates)


def with_values(turn: Turn, advertiser: Advertiser, action: Action) -> Action:
    """Return an action with its numbers worked out, where they are such as `"{params.rain}"`."""
    if not action.has_formulas:
        return action
    return action.with_values(lambda written: templates.whole_value(turn, written, advertiser))


def barred_by(turn: Turn, advertiser: Advertiser, action: Action) -> str:
    """Return the first of an action's conditions that is false, if any is."""
    false = (e for e in action.gates if condition_values.truth(turn, e, advertiser) is False)
    return next(false, "")


def score_unless_barred(turn: Turn, advertiser: Advertiser, action: Action) -> float:
    """Return an offer's score, or 0 if it is barred. It is quicker than `offer`, which says why."""
    if action.gates and barred_by(turn, advertiser, action):
        return 0
    if action.bonus_conditions or action.has_formulas:
        return offer(turn, advertiser, action).score
    return _total([action.base_score, *needs.points(turn, action.satisfies)])


def _total(points: Iterable[float]) -> float:
    """Add from left to right. `sum` rounds otherwise from Python 3.12, which would upset ties."""
    return reduce(add, points, 0)


def check(turn: Turn, advertiser: Advertiser, action: Action) -> None:
    if action.gates and (gate := barred_by(turn, advertiser, action)):
        why = "" if turn.game else f": it needs {gate}"
        raise CommandError(f"You cannot {action.verb} {advertiser.name} now{why}.")


def carry_out(turn: Turn, advertiser: Advertiser, action: Action, target: Thing | None) -> None:
    """Do what an action really does: its needs, its `do:` list and its function."""
    needs.satisfy(turn, with_values(turn, advertiser, action).satisfies)
    do_lists.carry_out(turn, action.steps, advertiser)
    if action.function:
        action.function(turn.but(depth=turn.depth + 1), target or advertiser)
