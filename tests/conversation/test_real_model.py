"""Against a real model. These run only if MOOLLM_TEST_BASE_URL says where one is.

They check the protocol and the shape of the replies, and not the wit of the model.
"""

import os

import pytest

import moollm_nb
from moollm_nb import CommandError
from tests.conversation.test_simulation import BELL
from tests.worlds import files_of


def use_real_model(me, **options):
    name, url = os.environ.get("MOOLLM_TEST_MODEL", "local"), os.environ["MOOLLM_TEST_BASE_URL"]
    me.use_model(name, url, **{"temperature": 0, "timeout": 280} | options)
    return me


def test_a_reply_streams_and_the_next_prompt_is_cached(salon):
    room, seen, errors = use_real_model(salon, reply_tokens=60).conversation, set(), []
    room.on_error["test"] = errors.append
    room.on_change["test"] = lambda: seen.update(room.typing.values())
    room.configure(turn_mode="directed", max_turns=1)
    for question in ("What is your favourite book?", "Why?"):
        room.say(f"@owl {question}")
    assert all("cut off" in str(each) for each in errors)  # A small model may go round in circles.
    assert len(seen) > 3
    assert 0 < room.cost.cached < room.cost.input


def test_the_moderator_picks_somebody(salon):
    room = use_real_model(salon).conversation
    room.configure(turn_mode="directed", max_turns=1)
    for name in ("hare", "owl", "tortoise"):
        salon.agent(name)(lambda cue: "Me.")
    (answer,) = salon.do("say Who can teach me patience?").value
    assert (answer.text, room.spending["Owl"].calls) == ("Me.", 1)


def test_a_scene_has_everybody_and_replays(salon, players):
    before = files_of(salon.world.root)
    use_real_model(salon).record("takes.jsonl")
    live = salon.do("simulate 1 Who gets the biscuit?").value
    assert [line.speaker.id for line in live.lines] == ["hare", "owl", "tortoise"]
    assert (live.usage.calls, bool(live.synthesis)) == (1, True)
    players.append(again := moollm_nb.play("salon", into="again"))
    again.replay("takes.jsonl")
    assert again.do("simulate 1 Who gets the biscuit?").value.synthesis == live.synthesis
    assert files_of(again.world.root) == files_of(salon.world.root)
    salon.do("restore start")
    assert files_of(salon.world.root) == before


def test_a_prose_effect_is_read(house_with):
    me = use_real_model(house_with({"hall/bell.yml": BELL}))
    text = me.do("ring bell").text
    assert "as read by a model" in text or "found no command" in text


def test_a_prompt_stage(make_world):
    me = make_world({"ROOM.yml": "prompt: Answer in one word.", "inbox/a.txt": "France's capital?"})
    assert "Paris" in use_real_model(me).do("next").value


def test_a_reply_that_is_cut_off_is_an_error(salon):
    with pytest.raises(CommandError, match="cut off"):
        use_real_model(salon, reply_tokens=2).do("simulate 1")
    assert salon.conversation.cost.output == 8
