import pytest

from tests.worlds import do, refused


def plot(x, y, more=""):
    return f"room: {{world_position: {{x: {x}, y: {y}}}{more}}}"


def person(where, more):
    return f"character: {{location: {where}/, {more}}}"


# c d    The shed has no coordinates, and only an exit from a leads to it.
# a b e
STREET = {
    "ADVENTURE.yml": "player: {character: folk/me.yml}\nparameters: {most: 1}",
    "a/ROOM.yml": plot(0, 0, ", rent: 1, exits: {down: ../shed/}"),
    "b/ROOM.yml": plot(1, 0, ", rent: 2"),
    "c/ROOM.yml": plot(0, 1, ", rent: 3"),
    "d/ROOM.yml": plot(1, 1, ", rent: 4"),
    "e/ROOM.yml": plot(2, 0, ", rent: 5, npcs: {nell: {colour: red, gold: 32}}"),
    "shed/ROOM.yml": "room: {name: Shed}",
    "folk/me.yml": person("a", "colour: red"),
    "folk/ann.yml": person("a", "colour: red, gold: 1, tags: [ant]"),
    "folk/bob.yml": person("b", "colour: blue, gold: 2, tags: ['@Ant'], needs: {fun: 3}"),
    "folk/cy.yml": person("d", "colour: Red, gold: 4, inventory: [hat], needs: {fun: 6}"),
    "folk/di.yml": person("shed", "colour: blue, state: {gold: 8}"),
}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("how_many(others)", 1),
        ("how_many(neighbours)", 3),
        ("how_many(neighbors, colour == my.colour)", 1),
        ("how_many(neighbours, colour == blue and gold > 2)", 1),
        ("how_many(everybody)", 6),
        ('how_many(everybody, "@ant")', 2),
        ("how_many(everybody, has(hat))", 1),
        ("how_many(everybody, room.rent > 1)", 3),
        ("how_many(everybody, gold > params.most)", 4),
        ("how_many(others, wings > 0)", 0),
        ("total(everybody, gold)", 47),
        ("total(neighbours, gold)", 14),
        ("total(rooms, rent)", 15),
        ("total(nearby_rooms, rent)", 9),
        ("how_many(rooms, how_many(others) == 0)", 1),
        ("total(rooms, how_many(others, colour == my.colour))", 4),
        ("mean(everybody, needs.fun)", 4.5),
        ('mean(others, "@ant")', 1),
        ("mean(neighbours, colour == red) * 3", 1),
        ("total(everybody, how_many(neighbours, colour == my.colour))", 6),
        ("min(4, max(params.most, 2))", 2),
        ("count(ann)", 1),
    ],
)
def test_a_count_comes_to(make_world, expression, expected):
    assert make_world(STREET).do(f"expect {expression} == {expected}").value


@pytest.mark.parametrize(
    "expression",
    ["total(everybody, glod)", "mean(others, wings)", "how_many(nobody)", "total(others)"],
)
def test_a_slip_is_unknown_and_not_zero(make_world, expression):
    with pytest.raises(AssertionError, match="not known"):
        make_world(STREET).do(f"expect {expression} == 0")


def test_a_kept_count_follows_moves_edits_parameters_and_undo(make_world):
    me = make_world(STREET)
    count = "expect how_many(neighbours, colour == my.colour and gold > params.most) == "
    do(me, f"{count}1; as ann: go north; {count}1; param most 0; {count}2; undo; {count}1")
    (me.world.root / "folk/bob.yml").write_text(person("b", "colour: red, gold: 2"))
    do(me, f"{count}2; set me.colour blue; {count}1; down; {count}0")


def test_an_offer_counts_in_its_own_room_when_it_is_weighed_from_afar(make_world):
    bar = "actions: {DRINK: {guard: how_many(others) < 1, satisfies: fun}}"
    sim = person("a", "autonomous: true, needs: {fun: 1}")
    me = make_world(STREET | {"b/full.yml": bar, "c/empty.yml": bar, "folk/ann.yml": sim})
    assert "walks to c," in me.do("tick").text


def test_counts_inside_counts_have_a_limit(make_world):
    me = make_world(STREET)
    do(me, f"expect {'total(rooms, ' * 3}1{')' * 3} == 216")
    with pytest.raises(AssertionError, match="not known"):
        me.do(f"expect {'total(rooms, ' * 30}1{')' * 30} > 0")


def test_every_number_in_a_list_may_be_a_parameter(make_world):
    urn = """
        cups: 5
        actions:
          POUR:
            do:
              - add: {cups: "{-params.most}"}
              - set: {size: {high: "{2 * params.most}"}}
              - score: {params.most}
              - chance: "{params.most}"
                then:
                  after: "{params.most + 1}"
                  spawn: {name: Tea, heat: "{params.most}", description: "{heat}", at: ["{cups}"]}
    """
    me = make_world(STREET | {"a/urn.yml": urn})
    do(me, "pour urn; tick; expect not here(tea) and score == 1 and urn.size.high == 2; tick")
    tea = next(each.data for each in me.here.things if each.id == "tea")
    assert tea == {"name": "Tea", "heat": 1, "description": "{heat}", "at": [4]}


def test_a_thing_called_params_is_still_a_thing(house_with):
    me = house_with({"hall/params.yml": "size: 3\ndescription: It is {params.size}."})
    assert "It is 3." in me.do("examine params").text
    assert not [each for each in me.world.lint() if each.type == "DEAD_RULE"]
    assert "Declare one" in refused(me, "param size 2")


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("{if: params.mots > 1, tell: x}", 'no parameter "mots"'),
        ('{add: {n: "{params.mots}"}}', 'no parameter "mots"'),
        ("{chance: {params.mots}, tell: x}", 'no parameter "mots"'),
        ("{tell: 'It is {params.gold}.'}", 'no parameter "gold"'),
        ("{if: how_many(neighbour) > 1, tell: x}", 'no group "neighbour"'),
        ("{if: 'mean(others, color == my.colour) > 1', tell: x}", '"color"'),
        ("{if: 'mean(others, colour == my.color) > 1', tell: x}", '"color"'),
        ("{if: 'how_many(others, \"@bee\")', tell: x}", 'no tag "bee"'),
        ("{if: total(others) > 1, tell: x}", "takes a group and an expression"),
        ("{move: exits}", "move: exit"),
        ("{move: {to: exit, bset: rent}}", 'no key "bset"'),
        ("{move: {best: rnet}}", '"rnet"'),
        ("{move: {where: the cheap one}}", "not an expression"),
    ],
)
def test_lint_finds_one_slip_once(make_world, step, said):
    me = make_world(STREET | {"folk/x.yml": person("a", f"on_tick: {{do: [{step}]}}")})
    (finding,) = [each for each in me.world.lint() if each.path == "folk/x.yml"]
    assert said in finding.message


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("[rain]", "not a map"),
        ("{rain: heavy}", "default that is not a number"),
        ("{rain: {max: 3}}", "no default"),
        ("{rain: {default: 1, maximum: 3}}", '"maximum"'),
        ("{rain: {default: 5, max: 3}}", "not between"),
        ("{rain: {default: 1, step: 0}}", "step"),
        ("{rain fall: 1}", "one word"),
    ],
)
def test_lint_finds_a_faulty_parameter(house_with, written, said):
    me = house_with({"ADVENTURE.yml": f"name: House\nparameters: {written}"})
    (finding,) = [each for each in me.world.lint() if each.type == "DEAD_RULE"]
    assert (finding.line, said in finding.message) == (2, True)
