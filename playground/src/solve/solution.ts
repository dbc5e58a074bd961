// What the three questions have in common.

import { type Cell, Grid, type Route } from "gridwave";
import { isWall, Kind, type Terrain } from "../map/scene.js";
import { COLOURS, SCALES } from "../palette.js";
import { pixel, ramp } from "./pixels.js";

/** An entry of the legend: a scale with a label at each end, or one colour with one label. */
export interface Key {
  colours: readonly string[];
  labels: string[];
}

/** All of an answer but its pixels. */
export interface Summary {
  verdict: string;
  detail: string;
  isBad?: boolean;
  route?: Route | null;
  /** When the walker is in each cell of the route. */
  times?: ArrayLike<number>;
  /** The route that spends nothing, to compare. */
  detour?: Route | null;
  farthest?: Cell;
  /** How long it plays. */
  duration: number;
  legend: Key[];
  /** The legend while it plays, if that shows other colours. */
  playingLegend?: Key[];
}

export interface Solution {
  summary: Summary;
  /**
   * Colours the open cells as they are at a time, or with null as the whole answer. Without it, they
   * show the bare ground.
   */
  shade?(pixels: Int32Array, time: number | null): void;
  /** A cell's values, in words. */
  read(index: number): string;
}

export function gridOf({ rows, cols, kinds, costs, links }: Terrain): Grid {
  const wall = [Kind.wall, Kind.solid];
  const priced = (cost: number, at: number) => (isWall(kinds[at]) ? Infinity : cost);
  const solid = kinds.includes(Kind.solid) ? kinds.map((kind) => Number(kind === Kind.solid)) : [];
  const grid = costs
    ? Grid.fromCosts(rows, cols, costs.map(priced), { solid })
    : Grid.fromMask(rows, cols, kinds, { wall, solid });
  for (const { from, to, cost } of links) grid.link(from, to, cost);
  return grid;
}

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const shown = (value: number): string => NUMBER.format(value);

export const counted = (count: number, noun: string): string =>
  `${shown(count)} ${noun}${count === 1 ? "" : "s"}`;

export const key = (colour: string, label: string): Key => ({ colours: [colour], labels: [label] });

/** The largest finite value, or 0. */
export function largest(values: Float64Array): number {
  let most = 0;
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    if (value > most && value < Infinity) most = value;
  }
  return most;
}

/** The factor that turns a value from 0 to `most` into an index of a ramp. */
export const levelsPer = (most: number): number => (most > 0 ? 255.99 / most : 0);

// The scale starts at the colour of the floor, so that only painted costs stand out.
const COST = ramp([COLOURS.FLOOR, ...SCALES.COST.slice(1)]);

/** Colours the ground by its cost. */
export function shadeGround(pixels: Int32Array, { costs }: Terrain): void {
  pixels.fill(pixel(COLOURS.FLOOR));
  if (!costs) return;
  const scale = levelsPer(Math.max(largest(costs) - 1, 8));
  for (let at = 0; at < costs.length; at++) {
    pixels[at] = COST[Math.max(0, ((costs[at] as number) - 1) * scale) | 0] as number;
  }
}

/** Draws the walls, fires and exits over the answer. */
export function shadeKinds(pixels: Int32Array, { kinds }: Terrain): void {
  const { FLOOR, WALL, SOLID, FLAME, EXIT } = COLOURS;
  const palette = Int32Array.from([FLOOR, WALL, SOLID, FLAME, EXIT], pixel);
  for (let at = 0; at < kinds.length; at++) {
    const kind = kinds[at] as number;
    if (kind !== Kind.open) pixels[at] = palette[kind] as number;
  }
}

/** Shows the bare map and a hint, when the question can't be answered yet. */
export function advice(verdict: string, detail: string, more: Partial<Summary> = {}): Solution {
  return { summary: { verdict, detail, duration: 0, legend: [], ...more }, read: () => "" };
}
