"""A step that also lists its admissible commands, beside TextWorld's and TextWorldExpress's.

Each plays commands drawn at random from its own list, and resets are counted in the time.
"""

import random
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from benchmarks.commands import TWO_ROOMS, textworld_two_rooms
from benchmarks.measuring import ADVENTURE_4, least, report, seconds
from moollm_nb.gym import WorldEnv
from tests.worlds import write_files

EPISODE = 50
STEPS = 300
FEWER_STEPS = {"adventure-4": 25}

Choices = list[str]  # The admissible commands, or none once the episode is over.


def random_play(reset: Callable[[], Choices], step: Callable[[str], Choices]) -> Iterator[None]:
    """Take a step each time that it is advanced. No two episodes are the same."""
    chance = random.Random(0)
    while True:
        choices = reset()
        assert choices
        for _ in range(EPISODE):
            choices = step(chance.choice(choices))
            yield
            if not choices:
                break


def cost(play: Iterator[None], steps: int = STEPS) -> float:
    """Seconds a step, by the clock, since TextWorldExpress works in another process."""
    return seconds(lambda: [next(play) for _ in range(steps)]) / steps


def ours(source: str | Path) -> Iterator[None]:
    env = WorldEnv(source)
    env.reset(seed=0)
    return random_play(
        lambda: env.reset()[-1]["admissible_commands"],
        lambda line: env.step(line)[-1]["admissible_commands"],
    )


def textworlds(file: str) -> Iterator[None]:
    import textworld

    game = textworld.start(file, textworld.EnvInfos(admissible_commands=True))

    def step(line: str) -> Choices:
        state, _, done = game.step(line)
        return [] if done else state.admissible_commands

    return random_play(lambda: game.reset().admissible_commands, step)


def textworld_quest(folder: Path) -> str:
    """Generate a game of the mystery's size, as `tw-make custom` does."""
    import textworld

    options = textworld.GameOptions()
    options.seeds, options.path = 0, str(folder / "quest.z8")
    options.nb_rooms, options.nb_objects, options.quest_length = 8, 20, 5
    return str(textworld.make(options)[0])


def textworld_expresses(stack: ExitStack) -> Iterator[None]:
    from textworld_express import TextWorldExpressEnv

    game = stack.enter_context(closing(TextWorldExpressEnv(envStepLimit=EPISODE + 1)))
    game.load("cookingworld", "")

    def step(line: str) -> Choices:
        _, _, done, info = game.step(line)
        return [] if done else info["validActions"]

    play = random_play(lambda: game.reset(seed=0)[1]["validActions"], step)
    cost(play, 3000)  # Java compiles what it runs often.
    return play


def main() -> None:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        plays = {
            "TextWorld, two rooms": textworlds(textworld_two_rooms(folder)),
            "TextWorld, eight rooms": textworlds(textworld_quest(folder)),
            "two rooms": ours(write_files(folder / "source", TWO_ROOMS)),
            "the mystery": ours("mystery"),
            "the tour": ours("tour"),
            "adventure-4": ours(ADVENTURE_4),
        }
        if shutil.which("java"):
            plays["TextWorldExpress, cookingworld"] = textworld_expresses(stack)
        else:
            report("TextWorldExpress", "not run, as it needs Java")
        trials = [partial(cost, play, FEWER_STEPS.get(key, STEPS)) for key, play in plays.items()]
        costs = dict(zip(plays, least(3, *trials), strict=True))
    for name, each in costs.items():
        rate = f"{1 / each:,.0f} a second"
        if name.startswith("TextWorld"):
            report(name, rate)
            continue
        size = "two rooms" if name == "two rooms" else "eight rooms"
        ratio = costs[f"TextWorld, {size}"] / each
        target = "" if name == "adventure-4" else "at least 1x"
        report(name, f"{rate}, {ratio:.2f}x TextWorld's {size}", target, ratio >= 1)
