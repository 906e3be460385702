"""Whatever can be done can be chosen from a menu, and a game's menus give nothing away."""

import json
import random
import re
from io import BytesIO

import pytest
from PIL import Image

import moollm_nb
from moollm_nb.commands.describe.choices import MOST_INSIDE, MOST_LISTED
from moollm_nb.commands.reply import Listing
from moollm_nb.player import session_of
from moollm_nb.render.slices import arrange
from moollm_nb.rules import icons
from moollm_nb.widgets.inventory import InventoryView
from moollm_nb.widgets.pie import menu_sent
from tests.worlds import HOUSE, do, write_files

pytestmark = pytest.mark.with_features

SHOP = HOUSE | {
    "people/ann/CHARACTER.yml": "{name: Ann, location: hall/, gold: 5, inventory: [Map]}",
    "people/bob.yml": """
        character:
          name: Bob
          location: hall/
          topics: {the weather: Wet., "salt; and then pepper": Both.}
          sells: {bun: 2, crown: 900}
    """,
    "hall/ROOM.yml": """
        room:
          name: Great Hall
          exits: {north: ../study/, down: ../cellar/}
          actions: {DANCE: {description: Twirl.}}
    """,
    "hall/inbox/note.txt": "Dear Ann",
    "study/inbox/bill.txt": "Pay up",
    "hall/chest.yml": "object: {name: Chest, open: true, contents: [{name: Tin, contents: [pin]}]}",
    "hall/hat.yml": "object: {name: Hat, type: clothing, actions: {DOFF: {description: Bow.}}}",
    "hall/turtle.yml": "object: {name: Turtle, type: turtle}",
    "hall/cart/ROOM.yml": "room: {name: Cart, is_vehicle: true, world_position: {x: 0, y: 0}}",
}


def pie_of(me, thing=""):
    """The pie as the front end is sent it, with its More slices."""
    [menu] = session_of(me).glance(f"pie {thing}").blocks
    return menu_sent(menu.title, arrange(menu.choices))["submenu"]


def buttons_of(me):
    view = InventoryView(session_of(me))
    view.refresh()
    view.close()
    return {row["label"]: row for each in view.sections for row in each.get("items", ())}


def commands_in(choices):
    for each in choices:
        if each["enabled"]:
            yield from commands_in(each["submenu"]) if each["submenu"] else [each["command"]]


def meaning(line):
    """One spelling for lines that mean the same."""
    for said, meant in (("take (?!off )", "get "), ("look ", "examine "), ("talk to ", "talk ")):
        line = re.sub(f"^{said}", meant, line)
    return re.sub(r"^(buy .*) from .*", r"\1", line).replace('"', "")


def by_mouse(me):
    return {meaning(each): each for each in commands_in(pie_of(me))}


def labels(choices):
    return {each["label"]: each for each in choices}


def open_shop(tmp_path, files=None, **how):
    return moollm_nb.open_world(write_files(tmp_path / "shop", SHOP | (files or {})), **how)


def wander(me, steps):
    """Play at random, preferring verbs not yet used, and check the menus at every step."""
    dice, used = random.Random(0), []
    for _ in range(steps):
        possible, offered = me.admissible(), by_mouse(me)
        assert [each for each in possible if meaning(each) not in offered] == [], me.here.path
        weights = [
            30 if each.startswith(("go ", "get ")) else 40 / (1 + used.count(each.split()[0])) ** 2
            for each in possible
        ]
        [line] = dice.choices(possible, weights)
        used.append(line.split()[0])
        me.do(offered[meaning(line)])
        if me.outcome:
            me.do("undo")
    return set(used)


@pytest.mark.parametrize(
    "world, game", [("tour", False), ("tour", True), ("mystery", True), ("salon", False)]
)
def test_every_admissible_command_is_in_the_pie(tmp_path, world, game):
    with moollm_nb.play(world, into=tmp_path / world, game=game) as me:
        assert {"go", "get", "give"} <= wander(me.fork(), 70)


def test_so_it_is_with_wares_vehicles_and_turtles(tmp_path):
    with open_shop(tmp_path) as me:
        for line in ("get hat", "wear hat", "get chest", "ride turtle", "dismount", "go cart"):
            me.do(by_mouse(me)[line])
            wander(me.fork(), 8)
        assert "disembark" in me.admissible()


def test_so_it_is_in_a_crowded_pub(adventure4):
    for room in ("pub", "pub/bar", "pub/rooftop"):
        adventure4.do(f"zoom in {room}")
        wander(adventure4.fork(), 4)


def test_a_drop_that_is_advertised_is_greyed_until_the_thing_is_carried(tmp_path):
    """Typed before then, it would tell its story and move nothing."""
    leaflet = {"hall/leaflet.yml": "actions: {DROP: {response: It flutters down.}}"}
    stand = {"hall/stand.yml": "{portable: false, actions: {TAKE: {response: Have one.}}}"}
    with open_shop(tmp_path, leaflet | stand) as me:
        assert "drop leaflet" not in by_mouse(me) and "get stand" in by_mouse(me)
        me.do("get leaflet")
        assert "drop leaflet" in by_mouse(me)


def test_the_mystery_is_won_by_mouse_alone(tmp_path):
    clicks = """go west, read weather-book, ask marlow about weather, go east, go north,
        get lantern, go east, search crumbs, go west, go south, go up, give spectacles to prewitt,
        go down, go north, ask tarn about cake, go north, follow tracks, pour kettle, get key,
        unlock north, light lantern, go north, search straw, go south, go south, go south, go east,
        search screen, accuse venn"""
    with moollm_nb.play("mystery", into=tmp_path / "mystery", game=True) as me:
        for line in re.split(r",\s+", clicks):
            me.do(by_mouse(me)[line])
        assert (me.outcome, me.score) == ("win", 100)


def test_an_inbox_a_container_and_a_seller_can_be_used(tmp_path):
    with open_shop(tmp_path) as me:
        for line in ("get inbox/note.txt", "get chest/tin/pin", "put pin in chest", "buy bun"):
            me.do(by_mouse(me)[line])
        assert {each.id for each in me.inventory} == {"note", "bun", "map"}
        bob = labels(pie_of(me, "bob"))
        crown = labels(bob["FOR SALE"]["submenu"])["Crown"]
        assert not crown["enabled"] and "900" in crown["hint"]
        question = labels(bob["ASK ABOUT"]["submenu"])["salt; and then pepper"]
        assert me.do(question["command"]).text.endswith("Both.")


def test_the_inventory_has_a_carried_things_whole_menu(tmp_path):
    with open_shop(tmp_path) as me:
        do(me, "get hat; get chest")
        rows = buttons_of(me)
        offered = {each for row in rows.values() for each in commands_in(row["buttons"])}
        wanted = {"doff hat", "wear hat", "put hat in chest", "give hat to bob", "get chest/tin"}
        assert wanted <= offered and "get hat" not in offered
        assert (rows["Hat"]["icon"], rows["Map"]["note"]) == ("🎩", "cannot be dropped")
        assert "cannot be dropped or given" in " ".join(me.do("examine map").text.split())


def test_a_games_menus_give_nothing_away(tmp_path):
    secrets = {
        "people/bob.yml": """
            character:
              name: Bob
              location: hall/
              description: Zq is on his sleeve.
              accepts: {hat: Zq thanks.}
              topics: {rain: Zq., zq plot: {say: Hush., hidden: true}}
        """,
        "hall/safe.yml": "object: {name: Safe, open: false, contents: [{name: Zq Gem, price: 1}]}",
        "hall/stick.yml": """
            object:
              name: Stick
              tags: [weapon]
              actions:
                WAVE: {description: Zq opens the way., score: 77}
                ZQ-HIDDEN: {hidden: true}
                ZQ-LATER: {condition: "false"}
        """,
    }
    with open_shop(tmp_path, secrets, game=True) as me:
        do(me, "get hat; get stick")
        sent = json.dumps([pie_of(me), buttons_of(me)], ensure_ascii=False)
        assert "wave stick" in sent and not re.search("(?i)zq|77|🗡", sent)
        assert {"give hat to bob", "give stick to bob"} <= set(by_mouse(me))


def test_a_menu_says_how_many_it_leaves_out(tmp_path):
    letters = {f"hall/inbox/{n}.txt": "Hello" for n in range(MOST_LISTED + 6)}
    beads = [f"bead-{n}" for n in range(MOST_LISTED)]
    jars = {f"hall/jar-{n}.yml": f"contents: {beads}" for n in range(12)}
    with open_shop(tmp_path, letters | jars) as me:
        assert '"7 not shown"' in json.dumps(pie_of(me))
        assert sum(bool(re.match("examine (?!inbox).*/", e)) for e in by_mouse(me)) == MOST_INSIDE


def test_every_link_in_a_description_can_be_followed(tmp_path):
    with open_shop(tmp_path) as me:
        me.do("get hat")
        lines = ("look", "examine chest", "examine hat", "examine here", "talk to bob", "inventory")
        blocks = [block for line in lines for block in session_of(me).glance(line).blocks]
        links = {e.command for each in blocks if isinstance(each, Listing) for e in each.items}
        wanted = {"go north", "examine inbox/note.txt", "examine chest/tin", "doff hat"}
        assert wanted | {"dance here", "ask bob about the weather", "examine map"} <= links
        for line in filter(None, links):
            me.fork().do(line)


@pytest.mark.parametrize(
    "fields, icon",
    [
        ("{name: Lamp, emoji: 🦄✨}", "🦄"),
        ("{name: Lamp, emoji: 👩🏽‍🚀🚀}", "👩🏽‍🚀"),
        ("{name: Lamp, icon: 🇳🇱🇧🇪}", "🇳🇱"),
        ("{name: Oddment, icon: sword}", "🗡️"),
        ("{name: Garden Key}", "🔑"),
        ("{name: Box of Keys}", "📦"),
        ("{name: Oddment, type: food}", "🍽️"),
        ("{name: Oddment, tags: ['@weapon']}", "🗡️"),
        ("{name: Oddment, emoji: [1]}", "🔹"),
        ("{name: Rose Bell, type: character}", "🧑"),
        ("{name: Rex, type: character, species: dog}", "🐕"),
    ],
)
def test_an_icon_is_a_things_own_or_goes_by_what_it_is(tmp_path, fields, icon):
    with open_shop(tmp_path, {"hall/it.yml": fields}) as me:
        chosen = session_of(me).read(lambda t: icons.icon_of(t, t.atlas.thing("hall/it.yml")))
        assert chosen == icons.Icon(icon)


def test_a_things_picture_is_its_icon_unless_it_is_damaged(tmp_path):
    Image.effect_noise((900, 600), 80).save(picture := BytesIO(), "png")
    with open_shop(tmp_path, {"hall/hat.png": picture.getvalue(), "hall/lamp.png": b"no"}) as me:
        do(me, "get hat; get lamp")
        rows = buttons_of(me)
        assert (
            rows["Hat"]["picture"].startswith("data:image/") and len(rows["Hat"]["picture"]) < 6000
        )
        assert (rows["Brass Lamp"]["picture"], rows["Brass Lamp"]["icon"]) == ("", "🏮")


@pytest.mark.parametrize("world", ["tour", "mystery", "salon", "town", "schelling", "factory"])
def test_every_bundled_thing_has_an_emoji(tmp_path, world):
    """One with a file has its own. A stack, which is only a number, has the table's.

    So has the salon's cast, whose files are in the prompts of recordings.
    """

    def lacking(turn):
        rooms = map(turn.atlas.room, me.world.rooms)
        found = [each for room in rooms for each in (*room.things, *room.characters)]
        assert found
        bare = [e for e in found if e.has_file and e.path.endswith(".yml") and not e.written_icon]
        bare = [each for each in bare if world != "salon" or (each.portable and not each.is_card)]
        return bare + [each for each in found if icons.emoji_of(turn, each) == "🔹"]

    with moollm_nb.play(world, into=tmp_path / world) as me:
        assert session_of(me).read(lacking) == []
