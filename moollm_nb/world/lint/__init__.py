"""Checking a world. Ordinary play causes no finding that was not there before it."""

from moollm_nb.world.atlas import Atlas
from moollm_nb.world.lint import fields, files, journal, links, prototypes, rules, typos
from moollm_nb.world.lint.finding import Finding, summary_of
from moollm_nb.world.lint.names import RuleWords, SheetCheck

__all__ = ["Finding", "RuleWords", "SheetCheck", "lint", "summary_of"]

CHECKS = (
    journal.flawed_lines,
    journal.doubled_things,
    files.undeclared_directories,
    files.faulty_yaml,
    files.missing_listed_files,
    typos.misnamed_files,
    typos.copied_declarations,
    typos.guessed_encodings,
    fields.unread_fields,
    fields.text_cut_by_a_hash,
    typos.unread_chat,
    links.dangling_exits,
    links.colliding_aliases,
    links.unreachable_rooms,
    links.unknown_locations,
    links.unknown_starts,
    links.unknown_players,
    links.shared_ids,
    prototypes.broken_prototypes,
)


def lint(atlas: Atlas, words: RuleWords | None = None) -> list[Finding]:
    """List the faults: errors first, then by file and line. Rules are checked against `words`."""
    atlas.index.refresh_all()
    found = {finding for check in CHECKS for finding in check(atlas)}
    misread = {each.place for each in found if each.type == "UNREAD_FIELD"}  # That is the cause.
    dead = rules.dead_rules(atlas, words) if words else ()
    found.update(each for each in dead if each.place not in misread)
    return sorted(found, key=lambda each: (each.severity, each.path, each.line, each.message))
