import { ask, make, type Recipe } from "./engine.js";
import type * as T from "./types.js";

/** What an `Int32Array` of values holds in walls and unreached cells. */
export const UNREACHED = 2147483647;

/** A distance field. Each part but `values` is made on first use. */
export class Field<C extends T.AnyCell = T.Cell> {
  /** Each cell's distance, in row order. The array is yours: writing to it changes no other part. */
  readonly values: T.Values;
  /** The map's. */
  readonly shape: C;
  readonly #recipe: Recipe;
  readonly #parts: Record<string, unknown> = {};

  /** @internal */
  constructor([recipe, values]: [Recipe, T.Values], shape: C) {
    this.#recipe = recipe;
    this.values = values;
    this.shape = shape;
  }

  /** A byte for each cell: 1 where it has a value. */
  get reached(): Uint8Array {
    return this.#part("reached");
  }

  /** Each cell's next move, as a step in each coordinate. They are 0 at a link, and with no move. */
  get directions(): Int8Array {
    return this.#part("directions");
  }

  /** For each cell, the index in `sources` of the source where its moves end, or -1. */
  get nearest(): Int32Array {
    return this.#part("nearest");
  }

  /** The sources, where `snap` left them. */
  get sources(): C[] {
    return this.#part("sources");
  }

  /** The next cell toward the nearest source, or null. It needs no `directions`. */
  nextStep(cell: C): C | null {
    return ask(this.#recipe, "nextStep", cell);
  }

  /** `nextStep` for many walkers. One that has no move stays in its cell. */
  nextSteps(cells: readonly C[]): C[] {
    return ask(this.#recipe, "nextSteps", cells);
  }

  /**
   * The way down from each point, as a unit vector. Points are cells with fractions, and a centre is
   * at whole numbers. A step of up to half a cell along a vector never enters a wall.
   */
  steer(points: readonly C[]): C[];
  /** The same for many, whose coordinates follow each other in one typed array. */
  steer(points: Float32Array | Float64Array): Float64Array;
  steer(points: readonly C[] | Float32Array | Float64Array): C[] | Float64Array {
    if (!Array.isArray(points)) return ask(this.#recipe, "steer", points);
    const width = this.shape.length;
    if (points.some((point) => point?.length !== width)) {
      throw new RangeError(`\`points\` must have ${width} numbers for each`);
    }
    const flat = ask<Float64Array>(this.#recipe, "steer", points.flat());
    return points.map((_, at) => [...flat.subarray(at * width, (at + 1) * width)] as unknown as C);
  }

  /** The route down to the nearest source, or null. */
  routeFrom(cell: C): T.Route<C> | null {
    return ask(this.#recipe, "routeFrom", cell);
  }

  /** A field that leads away: the values times `-factor`, as start values, solved again. */
  flee(factor = 1.2): Field<C> {
    return new Field(make(this.#recipe, "flee", [factor]), this.shape);
  }

  #part<P>(name: string): P {
    this.#parts[name] ??= ask(this.#recipe, name);
    return this.#parts[name] as P;
  }
}
