import type { Cell } from "gridwave";

/** In CSS pixels, from the top left of the canvas. */
export type Point = readonly [x: number, y: number];

const LARGEST_CELL = 64;

/** Room for the badges on the map's edge. */
const MARGIN = 8;

/** Where the map lies on the canvas. */
export class Camera {
  /** Pixels for a cell. */
  scale = 1;
  left = 0;
  top = 0;
  #fitted = 1;
  #size = { width: 0, height: 0, rows: 0, cols: 0 };

  /** Shows the whole map, if it or the canvas has changed its size. */
  follow(width: number, height: number, rows: number, cols: number): void {
    const size = { width, height, rows, cols };
    if (Object.values(size).join() === Object.values(this.#size).join()) return;
    this.#size = size;
    this.scale = this.#fitted = Math.min(
      (width - 2 * MARGIN) / cols,
      (height - 2 * MARGIN) / rows,
      LARGEST_CELL,
    );
    this.pan(0, 0);
  }

  /** Moves the map, as far as its edges allow. */
  pan(across: number, down: number): void {
    const { width, height, rows, cols } = this.#size;
    const held = (offset: number, room: number) =>
      room >= 0 ? room / 2 : Math.min(MARGIN, Math.max(room - MARGIN, offset));
    this.left = held(this.left + across, width - cols * this.scale);
    this.top = held(this.top + down, height - rows * this.scale);
  }

  zoom(factor: number, [x, y]: Point = [this.#size.width / 2, this.#size.height / 2]): void {
    const old = this.scale;
    this.scale = Math.min(LARGEST_CELL, Math.max(this.#fitted, old * factor));
    const growth = this.scale / old - 1;
    this.pan((this.left - x) * growth, (this.top - y) * growth);
  }

  /** Pans until a cell can be seen. */
  reveal(cell: Cell): void {
    const [[x, y], half] = [this.centre(cell), this.scale / 2];
    const back = (at: number, end: number) => Math.max(half, Math.min(end - half, at)) - at;
    this.pan(back(x, this.#size.width), back(y, this.#size.height));
  }

  centre([row, col]: Cell): Point {
    return [this.left + (col + 0.5) * this.scale, this.top + (row + 0.5) * this.scale];
  }

  /** It may be off the map. */
  cellAt([x, y]: Point): Cell {
    return [Math.floor((y - this.top) / this.scale), Math.floor((x - this.left) / this.scale)];
  }
}
