import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from moollm_nb.chat import ChatLog, monitor, scan, send
from tests.chat.logs import append, line, lines

PROGRAMS = {"send": send, "scan": scan, "monitor": monitor}


@pytest.fixture
def log(monkeypatch):
    monkeypatch.delenv("SIMPLE_AGENT_ID", raising=False)
    return ChatLog("kitchen")


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a program's command line, and return its status, stdout and stderr."""

    def run(words, *more, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        program, *arguments = words.split()
        return PROGRAMS[program].main([*arguments, *more]), *capsys.readouterr()

    return run


@pytest.fixture
def start_monitor():
    started = []

    def heed_ctrl_c():  # A test run in the background would pass on that it ignores it.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def start(*flags):
        command = [sys.executable, "-m", "moollm_nb.chat.monitor", "kitchen", *flags]
        environment = os.environ | {"PYTHONUNBUFFERED": "", "PYTHONIOENCODING": "ascii"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        prepare = heed_ctrl_c if os.name == "posix" else None
        started.append(subprocess.Popen(command, env=environment, preexec_fn=prepare, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("kitchen hello -a bob", "hello"),
        ("kitchen -a bob hello", "hello"),
        ("--agent bob kitchen hello", "hello"),
        ("kitchen -a bob --message named", "named"),
        ("kitchen -a bob hello -m named", "named"),
        ("kitchen -a bob", "piped \ufffd"),
        ("kitchen -a bob hello -m named --stdin", "piped \ufffd"),
        ("kitchen -a bob -- --dashes", "--dashes"),
        ("-a bob -- kitchen -q", "-q"),
    ],
)
def test_send_takes_its_message_from_anywhere(run, log, words, text):
    result = run(f"send {words}", stdin=b"piped \xff\n\n")
    (record,) = log.tail()
    assert (record.agent, record.msg) == ("bob", text)
    assert result == (0, "", f"sent id={record.id} room=kitchen agent=bob\n")


def test_send_takes_every_field(run, log):
    ts = "2026-06-18T07:22:18.5+02:00"
    assert run(f"send kitchen -q -k meta -a bob --seq 3 --id x --ts {ts}") == (0, "", "")
    fields = {"id": "x", "ts": ts, "agent": "bob", "kind": "meta", "msg": "", "seq": 3}
    assert json.loads(log.path.read_text()) == fields


def test_the_agent_and_the_folder_have_defaults(run, monkeypatch, tmp_path, log):
    monkeypatch.delenv("SIMPLE_AGENT_ROOM_DIR")
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path))
    monkeypatch.setenv("USER", "ann")
    run("send kitchen one")
    monkeypatch.setenv("SIMPLE_AGENT_ID", "coder")
    run("send kitchen two")
    first, second = ChatLog("kitchen", tmp_path / ".cache/simple-agent-room").tail()
    assert first.agent.startswith("ann-")
    assert first.agent.endswith(f"-{os.getpid()}")
    assert second.agent == "coder"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("send ../up hi", "invalid room name"),
        (f"scan {'x' * 65} count", "invalid room name"),
        ("monitor café", "invalid room name"),
        ("send kitchen hi -a b/c", "invalid agent id"),
        ("monitor kitchen -a b/c", "invalid agent id"),
        ("send kitchen", "refusing to send empty message"),
        ("send kitchen hi --ts banana", "invalid timestamp 'banana'"),
        ("send kitchen hi --ts 2026-13-01T00:00:00Z", "invalid timestamp"),
        ("send kitchen hi -k shout", "invalid kind"),
        ("scan kitchen dance", "unknown subcommand"),
        ("scan kitchen grep", "needs a PATTERN"),
        ("scan kitchen tail 5", "takes no argument"),
        ("scan kitchen tail -n -2", "0 or more"),
        ("scan kitchen active --window nan", "invalid window"),
        ("monitor kitchen --grep (", "invalid --grep pattern"),
        ("monitor kitchen -b -2", "invalid backfill"),
    ],
)
def test_misuse_exits_2_with_one_line(run, log, words, complaint):
    status, out, err = run(words, stdin=b"\n")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err
    assert not log.path.exists()


def test_a_log_that_cannot_be_written_exits_1(run, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("SIMPLE_AGENT_ROOM_DIR", "file/rooms")
    status, _, err = run("send kitchen hi")
    assert (status, err.count("\n")) == (1, 1)
    assert "cannot write to" in err and "kitchen.log: " in err


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ("count", ["3"]),
        ("ids", ["ann", "bob"]),
        ("active", []),
        ("active --window 1e12", ["bob\t2026-06-18T05:22:18Z", "ann\t2026-06-18T05:22:18Z"]),
        ("tail -n 2", ["05:22:18 ann: stove off", "05:22:18 [system] bob: stove gone"]),
        ("tail -n 1 -a ann", ["05:22:18 ann: stove off"]),
        ("tail -n 0", []),
        ("grep ON -a bob --since-seq 2", ["05:22:18 [system] bob: stove gone"]),
        ("grep --since-seq 2 stove -a ann", ["05:22:18 ann: stove off"]),
        ("grep .", []),
    ],
)
def test_scan_answers(run, log, words, printed):
    append(log.path, line("Stove on", "bob", seq=1) + line("stove off", seq=2))
    append(log.path, line("stove gone", "bob", kind="system"))
    assert run(f"scan kitchen {words}") == (0, "".join(f"{each}\n" for each in printed), "")


def test_scan_of_a_room_with_no_log(run, log):
    assert run("scan kitchen count") == (0, "0\n", "")
    assert run("scan kitchen path") == (0, f"{log.path}\n", "")
    assert {each.name: each.read_text() for each in log.path.parent.iterdir()} == {
        ".version": "1\n"
    }


def test_tail_shows_twenty_and_json_is_verbatim(run, log):
    last = line("a\n\x1b[2J\ud800", extra=[1.50])
    append(log.path, lines(*range(30)) + last)
    assert len(run("scan kitchen tail --json")[1].splitlines()) == 20
    assert run("scan kitchen grep [2j --json --count") == (0, last.decode(), "1\n")


def test_ids_and_active_are_safe_for_a_terminal(run, log):
    append(log.path, line("hi", agent="a\tb\n\x1b"))
    assert run("scan kitchen ids")[1] == "a\tb\\n\\x1b\n"
    assert run("scan kitchen active --window inf")[1] == "a\\tb\\n\\x1b\t2026-06-18T05:22:18Z\n"


@pytest.mark.needs("signals")
def test_the_monitor_backfills_then_streams_all_but_its_own(start_monitor, log):
    append(log.path, lines("too old", "old"))
    process = start_monitor("-a", "me", "--backfill", "1", "--on-rotation", "touch ran")
    assert process.stdout.readline() == "05:22:18 ann: old\n"
    append(log.path, line("mine", "me") + b"42\n" + line("café", "bob", kind="system"))
    assert process.stdout.readline() == "05:22:18 [system] bob: café\n"
    assert (log.path.parent / ".version").read_text() == "1\n"
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=20), process.returncode) == (("", ""), 130)


def test_the_monitor_filters_by_regex_and_can_include_itself(start_monitor, log):
    mine = line("stove 7", "me")
    append(log.path, line("stove off", "me") + mine)
    process = start_monitor(
        "-a", "me", "--no-exclude-self", "-b", "-1", "--json", "--grep", r"e \d"
    )
    assert process.stdout.readline() == mine.decode()


@pytest.mark.parametrize("pattern", ['"agent": "bo"', '"agent":"bo"'])
def test_the_monitor_matches_json_with_or_without_spaces(start_monitor, log, pattern):
    log.send('"agent": "bo"', agent="ann")
    wanted = log.send("hi", agent="bo")
    process = start_monitor("-b", "-1", "--json", "--grep", pattern)
    assert process.stdout.readline() == wanted.json + "\n"


def test_a_tail_of_minus_one_is_the_whole_log(run, log):
    append(log.path, lines(*range(30)))
    assert len(run("scan kitchen tail -n -1")[1].splitlines()) == 30


def test_an_empty_agent_is_the_default_one(run, log, monkeypatch):
    monkeypatch.setenv("SIMPLE_AGENT_ID", "coder")
    assert run("send kitchen hi -a", "")[0] == 0
    assert log.ids() == ["coder"]


@pytest.mark.parametrize("backlog", [1, 5000])
def test_the_monitor_ends_quietly_when_its_reader_does(start_monitor, log, backlog):
    append(log.path, lines(*range(backlog)))
    process = start_monitor("-b", "-1")
    process.stdout.readline()
    process.stdout.close()
    append(log.path, lines("unheard"))
    assert (process.wait(20), process.stderr.read()) == (0, "")


@pytest.mark.parametrize("words", ["send kitchen hi", "scan kitchen tail"])
def test_quick_programs_import_nothing_slow(words):
    program, *arguments = words.split()
    script = (
        f"import sys, moollm_nb.chat.{program} as it; it.main({arguments}); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"msgspec", "dataclasses", "pyinotify", "yaml", "IPython"} & set(loaded)
