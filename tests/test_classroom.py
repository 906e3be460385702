"""One world, a whole class: many processes at once, and several Unix users."""

import multiprocessing
import random
from collections import Counter
from functools import partial

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.player import opening_of, session_of
from moollm_nb.rules import reach
from tests.accounts import CLASS, Account, Child, share
from tests.faults.injection import WritePoints, die
from tests.worlds import HOUSE, do, files_of, ids, refused, write_files

SCHOOL = HOUSE | {"ADVENTURE.yml": "navigation: {starting_room: hall}"}
MARBLES = {f"hall/marble-{n}.yml": f"object: {{name: Marble {n}}}\n" for n in range(12)}
STUDENTS = [f"pupil{n}" for n in range(30)]
CY, DI = Account(61001, umask=0o077), Account(61002, umask=0o022)

pytestmark = pytest.mark.usefixtures("quick_syncs")


def all_at_once(root, lesson, accounts=lambda number: None):
    """Each student opens the world in a process of their own, and then all begin together."""
    bell = multiprocessing.get_context("fork").Barrier(len(STUDENTS))

    def attend(name):
        with moollm_nb.open_world(root, player=name) as me:
            bell.wait(120)
            return lesson(me, name)

    children = [Child(partial(attend, name), accounts(n)) for n, name in enumerate(STUDENTS)]
    return dict(zip(STUDENTS, [child.result() for child in children], strict=True))


def told(me, line):
    try:
        return me.do(line).text
    except CommandError as refusal:
        return str(refusal)


def check_the_race(root, answers):
    [winner] = [name for name, answer in answers.items() if answer == "You take Brass Lamp."]
    news = f'{winner.title()} got to Brass Lamp first, with "get lamp".'
    assert [answer for name, answer in answers.items() if name != winner] == [news] * 29
    assert list(root.rglob("lamp*.yml")) == [root / f"characters/{winner}/inventory/lamp.yml"]


def test_one_wins_the_lamp_in_a_world_never_changed_before_and_the_rest_hear_who(tmp_path):
    root = write_files(tmp_path / "school", SCHOOL)
    check_the_race(root, all_at_once(root, lambda me, _: told(me, "get lamp")))


def test_a_busy_class_loses_nothing_and_doubles_nothing(tmp_path):
    root = write_files(tmp_path / "school", SCHOOL | MARBLES)

    def lesson(me, name):
        chance, done = random.Random(name), []
        for turn in range(7):
            marble, friend = f"marble-{chance.randrange(12)}", chance.choice(STUDENTS)
            held = chance.choice(ids(me.inventory) or [marble])
            way = "north" if me.here.path == "hall" else "south"
            moves = [f"give {held} to {friend}", f"throw {held} {way}", f"drop {held}", way]
            line = chance.choice([f"get {marble}", *moves])
            for each in (f"create badge-{name}", f"say {name} here") if turn == 0 else (line,):
                try:
                    me.do(each)
                    done.append(each)
                except CommandError as refusal:
                    assert turn > 0 and "Try again" not in str(refusal)
        return done

    done = all_at_once(root, lesson)
    assert sorted(each.read_text() for each in root.rglob("marble*")) == sorted(MARBLES.values())
    assert len(list(root.rglob("badge-*.yml"))) == 30
    with moollm_nb.open_world(root, player="ann") as teacher:
        steps = session_of(teacher).read(lambda _: list(teacher.world.store.steps()))
        said = [record.msg for record in teacher.do("chat tail 99").value]
    assert sorted(said) == sorted(f"{name} here" for name in STUDENTS)
    assert [step.number for step in steps] == list(range(1, len(steps) + 1))
    for name, lines in done.items():
        changes = [line for line in lines if not line.startswith("say")]
        assert [step.command for step in steps if step.player == name] == changes
    assert Counter(step.command.split()[0] for step in steps)["get"] > 5


def test_a_refusal_is_not_made_from_a_first_change_half_seen(tmp_path, players, monkeypatch):
    """Until the first change there is no lock, so one can be made in the middle of our command."""
    root, find = write_files(tmp_path / "school", SCHOOL), reach.find
    players.append(me := moollm_nb.open_world(root, player="cy"))

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        Child(lambda: moollm_nb.open_world(root, player="di").do("get lamp").text).result()
        raise reach.NotHere('There is no "lamp" here.', "lamp")

    monkeypatch.setattr(reach, "find", overtaken)
    assert told(me, "get lamp").startswith("Di got to Brass Lamp first")
    assert reach.find is find


@pytest.fixture
def pair(house_with, players):
    def seat(files=None):
        cy = house_with(SCHOOL | (files or {}), player="cy")
        players.append(moollm_nb.open_world(cy.world.root, player="di"))
        return cy, players[-1]

    return seat


@pytest.mark.parametrize(
    ("files", "first", "second"),
    [
        ({}, "get lamp; north; north", "take brass lamp"),
        ({}, "throw lamp north", "get lamp"),
        ({}, "get lamp", "throw lamp north"),
        ({}, "get lamp", "light lamp"),
        ({"hall/bag.yml": "name: Bag"}, "put lamp in bag; get bag", "get lamp"),
        ({"hall/lamp.yml": "{name: Brass Lamp, home: hall/}"}, "get lamp", "get lamp"),
        ({"study/pen.yml": "{name: Brass Pen, home: study/, location: hall/}"}, "get pen", "x pen"),
        ({"hall/kit/OBJECT.yml": "name: Brass Kit"}, "get kit", "get brass kit"),
        ({}, "remove lamp", "get lamp"),
        ({"hall/box.yml": "contents: [{id: bead, name: Brass Bead}]"}, "get bead", "get bead"),
    ],
)
def test_whoever_comes_second_is_told_who_came_first(pair, files, first, second):
    cy, di = pair(files)
    do(cy, first)
    culprit = [line for line in first.split("; ") if line != "north"][-1]
    assert refused(di, second).startswith("Cy got to Brass ")
    assert refused(di, second).endswith(f' first, with "{culprit}".')


def test_nobody_is_blamed_for_what_they_did_not_take(pair):
    cy, di = pair()
    do(cy, "get lamp; drop lamp")
    di.do("throw lamp north")
    do(cy, "north; get iron key")
    for line in ("get lamp", "get iron key", "get unicorn", "give lamp to cy"):
        assert "first" not in refused(di, line)


def people_on_the_map(me):
    chart = session_of(me).glance("zoom out").blocks[0]
    return {place.path: set(place.people) - {"Ann", "Bob"} for place in chart.rooms}


@pytest.mark.parametrize("line", ["say hello", "whisper bob hello", "get lamp"])
def test_a_newcomer_is_seen_from_their_first_word_and_is_told_so(pair, line):
    cy, di = pair()
    assert "Others will see you once you speak" in opening_of(cy).text
    before = files_of(cy.world.root, ours=True)
    do(cy, "look; inventory; zoom out; chat")
    assert files_of(cy.world.root, ours=True) == before
    cy.do(line)
    assert people_on_the_map(di)["hall"] == {"Cy"}
    with moollm_nb.open_world(cy.world.root, player="cy") as again:
        assert "Others will see" not in opening_of(again).text


def test_students_move_talk_give_and_throw(pair):
    cy, di = pair()
    do(di, "say Has anyone a light?")
    do(cy, "get lamp; give lamp to di; say There you are.; north")
    assert ids(di.inventory) == ["lamp"]
    assert [(each.agent, each.msg) for each in di.do("chat").value] == [
        ("di", "Has anyone a light?"),
        ("cy", "There you are."),
    ]
    assert people_on_the_map(di)["study"] == {"Cy"}
    di.do("throw lamp north")
    cy.do("get lamp")
    assert (ids(cy.inventory), ids(di.inventory)) == (["lamp"], [])
    assert "cy has changed" in refused(di, "undo")


@pytest.mark.parametrize(
    ("made", "used", "left"),
    [
        ("say hello", "get lamp; give lamp to cy", "undo"),
        ("say hello; dig west Shed", "west", "east"),
        ("say hello; dig west Shed", "get lamp; west; drop lamp; east", "west; get lamp; east"),
    ],
)
def test_undo_does_not_pull_the_floor_from_under_a_classmate(pair, made, used, left):
    cy, di = pair()
    do(cy, made)
    do(di, used)
    assert "di has made use of" in refused(cy, "undo")
    do(di, left)
    cy.do("undo")


def test_the_first_student_can_undo_their_arrival_and_leave_no_warning(pair):
    cy, di = pair()
    before = cy.world.lint()
    cy.do("say hello")
    di.do("say hi")
    cy.do("undo")
    assert not (cy.world.root / "characters/.meta.yml").exists()
    assert di.world.lint() == before


def test_one_notebook_seats_each_student_under_their_own_name(tmp_path, monkeypatch):
    from moollm_nb.magics import worlds

    root = write_files(tmp_path / "school", SCHOOL)
    monkeypatch.setattr(worlds, "show", lambda result: result)
    monkeypatch.setenv("PUPIL", "zoe")
    with worlds.run(f"open {root} --player $PUPIL").value as me:
        assert repr(me) == "<Player zoe in hall>"
    monkeypatch.delenv("PUPIL")
    with pytest.raises(CommandError, match=r"\$PUPIL is not set"):
        worlds.run(f"open {root} --player $PUPIL")


def sitting(root, account, lines):
    """Run commands as another user, who has a player of their own. Returns the last reply."""

    def sit():
        with moollm_nb.open_world(root, player={CY: "cy", DI: "di"}[account]) as me:
            return do(me, lines).text

    return Child(sit, account).result()


def shut_to_the_class(root):
    def is_open(file):
        wanted = 0o070 if file.is_dir() else 0o060
        return file.stat().st_gid == CLASS and file.stat().st_mode & wanted == wanted

    return [each for each in root.rglob("*") if not is_open(each)]


@pytest.mark.parametrize("setgid", [True, False])
def test_two_users_with_different_umasks_share_a_world(common_room, setgid):
    extras = {"hall/turtle.yml": "turtle: {pen_down: true}", "hall/bag.yml": "name: Bag"}
    root = share(write_files(common_room / "school", SCHOOL | extras), setgid)
    sitting(root, CY, "say hello; get lamp; light lamp; dig west Shed; create cup; put cup in bag")
    sitting(root, DI, "say hi; get cup; give cup to cy; whisper cy psst; set bag.colour red")
    sitting(
        root, CY, "whisper di yes; give lamp to di; throw cup west; ride turtle; fd 9; dismount"
    )
    sitting(root, DI, "ride turtle; fd 9; dismount; extinguish lamp; tick; west; get cup; drop cup")
    sitting(root, DI, "describe here as A shed.; throw lamp east; undo; east; drop lamp")
    assert "hello" in sitting(root, DI, "chat") and "hi" in sitting(root, CY, "get lamp; chat")
    assert (root / "characters/cy/inventory/lamp.yml").exists()
    assert {each.stat().st_uid for each in root.rglob("*")} == {0, CY.uid, DI.uid}
    assert shut_to_the_class(root) == []


def test_thirty_users_who_share_nothing_by_default_race_for_the_first_change(common_room):
    root = share(write_files(common_room / "school", SCHOOL))

    def lesson(me, name):
        answer = told(me, "get lamp")
        me.do(f"say {name} here")
        return answer

    check_the_race(root, all_at_once(root, lesson, lambda n: Account(61001 + n, umask=0o077)))
    with moollm_nb.open_world(root, player="ann") as teacher:
        assert len(teacher.do("chat tail 99").value) == 30
        assert len(teacher.here.characters) == 32
    assert shut_to_the_class(root) == []


def test_a_user_killed_at_any_point_of_the_first_change_locks_nobody_out(common_room):
    def first_words(root, point):
        me = moollm_nb.open_world(root, player="cy")
        with WritePoints(at=point, fault=die):
            return me.do("say hello").text

    for point in range(1, 1000):
        root = share(write_files(common_room / str(point), {"ROOM.yml": "", "lamp.yml": ""}))
        if Child(partial(first_words, root, point), CY).result():
            break
        assert "hi" in sitting(root, DI, "say hi; get lamp; chat")
    assert 20 < point < 999


def test_somebody_outside_the_group_may_watch_but_not_touch(common_room):
    root = write_files(common_room / "school", SCHOOL)
    with moollm_nb.open_world(root, player="cy") as cy:
        do(cy, "say hello; north")

    def visit():
        with moollm_nb.open_world(root, player="di") as me:
            return people_on_the_map(me)["study"], refused(me, "get lamp"), refused(me, "say hi")

    seen, *refusals = Child(visit, Account(61003, groups=())).result()
    assert seen == {"Cy"}
    assert all("Permission denied" in each for each in refusals)


def test_somebody_who_may_not_even_read_the_world_is_told_so(common_room):
    root = share(write_files(common_room / "school", SCHOOL))

    def visit():
        with pytest.raises(CommandError) as refusal:
            moollm_nb.open_world(root)
        return str(refusal.value)

    outsider = Account(61003, groups=())
    assert Child(visit, outsider).result() == f"Cannot read {root}: Permission denied."
