"""Markdown tables."""

from collections.abc import Sequence

from gridwave.dask import Progress

SEARCH_HEADINGS = ["rounds", "visits per chunk", "solves per cell", "edges moved"]


def search_columns(last: Progress, side: int) -> list[str]:
    """What a search took, before each chunk is solved once more for the result."""
    return [
        str(last.rounds),
        f"{last.visits / last.chunks:.1f}",
        f"{last.cells_solved / side**2:.2f}",
        f"{last.bytes_moved / 2**20:.0f} MiB",
    ]


def print_heading(title: str, headings: Sequence[str]) -> None:
    print(f"\n{title}\n")
    print_row(headings)
    print_row(["---", *["--:"] * (len(headings) - 1)])


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
