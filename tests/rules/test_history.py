import moollm_nb
from tests.worlds import do, files_of, refused


def test_undo_restores_every_byte_and_the_stack(house):
    before = files_of(house.world.root)
    do(house, "get lamp; light lamp; north; throw lamp north; look")
    assert house.do("undo").text == "Undid: throw lamp north"
    house.do("undo 3")
    assert files_of(house.world.root) == before
    assert [room.path for room in house.stack] == ["hall"]
    assert refused(house, "undo") == "There is nothing to undo."


def test_undo_works_after_reopening(house):
    before = files_of(house.world.root)
    do(house, "get lamp; north")
    with moollm_nb.open_world(house.world.root) as again:
        do(again, "undo; undo")
    assert files_of(house.world.root) == before


def test_undo_never_overwrites_somebody_elses_change(house):
    do(house, "get lamp; drop lamp")
    with moollm_nb.open_world(house.world.root, player="bob") as bob:
        bob.do("get lamp")
        assert 'bob has changed hall/lamp.yml since, with "get lamp"' in refused(house, "undo")
        bob.do("undo")
    assert house.do("undo").text == "Undid: drop lamp"


def test_undo_never_overwrites_an_edit(house):
    house.do("light lamp")
    with (house.world.root / "hall/lamp.yml").open("a") as file:
        file.write("# mine\n")
    assert "outside any command" in refused(house, "undo")
