"""The features that a session starts with: our own, and those that installed packages add."""

from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points

from moollm_nb.commands import core
from moollm_nb.commands.feature import Feature, Rulebook
from moollm_nb.features import (
    agents,
    belongings,
    conversation,
    dialogue,
    floor,
    games,
    logistics,
    map,
    pictures,
    pipelines,
    simulation,
    turtle,
)

GROUP = "moollm_nb.features"
_PACKAGES = (
    agents,
    belongings,
    floor,
    turtle,
    map,
    logistics,
    pipelines,
    simulation,
    conversation,
    dialogue,
    games,
    pictures,
)
BUILT_IN = tuple(each.feature for each in _PACKAGES)


def rulebook() -> Rulebook:
    """Return the core with every feature. One that cannot be loaded is left out, and named."""
    return _with_packages(_built_in(BUILT_IN))


@cache
def _built_in(features: tuple[Feature, ...]) -> Rulebook:
    parts = (part for feature in (core.feature, *features) for part in feature.parts)
    return Rulebook().with_feature(Feature(*parts))


@cache
def _with_packages(rulebook: Rulebook) -> Rulebook:
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        try:
            found = entry.load()
            rulebook = rulebook.with_feature(
                found if isinstance(found, Feature) else Feature(found)
            )
        except (Exception, SystemExit) as error:  # One broken package must not shut every world.
            problem = f"The feature {entry.name} was left out. {type(error).__name__}: {error}"
            rulebook = replace(rulebook, problems=(*rulebook.problems, problem))
    return rulebook
