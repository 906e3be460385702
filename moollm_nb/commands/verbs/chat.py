"""Reading the chat: the questions that `simple-room-scan` answers, asked of this room's log."""

from collections.abc import Sequence

from moollm_nb.chat.memory_log import MemoryLog
from moollm_nb.chat.records import Record, printable, printable_lines
from moollm_nb.chat.times import clock
from moollm_nb.commands.reply import Block, Code, Item, Listing, Reply, Table, Text
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules.turn import Turn

RECENT = 20
ACTIVE_SECONDS = 120
MOST_MATCHES = 200
LONGEST_SHOWN = 2000
SILENCE = "Nothing has been said here yet."


@command("chat", "chat tail [-n] [COUNT] [-a WORD]", reads=True)
def chat_tail(turn: Turn, count: int | None = None, agent: str | None = None) -> Reply:
    """Show the last 20 lines said in this room, or the last N. `-a` keeps to one speaker's."""
    records = turn.chat_log.tail(count or RECENT, agent=agent)
    nothing = f"{agent} has said nothing here." if agent else SILENCE
    return Reply(transcript(records) if records else nothing, value=records)


@command("chat grep TEXT [-a WORD] [--since-seq NUMBER]", reads=True)
def chat_grep(turn: Turn, phrase: str, agent: str | None, since_seq: float | None) -> Reply:
    """Find what was said in this room, in any letter case. `-a` keeps to one speaker."""
    if len(phrase) > 2 and phrase[0] == phrase[-1] and phrase[0] in "\"'":
        phrase = phrase[1:-1]
    since = None if since_seq is None else int(since_seq)
    found = list(turn.chat_log.grep(phrase, agent=agent, since_seq=since))
    if not found:
        return Reply(f'Nothing said here has "{phrase}" in it.', value=found)
    cut = Text(f"These are the last {MOST_MATCHES} of {len(found):,} matches.", "aside")
    note = cut if len(found) > MOST_MATCHES else ""
    return Reply(transcript(found[-MOST_MATCHES:]), note, value=found)


@command("chat count", reads=True)
def chat_count(turn: Turn) -> Reply:
    """Count the messages in this room's log."""
    count = turn.chat_log.count()
    return Reply(f"{count} message{'' if count == 1 else 's'}.", value=count)


@command("chat ids", reads=True)
def chat_ids(turn: Turn) -> Reply:
    """List everyone who has ever spoken in this room."""
    ids = turn.chat_log.ids()
    speakers = Listing("Speakers", tuple(Item(printable(each)) for each in ids))
    return Reply(speakers if ids else SILENCE, value=ids)


@command("chat active [--window] [NUMBER]", reads=True)
def chat_active(turn: Turn, seconds: float | None) -> Reply:
    """List who has spoken here in the last 120 seconds, or as many as you say, newest first."""
    window = ACTIVE_SECONDS if seconds is None else seconds
    active = turn.chat_log.active(window)
    rows = tuple((printable(agent), printable(ts)) for agent, ts in active.items())
    nobody = f"Nobody has spoken here in the last {window:g} seconds."
    return Reply(Table(("Who", "Last spoke"), rows) if rows else nobody, value=active)


@command("chat path", reads=True)
def chat_path(turn: Turn) -> Reply:
    """Show where this room's log is kept."""
    if isinstance(log := turn.chat_log, MemoryLog):
        return Reply(f"This log is in memory. Saving the fork writes it to {log.file}.")
    path = log.path
    return Reply(Code(str(path)), value=path)


def transcript(records: Sequence[Record]) -> Block:
    rows = tuple((clock(each.ts), _speaker(each), excerpt(each.msg)) for each in records)
    return Table(("UTC", "Who", "Said"), rows)


def excerpt(message: str) -> str:
    """Shorten a message to what a notebook should hold, and make it safe to show."""
    shown, rest = "\n".join(printable_lines(message[:LONGEST_SHOWN])), len(message) - LONGEST_SHOWN
    return f"{shown}… ({rest:,} more characters)" if rest > 0 else shown


def _speaker(record: Record) -> str:
    mark = "" if record.kind == "msg" else f"[{record.kind}] "
    return printable(mark + (record.agent or "?"))
