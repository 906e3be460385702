"""What things advertise that they can do, from every way that worlds write it."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from moollm_nb.storage.cached_property import cached
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.answers import Answer, answer_in
from moollm_nb.world.dialects.sheets import Sheet

USUAL_SCORE = 50.0
USUAL_BONUS = 20.0
_SECTIONS = ("advertisements", "actions", "commands")
_METHODS = ("methods", "activities")
SECTIONS = (*_SECTIONS, *_METHODS)
_PLACEHOLDER = re.compile(r"[\[<]([^\[\]<>]+)[\]>]")  # As in `PLAY [game]`.


@dataclass(frozen=True)
class Action:
    """One advertised verb."""

    verb: str
    fields: Mapping[str, Any]
    function: Callable[..., None] | None = None  # Given the turn and the thing. Never from a file.
    is_method: bool = False  # It is only under `methods` or `activities`, and overrides no command.

    @cached
    def description(self) -> str:
        return values.prose(values.first(self.fields, "description", "tagline"))

    @cached
    def response(self) -> str:
        """What the author wrote to be shown when it is done."""
        return values.prose(values.first(self.fields, "response", "result", "message"))

    @cached
    def effect(self) -> str:
        """Prose about what ought to happen. Nothing carries it out."""
        return values.prose(self.fields.get("effect"))

    @cached
    def aliases(self) -> tuple[str, ...]:
        return tuple(values.fold(alias) for alias in values.words(self.fields.get("aliases")))

    @cached
    def parameters(self) -> tuple[str, ...]:
        """The names of what it takes from the rest of the line, as a condition spells them."""
        names: list[object] = []
        for entry in values.several(self.fields.get("parameters")):
            fields = values.mapping(entry)
            is_spelt_out = "name" in fields and isinstance(self.fields["parameters"], list)
            is_spelt_out = is_spelt_out and " " not in values.text(fields["name"])
            names += [fields["name"]] if is_spelt_out else list(fields) or [entry]
        found = (values.slug(values.text(name)).replace("-", "_") for name in names)
        return tuple(name for name in found if name not in ("", "none", "false", "no"))

    @cached
    def hidden(self) -> bool:
        return values.yes(self.fields.get("hidden"))

    @cached
    def base_score(self) -> float:
        return score_of(self.fields.get("score"))

    @cached
    def bonus(self) -> float:
        return score_of(self.fields.get("score_bonus"), USUAL_BONUS)

    @cached
    def gates(self) -> tuple[str, ...]:
        keys = ("guard", "condition", "requires")
        return tuple(gate for key in keys for gate in values.words(self.fields.get(key)))

    @cached
    def bonus_conditions(self) -> tuple[str, ...]:
        return values.words(self.fields.get("score_if"))

    @cached
    def satisfies(self) -> dict[str, float | None]:
        """The needs that it fills, each with its amount if it gives one."""
        written = self.fields.get("satisfies")
        amounts = values.mapping(written) or dict.fromkeys(values.words(written))
        return {need: values.number(amount) for need, amount in amounts.items()}

    @cached
    def steps(self) -> Any:
        """Its `do:` list, as written."""
        return self.fields.get("do")

    @cached
    def has_consequences(self) -> bool:
        """Whether it does more than show words."""
        return bool(self.steps or self.satisfies or self.function)

    @cached
    def fixed_terms(self) -> Hashable:
        """All that its score depends on besides needs, or None if the world has a say in it."""
        if self.gates or self.bonus_conditions or self.has_formulas:
            return None
        return self.verb, self.base_score, tuple(self.satisfies.items())

    @cached
    def has_formulas(self) -> bool:
        """Whether a score or an amount is in braces."""
        return self.with_values(lambda _: None).fields != self.fields

    def with_values(self, value_of: Callable[[Any], Any]) -> "Action":
        """Return this action with the value of each score and amount that is in braces."""

        def worked_out(written: Any) -> Any:
            return value_of(written) if values.is_formula(written) else written

        fields = dict(self.fields)
        for key in fields.keys() & {"score", "score_bonus"}:
            fields[key] = worked_out(fields[key])
        for key in ("score", "satisfies"):
            if inner := values.mapping(fields.get(key)):
                fields[key] = {name: worked_out(each) for name, each in inner.items()}
        return replace(self, fields=fields)

    def laid_over(self, written: "Action | None") -> "Action":
        """Return this action, with whatever it leaves unsaid taken from another."""
        return replace(self, fields={**written.fields, **self.fields}) if written else self


@dataclass(frozen=True)
class Retort:
    """A reply to something said."""

    trigger: str
    response: str
    score: float
    answer: Answer | None = None  # If it has an `if` or a `do`.


def score_of(written: Any, usual: float = USUAL_SCORE) -> float:
    """A score out of 100. One written with a point, up to 1.0, is a fraction."""
    written = written.get("base") if isinstance(written, dict) else written
    score = values.number(written)
    if score is None:
        return usual
    return round(score * 100, 6) if 0 < abs(score) <= 1 and "." in values.text(written) else score


@lru_cache(maxsize=4096)
def actions_of(sheet: Sheet) -> tuple[Action, ...]:
    """A verb that is in two sections is one action, with the fields of both."""
    own = _by_verb(sheet, _SECTIONS)
    methods = {verb: each for verb, each in _by_verb(sheet, _METHODS).items() if verb not in own}
    return tuple(
        Action(verb, fields, is_method=verb in methods) for verb, fields in (own | methods).items()
    )


def _by_verb(sheet: Sheet, sections: tuple[str, ...]) -> dict[str, Any]:
    by_verb: dict[str, Any] = {}
    for verbs, fields in _entries(sheet, sections):
        if placeholders := _PLACEHOLDER.findall(verbs):
            fields = {"parameters": placeholders, **fields}
        for verb in filter(None, map(_verb, verbs.split(","))):
            by_verb[verb] = values.merged(by_verb.get(verb), dict(fields))
    return by_verb


def triggers_of(sheet: Sheet) -> list[Retort]:
    sections = (values.several(sheet.fields.get(key)) for key in (*_SECTIONS, "responses"))
    entries = (values.mapping(entry) for section in sections for entry in section)
    return [
        Retort(trigger, response, score_of(entry.get("score")), answer)
        for entry in entries
        for answer in [answer_in(entry) if "if" in entry or "do" in entry else None]
        if (response := values.prose(entry.get("response"))) or entry.get("do")
        for trigger in values.words(entry.get("trigger"))
    ]


def retorts_of(sheet: Sheet) -> list[Retort]:
    """Return the triggers that are only words, and so can be said with no world to act on."""
    return [each for each in triggers_of(sheet) if not each.answer]


def best_retort(retorts: Iterable[Retort], text: str) -> Retort | None:
    """The best of those whose trigger is in the text, as whole words in any case."""
    said = _words(text)
    fitting = (each for each in retorts if (cue := _words(each.trigger)).strip() and cue in said)
    return max(fitting, key=lambda each: (each.score, len(each.trigger)), default=None)


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold())) + " "


def _entries(sheet: Sheet, sections: tuple[str, ...]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for section in sections:
        for entry in values.several(sheet.fields.get(section)):
            fields = values.mapping(entry)
            listed = isinstance(sheet.fields[section], list)
            verb = values.line(values.first(fields, "action", "verb", "command", "name"))
            if listed and verb:
                yield verb, fields
            elif listed and isinstance(entry, str) and len(entry.split()) <= 3:
                yield entry, {}
            elif not (listed and "trigger" in fields):
                for key, about in fields.items():
                    yield key, about if isinstance(about, dict) else {"description": about}


def _verb(written: str) -> str:
    """`TURN ON` is turn-on; `PLAY [game]` is play."""
    for opener in "[<(":
        written = written.partition(opener)[0]
    return values.slug(written)
