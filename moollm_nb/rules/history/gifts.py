"""Telling a player what other players have given them, which the journal records."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

from moollm_nb.rules.history import undoing
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.steps import Gift, Step


class GiftNews:
    """One reader's place in the journal. At first, it is the player's own last step."""

    def __init__(self) -> None:
        self._seen: int | None = None

    def take(self, turn: Turn) -> list[tuple[str, str]]:
        """Return each giver's id and what they did, such as "gives you Lamp.", only once."""
        store, seen = turn.world.store, self._seen
        if seen == (last := store.last_number()):
            return []
        steps, me = store.recent_steps(), undoing.player_id(turn)

        def is_new(step: Step) -> bool:
            return step.player != me if seen is None else step.number > seen

        new = [each for each in takewhile(is_new, reversed(steps)) if each.player != me]
        self._seen = last
        given = _given_by_step(steps, turn.actor_file) if new else {}
        return [
            (gift.giver, f"{'gives you' if times > 0 else 'takes back'} {gift.what}.")
            for step in reversed(new)
            for gift, times in given.get(step.number, Counter()).items()
            for _ in range(abs(times))
        ]


def _given_by_step(steps: Sequence[Step], to: str) -> dict[int, Counter[Gift]]:
    """Count what each step gave to a character. UNDO and RESTORE give a negative number."""
    given: dict[int, Counter[Gift]] = {}
    players: dict[int, str] = {}
    for step in (e for e in steps if e.gifts or e.undoes or e.redoes or e.restores is not None):
        gifts = Counter(each for each in step.gifts if each.to == to)
        went_back_to = None if step.redoes else step.restores
        for number, earlier in given.items():
            is_since = went_back_to is not None and number > went_back_to
            if number in step.redoes:
                gifts.update(earlier)
            elif number in step.undoes or (is_since and players[number] == step.player):
                gifts.subtract(earlier)
        if any(gifts.values()):
            given[step.number], players[step.number] = gifts, step.player
    return given
