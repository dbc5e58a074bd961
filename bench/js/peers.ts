// The other libraries, each prepared for a map and used as its own documentation shows.

import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Cell, Grid } from "gridwave";

const require = createRequire(resolve("bench/js/libraries/package.json"));

export interface Router {
  /** The length of the shortest route. */
  length(start: Cell, goal: Cell): number;
  /** What the library needs between two searches. It is not timed. */
  reset?(): void;
}

/** Rows of 1 for a wall, and 0 for open ground. */
function matrix(grid: Grid): number[][] {
  const [mask, cols] = [grid.toMask(), grid.cols];
  return Array.from({ length: grid.rows }, (_, row) =>
    Array.from(mask.subarray(row * cols, (row + 1) * cols), (open) => 1 - open),
  );
}

/** PathFinding.js writes on its grid, so each search needs a clone. */
function pathFinding(grid: Grid, name: string, moves: 4 | 8): Router {
  const library = require("pathfinding");
  const { Never, OnlyWhenNoObstacles } = library.DiagonalMovement;
  const finder = new library[name]({
    diagonalMovement: moves === 4 ? Never : OnlyWhenNoObstacles,
    // Its default overestimates with diagonals, and then misses the shortest route.
    heuristic: moves === 4 ? library.Heuristic.manhattan : library.Heuristic.octile,
  });
  const original = new library.Grid(matrix(grid));
  let fresh = original.clone();
  return {
    length: ([row, col], [toRow, toCol]) =>
      library.Util.pathLength(finder.findPath(col, row, toCol, toRow, fresh)),
    reset: () => {
      fresh = original.clone();
    },
  };
}

export const breadthFirst = (grid: Grid): Router => pathFinding(grid, "BreadthFirstFinder", 4);

export const jumpPoints = (grid: Grid, moves: 4 | 8): Router =>
  pathFinding(grid, "JumpPointFinder", moves);

/** Its diagonals cost 1.4 and its heuristic can overestimate with them, so it runs with 4 moves. */
export function easyStar(grid: Grid): Router {
  const finder = new (require("easystarjs").js)();
  finder.setGrid(matrix(grid));
  finder.setAcceptableTiles([0]);
  finder.enableSync();
  return {
    length([row, col], [toRow, toCol]) {
      let length = NaN;
      finder.findPath(col, row, toCol, toRow, (path: unknown[]) => {
        length = path.length - 1;
      });
      finder.calculate();
      return length;
    },
  };
}

/** It builds a graph of the map's corners first, which no edit may change. */
export function l1(grid: Grid): Router {
  const walls = require("ndarray")(
    Uint8Array.from(grid.toMask(), (open) => 1 - open),
    grid.shape,
  );
  const planner = require("l1-path-finder")(walls);
  return { length: (start, goal) => planner.search(...start, ...goal, []) };
}
