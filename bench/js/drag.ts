// Drags the goal across the playground's map of 512 × 512 cells, once in every frame of the screen.

import { DESKTOP, start } from "../../playground/test/page.js";
import { printHead, printRow } from "./timing.js";

const FRAMES = 300;

/** It runs in the page, and returns the screen's frames and the new answers in each second. */
async function wave([{ x, y }, frames]: readonly [{ x: number; y: number }, number]) {
  let answers = 0;
  const count = new MutationObserver(() => answers++);
  count.observe(document.querySelector("#verdict") as Element, { childList: true });
  const [canvas, began] = [document.querySelector("canvas"), performance.now()];
  for (let frame = 0; frame < frames; frame++) {
    // The circle stays in the clearing around the goal, so that each move is to an open cell.
    const [clientX, clientY] = [x + 15 * Math.cos(frame / 3), y + 15 * Math.sin(frame / 3)];
    canvas?.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
    await new Promise(requestAnimationFrame);
  }
  const seconds = (performance.now() - began) / 1000;
  return [frames / seconds, answers / seconds];
}

export async function drag(): Promise<void> {
  const running = await start();
  printHead("dragging the goal", "frames a second", "answers a second");
  for (const question of ["How far?", "Which way?"]) {
    const site = await running.visit(DESKTOP);
    await site.example("caves");
    await site.pick(question);
    const goal = await site.point([102, 410]);
    await site.page.mouse.move(goal.x, goal.y);
    await site.page.mouse.down();
    await site.page.evaluate(wave, [goal, FRAMES / 5] as const);
    printRow(question, await site.page.evaluate(wave, [goal, FRAMES] as const));
    await site.page.close();
  }
  await running.stop();
}
