// The package as a user gets it, outside the clone.

import { deepEqual, equal, ok } from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { launch, NEEDS_BROWSER, serve } from "./browser.js";
import { compareOnRandomMaps } from "./parity.js";
import { ROOT, run, scratch } from "./support.js";

/** Installs the package in a new project, and compares that copy with the command line. */
async function install(t: TestContext, source: (folder: string) => string): Promise<string> {
  const folder = scratch(t);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", "--no-audit", "--no-fund", source(folder));
  writeFileSync(join(folder, "gridwave.js"), 'export * from "gridwave";');
  const gw = await import(pathToFileURL(join(folder, "gridwave.js")).href);
  await gw.init();
  await compareOnRandomMaps(gw, folder, 9);
  return folder;
}

/** Packs a copy of what is built, since packing the clone would build it again under other tests. */
function packed(folder: string): string {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const copy = join(folder, "copy");
  for (const path of manifest.files) cpSync(path, join(copy, path), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  return `./${run(folder, "npm", "pack", "--silent", copy).trim()}`;
}

/** A page that shows the cost of a route, as found by itself and by a worker. */
function writeSite(folder: string, specifier: string): void {
  const search = `
    import { init, load, route } from "${specifier}";
    await init();
    const { cost } = route(await load(new Blob(["S#G\\n..."])), [0, 0], [0, 2]);`;
  const page = `${search}
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => { document.body.innerHTML = \`<p>\${cost} \${data}</p>\`; };`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "worker.js"), `${search} postMessage(cost);`);
  writeFileSync(join(folder, "page.js"), page);
  writeFileSync(join(folder, "index.html"), '<script type="module" src="./page.js"></script>');
}

async function shown(t: TestContext, folder: string): Promise<string | null> {
  const [browser, server] = await Promise.all([launch(), serve(folder)]);
  t.after(() => browser.close().finally(server.close));
  const page = await browser.newPage();
  await page.goto(server.url);
  return page.locator("p").textContent();
}

test("from npm pack", async (t) => {
  const folder = await install(t, packed);

  await t.test("its types check a user's code", () => {
    const code = `
      import { escape, Grid } from "gridwave";
      const out = escape(Grid.fromText("."), [0, 0]);
      export const time: number = out.escaped ? out.time : 0;
      // @ts-expect-error: a flat map has no layers.
      escape(Grid.fromText("."), [0, 0, 0]);`;
    writeFileSync(join(folder, "use.ts"), code);
    const check = ["--noEmit", "--strict", "--module", "nodenext", "use.ts"];
    equal(run(folder, join(ROOT, "node_modules/.bin/tsc"), ...check), "");
  });

  await t.test("it runs from a plain module script, and in a worker", NEEDS_BROWSER, async (t) => {
    writeSite(folder, "./node_modules/gridwave/js/dist/index.js");
    equal(await shown(t, folder), "4 4");
  });

  await t.test("it runs through a bundler", NEEDS_BROWSER, async (t) => {
    const root = join(folder, "site");
    writeSite(root, "gridwave");
    await build({ root, configFile: false, logLevel: "error", worker: { format: "es" } });
    equal(await shown(t, join(root, "dist")), "4 4");
  });
});

const SLOW = { skip: !process.env.GRIDWAVE_SLOW && "it builds anew; set GRIDWAVE_SLOW=1" };

test("from a git URL, at the last commit", SLOW, async (t) => {
  // The dependencies that are built already are not built again.
  process.env.CARGO_TARGET_DIR ??= join(ROOT, "target");
  await install(t, () => `git+${pathToFileURL(ROOT)}`);
});

test("the engine stays small, and imports nothing", () => {
  const engine = readFileSync("js/dist/engine.wasm");
  const { length } = gzipSync(engine, { level: 9 });
  ok(length <= 660_000, `${length} bytes`);
  deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(engine)), []);
});
