// The palette's colours as pixels.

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
