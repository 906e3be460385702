import pytest

from moollm_nb.player import session_of
from tests.worlds import do, ids, refused

INN = {
    "ADVENTURE.yml": "navigation: {starting_room: inn}",
    "characters/staff/cook.yml": "character: {name: Cook, location: inn/snug}",
    "characters/louts/lout.yml": "character: {name: Lout, location: inn}",
    "inn/ROOM.yml": """
        room:
          name: Inn
          context: [Rain outside]
          rules: [No whistling]
          on_exit: You leave the inn.
          regions:
            dais: {path: dais/, description: A low platform., visibility: public}
            snug: {path: snug/, visibility: private, requires: landlord's nod}
            till: {visibility: visible, requires: apron AND key}
            priest-hole: {visibility: secret}
    """,
    "inn/staff-badge.yml": "",
    "inn/dais/drum.yml": "",
    "inn/snug/ROOM.yml": """
        room:
          type: region
          access:
            visibility: private
            requires: landlord approval OR staff badge
            who_allowed: ["characters/staff/*", "player if has_flag('vip_access')"]
            who_denied: ["characters/louts/*"]
          privacy: {eavesdropping: false, visible_from_parent: false}
          narrative: {on_enter: The door clicks., on_exit: Noise again.}
    """,
    "inn/snug/purse.yml": "",
    "inn/snug/closet/ROOM.yml": "name: Closet",
    "inn/priest-hole/crypt/ROOM.yml": "name: Crypt",
    "inn/loft/ROOM.yml": "room: {type: room, context: [Dust]}",
}


@pytest.fixture
def me(make_world):
    return make_world(INN)


@pytest.mark.parametrize(
    "line",
    [
        "snug",
        "enter snug",
        "zoom in inn/snug",
        "zoom in closet",
        "jump snug",
        "get snug/purse",
        "examine ../inn/snug/purse",
    ],
)
def test_no_way_in_skips_the_rules(me, line):
    assert "requires landlord approval OR staff badge" in refused(me, line)


@pytest.mark.parametrize("key", ["get badge", "flag landlord approval", "flag vip_access"])
def test_a_flag_or_a_carried_thing_lets_one_in(me, key):
    assert "The door clicks." in do(me, f"{key}; enter snug").text
    assert "Noise again." in me.do("exit").text


def test_every_term_of_an_and_is_needed_and_unflag_takes_one_away(me):
    do(me, "flag apron; flag key; till; exit; unflag key")
    assert "requires apron AND key" in refused(me, "till")


def test_denial_wins_and_staff_need_nothing(me):
    do(me, "as lout; get badge")
    assert refused(me, "snug") == "Lout is not allowed in Snug."
    assert do(me, "as cook; out; snug").value.path == "inn/snug"


@pytest.mark.with_features
def test_hidden_rooms_are_given_away_nowhere(me):
    shown = [me.do(line).text for line in ("look", "examine", "pie", "zoom out", "zoom out all")]
    shown += [
        refused(me, line) for line in ("go nowhere", "enter pries", "zoom in cryp", "zoom in crypt")
    ]
    shown += session_of(me).complete("zoom in ")[1] + session_of(me).complete("enter ")[1]
    assert not [text for text in shown if "priest" in text.lower() or "snug" in text.lower()]
    assert "till" in shown[0]


@pytest.mark.with_features
def test_search_discovers_a_secret_for_the_searcher_alone(me):
    assert "no command or exit" in refused(me, "priest-hole")
    assert "You discover Priest hole" in me.do("search").text
    assert "Crypt" in me.do("zoom out").text
    do(me, "enter crypt; as lout")
    assert "no exit or room" in refused(me, "zoom in inn/priest-hole")


def test_a_region_is_part_of_its_room_and_a_sub_room_is_not(me):
    assert "In Dais: Drum" in me.do("look").text
    arrival = me.do("dais").text
    assert "part of Inn" in arrival and "No whistling" in arrival
    assert "You leave the inn." not in arrival
    assert [each.text for each in me.do("context").value if each.in_scope] == ["Rain outside"]
    me.do("get badge")
    assert "You leave the inn." in do(me, "exit; loft").text
    assert [each.text for each in me.do("context").value if each.in_scope] == ["Dust"]
    assert do(me, "zoom in dais; exit") and me.here.path == "inn"
    assert ids(me.inventory) == ["staff-badge"]


@pytest.mark.with_features
def test_privacy_decides_what_is_heard_and_seen_from_outside(me):
    do(me, "get badge; dais; say Hear ye; exit; snug; say Psst; exit; loft; say Hm; exit")
    assert [each.msg for each in session_of(me).chat_log().tail(9)] == ["(from Dais) Hear ye"]
    for line in ("look", "examine snug", "zoom out"):
        assert "Cook" not in me.do(line).text


def test_a_room_counts_visits_only_if_it_asks_to(house_with):
    me = house_with(
        {
            "study/ROOM.yml": "relationships:\n  ann: {visits: 3, reputation: regular}\n",
            "attic/ROOM.yml": "remember_visitors: true\n",
            "vault/ROOM.yml": "relationships:\n  bob: {feeling: fond}\n",
        }
    )
    assert "visit 4; regular" in me.do("north").text
    do(me, "zoom in attic; zoom in vault")
    assert me.world.rooms["attic"].data["relationships"] == {"ann": {"visits": 1}}
    assert me.world.rooms["vault"].data["relationships"] == {"bob": {"feeling": "fond"}}


def tent(access):
    return {"hall/tent.yml": f"room: {{name: Tent, access: {access}}}", "hall/tent/gold.yml": ""}


@pytest.mark.parametrize(
    "line", ["get tent/gold", "take gold from tent", "put lamp in tent", "open tent", "search tent"]
)
def test_a_room_that_is_a_thing_keeps_its_rules_as_a_container(house_with, line):
    me = house_with(tent("{requires: pass}"))
    assert refused(me, line) == "Tent requires pass."
    assert do(me, f"flag pass; {line}").value


def test_a_secret_room_that_is_a_thing_is_not_there_until_found(house_with):
    me = house_with(tent("{visibility: secret}"))
    assert not [line for line in ("look", "stack", "pie") if "tent" in me.do(line).text.lower()]
    assert "There is no" in refused(me, "get tent/gold")
    assert do(me, "search; get tent").value.id == "tent"


def test_digging_does_not_name_the_secret_in_its_way(house_with):
    me = house_with({"study/ROOM.yml": "visibility: secret"})
    assert refused(me, "dig north Shed") == "There is already an exit north."


def test_searching_an_exit_does_not_search_this_room_instead(me):
    assert "only the room that you are in" in refused(me, "search dais")
