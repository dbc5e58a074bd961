import type { Cell } from "gridwave";
import { cellAt, type Kind, type Terrain } from "./scene.js";

/** With more cells or patches than this, letters would hide the map. */
const MOST = { cells: 5000, patches: 24 };

/** A cell in the middle of each patch of one kind, where a letter can name it. */
export function middles(terrain: Terrain, kind: Kind): Cell[] {
  const { kinds, cols } = terrain;
  const left = new Set<number>();
  for (let at = kinds.indexOf(kind); at >= 0; at = kinds.indexOf(kind, at + 1)) {
    if (left.add(at).size > MOST.cells) return [];
  }
  const found = [];
  for (const first of left) {
    const patch = [first];
    left.delete(first);
    for (const at of patch) {
      const beside = [at % cols > 0 && at - 1, (at + 1) % cols > 0 && at + 1, at - cols, at + cols];
      for (const next of beside) if (next !== false && left.delete(next)) patch.push(next);
    }
    found.push(cellAt(terrain, patch[patch.length >> 1] as number));
  }
  return found.length > MOST.patches ? [] : found;
}
