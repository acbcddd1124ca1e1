// Serves the built page, and opens it in headless Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import type { Page } from "playwright-core";
import type { Vec3 } from "ragdoll-wasm";
import { preview } from "vite";
import type {} from "../src/main.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** Only a hang takes this long. */
const PATIENCE = 240_000;

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  assert.ok(path, "Chromium is not on PATH; install it, or set CHROMIUM to its path");
  return path;
}

export interface Visit {
  page: Page;
  /** Uncaught errors, and requests to other sites. */
  faults: string[];
  close: () => Promise<void>;
}

export async function visit(query: string, width: number, height: number): Promise<Visit> {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: FLAGS,
    timeout: PATIENCE,
  });
  const root = resolve(import.meta.dirname, "..");
  const server = await preview({
    root,
    logLevel: "silent",
    preview: { host: "127.0.0.1", port: 0 },
  });
  const close = async (): Promise<void> => {
    await browser.close();
    await server.close();
  };
  try {
    const [site, faults] = [server.resolvedUrls?.local[0] ?? "", [] as string[]];
    const page = await browser.newPage({ viewport: { width, height } });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const url = request.url();
      if (![site, "blob:", "data:"].some((start) => url.startsWith(start))) faults.push(url);
    });
    await page.goto(`${site}?${query}`);
    await page.waitForSelector("#message:is([hidden], .error)", { state: "attached" });
    assert.equal(await page.textContent("#message"), "");
    return { page, faults, close };
  } catch (error) {
    await close();
    throw error;
  }
}

export function skip(page: Page, seconds: number): Promise<void> {
  return page.evaluate((seconds) => window.playground.skip(seconds), seconds);
}

/** Drops a file on the page, and returns the message that it ends with. */
export async function drop(page: Page, name: string, bytes: Uint8Array): Promise<string> {
  await page.evaluate(
    ([name, base64]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(
        new File([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], name),
      );
      document.getElementById("message")?.replaceChildren();
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(bytes).toString("base64")],
  );
  await page.waitForFunction(
    (name) => document.getElementById("message")?.textContent.startsWith(name),
    name,
  );
  return page.innerText("#message");
}

/** The pixel that a point of the street is drawn at. */
export function onScreen(page: Page, point: Vec3): Promise<[x: number, y: number]> {
  return page.evaluate((point): [number, number] => {
    const { camera } = window.playground.view;
    const { x, y } = camera.position.clone().copy(point).project(camera);
    return [((1 + x) * innerWidth) / 2, ((1 - y) * innerHeight) / 2];
  }, point);
}
