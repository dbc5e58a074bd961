import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Cell, Grid } from "gridwave";

export interface Benchmark {
  name: string;
  grid: Grid;
  /** Starts and goals, spread evenly from the shortest scenario to the longest. */
  pairs: [Cell, Cell][];
}

const PAIRS = 12;

/** Each Moving AI map in the folder that has a scenario file. */
export function* benchmarks(folder: string, only: string): Generator<Benchmark> {
  for (const file of readdirSync(folder).sort()) {
    if (!file.endsWith(".map.scen") || !file.includes(only)) continue;
    const name = file.slice(0, -".map.scen".length);
    const lines = readFileSync(join(folder, file), "utf8").trim().split("\n").slice(1);
    const solvable = lines.map((line) => line.split(/\s+/).map(Number)).filter((line) => line[8]);
    const pairs = Array.from({ length: PAIRS }, (_, index): [Cell, Cell] => {
      const line = solvable[Math.floor(((index + 0.5) * solvable.length) / PAIRS)] ?? [];
      const [x = 0, y = 0, toX = 0, toY = 0] = line.slice(4);
      return [
        [y, x],
        [toY, toX],
      ];
    });
    yield { name, grid: Grid.fromText(readFileSync(join(folder, `${name}.map`), "utf8")), pairs };
  }
}
