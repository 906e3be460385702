"""Who is in a conversation, what they are called, and who hears what."""

import threading

import pytest

from moollm_nb import CommandError, conversation
from moollm_nb.conversation import Agent, Conversation
from tests.chat.logs import eventually
from tests.conversation.voices import saying, senders, texts


def names(agents):
    return [each.name for each in agents]


def test_the_public_names():
    assert conversation.__all__ == [
        *("Agent", "Conversation", "Message", "Model", "from_pack", "templates_in")
    ]


def test_an_agent_is_added_once(room_of):
    room, bob = room_of(), Agent("Bob")
    assert (room.add(bob), room.add(bob)) == (True, False)
    with pytest.raises(CommandError, match="called Bob already"):
        room.add(Agent("BOB"))
    assert (room.remove("bob"), room.remove("bob"), names(room.agents)) == (True, False, ["Ann"])


def test_the_roster_is_replaced_whole_or_not_at_all(room_of):
    room = room_of("Bob")
    with pytest.raises(CommandError):
        room.agents = [Agent("Cy"), Agent("cy")]
    assert names(room.agents) == ["Ann", "Bob"]
    room.agents = [Agent("Cy"), Agent("Di")]
    assert names(room.agents) == ["Cy", "Di"]


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "x" * 81])
def test_a_bad_name_is_refused(name):
    with pytest.raises(CommandError, match="A name must have"):
        Agent(name)


def test_a_bad_room_name_is_refused():
    with pytest.raises(CommandError, match="invalid room name"):
        Conversation("../up")


def test_an_agent_sits_in_several_rooms(room_of):
    bob = saying("Bob", "one", "two")
    first, second = room_of(bob), room_of(bob)
    assert (texts(first.say("a")), texts(second.say("b"))) == (["one"], ["two"])
    assert texts(first.transcript) == ["a", "one"]


def test_a_worker_takes_no_turn_but_its_spending_counts(room_of, model, service):
    room, clerk = room_of(model=model), Agent("Clerk", "You file things.")
    assert room.add_worker(clerk) is room.add_worker(Agent("Clerk")) is clerk
    assert (room.say("anyone?"), service.requests) == ([], [])
    service.will_say("Filed.")
    assert room.ask(clerk, "File this.") == "Filed."
    assert (names(room.workers), names(room.agents)) == (["Clerk"], ["Ann"])
    assert room.cost == room.spending["Clerk"]
    assert room.cost.cost == pytest.approx((60 * 1000 + 40 * 100 + 10 * 2000) / 1e6)


def test_the_first_human_is_the_default_and_the_real_sender_is_answered(room_of):
    room = room_of(
        Agent("Bob", function=lambda cue: f"@{cue.sender} yes?"), Agent("Cy", human=True)
    )
    assert (names(room.humans), room.human().name) == (["Ann", "Cy"], "Ann")
    assert (room.human("CY").name, room.human("bob"), room.human("nobody")) == ("Cy", None, None)
    assert texts(room.say("hi") + room.say("hi", by="cy")) == ["@Ann yes?", "@Cy yes?"]


def test_with_no_human_the_speaker_must_be_named():
    room = Conversation("bots", [Agent("Bob")])
    assert room.human() is None
    with pytest.raises(CommandError, match="by=NAME"):
        room.say("hi")


def test_waiting_for_a_human_is_not_the_same_as_processing(room_of):
    seen = []

    def ask(cue):
        seen.append((room.processing, room.waiting_for_human, dict(room.typing)))
        return "@ann tea?" if cue.text == "hi" else None

    cy = saying("Cy")
    room = room_of(Agent("Bob", function=ask), cy)
    room.say("hi")
    assert (seen, cy.cues) == ([(True, False, {"Bob": ""})], ["hi"])
    assert (room.processing, room.waiting_for_human, room.typing) == (True, True, {})
    room.say("please")
    assert (room.processing, room.waiting_for_human) == (False, False)


@pytest.mark.parametrize("mode", ["broadcast", "directed", "round_robin"])
def test_a_whisper_reaches_only_its_targets_and_is_answered_in_a_whisper(room_of, mode):
    bob, cy = saying("Bob", "mum's the word"), saying("Cy", "what?")
    room = room_of(cy, bob, turn_mode=mode)
    (answer,) = room.say("psst @cy", to="bob")
    assert (str(answer), cy.cues) == ("Bob (to Ann): mum's the word", [])
    assert (room.heard_by("cy"), len(room.heard_by("bob"))) == ([], 2)
    assert room.script.log.tail() == []


def test_a_whisper_is_in_no_other_agents_prompt(room_of, model, service):
    room = room_of("Bob", "Cy", model=model)
    room.say("first")
    room.say("the key is under the mat", to="bob")
    room.say("last")
    assert "Ann: first\nAnn (whispering to Bob): the key" in room.prompt("bob").user
    assert "the mat" not in service.sent()
    assert service.sent().startswith("You are Cy")


def test_an_agent_may_whisper_to_another(room_of):
    bob, cy, di = saying("Bob", "Nice day.\nWHISPER cy: not really"), saying("Cy"), saying("Di")
    room = room_of(bob, cy, di)
    room.say("hi")
    assert (cy.cues, di.cues) == (["hi", "Nice day.", "not really"], ["hi", "Nice day."])
    assert "not really" not in texts(room.heard_by("ann"))


def test_table_talk_reaches_no_model_and_may_come_in_the_middle_of_a_turn(room_of, model, service):
    room = room_of("Bob", Agent("Cy", human=True), Agent("Di", human=True), model=model)
    service.will_say(gate := service.gate())
    room.on_error["test"] = lambda error: None
    (turn := threading.Thread(target=room.say, args=("go on",))).start()
    eventually(lambda: service.requests)
    assert room.say("he's slow", by="cy", to="ann") == []
    assert (room.typing, len(service.requests), room.cost.calls) == ({"Bob": ""}, 1, 0)
    gate.set()
    turn.join()
    assert texts(room.transcript) == texts(room.heard_by("di")) == ["go on", "he's slow"]
    assert "slow" not in room.prompt("bob").user


def test_a_rename_repoints_references_and_leaves_history(room_of):
    bob = saying("StudentOne", "Here.")
    room, other = room_of("Cy", bob, moderator="studentone"), room_of(bob)
    room.say("roll call")
    room.say("psst", to="StudentOne")
    room.publish("marks", "A+", to="studentone")
    room.publish("essay", "Once...", by="studentone")
    room.publish("rota", "Mondays")
    before = room.script.log.path.read_bytes()

    assert room.rename("STUDENTONE", "Leah Okafor").artifacts == 2
    assert (room.agent("studentone"), room.moderator, other.agent("leah")) == (None, bob, bob)
    assert (room.settings.moderator, other.settings.moderator) == ("Leah Okafor", "")
    assert names(room.artifacts_for("leah")) == ["marks", "essay", "rota"]
    assert room.script.log.path.read_bytes().startswith(before)
    assert "psst" in texts(room.heard_by("leah"))
    for each, listener in [(room, "cy"), (room, "leah"), (other, "ann")]:
        assert texts(each.heard_by(listener)).count("StudentOne is now called Leah Okafor.") == 1


def test_a_rename_that_one_room_refuses_changes_none(room_of):
    bob = Agent("Bob")
    first, second = room_of(bob), room_of(bob, "Leah")
    assert (first.rival(bob, "leah"), first.rival(bob, "BOB")) == (None, None)
    assert second.rival(bob, "leah").name == "Leah"
    with pytest.raises(CommandError, match="In room1, somebody is called Leah already"):
        first.rename("bob", "LEAH")
    assert (bob.name, first.transcript) == ("Bob", [])


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [("zed", "Z", "Nobody here"), ("bob", "Bob", "called that already"), ("bob", " ", "A name")],
)
def test_a_rename_says_why_nothing_happened(room_of, old, new, why):
    with pytest.raises(CommandError, match=why):
        room_of("Bob").rename(old, new)


def test_whispers_do_not_pass_on_with_a_name(room_of):
    room = room_of("Bob", "Cy")
    room.say("for the first Bob", to="bob")
    room.rename("bob", "Robert")
    room.rename("cy", "Bob")
    room.add(Agent("Cy"))
    room.say("for the second Bob", to="bob")
    whispers = {
        name: [each.text for each in room.heard_by(name) if each.to]
        for name in ("Robert", "Bob", "Cy")
    }
    assert whispers == {"Robert": ["for the first Bob"], "Bob": ["for the second Bob"], "Cy": []}


def test_spending_follows_a_rename(room_of, model):
    room = room_of("Bob", model=model)
    room.say("hi")
    room.rename("bob", "Rob")
    room.say("hi")
    assert {name: each.calls for name, each in room.spending.items()} == {"Rob": 2}
    assert senders(room.transcript) == ["Ann", "Rob", "Ann"]


def test_what_is_no_agent_or_no_text_is_refused(room_of):
    with pytest.raises(CommandError, match="'Ann' is not an Agent"):
        Conversation("club", ["Ann"])
    with pytest.raises(CommandError, match="Only text can be said, and that is NoneType"):
        room_of().say(None)


def test_one_who_has_left_is_billed_apart_from_a_namesake(room_of, model):
    room = room_of("Ada", "Ada Lovelace", model=model)
    room.say("hi")
    room.remove("Ada")
    assert list(room.spending) == ["Ada", "Ada Lovelace"]


def test_a_room_that_was_opened_twice_is_told_of_a_rename_once(room_of):
    earlier = room_of(bob := Agent("Bob"))
    room = Conversation(earlier.name, [bob])
    room.rename("bob", "Rob")
    assert texts(room.transcript) == ["Bob is now called Rob."]


def test_an_agent_is_no_name(room_of):
    room = room_of(bob := Agent("Bob"))
    for option in ("by", "to"):
        with pytest.raises(CommandError, match="Give a name as text, and not <Agent Bob>"):
            room.say("hi", **{option: bob})
