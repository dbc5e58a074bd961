// From a file, or a pasted text, to a scene.

import { type Cell, type Grid, type LoadOptions, load } from "gridwave";
import { type Contest, recognise } from "./contest.js";
import { isSaved, SOLID } from "./save.js";
import {
  blankTerrain,
  cellAt,
  DEFAULTS,
  indexOf,
  isWall,
  Kind,
  MOST_CELLS,
  RANGES,
  type Scene,
  type Terrain,
} from "./scene.js";

export interface Opened {
  scene: Scene;
  note: string;
}

const MOST_BYTES = 1 << 28;

/** Neither a contest's input nor a drawing with markers is longer. */
const LONGEST_TEXT = 1 << 25;

export async function open(file: File): Promise<Opened> {
  if (file.size > MOST_BYTES) throw new RangeError(`${file.name} is too large for this page.`);
  const isImage = file.type.startsWith("image/") && !file.type.includes("tiff");
  if (isImage || /\.(pgm|pbm|ppm)$/i.test(file.name)) return openPlan(file);
  const text = file.size < LONGEST_TEXT ? await file.text() : "";
  const contest = recognise(text);
  return contest ? openContest(contest, file.name) : openMap(file, text);
}

function read(file: File, options?: LoadOptions): Promise<Grid> {
  return load(file, { ...options, maxCells: MOST_CELLS }).then((grid) => {
    if (grid.shape.length === 2) return grid;
    throw new RangeError(`${file.name} has several layers, and this page draws only one.`);
  });
}

async function openPlan(file: File): Promise<Opened> {
  const scene: Scene = { ...sceneOf(await read(file)), target: "plan", cellSize: 0.05 };
  return {
    scene,
    note: `Opened ${file.name}. Set its scale, and paint an exit across each outer door.`,
  };
}

async function openContest(contest: Contest, name: string): Promise<Opened> {
  const scene = sceneOf(await read(new File([contest.body], name), contest.options));
  Object.assign(scene, contest.settings);
  scene.budget = Math.min(scene.budget, RANGES.budget[1]);
  if (contest.source !== undefined) {
    scene.target = "exits";
    Array.from(contest.body.replaceAll("\n", "")).forEach((digit, index) => {
      if (Number(digit) === contest.source) scene.terrain.kinds[index] = Kind.exit;
    });
  }
  return { scene, note: contest.note };
}

async function openMap(file: File, text: string): Promise<Opened> {
  const notes = [`Opened ${file.name}.`];
  const grid = await read(file, isSaved(text) ? { solid: SOLID } : {}).catch((error: Error) => {
    if (!error.message.includes("`costs`")) throw error;
    notes.push("Its zeros are read as walls.");
    return read(file, { wall: 0, costs: true });
  });
  // Both G and E mark a goal. With E as a wall, only the others are left.
  const goals = grid.markers.goal.length > 0 ? await read(file, { wall: ["E", "e"] }) : grid;
  return {
    scene: sceneOf(grid, goals.markers.goal[0]),
    note: [...notes, ...grid.warnings].join(" "),
  };
}

/** The start and the goal are the first and the last open cells, unless the map marks them. */
function sceneOf(grid: Grid, goal?: Cell): Scene {
  const terrain = terrainOf(grid);
  const { kinds } = terrain;
  const isOpen = (kind: number) => !isWall(kind);
  const [first, last] = [kinds.findIndex(isOpen), kinds.findLastIndex(isOpen)];
  if (first < 0) throw new RangeError("This map is all walls.");
  const { start, goal: exits, fire: fires } = grid.markers;
  for (const cell of fires) kinds[indexOf(terrain, cell)] = Kind.fire;
  for (const cell of exits) kinds[indexOf(terrain, cell)] = Kind.exit;
  if (goal) kinds[indexOf(terrain, goal)] = Kind.open;
  return {
    ...DEFAULTS,
    terrain,
    question: fires.length > 0 ? "escape" : "distance",
    start: start[0] ?? cellAt(terrain, first),
    goal: goal ?? exits[0] ?? cellAt(terrain, last),
  };
}

function terrainOf(grid: Grid): Terrain {
  const [terrain, costs] = [blankTerrain(grid.rows, grid.cols), grid.toCosts()];
  costs.forEach((cost, index) => {
    if (cost < Infinity) return;
    terrain.kinds[index] = cost === Infinity ? Kind.wall : Kind.solid;
    costs[index] = 1;
  });
  return { ...terrain, costs: costs.some((cost) => cost !== 1) ? costs : null };
}
