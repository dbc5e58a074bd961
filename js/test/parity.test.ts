import { copyFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import * as gw from "gridwave";
import { compare, compareOnRandomMaps } from "./parity.js";
import { DATA, NEEDS_DATA, scratch } from "./support.js";

await gw.init();

test("random maps give the command line's bits", async (t) => {
  for (let seed = 0; seed < 4; seed++) await compareOnRandomMaps(gw, scratch(t), seed);
});

for (const path of ["movingai/den520d.map", "floorplans/autolab.png", "terrain/window_cost.tif"]) {
  test(`${path} gives the command line's bits`, NEEDS_DATA, async (t) => {
    const folder = scratch(t);
    copyFileSync(join(DATA, path), join(folder, basename(path)));
    await compare(gw, folder, basename(path), 0);
  });
}
