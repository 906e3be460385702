"""`moollm-nb mcp`, as a client meets it while others play in the same world."""

import json
import os
import subprocess
import sys

import pytest

import moollm_nb
from moollm_nb import cli
from moollm_nb.cli.watching import Watch
from tests.agent import PROGRAM, agent_in
from tests.worlds import HOUSE, do, write_files

GEMS = {"hall/red-gem.yml": "name: Red Gem\n", "hall/blue-gem.yml": "name: Blue Gem\n"}


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "house", HOUSE | GEMS)


@pytest.fixture
def ann(root):
    with moollm_nb.open_world(root) as me:
        yield me


def heard(result):
    return [(each["who"], each["text"]) for each in result.structured_content["heard"]]


def test_an_agent_observes_acts_and_is_refused(root, ann):
    with agent_in(root, "--player", "bob") as bob:
        arguments = {each.name: list(each.input_schema["properties"]) for each in bob.tools()}
        assert arguments == {"observe": [], "do": ["command"], "wait": ["timeout"]}
        seen = bob.call("observe")
        assert json.loads(seen.content[0].text) == seen.structured_content
        assert seen.structured_content["room"]["name"] == "Great Hall"

        asked = bob.do("get gem")
        assert asked.is_error and "Which gem" in asked.content[0].text
        assert asked.structured_content["choices"] == ["get blue-gem", "get red-gem"]
        taken = bob.do("red")
        assert (taken.is_error, taken.content[0].text) == (False, "You take Red Gem.")
        bob.do("give it to ann")
        assert [each.id for each in ann.inventory] == ["red-gem"]

        for line in ("dig west", "undo", "as ann: drop gem", "look. tick"):
            refused = bob.do(line)
            assert refused.is_error and "--author" in refused.content[0].text
        for bad in ({}, {"command": ["look"]}, {"command": ""}, {"command": "x" * 200_000}):
            assert bob.call("do", **bad).is_error
        for timeout in (-1, 601, "soon"):
            assert bob.call("wait", timeout=timeout).is_error


def test_wait_returns_for_others_here_and_misses_nothing(root, ann):
    ann.do("say Before your time.")
    with agent_in(root, "--player", "bob") as bob:

        def wait(timeout):
            result = bob.call("wait", timeout=timeout)
            return result.structured_content["timed_out"], heard(result)

        assert wait(0.2) == (True, [("ann", "Before your time.")])
        waiting = bob.start("wait", timeout=50)
        bob.do("say Anybody there?")  # It is served while the wait goes on, and does not end it.
        ann.do("say Here I am.")
        assert heard(waiting.result(60)) == [("ann", "Here I am.")]

        do(ann, "get lamp; north")
        assert wait(50) == (False, [("ann", "get lamp"), ("ann", "leaves")])
        do(ann, "say Out of earshot.; get iron-key")
        assert wait(0.2) == (True, [])

        waiting = bob.start("wait", timeout=50)
        bob.do("look")
        assert waiting.cancel()
        bob.do("look")  # The server has the cancellation by now.
        do(ann, "south; whisper bob Follow me.")
        bob.do("north")
        assert wait(50) == (False, [("ann", "arrives"), ("ann", "Follow me.")])


def test_an_author_on_an_older_client_may_build(root):
    with agent_in(root, "--author", mode="legacy") as author:
        assert not author.do("dig west Shed").is_error
        assert author.do("conversation image_model painter").is_error
    assert list(root.rglob("shed/ROOM.yml"))


def test_only_the_protocol_is_printed_and_the_server_ends_with_its_input(root, tmp_path):
    noisy = {
        "noisy.py": """
            from moollm_nb.extend import command
            print("Loading.")

            @command("yodel", character=True)
            def yodel(turn):
                print("Yodelling.")
                return "Done yodelling."
        """,
        "noisy-1.dist-info/METADATA": "Name: noisy\nVersion: 1\n",
        "noisy-1.dist-info/entry_points.txt": "[moollm_nb.features]\nnoisy = noisy\n",
    }
    path = os.pathsep.join([str(write_files(tmp_path / "site", noisy)), *sys.path])
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"PYTHONPATH": path, "PYTHONUNBUFFERED": ""}
    with subprocess.Popen([*PROGRAM, "mcp", root], env=environment, text=True, **pipes) as server:

        def send(method, **more):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **more}), file=server.stdin)
            server.stdin.flush()

        send("initialize", id=1, params=hello)
        assert json.loads(server.stdout.readline())["id"] == 1
        send("notifications/initialized")
        send("tools/call", id=2, params={"name": "wait", "arguments": {"timeout": 600}})
        send("tools/call", id=3, params={"name": "do", "arguments": {"command": "yodel"}})
        assert json.loads(server.stdout.readline())["result"]["structuredContent"]["ok"]
        rest, errors = server.communicate(timeout=60)
    assert all(json.loads(line)["id"] == 2 for line in rest.splitlines())
    assert (server.returncode, errors) == (0, "Loading.\nYodelling.\n")


def test_what_does_not_fit_is_counted(root, ann):
    with moollm_nb.open_world(root, player="bob") as bob:
        watch = Watch(bob)
        for number in range(130):
            ann.do(f"say {number}")
            assert number % 10 or watch.has_news()
        assert watch.has_news()
        taken = watch.take()
        assert [each["text"] for each in taken["heard"]] == [str(n) for n in range(30, 130)]
        assert (taken["left_out"], watch.has_news()) == ({"heard": 30}, False)


def test_without_the_sdk_or_a_world_it_says_what_is_missing(root, monkeypatch, capsys):
    assert cli.main(["mcp", "nowhere"]) == 2
    assert capsys.readouterr() == ("", "moollm-nb: There is no folder nowhere.\n")
    monkeypatch.delitem(sys.modules, "moollm_nb.cli.server")
    monkeypatch.setitem(sys.modules, "mcp.server", None)
    assert cli.main(["mcp", str(root)]) == 1
    assert "pip install" in capsys.readouterr().err
