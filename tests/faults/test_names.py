"""Names with spaces, accents and emoji work for everything that has a name."""

import os
import unicodedata
from html import unescape

import pytest

import moollm_nb
from tests.kernel import Kernel
from tests.worlds import HOUSE, do, files_of, ids, refused, write_files


def nfd(text):
    return unicodedata.normalize("NFD", text)


# As it is on the disk, and as it is typed.
NAMES = [
    ("tea room", "tea room"),
    ("Café", nfd("café")),
    (nfd("Café crème"), "café crème"),
    ("🐢", "🐢"),
    ("👩‍🔬 lab", "👩‍🔬 lab"),
    ("東京", "東京"),
    ("ann's (old) #2", "Ann’s (old) #2"),
]
each_name = pytest.mark.parametrize(("saved", "typed"), NAMES)


@each_name
def test_a_world_written_with_the_name_plays(tmp_path, players, saved, typed):
    written = unicodedata.normalize("NFC", saved)
    files = {
        "ADVENTURE.yml": "name: Odd\nstarting_room: hall\n",
        "hall/ROOM.yml": f'exits: {{"{saved} door": "../{written}/"}}\n',
        f"hall/{saved} box.yml": "tags: [odd]\n",
        f"{saved}/ROOM.yml": "exits: {south: ../hall/}\n",
        f"folk/{saved}/CHARACTER.yml": f'location: "{written}/"\n',
        "folk/.meta.yml": "type: system\n",
    }
    players.append(me := moollm_nb.play(write_files(tmp_path / saved, files), player=typed))
    before = files_of(me.world.root)
    assert me.here.path == saved
    assert me.world.lint() == []
    do(me, f"south; get {typed} box; checkpoint {typed}; throw {typed} box through {typed} door")
    do(me, f"{typed} door; next; say {typed}!; south; zoom in {typed}")
    assert ids(me.here.things) == [f"{saved} box"]
    assert [each.msg for each in me.do("chat").value] == [f"{typed}!"]
    assert me.here.name in unescape(me.do("zoom out")._repr_html_())
    me.do(f"restore {saved}")
    assert ids(me.inventory) == [f"{saved} box"]
    me.do("restore start")
    assert files_of(me.world.root) == before


@each_name
def test_things_can_be_built_with_the_name(house_with, saved, typed):
    me = house_with({}, player=saved)
    do(me, f'zoom in hall; dig west {saved}; dig "{saved} door" Den; go {typed} door; exit')
    do(me, f'enter {typed}; create {saved} box; set "{typed} box.size" 3; get {typed} box')
    do(me, f"flag {saved}; unflag {typed}; as bob; as {typed}")
    assert me.here.name.lower() == saved.lower()
    assert [(each.name.lower(), each.data["size"]) for each in me.inventory] == [
        (f"{saved} box".lower(), 3)
    ]


def test_a_name_from_an_old_zip_file_is_shown_and_reported(house_with):
    latin = os.fsdecode("café".encode("latin-1"))
    me = house_with({f"hall/{latin}/ROOM.yml": "name: Diner\n", f"hall/{latin}.txt": "Menu"})
    assert b"Diner" in me.do("zoom out").text.encode()
    assert "is not in UTF-8" in refused(me, "enter diner")
    assert "not valid Unicode" in refused(me, f"flag {latin}")
    assert [each.type for each in me.world.lint()] == ["MISNAMED_FILE"] * 2


def test_the_magics_take_such_names(tmp_path):
    folder = nfd("ann's café 🐢")
    write_files(tmp_path / folder, HOUSE)
    kernel = Kernel(cwd=tmp_path, env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")})
    try:
        kernel.run(f"import moollm_nb\n%load_ext moollm_nb\n%world open {folder} --player Zoë 🐢")
        kernel.run("%zoom_in hall\n%room dig west Thé 🍵\n%room create œuf 🥚")
        kernel.run("%throw œuf 🥚 west\n%zoom_in thé 🍵\n%say ça va 👋")
        assert "Thé 🍵" in "".join(kernel.run("%room zoom out all").shown)
        assert kernel.run("%zoom_out\n%chat").views == 2
        assert kernel.value("moollm_nb.current().do('chat').value[0].msg") == "ça va 👋"
    finally:
        kernel.close()
    assert (tmp_path / folder / "thé-🍵/inbox/œuf-🥚.yml").is_file()
    assert (tmp_path / folder / "characters/zoë-🐢/CHARACTER.yml").is_file()
