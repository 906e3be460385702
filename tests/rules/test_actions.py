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

    @house.action("fumble", on="hall")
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
