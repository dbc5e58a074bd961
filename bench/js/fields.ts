import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type Cell, distance, type Grid, UNREACHED } from "gridwave";
import type { Benchmark } from "./maps.js";
import { breadthFirst } from "./peers.js";
import { best, columnMeans, inTurns, printHead, printRow } from "./timing.js";

const isReached = (value: number): boolean => value !== UNREACHED && value !== Infinity;

/** The native engine's time for the field, once its values are seen to add up to the same. */
function native(grid: Grid, source: Cell, moves: 4 | 8): number {
  const line = [...grid.shape, ...source, moves].map(String);
  const options = { input: grid.toMask(), encoding: "utf8" } as const;
  const printed = execFileSync("target/release/gridwave-bench-native", line, options);
  const [time = NaN, sum] = printed.split(" ").map(Number);
  const values = Array.from(distance(grid, source, { moves }).values).filter(isReached);
  assert.equal(
    values.reduce((total, value) => total + value),
    sum,
  );
  return time;
}

/** PathFinding.js has no fields, but a search for the farthest cell visits every other. */
function flood(grid: Grid, source: Cell): number {
  const { values } = distance(grid, source);
  const farthest = Array.from(values)
    .filter(isReached)
    .reduce((a, b) => Math.max(a, b));
  const index = values.indexOf(farthest);
  const goal: Cell = [Math.floor(index / grid.cols), index % grid.cols];
  const peer = breadthFirst(grid);
  return best(() => assert.equal(peer.length(source, goal), farthest), peer.reset);
}

export function fields(maps: Iterable<Benchmark>): void {
  const ratios = ["PathFinding.js ÷ gridwave", "gridwave ÷ native", "with `out`", "8 moves"];
  printHead("field", "gridwave (ms)", ...ratios);
  const rows = [];
  for (const { name, grid, pairs } of maps) {
    const source = pairs.at(-1)?.[0] as Cell;
    const out = new Int32Array(grid.rows * grid.cols);
    const [time = NaN, natively = NaN, withOut = NaN, eight = NaN, eightNatively = NaN] = inTurns([
      () => best(() => distance(grid, source)),
      () => native(grid, source, 4),
      () => best(() => distance(grid, source, { out })),
      () => best(() => distance(grid, source, { moves: 8 })),
      () => native(grid, source, 8),
    ]);
    const peer = flood(grid, source);
    const row = [peer / time, time / natively, withOut / natively, eight / eightNatively];
    printRow(name, [time, ...row]);
    rows.push(row);
  }
  printRow("geometric mean", ["", ...columnMeans(rows)]);
}
