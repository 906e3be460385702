"""The limits, errors and key handling of hosted services, acted out by stand-ins."""

import json
import time
from email.utils import formatdate

import openai
import pytest

from moollm_nb import CommandError
from moollm_nb.conversation import Agent, Model, services
from tests.conversation.service import COUNTS, Raw, Service, Streamed, scene
from tests.conversation.test_pictures import picture
from tests.conversation.voices import texts
from tests.worlds import ids, refused, write_files


def error(message, status=400, headers=None, **more):
    return Raw(json.dumps({"error": {"message": message, **more}}), status, headers or {})


def limit_in(body):
    return body.get("max_tokens") or body["max_completion_tokens"]


def capped(cap, reply, words="max_tokens is too large: {1}. This model supports at most {0}."):
    return lambda body: error(words.format(cap, limit_in(body))) if limit_in(body) > cap else reply


def azure(reply):
    def answer(body):
        if "max_tokens" in body:
            return error("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        return reply(body) if callable(reply) else reply

    return answer


def thinker(needs, sign="counted"):
    """A model that reasons for some tokens before it says Hello."""

    def answer(body):
        spent, fits = min(needs, limit_in(body)), limit_in(body) > needs
        counts = {"prompt_tokens": 100, "completion_tokens": spent}
        counts |= {
            "counted": {"completion_tokens_details": {"reasoning_tokens": spent}},
            "in the total": {"completion_tokens": 0, "total_tokens": 100 + spent},
        }.get(sign, {})
        thoughts = {"tagged": ["<think>Hm.", "</think>" * fits], "streamed": [{"reasoning": "Hm."}]}
        pieces = [*thoughts.get(sign, []), "Hello." * fits]
        return Streamed(pieces, "stop" if fits else "length", counts)

    return answer


def strict(reply):
    def answer(body):
        enums = []
        schema = json.dumps(body["response_format"])
        json.loads(schema, object_hook=lambda part: enums.extend(part.get("enum", [])))
        if any('"' in each or "\\" in each or "\n" in each for each in enums) or len(enums) > 1000:
            return error("Invalid schema for response_format")
        return reply

    return answer


@pytest.fixture
def bob(room_of, model):
    return room_of("Bob", model=model)


@pytest.fixture
def pauses(monkeypatch):
    """Each wait between tries. It takes no time, but moves the clock that the retries read."""

    class Clock(list):
        sleep, time = list.append, staticmethod(time.time)

        def monotonic(self):
            return sum(self)

    monkeypatch.setattr(services, "time", clock := Clock())
    return clock


def test_a_long_scene_keeps_under_the_usual_cap(voiced, service):
    service.usual = capped(16_384, scene(*[{}] * 20))
    assert "Step 20" in voiced.do("simulate 20").text
    assert list(map(limit_in, service.requests)) == [16_384]


@pytest.mark.parametrize(
    "words",
    [
        "max_tokens is too large: {1}. This model supports at most {0} completion tokens",
        "`max_tokens` must be less than or equal to `{0}`",
        "max_tokens: {1} > {0}, which is the maximum",
        "Invalid max_tokens value, the valid range of max_tokens is [1, {0}]",
    ],
)
def test_a_lower_cap_is_learnt_from_the_refusal(voiced, service, words):
    service.usual = capped(4096, scene(*[{}] * 5), words)
    for _ in range(2):
        voiced.do("simulate 5")
    assert list(map(limit_in, service.requests)) == [4800, 4096, 4096]


def test_a_scene_that_reaches_the_cap_says_so(voiced, service):
    service.will_say(Streamed(["{"], "length"))
    assert "the cap of 16,384 tokens" in refused(voiced, "simulate 20")


def test_the_limit_is_renamed_once_and_for_all(bob, service):
    service.usual = azure(capped(200, "Hello."))
    assert [texts(bob.say("hi")) for _ in range(2)] == [["Hello."]] * 2
    assert ["max_tokens" in each for each in service.requests] == [True, False, False, False]
    assert bob.cost.calls == 2


def test_a_service_that_refuses_both_names_is_asked_twice(bob, service):
    service.usual = error("Use 'max_completion_tokens' instead.")
    with pytest.raises(CommandError, match=r"\(400\): Use 'max_comp"):
        bob.say("hi")
    assert len(service.requests) == 2


@pytest.mark.parametrize("sign", ["counted", "in the total", "tagged", "streamed", "no sign"])
def test_a_model_that_turns_out_to_reason_is_given_room(bob, room_of, service, sign):
    service.usual = thinker(2000, sign)
    bob.model.record("takes.jsonl")
    assert [texts(bob.say("hi")) for _ in range(2)] == [["Hello."]] * 2
    assert list(map(limit_in, service.requests)) == [300, 8300, 8300]
    assert (bob.cost.calls, bob.cost.output) == (3, 4300)
    assert texts(room_of("Bob", model=Model().replay("takes.jsonl")).say("hi")) == ["Hello."]


def test_reasoning_that_outgrows_its_room_is_named(room_of, service):
    service.usual = thinker(5000)
    room = room_of("Bob", model=Model().use("tiny", service.url, reasoning_effort="low"))
    with pytest.raises(CommandError, match=r"reasoning .* 4,300 tokens.*--reasoning-effort"):
        room.say("hi")
    assert [each["reasoning_effort"] for each in service.requests] == ["low"]


def test_the_second_try_is_within_the_budget(room_of, service):
    service.usual = thinker(2000)
    room = room_of("Bob", model=Model().use("tiny", service.url, token_budget=2000))
    with pytest.raises(CommandError, match=r"its reasoning counts .* The budget stops"):
        room.say("hi")
    assert (len(service.requests), room.cost.output) == (1, 300)


def test_an_unknown_effort_is_refused(service):
    with pytest.raises(CommandError, match=r"'hard' is not a reasoning effort.*low, medium"):
        Model().use("tiny", service.url, reasoning_effort="hard")


GEMINI_BUSY = [{"error": {"message": "Quota.", "details": [{"retryDelay": "9s"}]}}]


@pytest.mark.parametrize(
    ("busy", "waits"),
    [
        (error("slow", 429, {"Retry-After": "7"}), [7, 7]),
        (error("slow", 429, {"Retry-After": "1", "retry-after-ms": "250"}), [0.25, 0.25]),
        (error("down", 503, {"Retry-After": formatdate(0, usegmt=True)}), [0, 0]),
        (error("down", 503, {"Retry-After": "soon"}), [0.5, 1]),
        (Raw(json.dumps(GEMINI_BUSY), 429), [9, 9]),
    ],
)
def test_a_busy_service_is_waited_for(bob, service, pauses, busy, waits):
    service.will_say(busy, busy, "Here.")
    assert (texts(bob.say("hi")), pauses, bob.cost.calls) == (["Here."], waits, 1)


@pytest.mark.parametrize(
    ("reply", "tries", "why"),
    [
        (error("down", 503), 4, r"unavailable \(503\). Try again later. It said: down"),
        (error("slow", 429, {"Retry-After": "50"}), 3, "Try again in 50 seconds"),
        (error("slow", 429, {"Retry-After": formatdate(2**33, usegmt=True)}), 1, "Try again in"),
        (error("No credit.", 429, code="insufficient_quota"), 1, r"\(429\): No credit"),
        (error("oops", 500), 1, "oops"),
    ],
)
def test_retries_are_few_and_within_the_time_out(bob, service, pauses, reply, tries, why):
    service.usual = reply
    with pytest.raises(CommandError, match=why):
        bob.say("hi")
    assert (len(service.requests), bob.cost.calls) == (tries, 0)
    assert float(service.headers[-1]["x-stainless-read-timeout"]) + sum(pauses) == 120


def test_a_wait_can_be_interrupted_and_costs_nothing(bob, service, pauses):
    def interrupt(seconds):
        raise KeyboardInterrupt

    pauses.sleep = interrupt
    service.will_say(error("slow", 429), "Here.")
    with pytest.raises(KeyboardInterrupt):
        bob.say("hi")
    assert (bob.cost.calls, texts(bob.say("again"))) == (0, ["Here."])


def whole(**message):
    choice = {"message": message, "finish_reason": "stop"}
    return Raw(json.dumps({"choices": [choice], "usage": COUNTS}))


@pytest.mark.parametrize(
    ("reply", "why", "paid"),
    [
        (Streamed([{"refusal": "I will"}, {"refusal": " not."}]), "tiny refused: I will not.", 1),
        (whole(content=None, refusal="No."), "tiny refused: No.", 1),
        (Streamed([]), "tiny gave an empty reply for Bob.", 1),
        (Streamed(["<think>Hm.</think>", " \n"]), "tiny gave an empty reply for Bob.", 1),
        (Raw(json.dumps([{"error": {"message": "No\nsuch."}}]), 404), r"\(404\): No such.", 0),
        (Raw(json.dumps([{"error": {"message": "Overloaded."}}])), ": Overloaded.", 1),
    ],
)
def test_a_call_that_gives_no_words_says_why(bob, service, reply, why, paid):
    service.will_say(reply)
    with pytest.raises(CommandError, match=f"{why}$"):
        bob.say("hi")
    assert bob.cost.calls == paid


@pytest.mark.parametrize("name", ["tea cup", "Ann's tea cup", 'the 12" cup'])
def test_any_thing_may_be_in_a_scene(voiced, service, name):
    write_files(voiced.world.root, {f"parlour/{name}.yml": "object: {name: Cup}"})
    service.will_say(strict(scene({})))
    voiced.do("simulate 1")
    choices = service.schema()["$defs"]["step"]["properties"]["hare"]["properties"]["does"]["enum"]
    (command,) = [each for each in choices if "cup" in each]
    service.will_say(scene({"hare": {"does": command}}))
    assert "Hare takes Cup." in voiced.do("simulate 1").text
    assert ids(voiced.here.things) == ["biscuit"]


def test_the_moderator_may_pick_any_name(room_of, model, service):
    room = room_of("Bob", Agent('Cy "Ace" \\o'), model=model, turn_mode="directed")
    service.will_say(strict({"next": "Cy 'Ace' 'o"}), "Me?")
    assert [each.sender for each in room.say("hi")] == [room.agents[2].id]


def test_a_crowd_has_too_many_choices_for_enums(voiced, service):
    crowd = [f"mouse{number}" for number in range(32)]
    write_files(voiced.world.root, {f"parlour/{c}.yml": f"character: {{name: {c}}}" for c in crowd})
    service.will_say(strict(scene(dict.fromkeys(crowd, "Eek."))))
    assert voiced.do("simulate 1").text.count("Eek.") == 32


@pytest.fixture
def sent(monkeypatch):
    """The host and key of each request, which goes to a function and to no network."""
    seen = []

    class Offline(openai.DefaultHttpxClient):
        def send(self, request, **_):
            seen.append((request.url.host, request.headers["Authorization"].split()[1]))
            raise OSError("There is no network here.")

    monkeypatch.setattr(openai, "DefaultHttpxClient", Offline)
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    monkeypatch.setenv("ART_KEY", "art")
    return seen


CHAT, ART = "https://chat.invalid/v1", "https://art.invalid/v1"


@pytest.mark.parametrize(
    ("variables", "url", "key"),
    [
        ({}, None, "theirs"),
        ({}, CHAT, "none"),
        ({}, "http://api.openai.com/v1", None),
        ({}, "http://localhost:1/v1", "theirs"),
        ({"OPENAI_BASE_URL": CHAT}, None, "theirs"),
        ({"OPENAI_BASE_URL": CHAT}, "http://localhost:1/v1", "none"),
        ({"OPENAI_BASE_URL": CHAT}, services.OPENAI, None),
        ({"MOOLLM_API_KEY": "ours"}, CHAT, "ours"),
    ],
)
def test_which_key_a_chat_model_gets(room_of, sent, monkeypatch, variables, url, key):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises((CommandError, OSError)):
        room_of("Bob", model=Model().use("tiny", url)).say("hi")
    assert [each for _, each in sent] == ([key] if key else [])


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({}, ("api.openai.com", "theirs")),
        ({"base_url": ART}, ("art.invalid", "none")),
        ({"base_url": ART, "key_variable": "ART_KEY"}, ("art.invalid", "art")),
        ({"base_url": ART, "key_variable": "UNSET_KEY"}, ("art.invalid", "none")),
        ({"base_url": CHAT}, ("chat.invalid", "ours")),
        ({"base_url": "http://chat.invalid/v1"}, ("chat.invalid", "none")),
    ],
)
def test_which_key_an_image_model_gets(room_of, sent, monkeypatch, tmp_path, entry, expected):
    monkeypatch.setenv("MOOLLM_API_KEY", "ours")
    entries = json.dumps({"daub": {"model": "daub-1", **entry}})
    write_files(tmp_path, {"config/image_models.json": entries})
    with pytest.raises(CommandError):
        room_of(model=Model().use("tiny", CHAT), image_model="daub").illustrate("a cat")
    assert sent == [expected]


def test_a_busy_image_service_is_waited_for(room_of, service, pauses, tmp_path):
    entries = json.dumps({"daub": {"model": "daub-1", "base_url": service.url}})
    write_files(tmp_path, {"config/image_models.json": entries})
    service.will_say(error("slow", 429), picture())
    assert (room_of(image_model="daub").illustrate("a cat").source, pauses) == ("daub-1", [0.5])


@pytest.mark.parametrize("redirected", [False, True])
def test_no_secret_of_one_service_reaches_another(room_of, service, monkeypatch, redirected):
    monkeypatch.setenv("OPENAI_BASE_URL", service.url)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "api-key: secret\nAuthorization: Bearer secret")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    with Service() as other:
        service.usual = Raw("", 307, {"Location": f"{other.url}/chat/completions"})
        room_of("Bob", model=Model().use("tiny", None if redirected else other.url)).say("hi")
    assert [each["api-key"] for each in service.headers] == ["secret"] * redirected
    assert ["secret" in str(each) for each in other.headers] == [False]
