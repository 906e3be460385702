"""An interrupt can land as any function begins. It must never leave the world locked."""

import sys
from itertools import count

import pytest

from moollm_nb.player import session_of
from moollm_nb.storage import systems

AROUND_THE_LOCK = ("contextlib.py", "session.py", "store.py", "lock.py")


def interrupted(act, point):
    """The interrupt, which holds on to its frames as IPython's last traceback does."""
    calls = count()

    def trace(frame, *_):
        is_near = frame.f_back.f_code.co_filename.endswith(AROUND_THE_LOCK)
        if is_near and frame.f_code.co_name != "__del__" and next(calls) == point:
            raise KeyboardInterrupt

    outer = sys.gettrace()
    sys.settrace(trace)
    try:
        act()
    except KeyboardInterrupt as interrupt:
        return interrupt
    finally:
        sys.settrace(outer)
    return None


def is_locked(me):
    return systems.current.is_locked(me.world.root / ".moollm/lock")


@pytest.mark.parametrize("act", [lambda me: me.do("stack"), lambda me: me.here])
def test_an_interrupt_frees_the_lock_and_the_next_command_takes_it(house, act):
    house.do("get lamp")
    for point in count():
        if not (interrupt := interrupted(lambda: act(house), point)):
            break
        assert not is_locked(house), interrupt
        assert session_of(house).read(lambda _: is_locked(house))
    assert point > 10
