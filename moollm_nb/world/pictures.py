"""Which files are pictures, and which of them belong to a YAML file of the same stem."""

from functools import lru_cache

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files
from moollm_nb.world.things import is_thing_name

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")


@lru_cache(maxsize=8192)
def is_picture(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def in_folder(files: Files, folder: str) -> list[str]:
    """List the pictures directly in a folder, less hidden files and the floor."""
    listing = files.listing(folder)
    return [
        paths.child(folder, name)
        for name in sorted(filter(is_picture, listing.keys()))
        if listing[name] == "file" and name[0] != "." and name.lower() != "floor.svg"
    ]


def of_file(files: Files, file: str) -> list[str]:
    """List the pictures that are part of a YAML file's thing: `lamp.png` for `lamp.yml`."""
    beside = in_folder(files, paths.parent(file)) if paths.is_yaml(file) else []
    return [each for each in beside if paths.stem(each) == paths.stem(file)]


def is_part_of_a_thing(files: Files, path: str) -> bool:
    """Say whether a file is a picture with a thing's YAML file beside it."""
    stem = path.removesuffix(paths.suffix(path))
    return (
        is_picture(path)
        and is_thing_name(f"{paths.name(stem)}.yml")
        and any(files.kind(stem + suffix) == "file" for suffix in (".yml", ".yaml"))
    )
