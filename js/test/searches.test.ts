// Answers that are small enough to work out by hand.

import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { test } from "node:test";
import * as gw from "gridwave";
import { type Cell, distance, Grid, route, UNREACHED } from "gridwave";
import { openGrid, ROOM } from "./support.js";

await gw.init();
const U = UNREACHED;

test("a field is integers where it can be", () => {
  const grid = Grid.fromText(ROOM);
  const { values } = distance(grid, [[0, 0]]);
  deepEqual(values, Int32Array.of(0, 1, U, 7, 8, 1, 2, U, 6, 7, 2, 3, 4, 5, 6));
  const floats = Float64Array.from(values, (value) => (value === U ? Infinity : value));
  deepEqual(distance(grid, [0, 0], { dtype: "float64" }).values, floats);
  equal(distance(grid, [0, 0], { moves: 8 }).values[6], Math.SQRT2);
});

test("costs are priced by the model and the way of travel", () => {
  const grid = Grid.fromCosts(1, 3, [2, 4, 8]);
  const values = (options: gw.DistanceOptions) => [...distance(grid, [0, 0], options).values];
  deepEqual(values({}), [0, 3, 9]);
  deepEqual(values({ costModel: "enter" }), [0, 2, 6]);
  deepEqual(values({ costModel: "enter", travel: "from" }), [0, 4, 12]);
  deepEqual(values({ cellSize: [5, 2], limit: 6 }), [0, 6, Infinity]);
});

test("sources are cells, a mask or the border, with start values", () => {
  const grid = Grid.fromText("#....");
  const values = (sources: gw.Places, startValues?: number | number[]) => [
    ...distance(grid, sources, { startValues }).values,
  ];
  deepEqual(values(Uint8Array.of(1, 1, 0, 0, 1), [9, -1, 1]), [U, -1, 0, 1, 1]);
  deepEqual(values([0, 2], [0, 0, 5, 0, 0]), [U, 6, 5, 6, 7]);
  deepEqual(values("border", 3), [U, 3, 3, 3, 3]);
});

test("the parts of a field agree, whatever is written to its values", () => {
  const field = distance(Grid.fromText("....#."), Uint8Array.of(1, 0, 0, 1, 0, 0));
  field.values.fill(0);
  deepEqual(field.directions, Int8Array.of(0, 0, 0, -1, 0, 1, 0, 0, 0, 0, 0, 0));
  deepEqual(field.nearest, Int32Array.of(0, 0, 1, 1, -1, -1));
  deepEqual(field.reached, Uint8Array.of(1, 1, 1, 1, 0, 0));
  deepEqual(field.sources[1], [0, 3]);
  deepEqual([field.nextStep([0, 2]), field.nextStep([0, 3])], [[0, 3], null]);
  deepEqual([field.routeFrom([0, 1])?.cost, field.routeFrom([0, 5])], [1, null]);
  deepEqual([...field.flee(2).values], [-1, -2, -2, -1, Infinity, Infinity]);
});

test("`out` gets the values, in its own type", () => {
  const [grid, out] = [openGrid(1, 3), new Float64Array(3)];
  const first = distance(grid, [0, 0], { out });
  equal(first.values, out);
  distance(grid, [0, 2], { out });
  deepEqual([...out], [2, 1, 0]);
  deepEqual(first.nextStep([0, 1]), [0, 0]);
});

test("a movement range lists its cells", () => {
  const { cells, values } = gw.reach(Grid.fromText(".#..\n...."), [0, 0], 2);
  deepEqual([cells.join(" "), values], ["0,0 1,0 1,1", Int32Array.of(0, 1, 2)]);
});

test("routes spend their budgets", () => {
  const grid = Grid.fromText(ROOM);
  const through = route(grid, [0, 0], [0, 4], { breaks: 1, breakCost: 2 });
  deepEqual([through?.cost, through?.broken, through?.cells.length], [6, [[0, 2]], 5]);
  equal(route(grid, [0, 0], [0, 4], { breaks: 1, solid: [0, 2] })?.cost, 6);
  equal(route(grid, [0, 1], [1, 3], { jumps: 1 })?.jumps, 1);
  equal(gw.tradeoff(grid, [0, 0], [0, 4], { breaks: 3 }).join(" "), "0,8 1,4");
});

test("no route is a result, and so is the closest one", () => {
  const grid = Grid.fromText("..#.");
  equal(route(grid, [0, 0], [0, 3]), null);
  const closest = route(grid, [0, 0], [0, 3], { closest: true });
  deepEqual([closest?.complete, closest?.cells.at(-1)], [false, [0, 1]]);
  const start: gw.Cell = [0, 0];
  const found = gw.routes(
    grid,
    [start, start],
    [
      [0, 1],
      [0, 3],
    ],
  );
  deepEqual([found[0]?.cost, found[1]], [1, null]);
});

test("a wide walker, and a place that snaps", () => {
  const grid = Grid.fromText(ROOM);
  equal(route(grid, [0, 0], [0, 3], { size: 2 }), null);
  equal(route(grid, [0, 0], [0, 4], { clearance: 1 }), null);
  deepEqual(route(grid, [0, 0], [0, 2], { snap: 1 })?.cells.at(-1), [0, 1]);
});

test("a matrix, and a corridor", () => {
  const grid = Grid.fromText("...#.");
  deepEqual([...gw.matrix(grid, [0, 0], Uint8Array.of(0, 1, 1, 0, 1))], [1, 2, Infinity]);
  deepEqual([...gw.corridor(grid, [0, 0], [0, 1])], [1, 1, 3, Infinity, Infinity]);
});

test("an escape, and who else gets out", () => {
  const grid = Grid.fromText("....#.");
  const scene: gw.SlackOptions = { fires: [0, 0], exits: [0, 3], fireSpeed: 0.5 };
  const out = gw.escape(grid, [0, 1], { ...scene, delay: 1 });
  ok(out.escaped);
  deepEqual([out.time, out.slack, [...out.times], out.route.cost], [3, 2, [1, 2, 3], 2]);
  deepEqual(gw.escape(grid, [0, 1], { ...scene, delay: 2 }).route, null);
  deepEqual([...gw.slack(grid, scene)], [0, 2, 4, 6, NaN, -Infinity]);
  deepEqual([...gw.fireTimes(grid, scene)], [0, 2, 4, 6, Infinity, Infinity]);
  const { safe, trapped, sealed } = gw.escapeEveryone(grid, { ...scene, delay: 2 });
  deepEqual([safe.join(""), trapped.join(""), sealed.join("")], ["001100", "110000", "000001"]);
});

test("an integer field serves as the fire's arrival", () => {
  const grid = Grid.fromText("..#..");
  const arrival = distance(grid, [0, 0]).values;
  deepEqual([...gw.slack(grid, { arrival })], [0, 1, NaN, Infinity, Infinity]);
});

test("a route from a cell to itself is that cell, wherever it lies", () => {
  const wall = "#".repeat(100);
  const grid = Grid.fromText([wall, ...Array(7).fill(`#${".".repeat(98)}#`), wall].join("\n"));
  for (let col = 1; col < 99; col++) {
    const cell: Cell = [1 + (col % 7), col];
    const { cost, cells } = route(grid, cell, cell) ?? {};
    deepEqual([cost, cells], [0, [cell]]);
  }
});

test("a long chain of flee maps can be solved again", () => {
  let field = distance(Grid.fromText("...."), [0, 0]).flee(1);
  for (let turn = 0; turn < 6000; turn++) field = field.flee(1);
  gw.releaseScratch();
  equal(field.flee(1).values.join(), "0,1,2,3");
});

test("fires that are all in walls are refused, and minus infinity burns from the start", () => {
  const [hall, exits] = [Grid.fromText("...#"), [0, 2] as Cell];
  throws(() => gw.escape(hall, [0, 0], { exits, fires: Uint8Array.of(0, 0, 0, 1) }), /fire/);
  const arrival = Float64Array.of(Infinity, -Infinity, Infinity, Infinity);
  equal(gw.escape(hall, [0, 0], { exits, arrival }).escaped, false);
});

test("lines and boxes pick their open cells", () => {
  const grid = Grid.fromText(ROOM);
  const sources = (places: gw.Places) => distance(grid, places).sources.join(" ");
  equal(sources("line:0,0:0,3"), "0,0 0,1 0,3");
  equal(sources(["box:1,1:2,2", "line:0,4:0,4"]), "1,1 2,1 2,2 0,4");
  throws(() => sources("line:0,0:9,9"), RangeError);
  throws(() => sources("xy:1,2" as never), /`sources` takes texts such as/);
});

test("an escape can drop thin strokes", () => {
  const [hall, exits] = [Grid.fromText("..#..\n..#.."), [0, 4] as const];
  equal(gw.escape(hall, [0, 0], { exits }).escaped, false);
  equal(gw.escape(hall, [0, 0], { exits, minWall: 2 }).time, 4);
});
