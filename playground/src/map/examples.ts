import type { Cell } from "gridwave";
import { blankTerrain, DEFAULTS, indexOf, Kind, type Scene, type Terrain } from "./scene.js";

/** Top, left, bottom and right, each included. */
type Box = [number, number, number, number];

function fill(terrain: Terrain, boxes: Box[], cells: Uint8Array | Float64Array, value: number) {
  for (const [top, left, bottom, right] of boxes) {
    for (let row = top; row <= bottom; row++) {
      cells.fill(value, indexOf(terrain, [row, left]), indexOf(terrain, [row, right]) + 1);
    }
  }
}

// biome-ignore format: a line for each part of the building.
const OFFICE: Record<"walls" | "doors" | "desks" | "exits", Box[]> = {
  walls: [
    [0, 0, 0, 71], [47, 0, 47, 71], [0, 0, 47, 0], [0, 71, 47, 71],
    [13, 0, 13, 71], [0, 15, 13, 15], [0, 29, 13, 29], [0, 52, 13, 52],
    [34, 0, 34, 71], [34, 19, 47, 19], [34, 37, 47, 37], [34, 54, 47, 54],
    [18, 6, 18, 65], [29, 6, 29, 65], [18, 6, 29, 6], [18, 24, 29, 24], [18, 65, 29, 65],
    [13, 42, 29, 42],
  ],
  doors: [
    [13, 9, 13, 11], [13, 18, 13, 20], [13, 32, 13, 34], [13, 46, 13, 48], [13, 65, 13, 67],
    [34, 13, 34, 15], [34, 23, 34, 25], [34, 48, 34, 50], [34, 58, 34, 60], [42, 37, 44, 37],
    [18, 10, 18, 12], [22, 24, 24, 24], [29, 36, 29, 38], [22, 65, 24, 65],
  ],
  desks: [
    [4, 4, 8, 5], [5, 20, 6, 25], [4, 36, 5, 38], [4, 43, 9, 44], [8, 57, 9, 62],
    [22, 14, 25, 18], [22, 48, 25, 58], [39, 9, 40, 15], [39, 25, 43, 30], [39, 61, 43, 62],
  ],
  exits: [[14, 0, 17, 0], [30, 71, 33, 71]],
};

function office(): Scene {
  const terrain = blankTerrain(48, 72);
  fill(terrain, [...OFFICE.walls, ...OFFICE.desks], terrain.kinds, Kind.wall);
  fill(terrain, OFFICE.doors, terrain.kinds, Kind.open);
  fill(terrain, OFFICE.exits, terrain.kinds, Kind.exit);
  fill(terrain, [[15, 17, 15, 17]], terrain.kinds, Kind.fire);
  return { ...DEFAULTS, terrain, start: [42, 5], goal: [4, 64], cellSize: 0.5, maxTravel: 25 };
}

/** Smooth noise from 0 to 1, with features about `scale` cells wide. */
function noise([row, col]: Cell, scale: number): number {
  const corner = (y: number, x: number) => {
    const mixed = Math.imul(
      Math.imul(y, 0x27d4eb2d) ^ Math.imul(x + scale, 0x165667b1),
      0x85ebca6b,
    );
    return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) / 2 ** 32;
  };
  const blend = (a: number, b: number, share: number) => a + (b - a) * share ** 2 * (3 - 2 * share);
  const [y, x] = [Math.floor(row / scale), Math.floor(col / scale)];
  const along = (y: number) => blend(corner(y, x), corner(y, x + 1), col / scale - x);
  return blend(along(y), along(y + 1), row / scale - y);
}

/** A map with walls wherever `cost` is infinite, and a clearing at each place. */
function landscape(rows: number, cols: number, cost: (cell: Cell) => number): Scene {
  const terrain = blankTerrain(rows, cols);
  const at = (down: number, across: number): Cell => [
    Math.round(down * rows),
    Math.round(across * cols),
  ];
  const [start, goal, fire] = [at(0.6, 0.3), at(0.2, 0.8), at(0.7, 0.15)];
  const costs = new Float64Array(rows * cols).fill(1);
  for (let index = 0; index < costs.length; index++) {
    const [row, col] = [Math.floor(index / cols), index % cols];
    const isClear = [start, goal, fire].some(([y, x]) => Math.hypot(y - row, x - col) < rows / 25);
    const price = cost([row, col]);
    if (price < Infinity) costs[index] = price;
    else if (!isClear) terrain.kinds[index] = Kind.wall;
  }
  terrain.kinds[indexOf(terrain, fire)] = Kind.fire;
  terrain.costs = costs.some((price) => price !== 1) ? costs : null;
  return { ...DEFAULTS, terrain, start, goal };
}

export const EXAMPLES = {
  office,
  caves: () =>
    landscape(512, 512, (cell) => (noise(cell, 19) + noise(cell, 6) / 3 > 0.76 ? Infinity : 1)),
  marsh: () =>
    landscape(128, 192, (cell) =>
      noise(cell, 11) > 0.85 ? Infinity : 1 + Math.round(9 * noise(cell, 17) ** 2),
    ),
  blank: (): Scene => ({
    ...DEFAULTS,
    terrain: blankTerrain(48, 72),
    start: [36, 12],
    goal: [12, 60],
  }),
};
