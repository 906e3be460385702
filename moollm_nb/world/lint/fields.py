"""Fields that are valid YAML, but that play would not read as their author meant."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any

from moollm_nb.storage import encodings, paths
from moollm_nb.storage.yaml.documents import Keys, outlined
from moollm_nb.world import exits, folders
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.exits import target_of
from moollm_nb.world.dialects.sheets import WRAPPERS, Sheet, read_sheet
from moollm_nb.world.lint.finding import Finding
from moollm_nb.world.lint.schema import ANY_NAME, SHEET, SHORT_FORM, Kind, Schema
from moollm_nb.world.things import DECLARING_STEMS, is_thing_name

Slip = tuple[Keys, str, str]  # Where it is, what is wrong, and how to mend it.

MOST_SLIPS = 100  # In one file. Finding the line of each takes a search.
_PUNCTUATED_WORD = re.compile(r"[“”‘’„«»]+[\w -]+[“”‘’«»]+[,;.]?|[\w-]+[,;]|(?i:none|on|off)\.")
_IN_A_COMMENT_OR_QUOTES = re.compile(r' *#|.* #|[ -]*+(?:[\w-]+: +)?"[^"]*$')
_TIGHT_HASH = re.compile(r" #(?<=\S #)[^\s#].*")


def unread_fields(atlas: Atlas) -> Iterator[Finding]:
    """Compare each file that play reads with the schema."""
    for sheet in sheets_in_play(atlas):
        slips = [*islice(_slips_in(sheet, (), sheet.fields, SHEET), MOST_SLIPS)]
        slips += _misplaced_exits(atlas, sheet)
        found = {sheet.line_of(*keys): (cause, mend) for keys, cause, mend in reversed(slips)}
        if (wrapper := _key_meant(sheet.wrapper, SHEET)) in WRAPPERS and wrapper != sheet.wrapper:
            found[sheet.document.line_of(sheet.at)] = _misspelt(sheet.wrapper, wrapper)
        for line, (cause, mend) in found.items():
            message = f"{cause}, so play does not read it as meant."
            yield Finding("UNREAD_FIELD", "WARNING", sheet.file, line, message, mend)


def text_cut_by_a_hash(atlas: Atlas) -> Iterator[Finding]:
    """Find text such as `Room #3`. A comment that is meant has a space after its hash."""
    for sheet in sheets_in_play(atlas):
        hashes = _TIGHT_HASH.finditer(text := encodings.text_of(sheet.document.raw))
        before = (text[text.rfind("\n", 0, each.start()) + 1 : each.start()] for each in hashes)
        if all(map(_IN_A_COMMENT_OR_QUOTES.match, before)):  # Most files need no second parse.
            continue
        outline = outlined(sheet.document.raw)[1]
        for event in outline.events:
            if event.kind != "ScalarEvent" or event.style or not _may_go_on(event.value or ""):
                continue
            if lost := _TIGHT_HASH.match(outline.text, end := outline.offset(event.end)):
                line = event.row + 1 + outline.text.count("\n", outline.offset(event.start), end)
                message = f'# begins a comment, so "{values.line(lost[0])[:40]}" is left out.'
                mend = "Put the whole value in quotes or, if it is a comment, a space after the #."
                yield Finding("UNREAD_FIELD", "WARNING", sheet.file, line, message, mend)


def _may_go_on(text: str) -> bool:
    """Nothing more is missing from a yes, a no or a folder's path."""
    return not (text.endswith("/") or values.is_yes_or_no(text))


def sheets_in_play(atlas: Atlas) -> Iterator[Sheet]:
    """The files whose fields matter: no sidecar but a prototype, and nothing in a queue."""
    for file in atlas.index.yaml_files():
        is_read = is_thing_name(paths.name(file)) or paths.stem(file).upper() in DECLARING_STEMS
        is_read = is_read or bool(atlas.index.instances_of(file))
        if is_read and not folders.is_queue(paths.parent(file)):
            yield read_sheet(atlas.files, file)


def _slips_in(sheet: Sheet, keys: Keys, value: Any, schema: Schema | Kind) -> Iterator[Slip]:
    """The slips in one value, and in all that is inside it."""
    if isinstance(schema, Kind):
        if mistake := _wrong_kind(value, schema):
            yield keys, *mistake
    elif isinstance(value, dict):
        yield from _slips_in_map(sheet, keys, value, schema)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, dict):
                yield from _slips_in_map(sheet, (*keys, index), item, schema_for_item(item, schema))
    elif SHORT_FORM in schema:
        yield from _slips_in(sheet, keys, value, schema[SHORT_FORM])


def schema_for_item(item: Mapping[str, Any], schema: Schema) -> Schema:
    """An item of a list is either `{name: north, to: x}`, or `{north: x}` as in a map."""
    inner = schema.get(ANY_NAME)
    is_fields = isinstance(inner, dict) and any(_key_meant(key, inner) for key in item)
    return inner if isinstance(inner, dict) and is_fields else schema


def _slips_in_map(
    sheet: Sheet, keys: Keys, fields: Mapping[str, Any], schema: Schema
) -> Iterator[Slip]:
    for key, next_key in zip_longest(fields, list(fields)[1:]):
        value, at, inner = fields[key], (*keys, key), schema.get(key) or schema.get(ANY_NAME)
        if value is None and _has_no_colon(sheet, at):
            mend = "Put a space after each colon, and quotes around text that has a comma."
            yield at, f'"{key[:40]}" is read as a key with no value', mend
        elif inner is None:
            if (meant := _key_meant(key, schema)) and meant not in fields:
                yield at, *_misspelt(key, meant)
        elif value is not None:
            yield from _slips_in(sheet, at, value, inner)
        elif next_key and key in schema and _belongs_under(next_key, inner, schema):
            cause = f'"{next_key[:40]}" is level with "{key}:", which is left empty'
            yield (*keys, next_key), cause, f"Indent it further than {key}."


def _belongs_under(key: str, section: Schema | Kind, around: Schema) -> bool:
    """Whether a key that follows an empty section was meant to be inside it."""
    if isinstance(section, Kind) or section is SHEET or key in around:
        return False
    return key in section or ANY_NAME in section


def _has_no_colon(sheet: Sheet, keys: Keys) -> bool:
    """In `{name: Hello, world}` and `{locked:true}`, YAML sees a key that stands alone."""
    if f"{keys[-1]}:".encode() in sheet.document.raw:  # It is only empty, and needs no new parse.
        return False
    trail = outlined(sheet.document.raw)[1].trail(sheet.keys_to(*keys))
    return bool(trail) and trail[-1].name == keys[-1] and trail[-1].sign is None


def _misplaced_exits(atlas: Atlas, sheet: Sheet) -> Iterator[Slip]:
    """A direction among a room's own fields, which names a room that its exits do not."""
    folder = paths.parent(sheet.file)
    for key, value in sheet.fields.items() if paths.stem(sheet.file).upper() == "ROOM" else ():
        if exits.direction(key) in exits.DIRECTIONS and (to := target_of(value)):
            path = atlas.follow(folder, to)
            if path and atlas.room_at(path):
                yield (key,), f'"{key}" is not inside "exits:"', "Indent it under exits."


def _key_meant(key: str, schema: Schema) -> str | None:
    """The known key that this is, but for its letter case and the gaps between its words."""
    return next((each for each in _spellings(key) if each in schema), None)


@lru_cache(maxsize=8192)
def _spellings(key: str) -> tuple[str, ...]:
    """`Is Dark`, `isDark` and `LOCKED`, as the schema would spell them."""
    gapped = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", key)
    return tuple(values.fold(each).replace("-", "_") for each in (key, gapped))


def _misspelt(key: str, meant: str) -> tuple[str, str]:
    fault = "has a capital" if key.lower() == meant else f"is not spelt as {meant}"
    return f'"{key}" {fault}', f"Write {meant}."


def _wrong_kind(value: Any, kind: Kind) -> tuple[str, str] | None:
    """Why a value is not of a kind, and how to write it."""
    written = values.line(value)
    shown = f'"{written[:40]}"'
    match kind:
        case Kind.YES_OR_NO if value not in (None, "") and not values.is_yes_or_no(value):
            shown = shown if written else "A list or a map"
            return f"{shown} is neither yes nor no", "Write true or false, with nothing around it."
        case Kind.NUMBER if written and values.number(written) is None:
            return f"{shown} is not a plain number", "Write it as in 1500, 2.5 or -3."
        case Kind.WORD | Kind.WORDS if _PUNCTUATED_WORD.fullmatch(written):
            return f"{shown} has punctuation that is read as part of it", "Write the word alone."
        case Kind.WORDS if re.search("[,;]", written):
            mend = f"Write a list: [{written[:80].replace(';', ',')}]"
            return f"{shown} is one word and not a list", mend
        case Kind.WORDS if isinstance(value, list):
            return next(filter(None, (_wrong_kind(each, Kind.WORD) for each in value)), None)
        case Kind.NEVER if written:
            return f"{shown} is text and not a map", "Write name: value, with a space between."
    return None
