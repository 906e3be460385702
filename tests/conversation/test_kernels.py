"""`%world model`, interrupts and sharing a room, in real kernels."""

import os
import threading

import pytest

from moollm_nb.chat import ChatLog
from tests.chat.logs import eventually, said
from tests.conversation.service import Streamed
from tests.kernel import Kernel
from tests.worlds import HOUSE, write_files


@pytest.fixture
def new_kernel(tmp_path):
    kernels = []

    def start(*cells):
        kernels.append(Kernel(cwd=tmp_path, env=os.environ | {"IPYTHONDIR": str(tmp_path / "i")}))
        kernels[-1].run("\n".join(["%load_ext moollm_nb", *cells]))
        return kernels[-1]

    yield start
    for kernel in kernels:
        kernel.close()


def test_the_magics_and_an_interrupt(new_kernel, service):
    kernel = new_kernel("%world play salon")
    options = "--prices 1000,2000 --budget $5 --reply-tokens 50 --temperature 0 --timeout 50"
    kernel.run(f"%world model tiny {service.url} {options}\n%world record takes.jsonl")
    for flag, why in [("--prices cheap", "numbers, as in"), ("--token-budget 1.5", "whole number")]:
        assert why in kernel.attempt(f"%world model tiny {service.url} {flag}").error[0]

    service.will_say("Hoo.", Streamed(["Once upon", service.gate()]), "Again.")
    assert "Hoo. [tiny]" in kernel.run("%room whisper owl one").shown[0]
    assert (service.requests[0]["max_tokens"], service.requests[0]["temperature"]) == (50, 0)

    def interrupt():
        eventually(lambda: len(service.requests) == 2)
        kernel.interrupt()

    threading.Thread(target=interrupt).start()
    (line,) = kernel.attempt("%room whisper owl two").error
    assert line.startswith("Interrupted.")
    assert "Again. [tiny]" in kernel.run("%room whisper owl three").shown[0]
    assert "Once upon" not in service.sent()
    assert kernel.run("%room cost").shown[0].splitlines()[1].split()[:2] == ["Owl", "3"]

    replay = kernel.run("%world play salon\n%world replay takes.jsonl\n%room whisper owl one")
    assert "Hoo. [replayed from tiny]" in replay.shown[-1]


def test_with_two_kernels_in_a_room_a_character_answers_once(new_kernel, service, tmp_path):
    world = write_files(tmp_path / "house", HOUSE)
    hall = ChatLog("hall", world / ".moollm/chat")
    ann, di = (
        new_kernel(
            f"%world open house --player {name}",
            "%room zoom in hall",
            f"%world model tiny {service.url}",
            "%chat",
        )
        for name in ("ann", "di")
    )
    service.usual = "Yes?"
    for number in range(6):
        assert (ann, di)[number % 2].run(f"%say ping {number}").shown[0].count("Bob: Yes?") == 1
    hall.send("ping from outside", agent="scout")
    eventually(lambda: hall.count() == 14)
    ann.run("%say the last ping")
    assert said(hall.tail(100))[1::2] == ["Yes?"] * 8
    assert len(service.requests) == 8
