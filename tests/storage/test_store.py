import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.storage.changes import Edit
from moollm_nb.storage.disk_store import DiskStore
from moollm_nb.storage.errors import Conflict, StorageError
from tests.worlds import files_of, write_files

FILES = {"a/one": "1", "a/two": "2", "box/in/deep": "3", "old": "4"}


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "world", FILES)


def store_at(root):
    return DiskStore(str(root), durable=True)


def change_everything(store):
    with store.transaction() as files:
        files.move("a/one", "spare")
        files.move("a/two", "a/one")
        files.move("spare", "a/two")
        files.move("box", "b/box")
        files.write("b/new", b"5")
        files.remove("old")
        return store.commit(files, "ann", "everything")


def test_a_transaction_reads_its_own_changes_and_writes_none_until_committed(root):
    before = files_of(root, ours=True)
    with store_at(root).transaction() as files:
        files.move("box", "a/crate")
        assert list(files.listing("a")) == ["crate", "one", "two"]
        assert (files.read("a/crate/in/deep"), files.read("box/in/deep")) == (b"3", None)
    assert files_of(root, ours=True) == before


def test_a_step_and_its_inverse_restore_every_byte(root):
    before, store = files_of(root), store_at(root)
    step = change_everything(store)
    contents = {path: content for path, content in files_of(root).items() if content}
    assert contents == {"a/one": b"2", "a/two": b"1", "b/box/in/deep": b"3", "b/new": b"5"}
    with store.transaction() as files:
        for change in reversed(step.changes):
            files.replay(change.inverse())
        store.commit(files, "ann", "undo")
    assert files_of(root) == before


@given(st.binary(), st.binary(), st.binary(), st.binary())
def test_an_edit_keeps_no_more_than_what_differs(start, old, new, end):
    edit = Edit.between("file", start + old + end, start + new + end)
    assert edit.applied_to(start + old + end) == start + new + end
    assert edit.inverse().applied_to(start + new + end) == start + old + end
    assert len(edit.old) <= len(old)


def test_an_editors_save_is_not_overwritten(root):
    store = store_at(root)
    with store.transaction() as files:
        files.write("old", files.read("old") + b"!")
        (root / "old").write_text("edited")
        with pytest.raises(Conflict):
            store.commit(files, "ann", "append")
    assert (root / "old").read_text() == "edited"


def fail_at(point, failure, setattr):
    """Make the nth call that writes fail, and return the calls made."""
    calls = []
    for name in ("write", "rename", "replace", "mkdir", "rmdir", "unlink", "fsync"):
        real_call = getattr(os, name)

        def call(*args, real=real_call):
            calls.append(real)
            return failure() if len(calls) == point else real(*args)

        setattr(os, name, call)
    return calls


@pytest.fixture
def outcomes(tmp_path, monkeypatch):
    """The files before and after, and how many calls that write lie between."""
    root = write_files(tmp_path / "reference", FILES)
    before = files_of(root)
    with monkeypatch.context() as patch:
        calls = fail_at(0, None, patch.setattr)
        change_everything(store_at(root))
    return before, files_of(root), len(calls)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.needs("fork")
def test_after_a_kill_at_any_point_the_world_is_wholly_before_or_after(tmp_path, outcomes):
    before, after, points = outcomes
    found = []
    for point in range(1, points + 1):
        root = write_files(tmp_path / str(point), FILES)
        if (child := os.fork()) == 0:
            fail_at(point, lambda: os._exit(9), setattr)
            change_everything(store_at(root))
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
        with (store := store_at(root)).transaction():
            found.append((files_of(root), len(store.steps())))
    assert found == [(before, 0)] * (points - 1) + [(after, 1)]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_at_any_point_changes_nothing(tmp_path, outcomes, monkeypatch, error):
    before, after, points = outcomes

    def failure():
        raise error

    for point in range(1, points):
        store = store_at(root := write_files(tmp_path / str(point), FILES))
        with monkeypatch.context() as patch, pytest.raises((StorageError, KeyboardInterrupt)):
            fail_at(point, failure, patch.setattr)
            change_everything(store)
        assert files_of(root) == before
        change_everything(store)
        assert files_of(root) == after


@pytest.mark.needs("symlinks")
def test_links_out_of_the_root_are_neither_read_nor_written(root, tmp_path):
    outside = write_files(tmp_path / "outside", {"secret": "s"})
    (root / "link").symlink_to(outside)
    store = store_at(root)
    with store.transaction() as files:
        assert [files.read("link/secret"), files.read("../outside/secret")] == [None, None]
        assert "link" not in files.listing(".")
        files.write("link/secret", b"mine")
        with pytest.raises(StorageError):
            store.commit(files, "ann", "write")
    assert files_of(outside) == {"secret": b"s"}


def test_one_who_came_before_the_journal_hears_of_every_step(tmp_path):
    early, busy = DiskStore(str(tmp_path), False), DiskStore(str(tmp_path), False)
    heard = early.working.kept.written
    with early.transaction():
        pass
    for number in range(100):
        with busy.transaction() as files:
            files.write(f"{number}.txt", b"x" * 100)
            busy.commit(files, "ann", "write")
    with early.transaction():
        assert len(heard) == 100
