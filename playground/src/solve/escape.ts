import { type Escape, escape, escapeEveryone, fireTimes, type Grid } from "gridwave";
import { escaping } from "../map/query.js";
import type { Scene } from "../map/scene.js";
import { COLOURS, SCALES } from "../palette.js";
import { pixel, ramp } from "./pixels.js";
import { key, largest, levelsPer, type Solution, shadeGround, shown } from "./solution.js";

const BY_AGE = SCALES.FIRE.toReversed();
const [SAFE, TRAPPED, FIRE] = [ramp(SCALES.SAFE, 16), ramp(SCALES.TRAPPED, 16), ramp(BY_AGE)];

export function solveEscape(scene: Scene, grid: Grid): Solution {
  const { terrain, start, delay } = scene;
  const { delay: _, ...fire } = escaping(scene);
  const out = escape(grid, start, { ...fire, delay });
  const { slack, safe, trapped } = escapeEveryone(grid, { ...fire, delay });
  const burns = fireTimes(grid, fire);
  const lastBurn = largest(burns);
  const count = (mask: Uint8Array) => mask.reduce((sum, each) => sum + each, 0);
  const share = (100 * count(trapped)) / (count(safe) + count(trapped) || 1);
  const edge = fire.exits ? "" : " With no exit, the map's edge is the way out.";
  return {
    summary: {
      verdict: verdict(out),
      detail: `The fire traps ${shown(share)}% of the cells. Play to watch the race.${edge}`,
      isBad: !out.escaped,
      route: out.route,
      times: out.times,
      duration: out.escaped && out.time > 0 ? 1.15 * out.time : lastBurn,
      legend: [
        { colours: SCALES.SAFE, labels: ["just in time", "time to spare"] },
        { colours: SCALES.TRAPPED, labels: ["just too late", "far too late"] },
        key(COLOURS.NEVER_BURNS, "no hurry"),
        key(COLOURS.CUT_OFF, "sealed"),
      ],
      playingLegend: [{ colours: BY_AGE, labels: ["just alight", "long alight"] }],
    },
    shade(pixels, time) {
      if (time === null) return shadeSlack(pixels, slack, safe, delay);
      shadeGround(pixels, terrain);
      shadeFire(pixels, burns, time, lastBurn / 4);
    },
    read(at) {
      const burning =
        burns[at] === Infinity ? "never burns" : `burns at ${shown(burns[at] as number)}`;
      if (slack[at] === -Infinity) return `${burning} · sealed`;
      return `${burning} · slack ${shown(slack[at] as number)}`;
    },
  };
}

function verdict({ time, slack }: Escape): string {
  if (time === null && slack === -Infinity) return "No way leads out";
  if (time === null) {
    return slack > 0
      ? `Too late: leave before time ${shown(slack)}`
      : "The fire cuts off every way out";
  }
  const wait = slack === Infinity ? "with no hurry" : `if you leave before ${shown(slack)}`;
  return `Out at ${shown(time)}, ${wait}`;
}

function shadeSlack(
  pixels: Int32Array,
  slack: Float64Array,
  safe: Uint8Array,
  delay: number,
): void {
  const spare = levelsPer(largest(slack) - delay);
  const late = levelsPer(largest(slack.map((value) => delay - value)));
  const [neverBurns, sealed] = [pixel(COLOURS.NEVER_BURNS), pixel(COLOURS.CUT_OFF)];
  for (let at = 0; at < slack.length; at++) {
    const lead = (slack[at] as number) - delay;
    if (!Number.isFinite(lead)) pixels[at] = lead > 0 ? neverBurns : sealed;
    else
      pixels[at] = (
        safe[at] ? SAFE[(lead * spare) | 0] : TRAPPED[Math.max(0, -lead * late) | 0]
      ) as number;
  }
}

/** Flames are bright at the front, and dark once they have burnt for `fade`. */
function shadeFire(pixels: Int32Array, burns: Float64Array, time: number, fade: number): void {
  const scale = levelsPer(fade);
  for (let at = 0; at < burns.length; at++) {
    const age = time - (burns[at] as number);
    if (age >= 0) pixels[at] = FIRE[Math.min(255, age * scale) | 0] as number;
  }
}
