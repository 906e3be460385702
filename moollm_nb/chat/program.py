"""What the three programs share: reading their arguments, printing, and how they end."""

import argparse
import errno
import os
import sys
from collections.abc import Callable

from moollm_nb.chat import files
from moollm_nb.chat.errors import ChatError

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


class _Help(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)  # Asking the terminal's width takes a slow import.


def parser_for(program: str, description: str, epilog: str = "") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        program, description=description, epilog=epilog, formatter_class=_Help
    )
    parser.add_argument("room", help="1 to 64 letters, digits, dots, underscores or dashes")
    return parser


def parse(parser: argparse.ArgumentParser, argv: list[str] | None) -> argparse.Namespace:
    """Read flags wherever they stand. After `--`, a word that begins with a dash is text."""
    words = sys.argv[1:] if argv is None else argv
    if "--" in words:
        # argparse loses track of `--` among intermixed flags, so a NUL hides each dash from it.
        cut = words.index("--")
        words = [*words[:cut], *("\0" + word for word in words[cut + 1 :])]
    parser.usage = parser.usage or "%(prog)s ROOM [options]"
    found = vars(parser.parse_intermixed_args(words))
    return argparse.Namespace(**{name: _unhidden(value) for name, value in found.items()})


def mark_folder(room: str) -> None:
    """Give the log's folder its `.version`. A reader that may not write there goes on without."""
    try:
        files.prepare_folder(files.log_path(room))
    except OSError:
        return


def show(line: str) -> None:
    """Print in UTF-8, whatever the locale."""
    sys.stdout.buffer.write(line.encode(errors="backslashreplace") + b"\n")


def is_closed_pipe(error: OSError) -> bool:
    """Say whether the reader has had enough, as `head` does. Windows calls that invalid."""
    is_invalid = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return is_invalid or isinstance(error, BrokenPipeError)


def run(program: str, work: Callable[[], None]) -> int:
    """Do a program's work, and return its exit status. A failure is one line on stderr."""
    try:
        work()
        sys.stdout.flush()
    except ChatError as error:
        print(f"{program}: {error}", file=sys.stderr)
        return FAILED if isinstance(error.__cause__, OSError) else MISUSED
    except OSError as error:
        if not is_closed_pipe(error):
            print(f"{program}: {error.strerror or error}", file=sys.stderr)
            return FAILED
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _unhidden(value: object) -> object:
    return value.removeprefix("\0") if isinstance(value, str) else value
