// What is drawn over the cells: routes, links and places. Each has a shape of its own, and a rim.

import type { Cell, Route } from "gridwave";
import { middles } from "../map/patches.js";
import { isPlan, Kind, type Scene, usesGoal } from "../map/scene.js";
import { COLOURS } from "../palette.js";
import type { Summary } from "../solve/solution.js";
import type { Camera, Point } from "./camera.js";

export class Pen {
  /** The radius of a place's badge. */
  readonly radius: number;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly camera: Camera,
  ) {
    this.radius = Math.max(10, Math.min(16, 0.9 * camera.scale));
    context.lineJoin = context.lineCap = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";
  }

  line(cells: readonly Cell[], colour: string, isDashed = false): void {
    const { context } = this;
    const width = this.radius / (isDashed ? 5 : 3.2);
    context.beginPath();
    for (const cell of cells) context.lineTo(...this.camera.centre(cell));
    context.setLineDash(isDashed ? [width, 3 * width] : []);
    this.#stroke("#fff", width + 2.5);
    this.#stroke(colour, width);
    context.setLineDash([]);
  }

  badge(
    cell: Cell,
    fill: string,
    text: string,
    { size = 1, ink = "#fff", isSquare = false } = {},
  ): void {
    const { context } = this;
    const [[x, y], radius]: [Point, number] = [this.camera.centre(cell), size * this.radius];
    context.beginPath();
    context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / (isSquare ? 3 : 1));
    this.#stroke(ink, 4);
    context.fillStyle = fill;
    context.fill();
    context.font = `bold ${1.25 * radius}px system-ui, sans-serif`;
    context.fillStyle = ink;
    context.fillText(text, x, y + 0.08 * radius);
  }

  /** The outline of a square of cells around one. */
  frame(cell: Cell, side: number): void {
    const [x, y] = this.camera.centre(cell);
    const [back, scale] = [((side - 1) >> 1) + 0.5, this.camera.scale];
    this.context.beginPath();
    this.context.rect(x - back * scale, y - back * scale, side * scale, side * scale);
    this.#stroke("#fff", 3.5);
    this.#stroke(COLOURS.WALL, 1.5);
  }

  #stroke(colour: string, width: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }
}

/** Draws a route up to its cell `last`. Its links are drawn already. */
function drawRoute(pen: Pen, { cells, links, broken }: Route, last: number): void {
  let first = 0;
  for (const end of [...links.filter((step) => step < last), last]) {
    pen.line(cells.slice(first, end + 1), COLOURS.ROUTE);
    first = end + 1;
  }
  for (const cell of broken) pen.badge(cell, COLOURS.BREACH, "×", { size: 0.7, isSquare: true });
}

export function drawMarks(
  pen: Pen,
  scene: Scene,
  summary: Summary | undefined,
  time: number | null,
): void {
  for (const { from, to } of scene.terrain.links) {
    pen.line([from, to], COLOURS.LINK, true);
    for (const end of [from, to]) pen.badge(end, COLOURS.LINK, "", { size: 0.45 });
  }
  const { route, times, detour, farthest } = summary ?? {};
  if (detour) pen.line(detour.cells, COLOURS.SOLID, true);
  let walker = scene.start;
  if (route && time === null) drawRoute(pen, route, route.cells.length - 1);
  if (route && time !== null && times) {
    const passed = Array.from(times).findLastIndex((each) => each <= time);
    const last = Math.max(0, passed);
    drawRoute(pen, route, last);
    walker = route.cells[last] as Cell;
  }
  for (const cell of middles(scene.terrain, Kind.exit)) {
    pen.badge(cell, COLOURS.EXIT, "E", { size: 0.8, isSquare: true });
  }
  for (const cell of middles(scene.terrain, Kind.fire))
    pen.badge(cell, COLOURS.FLAME, "F", { size: 0.8 });
  if (farthest) pen.badge(farthest, COLOURS.BREACH, "!");
  if (usesGoal(scene))
    pen.badge(scene.goal, COLOURS.GOAL, "G", { ink: COLOURS.WALL, isSquare: true });
  if (!isPlan(scene)) pen.badge(walker, COLOURS.ROUTE, "S");
}
