"""What a close look adds: a few pictures, and the names of those that are not shown."""

from collections.abc import Hashable

from moollm_nb.commands.hooks import close_look
from moollm_nb.extend import Item, Listing, Reply, Text, Turn
from moollm_nb.features.pictures import finding, scaling
from moollm_nb.features.pictures.blocks import Gallery, Picture, Thumbnail, side_among
from moollm_nb.rules import light
from moollm_nb.rules.hooks import thumbnail_of
from moollm_nb.storage import paths
from moollm_nb.storage.errors import StorageError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

MOST_PICTURES = 6
MOST_NAMED = 20
MOST_BYTES = 96_000  # For all the pictures of a reply, before base64.
ICON_SIDE, ICON_BYTES = 64, 4_000
_MOST_KEPT = 1000

_kept: dict[Hashable, Thumbnail | str] = {}  # The console looks again after every command.


@close_look
def show_pictures(turn: Turn, subject: Thing | Room) -> Reply | None:
    if paths.is_mounted(subject.path) or not light.can_see(turn):
        return None
    if not (found := finding.pictures_of(turn, subject)):
        return None
    first, rest = found[:MOST_PICTURES], [each.file for each in found[MOST_PICTURES:]]
    shown, notes = [], []
    share = side_among(len(first)), MOST_BYTES // len(first)
    for each in first:
        made = each.problem or _thumbnail(turn, each.file, *share)
        if isinstance(made, str):
            which = f"A picture of {subject.name}" if turn.game else f"The picture {each.file}"
            notes.append(Text(f"{which} is not shown{'' if turn.game else f': {made}'}.", "aside"))
        elif turn.game:  # A file's name may give something away.
            shown.append(Picture("", each.caption or subject.name, made))
        else:
            shown.append(Picture(each.file, each.caption or paths.name(each.file), made))
    return Reply(Gallery(tuple(shown)) if shown else "", *notes, _named(turn, rest) if rest else "")


@thumbnail_of
def picture_for_icon(turn: Turn, thing: Thing) -> str | None:
    """Return the first picture of the thing itself, very small."""
    if paths.is_mounted(thing.path):
        return None
    file = next((each.file for each in finding.portraits_of(turn, thing) if not each.problem), "")
    made = file and _thumbnail(turn, file, ICON_SIDE, ICON_BYTES)
    return None if isinstance(made, str) else made.address


def _thumbnail(turn: Turn, file: str, side: int, most_bytes: int) -> Thumbnail | str:
    """Scale a picture, unless that was done already and the file has not changed."""
    key = (turn.files.root, file, turn.files.stamp(file), side, most_bytes)
    if (made := _kept.get(key)) is None:
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        made = _kept[key] = _scaled(turn, file, side, most_bytes)
    return made


def _scaled(turn: Turn, file: str, side: int, most_bytes: int) -> Thumbnail | str:
    """Make a picture's share of a reply, or say why there can be none."""
    try:
        raw = turn.files.read(file) or b""
        if file.lower().endswith(".svg"):
            return scaling.drawing(raw, most_bytes)
        return scaling.thumbnail(raw, side, most_bytes)
    except (scaling.CannotShow, StorageError) as why:
        return str(why).removesuffix(".")


def _named(turn: Turn, files: list[str]) -> Listing:
    if turn.game:
        return Listing("More pictures", (Item(f"{len(files):,}"),))
    items = [Item(paths.relative(each, turn.here.path)) for each in files[:MOST_NAMED]]
    more = [Item(f"and {len(files) - MOST_NAMED:,} more")] if len(files) > MOST_NAMED else []
    return Listing("More pictures", (*items, *more))
