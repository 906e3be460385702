"""The magics, in a real kernel."""

import os
import subprocess
import sys

import pytest

from moollm_nb.magics.arguments import subject_and_options
from moollm_nb.magics.worlds import SUBCOMMANDS
from tests.kernel import Kernel

HOUSE = {
    "ADVENTURE.yml": "adventure:\n  name: Ann's House\n  starting_room: hall\n",
    "hall/ROOM.yml": "room:\n  name: Hall\n  exits:\n    north: ../back-room/\n",
    "hall/oil-lamp.yml": "object:\n  name: Oil Lamp\n",
    "back-room/ROOM.yml": "room:\n  name: Back Room\n  exits:\n    south: ../hall/\n",
    "back-room/attic/ROOM.yml": "room:\n  name: Attic\n",
}
HERE = "moollm_nb.current().here.path"


@pytest.fixture(scope="module")
def running_kernel(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    kernel = Kernel(cwd=home, env=os.environ | {"IPYTHONDIR": str(home)})
    kernel.run("%load_ext moollm_nb")
    yield kernel
    kernel.close()


@pytest.fixture
def kernel(running_kernel, tmp_path):
    """The magics are loaded, no world is open, and there is one in the folder `ann's house`."""
    for path, text in HOUSE.items():
        file = tmp_path / "ann's house" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    running_kernel.run(
        "import os, moollm_nb.player\n"
        f"os.chdir({str(tmp_path)!r})\n"
        f"os.environ['SIMPLE_AGENT_ROOM_DIR'] = {os.environ['SIMPLE_AGENT_ROOM_DIR']!r}\n"
        "os.environ['JPY_SESSION_NAME'] = 'lessons/first.ipynb'\n"
        "if earlier := moollm_nb.player.current_or_none(): earlier.close()\n"
        "%reload_ext moollm_nb"
    )
    return running_kernel


@pytest.fixture
def house(kernel):
    kernel.run("%world play ann's house")
    return kernel


def said(outputs):
    return [text.partition(": ")[2] for text in outputs.shown]


@pytest.mark.parametrize(
    "words",
    [
        "isn't that $5 lamp mine?",
        "$HERE costs {print(1)} or $$2",
        "where is it?",
        "what??",
        "any*?",
        "?",
        r"look in C:\new\table" + "\\",
        'a " alone, and """ three',
        "sad :( # really;",
        "x = %pwd",
    ],
)
def test_words_arrive_as_typed(house, words):
    outputs = house.run(f"HERE = 1\n%say {words}\nif True:\n    x = %room say {words}\n%say done?")
    assert said(outputs) == [words, words, "done?"]
    assert (outputs.printed, outputs.help) == ("", "")


def test_a_question_arrives_from_the_very_cell_that_loads_the_magics(house):
    house.run("%unload_ext moollm_nb")
    outputs = house.run("\n%load_ext moollm_nb\n%say isn't it mine?\nlen?\nx = %say why??")
    assert said(outputs) == ["isn't it mine?", "why??"]
    assert "number of items" in outputs.help
    assert house.value("x.text").endswith("why??")
    assert house.run("pass\nlen?").shown == []


def test_python_strings_and_other_cell_magics_are_left_alone(house, tmp_path):
    assert house.value('"""\n%say what?\n"""') == "\n%say what?\n"
    house.run("%%writefile notes.txt\n%say what?")
    assert (tmp_path / "notes.txt").read_text() == "%say what?\n"


def test_a_magic_with_a_question_mark_still_gets_help(kernel):
    assert "Say something in this room" in kernel.run("%say?").help


@pytest.mark.parametrize(
    ("cell", "times"),
    [
        ("%look", 1),
        ("%room", 1),
        ("%room look\npass", 1),
        ("%look\n%look", 2),
        ("x = %room look", 1),
        ("for _ in range(3):\n    %look", 3),
        ("x = %room look\ndisplay(x)", 2),
        ("moollm_nb.current().do('look')", 1),
    ],
)
def test_output_shows_once_wherever_the_magic_stands(house, cell, times):
    assert ["Hall" in text for text in house.run(cell).shown] == [True] * times


def test_a_result_can_be_kept_and_shown_later(house):
    shown = house.run("x = %room north").shown
    assert house.value("type(x) is moollm_nb.Result, x.value.path") == "True back-room"
    assert house.run("x").shown == shown


def test_a_mistake_is_one_line_and_stops_the_cell(house):
    outputs = house.attempt("%room go nort\nprint('went on')")
    assert len(outputs.error) == 1
    assert "Did you mean north?" in outputs.error[0]
    assert outputs.printed == ""


def test_exit_leaves_the_room_and_not_the_kernel(house):
    house.run("%room north\n%room exit")
    assert house.value(HERE) == "hall"


def test_no_magic_takes_the_name_of_one_of_ipythons(kernel):
    names = "sorted(get_ipython().magics_manager.magics['line'].keys() & MAGICS)"
    kernel.run("from moollm_nb.magics.vocabulary import MAGICS\n%unload_ext moollm_nb")
    assert kernel.value(names) == "[]"
    assert kernel.value("get_ipython().magics_manager.lazy_magics.keys() & MAGICS") == "set()"


def test_the_shortcuts_run_their_commands(house, tmp_path):
    assert "Oil Lamp" in house.run("%look lamp").shown[0]
    house.run("%throw lamp north\n%zoom_in attic")
    assert (tmp_path / "moollm-play/first/ann's house/back-room/inbox/oil-lamp.yml").exists()
    assert house.value(HERE) == "back-room/attic"


@pytest.mark.parametrize("line", ["%pie", "%pie lamp", "%inventory", "%zoom_out", "%chat"])
def test_a_live_view_shows_once_with_its_picture(house, line):
    for cell in (line, f"{line}\npass"):
        outputs = house.run(cell)
        assert (outputs.views, len(outputs.shown)) == (1, 1)


def test_a_named_chat_needs_no_world(kernel):
    assert kernel.run("%chat lobby").views == 1
    assert kernel.value("moollm_nb.player.current_or_none()") == "None"


def test_a_script_shows_each_command_above_its_reply(house):
    shown = house.run("%%room get lamp\n\n  # Onward.\nnorth\nsay $x, isn't it?").shown
    assert [text.strip() for text in shown[::2]] == ["> get lamp", "> north", "> say $x, isn't it?"]
    assert len(shown) == 6
    assert "Back Room" in shown[3]


def test_a_script_stops_at_a_mistake_and_names_its_line(house):
    [error] = house.attempt("%%room\nnorth\n\ngo suth\nsouth").error
    assert error.startswith("Line 4 (go suth): ")
    assert house.value(HERE) == "back-room"


@pytest.mark.parametrize(
    ("line", "subject", "options"),
    [
        ("ann's old  house", "ann's old  house", {}),
        ("\"a --b\" --into 'c d'", "a --b", {"into": "c d"}),
        (r"C:\new\w --into=my copy --seed -3", r"C:\new\w", {"into": "my copy", "seed": "-3"}),
        ('--into="c d" --seed 3 a b', "a b", {"into": "c d", "seed": "3"}),
        (r"a\ b--c", "a b--c", {}),
    ],
)
def test_paths_need_no_quotes(line, subject, options):
    assert subject_and_options(line, ["--into", "--seed"]) == (subject, options)


def test_play_takes_its_options(kernel, tmp_path):
    [shown] = kernel.run("%world play ann's house --into my copy --seed 7 --player Bo Peep").shown
    assert "my copy" in shown
    assert "Hall" in shown
    kernel.run("%room get lamp")
    assert (tmp_path / "my copy/characters/bo-peep/inventory/oil-lamp.yml").exists()
    assert (tmp_path / "ann's house/hall/oil-lamp.yml").exists()
    assert kernel.value("moollm_nb.player.session_of(moollm_nb.current()).seed") == "7"


def test_playing_again_starts_over(house):
    house.run("%room north\n%world play ann's house")
    assert house.value(HERE) == "hall"


def test_open_works_in_place(kernel, tmp_path):
    kernel.run('%world open "ann\'s house" --player bo\n%room get lamp')
    assert (tmp_path / "ann's house/characters/bo/inventory/oil-lamp.yml").exists()


def test_world_alone_says_what_is_open_and_what_it_can_do(kernel):
    [shown] = kernel.run("%world").shown
    assert "No world is open." in shown
    assert "%world open PATH" in shown
    assert "Ann's House is open" in kernel.run("%world play ann's house\n%world").shown[1]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("%world plya tour", "Did you mean play?"),
        ("%world play", "SOURCE is missing. Write: %world play SOURCE"),
        ("%world play tour --sed 3", "Did you mean --seed?"),
        ("%world play tour --seed", "--seed needs a value"),
        ("%world play tour --seed x", '--seed takes a whole number, not "x".'),
        ("%world open tour --into x", "There is no option --into."),
        ("%world open nowhere", "There is no folder nowhere."),
        ("%inventory lamp", "%inventory takes nothing"),
    ],
)
def test_a_bad_line_is_explained_and_the_world_stays_open(house, line, error):
    [told] = house.attempt(line).error
    assert error in told
    assert house.value("moollm_nb.current().world.name") == "Ann's House"


@pytest.mark.parametrize("line", ["%look", "%room enter", "%pie"])
def test_with_nothing_open_the_tour_is_played_and_says_so(kernel, tmp_path, line):
    notice, _ = kernel.run(line).shown
    assert notice.startswith("No world was open. Playing a fresh copy")
    assert kernel.value("moollm_nb.current().here.name") not in notice.splitlines()
    assert (tmp_path / "moollm-play/first/tour").is_dir()
    assert len(kernel.run(line).shown) == 1


@pytest.mark.parametrize("room", ["hall", "back-room", "back-room/attic"])
def test_with_nothing_open_entering_a_folder_opens_its_world_in_place(kernel, tmp_path, room):
    notice, _ = kernel.run(f"%room ENTER ann's house/{room}/").shown
    assert "Ann's House in place" in notice
    assert kernel.value(HERE) == room
    assert not (tmp_path / "moollm-play").exists()


def test_a_room_with_no_adventure_above_it_is_a_world_of_its_own(kernel, tmp_path):
    (tmp_path / "ann's house/ADVENTURE.yml").unlink()
    kernel.run('%room enter "ann\'s house/back-room"')
    assert kernel.value(f"moollm_nb.current().world.root.name, {HERE}") == "back-room ."


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("%room nor", "th"),
        ("%room get oil-", "lamp"),
        ("x = %room ge", "t"),
        ("%%room\nlook\nget oil-l", "amp"),
        ("%%room ge", "t"),
        ("%look oil", "-lamp"),
        ("%pie oil", "-lamp"),
        ("%throw oil-lamp no", "rth"),
        ("%zoom_in back-room/", "attic"),
        ("%world pl", "ay"),
        ("%world play tou", "r"),
        ("%world open ann's h", "ouse/"),
        ("%world open \"ann's house/ba", "ck-room/"),
        ("%world play tour --s", "eed"),
        ("%world play tour --into an", "n's house/"),
        ("%world open x --seed 1 --p", "layer"),
    ],
)
def test_tab_completes(house, typed, rest):
    assert house.tab(typed) == [typed + rest]


def test_tab_after_a_space_offers_only_our_words(house):
    assert house.tab("%room go ") == ["%room go north", "%room go to"]
    assert house.tab("%world ") == [f"%world {name}" for name in sorted(SUBCOMMANDS)]
    assert "import pathlib" in house.tab("import pathl")


def test_tab_offers_the_named_chats(kernel):
    kernel.run("from moollm_nb.chat.send import main\nmain(['lobby', 'hello'])")
    assert kernel.tab("%chat lo") == ["%chat lobby"]


def test_tab_opens_no_world(kernel, tmp_path):
    assert kernel.tab("%room ent") == ["%room enter"]
    assert kernel.tab("%room enter an") == ["%room enter ann's house/"]
    assert not (tmp_path / "moollm-play").exists()


def test_reloading_leaks_nothing_and_keeps_the_game(house):
    house.run(
        "import threading, time\n"
        "def hooks(shell=get_ipython()):\n"
        "    for _ in range(100):\n"
        "        threads = [t.name for t in threading.enumerate() if 'moollm' in t.name]\n"
        "        if threads: time.sleep(0.05)\n"
        "    return (threads, len(shell.kernel.comm_manager.comms),\n"
        "            len(shell.input_transformer_manager.token_transformers),\n"
        "            sum(map(len, shell.events.callbacks.values())))\n"
        "%room north"
    )
    before = house.value("hooks()")
    house.run("%pie\n%inventory\n%reload_ext moollm_nb\n%pie\n%reload_ext moollm_nb")
    assert house.value("hooks()") == before
    assert house.value(HERE) == "back-room"


def test_loading_imports_no_world_and_no_widget(tmp_path):
    script = (
        "import sys; from IPython import InteractiveShell\n"
        "InteractiveShell.instance().run_line_magic('load_ext', 'moollm_nb')\n"
        "print(*sys.modules)"
    )
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert "moollm_nb.magics" in loaded.split()
    assert not {"ipywidgets", "yaml", "moollm_nb.player", "moollm_nb.widgets"} & {*loaded.split()}


def test_a_variable_is_thrown_when_no_thing_has_its_name_and_next_gives_it_back(house):
    house.run("data, lamp = {'a': [1, 2]}, 'unsent'\n%throw data north\n%throw lamp north")
    house.run("%room north\nx = %room next\ny = %room next")
    assert house.value("x == data, y.value.name") == "True Oil Lamp"


def test_run_shows_progress_once_the_scripts_are_trusted(kernel):
    kernel.run("%world play documents")
    assert "%world trust" in kernel.attempt("%room run").error[0]
    assert kernel.run("%world trust\n%room run").shown[1] == "0 of 4"


def test_new_and_mount(kernel):
    kernel.run(
        "%world new my castle\n%world mount next-door ann's house\n%room enter @next-door/hall"
    )
    assert kernel.value(HERE) == "@next-door/hall"


def test_a_cell_that_starts_from_a_checkpoint_can_be_run_again(house):
    house.run("%room checkpoint here")
    first, second = (house.run("%%room --from here\nget lamp\nnorth").shown for _ in range(2))
    assert first == second
    assert "no checkpoint" in house.attempt("%%room --from there\nlook").error[0]


def test_a_failed_expectation_is_one_line(house):
    assert house.attempt('%%room\nexpect room == "attic"').error == [
        'AssertionError: Expected room == "attic", but room is "hall".'
    ]


def test_tab_works_for_a_front_end_that_sends_only_the_line(house):
    assert house.value("get_ipython().complete('', '%room get oil- x', 14)") == str(
        ("oil-", ["oil-lamp"])
    )
    assert "'%timeit'" in house.value("get_ipython().complete('%timei')")


def test_unloading_gives_tab_back_to_ipython(house):
    house.run("%reload_ext moollm_nb\n%unload_ext moollm_nb")
    assert house.tab("%room get oil-") != ["%room get oil-lamp"]
    assert "import pathlib" in house.tab("import pathl")
