// A real Chromium, and a server of files for it.

import { existsSync, readFile } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((n) => join(folder, n)),
  );
const executablePath = process.env.GRIDWAVE_CHROMIUM ?? onPath.find(existsSync);

/** The options of a test that needs the browser. */
export const NEEDS_BROWSER = {
  skip: executablePath === undefined && "no chromium is on the PATH, or in GRIDWAVE_CHROMIUM",
};

export const launch = (): Promise<Browser> => chromium.launch({ executablePath });

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
};

/** Serves a folder as a plain server would, which has never heard of WebAssembly. */
export async function serve(folder: string): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const path = join(folder, pathname.replace(/\/$/, "/index.html"));
    readFile(path, (error, content) => {
      const type = TYPES[extname(path)] ?? "application/octet-stream";
      response.writeHead(error ? 404 : 200, { "content-type": type }).end(content);
    });
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
