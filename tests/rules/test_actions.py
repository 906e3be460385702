from pathlib import Path

import pytest

import moollm_nb
from tests.worlds import do, files_of, ids, refused

URN = """
    object:
      name: Urn
      cups: 1
      actions:
        POUR:
          score: 30
          guard: cups > 0
          satisfies: {thirst: 4}
          score_if: room == "study"
          do:
            - add: {cups: -1, player.tips: 2}
            - spawn: {name: Tea, hot: true}
            - say: Mind, it's hot.
            - get tea
            - if: cups == 0
              then: {set: {state: empty}}
        KICK: {score: 0, do: [remove: self]}
"""
SIM = "character:\n  location: hall/\n  autonomous: true\n  needs: {thirst: 5, fun: 9}\n"


def test_a_do_list_really_works_and_is_one_step(house_with):
    me = house_with({"hall/urn.yml": URN})
    before = files_of(me.world.root)
    assert "Urn: Mind, it's hot." in me.do("pour urn").text
    assert me.inventory[0].data == {"name": "Tea", "hot": True}
    urn = me.do("examine urn").value.data
    assert (urn["cups"], urn["state"], me.do("examine me").value.data["tips"]) == (0, "empty", 2)
    assert "needs cups > 0" in refused(me, "pour urn")
    assert "urn" not in ids(do(me, "kick urn; look").value.things)
    me.do("undo 2")
    assert files_of(me.world.root) == before


@pytest.mark.parametrize(
    ("step", "message"),
    [
        *(
            (line, "not something that a character can do")
            for line in (
                "flag vip",
                "zoom in vault",
                "undo",
                "as bob",
                "dig west X",
                "set lamp.x 1",
                "tick",
            )
        ),
        ("{set: {player.location: vault}}", "run a command"),
        ("{spawn: ../../x.yml}", "no ../../x.yml"),
        ("{sayy: hello}", "Did you mean say?"),
        ("{if: n, then: {tell: a}, esle: {tell: b}}", "Did you mean else?"),
        ("{if: [n], then: {tell: a}}", "write it as {if:"),
        ("{spawn: {hot: true}}", "needs a name"),
        ("{spawn: ROOM.yml}", "is a room"),
        ("{remove: self}, {set: {n: 2}}", "after it has gone"),
        ("pull", "set each other off"),
    ],
)
def test_a_do_list_gets_only_what_a_character_could_do(house_with, step, message):
    me = house_with({"hall/lever.yml": f"actions: {{PULL: {{do: [{{add: {{n: 1}}}}, {step}]}}}}"})
    assert message in refused(me, "pull lever")


def test_why_shows_the_arithmetic(house_with):
    me = house_with({"hall/urn.yml": URN, "people/ann/CHARACTER.yml": SIM})
    assert (
        '30 base + 0 (room == "study": false) + 40 (thirst is 5 of 10, and gets 4) = 70; '
        "needs cups > 0: true"
    ) in me.do("why urn").text
    assert do(me, "get urn; north; why urn").value[0].score == 90


def test_a_verb_passes_to_the_room_and_then_outward(house_with):
    me = house_with(
        {"study/ROOM.yml": "actions: {DUST: {response: Achoo.}}", "study/nook/book.yml": ""}
    )
    assert do(me, "enter nook; dust book").text == "DUST Book.\n\nAchoo."


def test_a_function_is_an_action_and_its_commands_are_one_step(house):
    @house.action("juggle", on="lamp", score=99)
    def juggle(me, lamp):
        do(me, "get lamp; light lamp")
        return f"{lamp.name} whirls past {len(me.here.things)} statue."

    assert "JUGGLE (99) ← default" in house.do("pie lamp").text
    assert "Brass Lamp whirls past 1 statue." in house.do("juggle lamp").text
    assert house.do("undo").text == "Undid: juggle lamp"

    @house.action("fumble", on="hall/")
    def fumble(me, room):
        me.do("get lamp")
        raise ValueError

    with pytest.raises(ValueError):
        house.do("fumble")
    assert house.inventory == []


def test_a_character_walks_to_what_it_needs_and_does_it(house_with):
    me = house_with({"attic/urn.yml": URN, "people/bob.yml": SIM})
    before = files_of(me.world.root)
    assert [each.what for each in me.do("tick 4").value] == [
        "walks to study, to POUR Urn (74)",
        "walks to attic, to POUR Urn (98)",
        "POUR Urn (82)",
    ]
    past = me.do("needs bob").value["bob"]
    assert [row["thirst"] for row in past.values()] == [5, 4.5, 4, 7.5, 7]
    assert "<img" in me.do("needs")._repr_html_()
    me.do("undo")
    assert files_of(me.world.root) == before


def test_ties_are_settled_by_the_seed(house_with):
    toys = {f"hall/toy-{n}.yml": "actions: {PLAY: {}}" for n in range(5)}
    source = house_with({**toys, "people/bob.yml": SIM}).world.root

    def story(seed, *lines):
        with moollm_nb.play(source, seed=seed) as me:
            return [each.what for line in lines for each in me.do(line).value]

    assert story(1, "tick 8") == story(1, "tick 3", "tick 5") != story(2, "tick 8")


def test_the_thing_with_the_best_line_answers_what_is_said(house_with):
    me = house_with(
        {
            "hall/urn.yml": "actions: [{trigger: so dry, score: 0.9, response: Tea?}]\nname: Urn\n",
            "hall/tap.yml": "actions: [{trigger: dry, score: 40, response: Drip.}]\nname: Tap\n",
        }
    )
    assert me.do("say I am SO DRY!").text.endswith("\nUrn: Tea?")
    assert me.do("say dry land").text.endswith("\nTap: Drip.")
    assert me.do("say laundry").text == "Ann: laundry"
    assert [each.agent for each in me.do("chat").value] == ["ann", "urn", "ann", "tap", "ann"]


def test_a_functions_own_file_error_is_not_blamed_on_the_world(house):
    @house.action("consult", on="lamp")
    def consult(me, lamp):
        me.do("get lamp")
        return Path("oracle.txt").read_text()

    with pytest.raises(FileNotFoundError, match="oracle"):
        house.do("consult lamp")
    assert house.inventory == []


@pytest.mark.parametrize(
    ("verb", "moves", "line", "file"),
    [
        ("USE", "throw ./cup north,", "use ./cup", "study/inbox/cup.yml"),
        ("USE", "get ./cup,", "use ./cup", "people/ann/inventory/cup-2.yml"),
        ("USE", "put ./cup in statue,", "use ./cup", "hall/statue.contents/cup.yml"),
        ("THROW", "", "throw ./cup north", "study/inbox/cup.yml"),
    ],
)
def test_a_do_list_follows_its_thing(house_with, verb, moves, line, file):
    cup = f"actions: {{{verb}: {{do: [{moves} set: {{used: true}}]}}}}\n"
    me = house_with({"hall/cup.yml": cup, "people/ann/inventory/cup.yml": "name: Other\n"})
    me.do(line)
    files = files_of(me.world.root)
    assert files[file].decode() == cup + "used: true\n"
    assert "hall/cup.yml" not in files
    assert files["people/ann/inventory/cup.yml"] == b"name: Other\n"


def test_a_thing_written_inside_another_keeps_count(house_with):
    box = "contents: [{name: Bell, actions: {RING: {do: [add: {n: 1}, add: {n: 1}]}}}]"
    assert do(house_with({"hall/box.yml": box}), "ring bell; x bell").value.data["n"] == 2


def test_a_do_list_changes_the_field_that_a_condition_reads(house_with):
    stove = """
        state: {oil: 5}
        tea-bags: 3
        actions:
          BREW:
            guard: self.oil > 4 and tea_bags > 2
            do: {add: {oil: -1, tea_bags: -1}}
    """
    me = house_with({"hall/stove.yml": stove})
    data = do(me, "brew stove; x stove").value.data
    assert (data["state"], data["tea-bags"], len(data)) == ({"oil": 4}, 2, 3)
    assert "it needs" in refused(me, "brew stove")


def test_a_spawned_file_is_a_true_copy(house_with):
    elf = "# Tall.\ncard: {name: Elf}\n"
    me = house_with(
        {
            "study/elf.yml": elf,
            "hall/imp.yml": "character: {name: Imp, location: study/}",
            "hall/hat.yml": "actions: {TAP: {do: [spawn: ../study/elf.yml, spawn: imp.yml]}}",
        }
    )
    me.do("tap hat")
    assert (me.world.root / "hall/elf.yml").read_text() == elf
    assert "imp-2" in ids(me.here.characters)


@pytest.mark.parametrize(
    "steps", ["{set: {a: 1, b: 1, c: 1}}", "[light lamp, extinguish lamp, look]"]
)
def test_edits_of_a_large_file_count_as_many_steps(house_with, steps):
    lamp = f"# {'x' * 1_300_000}\ntype: light_source\nactions: {{RUB: {{do: {steps}}}}}"
    me = house_with({"hall/lamp.yml": lamp})
    assert "5,000 steps" in refused(me, "rub lamp")


def test_a_bonus_may_be_a_fraction_like_a_score(house_with):
    gong = "lamp: 2\nactions: {HIT: {score: 0.5, score_if: here(lamp), score_bonus: 0.3}}"
    assert house_with({"hall/gong.yml": gong}).do("why gong").value[0].score == 80


def test_a_rooms_own_verb_is_not_taken_for_our_command(house_with):
    me = house_with({"study/ROOM.yml": "actions: {CREATE: {response: Let there be light.}}"})
    assert "Let there be light." in do(me, "north; create here").text


def test_a_slow_need_still_drains(house_with):
    me = house_with({"people/bob.yml": SIM + "  decay: 0.004\n"})
    assert do(me, "tick 10; needs bob").value["bob"][10]["thirst"] == 4.96


def test_a_character_is_not_stuck_on_an_offer_that_cannot_run(house_with):
    window = "actions: {LOOK: {score: 90, satisfies: fun}, WIPE: {}}"
    me = house_with({"people/bob.yml": SIM, "hall/window.yml": window})
    assert [each.what for each in me.do("tick").value] == ["WIPE Window (50)"]


@pytest.mark.parametrize("line", ["search", "search here", "tick"])
def test_a_room_that_advertises_a_handling_verb_has_its_action_run(house_with, line):
    hall = "room:\n  dust: 0\n  actions:\n    SEARCH: {score: 99, do: [add: {dust: 1}]}\n"
    me = house_with({"hall/ROOM.yml": hall, "sim.yml": SIM})
    do(me, f"search statue; {line}")
    assert me.here.data["dust"] == 1
