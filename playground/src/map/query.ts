// The search that a scene asks for. The page runs it, and prints it as a command or as code.

import type { Cell, EgressOptions, EscapeOptions, RouteOptions, SearchOptions } from "gridwave";
import { cellsOf, Kind, type Scene } from "./scene.js";

export const walking = ({ moves }: Scene): SearchOptions => ({ moves });

/** A floor plan is checked in metres, at any angle. */
export function checking({ cellSize, minWall, maxTravel }: Scene): EgressOptions {
  return { cellSize, ...(minWall > 0 && { minWall }), maxTravel };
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
