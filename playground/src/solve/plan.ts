// A floor plan's travel distance: how far each place inside is from the nearest exit.

import { type Cell, type Egress, egress, type Grid } from "gridwave";
import { checking, sources } from "../map/query.js";
import type { Scene, Terrain } from "../map/scene.js";
import { COLOURS, SCALES } from "../palette.js";
import { shadeField } from "./distance.js";
import { pixel } from "./pixels.js";
import { advice, counted, key, type Solution, shown } from "./solution.js";

function findings({ maxTravel }: Scene, { areaOver, areaSealed, sealedRooms }: Egress): string {
  const [limit, rooms] = [`the limit of ${shown(maxTravel)} m`, sealedRooms.length];
  const sentences = [
    areaOver ? `${shown(areaOver)} m² is past ${limit}.` : `That is within ${limit}.`,
    rooms > 0 &&
      `${shown(areaSealed)} m² in ${counted(rooms, "room")} is sealed: open its door, or paint it as a wall.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function solvePlan(scene: Scene, grid: Grid): Solution {
  const exits = sources(scene);
  if (exits.length === 0) {
    const steps = "Set the scale with the ruler, and paint an exit across each outer door.";
    return advice("Where are the exits?", steps);
  }
  try {
    return checked(scene, egress(grid, exits, checking(scene)));
  } catch (error) {
    const { option, cell } = error as { option?: string; cell?: Cell };
    if (option !== "outside" || !cell) throw error;
    const remedy = "Paint an exit or a wall across the gap at the mark.";
    return advice("The outside gets in", remedy, { isBad: true, farthest: cell });
  }
}

function checked(scene: Scene, check: Egress): Solution {
  const [{ terrain, maxTravel }, { values, outside, farthest: most }] = [scene, check];
  return {
    summary: {
      verdict: `The farthest point is ${shown(most)} m from an exit`,
      detail: findings(scene, check),
      isBad: !check.passed,
      route: check.route,
      farthest: check.farthestCell,
      duration: most,
      legend: [
        { colours: SCALES.DISTANCE, labels: ["0", `${shown(most)} m`] },
        key(COLOURS.BREACH, "stripes: too far"),
        key(COLOURS.CUT_OFF, "sealed"),
      ],
    },
    shade(pixels, time) {
      shadeField(pixels, terrain, values, most, time);
      hatch(pixels, terrain, values, maxTravel, time ?? most);
      const white = pixel(COLOURS.PAPER);
      for (let at = 0; at < outside.length; at++) if (outside[at]) pixels[at] = white;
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
  const [stripe, width] = [pixel(COLOURS.BREACH), Math.ceil(cols / 200)];
  values.forEach((value, at) => {
    if (value <= from || value > to) return;
    if ((Math.floor(at / cols) + (at % cols)) % (3 * width) < width) pixels[at] = stripe;
  });
}
