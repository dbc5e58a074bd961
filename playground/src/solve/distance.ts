import { distance, type Grid } from "gridwave";
import { sources, walking } from "../map/query.js";
import { indexOf, type Scene, type Terrain } from "../map/scene.js";
import { COLOURS, SCALES } from "../palette.js";
import { pixel, ramp } from "./pixels.js";
import { advice, key, largest, levelsPer, type Solution, shadeGround, shown } from "./solution.js";

const DISTANCE = ramp(SCALES.DISTANCE, 32);

let reused = new Float64Array(0);

/** Only the latest solution is ever shown, so one array serves them all. */
function valuesFor({ kinds }: Terrain): Float64Array {
  if (reused.length !== kinds.length) reused = new Float64Array(kinds.length);
  return reused;
}

/** Colours a field from 0 to `most`, as far as its wave has come. */
export function shadeField(
  pixels: Int32Array,
  terrain: Terrain,
  values: Float64Array,
  most: number,
  time: number | null,
): void {
  if (time === null) pixels.fill(pixel(COLOURS.CUT_OFF));
  else shadeGround(pixels, terrain);
  const [scale, front] = [levelsPer(most), Math.min(time ?? most, most)];
  for (let at = 0; at < values.length; at++) {
    const value = values[at] as number;
    if (value <= front) pixels[at] = DISTANCE[(value * scale) | 0] as number;
  }
}

export function solveDistance(scene: Scene, grid: Grid): Solution {
  const [{ terrain, start }, ends] = [scene, sources(scene)];
  if (ends.length === 0) return advice("Paint an exit", "Distances are to the nearest one.");
  const values = valuesFor(terrain);
  const field = distance(grid, ends, { ...walking(scene), out: values });
  const [most, fromStart] = [largest(values), values[indexOf(terrain, start)] as number];
  const end = scene.target === "goal" ? "the goal" : "an exit";
  const isCutOff = fromStart === Infinity;
  return {
    summary: {
      verdict: isCutOff
        ? `The start can't reach ${end}`
        : `The start is ${shown(fromStart)} from ${end}`,
      detail: `One search gave every cell its distance. The farthest is ${shown(most)} away.`,
      isBad: isCutOff,
      route: field.routeFrom(start),
      duration: most,
      legend: [
        { colours: SCALES.DISTANCE, labels: ["0", shown(most)] },
        key(COLOURS.CUT_OFF, "cut off"),
      ],
    },
    shade: (pixels, time) => shadeField(pixels, terrain, values, most, time),
    read: (at) => (values[at] === Infinity ? "cut off" : `distance ${shown(values[at] as number)}`),
  };
}
