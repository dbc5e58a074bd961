import type { Grid } from "gridwave";
import { isPlan, type Scene } from "../map/scene.js";
import { solveDistance } from "./distance.js";
import { solveEscape } from "./escape.js";
import { solvePlan } from "./plan.js";
import { solveRoute } from "./route.js";
import { advice, type Solution } from "./solution.js";

const SOLVERS = { distance: solveDistance, route: solveRoute, escape: solveEscape };

/** Answers the scene's question. What the library refuses becomes advice. */
export function solve(scene: Scene, grid: Grid): Solution {
  try {
    return (isPlan(scene) ? solvePlan : SOLVERS[scene.question])(scene, grid);
  } catch (error) {
    return advice("This can't be asked", (error as Error).message);
  }
}
