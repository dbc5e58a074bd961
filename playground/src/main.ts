import { EXAMPLES } from "./map/examples.js";
import { COLOURS, SCALES } from "./palette.js";
import { type FrameRequest, Renderer } from "./solve/client.js";
import type { Frame } from "./solve/worker.js";
import { bindButtons, bindOpening, bindSaving } from "./ui/actions.js";
import { bindControls, showLegend, showSummary } from "./ui/controls.js";
import { element, tell } from "./ui/dom.js";
import { Editor } from "./ui/editor.js";
import { listenToMapKeys, listenToShortcuts } from "./ui/keyboard.js";
import { Player } from "./ui/player.js";
import { Pointer } from "./ui/pointer.js";
import { View } from "./ui/view.js";

for (const [name, colours] of Object.entries({ ...COLOURS, ...SCALES })) {
  document.body.style.setProperty(`--${name}`, String(colours));
}

const editor = new Editor(EXAMPLES.office());
const view = new View(element("map"), editor);
const player = new Player(editor);
const renderer = new Renderer(showFrame, (error) => {
  showBusy();
  tell(error);
});

function showBusy(): void {
  element("stage").ariaBusy = String(renderer.isBusy);
}

function showFrame({ summary, image, reading }: Frame, { scene, time }: FrameRequest): void {
  if (summary) {
    view.summary = summary;
    player.duration = summary.duration;
    showSummary(summary);
    element("cells").textContent = `${scene.terrain.rows} × ${scene.terrain.cols} cells`;
  }
  if (view.summary) showLegend(view.summary, time);
  if (image) view.showCells(image);
  element("reading").textContent = reading;
  showBusy();
}

editor.listen(() => {
  renderer.want({ scene: editor.scene, time: editor.time, probe: editor.cursor });
  showBusy();
});
new Pointer(editor, view);
listenToMapKeys(editor, view);
listenToShortcuts();
bindControls(editor);
bindButtons(editor, view);
bindSaving(editor, view);
bindOpening(editor);
editor.look({});
