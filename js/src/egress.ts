// The check of a plan with no fire. docs/model.md says what it means.

import { ask } from "./engine.js";
import { type Grid, recipeOf } from "./grid.js";
import type * as T from "./types.js";

export interface EgressOptions extends Omit<T.SearchOptions, "hex" | "walk" | "size" | "diagonal"> {
  /** The longest way out that passes. */
  maxTravel?: number;
  /** A number, spread evenly where there is a way out, or one for each cell. */
  people?: number | T.Numbers;
  /** In metres a second. It is 1.19 by default. */
  speed?: number;
  /** The people who pass each metre of an exit in a second. It is 1.3 by default. */
  flow?: number;
  /** When everyone leaves. */
  delay?: number;
  /** By default, what the map's edge reaches without crossing an exit is not counted. */
  outside?: "edge" | "none";
  /** Strokes thinner than this are no walls. */
  minWall?: number;
  /** No way out leads through a narrower opening. It is 0.4 by default. */
  minGap?: number;
  /** With `"ignore"`, a room that is drawn shut, with no people and no stair, is taken for a shaft. */
  sealed?: "fail" | "ignore";
}

/** Some exit cells that touch, and the part of the plan for which they are the nearest. */
export interface Exit<C extends T.AnyCell = T.Cell> {
  /** The one in its middle. */
  cell: C;
  width: number;
  area: number;
  farthest: number;
  people: number | null;
  /** When it is clear. */
  time: number | null;
}

/** What needs `maxTravel` or `people` is null without that. */
export interface Egress<C extends T.AnyCell = T.Cell> {
  /** The longest way to an exit, from a cell that has one. */
  farthest: number;
  farthestCell: C;
  route: T.Route<C>;
  /** When someone from there is out who meets no queue. */
  walkTime: number;
  /** Each cell's distance to its nearest exit, or `Infinity` if it is sealed or not counted. */
  values: Float64Array;
  /** 1 in each open cell that is outside, and else 0. */
  outside: Uint8Array;
  /** The area that is counted. */
  area: number;
  areaSealed: number;
  areaOutside: number;
  areaOver: number | null;
  /** Whether no way out is longer than `maxTravel`, and no room is sealed. */
  passed: boolean | null;
  /** The sealed parts that are 1 m² or more, or fail the check, the largest first. */
  sealedRooms: { cell: C; area: number }[];
  exits: Exit<C>[];
  /** When the last exit is clear. */
  time: number | null;
  peopleSealed: number | null;
  /** Those whom an array puts in a wall, too near one, or outside. */
  peopleLeftOut: number | null;
  /** Sentences on what is worth a look, such as an exit or a stair that no one can use. */
  doubts: string[];
}

/**
 * Checks a plan: its longest way out, and how long its people take to leave. Lengths are metres, and
 * `moves` is `"any"` by default. A plan that leaks throws a `RangeError` whose `option` is `"outside"`,
 * and whose `cell` is in the gap.
 */
export function egress<C extends T.AnyCell>(
  grid: Grid<C>,
  exits: T.Places<NoInfer<C>>,
  options?: EgressOptions,
): Egress<C> {
  return ask(recipeOf(grid), "egress", exits, options);
}
