"""Chance, waiting, flags, things that tick, and values in text."""

import pytest

import moollm_nb
from tests.worlds import do, refused


def thing(steps, more=""):
    return f"object:\n  name: Gadget\n  n: 3\n  {more}\n  actions: {{POKE: {{do: {steps}}}}}\n"


@pytest.fixture
def gadget(house_with):
    return lambda steps, more="", **options: house_with(
        {"hall/gadget.yml": thing(steps, more)}, **options
    )


def events(me, ticks=1):
    return [(each.tick, each.what, each.room) for each in me.do(f"tick {ticks}").value]


def test_chance_comes_from_the_seed(gadget):
    def tosses(me):
        return ["heads" in me.do("poke gadget").text for _ in range(40)]

    steps = "{chance: 0.3, then: {tell: heads}, else: {tell: tails}}"
    me = gadget(steps, seed=1)
    fork, first = me.fork(), tosses(me)
    assert 4 <= sum(first) <= 22
    cell = me.do("transcript").value
    assert cell.count("poke gadget") == 40
    me.do("undo 40")
    assert tosses(me) == tosses(fork) == tosses(gadget(steps, seed=1)) == first
    assert tosses(gadget(steps, seed=2)) != first


@pytest.mark.parametrize(("chance", "happens"), [(0, False), (1, True), ("100%", True)])
def test_a_chance_may_be_certain(gadget, chance, happens):
    me = gadget(f"{{chance: {chance}, tell: yes!}}")
    assert ("yes!" in me.do("poke gadget").text) == happens


@pytest.mark.parametrize(
    "step",
    [
        *(f"{{chance: {each}, then: {{tell: a}}}}" for each in (30, -1, "often", "null")),
        *(f"{{after: {each}, then: {{tell: a}}}}" for each in (0, 1.5, "soon", "1e99")),
        *("{after: 2}", "{after: 2, then: {tell: a}, else: {tell: b}}", "{flag: []}"),
    ],
)
def test_a_malformed_step_says_how_to_write_it(gadget, step):
    assert "hall/gadget.yml: write it as" in refused(gadget(step), "poke gadget")


def test_after_follows_its_owner_and_survives_reopening_and_undo(gadget, players):
    me = gadget("{after: 3, then: [{add: {n: 1}}, {tell: 'Bang {n}.'}]}")
    do(me, "poke gadget;get gadget;north;tick")
    me.close()
    players.append(me := moollm_nb.open_world(me.world.root))
    assert events(me.fork(), 5) == events(me, 5) == [(3, "Bang 4.", "study")]
    me.do("undo")
    assert events(me, 5) == [(3, "Bang 4.", "study")]
    assert events(me, 5) == []


def test_after_is_not_run_by_a_namesake(house_with):
    steps = "{after: 1, then: {tell: Bang.}}"
    me = house_with({"hall/gadget.yml": thing(steps), "attic/gadget.yml": thing(steps)})
    do(me, "poke gadget;get gadget;north;drop gadget;south")
    assert events(me) == [(1, "Bang.", "study")]


def test_after_outlives_its_owner(gadget):
    me = gadget("[{remove: self}, {after: 2, then: [{add: {player.ill: 1}}, {tell: Ugh.}]}]")
    do(me, "poke gadget;north")
    assert events(me, 2) == [(2, "Ugh.", "study")]
    assert "ill: 1" in (me.world.root / "people/ann/CHARACTER.yml").read_text()


def test_a_faulty_timer_is_reported_and_does_not_stop_time(gadget):
    me = gadget("{after: 1, then: [{add: {n: 1}}, {remove: unicorn}]}")
    me.do("poke gadget")
    [(_, what, _)] = events(me, 3)
    assert what.startswith('Not carried out: There is no "unicorn"')
    assert "n: 3" in (me.world.root / "hall/gadget.yml").read_text()


def test_only_so_many_timers_may_wait(gadget):
    me = gadget("[" + "{after: 9, tell: a}, " * 101 + "]")
    me.do("poke gadget")
    assert "At most 200" in refused(me, "poke gadget")


def test_a_thing_ticks_once_wherever_it_is(house_with):
    clock = thing("[]", "on_tick: {do: [{add: {n: 1}}, {tell: 'Tock {n}.'}]}")
    me = house_with({"hall/gadget.yml": clock, "hall/box.yml": "name: Box\nopen: true\n"})
    assert events(me) == [(1, "Tock 4.", "hall")]
    do(me, "put gadget in box;get box;north")
    assert events(me) == [(2, "Tock 5.", "study")]
    do(me, "south;give box to bob;north")
    assert events(me) == [(3, "Tock 6.", "hall")]


def test_inline_things_and_new_files_tick(house_with):
    attic = "name: Attic\non_tick: Creak.\nobjects: [{name: Tap, on_tick: Drip.}]"
    me = house_with({"attic/ROOM.yml": attic})
    assert events(me) == [(1, "Creak.", "attic"), (1, "Drip.", "attic")]
    me.do("set lamp.on_tick Hiss.")
    assert (2, "Hiss.", "hall") in events(me)


def test_on_a_tick_a_character_runs_commands_as_itself(house_with):
    bob = "character: {name: Bob, location: hall/, on_tick: {do: {if: room == hall, run: north}}}"
    me = house_with({"people/bob.yml": bob})
    assert [room for *_, room in events(me, 2)] == ["hall"]
    assert me.here.path == "hall"
    assert "study/" in (me.world.root / "people/bob.yml").read_text()


def test_a_flag_that_a_step_can_set_is_false_until_it_does(house_with):
    lever = "name: Lever\nactions: {PULL: {guard: oiled, do: {unflag: oiled}}}"
    me = house_with({"hall/lever.yml": lever, "hall/gadget.yml": thing("{flag: Oiled}")})
    assert "needs oiled" in refused(me, "pull lever")
    do(me, "poke gadget;pull lever")
    assert "needs oiled" in refused(me, "pull lever")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{n} and {n * 2}, {n / 2}, {n - 3}", "3 and 6, 1.5, 0"),
        ("{player.name} in { room.name }", "Ann in Great Hall"),
        ("[{blank}] {tags}", "[] a, b"),
        ("{me.__class__} {nothing} {{n}} ${n} {true} {n, n} {actions} {} {n", None),
    ],
)
def test_braces_show_values_or_stay_as_written(gadget, text, shown):
    me = gadget(f"[{{tell: '{text}'}}, {{say: '{text}'}}]", "blank: ''\n  tags: [a, b]")
    assert me.do("poke gadget").text.split("\n\n")[1:] == [
        shown or text,
        f"Gadget: {shown or text}",
    ]


def test_a_text_shows_only_so_many_values_of_so_many_characters(gadget):
    me = gadget(f"{{tell: '{{long}}{' {n}' * 200}'}}", f"long: {'x' * 3000}")
    said = me.do("poke gadget").text
    assert (said.count("x"), said.count("3"), said.count("{n}")) == (2000, 199, 1)


def test_hooks_and_exits_show_values(house_with):
    exits = "{south: {to: ../hall/, description: 'Mind, {player.name}.'}}"
    me = house_with({"study/ROOM.yml": f"name: Study\non_enter: In {{name}}.\nexits: {exits}"})
    assert "In Study." in me.do("north").text
    assert "Mind, Ann." in me.do("examine south").text


@pytest.mark.parametrize("value", ["'{n}'", "{n}"])
def test_braces_as_a_whole_value_are_that_value(gadget, value):
    me = gadget(f"[{{set: {{player.gold: {value}}}}}, {{add: {{player.gold: {value}}}}}]")
    me.do("poke gadget")
    assert "gold: 6\n" in (me.world.root / "people/ann/CHARACTER.yml").read_text()


def test_an_after_step_keeps_the_actions_argument(house_with):
    phone = """
        name: Phone
        actions:
          DIAL:
            parameters: [number]
            do: {after: 1, then: {if: number == 12, then: {tell: "{argument} rings back."}}}
    """
    me = house_with({"hall/phone.yml": phone})
    do(me, "dial 12;dial 13")
    assert events(me) == [(1, "12 rings back.", "hall")]
