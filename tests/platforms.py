"""Tests that apply only to some systems. Mark one with `@pytest.mark.needs("fork")`.

Where the need is not met the test is skipped, with the reason. In the run that forces the other
systems' branches on Linux it is left out instead, since nothing may skip in CI.
"""

import os
import shutil
import sys

import pytest

from moollm_nb.storage import systems

SYSTEM = systems.current
IS_FORCED = type(SYSTEM).__name__ == "Elsewhere"
IS_UNIX = os.name == "posix"

NEEDS = {
    "/proc": (os.path.isdir("/proc/self/fd") and IS_UNIX, "open files are counted in /proc"),
    "any names": (not SYSTEM.refuses_names, "Windows refuses a name that it uses"),
    "atomic append": (SYSTEM.appends_whole, "Windows cannot append without a lock"),
    "deleting open files": (not SYSTEM.open_files_are_busy, "Windows moves no file that is open"),
    "exact case": (sys.platform == "linux", "this disk finds a name in any case"),
    "fork": (hasattr(os, "fork"), "Windows cannot fork"),
    "git": (shutil.which("git") or IS_UNIX, "git is not installed"),
    "groups": (SYSTEM.has_groups, "Windows has no Unix groups"),
    "inotify": (SYSTEM.has_inotify, "only Linux has inotify"),
    "modes": (IS_UNIX, "Windows has no Unix permissions"),
    "signals": (IS_UNIX, "Windows has no Unix signals"),
    "symlinks": (IS_UNIX, "on Windows, making a symbolic link takes a privilege"),
    "unix": (IS_UNIX, "it uses a Unix program, pipe or terminal"),
}

if sys.platform == "win32":
    import _winapi
    import ctypes

    if hasattr(ctypes.cdll.ntdll, "wine_get_version"):
        vars(_winapi).pop("CopyFile2", None)  # Wine 8 lacks it, and shutil can do without.


def skip_without(what):
    """For a fixture or a helper, which can have no mark."""
    is_met, reason = NEEDS[what]
    if not is_met:
        pytest.skip(reason, allow_module_level=True)


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*what): keys of NEEDS in tests/platforms.py")


def pytest_report_header():
    return f"moollm_nb's system: {type(SYSTEM).__name__}"


def pytest_collection_modifyitems(config, items):
    left_out = set()
    for item in items:
        needs = [NEEDS[what] for mark in item.iter_markers("needs") for what in mark.args]
        if reasons := [reason for is_met, reason in needs if not is_met]:
            item.add_marker(pytest.mark.skip(reason=reasons[0]))
            left_out.add(item)
    if IS_FORCED and left_out:
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [each for each in items if each not in left_out]
