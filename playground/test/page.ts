// The built page in Chromium, as its tests and its benchmark drive it.

import { resolve } from "node:path";
import type { Cell } from "gridwave";
import type { BrowserContextOptions, Page } from "playwright-core";
import { build } from "vite";
import { launch, serve } from "../../js/test/browser.js";

export const DESKTOP: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };

export const PHONE: BrowserContextOptions = {
  viewport: { width: 375, height: 740 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

export class Playground {
  /** What the page threw, and what it fetched from elsewhere. */
  readonly faults: string[] = [];

  constructor(readonly page: Page) {}

  /** The text of an element, once the worker has answered and the canvas is drawn. */
  async text(id: string): Promise<string> {
    await this.page.waitForSelector('#stage[aria-busy="false"]');
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    return (await this.page.textContent(`#${id}`)) ?? "";
  }

  /** Where a cell's centre is on the screen, while the whole map is shown. */
  async point([row, col]: Cell): Promise<{ x: number; y: number }> {
    const [rows = 0, cols = 0] = (await this.text("cells")).split(/\D+/).map(Number);
    const {
      x = 0,
      y = 0,
      width = 0,
      height = 0,
    } = (await this.page.locator("#map").boundingBox()) ?? {};
    const scale = Math.min((width - 16) / cols, (height - 16) / rows, 64);
    return {
      x: x + width / 2 + (col + 0.5 - cols / 2) * scale,
      y: y + height / 2 + (row + 0.5 - rows / 2) * scale,
    };
  }

  async drag(from: Cell, to: Cell): Promise<void> {
    const [first, last, { mouse }] = [await this.point(from), await this.point(to), this.page];
    await mouse.move(first.x, first.y);
    await mouse.down();
    await mouse.move(last.x, last.y, { steps: 4 });
    await mouse.up();
  }

  async read(cell: Cell): Promise<string> {
    const { x, y } = await this.point(cell);
    await this.page.mouse.move(x, y);
    return this.text("reading");
  }

  /** Picks a question or a tool by its name. */
  async pick(name: string): Promise<void> {
    await this.page
      .locator("fieldset label", { hasText: new RegExp(name.replace("?", "")) })
      .click();
  }

  async example(name: string): Promise<void> {
    await this.page.click("#open");
    await this.page.click(`#${name}`);
  }

  /** Drops a file on the page, and returns what the page says of it. */
  async drop(name: string, type: string, content: Buffer): Promise<string> {
    const dataTransfer = await this.page.evaluateHandle(
      ({ name, type, base64 }) => {
        const data = new DataTransfer();
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        data.items.add(new File([bytes], name, { type }));
        return data;
      },
      { name, type, base64: content.toString("base64") },
    );
    await this.page.dispatchEvent("#map", "drop", { dataTransfer });
    await this.page.locator("#message", { hasNotText: "Reading" }).waitFor();
    return this.text("message");
  }
}

/** Builds and serves the page, and starts the browser. */
export async function start() {
  const outDir = resolve("target/playground");
  await build({ root: "playground", logLevel: "error", build: { outDir, emptyOutDir: true } });
  const [browser, server] = await Promise.all([launch(), serve(outDir)]);
  return {
    stop: () => browser.close().finally(server.close),
    async visit(device: BrowserContextOptions, address = server.url): Promise<Playground> {
      const permissions = ["clipboard-read", "clipboard-write"];
      const site = new Playground(await browser.newPage({ ...device, permissions }));
      site.page.setDefaultTimeout(60_000);
      site.page.on("pageerror", (error) => site.faults.push(error.message));
      site.page.on("request", (request) => {
        if (!request.url().includes(server.url)) site.faults.push(request.url());
      });
      await site.page.goto(address);
      return site;
    },
  };
}
