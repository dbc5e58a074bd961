import { shown } from "../solve/solution.js";
import { element, input } from "./dom.js";
import type { Editor } from "./editor.js";

/** How long a whole play takes, in milliseconds. */
const LENGTH = 5000;

/** Plays and scrubs the answer. The slider's right end shows the finished answer. */
export class Player {
  #duration = 0;
  #frame: number | undefined;

  constructor(private readonly editor: Editor) {
    element("play").onclick = () => (this.#frame === undefined ? this.#play() : this.#pause());
    input("time").oninput = () => {
      const share = input("time").valueAsNumber;
      this.#pause();
      this.#seek(share);
    };
    editor.listen(() => this.#show());
  }

  set duration(duration: number) {
    this.#duration = duration;
    input("time").disabled = element<HTMLButtonElement>("play").disabled = duration === 0;
  }

  get #share(): number {
    return this.editor.time === null ? 1 : this.editor.time / (this.#duration || 1);
  }

  #seek(share: number): void {
    this.editor.look({ time: share < 1 ? share * this.#duration : null });
  }

  #play(): void {
    const began = performance.now() - (this.#share < 1 ? this.#share : 0) * LENGTH;
    const step = () => {
      this.#frame = requestAnimationFrame(step);
      this.#seek((performance.now() - began) / LENGTH);
    };
    element("play").textContent = "Pause";
    step();
  }

  #pause(): void {
    if (this.#frame === undefined) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    element("play").textContent = "Play";
  }

  #show(): void {
    const { time } = this.editor;
    if (time === null) this.#pause();
    input("time").value = String(this.#share);
    element("clock").textContent = input("time").ariaValueText =
      time === null ? "All" : shown(time);
  }
}
