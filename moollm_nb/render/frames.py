"""The stack, drawn as frames, with the current one on top."""

from textwrap import wrap

from moollm_nb.commands.reply import Frame, Frames
from moollm_nb.render.html import block_html
from moollm_nb.render.prose import escaped
from moollm_nb.render.text import block_text, one_line

WIDTH = 68


@block_text.register
def _text(block: Frames) -> str:
    frames = [_lines(depth, frame) for depth, frame in enumerate(block.frames)][::-1]
    width = max(len(line) for lines in frames for line in lines)
    boxes = ("\n".join(f"│ {line.ljust(width)} │" for line in lines) for lines in frames)
    rule = "─" * (width + 2)
    return f"┌{rule}┐\n" + f"\n├{rule}┤\n".join(boxes) + f"\n└{rule}┘"


def _lines(depth: int, frame: Frame) -> list[str]:
    held = one_line(", ".join(frame.locals)) or "none"
    heading = one_line(f"Frame {depth}: {frame.name} ({frame.path})")
    return [heading, *wrap(f"locals: {held}", WIDTH, initial_indent="  ", subsequent_indent="    ")]


@block_html.register
def _html(block: Frames) -> str:
    top = len(block.frames) - 1
    boxes = [_box(depth, frame, depth == top) for depth, frame in enumerate(block.frames)]
    return f'<div style="margin:0.5em 0;max-width:40em">{"".join(reversed(boxes))}</div>'


def _box(depth: int, frame: Frame, current: bool) -> str:
    edge, tint = ("#e0922f", "224,146,47") if current else ("#8892aa", "128,140,170")
    style = f"margin:3px 0;padding:4px 10px;border-left:4px solid {edge};"
    style += f"background-color:rgba({tint},0.13)"
    held = " ".join(f"<code>{escaped(each)}</code>" for each in frame.locals) or "none"
    return (
        f'<div style="{style}"><span style="opacity:0.72">#{depth}</span> '
        f"<strong>{escaped(frame.name)}</strong> "
        f'<span style="opacity:0.72">{escaped(frame.path)}/{" ★" * current}</span>'
        f'<div style="font-size:0.9em"><span style="opacity:0.72">locals:</span> {held}</div></div>'
    )
