// A scene as a map file, and the command and the code that ask its question of that file.

import type { Cell } from "gridwave";
import { checking, escaping, routing, sources, walking } from "./query.js";
import { indexOf, isPlan, Kind, type Scene, type Terrain } from "./scene.js";

/** The letter of a wall that never breaks. */
export const SOLID = "X";

/** The letter of each kind of cell. */
const LETTERS = `.#${SOLID}FE`;

/** Whether a text looks like a drawing that was saved here, with walls that never break. */
export const isSaved = (text: string): boolean =>
  text.includes(SOLID) && !/[^.#XFESG\n]/.test(text);

export const fileName = ({ costs }: Terrain): string => (costs ? "map.csv" : "map.txt");

/** A plain map is drawn, with its markers. A cost map is a table. */
export function mapText({ terrain, start, goal, question }: Scene): string {
  const { rows, cols, kinds, costs } = terrain;
  const marked = new Map([[indexOf(terrain, start), "S"]]);
  // In an escape, the command line would take the goal for an exit.
  if (question !== "escape") marked.set(indexOf(terrain, goal), "G");
  const letter = (kind: number, at: number) =>
    (kind === Kind.open && marked.get(at)) || LETTERS[kind];
  const number = (kind: number, at: number) => [null, "inf", "nan"][kind] ?? costs?.[at];
  const row = (first: number) =>
    Array.from(kinds.subarray(first, first + cols), (kind, col) =>
      (costs ? number : letter)(kind, first + col),
    );
  return Array.from({ length: rows }, (_, at) => `${row(at * cols).join(costs ? "," : "")}\n`).join(
    "",
  );
}

const hasSolidLetters = ({ costs, kinds }: Terrain) => !costs && kinds.includes(Kind.solid);

/** The name of the command, and of the function, that asks a scene's question. */
const askedBy = (scene: Scene): Scene["question"] | "egress" =>
  isPlan(scene) ? "egress" : scene.question;

function flags(options: object): string[] {
  const flag = (name: string) => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  return Object.entries(options).map(([name, value]) => `${flag(name)} ${value}`);
}

export function command(scene: Scene): string {
  const [{ terrain, start, goal }, question] = [scene, askedBy(scene)];
  // A drawing's letter stands for all of its cells.
  const places = (flag: string, cells: Cell[], letter?: string) =>
    letter && !terrain.costs && cells.length > 0
      ? [`${flag} ${letter}`]
      : cells.map((cell) => `${flag} ${cell}`);
  const words = [`gridwave ${question} ${fileName(terrain)}`];
  if (question === "distance") {
    const letter = scene.target === "goal" ? undefined : "E";
    words.push(...places("--to", sources(scene), letter), ...flags(walking(scene)));
  } else if (question === "egress") {
    words.push(...places("--exit", sources(scene), "E"), ...flags(checking(scene)));
  } else if (question === "route") {
    words.push(...flags({ from: start, to: goal, ...routing(scene) }));
  } else {
    const { fires, exits = [], ...options } = escaping(scene);
    words.push(...places("--fire", fires, "F"), ...places("--exit", exits, "E"));
    words.push(...flags({ from: start, ...options }));
  }
  if (terrain.costs) words.push("--costs");
  if (hasSolidLetters(terrain))
    words.push(`${scene.question === "distance" ? "--wall" : "--solid"} ${SOLID}`);
  words.push(...terrain.links.map(({ from, to, cost }) => `--link ${from} ${to} ${cost}`));
  return `${words.join(" ")} -o answer.png`;
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([name, each]) => `${name}: ${literal(each)}`);
  return `{ ${entries.join(", ")} }`;
}

export function code(scene: Scene): string {
  const [{ terrain, start, goal }, question] = [scene, askedBy(scene)];
  const call = (name: string, first: string, ...rest: unknown[]) =>
    `${name}(${[first, ...rest.map(literal)].join(", ")})`;
  const reading = terrain.costs
    ? [{ costs: true }]
    : hasSolidLetters(terrain)
      ? [{ solid: SOLID }]
      : [];
  const parameters = {
    distance: () => [sources(scene), walking(scene)],
    egress: () => [sources(scene), checking(scene)],
    route: () => [start, goal, routing(scene)],
    escape: () => [start, escaping(scene)],
  }[question]();
  return [
    'import { readFileSync } from "node:fs";',
    `import { init, load, ${question} } from "gridwave";`,
    "",
    "await init();",
    `const grid = await ${call("load", `readFileSync("${fileName(terrain)}")`, ...reading)};`,
    ...terrain.links.map(({ from, to, cost }) => `${call("grid.link", literal(from), to, cost)};`),
    `const answer = ${call(question, "grid", ...parameters)};`,
  ].join("\n");
}
