"""An edit holds only the bytes between the shared start and the shared end of two contents."""

from itertools import product

from moollm_nb.storage.changes import Edit


def shared_start(one, other):
    return max(n for n in range(len(one) + 1) if other.startswith(one[:n]))


def test_every_pair_of_short_contents_gives_the_smallest_edit():
    contents = [bytes(letters) for size in range(7) for letters in product(b"\0a", repeat=size)]
    for before, after in product(contents, repeat=2):
        start = shared_start(before, after)
        end = shared_start(before[start:][::-1], after[start:][::-1])
        edit = Edit.between("file", before, after)
        assert (edit.at, len(edit.old)) == (start, len(before) - start - end)
        assert edit.applied_to(before) == after
        assert edit.inverse().applied_to(after) == before
