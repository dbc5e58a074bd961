import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  arrivalFrom,
  type Cell,
  egress,
  escape,
  escapeEveryone,
  Grid,
  init,
  load,
  route,
} from "gridwave";
import { bytes, flags, npy } from "./parity.js";
import { command, ROOT, scratch } from "./support.js";

await init();

test("a route at any angle has clear legs", () => {
  const yard = Grid.fromText(".....\n..#..\n..#..");
  const cells = route(yard, [2, 0], [2, 4], { moves: "any" })?.cells ?? [];
  equal(cells.length, 4);
  ok(cells.slice(1).every((cell, at) => yard.isClear(cells[at] as Cell, cell)));
  equal(yard.isClear([2, 0], [2, 4]), false);
  throws(() => escape(yard, [0, 0], { moves: "any" }), RangeError);
});

test("a check of a drawn plan gives the same bits as the command line", async (t) => {
  const [plan, folder] = [join(ROOT, "examples/building/ground.png"), scratch(t)];
  const grid = (await load(readFileSync(plan), { cellSize: 0.05 })).withMinWall(0.12);
  const west = Array.from({ length: 22 }, (_, at): Cell => [189 + at, 32]);
  const south = Array.from({ length: 36 }, (_, at): Cell => [357, 392 + at]);
  const options = { maxTravel: 20, people: 120, clearance: 0.2 };
  const check = egress(grid, [...west, ...south], options);
  const doors = ["--exit=line:189,32:210,32", "--exit=line:357,392:357,427"];
  const reading = { cellSize: 0.05, minWall: 0.12, output: "v.npy" };
  const theirs = command(folder, "egress", plan, ...doors, ...flags({ ...options, ...reading }));
  deepEqual(bytes(check.values), npy(join(folder, "v.npy")));
  deepEqual(
    [check.passed, check.areaOver, check.time, check.exits, check.sealedRooms, check.route.cells],
    [false, theirs.area_over, theirs.time, theirs.exits, theirs.sealed_rooms, theirs.route],
  );
  equal(check.outside[0], 1);
  throws(() => egress(grid, west), { name: "RangeError", option: "outside", cell: [359, 409] });
});

test("an escape has ignition times, an end and people", () => {
  const hall = Grid.fromText(".......");
  const scene = {
    fires: [
      [0, 0],
      [0, 6],
    ],
    exits: [0, 6],
  } as const;
  equal(escape(hall, [0, 3], { ...scene, fireTimes: [10, 7.5] }).slack, 4.5);
  equal(escape(hall, [0, 3], { ...scene, fireTimes: 10, until: 9 }).slack, 6);
  throws(() => escape(hall, [0, 3], { ...scene, fireTimes: [1] }), /fireTimes/);
  const house = Grid.fromText(".....\n.###.\n.#...\n.###.");
  const alone = { exits: [2, 3], until: 1, people: 10, outside: "edge", queues: false } as const;
  const count = escapeEveryone(house, alone);
  deepEqual([count.peopleSafe, count.peopleTrapped, count.peopleSealed], [5, 5, 0]);
});

test("frames give an arrival that knows its end", () => {
  const frames = [[0.7, 0.1, 0, 0], Float32Array.of(0.2, 0.9, 0.5, NaN)];
  const arrival = arrivalFrom(frames, [10, 20], { above: 0.5 });
  deepEqual(arrival, { values: Float64Array.of(10, 20, Infinity, Infinity), until: 20 });
  const [hall, exits] = [Grid.fromText("...."), [0, 3] as const];
  equal(escape(hall, [0, 2], { exits, arrival }).slack, 19);
  equal(escape(hall, [0, 2], { exits, arrival, until: 50 }).slack, 49);
  throws(() => arrivalFrom(frames, [20, 10], { below: 1 }), /must rise/);
});

test("a crowd of groups gives the same bits as the command line", (t) => {
  const [plan, folder] = ["#######\n#.....#\n#.....E\n#.....#\n#######\n", scratch(t)];
  const people = [
    { where: "box:1,1:3,2", count: 12, speed: [1, 1.4], delay: [0, 5] },
    { count: 8, exit: 0 },
  ] as const;
  writeFileSync(join(folder, "room.txt"), plan);
  writeFileSync(join(folder, "people.json"), JSON.stringify(people));
  const [room, options] = [Grid.fromText(plan), { seed: 5, runs: 3, boundary: 0.1 }];
  const ask = (...words: string[]) =>
    command(folder, ...words, "room.txt", "--people=people.json", ...flags(options));

  const [check, theirs] = [egress(room, [2, 6], { people, ...options }), ask("egress")];
  deepEqual(
    [check.time, [...(check.timesOut ?? [])], [...(check.runTimes ?? [])]],
    [theirs.time, theirs.times_out, theirs.run_times],
  );
  deepEqual([check.bottlenecks?.[0]?.kind, check.bottlenecks?.[0]?.people], ["exit", 20]);

  const race = { exits: [2, 6], until: 12, people, ...options } as const;
  const count = escapeEveryone(room, race);
  equal(count.peopleSafe, ask("escape", "--everyone", "--until=12").people_safe);
  ok((count.peopleTrapped ?? 0) > 0);
  equal(escapeEveryone(room, { exits: [2, 6], until: 12, people, queues: false }).peopleTrapped, 0);
  equal(egress(room, [2, 6], { people, loseEachExit: true }).without?.[0]?.peopleSealed, 20);
  throws(() => egress(room, [2, 6], { people: [{ count: 1, pace: 2 } as never] }), /pace/);
});

test("a stair keeps its width in a map's data", () => {
  const house = Grid.fromText("..#..");
  house.link([0, 1], [0, 3], 5, { width: 1.4 });
  equal(Grid.fromData(house.toData()).links[0]?.width, 1.4);
});
