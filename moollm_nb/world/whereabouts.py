"""Where a `location` puts a character, or a thing that has a home."""

from __future__ import annotations

from typing import TYPE_CHECKING

from moollm_nb.storage import paths
from moollm_nb.world import folders
from moollm_nb.world.dialects import values
from moollm_nb.world.things import Character, Thing

if TYPE_CHECKING:
    from moollm_nb.world.atlas import Atlas
    from moollm_nb.world.rooms import Room


def room_named_by(atlas: Atlas, location: str) -> Room | None:
    """The room that a location names exactly. It is relative to the root, unlike an exit."""
    path = atlas.follow(paths.ROOT, location) if location else None
    return atlas.room_at(path) if path else None


def place_of(atlas: Atlas, thing: Thing) -> str | None:
    """The folder that something is in, as far as play goes."""
    if isinstance(thing, Character):
        room = room_of(atlas, thing)
        return room.path if room else None
    if not thing.has_home:
        return paths.parent(thing.path)
    path = atlas.follow(paths.ROOT, thing.location) if thing.location else None
    if path and (atlas.files.kind(path) == "folder" or folders.is_system(paths.name(path))):
        return path
    room = _room_near(atlas, thing.location)
    return room.path if room else paths.parent(thing.path)


def room_of(atlas: Atlas, character: Character) -> Room | None:
    """By its location, else its home, else where its file is kept."""
    kept_in = paths.parent(character.path)
    return (
        _room_near(atlas, character.location)
        or home_of(atlas, character)
        or atlas.room(kept_in)
        or atlas.room_around(kept_in)
    )


def home_of(atlas: Atlas, thing: Thing) -> Room | None:
    return _room_near(atlas, values.text(thing.fields.get("home")))


def _room_near(atlas: Atlas, location: str) -> Room | None:
    """Forgive a location that names a corner of a room, or starts from outside the world."""
    if room := room_named_by(atlas, location):
        return room
    parts = location.partition("#")[0].strip("/").split("/")
    for start in range(len(parts) - 1 or 1):
        path = paths.resolve(paths.ROOT, "/".join(parts[start:]))
        room = (atlas.room(path) or atlas.room_around(path)) if path else None
        if room and room.path != paths.ROOT:
            return room
    return None
