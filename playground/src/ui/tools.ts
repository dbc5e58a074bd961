// What each tool does with a gesture, whether of a mouse, a finger or the keyboard.

import type { Cell } from "gridwave";
import { copyOf, line, paint, square } from "../map/paint.js";
import { isOpen, isSame, Kind, RANGES } from "../map/scene.js";
import { COLOURS, SCALES } from "../palette.js";
import { element, input, tell } from "./dom.js";
import type { Editor } from "./editor.js";
import type { View } from "./view.js";

export interface Gesture {
  move(cell: Cell): void;
  end?(): void;
}

const BRUSHES = {
  wall: [Kind.wall, COLOURS.WALL],
  erase: [Kind.open, COLOURS.FLOOR],
  cost: [Kind.open, SCALES.COST[3]],
  fire: [Kind.fire, COLOURS.FLAME],
  exit: [Kind.exit, COLOURS.EXIT],
} as const;

export type Tool = keyof typeof BRUSHES | "start" | "goal" | "link" | "ruler" | "look";

export const currentTool = (): Tool =>
  (document.querySelector("[name=tool]:checked") as HTMLInputElement).value as Tool;

export function pickTool(tool: Tool): void {
  (document.querySelector(`[name=tool][value=${tool}]`) as HTMLInputElement).click();
}

/** A field's number, or its first value if it holds no valid one. */
function number(id: string): number {
  return Number(input(id).validity.valid ? input(id).value : input(id).defaultValue);
}

export function begin(tool: Tool, cell: Cell, editor: Editor, view: View): Gesture {
  const gesture = gestureOf(tool, cell, editor, view);
  gesture.move(cell);
  return gesture;
}

function gestureOf(tool: Tool, first: Cell, editor: Editor, view: View): Gesture {
  switch (tool) {
    case "look":
      return { move() {} };
    case "start":
    case "goal":
      return dragPlace(tool, editor);
    case "link":
      return dragLine(first, editor, (last) => addLink(first, last, editor));
    case "ruler":
      return dragLine(first, editor, (last) => askLength(first, last, editor));
    default:
      return brush(tool, first, editor, view);
  }
}

function dragPlace(place: "start" | "goal", editor: Editor): Gesture {
  return {
    move(cell) {
      const { scene } = editor;
      if (isOpen(scene.terrain, cell) && !isSame(cell, scene[place]))
        editor.change({ [place]: cell }, this);
    },
  };
}

function brush(tool: keyof typeof BRUSHES, first: Cell, editor: Editor, view: View): Gesture {
  const [[kind, colour], size] = [BRUSHES[tool], number("size")];
  const cost = tool === "cost" ? number("cost") : 1;
  let [last, terrain] = [first, editor.scene.terrain];
  let isOwn = false;
  return {
    move(cell) {
      // The history shares these arrays, so paint on a copy. An undo mid-stroke needs a new copy.
      if (!isOwn || terrain !== editor.scene.terrain) terrain = copyOf(editor.scene.terrain);
      const path = line(last, cell);
      [last, isOwn] = [cell, true];
      terrain = paint({ ...editor.scene, terrain }, path, { kind, cost, size });
      view.previewStroke(
        path.flatMap((centre) => square(centre, size)),
        colour,
      );
      editor.change({ terrain }, this);
    },
  };
}

function dragLine(first: Cell, editor: Editor, finish: (last: Cell) => void): Gesture {
  let last = first;
  return {
    move(cell) {
      last = cell;
      editor.look({ sketch: [first, last] });
    },
    end() {
      editor.look({ sketch: null });
      if (isSame(first, last)) tell("Drag from one end to the other.");
      else finish(last);
    },
  };
}

function addLink(from: Cell, to: Cell, editor: Editor): void {
  const { terrain } = editor.scene;
  if (!isOpen(terrain, from) || !isOpen(terrain, to)) {
    tell("Both ends of a link must be open cells.");
    return;
  }
  const links = [...terrain.links, { from, to, cost: number("link-cost") }];
  editor.change({ terrain: { ...terrain, links } });
}

function askLength(from: Cell, to: Cell, editor: Editor): void {
  const dialog = element<HTMLDialogElement>("measure");
  const cells = Math.hypot(to[0] - from[0], to[1] - from[1]);
  input("metres").value = (cells * editor.scene.cellSize).toPrecision(3);
  dialog.returnValue = "";
  dialog.onclose = () => {
    if (dialog.returnValue !== "set") return;
    const [least, most] = RANGES.cellSize;
    const cellSize = Number((input("metres").valueAsNumber / cells).toPrecision(4));
    editor.change({ cellSize: Math.min(most, Math.max(least, cellSize)) });
    pickTool("exit");
  };
  dialog.showModal();
  input("metres").select();
}
