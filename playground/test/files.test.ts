// What the page opens and saves, held against the command line.

import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type Cell, init } from "gridwave";
import { COMMAND, command as cli, ROOT, run, scratch, seeded } from "../../js/test/support.js";
import { EXAMPLES } from "../src/map/examples.js";
import { open } from "../src/map/open.js";
import { line, paint } from "../src/map/paint.js";
import { code, command, fileName, mapText } from "../src/map/save.js";
import { Kind, type Scene } from "../src/map/scene.js";
import { gridOf, shown } from "../src/solve/solution.js";
import { solve } from "../src/solve/solve.js";

await init();

const paste = (text: string) => open(new File([text], "the text"));
const summaryOf = (scene: Scene) => solve(scene, gridOf(scene.terrain)).summary;

/** Each problem, an input, and how much its answer exceeds the page's. */
const CONTESTS: [string, string, number][] = [
  ["4179", readFileSync("examples/fire-4179.txt", "utf8"), 0],
  ["2206", readFileSync("examples/wall-2206.txt", "utf8"), 1],
  ["14442", "3 5 2\r\n01010\r\n01010\r\n00010\r\n", 1],
  ["2178", "3 4\n1011\n1110\n0011\n", 1],
  ["1600", "1\n4 4\n0 0 0 0\n1 0 0 0\n0 0 1 0\n0 1 0 0\n", 0],
  ["5427", "1\n4 3\n####\n#*@.\n####\n", 0],
  ["7576", "4 2\n0 0 -1 1\n0 0 0 0\n", 0],
  ["14940", "2 3\n1 0 2\n1 1 1\n", 0],
];

for (const [problem, text, excess] of CONTESTS) {
  test(`an input of problem ${problem} gets the judge's answer`, async (t) => {
    const folder = scratch(t);
    writeFileSync(join(folder, "input.txt"), text);
    const expected = parseInt(run(folder, COMMAND, "judge", problem, "input.txt"), 10);
    const { scene, note } = await paste(text);
    match(note, new RegExp(`problem ${problem}`));
    match(summaryOf(scene).verdict, new RegExp(`^\\D+ ${expected - excess}[ ,]`));
  });
}

test("what can't be a map is refused, with its cause", async () => {
  await rejects(paste("3 3\n#.#\n#.\n###"), /line 3/);
  await rejects(paste("%PDF-1.4"), /PDF/);
  await rejects(paste("##\n##"), /all walls/);
});

test("zeros among costs are read as walls, and the page says so", async () => {
  const { scene, note } = await paste("3,0,2\n1,4,1");
  deepEqual([scene.terrain.kinds.join(""), scene.terrain.costs?.[0]], ["010000", 3]);
  match(note, /zeros are read as walls/);
});

test("a saved drawing opens as it was", async () => {
  const scene = EXAMPLES.office();
  scene.terrain.kinds[0] = Kind.solid;
  const { terrain, start, goal } = (await paste(mapText(scene))).scene;
  deepEqual([terrain, start, goal], [scene.terrain, scene.start, scene.goal]);
});

test("a painted line has the cells of the command line's", (t) => {
  const [folder, below] = [scratch(t), seeded(1)];
  writeFileSync(join(folder, "map.txt"), "......\n".repeat(6));
  for (let round = 0; round < 20; round++) {
    const ends = [0, 1].map((): Cell => [below(6), below(6)]) as [Cell, Cell];
    const place = `line:${ends.join(":")}`;
    run(folder, COMMAND, "distance", "map.txt", "--to", place, "-o", `${round}.csv`);
    const values = readFileSync(join(folder, `${round}.csv`), "utf8").split(/[,\n]/);
    const painted = line(...ends).map(([row, col]) => 6 * row + col);
    deepEqual(new Set(painted), new Set(values.flatMap((v, at) => (v === "0" ? [at] : []))), place);
  }
});

/** The office with a link and some walls that never break, and with costs if `cost` is not 1. */
function furnished(cost: number): Scene {
  const scene = { ...EXAMPLES.office(), fireSpeed: 0.3, delay: 2 };
  scene.terrain.kinds.fill(Kind.solid, 34 * 72, 34 * 72 + 12);
  scene.terrain.links.push({ from: [45, 2], to: [31, 30], cost: 1.5 });
  return {
    ...scene,
    terrain: paint(scene, line([15, 2], [15, 68]), { kind: Kind.open, cost, size: 3 }),
  };
}

const QUESTIONS: Partial<Scene>[] = [
  { question: "distance" },
  { question: "distance", target: "exits", moves: 4 },
  { question: "distance", target: "plan" },
  { question: "route" },
  { question: "route", spend: "jumps" },
  { question: "escape" },
];

for (const cost of [1, 3]) {
  test(`the command and the code give the page's answer, where the corridor costs ${cost}`, (t) => {
    const folder = scratch(t);
    for (const question of QUESTIONS) {
      const scene = { ...furnished(cost), ...question };
      writeFileSync(join(folder, fileName(scene.terrain)), mapText(scene));
      // A debug build draws slowly, so the picture is left out.
      const report = cli(folder, ...command(scene).split(" ").slice(1, -2));
      const figure = (report.max ?? report.farthest ?? report.cost ?? report.time) as number;
      const { verdict, detail } = summaryOf(scene);
      ok(`${verdict} ${detail}`.includes(` ${shown(figure)}`), `${figure} in ${verdict} ${detail}`);

      const print =
        "console.log(answer.cost ?? answer.time ?? Math.max(...answer.values.filter((v) => v < 1e9)))";
      const script = join(ROOT, "target/tsc/copied.js");
      writeFileSync(script, `${code(scene)}\n${print}`);
      equal(Number(run(folder, process.execPath, script)), figure);
    }
  });
}

test("a floor plan leaves out the outside, and marks where that leaks in", async () => {
  const plan = [".........", ".#####...", ".#...E...", ".#####...", "........."];
  const verdict = async (rows: string[]) => {
    const { scene } = await paste(rows.join("\n"));
    return summaryOf({ ...scene, target: "plan", cellSize: 2, maxTravel: 5 });
  };
  const sound = await verdict(plan);
  deepEqual([sound.verdict, sound.farthest], ["The farthest point is 6 m from an exit", [2, 2]]);
  equal(sound.detail, "4 m² is past the limit of 5 m.");
  const leaky = await verdict(plan.with(1, ".##.##..."));
  deepEqual([leaky.verdict, leaky.farthest?.[1]], ["The outside gets in", 3]);
});
