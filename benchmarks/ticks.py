"""TICK in a town of Sims, beside the same model in Mesa; at ten times the size; in adventure-4."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import mesa

import moollm_nb
from benchmarks.measuring import ADVENTURE_4, afresh, least, report_cost, seconds
from tests.worlds import write_files

CELLS = list(product(range(3), repeat=2))
STEPS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
KITCHEN = (1, 1)
TICKS = 200

FRIDGE = """\
object:
  name: Fridge
  food: 20
  advertisements:
    EAT: {score: 5, guard: food > 0, satisfies: {hunger: 4}, do: {add: {food: -1}}}
"""
SIM = """\
character:
  name: Sim {number}
  location: room-{x}-{y}/
  autonomous: true
  needs: {{hunger: 7, social: 7}}
"""
CHAT = "  advertisements:\n    CHAT: {score: 5, satisfies: {social: 3}}\n"


def town(root: Path, people: int, chatty: bool) -> Path:
    files = {"player.yml": "character: {name: Player, location: room-0-0/}\n"}
    for x, y in CELLS:
        room = f"room:\n  name: Room {x} {y}\n  exits:\n"
        for way, (dx, dy) in STEPS.items():
            room += f"    {way}: ../room-{x + dx}-{y + dy}/\n" * ((x + dx, y + dy) in CELLS)
        if (x, y) == KITCHEN:
            room += f"  on_tick: {{do: {{add: {{fridge.food: {people // 10}}}}}}}\n"
            files[f"room-{x}-{y}/fridge.yml"] = FRIDGE
        files[f"room-{x}-{y}/ROOM.yml"] = room
    for number in range(people):
        x, y = CELLS[number % len(CELLS)]
        files[f"people/sim-{number:04}.yml"] = SIM.format(number=number, x=x, y=y) + CHAT * chatty
    return write_files(root, files)


class Sim(mesa.Agent):
    def __init__(self, model: "Town", cell: tuple[int, int]) -> None:
        super().__init__(model)
        model.grid.place_agent(self, cell)
        self.needs = {"hunger": 7.0, "social": 7.0}

    def decay(self) -> None:
        self.needs = {need: max(level - 0.5, 0) for need, level in self.needs.items()}

    def worth(self, offer: tuple[str, int, tuple[int, int]]) -> float:
        need, amount, (x, y) = offer
        distance = abs(x - self.pos[0]) + abs(y - self.pos[1])
        return 5 + 200 * (1 - self.needs[need] / 10) * amount / 10 - 2 * distance

    def step(self) -> None:
        offers = [("social", 3, other.pos) for other in self.model.agents if other is not self]
        offers += [("hunger", 4, KITCHEN)] * (self.model.food > 0)
        self.random.shuffle(offers)
        need, amount, (x, y) = max(offers, key=self.worth)
        if (x, y) != self.pos:
            dx, dy = (x > self.pos[0]) - (x < self.pos[0]), (y > self.pos[1]) - (y < self.pos[1])
            self.model.grid.move_agent(self, (self.pos[0] + dx, self.pos[1] + dy * (not dx)))
        else:
            self.needs[need] = min(self.needs[need] + amount, 10)
            self.model.food -= need == "hunger"


class Town(mesa.Model):
    def __init__(self, people: int) -> None:
        super().__init__(seed=0)
        self.grid, self.food = mesa.space.MultiGrid(3, 3, torus=False), 20
        for number in range(people):
            Sim(self, CELLS[number % len(CELLS)])

    def step(self) -> None:
        self.agents.do("decay")
        self.agents.do("step")
        self.food += len(self.agents) // 10


def in_mesa() -> float:
    model = Town(50)
    return seconds(lambda: [model.step() for _ in range(TICKS)])


def in_a_copy(world: Path, ticks: int) -> float:
    with moollm_nb.play(world, into=world.with_name("copy")) as me:
        return seconds(lambda: me.do(f"tick {ticks}"))


def open_and_tick(folder: Path) -> tuple[float, float, float, float]:
    """Return the seconds to open adventure-4 in place, and for three kinds of tick.

    Those are the first one there, a later one there, and a later one in a play copy.
    """
    import moollm_nb.features.installed  # So that importing is no part of opening.

    moollm_nb.features.installed.rulebook()
    players = []
    opening = seconds(lambda: players.append(moollm_nb.open_world(folder)))
    players.append(moollm_nb.play(ADVENTURE_4, into=folder.with_name("real-copy")))
    in_place, in_a_copy = ([seconds(partial(me.do, "tick")) for _ in range(4)] for me in players)
    return opening, in_place[0], min(in_place), min(in_a_copy)


def real_world(folder: Path) -> None:
    moollm_nb.play(ADVENTURE_4, into=folder / "real").close()
    runs = [afresh(open_and_tick, folder / "real") for _ in range(3)]
    opening, first, in_place, copied = map(min, zip(*runs, strict=True))
    report_cost("a tick of adventure-4 / opening it", copied, opening, at_most=1)
    report_cost("  the same, in place", in_place, opening, at_most=1)
    report_cost("  the first one, in place", first, opening, at_most=1)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sims = town(folder / "sims", 50, chatty=True)
        costs = least(3, partial(in_a_copy, sims, TICKS), in_mesa)
        report_cost(f"TICK {TICKS} of 50 Sims / Mesa", *costs, at_most=10)
        towns = [town(folder / str(people), people, chatty=False) for people in (500, 50)]
        costs = least(3, *(partial(in_a_copy, each, 50) for each in towns))
        report_cost("TICK 50, 500 Sims / 50", *costs, at_most=12)
        real_world(folder)
