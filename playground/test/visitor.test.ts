// What a visitor with a small laptop meets. As in page.test.ts, the page stays paused.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import type { Vec3 } from "ragdoll-wasm";
import { drop, onScreen, skip, visit } from "./browser.js";
import { avatar } from "./glb.js";

const [WIDTH, HEIGHT] = [1280, 650];
const models = process.env.RAGDOLL_MODELS;
const { page, faults, close } = await visit("paused=1&driving=0&crowd=0", WIDTH, HEIGHT);
after(close);
afterEach(() => assert.deepEqual(faults.splice(0), []));

const pelvis = (): Promise<Vec3> => page.evaluate(() => window.playground.game.figures[0].position);
const mass = (): Promise<number> =>
  page.evaluate(() => window.playground.game.figures[0].body.rig.mass);

test("their character comes to rest in sight, and so is the Network section", async () => {
  await drop(page, "me.vrm", avatar(String));
  await skip(page, 8);
  const [x, y] = await onScreen(page, await pelvis());
  const [footer, panel, network] = await Promise.all(
    ["footer", "#panel", "#ghosts"].map((selector) => page.locator(selector).boundingBox()),
  );
  assert.ok(footer && panel && network);
  assert.ok(x > 100 && x < panel.x - 100 && y > 100 && y < footer.y - 80, `${x}, ${y}`);
  assert.ok(network.y + network.height < Math.min(panel.y + panel.height, HEIGHT));
});

test("a model that is far from its file's origin can be shot once it has stood up", async () => {
  await drop(page, "far.vrm", avatar(String, {}, { away: 12 }));
  await skip(page, 8);
  await page.dispatchEvent("#stand", "click");
  await skip(page, 10);
  assert.equal(await page.textContent("#standing"), "1");
  await page.mouse.click(...(await onScreen(page, await pelvis())));
  await skip(page, 0.1);
  assert.equal(await page.textContent("#active"), "1");
});

test("a texture in another file is named", async () => {
  const bytes = avatar(String, {}, { images: [{ uri: "skin.png" }] });
  assert.match(await drop(page, "bare.vrm", bytes), /is rigged.* without skin\.png/);
});

test(
  "a dog weighs what its size says, until its mass is set",
  { skip: !models && "needs RAGDOLL_MODELS" },
  async () => {
    await drop(page, "dog.glb", readFileSync(join(models ?? "", "quat_dog_noname.glb")));
    const shown = Number(await page.inputValue("#mass"));
    assert.ok(shown > 5 && shown < 200 && Math.abs((await mass()) - shown) < 0.01, `${shown}`);
    for (const text of ["35", "-4"]) {
      await page.fill("#mass", text);
      await page.dispatchEvent("#mass", "change");
      assert.ok(Math.abs((await mass()) - 35) < 0.01);
    }
    assert.match(await page.innerText("#message"), /The mass must be/);
  },
);

test("a module that the server lacks is not blamed on the browser", async () => {
  for (const status of [404, 200]) {
    await page.route("**/*.wasm", (route) => route.fulfill({ status, body: "<!doctype html>" }));
    await page.reload();
    await page.waitForSelector("#message.error");
    assert.match(await page.innerText("#message"), /^A file .* is missing .*\.wasm did not load/);
  }
});
