import { deepEqual, equal, ok, rejects, throws } from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { distance, Grid, init, load, route } from "gridwave";
import { DATA, NEEDS_DATA, openGrid, ROOM, run, scratch, seeded } from "./support.js";

await init();

test("a mask is any array of numbers or booleans", () => {
  const inside = Uint8Array.of(9, 7, 0, 1, 9).subarray(1, 4);
  for (const mask of [inside, [1, 0, 2], [true, false, true], Float32Array.of(0.5, 0, 1)]) {
    deepEqual(Grid.fromMask(1, 3, mask).toMask(), Uint8Array.of(1, 0, 1));
  }
  deepEqual([...Grid.fromMask(1, 3, inside, { wall: [7, 1] }).toMask()], [0, 1, 0]);
  deepEqual([...Grid.fromCosts(1, 3, [0, 2, NaN], { wall: 0 }).toCosts()], [Infinity, 2, NaN]);
});

test("edits change later searches, and no earlier result or copy", () => {
  const grid = Grid.fromText(ROOM);
  const [before, copy] = [distance(grid, [0, 0]), grid.copy()];
  grid.set([0, 2], true);
  const costs = [grid, copy].map((map) => route(map, [0, 0], [0, 4])?.cost);
  deepEqual([...costs, before.routeFrom([0, 4])?.cost], [4, 8, 8]);
});

test("a map stays plain until a cell costs more", () => {
  const grid = openGrid(1, 4);
  grid.set("border", [1, Infinity, NaN, true]);
  deepEqual([grid.hasCosts, grid.get([0, 0]), grid.get([0, 1])], [false, true, false]);
  grid.set(Uint8Array.of(0, 1, 0, 1), Float64Array.of(1, 2.5));
  deepEqual([grid.hasCosts, [...grid.toCosts()]], [true, [1, 1, NaN, 2.5]]);
  grid.cellSize = 3;
  deepEqual(grid.cellSize, [3, 3]);
});

test("a refused edit changes nothing", () => {
  const grid = openGrid(1, 2);
  throws(
    () =>
      grid.set(
        [
          [0, 0],
          [5, 5],
        ],
        false,
      ),
    RangeError,
  );
  deepEqual([...grid.toMask()], [1, 1]);
});

test("what follows from a map alone", () => {
  const grid = Grid.fromText("..#.", { cellSize: 2 });
  deepEqual([grid.shape, grid.rows, grid.cols, grid.regions()], [[1, 4], 1, 4, 2]);
  deepEqual(grid.regionLabels(), Int32Array.of(0, 0, -1, 1));
  deepEqual(grid.wallDistance(), Float64Array.of(4, 2, 0, 2));
  deepEqual([grid.snap([0, 2], 2), grid.snap([0, 2], 1)], [[0, 1], null]);
  equal(grid.withClearance(2).toMask().join(""), "1000");
  equal(Grid.fromText("#..\n...").withSize(2).toMask().join(""), "010000");
  equal(Grid.fromText(".#\n#.").regions({ moves: 8, corners: "always" }), 1);
});

test("a map's data survives a structured clone", () => {
  const grid = Grid.fromText(".~#.", { solid: "~", cellSize: [1, 2] });
  const twin = Grid.fromData(structuredClone(grid.toData()));
  deepEqual([twin.hasCosts, twin.cellSize], [false, [1, 2]]);
  deepEqual([...twin.toCosts()], [1, NaN, Infinity, 1]);
  throws(() => Grid.fromData({ ...grid.toData(), version: 5 as 1 }), /version 5/);
});

test("a drawing has markers, and a stray character is refused until the walls are named", () => {
  const text = "\r\nS~g\r\nF█E\r\n\r\n";
  throws(() => Grid.fromText(text), { option: "wall", message: /'~' at \(0, 1\)/ });
  const grid = Grid.fromText(text, { wall: "#" });
  deepEqual(grid.markers, {
    start: [[0, 0]],
    goal: [
      [0, 2],
      [1, 2],
    ],
    fire: [[1, 0]],
  });
  equal(grid.toMask().join(""), "111101");
});

test("fromText refuses what only load can read", async () => {
  for (const text of ["1 2 3\n3 4 5", "12\n34", "2 3\n...\n.#.", "#,.\n.,."]) {
    throws(() => Grid.fromText(text), { name: "RangeError", message: /load\(\)/ });
    equal((await load(new Blob([text]))).rows, 2);
  }
  throws(() => Grid.fromText("type octile\nheight 2\nwidth 1\nmap\n."), /header/);
});

test("fromText reads a drawing as load does", async () => {
  const random = seeded(1);
  for (let round = 0; round < 100; round++) {
    const [rows, cols] = [1 + random(6), 1 + random(6)];
    const row = () =>
      `#${Array.from({ length: cols }, () => "....##█SjGeF~o"[random(14)]).join("")}`;
    const text = Array.from({ length: rows }, row).join(random(2) ? "\n" : "\r\n");
    const options = { wall: "o", solid: "~" };
    const theirs = await load(new Blob([text]), { ...options, format: "chars" });
    const ours = Grid.fromText(text, options);
    deepEqual([ours.toData(), ours.markers], [theirs.toData(), theirs.markers], text);
  }
});

test("fromText takes the spaces at the ends of lines as load does", async () => {
  for (const text of ["#.# \n#.# \n", " \n#.#\n#.#  \n  \n", "# #\n#\n###", "###\n#  \n###"]) {
    deepEqual(Grid.fromText(text).toData(), (await load(new Blob([text]))).toData(), text);
  }
  throws(() => Grid.fromText("###\n# \n###"), /row 1/);
});

test("load reads rasters and images", async () => {
  const terrain = await load(readFileSync("examples/terrain.asc"));
  ok(terrain.hasCosts && terrain.cellSize.every((side) => side > 1));
  const image = readFileSync("examples/workshop.pgm");
  const [dark, light] = await Promise.all(
    [0.1, 0.9].map((threshold) => load(image, { threshold })),
  );
  ok(dark && light && dark.toMask().filter(Boolean).length > light.toMask().filter(Boolean).length);
});

test("fromText reads a Moving AI map as load does", NEEDS_DATA, async () => {
  const bytes = readFileSync(join(DATA, "movingai/brc202d.map"));
  deepEqual(Grid.fromText(bytes.toString()).toData(), (await load(bytes)).toData());
});

test("load refuses coordinates that it can't turn into metres on the ground", async (t) => {
  const folder = scratch(t);
  const raster = (system: string) => {
    const place = ["-a_srs", system, "-a_ullr", "1000000", "5000200", "1000300", "5000000"];
    run(folder, "gdal_create", "-outsize", "3", "2", "-burn", "1", ...place, "map.tif");
    return readFileSync(join(folder, "map.tif"));
  };
  if (spawnSync("gdal_create", ["--version"]).error) return t.skip("GDAL is not installed");
  for (const system of ["+proj=sinu +R=6371007.181", "EPSG:3413", "EPSG:6933"]) {
    await rejects(load(raster(system)), /cellSize/, system);
    deepEqual((await load(raster(system), { cellSize: 7 })).cellSize, [7, 7]);
  }
  await rejects(load(raster("EPSG:2263"), { heights: true }), /metres/);
  deepEqual((await load(raster("EPSG:32633"), { heights: true })).cellSize, [100, 100]);
});
