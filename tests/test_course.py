"""The lessons rerun the same, their exercises can be failed and passed, and they are up to date."""

import json
import re

import pytest

from tests import course

TIMES = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z|(?<!\d)\d\d:\d\d(:\d\d)?\b|\b\d+(\.\d+)? (ms|s)\b")
WITH_VIEWS = [
    lesson
    for lesson in course.LESSONS
    if any(course.VIEW.search(cell.source) for cell in course.read(lesson).cells)
]


def timeless(outputs):
    return TIMES.sub("TIME", json.dumps(outputs, ensure_ascii=False, indent=1)).splitlines()


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def words_of(notebook):
    """The outputs as text, since pictures differ from one Graphviz to another."""
    return [
        each.get("text") or each.get("evalue") or each["data"]["text/plain"]
        for each in outputs_of(notebook)
    ]


def errors_in(cells):
    return [each.ename for cell in cells for each in cell.get("outputs", []) if "ename" in each]


@pytest.fixture(scope="module", params=course.LESSONS, ids=lambda lesson: lesson.stem)
def lesson(request):
    return request.param


@pytest.fixture(scope="module")
def place(lesson, tmp_path_factory):
    return tmp_path_factory.mktemp("course") / lesson.name


@pytest.fixture(scope="module")
def first_run(lesson, place):
    return course.run(course.read(lesson), place)


def test_there_are_thirteen_lessons():
    assert [lesson.name[:2] for lesson in course.LESSONS] == [f"{n:02}" for n in range(1, 14)]


def test_a_second_run_gives_the_same_outputs(lesson, place, first_run):
    second_run = course.run(course.read(lesson), place, hash_seed=1)
    assert timeless(outputs_of(second_run)) == timeless(outputs_of(first_run))


def test_unsolved_each_check_fails_and_nothing_else_does(first_run):
    checks = course.tagged(first_run, "check")
    assert checks
    assert errors_in(checks) == errors_in(first_run.cells) == ["AssertionError"] * len(checks)


def test_solved_each_check_passes(lesson, tmp_path):
    notebook = course.run(course.solved(course.read(lesson)), tmp_path / lesson.name)
    assert errors_in(notebook.cells) == []


@pytest.mark.parametrize("each", WITH_VIEWS, ids=lambda lesson: lesson.stem)
def test_a_lesson_survives_a_reader_who_plays_with_its_views(each, tmp_path):
    played = course.with_a_playful_reader(course.solved(course.read(each)), seed=0)
    assert errors_in(course.run(played, tmp_path / each.name).cells) == []


def test_the_stored_outputs_are_current(lesson, first_run):
    stored, fresh = words_of(course.read(lesson)), words_of(first_run)
    assert timeless(stored) == timeless(fresh), "Run: make course"


def test_it_is_stored_with_no_widget_state_and_no_path_of_this_machine(lesson, checkout):
    text = lesson.read_text(encoding="utf-8")
    assert "vnd.jupyter.widget" not in text
    assert not re.search(rf"/tmp/|site-packages|{re.escape(str(checkout))}", text)
