import type { Cell } from "gridwave";
import type { Scene } from "../map/scene.js";

const MOST_STEPS = 200;
const MOST_BYTES = 1 << 28;

/** The scene with its history, and what is being looked at. It calls its listeners on any change. */
export class Editor {
  /** The moment that is shown, or null for the whole answer. */
  time: number | null = null;
  /** The cell under the pointer or the keyboard. */
  cursor: Cell | null = null;
  /** A link or a ruler that is being drawn. */
  sketch: [Cell, Cell] | null = null;
  #past: Scene[] = [];
  #future: Scene[] = [];
  /** The changes of one gesture are one step to undo. */
  #gesture: unknown;
  readonly #listeners: (() => void)[] = [];

  constructor(public scene: Scene) {}

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  listen(listener: () => void): void {
    this.#listeners.push(listener);
  }

  look(at: Partial<Pick<Editor, "time" | "cursor" | "sketch">>): void {
    Object.assign(this, at);
    for (const listener of this.#listeners) listener();
  }

  change(changes: Partial<Scene>, gesture: unknown = {}): void {
    if (gesture !== this.#gesture) this.#remember();
    [this.#gesture, this.#future] = [gesture, []];
    this.#show({ ...this.scene, ...changes });
  }

  undo(): void {
    this.#step(this.#past, this.#future);
  }

  redo(): void {
    this.#step(this.#future, this.#past);
  }

  #step(from: Scene[], to: Scene[]): void {
    const scene = from.pop();
    if (scene === undefined) return;
    to.push(this.scene);
    this.#gesture = undefined;
    this.#show(scene);
  }

  #show(scene: Scene): void {
    const [old, { rows, cols }] = [this.scene, scene.terrain];
    const isSameSize = rows === old.terrain.rows && cols === old.terrain.cols;
    const isSameQuestion = scene.question === old.question && scene.target === old.target;
    this.scene = scene;
    if (!isSameSize) this.cursor = this.sketch = null;
    this.look(isSameSize && isSameQuestion ? {} : { time: null });
  }

  #remember(): void {
    this.#past.push(this.scene);
    const bytes = () =>
      [...new Set(this.#past.map(({ terrain }) => terrain))].reduce(
        (sum, { kinds, costs }) => sum + kinds.byteLength + (costs?.byteLength ?? 0),
        0,
      );
    while (this.#past.length > MOST_STEPS || (this.#past.length > 1 && bytes() > MOST_BYTES)) {
      this.#past.shift();
    }
  }
}
