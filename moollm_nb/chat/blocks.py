"""Reading a log of any size in blocks of whole lines, from either end."""

from collections.abc import Iterator

from moollm_nb.chat.files import read_at

BLOCK = 64 * 1024


def forwards(log: int, start: int, end: int) -> Iterator[bytes]:
    """Yield the bytes from start to end, in blocks. Only the last may lack its newline."""
    size = BLOCK
    while start < end:
        block = read_at(log, start, min(size, end - start))
        if len(block) < size or start + size == end:
            yield block
            return
        whole = block.rfind(b"\n") + 1
        if whole:
            yield block[:whole]
        start, size = start + whole, BLOCK if whole else size * 4


def backwards(log: int, end: int) -> Iterator[tuple[int, bytes]]:
    """Yield the blocks before end, the last first, each with its offset."""
    size = BLOCK
    while end > size:
        block = read_at(log, end - size, size)
        partial = block.find(b"\n", 0, -1) + 1
        if partial:
            end -= size - partial
            yield end, block[partial:]
        size = BLOCK if partial else size * 4
    yield 0, read_at(log, 0, end)


def lines_backwards(log: int, end: int) -> Iterator[tuple[int, bytes]]:
    """Yield the lines before end, the last first, each with its offset."""
    for start, block in backwards(log, end):
        offset = start + len(block) + 1
        for line in reversed(block.split(b"\n")):
            offset -= len(line) + 1
            yield offset, line
