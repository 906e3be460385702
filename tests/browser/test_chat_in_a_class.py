"""A student's chat, while classmates play from another process and a shell joins."""

import json
import subprocess

import pytest

import moollm_nb
from tests.worlds import HOUSE, do, write_files

expect = pytest.importorskip("playwright.sync_api").expect


def test_names_whispers_gifts_and_the_line_for_a_shell(notebook, tmp_path):
    start = {"ADVENTURE.yml": "navigation: {starting_room: hall}"}
    root = write_files(notebook.folder / "Li's  school", HOUSE | start)
    opening = f'%load_ext moollm_nb\n%world open "{root.name}" --player 李明'
    notebook.create([opening, "%chat"]).run_all()
    view = notebook.output(1).locator(".moollm-chat")
    rows, box = view.locator(".moollm-chat-line"), view.get_by_label("Message", exact=True)
    who = rows.locator(".moollm-chat-who")
    expect(box).to_have_attribute("placeholder", "Say something as 李明, or /whisper NAME …")

    view.get_by_title("Copy the line to speak").click()
    line = notebook.page.evaluate("getSelection().toString()")
    for _ in range(2):
        subprocess.run(["/bin/sh"], input=line.encode(), cwd=tmp_path, env={"PATH": ""}, check=True)
    expect(who).to_have_text(["李明 (shell)"] * 2)

    with moollm_nb.open_world(root, player="José García") as jose:
        jose.do("say Who has the key?")
        expect(who.last).to_have_text("José García")
        box.fill(" /whisper josé I hid the key")
        expect(view.locator(".moollm-chat-warning")).to_contain_text("Every human in the room")
        box.press("Enter")
        expect(rows.last).to_contain_text("whispers to José García · every human here can read it")
        do(jose, "get lamp; give lamp to 李明")
        expect(rows.last).to_contain_text("gives you Brass Lamp.")
        jose.do("rename josé to Pepe")
        expect(who.nth(2)).to_have_text("Pepe")

    view.get_by_label("Search").fill("key")
    expect(view.locator("mark")).to_have_count(2)
    box.fill("Thanks!")
    box.press("Enter")
    expect(rows.last).to_contain_text("Thanks!")
    expect(view.get_by_label("Search")).to_have_value("")
    notebook.screenshot("chat-class", cell=1)
    assert notebook.lab.root.name not in json.dumps(notebook.save()["cells"])
