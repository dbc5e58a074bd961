// A floor plan's travel distance: how far each place inside is from the nearest exit.

import { type Cell, distance, type Grid } from "gridwave";
import { sources, TRUEST_MOVES, walking } from "../map/query.js";
import { cellAt, type Scene, type Terrain } from "../map/scene.js";
import { COLOURS, pixel, SCALES } from "./colours.js";
import { shadeField } from "./distance.js";
import { advice, key, largest, type Solution, shown } from "./solution.js";

/** The cells that the map's edge reaches without crossing an exit. */
function outsideOf(grid: Grid, exits: Cell[]): Uint8Array {
  const closed = grid.copy();
  closed.set(exits, false);
  const { rows, cols } = grid;
  const labels = closed.regionLabels();
  const isOnEdge = (at: number) => at < cols || at >= (rows - 1) * cols || (at + 1) % cols < 2;
  const regions = new Set(labels.filter((label, at) => label >= 0 && isOnEdge(at)));
  return Uint8Array.from(labels, (label) => Number(regions.has(label)));
}

export function solvePlan(scene: Scene, grid: Grid): Solution {
  const [{ terrain, maxTravel, cellSize }, exits] = [scene, sources(scene)];
  if (exits.length === 0) {
    const steps = "Set the scale with the ruler, and paint an exit across each outer door.";
    return advice(terrain, "Where are the exits?", steps);
  }
  const field = distance(grid, exits, { ...walking(scene), dtype: "float64" });
  const outside = outsideOf(grid, exits);
  const inside = Float64Array.from(field.values, (value, at) => (outside[at] ? Infinity : value));
  // If no exit has a room behind it, the outside has leaked in, and there is no telling them apart.
  const leaks = largest(inside) === 0;
  const values = leaks ? (field.values as Float64Array) : inside;
  if (leaks) outside.fill(0);
  const most = largest(values);
  const over = values.reduce((count, value) => count + Number(value > maxTravel && value < Infinity), 0);
  const farthest = cellAt(terrain, values.indexOf(most));
  const limit = `the limit of ${shown(maxTravel)} m`;
  const detail = [
    over > 0 ? `${shown(over * cellSize ** 2)} m² is past ${limit}.` : `All is within ${limit}.`,
    `Measured with ${TRUEST_MOVES} moves, which can add 2.8% to a straight line.`,
    leaks ? "The outside counts too, since it gets in without crossing an exit." : "",
  ];
  return {
    summary: {
      verdict: `The farthest point is ${shown(most)} m from an exit`,
      detail: detail.join(" ").trim(),
      isBad: over > 0,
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
function hatch(pixels: Int32Array, { cols }: Terrain, values: Float64Array, from: number, to: number) {
  const [stripe, width] = [pixel(COLOURS.breach), Math.ceil(cols / 200)];
  values.forEach((value, at) => {
    if (value <= from || value > to) return;
    if ((Math.floor(at / cols) + (at % cols)) % (3 * width) < width) pixels[at] = stripe;
  });
}

function whiten(pixels: Int32Array, outside: Uint8Array): void {
  const white = pixel(COLOURS.outside);
  for (let at = 0; at < outside.length; at++) if (outside[at]) pixels[at] = white;
}
