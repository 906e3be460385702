import json

import pytest

from moollm_nb.chat import ChatLog
from tests.chat.logs import append, eventually, line, lines, said
from tests.conversation.service import Service, Streamed
from tests.worlds import HOUSE, write_files


@pytest.fixture
def expect(chromium):
    from playwright.sync_api import expect

    return expect


def test_chat_follows_the_player_and_hears_outsiders_during_a_busy_cell(notebook, expect):
    world = write_files(notebook.folder / "house", HOUSE)
    hall = ChatLog("hall", world / ".moollm/chat")
    hall.send("joined the hall", agent="scout", kind="system")
    hall.send("The vault is locked. Has anyone seen an iron key?", agent="scout")
    hall.send("Try the study.\nIt was on the desk, under the $5 and $6 bills.", agent="bob")
    hall.send("<img src=x onerror=alert(1)> \x1b[31m", agent="bob")
    hall.send('{"task": "find-key", "state": "open"}', agent="planner", kind="meta")
    busy = "import os, time\nwhile not os.path.exists('stop'): time.sleep(0.05)"
    notebook.create(["%load_ext moollm_nb\n%world open house", "%chat", busy, "%room north"])
    notebook.run(0)
    view = notebook.run(1).locator(".moollm-chat")
    rows = view.locator(".moollm-chat-line")
    expect(rows).to_have_count(5)
    expect(rows.nth(3)).to_contain_text(r"<img src=x onerror=alert(1)> \x1b[31m")
    expect(view.locator(".moollm-chat-kind")).to_have_text(["system", "meta"])
    expect(view.locator("footer")).to_contain_text("simple-room-monitor -b 20 hall")

    view.get_by_label("Message", exact=True).fill("I'll fetch the key. Wait for me?")
    notebook.page.keyboard.press("Enter")
    expect(rows).to_have_count(6)
    assert said(hall.tail(1, agent="ann")) == ["I'll fetch the key. Wait for me?"]

    notebook.start(2)
    expect(notebook.cell(2).locator(".jp-InputPrompt")).to_have_text("[*]:")
    hall.send("Waiting by the vault door.", agent="scout")
    expect(rows.last).to_contain_text("Waiting by the vault door.")
    expect(view.get_by_label("Active now").locator("li")).to_have_text(
        ["scout", "Ann", "planner", "Bob"]
    )
    (notebook.folder / "stop").touch()
    notebook.wait()
    notebook.screenshot("chat", cell=1)

    notebook.theme("dark")
    notebook.screenshot("chat-dark", cell=1)
    view.get_by_label("Search").fill("KEY")
    expect(view.locator("mark")).to_have_count(3)
    notebook.screenshot("chat-search", cell=1)
    view.get_by_label("Search").fill("")

    notebook.run(3)
    expect(view.locator(".moollm-heading")).to_have_text("Study")
    expect(view).to_contain_text("Nothing has been said here yet.")
    notebook.screenshot("chat-empty", cell=1)
    assert "The vault is locked" in json.dumps(notebook.save()["cells"][1]["outputs"][0])


def test_the_readers_place_is_held_through_a_burst(notebook, expect):
    log = ChatLog("burst", notebook.lab.chat_folder)
    append(log.path, lines(*(f"old {number}" for number in range(500))))
    notebook.create(["%load_ext moollm_nb", "%chat burst"]).run_all()
    view = notebook.output(1).locator(".moollm-chat")
    pane, rows = view.locator(".moollm-chat-pane"), view.locator(".moollm-chat-line")
    expect(view.get_by_text("old 499")).to_be_in_viewport()

    pane.hover()
    notebook.page.mouse.wheel(0, -100_000)
    eventually(lambda: pane.evaluate("pane => pane.scrollTop") == 0)
    being_read = view.get_by_text("old 302")
    place = pytest.approx(being_read.bounding_box()["y"], abs=1.5)
    view.get_by_text("Show earlier").click()
    expect(rows).to_have_count(400)
    assert being_read.bounding_box()["y"] == place

    append(log.path, line("one more"))
    expect(view.get_by_text("1 new message")).to_be_visible()
    for number in range(10_000):
        append(log.path, line(f"new {number}"))
    unread = view.get_by_text("10,001 new messages")
    expect(unread).to_be_visible()
    assert being_read.bounding_box()["y"] == place
    assert rows.count() < 3000
    notebook.screenshot("chat-reading-back", cell=1)

    unread.click()
    expect(view.get_by_text("new 9999")).to_be_in_viewport()
    for number in range(10_000):
        append(log.path, line(f"more {number}"))
    expect(view.get_by_text("more 9999")).to_be_in_viewport()
    expect(rows).to_have_count(400)

    notebook.save()
    notebook.reload()
    expect(view.get_by_text("more 9999")).to_be_in_viewport()


# Between the pane's scrolling to a new line and its hearing of that scroll.
TYPE_JUST_AFTER_A_LINE = """view => new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => {
        view.querySelector(".moollm-chat-floor").style.height = "60px";
        requestAnimationFrame(() => (window.typed = true));
    }));
}).observe(view.querySelector("[role=log]"), {childList: true})"""


def test_somebody_starting_to_type_is_not_taken_for_the_reader_scrolling_back(notebook, expect):
    log = ChatLog("typing", notebook.lab.chat_folder)
    append(log.path, lines(*(f"old {number}" for number in range(50))))
    notebook.create(["%load_ext moollm_nb", "%chat typing"]).run_all()
    view = notebook.output(1).locator(".moollm-chat")
    expect(view.get_by_text("old 49")).to_be_in_viewport()
    view.evaluate(TYPE_JUST_AFTER_A_LINE)
    append(log.path, line("a question"))
    notebook.page.wait_for_function("window.typed")
    append(log.path, lines(*(f"answer {number}" for number in range(10))))
    expect(view.get_by_text("answer 9")).to_be_in_viewport()


def test_a_reply_streams_without_blocking_the_kernel(notebook, expect):
    with Service() as service:
        setup = "%load_ext moollm_nb\n%env MOOLLM_API_KEY=none\n%world play salon\n"
        setup += f"%world model tiny {service.url}\n%room conversation turn_mode directed"
        notebook.create([setup, "%chat", "6 * 7", "%say @owl And after that?"])
        notebook.run(0)
        view = notebook.run(1).locator(".moollm-chat")
        typing, lines = view.locator(".moollm-chat-typing"), view.get_by_role("log")

        def type_in(words):
            view.get_by_label("Message", exact=True).fill(words)
            notebook.page.keyboard.press("Enter")

        type_in("/whisper tortoise What is your secret?")
        expect(view.locator(".moollm-chat-whisper")).to_have_count(2)
        first, second = service.gate(), service.gate()
        service.will_say(Streamed([first, "Begin with <b>Aesop</b>, ", second, "@guest. Shall I?"]))
        type_in("@owl What should I read?")
        expect(typing).to_have_text("Owl•••")
        first.set()
        expect(typing).to_contain_text("Begin with <b>Aesop</b>,")
        expect(typing).to_be_in_viewport()
        expect(notebook.run(2)).to_contain_text("42")
        notebook.screenshot("chat-streaming", cell=1)

        second.set()
        expect(lines).to_contain_text("Begin with <b>Aesop</b>, @guest. Shall I?tiny")
        expect(typing).to_have_count(0)
        expect(view).to_contain_text("Waiting for a human to answer.")

        service.will_say("La Fontaine.")
        expect(notebook.run(3)).to_contain_text("Owl: La Fontaine.")
        assert "La Fontaine." in json.dumps(notebook.save()["cells"][3]["outputs"])
