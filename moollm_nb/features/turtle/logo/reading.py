"""Dividing Logo text into tokens, and setting its procedures apart.

What stands in brackets is read both ways at once: as data, in which `[2+3]` is one word, and as
instructions, in which it is three.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from moollm_nb.extend import CommandError
from moollm_nb.features.turtle.logo import values
from moollm_nb.features.turtle.logo.values import NUMBER, Array, LogoError, Value, as_text

LONGEST = 100_000
SIGN = "unary -"  # A minus with a space before it and none after, as in `setxy 10 -20`.

_CLOSERS = {"[": "]", "{": "}"}
_ESCAPED = r"\\.|\|(?:\\.|[^|\\\n])*+\|"
_CONTINUED = r"~[^\S\n]*(?=\n|\Z)"
_CHUNK = re.compile(
    rf";[^\n]*|{_CONTINUED}|[\n\[\]{{]|\}}(?:@-?\d{{1,9}})?"
    rf"|(?:{_ESCAPED}|(?!{_CONTINUED})[^\s\[\]{{}};])+"
)
_LETTER = rf'(?:{_ESCAPED}|[^-+*/=<>()":])'
_TOKEN = re.compile(
    rf"""(?P<sign>(?<![^(])-(?=.))|(?P<number>(?>{NUMBER}))(?!{_LETTER})
    |"(?P<quoted>(?:{_ESCAPED}|[^()"])*)"?|(?P<colour>\#\w+)
    |:?{_LETTER}+(?:-(?=[^\W\d]){_LETTER}+)*|<=|>=|<>|.""",
    re.VERBOSE,
)
# A comment as other commands have it. In brackets, a # is Logo's own word.
_REMARK = re.compile(r"# +(?!end\b)[^-+*/=<>)\s][^\n]*\n", re.IGNORECASE)
# What a word processor makes of quotes and minus signs, and the mark that may begin its file.
_AS_TYPED = str.maketrans("\u201c\u201d\u201e\u2013\u2212\ufeff", '"""-- ')


class Token(NamedTuple):
    """A name or a sign in lower case, or else a constant, which has a value."""

    word: str
    value: Any
    line: str  # How an error names the line that it is on.
    span: tuple[int, int]


class Literal(tuple[Value, ...]):
    """A list as it was typed, which remembers how it reads as instructions."""

    tokens: Sequence[Token]


class Input(NamedTuple):
    name: str
    default: Sequence[Token] = ()


@dataclass(frozen=True, eq=False)
class Procedure:
    name: str
    source: str
    body: Sequence[Token]
    inputs: Sequence[Input] = ()
    rest: str = ""  # The input that takes all that are left over, as a list.
    usual: int = 0  # How many inputs it takes without parentheses.
    title: str = ""


def read(text: str) -> tuple[list[Token], list[Procedure]]:
    """Return a program's tokens, in which each definition is just one, and its procedures."""
    tokens, program = iter(tokens_in(text)), []
    for token in tokens:
        if token.word == "to":
            if not (end := next((each for each in tokens if each.word == "end"), None)):
                raise CommandError(
                    "TO needs an END, as in: to square :side repeat 4 [fd :side rt 90] end"
                )
            program.append(token._replace(value=_procedure(text[token.span[0] : end.span[1]])))
        else:
            program.append(token)
    return program, [each.value for each in program if each.word == "to"]


def procedures_in(text: str) -> list[Procedure]:
    """Return the procedures of a stored text. An array can be changed, so it is read afresh."""
    return read(text)[1] if "{" in text else _remembered(text)


@lru_cache(maxsize=1024)
def _remembered(text: str) -> list[Procedure]:
    return read(text)[1]


def tokens_in(text: str, owner: str = "") -> list[Token]:
    tokens, missing = scan(text, owner)
    if missing in _CLOSERS.values():
        raise LogoError(f"The program ends too soon: {missing} is missing.")
    return tokens


def is_unfinished(text: str) -> bool:
    """Say whether a TO or a bracket is open, or a ~ ends the line, so that the next belongs."""
    try:
        tokens, missing = scan(text)
    except CommandError:
        return False
    words = [each.word for each in tokens]
    if "to" in words or "end" in words:
        return bool(missing) or words.count("to") > words.count("end")
    return bool(missing) or words.count("(") > words.count(")")


def scan(text: str, owner: str = "") -> tuple[list[Token], str]:
    """Return the tokens outside any brackets, and what the text still lacks to be whole."""
    if len(text) > LONGEST:
        raise CommandError(f"A Logo program may have at most {LONGEST:,} characters.")
    text, lines = text.translate(_AS_TYPED), _line_names(text, owner)
    line, goes_on, is_blank = next(lines), False, True
    is_defining = is_remark = False
    tokens: list[Token] = []
    items: list[Value] = []
    outer: list[tuple[str, list[Token], list[Value]]] = []
    for found in _CHUNK.finditer(text):
        chunk = found[0].strip(" \t\r") or found[0]
        if chunk == "\n":
            line, is_blank, is_remark = next(lines), True, False
            continue
        if is_remark or (is_defining and not outer and _REMARK.match(text, found.start())):
            is_remark = True
            continue
        if not outer and chunk.lower() in ("to", "end"):
            is_defining = chunk.lower() == "to"
        goes_on = chunk == "~" or (chunk[0] == ";" and chunk[-1] == "~" and not is_blank)
        is_blank = False
        if chunk in _CLOSERS:
            outer.append((_CLOSERS[chunk], tokens, items))
            values.check_depth(len(outer))
            tokens, items = [], []
        elif outer and chunk[0] == outer[-1][0]:
            closed = _closed(chunk, tokens, items)
            _, tokens, items = outer.pop()
            tokens.append(Token("[", closed, line, found.span()))
            items.append(closed)
        elif chunk[0] != ";" and chunk != "~":
            if chunk == '""' and tokens and tokens[-1].word == "word":
                tokens.append(Token(chunk, '"', line, found.span()))  # Elsewhere, an empty word.
                items.append(chunk)
                continue
            tokens += (_token(each, line, found.start()) for each in _TOKEN.finditer(found[0]))
            items += [_item(found[0])] if outer else []
    return (outer[0][1], outer[-1][0]) if outer else (tokens, "~" * goes_on)


def without_comments(text: str) -> str:
    """Write a program on one line."""
    return _CHUNK.sub(lambda at: " " if at[0][0] in ";\n" or at[0].strip() == "~" else at[0], text)


def as_source(value: Value, is_input: bool = False) -> str:
    """Write a value so that it reads back the same. A word that is an input needs its quote."""
    if is_input and isinstance(value, str | bool):
        return '"' + re.sub(r'[\s\[\]{}();|\\~"]', r"\\\g<0>", as_text(value))
    return values.written(value, _spelled)


def size_of(tokens: Sequence[Token]) -> int:
    """Count tokens, with each bracket and what stands between them."""
    return sum(2 + size_of(e.value.tokens) if type(e.value) is Literal else 1 for e in tokens)


def _spelled(word: Value) -> str:
    if isinstance(word, float):
        return repr(word).removesuffix(".0")
    return re.sub(r"[\s\[\]{};|\\~]", r"\\\g<0>", as_text(word)) or "||"


def _line_names(text: str, owner: str) -> Iterator[str]:
    lines = text.split("\n")
    for number, line in enumerate(lines, start=1):
        where = f"line {number} of {owner or 'the program'}" if lines[1:] else owner or "the line"
        yield f"In {where}: {line.strip()[:80]}"


def _closed(bracket: str, tokens: list[Token], items: list[Value]) -> Value:
    if bracket != "]":
        return Array(items, int(bracket[2:] or 1))
    literal = Literal(items)
    literal.tokens = tokens
    return literal


def _item(chunk: str) -> Value:
    number = values.number_in(chunk)
    return number if number is not None and as_text(number) == chunk else _unescaped(chunk)


def _unescaped(word: str) -> str:
    if "\\" not in word and "|" not in word:
        return word
    return re.sub(_ESCAPED, lambda at: re.sub(r"\\(.)|\|", r"\1", at[0]), word)


def _token(found: re.Match[str], line: str, offset: int) -> Token:
    value: Value | None = None
    if found["number"]:
        value = float(found[0])
    elif found["colour"]:
        value = found[0].lower()
    elif found["quoted"] is not None:
        value = _unescaped(found["quoted"])
    word = SIGN if found["sign"] else _unescaped(found[0]).lower() or "||"
    return Token(word, value, line, (offset + found.start(), offset + found.end()))


def _procedure(source: str) -> Procedure:
    name = tokens_in(source)[1]
    is_constant = name.value is not None and name.word[0] != "#"
    if is_constant or name.word in ("end", SIGN) or name.word[0] in "-+*/=<>():]}":
        raise CommandError("TO needs a name for the procedure.")
    _, last, *body, _ = tokens_in(source, name.word)
    inputs, rest, usual = [], "", None
    while body:
        token, is_in_title = body[0], body[0].line == last.line
        inner = token.value.tokens if type(token.value) is Literal else ()
        if token.word[0] == ":" or (is_in_title and _is_read_later(token.word, body, source)):
            inputs.append(Input(token.word.removeprefix(":")))
        elif len(inner) == 1 and is_in_title:
            rest = inner[0].word.removeprefix(":")
        elif inner and is_in_title:
            inputs.append(Input(inner[0].word.removeprefix(":"), inner[1:]))
        elif type(token.value) is float and is_in_title and 0 <= token.value < LONGEST:
            usual = int(token.value)
        else:
            break
        last = body.pop(0)
    usual = sum(not each.default for each in inputs) if usual is None else usual
    return Procedure(name.word, source, body, inputs, rest, usual, source[: last.span[1]])


def _is_read_later(word: str, body: list[Token], source: str) -> bool:
    """Say whether a bare word in a title is an input with no colon, and not an instruction."""
    title = [each for each in body if each.line == body[0].line]
    is_only_names = all(each.word.lstrip(":").isidentifier() for each in title)
    has_more_lines = len(title) < len(body)
    is_read = re.search(rf"(?i):{re.escape(word)}\b", source[title[-1].span[1] :])
    return is_only_names and has_more_lines and is_read is not None
