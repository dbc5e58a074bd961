import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { type Cell, Grid } from "gridwave";

/** The tests run from the root of the clone. */
export const ROOT = resolve(".");

/** The folder of public maps. */
export const DATA = process.env.GRIDWAVE_DATA ?? "";

/** The options of a test that reads `DATA`. */
export const NEEDS_DATA = { skip: DATA === "" && "GRIDWAVE_DATA is not set" };

/** Runs a program that must succeed, and returns what it prints. */
export function run(cwd: string, program: string, ...words: string[]): string {
  const done = spawnSync(program, words, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  if (done.status === 0) return done.stdout;
  throw new Error(`${program} ${words.join(" ")}: ${done.error ?? done.stdout + done.stderr}`);
}

/** The command line, which `npm test` has built. */
export const COMMAND = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug", "gridwave");

/** Runs the command line in a folder, and returns its JSON. */
export function command(cwd: string, ...words: string[]): Record<string, unknown> {
  const done = spawnSync(COMMAND, [...words, "--json"], { cwd, encoding: "utf8" });
  if (done.status === 0 || done.status === 1) return JSON.parse(done.stdout);
  throw new Error(`gridwave ${words.join(" ")}: ${done.error ?? done.stderr}`);
}

/** An empty folder outside the clone, which goes after the test. */
export function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "gridwave-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Whole numbers from 0 up to below a bound, the same ones for the same seed. */
export function seeded(seed: number): (bound: number) => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

export const ROOM = ["..#..", "..#..", "....."].join("\n");

export function openGrid(rows: number, cols: number): Grid {
  return Grid.fromMask(rows, cols, new Uint8Array(rows * cols).fill(1));
}

export const cellAt = (index: number, cols: number): Cell => [
  Math.floor(index / cols),
  index % cols,
];
