// Every colour of the map. Scales vary in lightness, and no meaning rests on red against green.

export const COLOURS = {
  floor: "#f7f6f2",
  wall: "#262b36",
  solid: "#848b98",
  cutOff: "#d9dce2",
  outside: "#ffffff",
  neverBurns: "#b0e2d0",
  front: "#ffec82",
  route: "#1464e1",
  exit: "#008c64",
  goal: "#ffc41e",
  flame: "#ec4818",
  breach: "#d62882",
  link: "#6830be",
} as const;

/** The stops of each scale. Distance is viridis, and the rest are ColorBrewer's. */
export const SCALES = {
  distance: ["#fde725", "#a0da39", "#4ac16d", "#1fa187", "#277f8e", "#365c8d", "#443983"],
  cost: ["#f7f6f2", "#fee391", "#fe9929", "#993404"],
  safe: ["#d0e1f2", "#6baed6", "#1764ab"],
  trapped: ["#fdd0a2", "#fd8d3c", "#a63603"],
  fire: ["#ffec82", "#fd8d3c", "#e31a1c", "#800026"],
} as const;

const channels = (colour: string) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** A pixel as an `ImageData` holds it, read as one little-endian word. */
function packed([red = 0, green = 0, blue = 0]: number[]): number {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

export const pixel = (colour: string): number => packed(channels(colour));

/** A scale as 256 pixels. With `bands`, every other band is darker, as contours. */
export function ramp(stops: readonly string[], bands = 0): Int32Array {
  return Int32Array.from({ length: 256 }, (_, level) => {
    const place = (level / 256) * (stops.length - 1);
    const [from = [], to = []] = stops.slice(Math.floor(place)).map(channels);
    const shade = Math.floor((level / 256) * bands) % 2 === 1 ? 0.93 : 1;
    return packed(from.map((part, at) => shade * (part + ((to[at] ?? 0) - part) * (place % 1))));
  });
}
