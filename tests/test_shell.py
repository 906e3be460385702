"""`moollm-nb do` and `moollm-nb play`, as a shell and a terminal meet them."""

import json
import os
import subprocess

import pytest

import moollm_nb
from moollm_nb import cli
from tests.agent import PROGRAM
from tests.platforms import skip_without
from tests.worlds import HOUSE, files_of, write_files

MORE = {
    "hall/red-gem.yml": "name: Red Gem\n",
    "hall/blue-gem.yml": "name: Blue Gem\n",
    "hall/turtle.yml": "name: Turtle\ntype: turtle\n",
    "hall/sign.yml": 'name: Sign\ndescription: "Caf\\xe9 \\e[2J\\e]0;owned\\a open"\n',
}


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return write_files(tmp_path / "house", HOUSE | MORE)


@pytest.fixture
def do(capsys):
    return lambda *words: (cli.main(["do", "house", *words]), *capsys.readouterr())


def run(*words, **options):
    return subprocess.run([*PROGRAM, *words], capture_output=True, timeout=60, **options)


def test_do_acts_in_place_and_the_next_call_goes_on_from_there(do, root):
    assert do("get", "lamp") == (0, "You take Brass Lamp.\n", "")
    assert do("--player", "bob", "north")[0] == 0
    assert "Brass Lamp" in do("inventory")[1]
    assert (root / "people/ann/inventory/lamp.yml").exists()


def test_a_refusal_exits_1_and_a_missing_world_2(do, capsys):
    status, out, err = do("get unicorn")
    assert (status, out) == (1, "") and "unicorn" in err
    assert do("expect has(lamp)")[0] == 1
    assert do("")[0] == 1
    assert cli.main(["do", "huose", "look"]) == 2
    assert "Did you mean house?" in capsys.readouterr().err
    assert cli.main(["do", "tour", "look"]) == 2
    advice = capsys.readouterr().err.partition("with: moollm-nb")[2].split()
    assert run(*advice, input=b"").returncode == cli.main(["do", "tour", "look"]) == 0


def test_a_line_that_stops_part_way_exits_1_and_tells_why_once(do):
    status, out, err = do("get lamp. get unicorn")
    assert (status, err, out.count("Stopped at")) == (1, "", 1)
    assert "You take Brass Lamp." in out


def test_json_has_the_same_keys_whether_or_not_it_was_refused(do):
    done, refused = (json.loads(do(line, "--json")[1]) for line in ("get lamp", "get unicorn"))
    assert (done["ok"], done["error"], done["text"]) == (True, None, "You take Brass Lamp.")
    assert refused["ok"] is False and "unicorn" in refused["error"]
    assert done.keys() == refused.keys()


def test_a_question_comes_with_whole_lines_that_answer_it(do):
    assert do("get gem")[2].endswith("Give one of these:\n  get blue-gem\n  get red-gem\n")
    choices = json.loads(do("get gem then north", "--json")[1])["choices"]
    assert choices == ["get blue-gem. north", "get red-gem. north"]
    status, out, _ = do(choices[1])
    assert status == 0 and "Red Gem" in out and "Study" in out


def test_only_an_author_builds_and_nobody_trusts_or_mounts(do, root):
    assert do("dig west Shed")[0] == 1
    assert do("dig west Shed", "--author")[0] == 0
    assert do("undo", "--author")[:2] == (0, "Undid: dig west Shed\n")
    for line in ("trust", "%world trust", "mount up ..", "model big"):
        assert do(line, "--author")[0] == 1


def test_looking_writes_nothing_and_a_terminal_is_sent_no_escapes(root):
    before = files_of(root, ours=True)
    shown = run("do", "house", "x sign", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert b"Caf\\xe9  open" in shown.stdout and b"\x1b" not in shown.stdout
    assert files_of(root, ours=True) == before


def test_do_leaves_the_slow_libraries_alone():
    done = run("do", "house", "get lamp", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    slow = {"IPython", "PIL", "bs4", "markdown_it", "mcp", "pathspec", "prompt_toolkit", "pygments"}
    assert "yaml" in loaded and not loaded & slow


def test_piped_lines_are_played_in_a_copy_as_a_transcript(root):
    before = files_of(root, ours=True)
    typed = "get gem\nred\n\n# Now draw.\nxyzzy\n"
    typed += "ride turtle\nto f :n\nprint :n * 7\nend\nf 6\nquit\nnorth"
    done = run("play", "house", input=typed.replace("\n", "\r\n").encode("utf-8-sig"))
    shown = done.stdout.decode()
    assert (done.returncode, done.stderr) == (0, b"")
    assert "> red\nYou take Red Gem." in shown and '"xyzzy"' in shown
    assert "> f 6\n42\n" in shown and "> north" not in shown
    assert files_of(root, ours=True) == before


def test_play_takes_a_bundled_world_a_game_or_the_world_itself(root):
    assert b"this is a game" in run("play", "tour", "--game", input=b"dig west").stdout
    run("play", "house", "--in-place", input=b"get lamp")
    assert (root / "people/ann/inventory/lamp.yml").exists()


@pytest.fixture
def terminal():
    skip_without("unix")
    pexpect, started = pytest.importorskip("pexpect"), []

    def start(*words):
        plain = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        child = pexpect.spawn(PROGRAM[0], [*PROGRAM[1:], "play", *words], env=plain, timeout=60)
        started.append(child)
        return answers(child, "", "Ctrl+D leaves")

    yield start
    for child in started:
        child.close(force=True)


def answers(child, keys, expected):
    """Type some keys, see the reply, and wait for the next prompt to take the keyboard."""
    child.send(keys)
    child.expect_exact(expected)
    child.expect_exact("\x1b[?2004h")
    return child


def leaves(child, keys):
    child.send(keys)
    child.read()
    return child.wait() == 0


def test_a_terminal_completes_remembers_and_takes_several_lines(terminal):
    child = terminal("house")
    child.send("get red-\t")
    child.expect_exact("gem")
    answers(child, "\r", "You take Red Gem.")
    answers(child, "half a thought\x03", "\x1b[?2004l")
    answers(child, "ride turtle\r", "Turtle")
    answers(child, "to f :n\rprint :n * 7\rend\r", "\x1b[?2004l")
    answers(child, "f 111\r", "777")
    answers(child, "get lamp\r", "You take Brass Lamp.")
    assert leaves(child, "\x04")
    child = terminal("house")
    child.send("\x1b[A")
    child.expect_exact("get lamp")
    answers(child, "\r", "You take Brass Lamp.")
    assert leaves(child, "quit\r")


def test_history_keeps_only_the_latest_lines(monkeypatch):
    from moollm_nb.cli import terminal

    monkeypatch.setattr(terminal, "REMEMBERED_LINES", 2)
    for line in ("one", "two", "to f\nend"):
        terminal._history().store_string(line)
    assert list(terminal._history().load_history_strings()) == ["to f\nend", "two"]


def test_a_terminal_shows_what_others_say_and_do(terminal, root):
    child = terminal("house", "--in-place")
    with moollm_nb.open_world(root, player="bob") as bob:
        bob.do("say Mind the step.")
        child.expect_exact("Mind the step.")
        bob.do("get lamp")
        child.expect_exact("get lamp")
    assert leaves(child, "\x04")
