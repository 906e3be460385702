"""simple-room-send: post a message to a room."""

import argparse
import sys

from moollm_nb.chat import files, program, writing
from moollm_nb.chat.names import agent_or_default

NAME = "simple-room-send"


def main(argv: list[str] | None = None) -> int:
    return program.run(NAME, lambda: _send(program.parse(_parser(), argv)))


def _parser() -> argparse.ArgumentParser:
    parser = program.parser_for(NAME, "Post a message to a room.")
    parser.usage = "%(prog)s ROOM [MESSAGE] [options]"
    add = parser.add_argument
    add("text", nargs="?", metavar="MESSAGE", help="the text; without it or -m, stdin is read")
    add("-m", "--message", help="the text, in place of MESSAGE")
    add("--stdin", action="store_true", help="read the text from stdin, whatever else is given")
    add("-k", "--kind", default="msg", help="msg (the default), system or meta")
    add("-a", "--agent", help="who is speaking (default: $SIMPLE_AGENT_ID, else USER-HOST-PID)")
    add("--seq", type=int, metavar="N", help="a sequence number of your own")
    add("--id", help="the record's id (default: a new UUID in hex)")
    add("--ts", metavar="ISO", help="the record's timestamp (default: now)")
    add("-q", "--quiet", action="store_true", help="print no confirmation")
    return parser


def _send(args: argparse.Namespace) -> None:
    path, agent = files.log_path(args.room), agent_or_default(args.agent)
    record = writing.compose(_text(args), agent, args.kind, args.seq, args.id, args.ts)
    writing.append(path, record)
    if not args.quiet:
        print(f"sent id={record['id']} room={args.room} agent={agent}", file=sys.stderr)


def _text(args: argparse.Namespace) -> str:
    given: str | None = args.text if args.message is None else args.message
    if given is not None and not args.stdin:
        return given
    if sys.stdin is None or (sys.stdin.isatty() and not args.stdin):
        return ""  # Nothing is piped in, and waiting in silence would look like a hang.
    return sys.stdin.buffer.read(writing.LARGEST_MESSAGE + 1).decode(errors="replace")


if __name__ == "__main__":
    sys.exit(main())
