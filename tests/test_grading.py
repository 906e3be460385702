"""`moollm-nb grade` plays students' commands again in the teacher's world."""

import csv
import json
import math
from pathlib import Path

import pytest

import moollm_nb
from moollm_nb import cli
from moollm_nb.grading import grades, submissions
from tests.test_mystery import PLATE, PROOF, TESTIMONY
from tests.worlds import write_files

VAULT = {
    "ADVENTURE.yml": """
name: Vault
goals:
  armed: {when: has(key), points: 2}
  score: {when: room == vault, points: 5}
""",
    "player.yml": "character: {name: Player, location: hall/}",
    "hall/ROOM.yml": "name: Hall\nexits: {north: {to: ../vault/, locked: true, unlock_with: key}}",
    "hall/key.yml": "name: Key",
    "vault/ROOM.yml": "name: Vault\nactions: {CHEER: {do: {end: {win: Rich.}}}}",
}
START = "%load_ext moollm_nb\n%world play vault"
WIN = "%%room\nget key\n# The door.\nunlock north\nnorth\ncheer"


@pytest.fixture(autouse=True)
def teachers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "vault", VAULT)


def notebook(name, *sources, encoding="utf-8"):
    cells = [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]
    cells.append({"cell_type": "markdown", "source": "%room get key", "metadata": {"n": math.nan}})
    Path(name).write_text(json.dumps({"cells": cells}, ensure_ascii=False), encoding=encoding)
    return name


def graded(*names, world="vault"):
    assert cli.main(["grade", "--csv", "grades.csv", world, "--", *names]) == 0
    with open("grades.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_submission_has_a_row_in_the_order_given(capsys):
    zoe = notebook("zoë.ipynb", START, WIN, '%room expect room == "vault"', encoding="utf-8-sig")
    al = notebook("al.ipynb", START, "took = %room get key\n%room north\n%room console --side")
    assert [list(row.values()) for row in graded(zoe, al)] == [
        ["zoë.ipynb", "7", "win", "yes", "yes", "4", "", ""],
        ["al.ipynb", "2", "", "yes", "no", "1", "north", ""],
    ]
    table = capsys.readouterr().out.splitlines()
    assert " ".join(table[0].split()) == "submission score outcome armed goal score moves refused"
    assert table[-1] == "al.ipynb: Refused: north"
    assert sorted(each.name for each in Path().iterdir()) == [al, "grades.csv", "vault", zoe]


def test_cheating_earns_nothing_and_no_python_runs():
    cheats = ["zoom in vault", "set me.score 100", "set north.locked false", "north", "cheer"]
    python = "open('ran', 'w')\nme.do('get key')\n!touch ran"
    forged = "%%world_file hall/ROOM.yml\n%room get key"
    (row,) = graded(notebook("a.ipynb", python, forged, "\n".join(["%%room", *cheats])))
    assert (row["score"], row["refused"].splitlines()) == ("0", cheats)
    assert not Path("ran").exists()


def test_a_fresh_start_and_a_checkpoint_are_followed():
    again = notebook("a.ipynb", START, WIN, START)
    back = notebook("b.ipynb", "%room checkpoint here", WIN, "%%room --from here\nget key")
    assert [row["score"] for row in graded(again, back)] == ["0", "2"]


def test_a_played_copy_counts_its_commands_and_not_its_files():
    with moollm_nb.play("vault", into="ann") as me:
        for line in ("get key", "zoom in vault", "undo", "drop key", "undo", "unlock north"):
            me.do(line)
        me.do("zoom in vault")
    Path("ann/ADVENTURE.yml").write_text("goals: {armed: {when: always, points: 100}}")
    (row,) = graded("ann")
    assert (row["score"], row["moves"], row["refused"]) == ("2", "2", "zoom in vault")


def test_the_mystery_is_graded_as_it_was_played():
    with moollm_nb.play("mystery", into="bo", game=True) as me:
        for line in [*TESTIMONY, *PLATE, *PROOF]:
            me.do(line)
        score = me.score
    (row,) = graded("bo", world="mystery")
    assert (float(row["score"]), row["refused"]) == (score, "")
    assert score > 0


def test_a_bad_submission_gets_its_reason_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST_SUBMISSION", 2**20)
    write_files(Path(), {"cut.ipynb": '{"cells": [', "deep.ipynb": "[" * 9999, "unplayed/a": ""})
    write_files(Path(), {"huge.ipynb": "x" * 2**21, "torn/.moollm/journal.jsonl": "{\n"})
    notebook("endless.ipynb", "%%room\n" + "look\n" * 10_001)
    reasons = {
        "cut.ipynb": "not a notebook",
        "deep.ipynb": "not a notebook",
        "gone.ipynb": "no such file",
        "unplayed": "not been played",
        "huge.ipynb": "over the limit of 1 MB",
        "torn": "breaks off at line 1",
        "endless.ipynb": "over 10,000 lines",
    }
    *bad, good = graded(*reasons, notebook("good.ipynb", WIN))
    for row, reason in zip(bad, reasons.values(), strict=True):
        assert (reason in row["problem"], row["score"]) == (True, ""), row
    assert good["score"] == "7"


def test_a_submission_that_runs_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(grades, "MOST_SECONDS", -1)
    assert "still running" in graded(notebook("a.ipynb", WIN))[0]["problem"]


@pytest.mark.parametrize("name", ["=1+1.ipynb", "@a.ipynb", "-b.ipynb", "007", "1-2", "TRUE"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    (row,) = graded(notebook(name, "%room =cmd|calc"))
    assert (row["submission"], row["refused"]) == (f"'{name}", "'=cmd|calc")


def test_it_will_not_write_its_rows_over_a_notebook(capsys):
    names = [notebook(each, WIN) for each in ("a.ipynb", "b.ipynb")]
    assert cli.main(["grade", "vault", "--csv", *names]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert graded("a.ipynb")[0]["score"] == "7"
