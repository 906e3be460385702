"""A feature in another package is found by its entry point, in a fresh process."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from moollm_nb.extend import Reply, View
from moollm_nb.player import session_of
from moollm_nb.widgets.feature import LONGEST_JSON, FeatureView
from tests.chat.logs import eventually
from tests.packages import add_feature, install_weather

PLAY = """
me = moollm_nb.play("tour")
sky = lambda who: who.do("weather").value["sky"]
assert "wish for SKY" in me.do("help weather").text + me.do("help").text
assert session_of(me).complete("wish for rai") == ("rai", ["rain", "rainbow"])
assert session_of(me).complete("weat") == ("weat", ["weather"])
assert "Rain patters" in me.do("tick 2").text
fork = me.fork()
fork.do("wish for rainbow")
print(sky(me), sky(fork), sky(moollm_nb.open_world(fork.save("saved"))))
me.do("undo")
print(sky(me))
"""


def run(site, code):
    path = os.pathsep.join([str(site), *sys.path])
    code = f"import moollm_nb\nfrom moollm_nb.player import opening_of, session_of\n{code}"
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_example_installs_and_plays(checkout, tmp_path, need):
    need(find_spec("uv"), "uv is not installed")
    site = install_weather(checkout, tmp_path)
    assert run(site, PLAY).split() == ["rain", "rainbow", "rainbow", "sun"]
    source = (site / "moollm_weather/__init__.py").read_text()
    assert re.findall(r"(?:from|import) (moollm_nb\S*)", source) == ["moollm_nb.extend"]


def test_a_broken_feature_is_named_and_left_out(tmp_path):
    site = tmp_path / "site"
    add_feature(site, "crashes", "1 / 0")
    add_feature(site, "exits", "raise SystemExit('no')")
    add_feature(site, "misspelt", "@command('hum THNG')\ndef hum(turn, thing): pass")
    add_feature(site, "unseen", "VIEW = View('nothing', '')")
    add_feature(site, "works", "@command('purr')\ndef purr(turn): return 'Prrr.'")
    code = "me = moollm_nb.play('tour'); print(opening_of(me), me.do('purr'), me.do('help'))"
    told = " ".join(run(site, code).split())
    assert re.findall(r"The feature (\w+) was left", told) == [
        "crashes",
        "exits",
        "misspelt",
        "unseen",
    ]
    assert "ZeroDivisionError" in told and "no slot THNG" in told
    assert "Prrr." in told and "hum THNG" not in told.partition("Prrr.")[2]


@pytest.mark.parametrize("bad", [{1}, float("nan"), "x" * LONGEST_JSON], ids=["set", "nan", "long"])
def test_a_view_follows_the_value_and_says_when_it_is_not_json(house, bad):
    values = [bad]
    house.command("gauge")(lambda turn: Reply("A gauge.", value=values[-1]))
    view = FeatureView(session_of(house), View("gauge", "")).start()
    try:
        assert "GAUGE cannot be sent as JSON" in view.content["fault"]
        values.append({"level": 3})
        house.do("north")
        eventually(lambda: view.content == {"json": '{"level": 3}'})
        assert view.picture().blocks == Reply("A gauge.").blocks
    finally:
        view.close()
