"""Stacks as they are written: a count, or a map with `count`, `instances` and `tags`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.things import Thing


@dataclass(frozen=True)
class Stack:
    item: str
    count: int
    instances: tuple[Any, ...]  # Those of the count that have a state of their own.
    about: Mapping[str, Any]
    is_a_map: bool

    @property
    def count_keys(self) -> Keys:
        return ("stacks", self.item, "count") if self.is_a_map else ("stacks", self.item)

    @property
    def tags(self) -> tuple[str, ...]:
        return values.words(self.about.get("tags"))


def stacks_in(sheet: Sheet) -> list[Stack]:
    found = []
    for item, written in values.mapping(sheet.fields.get("stacks")).items():
        fields = values.mapping(written)
        instances = tuple(values.several(fields.get("instances")))
        count = values.number(fields.get("count", 0) if isinstance(written, dict) else written)
        about = {key: value for key, value in fields.items() if key not in ("count", "instances")}
        if count is not None:
            found.append(
                Stack(
                    item,
                    max(int(count), len(instances)),
                    instances,
                    about,
                    isinstance(written, dict),
                )
            )
    return found


def as_things(sheet: Sheet) -> list[Thing]:
    """Each stack that is not empty, as one thing with a `count`."""
    return [
        _thing(
            sheet,
            each.item,
            ("stacks", each.item),
            {
                **each.about,
                "stack": each.item,
                "count": each.count,
                "instances": list(each.instances),
            },
        )
        for each in stacks_in(sheet)
        if each.count
    ]


def instances_of(stack: Thing) -> list[Thing]:
    found = []
    for index, written in enumerate(stack.fields.get("instances", ())):
        fields = {**values.mapping(written), "stack": stack.id, "instance": index}
        id = values.line(values.first(fields, "id", "name") or written) or f"{stack.id}-{index + 1}"
        sheet = Sheet(
            stack.path, stack.sheet.document, fields, (*stack.sheet.at, "instances", index)
        )
        found.append(Thing(id, stack.path, "stack", sheet))
    return found


def _thing(sheet: Sheet, id: str, keys: Keys, fields: dict[str, Any]) -> Thing:
    return Thing(
        id, sheet.file, "stack", Sheet(sheet.file, sheet.document, fields, sheet.keys_to(*keys))
    )
