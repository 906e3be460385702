"""Source code, with line numbers and colours that read on a light page and on a dark one."""

from moollm_nb.commands.reply import Source
from moollm_nb.render.html import block_html
from moollm_nb.render.prose import MONOSPACED, escaped
from moollm_nb.render.text import block_text

_STYLES = {
    "Keyword": "color:#2e9e4f;font-weight:bold",
    "Word": "color:#2e9e4f;font-weight:bold",
    "String": "color:#d0605a",
    "Number": "color:#c07a1a",
    "Comment": "color:#7f8c9a;font-style:italic",
    "Function": "color:#3d86d8;font-weight:bold",
    "Class": "color:#3d86d8;font-weight:bold",
    "Decorator": "color:#a66bd6",
    "Builtin": "color:#1f9ba0",
    "Inserted": "color:#2e9e4f",
    "Deleted": "color:#d0605a",
    "Subheading": "color:#7f8c9a",
    "Tag": "color:#3d86d8",
}


@block_text.register
def _text(block: Source) -> str:
    if block.first_line is None:
        return block.text
    lines = enumerate(block.text.split("\n"), block.first_line)
    return "\n".join(f"{'>' if n == block.marked else ' '}{n:4} {line}" for n, line in lines)


@block_html.register
def _html(block: Source) -> str:
    rows = []
    for number, line in enumerate(_coloured_lines(block), block.first_line or 1):
        row = f'<span style="opacity:0.5">{number:5}  </span>{line}' if block.first_line else line
        mark = "background-color:rgba(224,146,47,0.25)"
        rows.append(f'<span style="{mark}">{row}</span>' if number == block.marked else row)
    style = f"margin:0.5em 0;line-height:1.3;max-height:32em;{MONOSPACED}"
    return f'<pre style="{style}">' + "\n".join(rows) + "</pre>"


def _coloured_lines(block: Source) -> list[str]:
    from pygments.lexers import TextLexer, find_lexer_class_for_filename

    lexer = (find_lexer_class_for_filename(block.file) or TextLexer)(stripnl=False, ensurenl=False)
    lines = [""]
    for kind, text in lexer.get_tokens(block.text + "\n"):  # Some know a line by its end.
        style = next((_STYLES[name] for name in kind if name in _STYLES), "")
        for index, piece in enumerate(map(escaped, text.split("\n"))):
            lines += [""] * (index > 0)
            lines[-1] += f'<span style="{style}">{piece}</span>' if style and piece else piece
    return lines[:-1]
