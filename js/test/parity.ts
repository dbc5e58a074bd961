// Holds a copy of the package against the command line, bit for bit.

import { deepEqual } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as Gridwave from "gridwave";
import type { Cell, SearchOptions } from "gridwave";
import { cellAt, command, seeded } from "./support.js";

type Package = typeof Gridwave;

const WALKERS: SearchOptions[] = [
  {},
  { moves: 16 },
  { moves: 8 },
  { moves: 8, corners: "one", diagonal: 1.5, costModel: "enter" },
  { moves: 8, corners: "always", cellSize: [0.3, 0.7] },
];

/** The command line's flags for some options. */
export function flags(options: object): string[] {
  const flag = (name: string) => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  return Object.entries(options).flatMap(([name, value]) => [flag(name), String(value)]);
}

/** The bytes of an `.npy` file's array. */
export function npy(path: string): Buffer {
  const file = readFileSync(path);
  return file.subarray(10 + file.readUInt16LE(8));
}

export const bytes = (array: ArrayBufferView): Buffer => Buffer.from(array.buffer);

/** Compares every kind of search on a map, which is a file in the folder. */
export async function compare(gw: Package, folder: string, file: string, seed: number) {
  const grid = await gw.load(readFileSync(join(folder, file)));
  const [mask, random] = [grid.toMask(), seeded(seed)];
  const place = (): Cell => {
    const index = random(mask.length);
    return mask[index] ? cellAt(index, grid.cols) : place();
  };
  for (const walker of WALKERS) {
    const [start, goal, fire] = [place(), place(), place()];
    const ask = (question: string, options: object, ...more: string[]) =>
      command(folder, question, file, ...flags({ ...walker, ...options }), ...more);
    const saved = (name: string) => npy(join(folder, name));

    const field = gw.distance(grid, goal, walker);
    ask("distance", { to: goal, output: "v.npy", directions: "d.npy" });
    deepEqual([bytes(field.values), bytes(field.directions)], [saved("v.npy"), saved("d.npy")]);

    const budget = { breaks: 2, breakCost: 3 };
    const way = gw.route(grid, start, goal, { ...walker, ...budget });
    const theirs = ask("route", { from: start, to: goal, ...budget });
    deepEqual([way?.cost ?? null, way?.cells ?? []], [theirs.cost, theirs.route]);

    const scene = { ...walker, fires: fire, exits: goal, fireSpeed: 0.3 };
    const out = gw.escape(grid, start, scene);
    const fled = ask("escape", { from: start, fire, exit: goal, fireSpeed: 0.3, output: "s.npy" });
    deepEqual([out.time, out.route?.cells ?? []], [fled.time, fled.route]);
    deepEqual(bytes(gw.slack(grid, scene)), saved("s.npy"));
  }
}

/** Compares on a plain map and a cost map of several tiles each. */
export async function compareOnRandomMaps(gw: Package, folder: string, seed: number) {
  const random = seeded(seed);
  const table = (cell: () => string, separator: string) => {
    const [rows, cols] = [30 + random(60), 30 + random(60)];
    const row = () => Array.from({ length: cols }, cell).join(separator);
    return Array.from({ length: rows }, row).join("\n");
  };
  writeFileSync(
    join(folder, "plain.txt"),
    table(() => (random(5) ? "." : "#"), ""),
  );
  writeFileSync(
    join(folder, "costs.txt"),
    table(() => (random(7) ? `${1 + random(99) / 7}` : "inf"), " "),
  );
  await compare(gw, folder, "plain.txt", seed);
  await compare(gw, folder, "costs.txt", seed);
}
