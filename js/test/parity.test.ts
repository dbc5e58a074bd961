import { equal, ok } from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import * as gw from "gridwave";
import { compare, compareOnRandomMaps } from "./parity.js";
import { command, DATA, NEEDS_DATA, scratch, seeded } from "./support.js";

await gw.init();

test("random maps give the command line's bits", async (t) => {
  for (let seed = 0; seed < 4; seed++) await compareOnRandomMaps(gw, scratch(t), seed);
});

for (const path of ["movingai/den520d.map", "floorplans/autolab.png", "terrain/window_cost.tif"]) {
  test(`${path} gives the command line's bits`, NEEDS_DATA, async (t) => {
    const folder = scratch(t);
    copyFileSync(join(DATA, path), join(folder, basename(path)));
    await compare(gw, folder, basename(path), 0);
  });
}

test("what the command refuses, the package refuses too", async (t) => {
  const [folder, random] = [scratch(t), seeded(7)];
  const choices: Record<string, (number | string)[]> = {
    moves: [4, 8, 16, 6],
    corners: ["one", "always"],
    diagonal: [1.5, 3],
    costModel: ["enter"],
    cellSize: [2, 0],
    clearance: [0.5, 9],
    size: [2],
    speed: [1.1, 0],
    fireSpeed: [0.5, 2],
    breaks: [1],
    until: [9],
    hex: ["odd-r"],
  };
  const text = "......\n......\n..#...\n......\n......";
  writeFileSync(join(folder, "map.txt"), text);
  const places = { fires: [4, 5] as gw.Cell, exits: [0, 4] as gw.Cell };
  const attempt = (ask: () => unknown) => {
    try {
      return ask();
    } catch {
      return "refused";
    }
  };
  const answers = new Set();
  for (let round = 0; round < 120; round++) {
    const given = Object.entries(choices)
      .filter(() => random(6) === 0)
      .map(([name, values]) => [name, values[random(values.length)]] as const);
    const flags = given.map(([name, value]) => {
      return `--${name.replace(/[A-Z]/, (upper) => `-${upper.toLowerCase()}`)}=${value}`;
    });
    const words = "escape map.txt --from 0,0 --fire 4,5 --exit 0,4".split(" ");
    const options = { ...places, ...Object.fromEntries(given) };
    const ours = attempt(() => gw.escape(gw.Grid.fromText(text), [0, 0], options).time);
    equal(
      ours,
      attempt(() => command(folder, ...words, ...flags).time),
      flags.join(" "),
    );
    answers.add(ours);
  }
  ok(answers.has("refused") && answers.size > 4);
});
