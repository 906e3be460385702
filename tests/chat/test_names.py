import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.chat.names import agent_id, agent_or_default, is_valid, log_name

paths = st.text("ab./- é", min_size=1, max_size=6) | st.text(min_size=1, max_size=200)


@pytest.mark.parametrize(
    ("path", "name"),
    [("pub", "pub"), ("maze/room-a", "maze.room-a"), (".", "root..cdb4ee2aea69cc6a")],
)
def test_a_log_is_named_after_its_room(path, name):
    assert log_name(path) == name


@given(st.sets(paths, max_size=30))
def test_every_room_has_a_valid_log_name_of_its_own(rooms):
    names = {log_name(room) for room in rooms}
    assert len(names) == len(rooms)
    assert all(is_valid(name) and not name.startswith("-") for name in names)


def test_a_room_cannot_be_named_to_take_anothers_log():
    name = log_name("a.b")
    assert name not in {log_name(each) for each in ("a/b", name, name.replace("..", "/"))}


@given(st.sets(paths, max_size=30))
def test_every_character_has_a_valid_id_of_its_own(characters):
    ids = {agent_id(name) for name in characters}
    assert len(ids) == len(characters)
    assert all(map(is_valid, ids))


def test_a_valid_id_is_kept():
    assert agent_id("don-hopkins") == "don-hopkins"


def test_the_default_id_is_valid_for_any_user(monkeypatch):
    monkeypatch.delenv("SIMPLE_AGENT_ID", raising=False)
    monkeypatch.setenv("USER", "école\\" + "x" * 80)
    assert agent_or_default(None).startswith("_cole_x")
