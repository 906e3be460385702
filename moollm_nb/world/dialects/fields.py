"""The questions that rules ask of a thing, an exit or a room, answered from its loose fields."""

import copy
from collections.abc import Mapping
from typing import Any

from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.storage.yaml.emit import Word
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet

_PROSE = ("description", "examine")
_WRITING = ("text", "content", "inscription", "notices", "pages")


class Fields:
    """What can be asked of anything that is written in a world."""

    sheet: Sheet

    @property
    def fields(self) -> Mapping[str, Any]:
        return self.sheet.fields

    @property
    def data(self) -> dict[str, Any]:
        """A copy of every field."""
        return copy.deepcopy(dict(self.fields))

    @property
    def prose(self) -> list[str]:
        """The paragraphs that a close look shows."""
        return [text for key in _PROSE if (text := values.prose(self.fields.get(key)))]

    @property
    def details(self) -> dict[str, Any]:
        """Every field but its name and its prose."""
        return {key: each for key, each in self.fields.items() if key not in ("name", *_PROSE)}

    @property
    def description_keys(self) -> Keys:
        has_parts = isinstance(self.sheet.fields.get("description"), dict)
        return ("description", "long") if has_parts else ("description",)

    @property
    def key(self) -> str:
        """The name of the thing that unlocks it, if one is needed."""
        return values.line(values.dig(self.fields, "lock", "key") or self.fields.get("unlock_with"))

    @property
    def locked_keys(self) -> Keys:
        return ("locked",) if "locked" in self.sheet.fields else ("state", "locked")

    @property
    def stack_limit(self) -> float | None:
        return values.number(self.fields.get("stack_limit"))

    @property
    def stores_only(self) -> str:
        """The one kind of goods that a storage cell takes, if it names one."""
        return values.text(values.dig(self.fields, "grid_cell", "item_type"))


class ThingFields(Fields):
    """What can be asked of a thing."""

    @cached
    def description(self) -> str:
        return values.prose(self.fields.get("description"))

    @cached
    def aliases(self) -> tuple[str, ...]:
        return values.words(self.fields.get("aliases"))

    @property
    def tags(self) -> list[str]:
        return [tag.removeprefix("@") for tag in values.words(self.fields.get("tags"))]

    @property
    def written_icon(self) -> str:
        return values.line(values.first(self.fields, "emoji", "icon"))

    @property
    def species(self) -> str:
        return values.line(self.fields.get("species"))

    @cached
    def types(self) -> set[str]:
        return {values.fold(word) for word in values.words(self.fields.get("type"))}

    @cached
    def locked(self) -> bool:
        return values.yes(self.fields.get("locked") or values.dig(self.fields, "state", "locked"))

    @property
    def position_keys(self) -> tuple[str | int, str | int]:
        """Where in its `position` x and y are, as that may be a list or a map."""
        return (0, 1) if isinstance(self.fields.get("position"), list) else ("x", "y")

    @cached
    def location(self) -> str:
        written = self.fields.get("location")
        return values.text(written.get("current") if isinstance(written, dict) else written)

    @cached
    def location_keys(self) -> tuple[str, ...]:
        is_map = isinstance(self.fields.get("location"), dict)
        return ("location", "current") if is_map else ("location",)

    @cached
    def is_light_source(self) -> bool:
        kinds = self.types | {values.fold(tag) for tag in self.tags}
        return "light-source" in kinds or values.yes(self.fields.get("light_source"))

    @cached
    def is_lit(self) -> bool:
        switch = values.dig(self.fields, *self.switch)
        return self.is_light_source and (values.yes(switch) or values.text(switch) == "lit")

    @cached
    def switch(self) -> tuple[str, ...]:
        """The field that says whether a light is on."""
        if isinstance(self.fields.get("state"), dict):
            return ("state", "lit")
        return ("lit",) if "lit" in self.fields else ("state",)

    def switched(self, on: bool) -> bool | Word:
        """Return what to write at `switch`, in the way that it is written now."""
        is_a_word = self.switch == ("state",) and not isinstance(self.fields.get("state"), bool)
        return Word("on" if on else "off") if is_a_word else on

    @property
    def is_worn(self) -> bool:
        return "worn" in self.fields and values.yes(self.fields["worn"])

    @property
    def writing(self) -> list[str]:
        """The passages that are written on it. `contents` is one, if it is a single string."""
        found = [each for key in _WRITING for each in _passages(self.fields.get(key))]
        contents = self.fields.get("contents")
        return [*found, *_passages(contents)] if isinstance(contents, str) else found

    @property
    def is_open(self) -> bool:
        return values.yes(self.fields.get("open"))

    @property
    def is_shut(self) -> bool:
        """Whether it says that it is not open. Most containers say neither."""
        return not values.yes(self.fields.get("open"), otherwise=True)

    @cached
    def is_container(self) -> bool:
        """Whether it is meant to hold things, though nearly anything can."""
        lists_them = isinstance(self.fields.get("contents"), list | dict)
        is_a_folder = self.sheet.file.endswith("/OBJECT.yml") and len(self.sheet.at) < 2
        return lists_them or is_a_folder or "open" in self.fields or "container" in self.types

    @property
    def judges_gifts(self) -> bool:
        return bool(values.mapping(self.fields.get("accepts")))

    @property
    def written_tags(self) -> list[str]:
        """A tag for each entry of `tags`, blank ones too, so that each has its index there."""
        return [values.line(e).removeprefix("@") for e in values.several(self.fields.get("tags"))]

    @cached
    def home(self) -> str:
        return values.text(self.fields.get("home"))

    @property
    def rider(self) -> str:
        return values.text(self.fields.get("rider"))

    @property
    def return_value(self) -> Any:
        """What a played card has returned, or None while it is in play."""
        return self.fields.get("return_value")

    @property
    def marked_line(self) -> int | None:
        """The line that was asked for, as in `decoder.py:42`."""
        return self.fields.get("line")

    @cached
    def needs_keys(self) -> tuple[str, ...]:
        in_sims = "needs" not in self.fields and values.dig(self.fields, "sims", "needs")
        return ("sims", "needs") if in_sims else ("needs",)

    @cached
    def needs(self) -> dict[str, float]:
        written = values.mapping(values.dig(self.fields, *self.needs_keys))
        levels = {need: values.number(level) for need, level in written.items()}
        return {need: level for need, level in levels.items() if level is not None}

    @property
    def needs_max(self) -> float:
        return values.number(self.fields.get("needs_max")) or 0

    @cached
    def decay_rates(self) -> dict[str, Any]:
        """How fast each need drains: a number, a formula or None. One rate may stand for all."""
        written = self.fields.get("decay")
        rates = {need: values.mapping(written).get(need, written) for need in self.needs}
        return {need: e if values.is_formula(e) else values.number(e) for need, e in rates.items()}

    @property
    def on_tick(self) -> Any:
        return self.fields.get("on_tick")

    @property
    def is_autonomous(self) -> bool:
        return values.yes(self.fields.get("autonomous"))

    @cached
    def interests(self) -> set[str]:
        """The only verbs that it chooses for itself, if it lists any."""
        return set(map(values.slug, values.words(self.fields.get("interests"))))


class RoomFields(Fields):
    """What can be asked of a room. Its fields include those that it inherits."""

    @cached
    def access(self) -> Mapping[str, Any]:
        """The rules on who may see it and enter it."""
        written = values.mapping(self.fields.get("access"))
        keys = ("visibility", "requires", "who_allowed", "who_denied")
        return {key: rule for key in keys if (rule := written.get(key, self.fields.get(key)))}

    @property
    def visibility(self) -> str:
        return values.text(self.access.get("visibility")).lower() or "public"

    @property
    def hides_its_people(self) -> bool:
        return not values.yes(values.dig(self.fields, "privacy", "visible_from_parent"), True)

    @cached
    def rules(self) -> tuple[str, ...]:
        return values.words(self.fields.get("rules"))

    @cached
    def ambience(self) -> dict[str, str]:
        """Its sound, smell and temperature, where it has them."""
        written = values.mapping(self.fields.get("ambient"))
        senses = (
            (each, values.line(written.get(each))) for each in ("sound", "smell", "temperature")
        )
        return {sense: text for sense, text in senses if text}

    @property
    def context(self) -> list[str]:
        return [values.prose(line) for line in values.several(self.fields.get("context"))]

    @property
    def context_budget(self) -> float | None:
        return values.number(self.fields.get("context_budget"))

    @property
    def working_set(self) -> list[Any]:
        return values.several(self.fields.get("working_set"))

    def hook(self, name: str) -> Any:
        """Return `on_enter` or another hook, which may also be written in one of two sections."""
        own = self.fields.get(name)
        if name in ("on_enter", "on_exit"):
            return values.dig(self.fields, "narrative", name) or own
        return own or (values.dig(self.fields, "logistics", name) if name != "on_tick" else None)

    def memory_of(self, visitor: str) -> list[str]:
        """Return what it remembers of somebody, if it counts their visits."""
        entry = values.mapping(values.dig(self.sheet.fields, "relationships", visitor))
        more = values.words([entry.get("reputation"), entry.get("memory")]) if entry else ()
        return [f"visit {values.line(entry['visits'])}", *more] if "visits" in entry else []

    def visits_by(self, visitor: str) -> int | None:
        """Return somebody's visits so far, or None if it keeps no count that can be added to."""
        written = self.sheet.fields.get("relationships")
        known = values.mapping(written)
        counts = any("visits" in values.mapping(entry) for entry in known.values())
        if not (counts or values.yes(self.fields.get("remember_visitors"))):
            return None
        visits = values.dig(known, visitor, "visits") or 0
        fits = all(isinstance(each, dict | None) for each in (written, known.get(visitor)))
        return visits if fits and isinstance(visits, int) else None


def _passages(written: Any) -> list[str]:
    """Return each text of a string, a list, a map of sections or a `{title, text}` entry."""
    if isinstance(written, list):
        return [passage for each in written for passage in _passages(each)]
    if not isinstance(written, dict):
        return list(filter(None, [values.text(written)]))
    if body := values.prose(values.first(written, "text", "content")):
        return [f"{title}\n{body}" if (title := values.line(written.get("title"))) else body]
    found = []
    for key, each in written.items():
        if (passages := _passages(each)) and isinstance(each, dict | list):
            found += [f"{values.title(key)}:", *passages]
        else:
            found += [f"{values.title(key)}: {passage}" for passage in passages]
    return found
