import type { Cell } from "gridwave";
import { indexOf, isOnMap, isSame, Kind, type Scene, type Terrain } from "./scene.js";

export interface Brush {
  kind: Kind;
  cost: number;
  /** Its side, in cells. */
  size: number;
}

/**
 * The cells of a line, with no diagonal gap, so that a wall drawn along it lets nothing through.
 *
 * The engine runs in a worker, and a stroke can't wait for it. A test checks that these are the
 * cells of the command line's `line:A:B`.
 */
export function line(from: Cell, to: Cell): Cell[] {
  const isInOrder = (from[0] - to[0] || from[1] - to[1]) < 0;
  const [[row, col], [lastRow, lastCol]] = isInOrder ? [from, to] : [to, from];
  const [down, across] = [Math.abs(lastRow - row), Math.abs(lastCol - col)];
  const cells: Cell[] = [[row, col]];
  for (let rows = 0, cols = 0; rows + cols < down + across; ) {
    if ((2 * rows + 1) * across < (2 * cols + 1) * down) rows++;
    else cols++;
    cells.push([row + Math.sign(lastRow - row) * rows, col + Math.sign(lastCol - col) * cols]);
  }
  return cells;
}

/** A copy to paint on, so that undo keeps the original. */
export function copyOf(terrain: Terrain): Terrain {
  return { ...terrain, kinds: terrain.kinds.slice(), costs: terrain.costs?.slice() ?? null };
}

/**
 * Paints the brush on each cell of a path. It writes to the terrain's arrays.
 *
 * Walls leave out the start, the goal and the ends of links. Plain ground removes a link.
 */
export function paint(scene: Scene, path: Cell[], { kind, cost, size }: Brush): Terrain {
  const terrain = { ...scene.terrain };
  if (cost !== 1) terrain.costs ??= new Float64Array(terrain.kinds.length).fill(1);
  const ends = terrain.links.flatMap(({ from, to }) => [from, to]);
  const pinned = new Set([scene.start, scene.goal, ...ends].map((cell) => indexOf(terrain, cell)));
  for (const cell of path.flatMap((centre) => square(centre, size))) {
    const index = indexOf(terrain, cell);
    if (!isOnMap(terrain, cell) || (kind === Kind.wall && pinned.has(index))) continue;
    terrain.kinds[index] = kind;
    if (terrain.costs) terrain.costs[index] = cost;
    if (kind === Kind.open && cost === 1 && pinned.has(index)) {
      terrain.links = terrain.links.filter(
        ({ from, to }) => !isSame(from, cell) && !isSame(to, cell),
      );
    }
  }
  if (terrain.costs?.every((each) => each === 1)) terrain.costs = null;
  return terrain;
}

export function square([row, col]: Cell, side: number): Cell[] {
  const back = (side - 1) >> 1;
  return Array.from({ length: side * side }, (_, at) => [
    row - back + Math.floor(at / side),
    col - back + (at % side),
  ]);
}
