// The page in a real Chromium. Screenshots go to target/screenshots.

import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, type TestContext, test } from "node:test";
import { NEEDS_BROWSER } from "../../js/test/browser.js";
import { DATA, NEEDS_DATA } from "../../js/test/support.js";
import { DESKTOP, PHONE, type Playground, start } from "./page.js";

let running: Awaited<ReturnType<typeof start>>;

async function visit(t: TestContext, device = DESKTOP, address?: string): Promise<Playground> {
  const site = await running.visit(device, address);
  t.after(() => site.page.close().then(() => deepEqual(site.faults, [])));
  return site;
}

/** A blank map with four moves, where the start at (36, 12) is 72 from the goal at (12, 60). */
async function blank(t: TestContext, device = DESKTOP): Promise<Playground> {
  const site = await visit(t, device);
  await site.example("blank");
  await site.page.selectOption("[name=moves]", "4");
  equal(await site.text("verdict"), "The start is 72 from the goal");
  return site;
}

async function shoot(site: Playground, name: string): Promise<void> {
  await site.text("verdict");
  await site.page.screenshot({ path: `target/screenshots/${name}.png`, fullPage: true });
}

async function download(site: Playground, id: string): Promise<Buffer> {
  const [file] = await Promise.all([site.page.waitForEvent("download"), site.page.click(id)]);
  return readFileSync(await file.path());
}

const clipboard = ({ page }: Playground) => page.evaluate(() => navigator.clipboard.readText());

describe("the playground", NEEDS_BROWSER, () => {
  before(async () => {
    running = await start();
  });
  after(() => running.stop());
  for (const check of [questions, painting, otherInputs, files, sharing]) check();
});

function questions(): void {
  for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    test(`it opens on three answered questions, on a ${name}`, async (t) => {
      const site = await visit(t, device);
      const verdicts = {
        "How far?": /^The start is \d/,
        "Which way?": /2 broken walls$/,
        "Out in time?": /^Out at/,
      };
      for (const [index, [question, verdict]] of Object.entries(verdicts).entries()) {
        await site.pick(question);
        match(await site.text("verdict"), verdict);
        await shoot(site, `${name}-${index + 1}`);
      }
      match(await site.text("legend"), /too late/);
      await site.page.fill("#time", "0.6");
      match(await site.text("legend"), /^just alight/);
      await shoot(site, `${name}-race`);
      equal(
        await site.page.evaluate(() => document.documentElement.scrollWidth),
        device.viewport?.width,
      );
    });
  }

  test("the wave plays and scrubs", async (t) => {
    const site = await blank(t);
    const picture = () => site.page.evaluate(() => document.querySelector("canvas")?.toDataURL());
    const whole = await picture();
    await site.page.fill("#time", "0.2");
    equal(await site.text("clock"), "19");
    notEqual(await picture(), whole);
    await site.page.fill("#time", "0.9");
    await site.page.click("#play");
    await site.page.locator("#clock", { hasText: "All" }).waitFor();
    deepEqual([await site.text("play"), (await picture()) === whole], ["Play", true]);
  });
}

function painting(): void {
  test("walls, dragging and undo", async (t) => {
    const site = await blank(t);
    await site.drag([0, 30], [47, 30]);
    equal(await site.text("verdict"), "The start can't reach the goal");
    await site.pick("Which way?");
    equal(await site.text("verdict"), "The route costs 72, with 1 broken wall");
    await site.drag([12, 60], [12, 40]);
    equal(await site.text("verdict"), "The route costs 52, with 1 broken wall");
    for (let step = 0; step < 3; step++) await site.page.click("#undo");
    equal(await site.text("verdict"), "The start is 72 from the goal");
    await site.page.click("#redo");
    equal(await site.read([5, 30]), "Row 5, column 30 · wall");
  });

  test("costs and links", async (t) => {
    const site = await blank(t);
    await site.pick("Cost");
    await site.drag([0, 30], [47, 30]);
    equal(await site.read([12, 30]), "Row 12, column 30 · cost 5 · distance 32");
    await site.pick("Link");
    await site.drag([36, 16], [12, 56]);
    equal(await site.text("verdict"), "The start is 10 from the goal");
    await site.pick("Erase");
    await site.drag([36, 16], [36, 17]);
    equal(await site.text("verdict"), "The start is 76 from the goal");
  });

  test("fires and exits", async (t) => {
    const site = await blank(t);
    await site.pick("Out in time?");
    await site.pick("Exit");
    await site.drag([36, 22], [36, 22]);
    await site.pick("Fire");
    await site.drag([36, 30], [36, 30]);
    equal(await site.text("verdict"), "Out at 10, if you leave before 6");
    equal(await site.read([36, 20]), "Row 36, column 20 · burns at 20 · slack 14");
    await site.page.fill("[name=delay]", "6");
    equal(await site.text("verdict"), "Too late: leave before time 6");
  });
}

function otherInputs(): void {
  test("the keyboard alone", async (t) => {
    const site = await blank(t);
    const { keyboard } = site.page;
    await site.page.focus("#map");
    for (const key of ["g", "Shift+ArrowRight", "ArrowUp", "Space"]) await keyboard.press(key);
    equal(await site.text("verdict"), "The start is 11 from the goal");
    for (const key of ["w", "ArrowLeft"]) await keyboard.press(key);
    await keyboard.down("Space");
    await keyboard.press("Shift+ArrowDown");
    await keyboard.up("Space");
    equal(await site.text("reading"), "Row 45, column 21 · wall");
    equal(await site.text("verdict"), "The start is 13 from the goal");
    for (const key of ["Control+z", "2"]) await keyboard.press(key);
    equal(await site.text("verdict"), "The route costs 11, with 0 broken walls");
  });

  test("one finger drags, and two zoom without painting", async (t) => {
    const site = await blank(t, PHONE);
    await site.page.evaluate(() => scrollTo(0, 0));
    const screen = await site.page.context().newCDPSession(site.page);
    const touch = async (...moments: [number, number][][]) => {
      const points = await Promise.all(
        moments.map((cells) => Promise.all(cells.map((cell) => site.point(cell)))),
      );
      for (const [index, touchPoints] of points.entries()) {
        await screen.send("Input.dispatchTouchEvent", {
          type: index ? "touchMove" : "touchStart",
          touchPoints,
        });
      }
      await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await touch([[12, 60]], [[12, 50]], [[12, 40]]);
    equal(await site.text("verdict"), "The start is 52 from the goal");
    await touch(
      [
        [24, 30],
        [24, 42],
      ],
      [
        [24, 24],
        [24, 48],
      ],
    );
    await site.pick("Pan");
    await touch([[24, 56]]);
    match(await site.text("reading"), /^Row 24, column 4[56] · distance/);
    await site.page.click("#undo");
    equal(await site.text("verdict"), "The start is 72 from the goal");
  });
}

function files(): void {
  test("a pasted contest input, and a bad file that keeps the drawing", async (t) => {
    const site = await visit(t);
    await site.page.evaluate(
      (text) => navigator.clipboard.writeText(text),
      readFileSync("examples/fire-4179.txt", "utf8"),
    );
    await site.page.keyboard.press("Control+v");
    await site.page.locator("#message", { hasText: "problem 4179" }).waitFor();
    equal(await site.text("verdict"), "Out at 7, if you leave before 4");
    match(
      await site.drop("<b>plan.png", "image/png", Buffer.from("%PDF-1.4")),
      /^<b>plan.png: this file is a PDF/,
    );
    equal(await site.text("verdict"), "Out at 7, if you leave before 4");
  });

  test("a floor plan gets its scale, its exits and its travel distance", NEEDS_DATA, async (t) => {
    const site = await visit(t);
    const plan = readFileSync(join(DATA, "floorplans/hotel_L1.png"));
    match(await site.drop("hotel.png", "image/png", plan), /Set its scale/);
    await site.drag([400, 100], [400, 600]);
    await site.page.fill("#metres", "25");
    await site.page.keyboard.press("Enter");
    await site.page.waitForSelector("[name=tool][value=exit]:checked", { state: "attached" });
    ok(Math.abs(Number(await site.page.inputValue("[name=cellSize]")) - 0.05) < 0.001);
    await site.drag([725, 280], [725, 450]);
    match(await site.text("verdict"), /^The farthest point is \d+(\.\d)? m from an exit/);
    const sealed = async () =>
      Number.parseFloat(/[\d.]+ m² in/.exec(await site.text("detail"))?.[0] ?? "");
    const drawn = await sealed();
    await site.page.fill("[name=minWall]", "0.12");
    await site.page.keyboard.press("Enter");
    await site.page.waitForFunction(
      (was) => !document.body.textContent.includes(`${was} m² in`),
      drawn,
    );
    ok((await sealed()) < drawn);
    await shoot(site, "plan");
  });

  test("the page answers while a long search runs, and drops that search", async (t) => {
    const site = await visit(t);
    await site.example("caves");
    await site.pick("Which way?");
    await site.text("verdict");
    // A worker that never answers stands for any long search.
    site.page
      .workers()[0]
      ?.evaluate("for (;;);")
      .catch(() => {});
    await site.page.fill("[name=budget]", "3");
    await site.example("blank");
    equal(await site.text("cells"), "48 × 72 cells");
  });
}

function sharing(): void {
  test("an address brings the drawing back, and a bad one keeps it", async (t) => {
    const site = await blank(t);
    await site.drag([12, 60], [12, 40]);
    await site.page.click("#share");
    await site.page.locator("#message", { hasText: "copied" }).waitFor();
    const address = await clipboard(site);
    const friend = await visit(t, DESKTOP, address);
    await friend.page.locator("#verdict", { hasText: "The start is 52 from the goal" }).waitFor();
    await friend.page.goto(address.slice(0, -9));
    await friend.page.locator("#message", { hasText: "damaged or cut short" }).waitFor();
    equal(await friend.text("verdict"), "The start is 52 from the goal");
  });

  test("the picture, the map and the command", async (t) => {
    const site = await blank(t);
    await site.page.click("#save");
    const picture = await download(site, "#save-picture");
    deepEqual([picture.readUInt32BE(16), picture.readUInt32BE(20)], [72 * 22, 48 * 22]);
    equal((await download(site, "#save-map")).toString().split("\n")[36]?.indexOf("S"), 12);
    await site.page.click("#copy-command");
    await site.page.locator("#copy-command", { hasText: "Copied" }).waitFor();
    equal(await clipboard(site), "gridwave distance map.txt --to 12,60 --moves 4 -o answer.png");
    await shoot(site, "save");
  });
}
