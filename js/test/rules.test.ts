// Rules for one query, fences, joined edges, state and time.

import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as gw from "gridwave";
import { distance, Grid, route, Schedule } from "gridwave";
import { command, openGrid, scratch, seeded } from "./support.js";

await gw.init();

const MAP = "S..~....\n...~....\n.#......\n...~..#.\nk..~...G";

test("every option gives the command line's route, or its refusal", (t) => {
  const [folder, random, schedule] = [scratch(t), seeded(1), new Schedule()];
  schedule.block("line:0,5:4,5", 2, 9.5);
  const outline = JSON.parse("[[0.45,0.3],[-0.45,0.3],[-0.45,-0.3],[0.45,-0.3]]");
  const fences: gw.Fence[] = [{ from: [2, 4], to: [2, 5], cost: 3 }];
  const choices: [gw.RouteOptions, string][] = [
    [{ occupied: [2, 3] }, "--occupied 2,3"],
    [{ stopAt: "line:1,4:3,4" }, "--stop-at line:1,4:3,4"],
    [{ costTable: { "~": 2.5 } }, "--cost-table ~=2.5"],
    [{ limit: 14 }, "--limit 14"],
    [{ moves: 8 }, "--moves 8"],
    [{ wrap: "rows" }, "--wrap rows"],
    [{ turnCost: 1.5, heading: [-1, 0] }, "--turn-cost 1.5 --heading -1,0"],
    [{ finalHeading: [0, -1] }, "--final-heading 0,-1"],
    [{ footprint: outline }, "--footprint 0.9x0.6"],
    [{ keys: { a: "k" }, doors: { a: "box:0,6:4,6" } }, "--keys a=k --doors a=box:0,6:4,6"],
    [{ via: [[4, 1]] }, "--via 4,1"],
    [{ visit: [0, 4] }, "--visit 0,4"],
    [{ schedule }, "--schedule line:0,5:4,5=2..9.5"],
    [{ delay: 3 }, "--delay 3"],
  ];
  writeFileSync(join(folder, "map.txt"), MAP);
  const attempt = (ask: () => unknown) => {
    try {
      return ask();
    } catch {
      return "refused";
    }
  };
  const answers = new Set();
  for (let round = 0; round < 80; round++) {
    const [picked, isFenced] = [choices.filter(() => random(5) === 0), random(3) === 0];
    const options: gw.RouteOptions = Object.assign({}, ...picked.map(([given]) => given));
    const flags = picked.flatMap(([, typed]) => typed.split(" "));
    if (isFenced) flags.push("--fence", "2,4", "2,5", "3");
    const ours = attempt(() => {
      const grid = Grid.fromText(MAP, { wall: "~", fences: isFenced ? fences : [] });
      const way = route(grid, "S", "G", options);
      return [way?.cells ?? [], way?.times, way?.headings ?? undefined, way?.keys ?? []];
    });
    const theirs = attempt(() => {
      const json = command(folder, "route", "map.txt", "--wall=~", ...flags);
      return [json.route, json.times, json.headings, json.keys ?? []];
    });
    deepEqual(ours, theirs, flags.join(" "));
    answers.add(JSON.stringify(ours));
  }
  ok(answers.size > 25);
});

test("fences, joined edges and classes survive data, copies and a long recipe", () => {
  const table = { 1: 1, 0.1: "wall", 70000: 2 } as const;
  const grid = Grid.fromClasses(1, 5, [1, 0.1, 1, 70000, 1], table, { wrap: "cols" });
  grid.fence([0, 0], [0, 4], { cost: 9, oneWay: true });
  for (let edit = 0; edit < 1000; edit++) grid.set([0, 2], 1);
  const others = [grid.copy(), Grid.fromData(structuredClone(grid.toData()))];
  gw.releaseScratch();
  for (const same of [grid, ...others]) {
    deepEqual(same.fences, [{ from: [0, 0], to: [0, 4], cost: 9, oneWay: true }]);
    equal(same.wrap, "cols");
    equal(route(same, [0, 0], [0, 2])?.cost, 13);
    equal(route(same, [0, 0], [0, 2], { costTable: { 0.1: 3 } })?.cost, 4);
  }
  equal(grid.unfence([0, 4], [0, 0]), 1);
});

test("a loaded text keeps its characters", async () => {
  const grid = await gw.load(new TextEncoder().encode("S~G"), { wall: "~" });
  equal(route(grid, "S", "G", { costTable: { "~": 3 } })?.cost, 4);
});

test("a field keeps its schedule as it was, even when the engine has dropped both", () => {
  const [hall, schedule] = [openGrid(1, 4), new Schedule()];
  schedule.block(Uint8Array.of(0, 1, 0, 0), 0, 3);
  const [field, other] = [distance(hall, [0, 0], { schedule }), schedule.copy()];
  schedule.reserve({ cells: [[0, 2]], times: [0] });
  other.block([0, 3], 0, 9);
  throws(() => other.block([0, 2], 5, 1), RangeError);
  for (let round = 0; round < 2; round++) {
    deepEqual([...field.values], [0, 3, 4, 5]);
    equal(route(hall, [0, 0], [0, 3], { schedule }), null);
    equal(route(hall, [0, 0], [0, 3], { schedule: other })?.cost, 9);
    gw.releaseScratch();
  }
  deepEqual([...field.reached], [1, 1, 1, 1]);
  throws(() => route(hall, [0, 0], [0, 3], { schedule: 1 as never }), TypeError);
});

test("many walkers, many links, and sight", () => {
  const grid = Grid.fromText("...#.");
  const field = distance(grid, [0, 0]);
  deepEqual(field.nextSteps([[0, 2]]), [[0, 1]]);
  deepEqual(field.steer([[0.2, 1.7]]), [[0, -1]]);
  deepEqual(field.steer(Float32Array.of(0, 1, 0, 0)), Float64Array.of(0, -1, 0, 0));
  equal(grid.visible([0, 0]).join(""), "11110");
  grid.link([0, 4], grid.markers.start.concat([[0, 0]], [[0, 1]]), [5, 6]);
  equal(grid.links.length, 2);
  equal(route(grid, [0, 1], null, { visit: [0, 4] })?.cost, 6);
  equal(distance(grid, []).reached.join(""), "00000");
});
