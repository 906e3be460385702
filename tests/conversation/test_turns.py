"""Who speaks when."""

import threading

import pytest

from moollm_nb import CommandError
from moollm_nb.chat import ChatLog
from moollm_nb.conversation import Agent, Conversation
from moollm_nb.conversation.utterances import split_preamble, words_so_far
from tests.chat.logs import append, eventually
from tests.conversation.voices import chatty, saying, senders, texts
from tests.worlds import write_files


def test_broadcast_offers_everybody_a_turn_and_each_may_pass(room_of):
    room = room_of(
        saying("Bob", "PASS"), saying("Cy", "Me."), saying("Di"), saying("Ed", "And me.")
    )
    assert texts(room.say("Who's in?")) == ["Me.", "And me."]


def test_in_a_broadcast_whoever_is_addressed_goes_first(room_of):
    room = room_of(saying("Bob", "b"), saying("Cy", "c"))
    assert senders(room.say("What of it, @CY?")) == ["Cy", "Bob"]


def test_directed_gives_turns_only_to_those_addressed(room_of):
    bob, cy = saying("Bob", "b"), saying("Cy", "Ask @ada lovelace.")
    room = room_of(bob, cy, saying("Ada Lovelace", "Yes."), turn_mode="directed")
    assert texts(room.say("@cy, well? Write to me@bob.")) == ["Ask @ada lovelace.", "Yes."]
    assert bob.cues == []


def test_what_names_nobody_who_is_here_falls_to_the_moderator(room_of):
    picks = iter(["bob", "cy"])
    host = Agent("Host", router=lambda message, names, note: next(picks))
    room = room_of(host, saying("Bob", "Over to @Leah."), saying("Cy", "c"), turn_mode="directed")
    assert senders(room.say("Anyone?")) == ["Bob", "Cy"]


def test_round_robin_rotates_across_exchanges_and_skips_who_passes(room_of):
    agents = chatty("Bob"), saying("Cy"), chatty("Di"), chatty("Ed")
    room = room_of(*agents, turn_mode="Round-Robin", max_turns=2)
    assert senders(room.say("a") + room.say("b")) == ["Bob", "Di", "Ed", "Bob"]


@pytest.mark.parametrize("mode", ["anarchy", "", None, 7])
def test_an_unknown_mode_is_broadcast(room_of, mode):
    room = room_of(turn_mode="directed")
    room.configure(turn_mode=mode)
    assert room.settings.turn_mode == "broadcast"


def test_the_moderator_is_the_named_then_the_purpose_built_then_the_first(room_of, tmp_path):
    write_files(tmp_path, {"cy/moderate.prompt": "Route.", "bob/other.prompt": "x"})
    room = room_of(Agent("Bob", folder="bob"), Agent("Cy", folder="cy"), "Di", moderator="DI")
    order = []
    while room.moderator:
        order.append(room.moderator.name)
        room.remove(order[-1])
    assert order == ["Di", "Cy", "Bob", "Ann"]
    room.configure(moderator="")
    assert room.settings.moderator == ""


def test_a_model_moderates_with_its_own_prompt_and_a_note_that_is_never_cached(
    room_of, model, service, tmp_path
):
    write_files(tmp_path, {"host/moderate.prompt": "Cy knows fish."})
    agents = "Bob", "Cy", Agent("Host", folder="host")
    room = room_of(*agents, model=model, turn_mode="directed")
    service.will_say({"next": "cy"}, "Cod.", {"next": "Bob"}, "Beef.")
    assert senders(room.say("Fish?", note="Not Bob") + room.say("Meat?")) == ["Cy", "Bob"]
    noted, _, plain, _ = service.prompts
    assert noted[0] == plain[0]
    assert "Cy knows fish." in noted[0]
    assert ["Not Bob" in each[1] for each in service.prompts] == [True, False, False, False]
    assert service.schema(0)["properties"]["next"]["enum"] == ["Bob", "Cy", "Host"]


def test_any_agent_can_moderate_and_a_bad_pick_is_an_error(room_of, model, service):
    room = room_of("Bob", "Cy", model=model, turn_mode="directed")
    service.will_say({"next": "Zed"})
    with pytest.raises(CommandError, match="names nobody who could answer"):
        room.say("Well?")
    assert "You are the moderator" in service.prompts[0][0]


def test_with_no_model_the_moderator_picks_whoever_has_a_line(room_of):
    room = room_of(
        saying("Host", "Hm."), Agent("Cy", responses={"fish": "Cod."}), turn_mode="directed"
    )
    assert texts(room.say("Any FISH?") + room.say("Selfish?")) == ["Cod.", "Hm."]


def test_agents_stop_after_a_set_number_of_turns_with_no_human(room_of):
    room = room_of(chatty("Bob"), chatty("Cy"), max_turns=5)
    assert [len(room.say("go")), len(room.say("again"))] == [5, 5]


@pytest.mark.parametrize("mode", ["broadcast", "directed", "round_robin"])
def test_code_can_keep_a_room_with_no_human_going(mode):
    room = Conversation("bots", [chatty("Bob"), chatty("Cy")])
    room.configure(max_turns=1, turn_mode=mode)
    assert [senders(room.say("go", by="bob")) for _ in range(3)] == [["Cy"]] * 3


def test_a_script_neither_repeats_itself_nor_butts_in(room_of):
    bob, cy = Agent("Bob", responses={"ping": "pong"}), Agent("Cy", responses={"pong": "ping"})
    room = room_of(bob, cy)
    assert texts(room.say("ping") + room.say("ping")) == ["pong", "ping"] * 2
    assert room.say("@cy ping") == []


def test_each_line_says_what_wrote_it(room_of, model, service):
    room = room_of(Agent("Bob", responses={"hi": "Ho."}), saying("Cy", "Hey."), "Di", model=model)
    service.will_say("Di: Hello.")
    room.say("hi")
    assert [(each.text, each.via) for each in room.transcript] == [
        *[("hi", ""), ("Ho.", "script"), ("Hey.", "Python"), ("Hello.", "tiny")]
    ]


def test_a_model_answers_all_that_it_has_heard_in_one_call(room_of, model, service):
    room = room_of(saying("Bob", "b"), saying("Cy", "c"), "Di", model=model)
    room.say("a")
    assert len(service.requests) == 1
    assert "Ann: a\nBob: b\nCy: c" in service.sent()


def test_a_model_does_not_cost_a_character_its_scripted_line(room_of, model):
    room = room_of(saying("Bob", "ping"), Agent("Cy", responses={"ping": "pong"}), model=model)
    assert texts(room.say("go")) == ["ping", "pong"]


def test_begin_sends_the_instruction_to_the_leader_alone(room_of, model, service):
    room = room_of("Bob", "Cy", model=model, moderator="cy", turn_mode="directed")
    with pytest.raises(CommandError, match="no opening"):
        room.begin()
    room.configure(begin="Set the scene.")
    service.will_say("It is night.")
    assert list(map(str, room.begin())) == ["Cy: It is night."]
    assert "Set the scene." in service.prompts[0][1]
    assert "Set the scene." not in room.prompt("bob").user


def test_begin_with_no_model_says_how_to_set_one(room_of):
    with pytest.raises(CommandError, match="%world model NAME"):
        room_of("Bob", begin="Start.").begin()


def test_an_adjourned_room_takes_no_turns_until_it_is_resumed(room_of):
    room = room_of(saying("Bob", "Back."), begin="Start.")
    room.adjourn()
    assert (room.adjourned, room.say("hello?"), texts(room.transcript)) == (True, [], ["hello?"])
    with pytest.raises(CommandError, match="adjourned"):
        room.begin()
    room.resume()
    assert texts(room.say("now?")) == ["Back."]


def test_adjourning_ends_an_exchange_that_is_under_way(room_of):
    room = room_of(Agent("Bob", function=lambda cue: room.adjourn() or "Enough."), chatty("Cy"))
    assert texts(room.say("go")) == ["Enough."]


@pytest.mark.parametrize(
    ("reply", "preamble", "rest"),
    [
        ("<a>1</a>\n<b>not: parsed</b>\n\nHi", "<a>1</a>\n<b>not: parsed</b>", "\nHi"),
        ("<a>1</a>\nHi\n<b>2</b>", "<a>1</a>", "Hi\n<b>2</b>"),
        ("<a>1</a>\n\n<b>2</b>", "<a>1</a>", "\n<b>2</b>"),
        ("<a>1</a>", "<a>1</a>", ""),
        ("Hi <a>1</a>", "", "Hi <a>1</a>"),
        ("<a>1</b>\nHi", "", "<a>1</b>\nHi"),
        ("<b>Bold</b> words", "", "<b>Bold</b> words"),
    ],
)
def test_a_preamble_is_the_tag_lines_at_the_very_start(reply, preamble, rest):
    assert split_preamble(reply) == (preamble, rest)


def test_a_preamble_goes_unparsed_to_the_situation_unless_that_is_suppressed(room_of):
    room, told = room_of(saying("Bob", "<time>09:00</time>\n\nDawn.", "<x>y</x>\nNoon.")), []
    room.on_situation["story"] = told.append
    assert texts(room.say("a") + room.say("b", keep_situation=True)) == ["Dawn.", "Noon."]
    assert (told, room.situation, room.time) == (["<time>09:00</time>"], "<time>09:00</time>", "")


def test_no_part_of_a_whisper_shows_while_it_is_typed():
    reply = "<mood>sly</mood>\nFine.\nWHISPER cy: run"
    shown = {words_so_far(reply[:end], "Bob") for end in range(len(reply) + 1)}
    assert shown == {"", "Fi", "Fin", "Fine", "Fine."}


def test_a_generator_streams(room_of):
    room, seen = room_of(Agent("Bob", function=lambda cue: iter(["one ", "two"]))), []
    room.on_change["test"] = lambda: seen.append(room.typing.get("Bob"))
    assert texts(room.say("count")) == ["one two"]
    assert list(filter(None, seen))[:2] == ["one", "one two"]


def test_one_failure_costs_nobody_else_a_turn(room_of):
    room = room_of(Agent("Bob", function=lambda cue: 1 / 0), saying("Cy", "Still here."))
    with pytest.raises(CommandError, match="Bob's turn failed with ZeroDivisionError"):
        room.say("hi")
    assert (texts(room.transcript), room.processing) == (["hi", "Still here."], False)


def test_error_listeners_are_keyed(room_of):
    room, heard = room_of(Agent("Bob", function=lambda cue: 1 / 0)), []
    for key, label in [("sdk", "replaced"), ("story", "story"), ("sdk", "sdk")]:
        room.on_error[key] = lambda error, label=label: heard.append(label)
    room.say("a")
    del room.on_error["story"]
    room.say("b")
    assert heard == ["sdk", "story", "sdk"]


def test_a_bad_order_loses_no_other(room_of):
    room = room_of(saying("Bob", "Hi.\nWHISPER zed: psst\nPUBLISH plan: dig"))
    with pytest.raises(CommandError, match='Bob whispered to "zed"'):
        room.say("hi")
    assert room.artifact("plan").body == "dig"


def test_outsiders_are_answered_once_though_two_listen(tmp_path):
    bobs = [saying("Bob", "Hello.", "Again.") for _ in range(2)]
    first, second = (Conversation("lobby", [bob]) for bob in bobs)
    with first.listen(), second.listen():
        ChatLog("lobby").send("knock", agent="scout")
        eventually(lambda: len(first.transcript) == 2)
        append(first.script.log.path, b'{"agent":"raw","kind":"msg","msg":"no id"}\n')
        eventually(lambda: len(first.transcript) == 4)
    assert sorted(bobs[0].cues + bobs[1].cues) == ["knock", "no id"]


@pytest.mark.parametrize(
    "reply", [" WHISPER cy: run", "Fine.\n    WHISPER cy: run", "Fine.\nWHISPER cy:\nrun"]
)
def test_a_whisper_stays_one_however_it_is_laid_out(room_of, reply):
    answers = room_of(saying("Bob", reply), "Cy").say("hi")
    assert [(each.text, each.to) for each in answers if "run" in each.text] == [("run", ("Cy",))]
    shown = "".join(words_so_far(reply[:end], "Bob") for end in range(len(reply) + 1))
    assert not set(shown) & set("Wcr")


@pytest.mark.parametrize("reply", ["DO NOT PANIC: all is well.", "PICTURE THIS: a lawn."])
def test_shouting_is_not_an_order(room_of, reply):
    assert texts(room_of(saying("Bob", reply)).say("hi")) == [reply]


def test_an_async_function_is_refused_and_nothing_is_said_for_it(room_of):
    async def later(cue):
        return "Hello."

    room = room_of(Agent("Bob", function=later))
    with pytest.raises(CommandError, match="Bob's function is async"):
        room.say("hi")
    assert texts(room.transcript) == ["hi"]


def test_a_router_that_names_a_stranger_is_told_so(room_of):
    picks = iter([None, "zed"])
    room = room_of(Agent("Host", router=lambda *_: next(picks)), chatty("Cy"), turn_mode="directed")
    assert room.say("hm") == []
    with pytest.raises(CommandError, match=r"router chose 'zed'\. It may choose: Host, Cy"):
        room.say("hm")


def test_a_function_may_speak_through_another_handle_on_its_room(room_of):
    room = room_of(Agent("Bob", function=lambda cue: again.say("aside") or None))
    again = Conversation(room.name, [Agent("Di", human=True), chatty("Cy")])
    (turn := threading.Thread(target=room.say, args=("hi",), daemon=True)).start()
    eventually(lambda: not turn.is_alive())
    assert texts(room.transcript) == ["hi", "aside"]


def test_a_failure_in_the_background_is_logged_if_nobody_listens(room_of, caplog):
    room = room_of(Agent("Bob", function=lambda cue: 1 / 0))
    with room.listen():
        ChatLog(room.name).send("knock", agent="scout")
        eventually(lambda: "Bob's turn failed with ZeroDivisionError" in caplog.text)
