import assert from "node:assert/strict";
import { type Grid, route } from "gridwave";
import type { Benchmark } from "./maps.js";
import { easyStar, jumpPoints, l1, type Router } from "./peers.js";
import { best, columnMeans, printHead, printRow } from "./timing.js";

function gridwave(grid: Grid, moves: 4 | 8): Router {
  return { length: (start, goal) => route(grid, start, goal, { moves })?.cost ?? NaN };
}

/** The mean time for a route, once its length is seen to be that of `reference`. */
function time(router: Router, reference: Router, pairs: Benchmark["pairs"]): number {
  const once = ([start, goal]: Benchmark["pairs"][number]) => {
    let length = NaN;
    const search = () => {
      length = router.length(start, goal);
    };
    const least = best(search, router.reset, 20);
    assert.ok(Math.abs(length - reference.length(start, goal)) < 1e-6, `from ${start} to ${goal}`);
    return least;
  };
  return pairs.reduce((sum, pair) => sum + once(pair), 0) / pairs.length;
}

export function routes(maps: Iterable<Benchmark>): void {
  const peers = ["jump points", "easystarjs", "l1-path-finder", "jump points, 8 moves"];
  printHead("route", "gridwave (ms)", "8 moves (ms)", "l1's preparation (ms)", ...peers);
  const rows = [];
  for (const { name, grid, pairs } of maps) {
    const [four, eight] = [gridwave(grid, 4), gridwave(grid, 8)];
    const [withFour, withEight] = [time(four, four, pairs), time(eight, eight, pairs)];
    const began = performance.now();
    const planner = l1(grid);
    const preparation = performance.now() - began;
    const straight = [jumpPoints(grid, 4), easyStar(grid), planner];
    const row = straight.map((peer) => time(peer, four, pairs) / withFour);
    row.push(time(jumpPoints(grid, 8), eight, pairs) / withEight);
    printRow(name, [withFour, withEight, preparation, ...row]);
    rows.push(row);
  }
  printRow("geometric mean", ["", "", "", ...columnMeans(rows)]);
}
