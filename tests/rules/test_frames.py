import pytest

from tests.worlds import do


def test_exit_with_returns_a_value(house):
    assert do(house, "north; exit with [1, two]").value == [1, "two"]
    assert do(house, "north; exit").value is None


def test_stack_draws_frames_with_their_locals(house):
    lines = [line.strip("│ ") for line in do(house, "north; stack").text.splitlines()]
    assert lines[1:3] == ["Frame 1: Study (study)", "locals: iron-key"]
    assert lines[4:6] == ["Frame 0: Great Hall (hall)", "locals: lamp, statue"]


@pytest.mark.parametrize("room", ["attic", "hall", "study"])
def test_a_visit_always_comes_back(house, room):
    house.do("north")
    with pytest.raises(ZeroDivisionError), house.visit(room) as visited:
        assert visited == house.here and visited.path == room
        house.do("zoom in cellar")
        raise ZeroDivisionError
    assert [each.path for each in house.stack] == ["hall", "study"]


def test_context_is_pushed_and_popped_and_keeps_to_its_budget(house_with, tmp_path):
    (tmp_path / "secret").write_text("hidden")
    room = """
        context: [Find the bug]
        working_set:
          - {path: low.md, priority: low}
          - long.md
          - {path: high.md, priority: 0.9}
          - gone.md
          - ../../secret
    """
    files = {f"study/{name}.md": "word" * 100 for name in ("low", "long", "high")}
    me = house_with({"study/ROOM.yml": room, **files})
    loaded = do(me, "north; context 163").value
    assert [(each.source, each.tokens, each.status) for each in loaded] == [
        ("context", 3, "loaded"),
        ("study/high.md", 100, "loaded"),
        ("study/long.md", 60, "cut from 100"),
        ("gone.md", 0, "missing"),
        ("../../secret", 0, "outside the world"),
        ("study/low.md", 0, "left out: needs 100"),
    ]
    assert do(me, "exit; context").value == []


def test_a_working_set_loads_each_file_once_and_a_budget_may_be_nothing(house_with):
    me = house_with({"hall/ROOM.yml": "working_set: [lamp.yml, '', lamp.yml, ../study/]"})
    assert [each.status for each in me.do("context").value] == ["loaded", "not text"]
    assert "0 of 0 tokens" in do(me, "set here.context_budget 0; context").text
