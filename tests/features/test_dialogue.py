"""Topics, greetings, gifts and triggers, as an author writes them."""

import pytest

from tests.worlds import do, ids, refused

BUTLER = """
    character:
      name: Hobbs
      location: hall/
      drinks: 0
      greeting:
        - {if: met, response: You again.}
        - {response: Good evening., do: {flag: met}}
      topics:
        will:
          aliases: [testament]
          response: It was changed on Tuesday.
          do: [{flag: knows-will}, {tell: He looks away.}]
        the_back_room: Dusty.
        room_service: Never.
        heir:
          - {if: drinks > 0, response: The cat.}
          - {if: knows_will, response: I could not say.}
        secret: {hidden: true, response: Hush.}
        default: Indeed.
      accepts:
        port: {response: "That makes {drinks}.", do: [{add: {drinks: 1}}, {remove: port}]}
        "@coin": Most kind.
        default: Not on duty.
      responses:
        - {trigger: boo, if: not scared, response: Eek., do: {flag: scared}}
        - {trigger: boo, score: 10, response: Not twice.}
"""


@pytest.fixture
def me(house_with):
    things = {"hall/port.yml": "name: Port\n", "hall/penny.yml": "name: Penny\ntags: [coin]\n"}
    return house_with({"hall/butler.yml": BUTLER, **things})


@pytest.mark.parametrize(
    ("about", "answer"),
    [
        *((each, "Tuesday") for each in ("will", "the WILL?", "his master's will", "testament")),
        *((each, "Dusty") for each in ("back room", "the back room", "the_back_room", "back")),
        *((each, "Indeed") for each in ("room", "heir", "weather", "willow", "?")),
        ("secret", "Hush"),
    ],
)
def test_a_question_finds_its_topic(me, about, answer):
    assert answer in me.do(f"ask butler about {about}").text


def test_talk_greets_and_lists_only_what_can_be_asked_now(me):
    first = me.do("talk to butler")
    assert first.value == ["will", "the back room", "room service"]
    assert "Hobbs: Good evening." in first.text
    assert "Tuesday" not in first.text
    said = me.do("ask hobbs about will").text
    assert said.index("Tuesday") < said.index("He looks away.")
    again = me.do("talk to butler")
    assert "You again." in again.text
    assert "heir" in again.value
    assert "I could not say." in me.do("talk to butler about heir").text
    assert "heir" not in do(me, "undo;talk to butler").value


def test_somebody_with_no_topics_has_nothing_to_say(me):
    assert me.do("ask bob about will").text == "Bob has nothing to say about that."
    assert me.do("talk to bob").text == "Bob has nothing to say just now."
    assert "Statue" in refused(me, "talk to statue")


@pytest.mark.parametrize(
    "line",
    ["ask", "ask oracle", "ask oracle about fate", "ask oracle the way", "talk", "talk to oracle"],
)
@pytest.mark.parametrize("kind", ["object", "character"])
def test_an_advertised_ask_or_talk_still_runs(house_with, kind, line):
    oracle = "{name: Oracle, actions: {'ASK, TALK': {response: Perhaps.}}}"
    assert "Perhaps." in house_with({"hall/oracle.yml": f"{kind}: {oracle}"}).do(line).text


def test_a_gift_is_answered_by_id_or_tag_after_it_is_given(me):
    said = do(me, "get port;give port to butler").text
    assert said.split("\n\n") == ["You give Port to Hobbs.", "Hobbs: That makes 1."]
    assert "The cat." in me.do("ask butler about heir").text
    assert "Most kind." in do(me, "get penny;give penny to butler").text
    held = me.world.root / "hall/butler.inventory"
    assert [each.name for each in held.iterdir()] == ["penny.yml"]


def test_any_other_gift_is_handed_back(me):
    me.do("get lamp")
    assert refused(me, "give lamp to butler") == "Hobbs hands back Brass Lamp. Not on duty."
    assert ids(me.inventory) == ["lamp"]


def test_a_characters_trigger_takes_if_and_do(me):
    first, second = me.do("say boo").text, me.do("say boo").text
    assert ("Eek." in first, "Not twice." in first) == (True, False)
    assert ("Eek." in second, "Not twice." in second) == (False, True)
    me.do("undo")
    assert "Eek." not in me.do("say @bob boo").text
    assert "Eek." in me.fork().do("say @hobbs boo").text


def test_a_things_trigger_may_only_do(house_with):
    door = "name: Door\nresponses: [{trigger: sesame, do: {set: {east.locked: false}}}]"
    me = house_with({"hall/door.yml": door})
    do(me, "say open sesame;east")
    assert me.here.path == "vault"


def test_the_bartender_of_adventure_3_knows_mother(adventure3):
    said = do(adventure3, "zoom in pub;ask bartender about mother").text
    assert "She came through here" in said
    assert "Confusing on purpose" in adventure3.do("ask bartender about maze").text
    assert "the maze" in adventure3.do("talk to bartender").value


def test_the_bartender_of_adventure_4_knows_mother(adventure4):
    said = do(adventure4, "zoom in pub/bar;ask bartender about mother").text
    assert "She came through here" in said
