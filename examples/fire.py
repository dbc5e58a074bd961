"""A solution to problem 4179 with one mistake, for `gridwave judge --test` to find."""

import math
import sys
from collections import deque

Cell = tuple[int, int]

rows = sys.stdin.read().split()[2:]
cells = {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}


def beside(cell: Cell) -> list[Cell]:
    r, c = cell
    return [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]


def spread(symbol: str, burns: dict[Cell, int]) -> dict[Cell, int]:
    """When each cell is first reached from those with the symbol, ahead of the fire."""
    times = {cell: 0 for cell in cells if cells[cell] == symbol}
    queue = deque(times)
    while queue:
        cell = queue.popleft()
        time = times[cell] + 1
        for step in beside(cell):
            is_new = cells.get(step, "#") != "#" and step not in times
            if is_new and time <= burns.get(step, math.inf):
                times[step] = time
                queue.append(step)
    return times


walker = spread("J", spread("F", {}))
out = [time + 1 for cell, time in walker.items() if any(s not in cells for s in beside(cell))]
print(min(out, default="IMPOSSIBLE"))
