// Nothing is freed by hand here, and no loop lets a finalizer run.

import { deepEqual, equal, ok } from "node:assert/strict";
import { mock, test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as gw from "gridwave";
import { distance, Grid } from "gridwave";
import { cellAt, openGrid, ROOM, seeded } from "./support.js";

const instances = mock.method(WebAssembly, "Instance");
setFlagsFromString("--expose-gc");
const collectGarbage: () => void = runInNewContext("gc");
await gw.init();

function moduleBytes(): number {
  const instance = instances.mock.calls.at(-1)?.result as unknown as WebAssembly.Instance;
  return (instance.exports.memory as WebAssembly.Memory).buffer.byteLength;
}

function scriptBytes(): number {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test("a hundred thousand rounds of calls leak nothing", () => {
  const [grid, random] = [openGrid(8, 8), seeded(3)];
  const play = (rounds: number) => {
    for (let round = 0; round < rounds; round++) {
      grid.set([1 + random(6), random(8)], random(2) === 0);
      distance(grid, [0, 0]).nextStep([0, 7]);
      gw.route(Grid.fromText(ROOM), [0, 0], [0, 4]);
      gw.escape(grid, [0, 0], { fires: [7, 7] });
    }
  };
  play(5_000);
  const before = [moduleBytes(), scriptBytes()] as const;
  play(100_000);
  ok(
    moduleBytes() <= before[0] + (1 << 17),
    `the module grew from ${before[0]} to ${moduleBytes()}`,
  );
  ok(scriptBytes() <= before[1] + (1 << 20), `the heap grew from ${before[1]} to ${scriptBytes()}`);
});

test("fields on a large map reuse their memory", () => {
  gw.releaseScratch();
  const grid = openGrid(512, 512);
  for (let col = 0; col < 200; col++) distance(grid, [0, col]);
  ok(moduleBytes() < 12 << 20, `${moduleBytes()} bytes`);
});

test("a field that takes over an older one's array has no trace of it, and spoils no other", () => {
  const [grids, random] = [[Grid.fromText(ROOM), openGrid(5, 3), openGrid(40, 40)], seeded(5)];
  const solvers = Array.from({ length: 200 }, () => {
    const grid = grids[random(3)] as Grid;
    const options = { limit: random(9), dtype: random(3) === 0 ? "float64" : "int32" } as const;
    const source: gw.Cell = [random(3), random(2)];
    return () => distance(grid, source, options);
  });
  const fields = solvers.map((solve) => solve());
  const parts = (field: gw.Field) => [field.values, field.directions];
  const alone = solvers.map((solve) => {
    gw.releaseScratch();
    return parts(solve());
  });
  deepEqual(fields.map(parts), alone);
});

test("each field keeps the map that it was solved on, through any number of edits", () => {
  const [side, random] = [12, seeded(4)];
  const grid = Grid.fromCosts(side, side, new Float64Array(side * side).fill(1));
  const kept = [];
  for (let edit = 0; edit < 3000; edit++) {
    grid.set(cellAt(1 + random(side * side - 1), side), [false, true, NaN, 3][random(4)] as number);
    if (edit % 4 === 0) kept.push({ field: distance(grid, [0, 0]), costs: grid.toCosts() });
  }
  for (const { field, costs } of kept.reverse()) {
    const again = distance(Grid.fromCosts(side, side, costs), [0, 0]);
    deepEqual([field.values, field.directions], [again.values, again.directions]);
  }
});

test("grids and results outlive the engine's memory, and their arguments", () => {
  const [mask, sources] = [Uint8Array.of(1, 1, 1, 1), Uint8Array.of(0, 1, 0, 0)];
  const grid = Grid.fromMask(1, 4, mask);
  const away = distance(grid, sources).flee();
  grid.set([0, 0], false);
  const wide = grid.withClearance(1);
  mask.fill(0);
  sources.fill(1);
  gw.releaseScratch();
  deepEqual(away.nextStep([0, 2]), [0, 3]);
  deepEqual([grid.toMask().join(""), wide.toMask().join("")], ["0111", "0011"]);
  equal(away.values[3], -2.4);
});
