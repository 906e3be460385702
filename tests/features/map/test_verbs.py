from moollm_nb.features.map import blocks, verbs
from moollm_nb.features.map.svg import map_svg
from moollm_nb.player import session_of
from tests.worlds import files_of, refused


def chart(me, line="zoom out"):
    [block] = session_of(me).glance(line).blocks
    return block


def places(me, line="zoom out"):
    return {place.path: place for place in chart(me, line).rooms}


def corridor(length):
    exits = "{{west: ../r{}/, east: ../r{}/}}"
    return {
        "ADVENTURE.yml": "adventure: {name: Corridor}\nplayer: {character: me/}\n",
        "me/CHARACTER.yml": "character: {name: Me, location: r0/}\n",
    } | {f"r{n}/ROOM.yml": f"room: {{exits: {exits.format(n - 1, n + 1)}}}" for n in range(length)}


def test_a_small_world_is_drawn_whole_and_nothing_is_written(house):
    before = files_of(house.world.root, ours=True)
    result = house.do("ZOOM OUT")
    assert "★ Great Hall (hall), you are here [Bob]" in result.text
    assert "east → vault (locked)" in result.text
    assert {room.path for room in result.value} == set(house.world.rooms)
    assert files_of(house.world.root, ours=True) == before


def test_the_map_gives_nothing_away(house_with):
    me = house_with(
        {
            "vault/ROOM.yml": "room: {name: Vault, access: {visibility: secret}}",
            "den/ROOM.yml": "room: {name: Den, access: {visibility: private}}",
            "attic/ROOM.yml": "room: {exits: {chute: {to: ../cellar/, hidden: true}}}",
            "people/bob.yml": "character: {name: Bob, location: cellar/}",
        }
    )
    for line in ("zoom out", "zoom out all"):
        text = me.do(line).text.lower()
        assert not [word for word in ("vault", "den", "chute", "bob") if word in text]
    assert "no exit or room" in refused(me, "zoom out vault")
    assert "not on your map" in refused(me, "zoom out den")


def test_a_big_world_is_folded_and_unfolds_where_asked(make_world):
    me = make_world(corridor(60))
    assert list(places(me)) == [f"r{n}" for n in range(14)]
    assert places(me)["r13"].folded == 1
    assert places(me)["r0"].exits[0] == blocks.MapExit("west", None)
    more = places(me, "zoom out r13 r14 r50").keys() - places(me).keys()
    assert more == {"r14", "r15", "r49", "r50", "r51"}
    assert chart(me).partial and not chart(me, "zoom out all").partial
    assert len(places(me, "zoom out all")) == 60
    assert 'no exit or room "nowhere"' in refused(me, "zoom out r13 nowhere")


def test_only_the_neighbourhood_is_read(make_world, monkeypatch):
    me, asked, ways_from = make_world(corridor(250)), set(), verbs.ways_from
    with monkeypatch.context() as patch:
        patch.setattr(verbs, "ways_from", lambda t, room: asked.add(room) or ways_from(t, room))
        patch.delattr(type(session_of(me).world.index), "rooms")
        me.do("zoom out")
    assert len(asked) == 14
    everything = chart(me, "zoom out all")
    assert len(everything.rooms) == 200 and everything.partial


def test_rooms_that_no_way_leads_to_are_on_a_small_map(adventure3):
    assert places(adventure3).keys() == set(adventure3.world.rooms)
    assert "maze/room-j" in places(adventure3)


def test_all_of_adventure_4_can_be_drawn(adventure4):
    everything = chart(adventure4, "zoom out all")
    assert map_svg(everything).count('class="moollm-room') == len(everything.rooms) > 100
