import { make, type Recipe } from "./engine.js";
import type * as T from "./types.js";

/** The options as the engine takes them, and the recipe of their schedule, which it must hold. */
export let withSchedule: (options: object | undefined) => [object | undefined, Recipe | undefined];

/**
 * When cells are shut. It belongs to no map. A walker is in a cell from its arrival there until its
 * arrival in the next, and may wait.
 */
export class Schedule<C extends T.AnyCell = T.Cell> {
  #recipe = make(undefined, "schedule", [])[0];

  static {
    withSchedule = (options) => {
      const schedule = (options as { schedule?: unknown } | undefined)?.schedule;
      if (schedule === undefined || schedule === null) return [options, undefined];
      if (typeof schedule !== "object" || !(#recipe in schedule)) {
        throw new TypeError("`schedule` must be a Schedule");
      }
      return [{ ...options, schedule: schedule.#recipe.id }, schedule.#recipe];
    };
  }

  /**
   * Shuts cells from `start` up to but not including `end`, and again `every` so often. A search
   * needs a `limit` once anything repeats.
   */
  block(place: T.Places<C>, start: number, end = Infinity, every?: number): void {
    [this.#recipe] = make(this.#recipe, "block", [place, start, end, every]);
  }

  /** Shuts each cell while a route's walker is there, and its last for ever. No one swaps with it. */
  reserve(route: { cells: readonly C[]; times: T.Numbers | null }): void {
    [this.#recipe] = make(this.#recipe, "reserve", [route?.cells, route?.times]);
  }

  /** A copy, made at once. What is added to one doesn't reach the other. */
  copy(): Schedule<C> {
    const copy = new Schedule<C>();
    copy.#recipe = this.#recipe;
    return copy;
  }
}
