"""A list with ticks."""

from moollm_nb.commands.reply import Checklist
from moollm_nb.render.html import block_html
from moollm_nb.render.prose import escaped
from moollm_nb.render.text import block_text


@block_text.register
def _text(block: Checklist) -> str:
    return "\n".join(f"{'✓' if done else '○'} {text}" for text, done in block.entries)


@block_html.register
def _html(block: Checklist) -> str:
    return "".join(_row(text, done) for text, done in block.entries)


def _row(text: str, done: bool) -> str:
    sign, colour, tint = ("✓", "#2e9e4f", "46,158,79") if done else ("○", "#8892aa", "128,140,170")
    style = f"margin:3px 0;padding:3px 10px;border-radius:6px;background-color:rgba({tint},0.13)"
    mark = f'<strong style="color:{colour}" title="{"met" if done else "not yet"}">{sign}</strong>'
    return f'<div style="{style}">{mark} {escaped(text)}</div>'
