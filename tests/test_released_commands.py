"""A release's commands leave the same files in every later version.

Never edit or remake what is in tests/stored/release-*/. tests/releases.py says how to add one.
"""

import re
from contextlib import closing

import pytest

from tests import releases

SCRIPTS = [script for release in releases.RELEASES for script in releases.scripts_of(release)]


def differences(then, now, root):
    """How a line's result differs from the stored one, in words. Replies are not compared."""
    if then["accepted"] != now["accepted"]:
        yield f"It is now {'accepted' if now['accepted'] else 'refused'}: {now['reply']}"
    for part in ("files", "view"):
        for key in sorted(then[part].keys() | now[part].keys()):
            was, found = (each[part].get(key, "unchanged") for each in (then, now))
            if was != found:
                was, found = ("gone" if each is None else each for each in (was, found))
                yield f"{key}: the release left it {was}, and today it is {found}"
                if part == "files" and (root / key).is_file():
                    yield (root / key).read_text(encoding="utf-8", errors="replace")[:2000]


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parts[-3]}/{path.stem}")
def test_each_command_leaves_the_files_that_it_did(script, tmp_path):
    with closing(releases.results_of(script, tmp_path)) as results:
        for then, now in zip(releases.stored_results(script), results, strict=True):
            assert now["line"] == then["line"], f"{script.name} has been edited."
            if found := list(differences(then, now, tmp_path / "game")):
                place = f"{script.name}:{then['number']}: {then['line']}"
                pytest.fail("\n".join([place, *found]), pytrace=False)


def regex_of(verb, pattern):
    """A regular expression for the lines that fit a pattern, as in `THING [to|through] EXIT`."""

    def part(found):
        return " .+" if found[1].isupper() else f" (?:{re.escape(found[1])})".replace(r"\|", "|")

    parts = re.sub(r" ?([^\s\[\]]+)", part, pattern.replace(" [", "["))
    return re.compile(verb + parts.replace("[", "(?:").replace("]", ")?"), re.DOTALL)


@pytest.mark.parametrize("release", releases.RELEASES, ids=lambda path: path.name)
def test_the_scripts_up_to_a_release_use_each_of_its_patterns_and_verbs(release):
    so_far = [script for script in SCRIPTS if script.parent.parent <= release]
    results = [each for script in so_far for each in releases.stored_results(script)]
    accepted = {each["line"] for each in results if each["accepted"]}
    offered = re.findall(r"(?m)^> (\S+) ?(.*)", (release / "offered.txt").read_text())
    unused = [
        f"{verb} {pattern}"
        for verbs, pattern in offered
        for verb in verbs.split("|")
        if not any(map(regex_of(verb, pattern).fullmatch, accepted))
    ]
    assert offered and unused == []
