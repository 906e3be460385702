"""What a room takes from the CONTAINER.yml files around it."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet

Layer = tuple[str, Mapping[str, Any]]  # A file, and the fields that come from it.


def container_file(files: Files, folder: str) -> str | None:
    for name in ("CONTAINER.yml", "CONTAINER.yaml"):
        if files.kind(file := paths.child(folder, name)) == "file":
            return file
    return None


def inherited_layers(containers: list[Sheet]) -> list[Layer]:
    """Every container's `inherits` and `ambient`, and only then their `defaults.room`."""
    inherits = [(each.file, _handed_down(each.fields)) for each in containers]
    defaults = [(each.file, values.dig(each.fields, "defaults", "room")) for each in containers]
    return [(file, values.mapping(fields)) for file, fields in inherits + defaults if fields]


def flatten(layers: list[Layer]) -> Mapping[str, Any]:
    flat: Mapping[str, Any] = reduce(values.merged, (fields for _, fields in layers))
    return flat


def _handed_down(container: Mapping[str, Any]) -> Any:
    own = {key: container[key] for key in ("ambient", "rules") if key in container}
    return values.merged(values.mapping(container.get("inherits")), own)
