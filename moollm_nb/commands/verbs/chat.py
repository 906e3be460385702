"""Reading the chat: the questions that `simple-room-scan` answers, asked of this room's log."""

from collections.abc import Sequence

from moollm_nb.chat.memory_log import MemoryLog
from moollm_nb.chat.names import agent_id
from moollm_nb.chat.records import Record, printable, printable_lines
from moollm_nb.chat.speakers import Speakers
from moollm_nb.chat.times import clock
from moollm_nb.commands.reply import Block, Code, Item, Listing, Reply, Table, Text
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import speech
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values

RECENT = 20
ACTIVE_SECONDS = 120
MOST_MATCHES = 200
LONGEST_SHOWN = 2000
SILENCE = "Nothing has been said here yet."
SILENCE_SINCE = "Nothing has been said here since you came."


@command("chat", "chat tail [-n] [COUNT] [-a WORD]", reads=True)
def chat_tail(turn: Turn, count: int | None = None, agent: str | None = None) -> Reply:
    """Show the last 20 lines said in this room, or the last N. `-a` keeps to one speaker's."""
    records = speech.heard_here(turn).tail(count or RECENT, agent=_id_of(turn, agent))
    nothing = f"{agent} has said nothing here." if agent else _silence(turn)
    return Reply(transcript(records, speakers_here(turn)) if records else nothing, value=records)


@command("chat grep TEXT [-a WORD] [--since-seq NUMBER]", reads=True)
def chat_grep(turn: Turn, phrase: str, agent: str | None, since_seq: float | None) -> Reply:
    """Find what was said in this room, in any letter case. `-a` keeps to one speaker."""
    if len(phrase) > 2 and phrase[0] == phrase[-1] and phrase[0] in "\"'":
        phrase = phrase[1:-1]
    since = None if since_seq is None else int(since_seq)
    found = list(speech.heard_here(turn).grep(phrase, agent=_id_of(turn, agent), since_seq=since))
    if not found:
        return Reply(f'Nothing said here has "{phrase}" in it.', value=found)
    cut = Text(f"These are the last {MOST_MATCHES} of {len(found):,} matches.", "aside")
    note = cut if len(found) > MOST_MATCHES else ""
    return Reply(transcript(found[-MOST_MATCHES:], speakers_here(turn)), note, value=found)


@command("chat count", reads=True)
def chat_count(turn: Turn) -> Reply:
    """Count the messages in this room's log."""
    count = speech.heard_here(turn).count()
    return Reply(f"{count} message{'' if count == 1 else 's'}.", value=count)


@command("chat ids", reads=True)
def chat_ids(turn: Turn) -> Reply:
    """List everyone who has ever spoken in this room."""
    ids, name = speech.heard_here(turn).ids(), speakers_here(turn).name
    items = tuple(
        Item(name(id), "" if name(id) in (id, id.title()) else printable(id)) for id in ids
    )
    return Reply(Listing("Speakers", items) if ids else _silence(turn), value=ids)


@command("chat active [--window] [NUMBER]", reads=True)
def chat_active(turn: Turn, seconds: float | None) -> Reply:
    """List who has spoken here in the last 120 seconds, or as many as you say, newest first."""
    window = ACTIVE_SECONDS if seconds is None else seconds
    active, name = speech.heard_here(turn).active(window), speakers_here(turn).name
    rows = tuple((name(agent), printable(ts)) for agent, ts in active.items())
    nobody = f"Nobody has spoken here in the last {window:g} seconds."
    return Reply(Table(("Who", "Last spoke"), rows) if rows else nobody, value=active)


@command("chat path", reads=True)
def chat_path(turn: Turn) -> Reply:
    """Show where this room's log is kept."""
    if isinstance(log := turn.chat_log, MemoryLog):
        return Reply(f"This log is in memory. Saving the fork writes it to {log.file}.")
    path = log.path
    return Reply(Code(str(path)), value=path)


def speakers_here(turn: Turn) -> Speakers:
    return Speakers(turn.chat_log, speech.names_by_id(turn))


def transcript(records: Sequence[Record], speakers: Speakers) -> Block:
    rows = tuple((clock(e.ts), _speaker(e, speakers), excerpt(e.msg)) for e in records)
    return Table(("UTC", "Who", "Said"), rows)


def excerpt(message: str) -> str:
    """Shorten a message to what a notebook should hold, and make it safe to show."""
    shown, rest = "\n".join(printable_lines(message[:LONGEST_SHOWN])), len(message) - LONGEST_SHOWN
    return f"{shown}… ({rest:,} more characters)" if rest > 0 else shown


def _silence(turn: Turn) -> str:
    return SILENCE_SINCE if turn.game else SILENCE


def _id_of(turn: Turn, who: str | None) -> str | None:
    """Return the id of the speaker who has this id, or else this name, or else a word of it."""
    if who is None or who in (ids := turn.chat_log.ids()):
        return who
    speakers, wanted = speakers_here(turn), values.fold(who.strip('"'))
    names = {id: values.fold(speakers.name(id)) for id in ids}
    found = [id for id in ids if wanted == names[id] or id == agent_id(wanted)]
    found = found or [id for id in ids if id in speakers.known and wanted in names[id].split("-")]
    return found[0] if len(found) == 1 else who


def _speaker(record: Record, speakers: Speakers) -> str:
    mark = "" if record.kind == "msg" else f"[{record.kind}] "
    return printable(mark) + speakers.name(record.agent)
