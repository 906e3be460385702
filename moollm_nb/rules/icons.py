"""The small sign that stands for a thing or a character in a view."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from moollm_nb.rules import hooks
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world.things import Character, Thing

# Each emoji is followed by the words that choose it.
_TABLE = """
🐈 cat kitten 🐕 dog puppy 🐢 turtle tortoise 🦉 owl 🐇 hare rabbit 🐜 ant 🐒 monkey 🦇 bat
🐦 bird pigeon parrot 🐟 fish 🐎 horse pony 🐁 mouse 🐉 dragon 👾 monster grue wumpus imp
🤖 robot bot android 👻 ghost 💀 skeleton skull bone 🧙 wizard witch 💂 guard 🦗 grasshopper
🏮 lamp lantern lamppost light 🔦 torch flashlight 🕯️ candle 🔥 fire fireplace furnace stove match
🔑 key 🔒 lock safe 🚪 door gate 🪟 window 🪜 ladder stair 🪞 mirror 🕳️ pit hole cave
📖 book logbook guestbook manual catalog catalogue journal diary notebook registry menu
📜 scroll 📝 note page paper form recipe md txt 📰 newspaper ✉️ letter telegram envelope message
📬 mailbox inbox tube 🗺️ map blueprint 🪧 sign plaque 📋 board noticeboard blackboard census
🃏 card deck 🎫 ticket pass badge 🖼️ picture painting poster photo portrait png jpg jpeg gif svg
🐍 py 📊 csv json chart 📷 camera ☎️ phone 💻 computer terminal console database display
🪑 chair armchair bench stool seat seating table desk counter 🛏️ bed hammock 🛋️ sofa couch cushion
🗄️ shelf rack cabinet drawer 📦 box crate chest trunk container parcel package bin 🧺 basket
🎒 bag sack backpack 🧰 toolbox toolkit kit workbench 🛢️ barrel oil 🗑️ trashcan 🧊 fridge ice
🔧 tool spanner wrench 🔨 hammer ⛏️ pick ore ⚙️ machine engine gear mechanism dispenser conveyor
🗡️ sword knife dagger weapon 🛡️ shield armour armor 🪢 rope 🧶 yarn wool 🧪 potion flask
🔭 telescope spyglass 🧭 compass 🕰️ clock watch 🔔 bell gong 👓 goggles spectacles
🪙 coin gold money 💎 gem crystal jewel treasure 💍 ring 👑 crown 🪨 rock stone 🪵 wood log plank
🧥 coat cloak costume clothing 🎩 hat 🥾 boot shoe 🧤 glove ⛺ tent
🍎 apple fruit 🍌 banana 🍞 bread 🧀 cheese 🥧 pie 🍰 cake 🍪 biscuit cookie snack
🍽️ food dish meal lunchbox ☕ cup mug coffee espresso 🫖 kettle teapot tea 🍺 beer ale bar
🍷 wine 🥤 drink soda juice 🥃 glass 🍾 bottle 🚰 sink tap water 🛁 bath ⛲ fountain
🌳 tree 🪴 plant garden 🌿 herb bud 🌸 flower orchid 🌱 seed 🌌 constellation star
⛵ boat dinghy ship 🚗 vehicle car 🚚 truck forklift 🚲 bike bicycle 🎭 stage mask
🎲 game dice die 🎯 dart dartboard ♟️ chess 🕹️ arcade pinball ⚽ ball 🎵 song music jukebox
🎹 piano 🎸 guitar 🧱 brick ingot 🥁 drum 🎷 saxophone 🎤 microphone ⌨️ typewriter ✏️ pen pencil
"""
_VERBS = """
🔍 examine inspect study 👀 look watch observe view peer 🔎 search ✋ get take 👇 drop 🎁 give
📥 put 🤾 throw 📂 open 📁 close 🔓 unlock 💡 light 🌑 extinguish 🚪 enter exit disembark go
💬 talk ask chat greet 📖 read browse 🍴 eat feed 🥤 drink 🧥 wear 🛒 buy order 🐢 ride 🚶 dismount
⏳ wait ↩️ undo 🎒 inventory 🧭 drive 🃏 activate 🎲 play 🛠️ use fix 🔔 ring 👂 listen 👃 smell sniff
💤 sleep nap rest 🪑 sit 🐾 pet stroke 👉 accuse push press ✏️ write sign 🎵 sing dance 📚 stack
"""
_BY_WORD, _BY_VERB = (
    {
        str(word): str(emoji)
        for emoji, words in re.findall(r"(\S+)((?: [a-z]+)+)", table)
        for word in words.split()
    }
    for table in (_TABLE, _VERBS)
)
_CREATURES = _TABLE.partition("🏮")[0]  # Only these suit somebody: Rose Bell is no bell.

# One sign as a reader sees it: a flag, or signs that are joined, each with its skin tone or style.
_PART = "[^\u200d][\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_ONE_SIGN = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|{_PART}(?:\u200d{_PART})*")


@dataclass(frozen=True)
class Icon:
    """One emoji, and perhaps a small picture to show in its place, as a `data:` address."""

    emoji: str
    picture: str = field(default="", repr=False)


def icon_of(turn: Turn, thing: Thing) -> Icon:
    """Return a thing's emoji, with a thumbnail if a feature has one."""
    return Icon(emoji_of(turn, thing), hooks.thumbnail_of.first(turn, thing) or "")


def emoji_of(turn: Turn, thing: Thing) -> str:
    """Choose a thing's own emoji, else one for its name, type or tags, else a plain one.

    A game goes by the name alone, as a tag may give something away.
    """
    if own := first_sign(written := thing.written_icon):
        return own
    hidden = () if turn.game else (thing.id, *sorted(thing.types), *thing.tags, thing.species)
    return _by_words((written, thing.name, *hidden), isinstance(thing, Character)) or _plain(thing)


def of_verb(verb: str) -> str:
    """Choose an emoji for a verb, by its first word."""
    return _BY_VERB.get(re.split("[-_ ]", verb)[0], "✨")


def first_sign(written: str) -> str:
    """Return the first of a row of emoji, or a lone letter. A word is no sign."""
    found = _ONE_SIGN.match(written)
    return found[0] if found and (found[0] == written or not found[0].isalnum()) else ""


@lru_cache(maxsize=4096)
def _by_words(names: tuple[str, ...], is_somebody: bool) -> str:
    for name in names:
        # The last word says what it is, unless more follows: a "tower key", a "box of keys".
        head, *rest = re.split(r"\b(?:of|on|in|for|to|with)\b|[,(—]", name.lower(), maxsplit=1)
        for word in re.findall(r"[^\W\d_]+", " ".join((*rest, head)))[::-1]:
            emoji = _BY_WORD.get(word) or _BY_WORD.get(word.removesuffix("s"), "")
            if emoji and (not is_somebody or emoji in _CREATURES):
                return emoji
    return ""


def _plain(thing: Thing) -> str:
    if isinstance(thing, Character):
        return "🧑"
    is_a_document = thing.has_file and not paths.is_yaml(thing.path)
    kinds = (
        ("🃏", thing.is_card or thing.is_activation),
        ("🚪", thing.is_room),
        ("📦", thing.is_container),
    )
    others = (("📁", thing.is_folder), ("📄", is_a_document))
    return next((emoji for emoji, fits in (*kinds, *others) if fits), "🔹")
