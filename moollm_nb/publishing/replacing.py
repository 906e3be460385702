"""Putting a new site in the place of an old one, whole or not at all, and losing nobody's files."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from moollm_nb.storage.lock import SystemLock
from moollm_nb.world.errors import CommandError

MARKER = ".moollm-site.json"


class Marker(msgspec.Struct):
    """What `publish` wrote in a site: each file's checksum, and the folders."""

    files: dict[str, str] = {}
    folders: set[str] = set()


@contextmanager
def replacing(site: Path) -> Iterator[tuple[Path, list[str]]]:
    """Give an empty folder to build in, which becomes the site if the block ends well.

    Also give the paths that somebody has added to the old site, such as CNAME or .git. They stay.
    """
    scratch = site.with_name(f".publishing-{site.name[:60]}")
    fresh, old = scratch / "new", scratch / "old"
    with _one_at_a_time(site):
        _clear(scratch, old, site)  # After a kill.
        added = _added_since(site)
        try:
            fresh.mkdir(parents=True)
            yield fresh, added
            added[:] = _added_since(site)
            _mark(fresh)
            _carry_over(added, site, fresh)
            if site.exists():
                shutil.copymode(site, fresh)
                site.rename(old)
            fresh.rename(site)
        finally:
            _clear(scratch, old, site)


def _clear(scratch: Path, old: Path, site: Path) -> None:
    """Remove the scratch folder, first putting back an old site whose successor never came."""
    if old.is_dir() and not site.exists():
        old.rename(site)
    shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _one_at_a_time(site: Path) -> Iterator[None]:
    """Wait for any other `publish` of this site. The lock's file is kept out of users' folders."""
    locks = user_cache_path("moollm-nb") / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    with closing(SystemLock(str(locks / hashlib.sha256(os.fsencode(site)).hexdigest()))) as lock:
        lock.acquire()
        yield


def _added_since(site: Path) -> list[str]:
    """List what others have put in a site. Refuse whatever is not ours to replace."""
    if site.exists() and not site.is_dir():
        raise CommandError(f"{site} is a file, and a site is a folder. Give another --out.")
    if not site.exists() or not any(site.iterdir()):
        return []
    try:
        marker = msgspec.json.decode((site / MARKER).read_bytes(), type=Marker)
    except (FileNotFoundError, msgspec.DecodeError):
        raise CommandError(
            f"{site} is not a site that `publish` made, so it was left alone. "
            "Give --out a new or an empty folder."
        ) from None
    return sorted(_added_in(site, site, marker))


def _added_in(folder: Path, site: Path, marker: Marker) -> Iterator[str]:
    for entry in folder.iterdir():
        path = entry.relative_to(site).as_posix()
        if path in marker.folders and entry.is_dir() and not entry.is_symlink():
            yield from _added_in(entry, site, marker)
        elif path in marker.files:
            if not entry.is_file() or _checksum(entry) != marker.files[path]:
                raise CommandError(
                    f"{entry} has been changed since it was published, so the site was left "
                    "alone. Move that file away, or give another --out."
                )
        elif path != MARKER:
            yield path


def _mark(fresh: Path) -> None:
    entries = {each.relative_to(fresh).as_posix(): each for each in sorted(fresh.rglob("*"))}
    files = {path: _checksum(each) for path, each in entries.items() if each.is_file()}
    made = {"files": files, "folders": [path for path in entries if path not in files]}
    (fresh / MARKER).write_text(json.dumps(made, indent=0), "utf-8")


def _carry_over(added: list[str], site: Path, fresh: Path) -> None:
    for path in added:
        source, target = site / path, fresh / path
        if os.path.lexists(target):
            raise CommandError(
                f"`publish` did not make {source}, and the new site has that name too. "
                "The site was left alone. Move that away, or give another --out."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir() and not source.is_symlink():
            shutil.copytree(source, target, symlinks=True)
        else:
            shutil.copy2(source, target, follow_symlinks=False)


def _checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16]
