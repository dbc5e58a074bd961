import { deepEqual, equal, rejects, throws } from "node:assert/strict";
import { test } from "node:test";
import * as gw from "gridwave";
import { distance, Grid, route } from "gridwave";
import { ROOM, seeded } from "./support.js";

/** A value that the types would refuse. */
const wrong = (value: unknown) => value as never;

test("nothing works before init, and a failed init can be tried again", async () => {
  throws(() => Grid.fromText("."), /await init\(\)/);
  await rejects(gw.init(Uint8Array.of(1, 2, 3)), WebAssembly.CompileError);
  await gw.init();
  equal(Grid.fromText(".").rows, 1);
});

const cycle: unknown[] = [];
cycle.push(cycle);

const WRONG_TYPES: [(grid: Grid) => unknown, RegExp][] = [
  [() => distance(wrong([[1]]), [0, 0]), /`grid` must be a Grid/],
  [() => new (Grid as unknown as new () => Grid)(), /Grid.fromMask/],
  [() => Grid.fromMask(wrong("1"), 1, [1]), /`rows` must be a number, not a string/],
  [() => Grid.fromMask(1, 1, wrong([[1]])), /`mask` must hold only numbers/],
  [() => Grid.fromCosts(1, 1, wrong(new BigInt64Array(1))), /not BigInt64Array/],
  [() => Grid.fromText(wrong(undefined)), /`text` must be a string/],
  [(grid) => distance(grid, wrong({ x: 0, y: 0 })), /`sources` must be a cell/],
  [(grid) => distance(grid, wrong(new Set([[0, 0]]))), /not Set/],
  [(grid) => distance(grid, [0, 0], wrong(8)), /`options` must be an object/],
  [(grid) => distance(grid, [0, 0], wrong({ moves: "8" })), /`moves` must be a number/],
  [(grid) => distance(grid, [0, 0], wrong({ out: [] })), /`out` must be/],
  [(grid) => distance(grid, [0, 0], wrong({ cost_model: "enter" })), /its options are .*costModel/],
  [(grid) => gw.slack(grid, wrong({ delay: 1 })), /`delay` is not an option of slack\(\)/],
  [(grid) => route(grid, [0, 0], [0, 1], wrong({ closest: 1 })), /true or false/],
  [(grid) => grid.set([0, 0], wrong("#")), /`value` must be/],
];

const BAD_VALUES: [(grid: Grid) => unknown, RegExp][] = [
  [() => Grid.fromMask(2, 2, [1, 1, 1]), /mask/],
  [() => Grid.fromMask(0, 0, []), /empty/],
  [() => Grid.fromMask(2 ** 40, 2 ** 40, [1]), /too large|mask/],
  [() => Grid.fromCosts(1, 2, [1, -1]), /\(0, 1\)/],
  [() => Grid.fromText("..\n."), /row 1/],
  [(grid) => distance(grid, [0, 2]), /\(0, 2\).*wall/],
  [(grid) => distance(grid, [2 ** 32, 0]), /off the/],
  [(grid) => distance(grid, [0.5, 0]), /whole numbers from 0 up, not 0.5/],
  [(grid) => distance(grid, [-1, 0]), /not -1/],
  [(grid) => distance(grid, wrong(cycle)), /`sources`/],
  [(grid) => distance(grid, new Uint8Array(3)), /the map has 15 cells/],
  [(grid) => distance(grid, [0, 0], wrong({ moves: 5 })), /`moves`/],
  [(grid) => distance(grid, [0, 0], wrong({ costModel: "é" })), /`costModel` must be "mean"/],
  [(grid) => distance(grid, [0, 0], { moves: 8, out: new Int32Array(15) }), /integers/],
  [(grid) => distance(grid, [0, 0], { out: new Int32Array(14) }), /`out` has the length 14/],
  [(grid) => gw.tradeoff(grid, [0, 0], [0, 4], { breaks: 1, jumps: 1 }), /`breaks`/],
  [(grid) => gw.routes(grid, [[0, 0]], []), /`goals`/],
  [(grid) => gw.escape(grid, [0, 0], { fireSpeed: NaN }), /`fireSpeed` must be a number above 0/],
  [(grid) => grid.get([3, 0]), /off the map/],
  [(grid) => grid.set([0, 0], 0), /wall or free ground/],
];

for (const [name, cases] of Object.entries({ TypeError: WRONG_TYPES, RangeError: BAD_VALUES })) {
  test(`each ${name} says what is wrong, and the module works on`, () => {
    const grid = Grid.fromText(ROOM);
    for (const [mistake, message] of cases) {
      throws(() => mistake(grid), { name, message }, `${mistake}`);
      equal(route(grid, [0, 0], [0, 4])?.cost, 8);
    }
  });
}

test("an error names its option", () => {
  throws(() => gw.slack(Grid.fromText("."), { fireSpeed: 0 }), { option: "fireSpeed" });
});

test("a damaged file is refused by its name", async () => {
  const file = new File([Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10, 0)], "plan.png");
  await rejects(gw.load(file), { name: "RangeError", message: /^plan.png: / });
  await rejects(gw.load(wrong("plan.png")), { name: "TypeError", message: /Blob/ });
});

test("a getter among the options may search too", () => {
  const grid = Grid.fromText(ROOM);
  const options = {
    get breaks() {
      return route(grid, [2, 0], [2, 1])?.cost;
    },
  };
  deepEqual(route(grid, [0, 0], [0, 4], options)?.broken, [[0, 2]]);
});

test("no arguments, however odd, trap the module", () => {
  const odd = [
    0,
    1,
    2,
    8,
    -1,
    0.5,
    NaN,
    Infinity,
    2 ** 31,
    2 ** 32,
    1e300,
    true,
    null,
    "border",
    "",
  ];
  const shapes = [[], [0, 0], [2, 4], [[0, 0]], [0, 2 ** 32], new Uint8Array(15).fill(1), {}];
  const values = [...odd, ...shapes, new Float64Array(15), "#.\n.."];
  const names = "moves size clearance snap breaks jumps limit cellSize solid fires exits arrival";
  const keys = `${names} layers links delay speed startValues wall diagonal`.split(" ");
  const random = seeded(2);
  const pick = <T>(items: T[]) => items[random(items.length)] as T;
  const argument = () => (random(4) ? pick(values) : { [pick(keys)]: pick(values) });
  const searches = [distance, route, gw.reach, gw.routes, gw.tradeoff, gw.escape, gw.slack];
  for (let round = 0; round < 20_000; round++) {
    const grid = Grid.fromText(ROOM);
    const methods = [grid.set, grid.get, grid.snap, grid.withSize, grid.withClearance];
    const target = pick<CallableFunction>([
      ...searches.map((search) => (search as (grid: Grid) => unknown).bind(null, grid)),
      ...[...methods, Grid.fromMask, Grid.fromText].map((method) =>
        (method as () => unknown).bind(grid),
      ),
    ]);
    const given = Array.from({ length: random(4) }, () => (random(2) ? [0, 0] : argument()));
    try {
      target(...given, { [pick(keys)]: pick(values) });
    } catch (error) {
      if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    }
  }
});
