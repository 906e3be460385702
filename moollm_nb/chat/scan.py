"""simple-room-scan: ask a question of a room's log."""

import argparse
import sys
from collections.abc import Callable, Iterable

from moollm_nb.chat import program
from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.log import ChatLog
from moollm_nb.chat.records import Record, printable

NAME = "simple-room-scan"


def count(log: ChatLog, args: argparse.Namespace) -> Iterable[str]:
    """how many records there are"""
    return [str(log.count())]


def ids(log: ChatLog, args: argparse.Namespace) -> Iterable[str]:
    """every agent that has posted, sorted"""
    return map(printable, log.ids())


def path(log: ChatLog, args: argparse.Namespace) -> Iterable[str]:
    """where the log is"""
    return [str(log.path)]


def active(log: ChatLog, args: argparse.Namespace) -> Iterable[str]:
    """who has posted lately, newest first [--window]"""
    for agent, ts in log.active(args.window).items():
        yield "\t".join(printable(column).replace("\t", r"\t") for column in (agent, ts))


def tail(log: ChatLog, args: argparse.Namespace) -> Iterable[str]:
    """the last records [-n, -a, --json]"""
    return (_line(record, args) for record in log.tail(args.n, agent=args.agent))


def grep(log: ChatLog, args: argparse.Namespace) -> Iterable[str]:
    """the records whose text holds PATTERN, in any case [-a, --since-seq, --json, -c]"""
    found = 0
    for record in log.grep(args.pattern, agent=args.agent, since_seq=args.since_seq):
        found += 1
        yield _line(record, args)
    if args.count:
        print(found, file=sys.stderr)


SUBCOMMANDS: dict[str, Callable[[ChatLog, argparse.Namespace], Iterable[str]]] = {
    each.__name__: each for each in (count, ids, path, active, tail, grep)
}


def main(argv: list[str] | None = None) -> int:
    return program.run(NAME, lambda: _scan(program.parse(_parser(), argv)))


def _parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:8}{each.__doc__}" for name, each in SUBCOMMANDS.items())
    parser = program.parser_for(NAME, "Read a room's log.", f"subcommands:\n{listing}")
    parser.usage = "%(prog)s ROOM SUBCOMMAND [PATTERN] [options]"
    add = parser.add_argument
    add("subcommand", help=", ".join(SUBCOMMANDS))
    add("pattern", nargs="?", help="the text for grep to find, taken literally")
    add("-n", type=int, default=20, help="how many records; -1: all (default: 20)")
    add("-a", "--agent", help="only this agent's records")
    add("--window", type=float, default=120, metavar="SECONDS", help="how lately (default: 120)")
    add("--since-seq", type=int, metavar="N", help="leave out records whose seq is below N")
    add("--json", action="store_true", help="print each record as the log has it")
    add("-c", "--count", action="store_true", help="also print the number of matches on stderr")
    return parser


def _scan(args: argparse.Namespace) -> None:
    log = ChatLog(args.room)
    if args.subcommand not in SUBCOMMANDS:
        raise ChatError(f"unknown subcommand {args.subcommand!r}: use {', '.join(SUBCOMMANDS)}")
    if args.subcommand == "grep" and args.pattern is None:
        raise ChatError("grep needs a PATTERN to look for")
    if args.subcommand != "grep" and args.pattern is not None:
        raise ChatError(f"{args.subcommand} takes no argument, but was given {args.pattern!r}")
    program.mark_folder(args.room)
    for line in SUBCOMMANDS[args.subcommand](log, args):
        program.show(line)


def _line(record: Record, args: argparse.Namespace) -> str:
    return record.json if args.json else str(record)


if __name__ == "__main__":
    sys.exit(main())
