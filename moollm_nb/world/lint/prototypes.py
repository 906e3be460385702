"""Faults in how instances point at their prototypes."""

from collections.abc import Iterator

from moollm_nb.storage import paths
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import inline, prototypes
from moollm_nb.world.dialects.sheets import read_sheet
from moollm_nb.world.lint.finding import Finding

_MEND = "Give the path of a YAML file inside the world, from this file's folder or from the root."


def broken_prototypes(atlas: Atlas) -> Iterator[Finding]:
    """Find each instance whose prototype is missing or circular, so that it inherits nothing."""
    for file in atlas.index.yaml_files():
        whole = read_sheet(atlas.files, file)
        is_room = paths.stem(file).upper() == "ROOM"
        things = inline.described_in(whole) + inline.embedded_characters(whole) if is_room else []
        things += [each.thing for each in inline.contents_of(whole)]
        for sheet in (whole, *(each.sheet for each in things)):
            try:
                prototypes.inherited(atlas.files, sheet)
            except prototypes.BrokenPrototype as fault:
                line = sheet.line_of("prototype")
                yield Finding("BROKEN_PROTOTYPE", "WARNING", file, line, str(fault), _MEND)
