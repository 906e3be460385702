"""Each thing that a browser lacks is said in one line. The browser tests run the real Pyodide."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.commands import background

NO_SCRIPTS = (
    "A browser cannot run scripts, so items wait in parser. "
    'A function can do the work instead: @me.stage("parser")'
)


@pytest.fixture
def documents(monkeypatch):
    monkeypatch.setattr(background, "IN_A_BROWSER", True)
    with moollm_nb.play("documents") as me:
        yield me


def waiting(me, room):
    return sorted(each.name for each in (me.world.root / room / "inbox").glob("*"))


def test_run_takes_items_as_far_as_a_script_and_loses_none(documents):
    uploads = waiting(documents, "uploads")
    assert "A browser cannot run scripts" in str(documents.trust())
    ran = documents.do("run")
    assert ran.value == {"uploads": 4} and str(ran).endswith(NO_SCRIPTS)
    assert waiting(documents, "parser") == uploads
    assert str(documents.do("run")).endswith(NO_SCRIPTS)


def test_a_function_takes_the_place_of_a_script(documents):
    documents.stage("parser")(lambda text: {"words": text.split()})
    ran = documents.do("run")
    assert ran.value == {"uploads": 4, "parser": 4} and "wait in analyzer" in str(ran)


def test_next_is_refused_at_a_script(documents):
    documents.do("run")
    documents.do("zoom in parser")
    with pytest.raises(CommandError) as refusal:
        documents.do("next")
    assert str(refusal.value) == NO_SCRIPTS and len(waiting(documents, "parser")) == 4


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda me: me.do("run live"), "RUN LIVE needs threads, which a browser does not have"),
        (lambda me: me.use_model("any"), "A browser cannot call a model"),
        (
            lambda me: moollm_nb.experiment(me, ticks=1, executor=ThreadPoolExecutor()),
            "A browser cannot start threads or processes",
        ),
    ],
)
def test_a_refusal_names_the_browser(documents, attempt, words):
    with pytest.raises(CommandError, match=words):
        attempt(documents)
