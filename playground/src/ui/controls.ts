// The form that holds a scene's settings, and the words and legend of the answer.

import { CHOICES, isPlan, RANGES, type Settings, usesGoal } from "../map/scene.js";
import { type Key, type Summary, shown } from "../solve/solution.js";
import type { Frame } from "../solve/worker.js";
import { create, element } from "./dom.js";
import type { Editor } from "./editor.js";
import { currentTool, pickTool } from "./tools.js";

type Name = keyof typeof CHOICES | keyof typeof RANGES;

const fieldsOf = (name: string) => document.querySelectorAll<HTMLInputElement>(`[name=${name}]`);

/** Keeps each setting and the control of the same name equal. */
export function bindControls(editor: Editor): void {
  const names = Object.keys({ ...CHOICES, ...RANGES }) as Name[];
  for (const field of names.flatMap((name) => [...fieldsOf(name)])) bind(field, editor);
  for (const tool of fieldsOf("tool")) tool.onchange = () => showParts(editor.scene);
  let last: Settings | undefined;
  editor.listen(() => {
    const { scene } = editor;
    if (scene === last) return;
    for (const name of names.filter((name) => scene[name] !== last?.[name])) show(name, scene);
    last = scene;
    showParts(scene);
    element<HTMLButtonElement>("undo").disabled = !editor.canUndo;
    element<HTMLButtonElement>("redo").disabled = !editor.canRedo;
    element("stage").style.setProperty("--shape", `${scene.terrain.cols / scene.terrain.rows}`);
  });
}

function bind(field: HTMLInputElement, editor: Editor): void {
  const name = field.name as Name;
  if (field.type === "number")
    [field.min, field.max] = RANGES[name as "budget"].map(String) as [string, string];
  let gesture = {};
  field.oninput = () => {
    const value = typeof editor.scene[name] === "number" ? Number(field.value) : field.value;
    if (field.validity.valid) editor.change({ [name]: value }, gesture);
  };
  field.onchange = () => {
    gesture = {};
    show(name, editor.scene);
  };
}

function show(name: Name, settings: Settings): void {
  const value = settings[name];
  for (const field of fieldsOf(name)) {
    if (field.type === "radio") field.checked = field.value === String(value);
    // Writing to a field that is right already would undo the "0." of someone typing "0.5".
    else if (field.value === "" || Number(field.value) !== value) field.value = String(value);
  }
}

/** Shows the parts whose `data-for` names something that applies. */
function showParts(settings: Settings): void {
  const kind = isPlan(settings) ? "plan" : "walker";
  const applying = [settings.question, kind, currentTool(), usesGoal(settings) && "aim"];
  for (const part of document.querySelectorAll<HTMLElement>("[data-for]")) {
    const isHidden = !part.dataset.for?.split(" ").some((word) => applying.includes(word));
    if (part.hidden !== isHidden) part.hidden = isHidden;
  }
  element("answer").classList.toggle("long", isPlan(settings));
  if (document.querySelector("[hidden] > [name=tool]:checked")) pickTool("wall");
}

export function showSummary(summary: NonNullable<Frame["summary"]>): void {
  element("verdict").textContent = summary.verdict;
  element("verdict").classList.toggle("bad", summary.isBad === true);
  element("detail").textContent = summary.detail;
  element("speed").textContent =
    summary.milliseconds < 1 ? "Under 1 ms" : `${shown(summary.milliseconds)} ms`;
}

let shownLegend = "";

export function showLegend({ legend, playingLegend = legend }: Summary, time: number | null): void {
  const keys = time === null ? legend : playingLegend;
  if (JSON.stringify(keys) === shownLegend) return;
  shownLegend = JSON.stringify(keys);
  element("legend").replaceChildren(...keys.map(legendItem));
}

function legendItem({ colours, labels }: Key): HTMLElement {
  const swatch = create("i", { className: colours.length > 1 ? "scale" : "" });
  swatch.style.background =
    colours.length > 1 ? `linear-gradient(to right, ${colours})` : `${colours}`;
  const item = create("li", {});
  item.append(...labels.slice(0, -1), swatch, ...labels.slice(-1));
  return item;
}
