// A floor plan's travel distance: how far each place inside is from the nearest exit.

import { type Cell, distance, type Grid } from "gridwave";
import { sources, TRUEST, walking } from "../map/query.js";
import { cellAt, isWall, type Scene, type Terrain } from "../map/scene.js";
import { COLOURS, pixel, SCALES } from "./colours.js";
import { shadeField } from "./distance.js";
import { advice, key, largest, type Solution, shown } from "./solution.js";

/** The cells that the map's edge reaches without crossing an exit. */
function outsideOf(grid: Grid, exits: Cell[]): Int32Array {
  const closed = grid.copy();
  closed.set(exits, false);
  const [{ rows, cols }, labels] = [grid, closed.regionLabels()];
  const regions = new Set([...labels.subarray(0, cols), ...labels.subarray(-cols)]);
  for (let row = 0; row < rows; row++) {
    regions.add(labels[row * cols] as number).add(labels[(row + 1) * cols - 1] as number);
  }
  return labels.map((label) => Number(label >= 0 && regions.has(label)));
}

interface Survey {
  /** It is infinite outside. */
  values: Float64Array;
  outside: Int32Array;
  /** Whether no exit has a room behind it that the outside can't get into. All then counts. */
  leaks: boolean;
}

function survey(all: Float64Array, outside: Int32Array): Survey {
  const values = all.map((value, at) => (outside[at] ? Infinity : value));
  const leaks = largest(values) === 0;
  return leaks ? { values: all, outside: outside.fill(0), leaks } : { values, outside, leaks };
}

function findings(
  { terrain, maxTravel, cellSize }: Scene,
  { values, outside, leaks }: Survey,
): string {
  let [over, sealed] = [0, 0];
  values.forEach((value, at) => {
    if (value < Infinity) over += Number(value > maxTravel);
    else sealed += Number(!outside[at] && !isWall(terrain.kinds[at]));
  });
  const [area, limit] = [
    (cells: number) => `${shown(cells * cellSize ** 2)} m²`,
    `${shown(maxTravel)} m`,
  ];
  const sentences = [
    over > 0
      ? `${area(over)} is past the limit of ${limit}.`
      : `That is within the limit of ${limit}.`,
    sealed * cellSize ** 2 >= 1 && `${area(sealed)} is sealed off, and not measured.`,
    leaks && "The outside counts too, since it gets in past the exits.",
    TRUEST.words,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function solvePlan(scene: Scene, grid: Grid): Solution {
  const [{ terrain, maxTravel }, exits] = [scene, sources(scene)];
  if (exits.length === 0) {
    const steps = "Set the scale with the ruler, and paint an exit across each outer door.";
    return advice("Where are the exits?", steps);
  }
  const field = distance(grid, exits, { ...walking(scene), dtype: "float64" });
  const surveyed = survey(field.values as Float64Array, outsideOf(grid, exits));
  const { values, outside } = surveyed;
  const most = largest(values);
  const farthest = cellAt(terrain, values.indexOf(most));
  return {
    summary: {
      verdict: `The farthest point is ${shown(most)} m from an exit`,
      detail: findings(scene, surveyed),
      isBad: most > maxTravel,
      route: field.routeFrom(farthest),
      farthest,
      duration: most,
      legend: [
        { colours: SCALES.distance, labels: ["0", `${shown(most)} m`] },
        key(COLOURS.breach, "stripes: too far"),
        key(COLOURS.cutOff, "sealed"),
      ],
    },
    shade(pixels, time) {
      shadeField(pixels, terrain, values, most, time);
      hatch(pixels, terrain, values, maxTravel, time ?? most);
      whiten(pixels, outside);
    },
    read(at) {
      if (outside[at]) return "outside";
      return values[at] === Infinity ? "sealed" : `${shown(values[at] as number)} m from an exit`;
    },
  };
}

/** Stripes the cells whose values are past `from`, up to `to`. */
function hatch(
  pixels: Int32Array,
  { cols }: Terrain,
  values: Float64Array,
  from: number,
  to: number,
) {
  const [stripe, width] = [pixel(COLOURS.breach), Math.ceil(cols / 200)];
  values.forEach((value, at) => {
    if (value <= from || value > to) return;
    if ((Math.floor(at / cols) + (at % cols)) % (3 * width) < width) pixels[at] = stripe;
  });
}

function whiten(pixels: Int32Array, outside: Int32Array): void {
  const white = pixel(COLOURS.outside);
  for (let at = 0; at < outside.length; at++) if (outside[at]) pixels[at] = white;
}
