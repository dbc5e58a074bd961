// Searches, colours and reads files, away from the page's own thread.

import { type Cell, type Grid, init } from "gridwave";
import { open } from "../map/open.js";
import { mapText } from "../map/save.js";
import { indexOf, isWall, type Settings, type Terrain } from "../map/scene.js";
import { gridOf, type Solution, type Summary, shadeGround, shadeKinds, shown } from "./solution.js";
import { solve } from "./solve.js";

/** The worker keeps the terrain and the settings, so each is sent only when it has changed. */
export interface Update {
  terrain?: Terrain;
  settings?: Settings;
  time: number | null;
  probe: Cell | null;
}

/** What is left out has not changed. */
export interface Frame {
  summary?: Summary & { milliseconds: number };
  image?: ImageData;
  reading: string;
}

let held: { terrain: Terrain; grid: Grid };
let solution: Solution;
/** What the last image showed. Bare ground stays as it is while the goal or the time moves. */
let shaded: { subject: Solution | Terrain; time: number | null } | undefined;

function render({ terrain, settings, time, probe }: Update): Frame {
  const frame: Frame = { reading: "" };
  if (terrain) held = { terrain, grid: gridOf(terrain) };
  if (settings) {
    const began = performance.now();
    solution = solve({ ...settings, terrain: held.terrain }, held.grid);
    frame.summary = { ...solution.summary, milliseconds: performance.now() - began };
  }
  const wanted = solution.shade
    ? { subject: solution, time }
    : { subject: held.terrain, time: null };
  if (wanted.subject !== shaded?.subject || wanted.time !== shaded.time) {
    shaded = wanted;
    frame.image = new ImageData(held.terrain.cols, held.terrain.rows);
    const pixels = new Int32Array(frame.image.data.buffer);
    if (solution.shade) solution.shade(pixels, time);
    else shadeGround(pixels, held.terrain);
    shadeKinds(pixels, held.terrain);
  }
  return probe ? { ...frame, reading: read(held.terrain, probe) } : frame;
}

function read(terrain: Terrain, cell: Cell): string {
  const index = indexOf(terrain, cell);
  const cost = terrain.costs ? `cost ${shown(terrain.costs[index] as number)}` : "";
  const words = isWall(terrain.kinds[index]) ? ["wall"] : [cost, solution.read(index)];
  return [`Row ${cell[0]}, column ${cell[1]}`, ...words].filter(Boolean).join(" · ");
}

const JOBS = { render, open, mapText };
export type Jobs = typeof JOBS;

self.onmessage = async ({ data: [job, input] }: MessageEvent<[keyof Jobs, never]>) => {
  try {
    await init();
    const result = await JOBS[job](input);
    const image = (result as Frame).image;
    postMessage({ result }, { transfer: image ? [image.data.buffer] : [] });
  } catch (error) {
    postMessage({ error: (error as Error).message });
  }
};
