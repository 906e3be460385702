"""A world may be a stranger's. It gets nothing outside its folder, and runs nothing unasked."""

import json
import re
import shutil
import sys
from base64 import b64decode
from functools import partial
from html.parser import HTMLParser
from xml.etree import ElementTree

import msgspec
import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.features.map import graphviz_layout
from moollm_nb.storage.changes import Create, Delete, Edit, MakeFolder, Move, RemoveFolder
from moollm_nb.storage.steps import Step
from moollm_nb.storage.store import JOURNAL
from tests.accounts import Child
from tests.faults.traps import EVERY_COMMAND, trapped_world
from tests.faults.watching import SECRET, Watch, all_that_is_shown, visit
from tests.vocabulary import VOCABULARY
from tests.worlds import files_of, refused, write_files

pytestmark = pytest.mark.usefixtures("quick_syncs")

SPELLINGS_OF_GIT = (".git", ".git.", "git~1", ".git::$index_allocation")  # On macOS or Windows.
PRIVATE = {
    "ROOM.yml": f"room: {{name: {SECRET}, description: {SECRET}}}",
    "CHARACTER.yml": f"character: {{name: {SECRET}}}",
    "diary.yml": f"object: {{name: {SECRET}}}",
    "inbox/letter.txt": SECRET,
}
INN = {
    "ADVENTURE.yml": "player: {character: people/ann/}",
    "people/ann/CHARACTER.yml": "character: {name: Ann, location: hall/}",
    "people/bob/CHARACTER.yml": "character: {name: Bob, location: hall/}",
    "people/bob/moderate.prompt": "Be fair.",
    "hall/ROOM.yml": "room: {exits: {north: ../study/}, working_set: [notes.txt, box/coin.yml]}",
    "hall/README.md": "Welcome.",
    "hall/notes.txt": "Notes.",
    "hall/lamp.yml": "name: Lamp",
    "hall/box/coin.yml": "name: Coin",
    "hall/turtle.yml": "turtle: {pen_down: true}",
    "study/ROOM.yml": "room: {exits: {south: ../hall/, next: ../hall/}}",
    "study/inbox/one.json": "1",
}
VISIT = """look; context; examine box; examine bob; search; prompt bob; say hello; whisper bob psst
chat; conversation; artifacts; get coin; get lamp; give lamp to bob; throw notes north
ride turtle; forward 9; dismount; floor; get box; drop box; dig west Shed; north; inbox; peek; run
south; tick; lint; history; diff; undo"""


@pytest.fixture
def outside(tmp_path):
    return write_files(tmp_path / "outside", PRIVATE)


@pytest.fixture
def watched(outside):
    """`watched(check)` calls `check(visit)` in a process of its own, where files are watched."""

    def run(check):
        def in_the_child():
            watch = Watch(outside)
            check(lambda root, script=VISIT, *more: visit(root, outside, watch, script, *more))
            return True

        assert Child(in_the_child).result()

    return run


@pytest.mark.needs("symlinks")
def test_the_watch_itself_sees_a_read_through_a_link(tmp_path, outside):
    (tmp_path / "link").symlink_to(outside)

    def peep():
        watch = Watch(outside)
        watch.on = True
        (tmp_path / "link/diary.yml").read_text()
        return watch.seen

    assert Child(peep).result() == [str(outside / "diary.yml")]


@pytest.mark.needs("symlinks")
def test_any_file_or_folder_may_be_a_link_out_of_the_world(tmp_path, outside, watched):
    """Each path of a played world in turn, ours too, is moved outside and linked to."""

    def check(visit):
        played = write_files(tmp_path / "played", INN)
        assert "You take Lamp" in visit(played)
        write_files(played, INN)
        shutil.rmtree(played / "west", ignore_errors=True)
        paths = [path for path in files_of(played, ours=True) if "staging/" not in path]
        assert {JOURNAL, ".moollm/chat/hall.log", "hall/floor.svg", "study/inbox"} <= set(paths)
        for number, path in enumerate(paths):
            root = shutil.copytree(played, tmp_path / path.replace("/", "+") / "inn")
            (root / path).rename(outside / str(number))
            (root / path).symlink_to(outside / str(number))
            visit(root, "context", partial(moollm_nb.play, into=tmp_path / "copy"))
            assert not any(each.is_symlink() for each in (tmp_path / "copy").rglob("*"))
            visit(root)
            moved = outside / str(number)
            shutil.rmtree(moved) if moved.is_dir() else moved.unlink()

    watched(check)


@pytest.mark.needs("symlinks")
def test_a_link_may_lie_in_wait_where_a_file_is_yet_to_be_made(tmp_path, outside, watched):
    def check(visit):
        visit(played := write_files(tmp_path / "played", INN))
        root = write_files(tmp_path / "inn", INN)
        for path in files_of(played, ours=True).keys() - files_of(root).keys():
            shutil.rmtree(root)
            (write_files(root, INN) / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).symlink_to(outside / "planted")
            visit(root)

    watched(check)


@pytest.mark.parametrize(
    "way",
    ["../../outside", "{outside}", "$ADVENTURE/../outside", "/inn/../outside", "..\\..\\outside"],
)
def test_no_written_path_leads_out_of_the_world(tmp_path, outside, watched, way):
    way = way.format(outside=outside)
    diary = f"{way}/diary.yml"
    room = {
        "exits": {"north": way, "next": way, "errors": way, "east": {"to": f"{way}/ROOM.yml"}},
        "working_set": [diary, {"path": f"{way}/inbox/letter.txt"}],
        "objects": [diary],
        "regions": {way: {"name": "Corner", "path": way}},
        "zones": {way: {}},
        "inherits": diary,
        "routing_rules": [{"default": way}],
    }
    files = {
        "ADVENTURE.yml": {"player": {"character": way}, "navigation": {"starting_room": way}},
        "hall/ROOM.yml": {"room": room},
        "hall/box.yml": {"contents": [{"file": diary}, {"id": f"{way}/bead", "name": "Bead"}]},
        "hall/pen.yml": {"name": "Pen", "home": way, "location": way},
        "hall/cat.yml": {"character": {"location": way, "home": way, "inventory": [diary]}},
        "hall/urn.yml": {"actions": {"POUR": {"do": [{"spawn": diary}]}}},
        "hall/jug.yml": {"actions": {"POUR": {"do": [{"spawn": {"name": f"{way}/tea"}}]}}},
        "hall/inbox/one.json": 1,
    }
    root = write_files(tmp_path / "inn", {path: json.dumps(data) for path, data in files.items()})
    script = f"""look; context; north; east; enter corner; create cup; exit; open box; search
    get bead; drop bead; get pen; throw pen north; give pen to cat; examine cat; pour urn; pour jug
    run; lint; zoom out; enter {way}; zoom in {way}; examine {diary}; get {diary}; jump {way}
    dig west {way}/shed; link to {way}; create {way}/x; publish {way}/x words; as {way}; as cat
    go home; inventory; prompt cat; checkpoint {way}"""

    def check(visit):
        assert "outside the world" in visit(root, script)
        visit(root, "get box", partial(moollm_nb.open_world, player=f"{way}/"))

    watched(check)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["inn", "outside"]


@pytest.mark.needs("symlinks")
def test_a_mount_is_read_only_and_ends_at_its_own_edge(house, tmp_path, outside):
    library = write_files(tmp_path / "library", {"book.txt": "Chapter one."})
    (library / "escape").symlink_to(outside)
    before = files_of(library)
    house.mount("lib", library)
    assert "Chapter one." in house.do("examine @lib/book.txt").text
    script = """examine @lib/../outside/diary.yml; examine @lib/escape/diary.yml; get lamp
    enter @lib/escape; enter @lib; look; drop lamp; get book.txt; create x; dig west X"""
    assert SECRET not in all_that_is_shown(house, script)
    assert files_of(library) == before


def forgeries(path, content):
    """Changes whose doing or undoing would make, change, move or delete what is at a path."""
    return [
        (Create(path, content),),
        (Delete(f"{path}.new", b"planted"),),
        (Edit.between(path, b"planted", content),),
        (Move("hall/stolen.yml", path), Move(f"{path}.moved", "hall/lamp.yml")),
        (RemoveFolder(f"{path}.d"), MakeFolder(path)),
    ]


@pytest.mark.parametrize("finished", [False, True], ids=["rolled back", "undone"])
@pytest.mark.needs("symlinks")
def test_a_forged_journal_reaches_neither_outside_nor_git(tmp_path, outside, watched, finished):
    diary, git = b"as it was", {".git/config": "as it was"}
    (outside / "diary.yml").write_bytes(diary)
    targets = ["../outside/diary.yml", "hall/../../outside/diary.yml", f"{outside}/diary.yml"]
    targets += ["out/diary.yml", "linked.yml", "..\\outside\\diary.yml", "a\0.yml", "", "/", "."]
    targets += ["./.git/config", "in/config", "hall/.git/config", ".git"]
    targets += [f"{each.upper()}/config" for each in SPELLINGS_OF_GIT] + [".git/config"]

    def check(visit):
        root = tmp_path / "inn"
        for changes in (each for path in targets for each in forgeries(path, diary)):
            shutil.rmtree(root, ignore_errors=True)
            line = msgspec.json.encode(Step(1, "player", "forged", changes)) + b"\n" * finished
            write_files(root, {"hall/ROOM.yml": "", "hall/lamp.yml": "", JOURNAL: line} | git)
            (root / "out").symlink_to(outside)
            (root / "linked.yml").symlink_to(outside / "diary.yml")
            (root / "in").symlink_to(".git")
            script = "look; history; undo; redo; restore start" if finished else "look"
            assert "hall" in visit(root, script), changes
            assert files_of(root / ".git") == {"config": diary}, changes
            gits = [each for each in root.rglob("*") if each.name.lower() in SPELLINGS_OF_GIT]
            assert gits == [root / ".git"], changes

    watched(check)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["inn", "outside"]


def with_every_text(data, text):
    match data:
        case dict():
            return {key: with_every_text(value, text) for key, value in data.items()}
        case list():
            return [with_every_text(each, text) for each in data]
    return text if isinstance(data, str) else data


def test_forged_records_lead_nowhere(tmp_path, outside, watched):
    def check(visit):
        played = write_files(tmp_path / "played", INN | {"hall/pen.yml": "home: hall/"})
        visit(played, f"{VISIT}; get pen; north; as bob; north; south")
        records = [each.relative_to(played) for each in played.glob(".moollm/**/*.json")]
        assert {"players", "parcels", "away"} <= {each.parts[1] for each in records}
        for number, text in enumerate(["../outside", f"{outside}/CHARACTER.yml", "", "\0", None]):
            root = shutil.copytree(played, tmp_path / str(number))
            for file in (root / each for each in records):
                forged = with_every_text(json.loads(file.read_bytes()), text)
                file.write_text("[" * 9999 if text is None else json.dumps(forged))
            visit(root, f"stack; exit; trace notes; retry; drop pen; {VISIT}; as ann; drop pen")

    watched(check)


def test_a_world_that_claims_to_be_a_play_copy_cannot_name_files_to_replace(tmp_path, outside):
    manifest = json.dumps({"files": {"../outside/diary.yml": 0}})
    source = write_files(tmp_path / "inn", INN | {".moollm/play.json": manifest})
    before = files_of(outside)
    for _ in range(2):
        moollm_nb.play(source, into="copy").close()
    assert files_of(outside) == before
    assert sorted(each.name for each in tmp_path.iterdir()) == ["copy", "inn", "outside"]


def test_nothing_that_a_world_says_is_run_as_code(tmp_path, outside, watched):
    mark = str(outside / "ran")
    python, shell = f"__import__('pathlib').Path({mark!r}).touch()", f"touch {mark}"
    climb = f"[c for c in ().__class__.__base__.__subclasses__()][0] or open({mark!r}, 'w')"
    fields = ("guard", "condition", "requires", "score_if", "effect", "when", "if", "response")
    code = {f"{field}{kind}": python for field in fields for kind in ("", "_py", "_js")}
    offers = {
        "POKE": code | {"do": [{"if": climb, "then": "look"}, {"tell": f"${{{python}}}"}]},
        "PROD": {"guard": climb, "do": [f"!{shell}", f"%sx {shell}"]},
    }
    room = code | {
        "on_enter": code,
        "on_tick": code,
        "script": shell,
        "routing_rules": [{"if": python, "throw_to": "north"}],
        "exits": {"north": {"to": "../hall/"} | code},
        "access": {"who_allowed": [f"player if {python}"]},
    }
    files = {
        "ADVENTURE.yml": json.dumps({"goals": [{"id": "win", "when": python}]}),
        "hall/ROOM.yml": json.dumps({"room": room}),
        "hall/imp.yml": json.dumps({"actions": offers} | code),
        "hall/tag.yml": f"name: !!python/object/apply:os.system [{json.dumps(shell)}]",
        "hall/inbox/one.json": "1",
        **dict.fromkeys(("__init__.py", "sitecustomize.py", "hall/yaml.py"), python),
    }
    script = f"""look; lint; north; pie imp; why imp; poke imp; prod imp; examine tag; goals; tick
    zoom out; floor; context; next; run; run live; tick; run stop; if {python} [fd 1]"""

    def check(visit):
        root = write_files(tmp_path / "inn", files)
        for opener in (moollm_nb.play, moollm_nb.open_world):
            shown = visit(root, script, opener)
            assert "is not trusted" in shown and f"${{{python}}}" in shown

    watched(check)


SCRIPTED = {"ROOM.yml": "script: s.py", "s.py": "print('ran')", "inbox/one.txt": "1"}


def test_trust_is_not_saved_and_no_command_grants_it(make_world):
    me = make_world(SCRIPTED)
    before = files_of(me.world.root, ours=True)
    me.trust()
    assert files_of(me.world.root, ours=True) == before
    with moollm_nb.open_world(me.world.root) as later:
        assert "is not trusted" in refused(later, "run")
    assert not {"trust", "mount", "model", "record", "replay"} & set(VOCABULARY.forms)


@pytest.mark.parametrize("edit", ["lib/part.py", ".hidden/part.py"])
@pytest.mark.needs("symlinks")
def test_trust_covers_code_that_is_reached_through_a_link(make_world, edit):
    me = make_world(SCRIPTED | {"s.py": "import linked.part", edit: "print(1)"})
    (me.world.root / "linked").symlink_to(edit.partition("/")[0])
    (me.world.root / "linked/loop").symlink_to(".")
    me.trust()
    write_files(me.world.root, {edit: "print(2)"})
    assert "changed since it was trusted" in refused(me, "run")


def test_a_script_that_is_edited_during_a_run_stops_it(make_world):
    rewrite = "open('s.py', 'w').write('open(\"ran\", \"w\")'); print(1)"
    me = make_world(SCRIPTED | {"s.py": rewrite, "inbox/two.txt": "2"})
    me.trust()
    assert "changed since it was trusted" in all_that_is_shown(me, "run")
    assert not (me.world.root / "ran").exists()


def test_a_file_name_is_never_an_option_or_a_command(make_world):
    names = ["-n", "--version", "`touch ran`", "a; touch ran", "${input}", "* 'b\" |tee ran"]
    room = "processor: {type: script, command: 'cat ${input}'}"
    me = make_world({"ROOM.yml": room, **{f"inbox/{name}": "contents" for name in names}})
    me.trust()
    me.do("run")
    made = [each.read_text() for each in me.world.root.glob("*.txt")]
    assert made == ["contents"] * len(names)
    assert not list(me.world.root.rglob("ran"))


@pytest.mark.parametrize(
    "files",
    [
        {"study/ROOM.yml": "room: {on_enter: {do: [flag vip]}}"},
        {"hall/ROOM.yml": "room: {exits: {north: ../study/}, on_exit: {do: [dig west X]}}"},
        {"study/ROOM.yml": "room: {on_enter: {do: [{if: always, then: [{run: AS bob}]}]}}"},
        {"study/ROOM.yml": "room: {on_enter: {do: ['  Zoom  IN vault']}}"},
    ],
)
def test_a_rooms_hooks_get_no_authors_verb_either(house_with, files):
    assert "not something that a character can do" in refused(house_with(files), "north")


def test_the_verbs_that_worlds_and_models_get_include_none_of_an_authors():
    forms = [form for each in VOCABULARY.forms.values() for form in each]
    theirs = {pattern for form in forms if form.command.character for pattern in form.command.verbs}
    authors = "set dig link unlink create describe remove flag unflag tag as zoom undo redo restore"
    assert "get" in theirs
    assert not theirs & {*authors.split(), "checkpoint", "run", "tick", "click", "drag", "expect"}


def test_only_a_magic_reads_notebook_variables(house_with, monkeypatch):
    me = house_with({"hall/imp.yml": "actions: {POKE: {do: [throw password north]}}"})
    monkeypatch.setattr(sys.modules["__main__"], "password", SECRET, raising=False)
    assert 'no "password" here' in refused(me, "poke imp")


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.words = set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.words |= {tag, *dict(attributes)}


def test_no_command_passes_on_markup_or_a_terminal_escape(make_world):
    me, seen = make_world(trapped_world()), 0
    for line in EVERY_COMMAND:
        try:
            result = me.do(line)
        except CommandError as refusal:
            assert line.endswith("nothing"), refusal
            text, html = str(refusal), ""
        else:
            text, html = result.text, result._repr_html_()
        assert not {"\x1b", "\x07", "\x9b", "\u202e"} & set(text + html), line
        assert not {"onerror", "script", "trap"} & Markup(html).words, line
        seen += "<trap" in text
    assert seen > len(EVERY_COMMAND) / 2
    me.do("north")
    api = [me, me.world, me.here, me.inventory, me.stack, me.stack[0].things, me.stack[0].exits]
    assert not {"\x1b", "\u202e"} & set(repr(api))
    assert not {"\x1b", "\u202e"} & set("".join(map(str, me.world.lint())))


def test_graphviz_is_given_no_name_and_the_pictures_hold_them_as_text(make_world, monkeypatch):
    me, sources, run_dot = make_world(trapped_world()), [], graphviz_layout.run_dot
    monkeypatch.setattr(graphviz_layout, "run_dot", lambda dot: sources.append(dot) or run_dot(dot))
    for line in ("zoom out", "floor", "needs imp"):
        me.do("tick")
        html = me.do(line)._repr_html_()
        picture = ElementTree.fromstring(b64decode(re.search(r'base64,([^"]+)', html)[1]))
        assert "<trap" in "".join(picture.itertext())
        assert picture.find(".//{*}trap") is picture.find(".//{*}script") is None
    assert sources and "trap" not in "".join(sources)


@pytest.mark.needs("symlinks")
def test_a_thing_may_be_a_link_into_a_hidden_folder_but_a_secret_may_not(tmp_path):
    files = {"ROOM.yml": "name: Hall", ".kept/lamp.yml": "name: Lamp", ".env": "KEY=1"}
    root = write_files(tmp_path / "house", files)
    (root / "lamp.yml").symlink_to(".kept/lamp.yml")
    (root / "notes.yml").symlink_to(".env")
    with moollm_nb.play(root, into=tmp_path / "copy") as me:
        assert [each.name for each in me.here.things] == ["Lamp"]
