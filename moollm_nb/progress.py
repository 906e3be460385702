"""A progress bar that is one output, updated in place, so the saved notebook shows its end."""

from collections.abc import Callable

from IPython.display import DisplayHandle


class ProgressBar:
    def __init__(self, unit: str = "") -> None:
        self._unit = unit
        self._handle: DisplayHandle | None = None

    def __call__(self, done: float, total: int) -> None:
        words = f"{int(done):,} of {total:,} {self._unit}".rstrip()
        bar = (
            f'<progress value="{done}" max="{max(total, 1)}" style="width:20em"></progress> {words}'
        )
        handle = self._handle or DisplayHandle()  # type: ignore[no-untyped-call]
        show: Callable[..., None] = handle.update if self._handle else handle.display
        show({"text/plain": words, "text/html": bar}, raw=True)
        self._handle = handle
