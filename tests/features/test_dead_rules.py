"""LINT names the rules that can never run, and `write-file` shows its findings for one file."""

import pytest

import moollm_nb
from moollm_nb import cli
from moollm_nb.commands.verbs.files import line_that_writes
from tests.features.test_dialogue import BUTLER
from tests.worlds import do, files_of, refused


def dead(me):
    found = (each for each in me.world.lint() if each.type == "DEAD_RULE")
    return [f"{each.place} {each.message} {each.suggestion}" for each in found]


def poke(steps, more=""):
    return f"actions: {{POKE: {{{more}do: {steps}}}}}"


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        (poke("[{tel: a}]"), 'no step "tel". Did you mean tell?'),
        (poke("{if: n, then: {chance: 0.5, then: {scor: 1}}}"), "Did you mean score?"),
        (poke("{chance: 30, then: {tell: a}}"), "from 0 to 1"),
        (poke("{after: 2, then: {run: look}}"), "only a character"),
        (poke("{end: {won: a}}"), 'no key "won"'),
        (poke("{set: 3}"), "set: {field: value}"),
        (poke("{spawn: ghost.yml}"), "no ghost.yml"),
        (poke("{if: has(lmap), tell: a}"), 'no thing "lmap". Did you mean lamp?'),
        (poke("{if: hsa(lamp), tell: a}"), 'no function "hsa"'),
        (poke("{if: player.glod > 1, set: {player.gold: 1}}"), "Did you mean gold?"),
        (poke("{if: has_flag(mte), flag: met}"), "Did you mean met?"),
        (poke("{if: the butler is very drunk, tell: a}"), "is not a condition"),
        (poke("{tell: a}", "guard: cups > 0, "), 'no field, flag or thing "cups"'),
        ("on_take: {do: {tell: a}}", 'no hook "on_take"'),
        ("on_tik: Tock.", "Did you mean on_tick?"),
        ("on_enter: {do: {tell: a}}", "only a room"),
        ("on_tick: {tell: a}", "not in a do: list"),
        ("topic: {will: {do: {flag: a}}}", "Did you mean topics?"),
        ("topics: {will: {reponse: a}}", "Did you mean response?"),
        ("topics: {will: [{if: tipsy, response: a}]}", '"tipsy"'),
        ("responses: [{trigger: a, if: tipsy, response: a}]", '"tipsy"'),
        ("accepts: {sherry: Thanks.}", 'no thing "sherry"'),
        ("accepts: {'@wine': Thanks.}", 'no tag "wine"'),
        ("unlock_with: gold_key\nlocked: true", 'no thing "gold_key"'),
    ],
)
def test_a_rule_that_can_never_run_is_named(house_with, rule, said):
    [finding] = dead(house_with({"hall/gadget.yml": f"name: Gadget\nn: 1\n{rule}\n"}))
    assert finding.startswith("hall/gadget.yml:3 ")
    assert said.lower() in finding.lower()


def test_sound_rules_are_left_alone(house_with):
    steps = """[{score: 1}, {end: {win: a}}, {chance: '{n}', tell: a}, {spawn: Tea}, look,
        {if: 'has(tea) and lamp.state == off and room in [hall] and score > n', tell: a},
        {if: 'iron-key in inventory or len(flags) > depth or not met', set: {seen: true}},
        {if: seen and here("Brass Lamp") and self.n, after: 1, then: {tell: a}}]"""
    steps = steps.replace("after: 1, then: {tell: a}", "then: {after: 1, tell: a}")
    files = {"hall/butler.yml": BUTLER, "hall/port.yml": "name: Port\ntags: [coin]"}
    me = house_with({**files, "hall/gadget.yml": f"name: Gadget\nn: 1\n{poke(steps)}"})
    assert dead(me) == dead(me.fork()) == []
    do(me, "get port;give port to butler;north;remove iron-key")
    assert dead(me) == []


def test_methods_wares_and_prototypes_may_hold_steps(house_with):
    rule = "{POKE: {do: {tell: a}}}"
    shop = f"""
        name: Shop
        methods: {rule}
        menu: {{ale: {{price: 1, actions: {rule}}}}}
        kinds: {{bell: {{actions: {rule}}}}}
    """
    bell = f"prototype: shop.yml#bell\ninstance: {{actions: {rule}}}"
    assert dead(house_with({"hall/shop.yml": shop, "hall/bell.yml": bell})) == []


def test_a_condition_may_name_an_actions_argument(house_with):
    dial = "name: Dial\nactions: {'DIAL [code]': {do: {if: code == 1 or argument, tell: a}}}"
    bell = "name: Bell\n" + poke("{if: a and b, tell: a}", "parameters: [a, {name: b}], ")
    assert dead(house_with({"hall/dial.yml": dial, "hall/bell.yml": bell})) == []


def test_a_goal_and_an_exits_key_are_checked(house_with):
    goals = "adventure: {name: H, goals: {win: {when: has(crown)}}}"
    me = house_with({"ADVENTURE.yml": goals, "study/iron-key.yml": "name: Nail"})
    (me.world.root / "study/iron-key.yml").unlink()
    assert [each.split()[0] for each in dead(me)] == ["ADVENTURE.yml:1", "hall/ROOM.yml:7"]


def test_the_program_knows_the_features_steps(house_with, capsys):
    me = house_with({"hall/gadget.yml": f"name: Gadget\n{poke('[{score: 1}, {tel: a}]')}"})
    cli.main(["lint", str(me.world.root)])
    assert capsys.readouterr().out.count("DEAD_RULE") == 1


def test_the_real_worlds_prose_is_left_alone(adventure3, adventure4):
    assert dead(adventure3) == []
    found = dead(adventure4)
    assert len(found) == 10
    assert all("acme-surplus" in each and "never be unlocked" in each for each in found)


TEXT = 'name: Café  ☕ # a. then "b"\nnote: a\\b\u2028c\n'


def test_a_written_file_is_one_step_that_a_transcript_replays(house):
    before, file = files_of(house.world.root), house.world.root / "hall/my cup.yml"
    line = line_that_writes("hall/my cup.yml", TEXT)
    assert house.fork().do(line).text == "Wrote hall/my cup.yml."
    assert not file.exists()
    house.do(line)
    assert house.do(line).text == "Kept hall/my cup.yml."
    _, replay = house.do("transcript").value.splitlines()
    house.do("undo")
    assert files_of(house.world.root) == before
    house.do(replay)
    assert file.read_bytes() == TEXT.encode()


def test_a_written_file_shows_only_its_own_findings(house_with):
    me = house_with({"study/bad.yml": "a: ["})
    result = me.do(line_that_writes("hall/lamp.yml", f"name: Lamp\n{poke('{tel: a}')}\n"))
    assert [(each.type, each.place) for each in result.value] == [("DEAD_RULE", "hall/lamp.yml:2")]
    assert "Replaced hall/lamp.yml." in result.text
    assert "Did you mean tell?" in result.text


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        *((each, "outside") for each in ("../a.yml", "hall/../../a.yml")),
        *((each, ".moollm") for each in (".moollm/a", "hall/../.MOOLLM/a")),
        (".git/config", ".git"),
        *((each, "folder") for each in ("hall", "hall/", ".", "hall/lamp.yml/a")),
        ("@lib/a.py", "read-only"),
    ],
)
def test_only_the_worlds_own_files_can_be_written(house, file, cause):
    assert cause in refused(house, line_that_writes(file, "a"))


@pytest.mark.needs("symlinks")
def test_nothing_is_written_outside_by_a_link_or_a_full_path(house, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (house.world.root / "hall/link").symlink_to(outside)
    for file in ("hall/link/a.yml", f"{outside}/a.yml"):
        refused(house, line_that_writes(file, "a"))
    assert list(outside.iterdir()) == []


def test_no_file_is_written_in_a_game(house_with):
    assert "game" in refused(house_with({}, game=True), line_that_writes("hall/a.yml", "a"))


def test_too_long_a_file_is_refused():
    with pytest.raises(moollm_nb.CommandError, match="at most 100,000"):
        line_that_writes("a.txt", "a" * 100_000)
