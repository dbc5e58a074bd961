// A scene as the fragment of an address: `v1=`, and then in deflated base64url a line of JSON, a
// byte for each cell and, on a cost map, a little-endian float64 for each.

import type { Cell } from "gridwave";
import { CHOICES, isOpen, Kind, MOST_CELLS, RANGES, type Scene, type Terrain } from "./scene.js";

const VERSION = 1;

/** Browsers accept longer addresses, but most chat and mail programs do not. */
const LONGEST = 200_000;

async function pipe(parts: BlobPart[], stream: GenericTransformStream, most: number) {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      length += chunk.length;
      if (length > most) throw new RangeError("it is too large");
      next.enqueue(chunk);
    },
  });
  const piped = new Blob(parts).stream().pipeThrough(stream).pipeThrough(limit);
  return new Uint8Array(await new Response(piped).arrayBuffer());
}

export async function encode({ terrain, ...settings }: Scene): Promise<string> {
  const { kinds, costs, ...outline } = terrain;
  const parts = [`${JSON.stringify({ ...settings, ...outline })}\n`, kinds, costs ?? ""];
  const packed = await pipe(
    parts as BlobPart[],
    new CompressionStream("deflate"),
    0.75 * LONGEST,
  ).catch(() => {
    throw new RangeError("This map is too large for an address. Save the map instead.");
  });
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `v${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function decode(fragment: string): Promise<Scene> {
  const [, version, payload = ""] = /^v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (version !== undefined && Number(version) !== VERSION) {
    throw new RangeError(`This address has format ${version}, and this page reads ${VERSION}.`);
  }
  try {
    const text = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    return unpack(await pipe([packed], new DecompressionStream("deflate"), 10 * MOST_CELLS));
  } catch (cause) {
    throw new RangeError("This address is damaged or cut short. Ask for it again.", { cause });
  }
}

function check(isSound: boolean): void {
  if (!isSound) throw new RangeError("a value is out of range");
}

const isCost = (cost: unknown) => typeof cost === "number" && cost >= 0 && cost < Infinity;

function unpack(bytes: Uint8Array): Scene {
  const end = bytes.indexOf("\n".charCodeAt(0));
  const head = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const terrain = unpackTerrain(head, bytes.subarray(end + 1));
  const place = ([row, col]: Cell): Cell => {
    check(Number.isInteger(row) && Number.isInteger(col) && isOpen(terrain, [row, col]));
    return [row, col];
  };
  for (const { from, to, cost } of head.links) {
    check(isCost(cost));
    terrain.links.push({ from: place(from), to: place(to), cost });
  }
  const scene: Record<string, unknown> = {
    terrain,
    start: place(head.start),
    goal: place(head.goal),
  };
  for (const [name, choices] of Object.entries<readonly unknown[]>(CHOICES)) {
    check(choices.includes(head[name]));
    scene[name] = head[name];
  }
  for (const [name, [least, most]] of Object.entries(RANGES)) {
    // Addresses that were shared before `minWall` existed lack it.
    const value = name === "minWall" ? (head[name] ?? 0) : head[name];
    check(typeof value === "number" && value >= least && value <= most);
    scene[name] = value;
  }
  return scene as Scene;
}

function unpackTerrain({ rows, cols }: Terrain, body: Uint8Array): Terrain {
  const count = rows * cols;
  check([rows, cols].every((side) => Number.isInteger(side) && side > 0) && count <= MOST_CELLS);
  check(body.length === count || body.length === 9 * count);
  const kinds = body.slice(0, count);
  const costs = body.length > count ? new Float64Array(body.slice(count).buffer) : null;
  check(kinds.every((kind) => kind <= Kind.exit) && (costs?.every(isCost) ?? true));
  return { rows, cols, kinds, costs, links: [] };
}
