"""A mount lists the files that git itself lists."""

import os
import random
import subprocess

import pytest

from moollm_nb.world.mounts.mount import Mount
from tests.platforms import skip_without
from tests.worlds import write_files

FOLDERS = ["", "foo/", "foo/bar/", "foo/bar/foo/", "b.py/", "b.py/foo/", "x y/"]
NAMES = ["a.py", "B.txt", "baz", "é", "1 ", "#c", "!d", "[e]"]
PARTS = [
    *("*", "*", "**", "**", "***", "foo", "foo", "bar", "baz", "*.py", "b*", "f*", "**o", "x y"),
    *("?", "??", "???", "é", "[ab].*", "[!a]*", "[^b]*", "[a-f]*", "[[:upper:]]*", "[[:digit:]]*"),
    *("1\\ ", "1 ", "\\#c", "#c", "\\!d", "!d", "\\[e]", "a\\", "[z-a]*", "", ".", " baz"),
]


def git(root, *words):
    own = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "HOME": str(root)}
    command = ["git", "-C", str(root), *words]
    env = own | {"PATH": os.environ["PATH"]}
    return subprocess.run(command, check=True, capture_output=True, env=env).stdout.decode()


@pytest.fixture
def repo(tmp_path):
    skip_without("git")
    write_files(tmp_path, {folder + name: "" for folder in FOLDERS for name in NAMES})
    git(tmp_path, "init")
    return tmp_path


def by_git(folder):
    return set(git(folder, "ls-files", "-z", "--others", "--exclude-standard").split("\0")) - {""}


def by_mount(folder):
    mount = Mount("code", folder)
    return {path for path, kind in mount.walk(".") if kind == "file" or mount.is_link(path)}


@pytest.mark.parametrize(
    "patterns",
    ["*\n!*/\n!*.py", "foo/**/", "foo/**\n!foo/bar/", "/*\n!/foo", "\ufeffbaz\r\n*.py  \r\n"],
)
def test_a_mount_lists_what_git_lists(repo, patterns):
    everything = by_git(repo)
    (repo / ".gitignore").write_bytes(patterns.encode())
    assert by_mount(repo) == by_git(repo)
    assert set() < by_git(repo) & everything < everything
    mount = Mount("code", repo)
    assert {path for path in everything if mount.kind(path)} == by_git(repo) & everything
    assert by_mount(repo / "foo") == by_git(repo / "foo")


@pytest.mark.needs("symlinks")
def test_a_link_to_a_folder_is_no_folder(repo):
    (repo / "link").symlink_to("foo")
    (repo / ".gitignore").write_text("link/\n")
    assert by_mount(repo) == by_git(repo)


def test_a_repository_inside_another_has_its_own_rules(repo):
    git(repo / "foo", "init")
    (repo / ".gitignore").write_text("*.py\n")
    inner = {path.removeprefix("foo/") for path in by_mount(repo) if path.startswith("foo/")}
    assert inner == by_git(repo / "foo")


def generated_pattern(dice):
    # Git's own versions differ over `f**/x`, so `f**` only comes last, as does an open bracket.
    parts = dice.choices(PARTS, k=dice.choice([0, 0, 0, 1, 1, 2]))
    glob = "/".join([*parts, dice.choice([*PARTS, "f**", "["])])
    return dice.choice(["", "", "!", "!", "/", "!/"]) + glob + dice.choice(["", "", "/", " "])


def test_generated_patterns_hide_what_they_hide_from_git(repo):
    dice = random.Random(0)
    for _ in range(200):
        files = {
            file: "\n".join(generated_pattern(dice) for _ in range(dice.randrange(5))).encode()
            for file in (".gitignore", "foo/.gitignore", ".git/info/exclude")
        }
        assert by_mount(write_files(repo, files)) == by_git(repo), files
