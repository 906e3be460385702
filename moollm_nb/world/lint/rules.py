"""Rules that can never run: unknown steps and hooks, and names and keys that are nowhere."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, islice
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world import conditions
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import steps, values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.errors import did_you_mean, nearest, offer
from moollm_nb.world.lint import fields, schema
from moollm_nb.world.lint.conditions import faults_in, unknown
from moollm_nb.world.lint.fields import MOST_SLIPS, Slip
from moollm_nb.world.lint.finding import Finding
from moollm_nb.world.lint.names import RuleWords, WorldNames, entries_in
from moollm_nb.world.lint.schema import ANY_NAME, HOOKS, Schema
from moollm_nb.world.things import Character, read_thing

_BRACKETED = re.compile(r"[\[<(]([\w -]+)")  # An action's argument, as in `PLAY [game]`.
_GATES = ("guard", "condition", "requires", "score_if")
# Sections that hold rules, but are too often prose for the schema to check their fields.
_LOOSELY_WRITTEN = {
    "methods": schema.ACTIONS,
    "activities": schema.ACTIONS,
    "instance": schema.SHEET,
}


def dead_rules(atlas: Atlas, words: RuleWords) -> Iterator[Finding]:
    sheets = list(fields.sheets_in_play(atlas))
    world = WorldNames(atlas, sheets)
    for sheet in sheets:
        added = (slip for check in words.checks for slip in check(sheet, world, words))
        theirs = list(islice(added, MOST_SLIPS))
        explained = {keys for keys, _, _ in theirs}  # A feature knows its own words best.
        slips = _FileCheck(sheet, world, words).slips_in((), sheet.fields, schema.SHEET)
        ours = (each for each in slips if each[0] not in explained)
        for keys, cause, mend in islice(chain(theirs, ours), MOST_SLIPS):
            message = f"{cause[:1].upper()}{cause[1:].rstrip('.')}."
            yield Finding("DEAD_RULE", "WARNING", sheet.file, sheet.line_of(*keys), message, mend)


@dataclass(frozen=True)
class _FileCheck:
    """A walk through one file beside the schema, which says what each map in it is."""

    sheet: Sheet
    world: WorldNames
    words: RuleWords

    def slips_in(self, keys: Keys, value: Any, kind: Schema) -> Iterator[Slip]:
        if isinstance(value, list):
            for index, item in enumerate(value):
                inner = fields.schema_for_item(values.mapping(item), kind)
                yield from self.slips_in((*keys, index), item, inner)
        elif isinstance(value, dict):
            yield from self._in_map(keys, value, kind)

    def _in_map(self, keys: Keys, written: Mapping[str, Any], kind: Schema) -> Iterator[Slip]:
        if "lock" in kind:
            yield from self._in_lock(keys, written)
        if kind is schema.ANSWER or kind is schema.HOOK:
            yield from self._stray_keys(keys, written, kind)
        for key, value in written.items():
            at, inner = (*keys, key), kind.get(key) or kind.get(ANY_NAME)
            inner = _LOOSELY_WRITTEN.get(key, inner) if kind is schema.SHEET else inner
            if key == "do" and key in kind:
                yield from self._in_steps(at, value)
            elif key in ("if", "when") and key in kind and "throw_to" not in kind:
                yield from self._in_conditions(at, value, is_prose_dead=key == "if")
            elif key in _GATES and "do" in kind and self._has_steps:
                yield from self._in_conditions(at, value, is_prose_dead=False)
            elif isinstance(inner, dict):
                yield from self._misplaced_hook(at, written)
                yield from self._in_accepts(at, value) if key == "accepts" else ()
                is_prose = key == "accepts" and isinstance(value, list) and not self._has_steps
                yield from () if is_prose else self.slips_in(at, value, inner)
            else:
                yield from self._unread(at, value, kind)

    def _in_steps(self, keys: Keys, written: Any) -> Iterator[Slip]:
        waiting: list[Keys] = []
        for at, step in steps.steps_in(written, keys):
            word = steps.branching_word(step)
            waiting += [at] if word == "after" else []
            if fault := steps.fault_in(step, self.words.steps) or _fault_in_value(step, word):
                cause, _, mend = fault.partition(". ")
                yield at, cause, mend or "Until then, the whole list is refused."
                continue
            if word == "if":
                yield from self._in_conditions((*at, "if"), step["if"], is_prose_dead=True)
            is_timed = "on_tick" in keys or any(at[: len(each)] == each for each in waiting)
            if is_timed and step.keys() & steps.ACTING and not self._is_a_character(at):
                act = "run a command" if "run" in step else "move"
                yield at, f"on a tick, only a character can {act}", "Use another step."
            if paths.is_yaml(file := values.text(step.get("spawn"))):
                path = paths.resolve(paths.parent(self.sheet.file), file)
                has_moved = self.world.moved & {paths.name(file), paths.name(self.sheet.file)}
                if not (has_moved or (path and self.world.atlas.kind(path))):
                    yield at, f"there is no {file} to spawn", "Give its path from this file."

    def _in_conditions(self, keys: Keys, written: Any, is_prose_dead: bool) -> Iterator[Slip]:
        for condition in values.words(written):
            about = f'in the condition "{condition[:80]}"'
            if tree := conditions.parse(condition):
                for cause, mend in faults_in(tree, self._own_names, self.world, self.words):
                    yield keys, f"{about}, {cause}", mend
            elif is_prose_dead:
                mend = "Write one such as has(lamp) and oil == 0."
                yield keys, f'"{condition[:80]}" is not a condition, so it is never true', mend

    def _in_lock(self, keys: Keys, written: Mapping[str, Any]) -> Iterator[Slip]:
        is_locked = values.yes(written.get("locked") or values.dig(written, "state", "locked"))
        for at in (("lock", "key"), ("unlock_with",)) if is_locked else ():
            if name := values.line(values.dig(written, *at)):
                for cause, mend in unknown(name, self.world.things, "thing"):
                    yield (*keys, *at), f"this can never be unlocked, as {cause}", mend

    def _in_accepts(self, keys: Keys, written: Any) -> Iterator[Slip]:
        for key in values.mapping(written).keys() - {"default"}:
            known, kind = (
                (self.world.tags, "tag") if key[:1] == "@" else (self.world.things, "thing")
            )
            for cause, mend in unknown(key.removeprefix("@"), known, kind):
                yield (*keys, key), f"this can never be given, as {cause}", mend

    def _stray_keys(self, keys: Keys, written: Mapping[str, Any], kind: Schema) -> Iterator[Slip]:
        """Find steps that are not under `do`, and keys that an answer does not have."""
        is_a_rule = not written.keys().isdisjoint(kind)
        for key in (each for each in written if each not in kind):
            if key in self.words.steps or (key in steps.FORMS and "then" in written):
                yield (*keys, key), f'the step "{key}" is not in a do: list', "Put it under do."
            elif kind is schema.ANSWER and (is_a_rule or nearest(key, kind)):
                mend = did_you_mean(key, kind) + offer("Keys", kind)
                yield (*keys, key), f'an answer has no key "{key[:40]}"', mend.strip()

    def _misplaced_hook(self, keys: Keys, written: Mapping[str, Any]) -> Iterator[Slip]:
        hook = keys[0]
        is_a_rooms = len(keys) == 1 and hook in HOOKS and hook != "on_tick"
        if is_a_rooms and self._holds_steps(written[str(hook)]) and not self._is_a_place:
            yield keys, f"only a room has the hook {hook}", "A thing has on_tick, and actions."

    def _unread(self, keys: Keys, value: Any, kind: Schema) -> Iterator[Slip]:
        """Find steps under a key that play does not read, and text under a misspelt hook."""
        key = str(keys[-1])
        is_hook = kind is schema.SHEET and key.startswith("on_")
        is_idle = self._holds_steps({key: value}) and not self._may_be_copied(key, value)
        if is_idle or (is_hook and _is_nearly_a_hook(key)):
            mend = did_you_mean(key, HOOKS if is_hook else kind) + offer("Hooks", HOOKS)
            cause = "there is no hook" if is_hook else "play runs no steps under"
            yield keys, f'{cause} "{key[:40]}"', mend.strip()

    def _may_be_copied(self, key: str, value: Any) -> bool:
        """Say whether a section describes things that come into play later: wares or prototypes."""
        keys = {values.fold(each) for each, _ in entries_in({key: value})}
        return not keys.isdisjoint({"price", "cost", *self.world.prototype_keys})

    def _holds_steps(self, value: Any) -> bool:
        """Say whether there is a `do:` list in a value that is more than a list of advice."""
        found = (step.keys() - {"run"} for step in steps.steps_anywhere(value))
        return isinstance(value, dict) and any(each & self.words.steps for each in found)

    @cached
    def _has_steps(self) -> bool:
        """Whether the file has any `do:` list. If not, its guards may be notes for a model."""
        return self._holds_steps(self.sheet.document.data)

    @cached
    def _own_names(self) -> set[str]:
        thing = read_thing(self.world.atlas.files, self.sheet.file)
        entries = list(entries_in(dict(thing.fields)))
        declared = (e for key, each in entries if key == "parameters" for e in values.several(each))
        arguments = [values.text(values.dig(each, "name") or each) for each in declared]
        arguments += [name for key, _ in entries for name in _BRACKETED.findall(key)]
        return set(map(values.fold, ["argument", *arguments, *(key for key, _ in entries)]))

    def _is_a_character(self, keys: Keys) -> bool:
        """Say whether a rule is a character's: in its file, its prototype or its `npcs` entry."""
        if keys[0] == "npcs" and len(keys) > 1:
            return values.yes(values.dig(self.sheet.fields, *keys[:2], "autonomous"))
        is_somebody = isinstance(read_thing(self.world.atlas.files, self.sheet.file), Character)
        return is_somebody or self.sheet.file in self.world.prototypes_of_characters

    @cached
    def _is_a_place(self) -> bool:
        is_declared = paths.stem(self.sheet.file).upper() in ("ROOM", "CONTAINER")
        return is_declared or read_thing(self.world.atlas.files, self.sheet.file).is_room


def _fault_in_value(step: Mapping[str, Any], word: str) -> str:
    """Say what is wrong with the value of a step. One in braces is not known until it runs."""
    is_fixed = word in ("chance", "after") and "{" not in str(step[word])
    if is_fixed and steps.amount_for(word, step[word]) is None:
        return f"write it as {steps.FORMS[word]}."
    for each in ("set", "add"):
        if each in step and not isinstance(step[each], dict):
            return f"write it as {each}: {{field: value}}."
    for each, form in schema.STEP.items():
        is_closed = each not in steps.BRANCHES and isinstance(form, dict)
        for key in values.mapping(step.get(each)) if is_closed else ():
            if isinstance(form, dict) and key not in form:
                return f'the step {each} has no key "{key[:40]}".{offer("Keys", form)}'
    return ""


def _is_nearly_a_hook(key: str) -> bool:
    return bool(get_close_matches(key, HOOKS, cutoff=0.85))
