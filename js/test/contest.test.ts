import { deepEqual, rejects } from "node:assert/strict";
import { test } from "node:test";
import { init, loadContest } from "gridwave";

await init();

const read = (text: string, problems: number[]) => loadContest(new Blob([text]), problems);

test("an input is read as the first problem that it fits", async () => {
  const { grid, ...rest } = await read("2\n3 2\n#*.\n.@*\n1 1\n@\n", [4179, 1600, 5427]);
  const sources = [0, 1].map((row) => [row, row + 1]);
  deepEqual(rest, { problem: 5427, maps: 2, start: [1, 1], goal: [1, 2], sources, budget: 0 });
  deepEqual([grid.shape, grid.toMask().join("")], [[2, 3], "011111"]);
  const stack = await read("2 1 2\nS.\n\n#E\n\n0 0 0\n", [6593]);
  deepEqual([stack.grid.shape, stack.goal].join(" "), "2,1,2 1,0,1");
});

test("an input that fits no problem is refused, with its cause", async () => {
  await rejects(read("2 2\n00\n0\n", [2206]), /does not fit problem 2206: line 3/);
  await rejects(read("0\n", [5427]), /has no map/);
  await rejects(read("1 1\n0\n", [1]), /`problems` has 1, which/);
});
