"""The Python of a published game, driven as its page drives it."""

import json
import re
import shutil

import comm
import nbformat
import pytest

from moollm_nb.commands import background
from moollm_nb.widgets.page_files import UnsavedFiles, restore
from moollm_nb.widgets.page_game import PageGame
from moollm_nb.widgets.view import close_all
from moollm_nb.world.opening import BUNDLED


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setattr(comm, "create_comm", comm.create_comm)
    monkeypatch.setattr(background, "usual", lambda: background.NO_THREADS)
    folder = shutil.copytree(BUNDLED / "mystery", tmp_path / "mystery")
    game = PageGame(str(folder), [], "", json.loads)
    yield game
    close_all()
    game.console.session.close()


def enter(game, line):
    game.deliver(game.console.model_id, json.dumps({"typed": line}))
    entry = game.console.transcript[-1]
    return entry.get("reply") or entry["refusal"]


def tree(folder):
    return {p.relative_to(folder): p.is_dir() or p.read_bytes() for p in folder.rglob("*")}


def test_nothing_is_saved_before_the_first_move_and_then_only_what_changes(game):
    enter(game, "look")
    assert game.files.take() == []
    enter(game, "wait")
    assert "study/ROOM.yml" in dict(game.files.take())
    enter(game, "get telegram")
    changes = dict(game.files.take())
    assert changes["hall/telegram.yml"] == "gone" and "study/ROOM.yml" not in changes


def test_the_saved_changes_add_up_to_the_folder(tmp_path):
    folder, saved = tmp_path / "world", {}
    restore(folder, [("a/x", b"1"), ("b/x", b"2"), ("empty", "folder"), ("c", b"")])
    unsaved = UnsavedFiles(folder, is_saved=False)
    steps = [
        lambda: (folder / "d").write_bytes(b"gone"),
        lambda: (folder / "a/x").replace(folder / "b/x"),  # As long, and as old.
        lambda: ((folder / "c").unlink(), (folder / "b").rename(folder / "c")),
        lambda: (shutil.rmtree(folder / "c"), (folder / "d").rename(folder / "c")),
    ]
    for number, step in enumerate(steps):
        step()
        saved = {p: what for p, what in (saved | dict(unsaved.take())).items() if what != "gone"}
        restore(tmp_path / str(number), saved.items())
        assert tree(tmp_path / str(number)) == tree(folder)


def test_no_verb_and_no_help_speaks_of_notebooks(game):
    verbs = {verb for each in game.console.session.vocabulary.commands for verb in each.verbs}
    lines = ["help", "help typing", "dm open the door", "transcript"]
    lines += [f"help {verb}" for verb in sorted(verbs)]
    said = {line: re.sub(r"<[^>]*>", "", enter(game, line)) for line in lines}
    jargon = re.compile(r"\bcell|kernel|magic|notebook|%\w", re.IGNORECASE)
    assert {line: text for line, text in said.items() if jargon.search(text)} == {}
    assert said["dm open the door"] == "The dungeon master needs a model."


def test_the_download_is_a_sound_notebook(game):
    enter(game, "west")
    nbformat.validate(notebook := nbformat.reads(game.as_notebook(), as_version=4))
    assert notebook.cells[1].source == "%%room --from start\nwest"
