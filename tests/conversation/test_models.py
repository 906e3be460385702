"""The client, against a service of our own: failures, the key, the budget and recordings."""

import json
import socket
import sys
import traceback
from pathlib import Path

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.conversation import Model
from tests.conversation.service import COUNTS, Raw, Streamed, scene
from tests.conversation.voices import texts
from tests.worlds import files_of

KEY = "sk-test-0123456789abcdef"
EVENTS = {"Content-Type": "text/event-stream"}


def error(message):
    return json.dumps({"error": {"message": message}})


FAILURES = {
    "429": (Raw(error("slow"), 429, {"Retry-After": "700"}), r"\(429\). Try again in 700 seconds"),
    "401": (Raw(error("bad key"), 401), r"refused the key \(401\). Set MOOLLM_API_KEY"),
    "400": (Raw(error("context too long"), 400), r"\(400\): context too long"),
    "500": (Raw("<h1>Oops</h1>", 500, {}), r"refused the request \(500\)"),
    "cut off": (Streamed(["Once upon"], "length"), "cut off, by the limit of 300 tokens"),
    "filtered": (Streamed(["Once upon"], "content_filter"), "withheld the reply"),
    "broken off": (Streamed(["Once upon"], None), "malformed or broke off"),
    "not JSON": (Raw("data: {oops\n\n", headers=EVENTS), "malformed or broke off"),
    "wrong shape": (Raw('data: {"choices": [7]}\n\n', headers=EVENTS), "malformed or broke off"),
    "error event": (Raw(f"data: {error('overloaded')}\n\n", headers=EVENTS), "overloaded"),
    "a web page": (Raw("<html>", headers={}), "malformed or broke off"),
    "a list": (Raw("[]"), "malformed or broke off"),
}


@pytest.mark.parametrize(("reply", "why"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_explained_and_the_room_goes_on(room_of, model, service, reply, why):
    room = room_of("Bob", "Cy", model=model)
    service.will_say(reply, "Here.")
    with pytest.raises(CommandError, match=why):
        room.say("hi")
    assert (len(service.requests), texts(room.transcript)) == (1, ["hi"])
    assert (room.typing, room.processing) == ({}, False)
    assert texts(room.say("again")) == ["Here."]


@pytest.mark.parametrize("midway", [False, True])
def test_a_time_out(room_of, service, midway):
    room = room_of("Bob", model=Model().use("tiny", service.url, timeout=0.2))
    service.will_say(Streamed(["Once", service.gate()]) if midway else service.gate())
    with pytest.raises(CommandError, match=r"timed out: nothing came for 0\.2 seconds"):
        room.say("hi")
    assert (texts(room.transcript), room.processing) == (["hi"], False)


def test_a_server_that_is_not_running(room_of):
    with socket.socket() as ours:  # Bound, so that nobody else has the port, but not listening.
        ours.bind(("127.0.0.1", 0))
        url = f"http://ann:hunter2@127.0.0.1:{ours.getsockname()[1]}/v1"
        with pytest.raises(CommandError, match=r"^Cannot reach 127\.0\.0\.1:\d+, or it hung up"):
            room_of("Bob", model=Model().use("tiny", url, timeout=2)).say("hi")


def test_a_reply_that_was_not_streamed_is_read_too(room_of, model, service):
    choice = {"message": {"role": "assistant", "content": "Whole."}, "finish_reason": "stop"}
    service.will_say(Raw(json.dumps({"choices": [choice], "usage": COUNTS})))
    room = room_of("Bob", model=model)
    assert (texts(room.say("hi")), room.cost.cached) == (["Whole."], 40)


def test_tokens_are_the_services_count_or_else_an_estimate(room_of, model, service):
    room = room_of("Bob", model=model)
    service.will_say("Counted.", Streamed(["x" * 80], counts=None))
    room.say("hi")
    assert (room.cost.calls, room.cost.input, room.cost.cached, room.cost.output) == (
        1,
        100,
        40,
        10,
    )
    room.say("hi")
    assert (room.cost.output, room.cost.cached) == (30, 40)


def test_a_reply_that_was_cut_off_is_still_paid_for(room_of, model, service):
    room = room_of("Bob", model=model)
    service.will_say(Streamed(["Once"], "length"))
    with pytest.raises(CommandError):
        room.say("hi")
    assert room.cost.cost == pytest.approx(0.084)


@pytest.mark.parametrize(
    ("limit", "spent"),
    [({"budget": 1.2}, lambda used: used.cost), ({"token_budget": 900}, lambda used: used.tokens)],
)
def test_the_budget_stops_the_call_that_could_go_over_it(room_of, service, limit, spent):
    model = Model().use("tiny", service.url, prices=(1000, 2000), **limit)
    room, refusals = room_of("Bob", model=model), []
    room.on_error["test"] = refusals.append
    for _ in range(12):
        room.say("hi")
    assert 0 < len(service.requests) == 12 - len(refusals) < 12
    assert spent(room.cost) <= next(iter(limit.values()))
    assert "The budget stops this call" in str(refusals[0])


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"budget": 1}, "needs prices"),
        ({"prices": (1,)}, "input,output"),
        ({"prices": (1, -2)}, "A price must be"),
        ({"prices": (1, 2), "budget": float("nan")}, "A budget must be"),
        ({"timeout": 0}, "above 0"),
        ({"base_url": "just-words"}, "not a base URL"),
    ],
)
def test_bad_options_leave_the_model_as_it_was(model, service, options, why):
    with pytest.raises(CommandError, match=why):
        model.use("other", **{"base_url": service.url} | options)
    assert model.name == "tiny"


def test_without_the_openai_package_it_says_what_to_install(service, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(CommandError, match="pip install openai"):
        Model().use("tiny", service.url)


def test_the_key_reaches_the_service_and_no_file_or_output(salon, service, monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    salon.use_model("tiny", service.url)
    salon.record("takes.jsonl")
    service.will_say(
        *(
            Raw(error(f"Wrong key {KEY}"), status, {"Retry-After": "700"})
            for status in (401, 429, 500)
        ),
        Raw(f"data: {error(KEY)}\n\n", headers=EVENTS),
        Streamed(["It is ", KEY[:9], KEY[9:]]),
    )
    shown = []
    for line in [*["whisper owl well?"] * 5, "prompt owl", "cost", "conversation"]:
        try:
            shown.append(salon.do(line)._repr_html_())
        except CommandError as failure:
            shown += traceback.format_exception(failure)
    assert set(service.keys) == {f"Bearer {KEY}"}
    assert "It is [key]" in str(shown)
    assert KEY not in f"{shown}{capfd.readouterr()}{files_of(Path.cwd(), ours=True)}"


def visit(me):
    return [me.do(line).text for line in ("whisper owl well?", "simulate 1", "look")]


def test_a_replay_gives_the_same_words_labelled_with_no_service(voiced, service, players):
    service.will_say("Hoo.", scene({"hare": {"says": "Mine!", "does": "get biscuit"}}))
    voiced.record("takes.jsonl")
    live = visit(voiced)
    replays = []
    for _ in range(2):
        players.append(me := moollm_nb.play("salon", into="again"))
        me.replay("takes.jsonl")
        replays.append(visit(me))
    said, played, seen = replays[0]
    assert (replays[1], seen, len(service.requests)) == (replays[0], live[2], 2)
    assert "Hoo. [replayed from tiny]" in said
    assert "Step 1 (replayed)\nHare: Mine!" in played
    assert "[replayed] Mine!" in me.do("chat").text
    assert (me.conversation.cost.cost, me.conversation.cost.input) == (0, 200)


def test_a_prompt_that_differs_from_the_recording_shows_where(voiced, players):
    voiced.record("takes.jsonl")
    voiced.do("whisper owl tea?")
    players.append(me := moollm_nb.play("salon", into="again"))
    me.replay("takes.jsonl")
    with pytest.raises(CommandError, match=r"not in the recording .*coffee\?.* has .*tea\?"):
        me.do("whisper owl coffee?")


def test_a_repeated_prompt_is_answered_in_the_recorded_order(room_of, model, service):
    service.will_say("Heads.", "Tails.")
    live = room_of("Bob", model=model.record("takes.jsonl"))
    tosses = [live.ask(live.agent("bob"), "Toss.") for _ in range(2)]
    again = room_of("Bob", model=Model().replay("takes.jsonl"))
    assert [again.ask(again.agent("bob"), "Toss.") for _ in range(2)] == tosses


def test_recording_loses_no_file(room_of, model):
    room, file = room_of("Bob", model=model), Path("takes.jsonl")
    model.record(file)
    room.say("first")
    first = file.read_bytes()
    model.record(file)
    assert file.read_bytes() == first
    room.say("second")
    assert Path("takes.jsonl.bak").read_bytes() == first != file.read_bytes()
    Path("notes.txt").write_text("mine")
    with pytest.raises(CommandError, match="not a recording, so it is left alone"):
        model.record("notes.txt")
    with pytest.raises(CommandError, match="A replay cannot be recorded"):
        model.replay(file).record("copy.jsonl")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (None, "Cannot read"),
        ("hello", "not a recording"),
        ('{"moollm_recording":1}\n', "no exchanges"),
        ('{"moollm_recording":1}\n{"request":', "Line 2 of takes.jsonl is damaged"),
    ],
)
def test_a_bad_recording_is_explained(content, why):
    if content:
        Path("takes.jsonl").write_text(content)
    with pytest.raises(CommandError, match=why):
        Model().replay("takes.jsonl")


STAGE = {"ROOM.yml": "prompt: Shout ${input}!", "inbox/a.txt": "hi"}


def test_a_prompt_stage_uses_the_model_and_its_recording(make_world, service):
    live, again = make_world(STAGE), make_world(STAGE)
    live.record("takes.jsonl")
    live.use_model("tiny", service.url)
    service.will_say("HI")
    assert "replayed" not in live.do("run").text
    again.replay("takes.jsonl")
    assert "replayed from a recording of tiny" in again.do("run").text
    assert service.prompts == [["Shout hi!"]]
    assert [(me.world.root / "a.txt").read_text() for me in (live, again)] == ["HI", "HI"]
    assert "All of yours" in live.do("cost").text


@pytest.mark.parametrize(("reply", "why"), [(FAILURES["429"][0], "429"), ("", "empty reply")])
def test_an_item_is_not_lost_when_the_model_fails(make_world, service, reply, why):
    me = make_world(STAGE)
    me.use_model("tiny", service.url)
    service.will_say(reply, "HI")
    assert why in me.do("run").text
    me.do("retry")
    assert me.do("next").value == "HI"


def test_a_reasoning_model_does_not_think_aloud(room_of, model, service):
    room = room_of("Bob", model=model)
    service.will_say(Streamed(["<think>\nShe greets me.\n", "DO: panic\n</think>\n\n", "Hello."]))
    assert texts(room.say("hi")) == ["Hello."]
    assert room.situation == ""


@pytest.mark.parametrize(
    "option", [{"prices": 3}, {"timeout": None}, {"reply_tokens": "5"}, {"reply_tokens": 2.5}]
)
def test_an_option_of_the_wrong_type_is_refused(service, option):
    with pytest.raises(CommandError):
        Model().use("tiny", service.url, **option)
