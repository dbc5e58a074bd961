// Times calls through the npm package. The README describes the requests and the replies.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as gw from "gridwave";

interface Saved {
  npy: string;
  dtype: keyof typeof ARRAYS;
}

interface Request {
  call: string;
  site: {
    cells: Saved;
    shape: number[];
    cell_size: number | null;
    elevation: Saved | null;
    degrees: [top: number, side: number] | null;
    links: [gw.Cell, gw.Cell, number][];
    table: gw.CostTable | null;
    fences: gw.Cell[];
    text: string;
  };
  here: gw.Cell & gw.Cell[];
  there: gw.Cell & gw.Cell[];
  options: Record<string, unknown>;
  patience: number;
}

/** What is timed, and how its result becomes the numbers that are compared. */
type Job = [work: () => unknown, read: (result: never) => Iterable<number>];

const ARRAYS = { bool: Uint8Array, int32: Int32Array, float64: Float64Array };

function load({ npy, dtype }: Saved) {
  const file = readFileSync(npy);
  return new ARRAYS[dtype](new Uint8Array(file.subarray(10 + file.readUInt16LE(8))).buffer);
}

function gridOf(site: Request["site"], cells: gw.Numbers): gw.Grid {
  const [cols = 0, rows = 0, layers] = site.shape.toReversed();
  const options = {
    layers,
    cellSize: site.cell_size ?? undefined,
    elevation: site.elevation ? load(site.elevation) : undefined,
    degrees: site.degrees ? ([...site.degrees, site.degrees[1]] as const) : undefined,
    links: site.links.map(([from, to, cost]) => ({ from, to, cost })),
    fences: site.fences.map((from) => ({ from, to: [from[0], from[1] + 1] as gw.Cell, cost: 3 })),
  } as gw.MapOptions;
  if (site.table) return gw.Grid.fromClasses(rows, cols, cells, site.table);
  const make = site.cells.dtype === "bool" ? gw.Grid.fromMask : gw.Grid.fromCosts;
  return make(rows, cols, cells, options);
}

function prepare({ call, site, here, there, options: given }: Request): Job | null {
  const { threads = 1, limit, ...rest } = given;
  const entries = Object.entries(call === "reach" ? rest : { limit, ...rest }).filter(
    ([, value]) => value !== undefined,
  );
  const options = Object.fromEntries(
    entries.map(([key, value]) => [
      key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      (value as Saved).npy ? load(value as Saved) : value,
    ]),
  );
  if (options.schedule) {
    const { cells, start, end } = options.schedule as { cells: gw.Cell[]; start: 0; end: 0 };
    const schedule = new gw.Schedule();
    schedule.block(cells, start, end);
    options.schedule = schedule;
  }
  const [cells, scene] = [load(site.cells), { ...options, exits: there }];
  const [grid, amount] = [gridOf(site, cells), entries[0]?.[1] as number];
  const [field, route] = [
    () => gw.distance(grid, here, options),
    () => gw.route(grid, here, there, options),
  ];
  const kept = ["flee", "next_step", "next_steps", "steer", "route_from"].includes(call)
    ? field()
    : undefined;
  const same = (values: Iterable<number>) => values;
  const [cost, mask] = [(way: gw.Route) => [way.cost], (map: gw.Grid) => map.toMask()];
  const jobs: Record<string, Job> = {
    distance: [() => field().values, same],
    directions: [() => field().directions, same],
    nearest: [() => field().nearest, same],
    flee: [() => kept?.flee().values, same],
    next_step: [() => kept?.nextStep(there), same],
    next_steps: [() => kept?.nextSteps(there), (all: gw.Cell[]) => all.flat()],
    steer: [() => kept?.steer(there), (all: gw.Cell[]) => all.flat()],
    visible: [() => grid.visible(here, limit as number), same],
    arrival_from: [
      () => gw.arrivalFrom(Array(4).fill(options.arrival), [0, 1, 2, 3], { above: 100 }).values,
      same,
    ],
    route_from: [() => kept?.routeFrom(there), cost],
    reach: [() => gw.reach(grid, here, limit as number, options).values, same],
    route: [route, cost],
    cells: [route, (way: gw.Route) => [way.cells.length]],
    routes: [() => gw.routes(grid, here, there, options), (all: gw.Route[]) => all.flatMap(cost)],
    tradeoff: [() => gw.tradeoff(grid, here, there, options), (all: number[][]) => all.flat()],
    matrix: [() => gw.matrix(grid, here, there, options), same],
    corridor: [() => gw.corridor(grid, here, there, options), same],
    escape: [() => gw.escape(grid, here, scene), (out: gw.Escape) => [out.time ?? Infinity]],
    slack: [() => gw.slack(grid, scene), same],
    escape_everyone: [() => gw.escapeEveryone(grid, scene).slack, same],
    egress: [() => gw.egress(grid, there, options).values, same],
    region_labels: [() => grid.regionLabels(), same],
    wall_distance: [() => grid.wallDistance(), same],
    grid: [() => gridOf(site, cells), mask],
    with_clearance: [() => gridOf(site, cells).withClearance(amount), mask],
    with_size: [() => gridOf(site, cells).withSize(amount), mask],
    with_min_wall: [() => gridOf(site, cells).withMinWall(amount), mask],
  };
  return threads === 1 ? (jobs[call] ?? null) : null;
}

function digest(answer: Iterable<number>): number {
  let [sum, index] = [0, 0];
  for (const value of answer)
    sum += (Math.abs(value) < gw.UNREACHED ? value : -1) * (1 + (index++ % 251));
  return sum;
}

function measure([work, read]: Job, patience: number): number[] {
  const now = () => performance.now() / 1000;
  let began = now();
  const result = work();
  let best = now() - began;
  const checksum = digest(read(result as never));
  for (let spent = best; spent < patience; ) {
    const repeats = 1 + Math.floor(2e-4 / best);
    began = now();
    for (let repeat = 0; repeat < repeats; repeat++) work();
    const taken = now() - began;
    [best, spent] = [Math.min(best, taken / repeats), spent + taken];
  }
  return [best, checksum];
}

await gw.init();
for await (const line of createInterface(process.stdin)) {
  const request: Request = JSON.parse(line);
  const job = prepare(request);
  console.log(JSON.stringify(job && measure(job, request.patience)));
}
