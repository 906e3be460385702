"""simple-room-monitor: print a room's messages as they come, until killed."""

import argparse
import json
import queue
import re
import sys
from contextlib import suppress

from moollm_nb.chat import program
from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.log import ChatLog
from moollm_nb.chat.names import agent_or_default
from moollm_nb.chat.records import Record

NAME = "simple-room-monitor"


def main(argv: list[str] | None = None) -> int:
    return program.run(NAME, lambda: _monitor(program.parse(_parser(), argv)))


def _parser() -> argparse.ArgumentParser:
    parser = program.parser_for(NAME, "Print a room's messages as they come, until killed.")
    add = parser.add_argument
    add("-a", "--agent", help="who is listening (default: $SIMPLE_AGENT_ID, else USER-HOST-PID)")
    add(
        "--exclude-self",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="leave out that agent's own records (default: leave them out)",
    )
    add("-b", "--backfill", type=int, default=0, metavar="N", help="begin N records back; -1: all")
    add("--grep", default="", metavar="PATTERN", help="print only what matches this regex")
    add("--json", action="store_true", help="print each record as the log has it")
    add("--on-rotation", metavar="CMD", help="accepted and ignored")
    return parser


def _monitor(args: argparse.Namespace) -> None:
    log, me, wanted = ChatLog(args.room), agent_or_default(args.agent), _regex(args.grep)
    errors: queue.SimpleQueue[Exception] = queue.SimpleQueue()

    def show(record: Record) -> None:
        line = record.json if args.json else str(record)
        is_wanted = wanted.search(line) or (args.json and wanted.search(_spaced(line)))
        if is_wanted and not (args.exclude_self and record.agent == me):
            program.show(line)
            sys.stdout.flush()

    def note(error: Exception) -> None:
        errors.put(error)
        if not isinstance(error, ChatError):
            raise error  # So that a long backfill stops when nobody is reading.

    program.mark_folder(args.room)
    with log.listen(show, backfill=args.backfill, on_error=note):
        _outlast(errors)


def _spaced(line: str) -> str:
    """Respell JSON with a space after each colon and comma, as people write it in a pattern."""
    try:
        return json.dumps(json.loads(line), ensure_ascii=False)
    except (ValueError, RecursionError):  # A number of thousands of digits, say.
        return line


def _outlast(errors: queue.SimpleQueue[Exception]) -> None:
    """Tell of trouble with the log, which may pass. Trouble with printing ends the program."""
    told = ""
    while isinstance(error := _next(errors), ChatError):
        if str(error) != told:
            told = str(error)
            print(f"{NAME}: {told}", file=sys.stderr)
    raise error


def _next(errors: queue.SimpleQueue[Exception]) -> Exception:
    while True:
        with suppress(queue.Empty):
            return errors.get(timeout=2)  # A Ctrl-C just before an endless wait would be missed.


def _regex(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ChatError(f"invalid --grep pattern {pattern!r}: {error}") from None


if __name__ == "__main__":
    sys.exit(main())
