"""What players of text adventures type, for our verbs, a thing's and a user's."""

from types import ModuleType

import pytest

import moollm_nb
from moollm_nb.commands import hooks
from moollm_nb.commands.feature import Feature
from moollm_nb.features import installed
from tests.worlds import HOUSE, do, files_of, ids, refused

THINGS = {
    "people/ada.yml": "character: {name: Ada, location: hall/, pronouns: she/her}\n",
    "people/bob.yml": "character: {name: Bob, location: hall/, gender: male}\n",
    "hall/key.yml": "object: {name: Small Key}\n",
    "hall/note.yml": "object: {name: Post-it Note}\n",
    "hall/tool.yml": "object: {name: All Purpose Tool}\n",
    "hall/red-gem.yml": "object: {name: Ruby}\n",
    "hall/blue-gem.yml": "object: {name: Sapphire}\n",
    "hall/box.yml": "object: {name: Box, type: container, portable: false}\n",
}
LOOSE = ["blue-gem", "key", "lamp", "note", "red-gem", "tool"]
CAKE = """
    object:
      name: Cake
      advertisements:
        NIBBLE: {description: Have a slice., do: [{remove: self}]}
"""
PHONE = """
    object:
      name: Phone
      advertisements:
        DIAL:
          parameters: [number]
          response: You dial {number}, that is {argument}.
          do: [{if: number == 1234, then: [{tell: Ring ring.}]}]
        SEND:
          parameters: {who: To whom, message: What to send}
          guard: who != "nobody"
          response: To {who} goes {message}
        FETCH: {parameters: [what], do: ["get {what}"]}
        STEER: {parameters: [far], do: ["fd {far}"]}
        OBEY: {parameters: [order], do: ["{order}"]}
"""


@pytest.fixture
def me(house_with):
    return house_with(THINGS)


def held(me):
    return sorted(ids(me.inventory))


def journal(me):
    return me.do("history").value


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x lamp;take it", "get lamp"),
        ("get lamp;n;drop it", "get lamp;n;drop lamp"),
        ("get lamp and key;drop them", "get lamp;get key;drop lamp;drop key"),
        ("get lamp;x ada;x bob;give it to her", "get lamp;give lamp to ada"),
        ("get lamp;give him it", "get lamp;give lamp to bob"),
        ("put key in box;take it from box", "put key in box;take key from box"),
        ("x lamp;set it.oil 3", "set lamp.oil 3"),
        ("x lamp;describe it as Old. Is it lit?", "describe lamp as Old. Is it lit?"),
        ("get lamp, key and note", "get lamp;get key;get note"),
        ("get red and blue gem", "get red-gem;get blue-gem"),
        ("pick up lamp and the small key", "get lamp;get key"),
        ("pick lamp and key up", "get lamp;get key"),
        ("put lamp and key in box", "put lamp in box;put key in box"),
        ("get all gems", "get blue-gem;get red-gem"),
        ("get lamp and key;put all in box", "get lamp;get key;put key in box;put lamp in box"),
        ("put key in box;take all from box", "put key in box;take key from box"),
        ("put key in box;take all out of the box", "put key in box;take key from box"),
        ("get lamp and key;give all but lamp to ada", "get lamp;get key;give key to ada"),
        (
            "get lamp and key;give ada everything",
            "get lamp;give lamp to ada;get key;give key to ada",
        ),
        ("put key and note in box;get all from box but note", "put note in box;get key"),
        ("n. n", "n;n"),
        ("get lamp then north", "get lamp;n"),
        ("Get lamp. Go north. Drop it.", "get lamp;n;drop lamp"),
        ("get lamp, and then n, get key", "get lamp;n;get iron-key"),
        ("get lamp and light it", "get lamp;light lamp"),
        ("create pebble. get it", "create pebble;get pebble"),
        ("n;again", "n;n"),
        ("n. g", "n;n"),
        ("pick lamp up;put it down", "get lamp;drop lamp"),
        ("grab lamp;put down lamp", "get lamp;drop lamp"),
        ("turn on lamp", "light lamp"),
        ("switch the lamp on;lamp off", "light lamp;extinguish lamp"),
        ("lamp on;put lamp out", "light lamp;extinguish lamp"),
        ("put key inside box;take key out of box", "put key in box;take key from box"),
        ("get lamp;give ada the lamp", "get lamp;give lamp to ada"),
        ("get lamp;hand bob brass lamp", "get lamp;give lamp to bob"),
        ("walk north;go back", "n;exit"),
        ("walk to attic;climb down", "go to attic;down"),
        ("d;climb the stairs", "d;u"),
        ("north.", "n"),
        ("get lamp  # for the cellar. north", "get lamp"),
        ("north # to the study", "n"),
        ("n. n. # two rooms", "n;n"),
        ("n;back then n", "n;back;n"),
        ("create pebble # a small one", "create pebble"),
    ],
)
def test_a_line_does_what_its_plain_commands_do_and_its_journal_replays(house_with, typed, plain):
    one, other, replayed = (house_with(THINGS) for _ in range(3))
    do(one, typed), do(other, plain)
    for line in journal(one):
        replayed = replayed.fork()
        vars(replayed._session.states)["_made"].clear()  # No memory of the lines before.
        replayed.do(line)
    saved = replayed.save(one.world.root.parent / "replayed")
    assert files_of(one.world.root) == files_of(other.world.root) == files_of(saved)
    assert journal(one)


def test_all_is_what_the_verb_could_take_and_no_word_of_a_name(me):
    me.do("take all")
    assert held(me) == LOOSE
    me.do("drop all except the key and gems")
    assert held(me) == ["blue-gem", "key", "red-gem"]
    assert "leave out" in refused(me, "drop all except teapot")
    me.do("drop all")
    assert "nothing here" in refused(me, "drop all")
    me.do("take all purpose tool")
    assert held(me) == ["tool"]


def test_all_takes_the_whole_of_a_stack(house_with):
    me = house_with({"study/ROOM.yml": "room: {name: Study, stacks: {arrow: 20}}\n"})
    assert "You take 20 arrow." in do(me, "n;take all").text


def test_a_pronoun_that_means_nothing_takes_nothing(me):
    assert 'not clear what "it" means' in refused(me, "take it")
    do(me, "x lamp;n")
    assert "Brass Lamp, which is not within reach" in refused(me, "take it")
    assert do(me, "s;x me").value.name == "Ann"


def test_a_line_is_one_step_and_says_where_it_stopped(me):
    result = me.do("get lamp. north. west. drop it")
    assert 'Stopped at "west": There is no exit "west"' in result.text
    assert 'Not done: "drop it"' in result.text
    assert isinstance(result.value, moollm_nb.CommandError)
    assert (held(me), me.here.path, journal(me)) == (["lamp"], "study", ["get lamp. north"])
    me.do("undo")
    assert (held(me), me.here.path) == ([], "hall")
    assert 'Stopped at "west"' in refused(me, "west. north")


def test_history_is_changed_only_by_a_step_of_its_own(me):
    assert "History cannot be changed" in me.do("get lamp. checkpoint lit").text
    assert 'Nothing can follow "undo"' in me.do("undo. north").text
    assert (held(me), me.here.path) == ([], "hall")


@pytest.mark.parametrize("answer", ["red", "the red one", "ruby", "red-gem", "2", "second."])
def test_a_bare_answer_finishes_the_command_and_its_line(me, answer):
    assert "Which gem: blue-gem or red-gem?" in refused(me, "get gem then north")
    me.do(answer)
    assert journal(me) == ["get red-gem. north"]


def test_a_question_is_answered_only_by_the_next_line(me):
    refused(me, "get gem")
    me.do("look")
    assert "no command or exit" in refused(me, "red")
    refused(me, "get the gem")
    me.do("both")
    assert held(me) == ["blue-gem", "red-gem"]


def test_the_choices_of_a_question_are_distinct_and_each_works(house_with):
    me = house_with(
        {
            "hall/bag/old.yml": "object: {name: Old Coin}\n",
            "hall/bag/old.yaml": "object: {name: Bent Coin}\n",
            "hall/sack.yml": "object: {name: Sack, contents: [pin, pin]}\n",
        }
    )
    assert refused(me, "x coin") == "Which coin: bag/old.yaml or bag/old.yml?"
    assert me.do("bag/old.yaml").value.name == "Bent Coin"
    assert me.do("x pin").value.id == "pin"


@pytest.mark.parametrize(
    "text", ["go north. then get it, and all # of it", "then what", "# hello", "it."]
)
def test_free_text_stays_as_typed(me, text):
    assert f"Ann: {text}" in me.do(f"get lamp. say {text}").text
    assert f"Ann: {text}" in me.do(f"say {text}").text


def test_names_keep_their_stops_and_their_ands(me):
    for name in ("St. Elmo", "Salt and Pepper", "Acme Inc.", "Tone #0a84ff", "Mr. X"):
        assert me.do(f"create {name}").value.name == name
    me.do("get mr. x and salt and pepper. north")
    assert (held(me), me.here.path) == (["mr-x", "salt-and-pepper"], "study")


def test_logo_stays_as_typed_but_may_end_in_a_comment(house_with):
    tour = house_with({"hall/turtle.yml": "object: {name: Turtle, type: turtle}\n"})
    do(tour, "ride turtle")
    assert tour.do("pencolor #0a84ff").value.pen_color == "#0a84ff"
    before = tour.do("fd 0").value.y
    assert tour.do("fd 10 # a short way").value.y != before


def test_a_comment_takes_only_its_own_line_of_logo(house_with):
    me = house_with({"hall/turtle.yml": "object: {type: turtle}\n"})
    assert "It drew 2 lines" in me.do("ride turtle. fd 10 # up\nrt 90 fd 10 # across").text


def test_a_pronoun_works_on_either_side_of_ask(house_with):
    topics = "{salt_and_pepper: Plenty., lamp: It smokes.}"
    me = house_with({"people/bob.yml": f"character: {{location: hall/, topics: {topics}}}\n"})
    assert me.do("ask him about salt and pepper").text.count("Plenty.") == 1
    assert "It smokes." in do(me, "x lamp;ask him about it").text


def test_an_unknown_verb_is_named_before_its_pronoun(me):
    assert all('no command or exit "frob"' in refused(me, f"frob {x}") for x in ("it", "all"))


def test_help_knows_the_grammar_and_the_synonyms(me):
    assert "The last command once more" in me.do("help again").text
    assert me.do("help grab").text == me.do("help get").text


def test_a_users_verb_gets_all_of_it(me):
    painted = []

    @me.command("paint THING WORD", "rub down THING")
    def paint(turn, thing, colour="bare"):
        painted.append(f"{thing.id} {colour}")

    @me.command("lend CARRIED to CHARACTER")
    def lend(turn, thing, to):
        painted.append(f"{thing.id} for {to.id}")

    do(me, "paint lamp and key red;paint them blue;rub lamp down. g;get key;lend ada it")
    do(me, "paint all gems green")
    assert painted == [
        *("lamp red", "key red", "lamp blue", "key blue", "lamp bare", "lamp bare"),
        *("key for ada", "blue-gem green", "red-gem green"),
    ]


def test_each_command_of_a_line_passes_through_the_hooks(house_with, monkeypatch):
    heard = []
    module = ModuleType("listening")
    module.before = hooks.before_verb(lambda _, command, __: heard.append(f"<{command.verbs[0]}"))
    module.after = hooks.after_verb(lambda _, command, __: heard.append(f"{command.verbs[0]}>"))
    module.before.__module__ = module.after.__module__ = module.__name__
    monkeypatch.setattr(installed, "BUILT_IN", (Feature(module),))
    house_with(THINGS).fork().do("get lamp and key. n")
    assert heard == ["<get", "get>", "<get", "get>", "<go", "go>"]


def test_a_verb_is_not_done_to_something_other_than_was_named(house_with):
    me = house_with({"hall/cake.yml": CAKE})
    assert refused(me, "nibble apple") == 'There is no "apple" here. Try: nibble cake.'
    assert "not clear" in refused(me, "nibble it")
    me.do("nibble a slice")
    assert "cake" not in ids(me.here.things)
    do(me, "undo;x cake;nibble it. north")
    assert journal(me)[-1] == "nibble cake. north"


@pytest.mark.parametrize("rest", ["at the cake", "icing from cake", "slowly"])
def test_other_words_may_still_follow_a_things_verb(house_with, rest):
    assert "NIBBLE Cake" in house_with({"hall/cake.yml": CAKE}).do(f"nibble {rest}").text


def test_an_exits_alias_does_not_take_a_whole_command(house_with):
    room = "room: {exits: {north: {to: ../study/, aliases: [inventory, back]}}}\n"
    me = house_with({"hall/ROOM.yml": room})
    assert me.do("inventory").text == me.do("inv").text == "You carry nothing."
    assert do(me, "go inventory;s;back").value.path == "study"


def test_dig_does_not_take_half_a_name_for_a_direction(me):
    assert "Try: dig northeast Rose Garden" in refused(me, "dig Rose Garden")
    assert "called trapdoor" in me.do("dig trapdoor Crypt").text


def test_a_suggestion_is_usable_and_not_what_was_typed(me):
    assert "pendown" not in refused(me, "now") + refused(me, "pendwn")
    assert "Did you mean take?" in refused(me, "tkae lamp")
    assert 'no "teapot" here' in refused(me, "pick teapot up")
    assert 'no "teapot" in Box' in refused(me, "take teapot out of box")


@pytest.mark.parametrize(
    "line", ["dial 1234", "dial phone 1234", "dial 1234 on the phone", "x phone;dial it 1234"]
)
def test_an_action_takes_the_rest_of_the_line(house_with, line):
    me = house_with({"hall/phone.yml": PHONE})
    assert "Ring" not in me.do("dial 99").text
    assert "You dial 1234, that is 1234.\n\nRing ring." in do(me, line).text


def test_each_parameter_takes_a_word_and_the_last_takes_the_rest(house_with):
    me = house_with({"hall/phone.yml": PHONE})
    assert "To mum goes Hi. Then get it # all" in me.do("send mum Hi. Then get it # all").text
    assert "it needs who" in refused(me, "send nobody hello")


def test_an_argument_is_never_a_second_command_or_an_authors_verb(house_with):
    me = house_with({"hall/phone.yml": PHONE})
    for line in ("fetch lamp. north", "fetch lamp then north", "fetch lamp\nnorth", "fetch all"):
        refused(me, line)
    assert "not something that a character can do" in refused(me, "obey set me.gold 100")
    me.do("fetch lamp")
    assert (held(me), me.here.path) == (["lamp"], "hall")


def test_an_argument_adds_nothing_to_a_logo_program(house_with):
    me = house_with({"hall/phone.yml": PHONE, "hall/turtle.yml": "object: {type: turtle}\n"})
    assert "It drew 1 line" in do(me, "ride turtle;steer 10").text
    assert "one word or number" in refused(me, "steer 10 clearscreen")


def test_a_python_action_with_a_third_parameter_takes_an_argument(me):
    @me.action("engrave", on="lamp", guard='words != "rude"')
    def engrave(me, thing, words):
        return f"{thing.name} says {words!r}."

    me.action("fetch", on="lamp")(lambda me, thing, what: me.do(f"get {what}").text)
    me.action("count", on="lamp")(lambda me, thing, n=3: f"Still {n}.")
    assert "Brass Lamp says 'Mine. All mine'." in me.do("engrave lamp with Mine. All mine").text
    assert "Brass Lamp says ''." in me.do("engrave lamp").text
    assert "it needs" in refused(me, "engrave rude")
    assert "no " in refused(me, "fetch key. north")
    assert "Still 3." in me.do("count lamp").text


def test_a_fork_has_a_memory_of_its_own(me):
    me.do("x lamp")
    fork = me.fork()
    do(fork, "take it;x key")
    me.do("take it")
    assert held(me) == held(fork) == ["lamp"]


def test_a_line_has_a_limit(make_world):
    me = make_world(HOUSE)
    assert "at most 200 commands" in me.do("i. " * 201).text


def test_him_means_the_one_person_here_once_the_last_has_gone(house_with):
    me = house_with({"study/cy.yml": "character: {name: Cy}"})
    assert do(me, "x bob;n;x him").value.name == "Cy"
    me.do("n")
    assert "Cy, who is not within reach" in refused(me, "x him")


def test_a_source_that_is_not_here_does_not_stand_for_the_cake(house_with):
    me = house_with({"hall/cake.yml": CAKE})
    for line in ("nibble from the fridge", "nibble out of the fridge"):
        assert "fridge" in refused(me, line)
    me.do("nibble from the cake")
    assert "cake" not in ids(me.here.things)


def test_an_exception_that_is_not_here_is_named(me):
    assert (
        refused(me, "take all except the key and cake") == 'There is no "cake" here to leave out.'
    )


def test_remove_takes_off_what_is_worn_in_a_game(house_with):
    me = house_with({"hall/hat.yml": "name: Hat"}, game=True)
    assert "You take off Hat." in do(me, "wear hat;remove the hat").text
    assert "an author's command" in refused(me, "remove hat")
    assert held(me) == ["hat"]
