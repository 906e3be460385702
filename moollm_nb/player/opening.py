"""Open a world and get its Player: in a fresh copy, in place, or the one that the magics drive."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from moollm_nb.commands.describe.rooms import warnings
from moollm_nb.commands.reply import Reply, Text
from moollm_nb.commands.session import Session
from moollm_nb.features import installed
from moollm_nb.player.player import Player, Result, session_of
from moollm_nb.storage.errors import StorageError
from moollm_nb.world import opening
from moollm_nb.world.copies import claims, copying, keeping
from moollm_nb.world.errors import CommandError, refusing_on
from moollm_nb.world.world import World


def play(
    source: str | Path,
    into: str | Path | None = None,
    seed: int = 0,
    player: str | None = None,
    game: bool = False,
) -> Player:
    """Play a fresh private copy of a folder, or of a bundled world. The source is only read."""
    return play_instead_of(None, source, into, seed, player, game)


def play_instead_of(
    earlier: Player | None,
    source: str | Path,
    into: str | Path | None,
    seed: int,
    player: str | None,
    game: bool = False,
) -> Player:
    """Play a fresh copy, which may replace the earlier Player's, or one of ours named by `into`."""
    folder = opening.world_folder(source, bundled=True)
    wanted = Path(into).expanduser() if into else copying.default_place(folder)
    replaceable = claims.own_claims(wanted.resolve()) if into else []
    if earlier and (held := session_of(earlier).claim):
        replaceable.append(held)
    with refusing_on(StorageError), ExitStack() as on_failure:
        claim, kept = copying.make_copy(folder, wanted, replaceable, _building_verbs())
        on_failure.callback(claim.release)
        session = Session.open(
            World.on_disk(claim.copy, durable=False), installed.rulebook(), player, seed, game
        )
        session.hold(claim)
        on_failure.pop_all()
    if copying.serves_a_visitor():
        return Player(session, f"Playing a fresh copy of {session.world.name}.")
    place = wanted if claim.copy == wanted.resolve() else wanted.with_name(claim.copy.name)
    opened = f"Playing a fresh copy of {session.world.name}, in {_shown(place)}."
    if place != wanted:
        opened += f" Another kernel or Player was using {wanted.name}."
    return Player(session, opened + (_where_kept(kept, place) if kept else ""))


def _building_verbs() -> set[str]:
    building = (each for each in installed.rulebook().vocabulary.commands if each.builds)
    return {verb for each in building for verb in each.verbs}


def _where_kept(kept: keeping.Kept, place: Path) -> str:
    folder = place.with_name(kept.name)
    if kept.was_edited:
        why, limit = "edits of yours", ""
    else:
        why = "building or drawing done in a view"
        limit = f" The latest {keeping.MOST_BUILT} such copies are kept."
    return (
        f" The earlier copy had {why}, so it is kept as {_shown(folder)}.{limit}"
        f" To go back to it: %world open {folder.as_posix()}"
    )


def open_world(
    path: str | Path, player: str | None = None, seed: int = 0, game: bool = False
) -> Player:
    """Open a world in place. Others see your changes at once, and you see theirs."""
    folder = opening.world_folder(path)
    with refusing_on(StorageError):
        claim = claims.claim_if_a_copy(folder)
        session = Session.open(World.on_disk(folder), installed.rulebook(), player, seed, game)
    if claim:
        session.hold(claim)
    opened = f"Opened {session.world.name} in place: commands change its files."
    if player and not session.read(lambda turn: turn.files.kind(turn.actor_file)):
        opened += " Others will see you once you speak, move or change something."
    return Player(session, opened)


def new_world(path: str | Path, player: str | None = None, seed: int = 0) -> Player:
    """Start a world of one empty room in a new or empty folder, and open it in place."""
    copying.make_blank(opening.BUNDLED / "blank", Path(path).expanduser())
    return open_world(path, player, seed)


def fork_of(world: object) -> Player:
    """Return a Player in memory, from a Player or from what `play` takes. No copy stays on disk."""
    if isinstance(world, Player):
        return world.fork()
    if not isinstance(world, str | Path):
        raise CommandError(
            f"world must be a folder, a bundled world or a Player, not a {type(world).__name__}."
        )
    name = opening.world_folder(world, bundled=True).name
    with tempfile.TemporaryDirectory() as scratch, play(world, into=Path(scratch, name)) as me:
        return me.fork()


_current: Player | None = None


def current() -> Player:
    """The Player that the magics drive. With no world open, it plays the bundled tour."""
    return current_or_none() or make_current(play("tour"))


def current_or_none() -> Player | None:
    return _current if _current and not session_of(_current).closed else None


def make_current(player: Player) -> Player:
    global _current
    earlier, _current = _current, player
    if earlier and earlier is not player:
        earlier.close()
    return player


def opening_of(player: Player) -> Result:
    """Which world was opened, and the first room."""
    look = session_of(player).glance("look")
    sheets = session_of(player).read(lambda turn: (turn.atlas.adventure, turn.actor.sheet))
    faults = (fault for each in sheets if each.document.broken for fault in warnings(each))
    news = session_of(player).take_notices()
    return Result(Reply(Text(player._opened, "aside"), *news, *faults, *look.blocks, value=player))


def _shown(path: Path) -> str:
    """Write a path for output, which must be the same on every machine: never absolute."""
    whole, here = path.absolute(), Path.cwd()
    return (
        whole.relative_to(here) if whole.is_relative_to(here) else Path("…", path.name)
    ).as_posix()
