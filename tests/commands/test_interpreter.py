import pytest

from moollm_nb.player import session_of
from tests.vocabulary import VOCABULARY
from tests.worlds import do, ids, refused

GONG = """
    object:
      portable: false
      advertisements:
        STRIKE: {score: 0.9, response: Bong., effect: Everyone hushes}
        STACK: {response: It will not stack.}
        MUTE: {score: 95, guard: "has('felt')"}
        LIGHT: {response: It glows.}
"""


def test_a_bare_word_that_names_an_exit_walks_it(house_with):
    me = house_with({"hall/ROOM.yml": "exits: {back: ../study/, look: ../attic/}"})
    me.do("look")
    assert me.here.path == "hall"
    me.do("back")
    assert me.here.path == "study"


def test_an_advertised_verb_comes_before_our_own(house_with):
    me = house_with({"hall/gong.yml": GONG})
    assert "It will not stack." in me.do("stack gong").text
    assert "Frame" in me.do("stack").text
    assert "It glows." in me.do("light gong").text


def test_an_effect_is_shown_as_a_note(house_with):
    text = house_with({"hall/gong.yml": GONG}).do("strike").text
    assert "Bong." in text
    assert "not carried out: Everyone hushes" in text


def test_a_handling_verb_works_and_shows_the_things_text(house_with):
    me = house_with({"hall/cup.yml": "actions: [{action: TAKE, response: Still warm.}]"})
    assert "Still warm." in me.do("get cup").text
    assert ids(me.inventory) == ["cup"]


def test_the_pie_defaults_to_the_best_action_that_is_not_barred(house_with):
    me = house_with({"hall/gong.yml": GONG})
    [menu] = session_of(me).glance("pie gong").blocks
    assert [(each.label, each.score) for each in menu.choices if each.default] == [("STRIKE", 90)]
    assert [each.label for each in menu.choices if not each.enabled] == ["MUTE"]
    assert "needs has('felt')" in refused(me, "mute gong")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("go nort", 'There is no exit "nort" here. Did you mean north? Exits: north, down, east.'),
        ("west", 'There is no exit "west" here. Did you mean east? Exits: north, down, east.'),
        ("exmaine lamp", 'There is no command or exit "exmaine". Did you mean examine?'),
        ("throw brass lamp nort", 'There is no exit "nort" here. Did you mean north?'),
        ("give lamp", "That is not how GIVE goes. Try: give THING to CHARACTER"),
        ("give lamp too tom", "That is not how GIVE goes. Did you mean to? Try: give THING to"),
        ("give top", "That is not how GIVE goes. Try:"),
        ("chat cuont", "That is not how CHAT goes. Did you mean count? Try: chat, chat tail"),
        ("drop lamp", 'You do not carry "lamp".'),
        ("enter atic", 'There is no exit or room "atic". Did you mean attic?'),
        ("", "Type a command"),
    ],
)
def test_a_mistake_names_its_cause(house, line, message):
    assert refused(house, line).startswith(message)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("exa", ["examine"]),
        ("NO", ["north"]),
        ("get ", ["lamp"]),
        ("throw lamp n", ["north"]),
        ("zoom in study/", ["study/nook"]),
    ],
)
def test_tab_completes(house, line, words):
    assert set(words) <= set(session_of(house).complete(line)[1])
    assert "statue" not in session_of(house).complete(line)[1]


@pytest.mark.with_features
def test_every_verb_has_help(house):
    listed = house.do("help").text
    for command in VOCABULARY.commands:
        assert command.help
        assert command.verbs[0] in listed
        assert command.help.split()[0] in house.do(f"help {command.verbs[-1]}").text


def test_say_takes_the_words_as_typed(house):
    do(house, r"""say isn't "that"  $5 C:\lamp {mine}?""")
    [record] = session_of(house).chat_log().tail(5)
    assert (record.agent, record.msg) == ("ann", r"""isn't "that"  $5 C:\lamp {mine}?""")
