"""What Windows and macOS do differently. On Linux, their side of each difference is put on."""

import errno
import os
import subprocess
import sys
import time

import pytest
from nbformat.v4 import new_code_cell

import moollm_nb
from moollm_nb.chat import ChatError, ChatLog, writing
from moollm_nb.features.pipelines.scripts import Script
from moollm_nb.storage import busy_files, records, systems
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.file_names import folded, portable
from moollm_nb.storage.watching import finished
from tests import course
from tests.features.pipelines.test_pipeline import LINE, contents
from tests.worlds import HOUSE, do, files_of, ids, refused, write_files


@pytest.fixture
def like_macos(monkeypatch):
    monkeypatch.setattr(systems.current, "has_writer", lambda descriptor: None)
    monkeypatch.setattr(systems.current, "names_are_exact", False)


@pytest.fixture
def never_quiet(like_macos, monkeypatch):
    """No file is ever old enough, however slow this machine is, and nobody waits for one."""
    monkeypatch.setattr(finished, "QUIET_SECONDS", 250)
    monkeypatch.setattr(finished, "let_settle", lambda locations: None)


@pytest.fixture
def like_windows(monkeypatch):
    for trait in ("open_files_are_busy", "refuses_names"):
        monkeypatch.setattr(systems.current, trait, True)
    for trait in ("appends_whole", "swaps_files", "names_are_exact"):
        monkeypatch.setattr(systems.current, trait, False)


@pytest.fixture
def line(make_world):
    me = make_world(LINE)
    me.stage("b")(len)
    me.do("zoom in b")
    return me


def deny(monkeypatch, call, times, meanwhile=bool):
    """Have a call to `os` fail as it does on Windows while a reader has the file open."""
    real, left = getattr(os, call), iter(range(times))

    def denied(*paths, **options):
        if next(left, None) is None:
            return real(*paths, **options)
        meanwhile()
        raise PermissionError(errno.EACCES, "Access is denied", os.fspath(paths[-1]))

    monkeypatch.setattr(os, call, denied)


# Files in an inbox, where it cannot be known who is writing them.


def test_copied_saved_and_thrown_items_are_ready_at_once(never_quiet, tmp_path, players):
    source = write_files(tmp_path / "source", LINE | {"b/inbox/a.txt": "abc"})
    players.append(me := moollm_nb.play(source))
    me.fork().save(tmp_path / "saved")
    players.append(saved := moollm_nb.open_world(tmp_path / "saved"))
    for each in (me, saved):
        each.do("zoom in a")
        each.throw("de", "next", name="thrown")
        assert ids(do(each, "zoom in b; inbox").value) == ["a", "thrown"]


def test_an_item_that_undo_brings_back_is_ready_at_once(never_quiet, line):
    finished.mark_as_finished(
        write_files(line.world.root, {"b/inbox/a.txt": "x"}) / "b/inbox/a.txt"
    )
    assert do(line, "run; undo; run").value == {"b": 1}
    line.do("undo")
    (line.world.root / "b/inbox/a.txt").write_bytes(b"Somebody is writing it ag")
    assert line.do("run").value == {}


@pytest.mark.parametrize("verb", ["run", "run now", "next"])
def test_a_command_waits_for_a_file_that_has_just_landed(like_macos, line, verb):
    write_files(line.world.root, {"b/inbox/a.txt": "abc"})
    line.do(verb)
    assert contents(line, "out/inbox") == {"a.json": "3"}


def test_a_file_that_does_not_settle_is_named(never_quiet, line):
    write_files(line.world.root, {"b/inbox/a.txt": "abc"})
    for said in (line.do("run").text, line.do("inbox").text, refused(line, "next")):
        assert "may still be writing b/inbox/a.txt" in said


@pytest.mark.needs("inotify")
def test_lesson_6_passes_in_a_kernel_that_says_it_is_on_macos(tmp_path):
    (lesson,) = course.COURSE.glob("06-*.ipynb")
    notebook = course.solved(course.read(lesson))
    first = "import sys; sys.platform = 'darwin'; sys.modules['pyinotify'] = None"
    last = "assert type(sys.modules['moollm_nb.storage.systems'].current).__name__ == 'Posix'"
    notebook.cells = [new_code_cell(first), *notebook.cells, new_code_cell(last)]
    cells = course.run(notebook, tmp_path / lesson.name).cells
    assert [each for cell in cells for each in cell.get("outputs", []) if "ename" in each] == []


# Chat.


def test_three_writers_lose_no_line():
    code = (
        "import sys; from moollm_nb.chat import ChatLog; log = ChatLog('lobby', '.')\n"
        "for n in range(700): log.send(str(n), agent=sys.argv[1])"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "abc"]
    assert [each.wait() for each in writers] == [0, 0, 0]
    assert len({(each.agent, each.msg) for each in ChatLog("lobby", ".").tail(9999)}) == 2100


def test_a_stuck_writer_is_never_passed_where_a_line_could_be_lost(like_windows, monkeypatch):
    monkeypatch.setattr(writing, "_LONGEST_WAIT_SECONDS", 0.01)
    with open("lobby.log", "wb") as stuck:
        systems.current.lock(stuck.fileno())
        with pytest.raises(ChatError, match="another writer has held it"):
            ChatLog("lobby", ".").send("Hello", agent="ada")
    assert os.path.getsize("lobby.log") == 0


# Files that somebody has open.


@pytest.mark.parametrize(
    ("command", "call"),
    [("get lamp", "rename"), ("set lamp.size 3", "replace"), ("remove lamp", "unlink")],
)
def test_a_command_outwaits_a_reader(like_windows, house, monkeypatch, command, call):
    house.do("create cup")
    before = files_of(house.world.root)
    monkeypatch.setattr(busy_files, "PATIENCE_SECONDS", 250)
    deny(monkeypatch, call, times=5)
    house.do(command)
    assert files_of(house.world.root).get("hall/lamp.yml") != before["hall/lamp.yml"]


def test_a_reader_who_stays_is_named_as_the_cause(like_windows, house, monkeypatch):
    monkeypatch.setattr(busy_files, "PATIENCE_SECONDS", 0.01)
    deny(monkeypatch, "replace", times=10**9)
    said = refused(house, "set lamp.size 3")
    assert "hall/lamp.yml" in said and "Another program may have it open" in said


def test_what_an_editor_saves_during_the_wait_is_kept(like_windows, house, monkeypatch):
    lamp = house.world.root / "hall/lamp.yml"
    deny(monkeypatch, "replace", 1, lambda: lamp.write_bytes(b"object:\n  name: Saved Lamp\n"))
    house.do("set lamp.size 3")
    assert lamp.read_bytes() == b"object:\n  name: Saved Lamp\n  size: 3\n"


def test_a_copy_that_another_program_has_open_is_left_for_one_beside_it(like_windows, monkeypatch):
    with moollm_nb.play("tour") as first:
        before = files_of(first.world.root)
    monkeypatch.setattr(busy_files, "PATIENCE_SECONDS", -1)
    deny(monkeypatch, "rename", times=1)
    with moollm_nb.play("tour") as second:
        assert second.world.root.name == "tour.2"
    assert files_of(first.world.root) == before


def test_closing_shuts_the_journal_and_the_lock_whatever_refers_to_them(house):
    house.do("get lamp")
    journal, lock = house.world.store._journal, house.world.store._lock  # As a traceback would.
    descriptors = [journal._descriptor, *(each._descriptor for each in lock._locks)]
    house.close()
    for each in descriptors:
        with pytest.raises(OSError):
            os.fstat(each)


def test_read_only_files_can_be_removed(house, tmp_path):
    (house.world.root / "hall/lamp.yml").chmod(0o444)
    house.do("remove lamp")
    assert not (house.world.root / "hall/lamp.yml").exists()
    folder = write_files(tmp_path / "old", {"a/b.txt": "x"})
    (folder / "a/b.txt").chmod(0o444)
    (folder / "a").chmod(0o555)
    busy_files.remove_tree(folder)
    assert not folder.exists()


def test_an_edit_that_keeps_the_size_changes_the_stamp(tmp_path):
    files = DiskFiles(str(write_files(tmp_path, {"a.yml": "a: 1"})))
    before = files.stamp("a.yml")
    write_files(tmp_path, {"a.yml": "a: 2"})
    os.utime("a.yml", (time.time() + 5,) * 2)
    assert files.stamp("a.yml") != before


def test_a_path_that_is_too_long_is_named_as_the_cause(like_windows):
    error = FileNotFoundError(errno.ENOENT, "No such file or directory", "C:/" + "x/" * 130)
    assert "too long for Windows" in busy_files.explained(error)


# Scripts.


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"python tools\parse.py", ["python", r"tools\parse.py"]),
        (r'python "my tools\_a.py" ..\..\b', ["python", r"my tools\_a.py", r"..\..\b"]),
        (r"C:\Python\python.exe .\é\1.py", [r"C:\Python\python.exe", r".\é\1.py"]),
        (r"cat my\ file \"a\" b\\c a\.b '\n\.'", ["cat", "my file", '"a"', r"b\c", "a.b", r"\n\."]),
    ],
)
def test_a_script_keeps_its_paths_and_its_escapes(command, words):
    assert Script("room", command).words() == words


@pytest.mark.parametrize("command", [r"python tools\parse.py", r"..\b\tools\parse.py"])
def test_a_windows_path_runs_on_every_system_and_is_watched_for_changes(tmp_path, command):
    files = DiskFiles(str(write_files(tmp_path, {"b/tools/parse.py": "print('ran', end='')"})))
    script = Script("b", command)
    assert script.run(files, ["input"]) == b"ran"
    trusted = script.fingerprint(files)
    write_files(tmp_path, {"b/tools/parse.py": "print('changed')"})
    assert script.fingerprint(files) != trusted


def test_a_windows_path_out_of_the_world_is_refused(tmp_path):
    with pytest.raises(moollm_nb.CommandError, match="outside the world"):
        Script("b", r"python ..\..\parse.py").fingerprint(DiskFiles(str(tmp_path)))


# Names.


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        *[(each, each) for each in ("auxiliary", "com10", "a.aux", "con-2.yml", ".meta.yml", "é")],
        ("aux", "aux_"),
        ("NUL.tar.gz", "NUL_.tar.gz"),
        ("Com1 .txt", "Com1_ .txt"),
        ("lpt²", "lpt²_"),
        ("conin$", "conin$_"),
        ("end.", "end_"),
        ("end ", "end_"),
        ('<>:"|?*/\\\t', "_" * 10),
    ],
)
def test_a_name_is_mended_only_if_windows_would_not_take_it(name, allowed):
    assert portable(name) == portable(allowed) == allowed


def assert_opens_everywhere(root):
    every = files_of(root, ours=True)
    assert [path for path in every for name in path.split("/") if portable(name) != name] == []
    assert len(set(map(folded, every))) == len(every)


# Folding turns the wide letters into their narrow twins, which Windows refuses.
@pytest.mark.parametrize("name", ["aux", "NUL", "Com1", "lpt²", "ａｕｘ", "why？", "a／b", "etc…"])
def test_whatever_a_command_makes_has_a_name_that_every_system_allows(house_with, name):
    me = house_with({}, player=name)
    do(me, f"zoom in hall; dig west {name}; west; create {name}; say hello")
    assert me.here.things[0].name.lower() == me.here.name.lower() == name.lower()
    me.throw("text", "east", name=name)
    do(me, f"get {name}; throw {name} east")
    assert len(do(me, "east; inbox").value) == 2
    assert_opens_everywhere(me.world.root)


def test_a_thing_in_a_rooms_file_can_be_called_aux(house_with):
    me = house_with({"hall/ROOM.yml": "room: {objects: [{name: Aux, description: A cable.}]}"})
    do(me, "get aux; drop aux; get aux")
    assert [each.name for each in me.inventory] == ["Aux"]
    assert "Aux" not in [each.name for each in me.here.things]
    assert_opens_everywhere(me.world.root)


def test_no_command_makes_a_twin_in_another_case_or_form(house_with):
    theirs = ["hall/Cup.yml", "hall/the\u0301.yml", "Den/ROOM.yml", "study/inbox/LAMP.yml"]
    me = house_with(dict.fromkeys([*theirs, "study/inbox/Note.txt"], "a: 1"))
    do(me, "create cup; create thé; dig west den; throw lamp north")
    me.throw("text", "north", name="note")
    made = {"hall/cup-2.yml", "hall/thé-2.yml", "den-2", "study/inbox/lamp-2.yml"}
    assert made | {"study/inbox/note-2.txt"} <= files_of(me.world.root).keys()
    assert_opens_everywhere(me.world.root)


def test_one_batch_makes_no_twins(line):
    write_files(line.world.root, {"b/inbox/A.md": "one", "b/inbox/a.txt": "three"})
    line.do("run")
    assert contents(line, "out/inbox") == {"A.json": "3", "a-2.json": "5"}


@pytest.mark.needs("any names")
def test_a_file_that_has_such_a_name_already_keeps_it(house_with):
    me = house_with({"hall/aux.yml": "name: Cable"})
    me.do("get cable")
    assert [each.path.rpartition("/")[2] for each in me.inventory] == ["aux.yml"]


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("hall/nul.txt", "'nul_.txt'"),
        ("aux/ROOM.yml", "'aux_'"),
        ("hall./a.yml", "'hall_'"),
        ("hall/why?.yml", "'why_.yml'"),
        ("Hall/cup.yml", "Hall is hall"),
        ("hall/Lamp.yml", "Lamp.yml is lamp.yml"),
    ],
)
def test_write_file_refuses_a_name_and_offers_one_that_works(house, file, said):
    assert said in refused(house, f'write-file "{file}" "a: 1"')


def test_on_windows_logs_and_records_are_no_devices(like_windows):
    ChatLog("nul", "logs").send("Hello", agent="ada")
    assert [each.msg for each in ChatLog("nul", "logs").tail()] == ["Hello"]
    assert "nul~.log" in os.listdir("logs")
    assert records.path_of.__wrapped__("logo", "aux") == ".moollm/logo/aux~.json"


@pytest.mark.parametrize(
    ("names", "said"), [(["a:b"], "Windows allows no file"), (["X", "x"], "would be one file")]
)
def test_a_feature_cannot_write_what_this_disk_would_lose(like_windows, house, names, said):
    store = house.world.store
    with pytest.raises(StorageError, match=said), store.transaction() as files:
        for name in names:
            files.write(name, b"")
        store.commit(files, "ann", "write")
    assert files_of(house.world.root).keys() >= HOUSE.keys()
    assert not files_of(house.world.root).keys() & set(names)


# The console.


def test_output_into_a_pipe_is_in_utf_8(tmp_path):
    write_files(tmp_path / "world", {"ROOM.yml": "name: 東京 🐢"})
    code = "from moollm_nb.cli import main; main()"
    said = subprocess.check_output([sys.executable, "-c", code, "do", "world", "look"])
    assert "東京 🐢" in said.decode()
