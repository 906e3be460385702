"""What `moollm-nb publish` prints."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from moollm_nb.publishing.publish import Published
from moollm_nb.render.text import one_line

MOST_NAMED = 20


def report(published: Published, site: Path) -> str:
    """Say what is in the site, what was left out, and what a reader will fetch."""
    return "\n".join(_lines(published, site))


def _lines(published: Published, site: Path) -> Iterator[str]:
    chosen = published.chosen
    amount = f"{len(chosen.files):,} file{'s' * (len(chosen.files) != 1)}"
    kind = "a JupyterLite site" if chosen.notebooks else "a game"
    yield f"Published {amount} of {chosen.root} ({_size(sum(chosen.files.values()))}) as {kind}."
    if chosen.notebooks:
        worlds = tuple("" if each == "." else f"{each}/" for each in chosen.worlds)
        notebooks = set(chosen.notebooks)
        others = [e for e in chosen.files if e not in notebooks and not e.startswith(worlds)]
        yield from _listed("Notebooks", chosen.notebooks)
        yield from _listed("Worlds", chosen.worlds)
        yield from _listed("Other files", others)
        yield f"  It opens at {one_line(chosen.notebooks[0])}."
    if chosen.left_out:
        yield "Left out:"
        for reason in sorted(set(chosen.left_out.values())):
            paths = [path for path, why in chosen.left_out.items() if why == reason]
            yield from _listed(reason.capitalize(), paths)
    if published.lacking:
        yield (
            "The site lacks these modules, so importing them will fail:"
            if published.is_self_contained
            else "These modules come from Pyodide's CDN when they are imported, if it has them:"
        )
        for module, importers in published.lacking.items():
            yield from _listed(module, importers)
    yield from _listed("Kept in the site", published.kept, indent="")
    source = "all of it from the site" if published.is_self_contained else "Pyodide from its CDN"
    yield f"A first visit fetches about {_size(published.download)} uncompressed, {source}."
    yield f"The site is {site} ({_size(published.size)}). Any web host can serve it. To try it:"
    yield f'  python -m http.server --bind 127.0.0.1 --directory "{site}"'


def _listed(title: str, paths: Sequence[str], indent: str = "  ") -> Iterator[str]:
    if paths:
        more = f", and {len(paths) - MOST_NAMED:,} more" if len(paths) > MOST_NAMED else ""
        yield f"{indent}{title}: {', '.join(map(one_line, paths[:MOST_NAMED]))}{more}"


def _size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 100_000 else f"{size / 1e3:.1f} kB"
