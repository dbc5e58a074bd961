// What users stored with a release opens whole. These objects are what `toData` gave in ab7907f.

import { deepEqual, equal } from "node:assert/strict";
import { test } from "node:test";
import { Grid, type GridData, init, route, type StackCell } from "gridwave";

await init();

test("version 1 of a stack's data opens whole", () => {
  const link = { from: [0, 0, 0], to: [1, 1, 2], cost: 2.5, oneWay: true, fire: false };
  const data = {
    version: 1,
    rows: 2,
    cols: 3,
    cells: Uint8Array.of(1, 1, 0, 1, 0, 1, 1, 1, 1, 0, 1, 1),
    options: {
      layers: 2,
      cellSize: [3, 2, 1],
      solid: Uint8Array.of(0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0),
      elevation: null,
      links: [link],
    },
  };
  const grid = Grid.fromData<StackCell>(data as GridData);
  deepEqual([grid.shape, grid.cellSize, grid.hasCosts], [[2, 2, 3], [3, 2, 1], false]);
  deepEqual([...grid.toCosts()], [1, 1, Infinity, 1, NaN, 1, 1, 1, 1, Infinity, 1, 1]);
  deepEqual(grid.links, [link]);
  equal(route(grid, [0, 0, 0], [1, 0, 0])?.cost, 6.5);
});

test("version 1 of the data of a map in degrees opens whole", () => {
  const elevation = Float64Array.of(0, 10, 20, 30, 40, 50);
  const cells = Float64Array.of(1, 2.5, Infinity, 0, NaN, 4);
  const options = { layers: null, degrees: [60, 10, 120], solid: null, elevation, links: [] };
  const grid = Grid.fromData({ version: 1, rows: 2, cols: 3, cells, options } as GridData);
  const saved = grid.toData().options as typeof options;
  deepEqual([grid.toCosts(), grid.hasCosts], [cells, true]);
  deepEqual([saved.degrees, saved.elevation], [[60, 10, 120], elevation]);
});

test("version 3 of the data opens whole", () => {
  const links = [{ from: [0, 0], to: [0, 2], cost: 4, oneWay: false, fire: true, width: 2 }];
  const options = { layers: null, cellSize: [1, 1], kind: "board", elevation: null, links };
  const data = { version: 3, rows: 1, cols: 3, cells: Uint8Array.of(1, 0, 1), options };
  const grid = Grid.fromData(data as GridData);
  deepEqual([grid.links, grid.fences, grid.wrap], [links, [], null]);
});
