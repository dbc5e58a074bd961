import { adopt, type Grid, type Notes } from "./grid.js";
import { compile, Instance } from "./module.js";
import { write } from "./tape.js";
import type * as T from "./types.js";

let readers: WebAssembly.Module | undefined;

/**
 * Reads a map from the contents of a file: text, `.npy`, Moving AI, an image, Esri ASCII or GeoTIFF.
 *
 * The readers are a second module, `files.wasm`, which is fetched on first use.
 */
export async function load<C extends T.AnyCell = T.Cell>(
  file: Blob | ArrayBuffer | Uint8Array,
  options?: T.LoadOptions,
): Promise<Grid<C>> {
  readers ??= await compile(new URL("./files.wasm", import.meta.url));
  const content = file instanceof Blob ? await file.arrayBuffer() : file;
  const bytes = content instanceof ArrayBuffer ? new Uint8Array(content) : content;
  const name = (file as Partial<File> | undefined)?.name ?? "the file";
  // A module's memory never shrinks, so each file gets an instance that then goes.
  const reply = new Instance(readers).call(write("load", [bytes, options, name]));
  return adopt(...(reply as [T.GridData, Notes<C>]));
}
