"""Tells the caller how far a search has come."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

from tqdm import tqdm


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far `distance` has come. Its `progress` function gets one after each batch of tasks."""

    chunks: int
    """How many chunks the raster has."""
    checked: int
    """Chunks whose cells have been checked. All are, before the first round."""
    reached: int
    """Chunks that the wave has reached."""
    waiting: int
    """Chunks that need a visit. The search ends after a round that leaves none."""
    rounds: int
    """Rounds of visits so far."""
    visits: int
    """Visits so far. Each reads one chunk."""
    cells_solved: int
    """Cells that the visits have solved, repeats included."""
    bytes_moved: int
    """Bytes of edges that have gone between the client and the tasks, in both directions."""


class Meter:
    """The running counts behind `Progress`."""

    def __init__(self, chunks: int, listener: Callable[[Progress], object]) -> None:
        self._listener = listener
        self.chunks = chunks
        self.checked = self.reached = self.waiting = 0
        self.rounds = self.visits = self.cells_solved = self.bytes_moved = 0

    def report(self) -> None:
        self._listener(Progress(**{f.name: getattr(self, f.name) for f in fields(Progress)}))


@contextmanager
def metered(chunks: int, progress: bool | Callable[[Progress], object] | None) -> Iterator[Meter]:
    """A meter that reports as the `progress` option asks."""
    if callable(progress):
        yield Meter(chunks, progress)
        return
    if progress is not None and not isinstance(progress, bool):
        raise TypeError(f"`progress` must be True, False, None or a function, not {progress!r}")
    if progress is False or (progress is None and not _is_watched()):
        yield Meter(chunks, lambda _: None)
        return

    delay = 0 if progress else 1
    # No time to go is shown, since the wave may never reach some chunks, and return to others.
    layout = "{desc} |{bar}| {n}/{total} chunks [{elapsed}{postfix}]"
    with tqdm(desc="checked", total=chunks, bar_format=layout, delay=delay, miniters=0) as bar:

        def draw(now: Progress) -> None:
            if now.rounds:
                bar.set_description_str("reached", refresh=False)
                bar.set_postfix_str(f"round {now.rounds}, {now.waiting} waiting", refresh=False)
            bar.update((now.reached if now.rounds else now.checked) - bar.n)

        yield Meter(chunks, draw)


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
