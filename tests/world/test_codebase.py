import json
from pathlib import Path
from textwrap import dedent

import pytest

from tests.worlds import do, files_of, ids, refused, write_files

SHOP = '''
    """A shop."""
    raise SystemExit("imported")

    def main():
        Till.open()
        return total([])

    def total(prices):
        return sum(prices)

    class Till:
        def open(self):
            self.ring("<b>")

        def ring(self, text): ...
'''


@pytest.fixture
def repo(tmp_path):
    files = {
        ".gitignore": "*.log\nbuild/\n",
        ".git/info/exclude": "mine.txt\n",
        "app/.gitignore": "!keep.log\n",
        "app/shop.py": SHOP,
        "app/bad.py": "def (:\n",
        **dict.fromkeys(["app/keep.log", "app/x.log", "app/mine.txt", "build/out.py"], "text"),
    }
    return write_files(tmp_path / "repo", files)


@pytest.fixture
def me(house, repo):
    house.mount("shop", repo)
    return house


def test_directories_are_rooms_and_what_git_ignores_is_not_there(me, repo):
    assert [room.path for room in me.do("enter @shop").value.children] == ["@shop/app"]
    assert ids(me.do("app").value.things) == ["bad", "keep", "shop"]
    assert "There is no" in refused(me, "examine /shop/build/out.py")
    assert ids(me.mount("inner", repo / "app").things) == ["bad", "keep", "shop"]


def test_definitions_are_chambers_with_exits_to_what_they_call(me):
    do(me, "enter @shop/app; enter shop.py; main")
    assert {name: way.target for name, way in me.here.exits.items()} == {
        "open": "@shop/app/shop.py/Till/open",
        "total": "@shop/app/shop.py/total",
    }
    result = me.do("open")
    assert '  13         self.ring("<b>")' in result.text
    assert "color:" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert me.do("ring").value.name == "Till.ring"
    me.do("enter study")
    assert [room.path for room in me.stack] == ["hall", "study"]


@pytest.mark.parametrize("address", ["@shop/app/shop.py:9", "/shop/app/shop.py:9"])
def test_a_line_is_an_address(me, address):
    assert ">   9     return sum(prices)" in me.do(f"examine {address}").text
    assert me.do(f"enter {address}").value.path == "@shop/app/shop.py/total"


def test_a_location_may_be_a_line(me):
    me.do('set bob.location "@shop/app/shop.py:9"')
    assert ids(me.world.rooms["@shop/app/shop.py/total"].characters) == ["bob"]


def test_a_file_that_does_not_parse_says_so(me):
    assert "@shop/app/bad.py, line 1" in me.do("enter @shop/app/bad.py").text


@pytest.mark.needs("symlinks")
def test_a_mount_is_read_only_and_has_no_way_out(me, repo, tmp_path):
    (tmp_path / "secret.txt").write_text("s")
    (repo / "link.txt").symlink_to(tmp_path / "secret.txt")
    before = files_of(repo)
    do(me, "get lamp; enter @shop/app")
    for line in ("drop lamp", "create x", "dig north Y", "remove keep", "throw lamp out"):
        assert "read-only" in refused(me, line)
    for line in (
        "get keep",
        "describe here Mine",
        "examine @shop/../secret.txt",
        "x @shop/link.txt",
    ):
        assert refused(me, line), line
    assert files_of(repo) == before


def test_a_variable_in_an_exit_names_a_mount(house_with, repo):
    me = house_with({"hall/ROOM.yml": "exits: {east: $SKILLS/app/}"})
    me.mount("skills", repo)
    assert me.do("east").value.path == "@skills/app"


@pytest.mark.with_features
def test_the_standard_library(house):
    house.mount("lib", Path(json.__file__).parent.parent)
    do(house, "enter @lib; json; enter decoder.py; JSONDecoder; decode")
    assert house.here.exits["raw_decode"].target == "@lib/json/decoder.py/JSONDecoder/raw_decode"
    assert "raw_decode" in house.do("zoom out").text


@pytest.mark.with_features
def test_the_map_draws_calls_as_exits(house, tmp_path):
    write_files(tmp_path / "code", {"a.py": "def f():\n    g()\n\n\ndef g():\n    pass\n"})
    house.mount("code", tmp_path / "code")
    house.do("enter @code/a.py")
    assert "f (@code/a.py/f): g → @code/a.py/g" in house.do("zoom out").text


def test_the_plate_in_the_tour_tells_the_way_into_its_clockwork(tour, monkeypatch):
    monkeypatch.setattr("moollm_nb.current", lambda: tour)
    tour.do("zoom in tower")
    plate = next(thing for thing in tour.here.things if thing.id == "plate")
    exec(dedent(plate.description.partition("\n\n")[2]))
    assert do(tour, "signal; flash").value.path == "@works/beam.py/flash"


def test_names_that_differ_by_a_capital_or_an_underscore_are_different_places(house, tmp_path):
    names = ["Point", "point", "_point", "__point__", "e"]
    source = "".join(f"def {name}(): ...\n" for name in names)
    source += f"def main(): {', '.join(f'{name}()' for name in names[::-1])}\n"
    house.mount("lib", write_files(tmp_path / "lib", {"a.py": source}))
    for start in ("@lib/a.py", "@lib/a.py/main"):
        for name in names:
            assert do(house, f"zoom in {start}; go {name}").value.name == name
        for way in house.world.rooms[start].ways:
            assert do(house, f"zoom in {start}; go {way.name}").value.path == way.target


def test_calling_a_parameter_is_not_calling_the_function_of_that_name(house, tmp_path):
    source = "def key(): ...\ndef sort(key): key()\n"
    house.mount("lib", write_files(tmp_path / "lib", {"a.py": source}))
    assert not house.world.rooms["@lib/a.py/sort"].exits


@pytest.mark.parametrize("address", ["shop.py:9", "./shop.py:9"])
def test_a_line_may_be_given_from_where_one_stands(me, address):
    assert ">   9     return sum(prices)" in do(me, f"enter @shop/app; examine {address}").text
