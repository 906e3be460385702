"""Worlds for tests to play in."""

import textwrap
from pathlib import Path

import pytest

import moollm_nb

HOUSE = {
    "ADVENTURE.yml": "adventure: {name: House}\nplayer: {character: people/ann/}\n",
    "people/.meta.yml": "meta: {type: system, requires_room_yml: false}\n",
    "people/ann/CHARACTER.yml": """
        # Ann's own comment.
        character:
          name: Ann
          location: hall/  # where she is
    """,
    "people/bob.yml": "character: {name: Bob, location: hall/}\n",
    "hall/ROOM.yml": """
        room:
          name: Great Hall
          description: A long hall.
          exits:
            north: ../study/
            down: ../cellar/
            east: {to: ../vault/, locked: true, lock: {key: iron_key}}
    """,
    "hall/lamp.yml": "object:\n  name: Brass Lamp\n  type: light_source\n  state: off  # cold\n",
    "hall/statue.yml": "object: {name: Statue, portable: false}\n",
    "study/ROOM.yml": "room: {name: Study, exits: {south: ../hall/, north: ../attic/}}\n",
    "study/iron-key.yml": "object: {name: Iron Key}\n",
    "study/nook/ROOM.yml": "room: {name: Reading Nook}\n",
    "attic/ROOM.yml": "room: {name: Attic, exits: {south: ../study/, down: ../hall/}}\n",
    "cellar/ROOM.yml": "room: {description: Damp., lighting: none, exits: {up: ../hall/}}\n",
    "cellar/coin.yml": "object: {name: Coin}\n",
    "vault/ROOM.yml": "room: {name: Vault, exits: {west: ../hall/}}\n",
}


def first_notebook(world):
    """The cells that a newcomer runs first, on adventure-3."""
    return [
        "%load_ext moollm_nb",
        f"%world play {world}",
        "%room get lamp",
        "%room enter kitchen",
        "%pie",
        "%inventory",
        "%throw lamp east",
        "%chat",
        "%say isn't that $5 lamp mine?",
        "%zoom_out",
    ]


def write_files(root, files):
    """Write {path: text or bytes} under a folder. Indented text is dedented."""
    for path, content in files.items():
        file = Path(root, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        file.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)
    return Path(root)


def files_of(root, ours=False):
    """Every file's bytes by path, and None for a folder. `.moollm/` only if asked for."""
    found = {each.relative_to(root).as_posix(): each for each in Path(root).rglob("*")}
    return {
        path: each.read_bytes() if each.is_file() else None
        for path, each in found.items()
        if ours or not path.startswith(".moollm")
    }


def ids(things):
    return [thing.id for thing in things]


def do(me, lines):
    """Run commands divided by semicolons, and return the last result."""
    return [me.do(line) for line in lines.split(";")][-1]


def refused(me, line):
    """The message of a command that must be refused, in one line, and change nothing."""
    before = files_of(me.world.root)
    with pytest.raises(moollm_nb.CommandError) as caught:
        me.do(line)
    assert files_of(me.world.root) == before
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.fixture
def players():
    """Players put in this list are closed after the test."""
    opened = []
    yield opened
    for player in opened:
        player.close()


@pytest.fixture
def make_world(tmp_path, players):
    """`make_world({path: text})` writes a world and opens it in place."""

    def make(files, **options):
        root = write_files(tmp_path / f"world{len(players) or ''}", files)
        players.append(moollm_nb.open_world(root, **options))
        return players[-1]

    return make


@pytest.fixture
def house(make_world):
    return make_world(HOUSE)


@pytest.fixture
def house_with(make_world):
    """`house_with({path: text})` is the house with files added or replaced."""
    return lambda files, **options: make_world(HOUSE | files, **options)


@pytest.fixture
def tour(players):
    players.append(moollm_nb.play("tour"))
    return players[-1]


@pytest.fixture
def adventure3(real_worlds, players):
    players.append(moollm_nb.play(real_worlds / "adventure-3"))
    return players[-1]


@pytest.fixture
def adventure4(real_worlds, players):
    players.append(moollm_nb.play(real_worlds / "adventure-4"))
    return players[-1]
