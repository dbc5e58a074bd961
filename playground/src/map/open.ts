// From a file, or a pasted text, to a scene.

import { type Cell, type Contest, type Grid, type LoadOptions, load, loadContest } from "gridwave";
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
  type Settings,
  type Terrain,
} from "./scene.js";

export interface Opened {
  scene: Scene;
  note: string;
}

const MOST_BYTES = 1 << 28;

/** The contest problems whose questions this page can ask. */
const PROBLEMS: Record<string, Partial<Settings>> = {
  1600: { question: "route", spend: "jumps" },
  2178: { question: "route" },
  2206: { question: "route" },
  4179: { question: "escape", fireSpeed: 1 },
  5427: { question: "escape", fireSpeed: 1 },
  7576: { target: "exits" },
  14442: { question: "route" },
  14940: { target: "exits" },
};

export async function open(file: File): Promise<Opened> {
  if (file.size > MOST_BYTES) throw new RangeError(`${file.name} is too large for this page.`);
  const isImage = file.type.startsWith("image/") && !file.type.includes("tiff");
  if (isImage || /\.(pgm|pbm|ppm)$/i.test(file.name)) return openPlan(file);
  // A drawing that was saved here has at most one line break for each cell.
  const text = file.size <= 2 * MOST_CELLS ? await file.text() : "";
  const problems = Object.keys(PROBLEMS).map(Number);
  const contest = await loadContest(new Blob([text]), problems).catch(() => null);
  const fits = contest && contest.grid.rows * contest.grid.cols <= MOST_CELLS;
  return fits ? openContest(contest) : openMap(file, text);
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

function openContest({ problem, maps, grid, start, sources, budget }: Contest): Opened {
  const scene: Scene = { ...sceneOf(grid), ...PROBLEMS[problem], moves: 4 };
  const notes = [`Read as problem ${problem}${maps > 1 ? ": its first case" : ""}.`];
  const kind = scene.question === "escape" ? Kind.fire : Kind.exit;
  for (const cell of sources) scene.terrain.kinds[indexOf(scene.terrain, cell)] = kind;
  if (scene.question === "escape") scene.start = start;
  if (scene.question === "route") {
    scene.budget = Math.min(budget, RANGES.budget[1]);
    if (scene.spend === "breaks") notes.push("It counts cells, which is one more than the moves.");
  }
  return { scene, note: notes.join(" ") };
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
