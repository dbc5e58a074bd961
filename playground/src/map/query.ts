// The search that a scene asks for. The page runs it, and prints it as a command or as code.

import type { Cell, EscapeOptions, RouteOptions, SearchOptions } from "gridwave";
import { cellsOf, isPlan, Kind, type Scene } from "./scene.js";

/** The moves that measure a floor plan, and what the page says of them. */
export const TRUEST = {
  moves: 16,
  words: "Measured with 16 moves, up to 2.8% over a straight line.",
} as const;

export function walking(scene: Scene): SearchOptions {
  return isPlan(scene) ? { moves: TRUEST.moves, cellSize: scene.cellSize } : { moves: scene.moves };
}

export function sources({ target, goal, terrain }: Scene): Cell[] {
  return target === "goal" ? [goal] : cellsOf(terrain, Kind.exit);
}

export function routing(scene: Scene): RouteOptions {
  const { spend, budget, terrain } = scene;
  const mustPrice = spend === "breaks" && budget > 0 && terrain.costs !== null;
  return {
    ...walking(scene),
    ...(budget > 0 && { [spend]: budget }),
    ...(mustPrice && { breakCost: 0 }),
  };
}

export function escaping(scene: Scene): EscapeOptions & { fires: Cell[]; exits?: Cell[] } {
  const { fireSpeed, delay, terrain } = scene;
  const [fires, exits] = [cellsOf(terrain, Kind.fire), cellsOf(terrain, Kind.exit)];
  return { ...walking(scene), fireSpeed, delay, fires, ...(exits.length > 0 && { exits }) };
}
