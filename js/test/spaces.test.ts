// Links, stacks, voxels, hexagons and slopes.

import { deepEqual, equal, throws } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as gw from "gridwave";
import { distance, Grid, route, UNREACHED } from "gridwave";
import { bytes, flags, npy } from "./parity.js";
import { command, openGrid, scratch, seeded } from "./support.js";

await gw.init();

test("a link is one more move, until it is removed", () => {
  const grid = Grid.fromText("..#..");
  grid.link([0, 1], [0, 3], 5, { oneWay: true, fire: false });
  deepEqual(grid.links, [{ from: [0, 1], to: [0, 3], cost: 5, oneWay: true, fire: false }]);
  const way = route(grid, [0, 0], [0, 4]);
  deepEqual([way?.cost, way?.links, route(grid, [0, 4], [0, 0])], [7, [1], null]);
  deepEqual(distance(grid, [0, 4]).nextStep([0, 1]), [0, 3]);
  equal(gw.fireTimes(grid, { fires: [0, 0] })[3], Infinity);
  deepEqual([grid.unlink([0, 3], [0, 1]), route(grid, [0, 0], [0, 4])], [1, null]);
  throws(() => grid.link([0, 0], [0, 2], 1), { name: "RangeError", message: /wall/ });
});

test("floors are joined by their links", () => {
  const house = Grid.fromText("S.\n\n.G", { layers: 2, cellSize: [3, 1, 1] });
  deepEqual([house.shape, house.markers.goal, house.cellSize], [[2, 1, 2], [[1, 0, 1]], [3, 1, 1]]);
  throws(() => distance(house, [0, 0, 0]), /`moves`/);
  house.link([0, 0, 0], [1, 0, 0], 4);
  equal(route(house, [0, 0, 1], [1, 0, 1])?.cells.join(" "), "0,0,1 0,0,0 1,0,0 1,0,1");
  throws(() => house.get([0, 0] as never), { name: "RangeError", message: /has no layer/ });
});

test("voxels have directions of three numbers", () => {
  const column = Grid.fromMask(1, 1, [1, 1, 0], { layers: 3 });
  const field = distance(column, [0, 0, 0], { moves: 6 });
  deepEqual([...field.values], [0, 1, UNREACHED]);
  deepEqual([...field.directions], [0, 0, 0, -1, 0, 0, 0, 0, 0]);
  deepEqual([...column.wallDistance({ moves: 6 })], [2, 1, 0]);
  deepEqual(column.snap([2, 0, 0], 1, { moves: 6 }), [1, 0, 0]);
});

test("a hexagon has six neighbours", () => {
  equal(distance(openGrid(3, 3), [1, 1], { hex: "odd-r" }).values.join(""), "211101211");
});

test("a stack's data keeps a link whose end has become a wall", () => {
  const links = [{ from: [0, 0, 0], to: [1, 0, 1], cost: 2 }] as const;
  const house = Grid.fromCosts(1, 2, [1, 2, 3, 4], { layers: 2, cellSize: [3, 1, 2], links });
  house.set([1, 0, 1], false);
  const twin = Grid.fromData<gw.StackCell>(house.toData());
  deepEqual(twin.toData(), house.toData());
  twin.set([1, 0, 1], true);
  equal(route(twin, [0, 0, 0], [1, 0, 1])?.cost, 2);
});

test("slopes give the command line's bits", (t) => {
  const [folder, random] = [scratch(t), seeded(6)];
  const rows = Array.from({ length: 40 }, () => Array.from({ length: 50 }, () => random(90) / 9));
  writeFileSync(join(folder, "heights.csv"), rows.join("\n"));
  const ground = Grid.fromMask(40, 50, new Uint8Array(2000).fill(1), { elevation: rows.flat() });
  for (const walk of ["tobler", "r.walk"] as const) {
    const options = { walk, maxSlope: 0.3, moves: 16, cellSize: 30 } as const;
    command(
      folder,
      "distance",
      "heights.csv",
      ...flags({ ...options, to: "3,4", output: "v.npy" }),
    );
    const field = distance(Grid.fromData(ground.toData()), [3, 4], options);
    deepEqual(bytes(field.values), npy(join(folder, "v.npy")));
  }
});

test("a map in degrees is measured in metres, across its seam too", () => {
  const equator = Grid.fromMask(1, 3600, new Uint8Array(3600).fill(1), {
    degrees: [0.05, 0.1, 0.1],
  });
  equal(route(Grid.fromData(equator.toData()), [0, 0], [0, 3599])?.cost.toFixed(), "11132");
});

test("every kind of space gives the command line's bits", (t) => {
  const [folder, random] = [scratch(t), seeded(5)];
  const row = () => `.${Array.from({ length: 36 }, () => (random(5) ? "." : "#")).join("")}`;
  const text = Array.from({ length: 60 }, row).join("\n");
  writeFileSync(join(folder, "stack.txt"), text);
  const stack = Grid.fromText(text, { layers: 3 });
  stack.link([0, 5, 0], [2, 9, 0], 3);
  const map = ["stack.txt", "--layers", "3", "--link", "0,5,0", "2,9,0", "3"];
  const walkers = [{}, { moves: 8 }, { moves: 6 }, { moves: 18 }, { moves: 26 }, { hex: "even-q" }];
  for (const walker of walkers as gw.MoveOptions[]) {
    const outputs = { to: "0,0,0", output: "v.npy", directions: "d.npy" };
    command(folder, "distance", ...map, ...flags({ ...walker, ...outputs }));
    const field = distance(stack, [0, 0, 0], walker);
    deepEqual(bytes(field.values), npy(join(folder, "v.npy")));
    deepEqual(bytes(field.directions), npy(join(folder, "d.npy")));
  }
});
