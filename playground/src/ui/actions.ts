// Opening, saving and sharing. Whatever fails says so, and leaves the drawing as it is.

import { EXAMPLES } from "../map/examples.js";
import { code, command, fileName } from "../map/save.js";
import { isPlan, type Scene } from "../map/scene.js";
import { decode, encode } from "../map/share.js";
import { inNewWorker } from "../solve/client.js";
import { create, dismiss, element, input, tell } from "./dom.js";
import type { Editor } from "./editor.js";
import { isTyping } from "./keyboard.js";
import { pickTool } from "./tools.js";
import type { View } from "./view.js";

const dialog = (id: string) => element<HTMLDialogElement>(id);

function on(id: string, action: () => unknown): void {
  element(id).onclick = () => Promise.resolve().then(action).catch(tell);
}

export function bindOpening(editor: Editor): void {
  const show = (scene: Scene) => {
    editor.change(scene);
    editor.look({ time: null });
    input("size").value = String(Math.ceil(Math.max(scene.terrain.rows, scene.terrain.cols) / 200));
  };
  const openFile = async (file: File | undefined) => {
    if (file === undefined) return;
    dialog("opener").close();
    tell(`Reading ${file.name}…`);
    const { scene, note } = await inNewWorker("open", file);
    show(scene);
    if (isPlan(scene)) pickTool("ruler");
    tell(note);
  };
  const textFile = (text: string) => new File([text], "the pasted text");
  const receive = (event: Event, data: DataTransfer | null) => {
    event.preventDefault();
    const text = data?.getData("text/plain");
    openFile(data?.files[0] ?? (text ? textFile(text) : undefined)).catch(tell);
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => receive(event, event.dataTransfer);
  document.addEventListener(
    "paste",
    (event) => isTyping(event) || receive(event, event.clipboardData),
  );
  on("open", () => dialog("opener").showModal());
  on("read", () => openFile(textFile(input("pasted").value)));
  input("file").onchange = () => {
    openFile(input("file").files?.[0]).catch(tell);
    input("file").value = "";
  };
  for (const [name, example] of Object.entries(EXAMPLES)) {
    on(name, () => {
      dialog("opener").close();
      show({ ...example(), question: editor.scene.question });
    });
  }
  window.onhashchange = () =>
    location.hash.length > 1 && decode(location.hash.slice(1)).then(show, tell);
  window.dispatchEvent(new HashChangeEvent("hashchange"));
}

function download(name: string, content: Blob | null): void {
  if (content === null) throw new Error("This map is too large for the browser to make a picture.");
  const href = URL.createObjectURL(content);
  create("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A page that is not served securely has no clipboard. */
async function copy(text: string): Promise<boolean> {
  return (
    navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    ) ?? false
  );
}

export function bindSaving(editor: Editor, view: View): void {
  on("save-picture", async () => download("gridwave.png", await view.picture()));
  on("save-map", async () => {
    const { scene } = editor;
    download(fileName(scene.terrain), new Blob([await inNewWorker("mapText", scene)]));
  });
  on("share", async () => {
    history.replaceState(null, "", `#${await encode(editor.scene)}`);
    tell((await copy(location.href)) ? "The address is copied." : "Copy the address from its bar.");
  });
  on("save", () => {
    element("command").textContent = command(editor.scene);
    element("code").textContent = code(editor.scene);
    for (const id of ["command", "code"]) element(`copy-${id}`).textContent = "Copy";
    dialog("saver").showModal();
  });
  for (const id of ["command", "code"]) {
    on(`copy-${id}`, async () => {
      getSelection()?.selectAllChildren(element(id));
      element(`copy-${id}`).textContent = (await copy(element(id).textContent))
        ? "Copied"
        : "Selected";
    });
  }
}

export function bindButtons(editor: Editor, view: View): void {
  on("undo", () => editor.undo());
  on("redo", () => editor.redo());
  on("help", () => dialog("helper").showModal());
  on("dismiss", dismiss);
  for (const [id, factor] of Object.entries({ "zoom-in": 1.6, "zoom-out": 1 / 1.6 })) {
    on(id, () => {
      view.camera.zoom(factor);
      view.redraw();
    });
  }
}
