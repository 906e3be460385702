import base64
import json

import pytest

from moollm_nb import CommandError
from tests.conversation.service import Raw
from tests.conversation.voices import saying
from tests.worlds import refused, write_files

PNG = b"\x89PNG\r\n\x1a\n and so on"


def picture(content=PNG):
    return Raw(json.dumps({"data": [{"b64_json": base64.b64encode(content).decode()}]}))


@pytest.fixture
def artist(service, tmp_path):
    entry = {"model": "daub-1", "base_url": service.url, "price": 0.04, "options": {"size": "8x8"}}
    write_files(tmp_path, {"config/image_models.json": json.dumps({"daub": entry})})
    return service


def test_the_usual_picture_is_the_floor_plan_once_a_turn(salon):
    result = salon.do("illustrate")
    assert b"Biscuit" in result.value.content
    assert "data:image/svg+xml;base64," in result._repr_html_()
    assert "a picture this turn already" in refused(salon, "illustrate again")
    salon.do("say next")
    assert salon.do("illustrate").value.file == "picture-002.svg"


@pytest.mark.parametrize(("when", "pictures"), [("never", 0), ("on_request", 1), ("always", 2)])
def test_an_agent_gets_one_picture_a_turn_and_the_room_pays(room_of, artist, when, pictures):
    artist.usual = picture()
    bob = saying("Bob", "Look.\nPICTURE: a cat\nPICTURE: a dog", "That is all.")
    room = room_of(bob, illustrate=when, image_model="daub")
    room.say("one")
    room.say("two")
    assert [each["prompt"] for each in artist.requests] == ["a cat", "That is all."][:pictures]
    assert room.cost.cost == pytest.approx(0.04 * pictures)
    assert [each.name for each in room.workers] == ["Illustrator"] * bool(pictures)


def test_the_environment_names_the_default_image_model(salon, artist, monkeypatch):
    monkeypatch.setenv("MOOLLM_IMAGE_MODEL", "daub")
    artist.will_say(picture())
    assert salon.do("illustrate a fire").value.content == PNG
    assert artist.requests == [{"model": "daub-1", "prompt": "a fire", "size": "8x8"}]


def test_a_picture_counts_against_the_budget(salon, artist):
    salon.use_model("tiny", artist.url, prices=(1, 1), budget=0.03)
    salon.do("conversation image_model daub")
    assert "The budget stops this call" in refused(salon, "illustrate")
    assert artist.requests == []


@pytest.mark.parametrize(
    ("name", "reply", "why"),
    [
        ("dab", None, 'has no "dab". It has: daub'),
        ("daub", picture(b"<svg onload=x>"), "sent no PNG, JPEG or WebP"),
        ("daub", Raw("{}", 429, {"Retry-After": "0"}), "429"),
        ("", None, "needs the image_model setting"),
    ],
)
def test_a_picture_that_fails_is_explained(room_of, artist, name, reply, why):
    artist.usual = reply
    with pytest.raises(CommandError, match=why):
        room_of(image_model=name).illustrate("a cat")
