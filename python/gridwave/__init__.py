"""Distance fields, routes through walls, and escapes from fire, on grids.

    >>> import gridwave as gw
    >>> grid = gw.Grid.from_text("..#.\\n....")
    >>> field = gw.distance(grid, [(0, 0)])
    >>> field.values[1]
    array([1, 2, 3, 4], dtype=int32)
    >>> gw.route(grid, (0, 0), (0, 3), breaks=1).cost
    3.0

A cell is (row, col), from 0 at the top left. A map is a boolean array (True is open), an array
of costs, or a Grid. An array of three dimensions is a stack of layers, whose cells are
(layer, row, col). Every search has these options:

moves: 4, 8, 16 or "any", for any angle, which make a stack floors that only links join; or 6, 18
    or 26, which make it voxels. The default is 8 on a map with coordinates, a building, an image
    with a cell size and with `walk`, and else 4. A stack with no links has none.
hex: "odd-r", "even-r", "odd-q" or "even-q", in place of `moves`: cells are hexagons, and those
    rows (r) lie half a cell to the right, or those columns (q) half a cell down.
diagonal: the length of a diagonal move, from 1 to 2. The default is the square root of 2.
corners: when a diagonal may cut a wall's corner: "never" (the default), past "one", or "always".
cost_model: a move costs its length times the "mean" of both cells (the default), or times the
    cell that it will "enter".
cell_size: a cell's side, or its (height, width), after its depth on a stack. It scales every
    length.
elevation: each cell's height in metres, as an array or the path of a raster.
walk: "tobler" or "r.walk" turns costs into seconds, by the slope of each move.
max_slope: forbids a move whose rise or fall, over its run, is more than this.
clearance: the agent's radius. Cells that near a wall are blocked.
size: the agent is a square of this many cells a side, named by its top left cell.
snap: a blocked place moves to the nearest open cell within this distance.
threads: the most threads to use on a large map. The default is one for each core.
progress: a function that gets the share done, from 0 to 1, about ten times a second.

Bad values raise ValueError, wrong types TypeError, and a refused allocation MemoryError.
"""

from gridwave._egress import Exit, Room
from gridwave._links import Link
from gridwave._native import (
    UNREACHED,
    Egress,
    Escape,
    Evacuation,
    Field,
    Grid,
    Route,
    corridor,
    distance,
    egress,
    escape,
    escape_everyone,
    load,
    matrix,
    reach,
    release_scratch,
    route,
    routes,
    slack,
    tradeoff,
)
from gridwave._native import __version__ as __version__

__all__ = [
    "UNREACHED",
    "Egress",
    "Escape",
    "Evacuation",
    "Exit",
    "Field",
    "Grid",
    "Link",
    "Room",
    "Route",
    "corridor",
    "distance",
    "egress",
    "escape",
    "escape_everyone",
    "load",
    "matrix",
    "reach",
    "release_scratch",
    "route",
    "routes",
    "slack",
    "tradeoff",
]
