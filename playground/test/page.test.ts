// Drives the built page. It stays paused, and time is skipped, so nothing depends on the machine's speed.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import type { Vec3 } from "ragdoll-wasm";
import type { LineSegments, SkinnedMesh } from "three";
import { drop, onScreen, skip, visit } from "./browser.js";
import { avatar, glb, prop } from "./glb.js";

const CROWD = 40;
/** Of the crowd: by the pool, on the plank over it, and in the road. */
const [BY_POOL, ON_PLANK, IN_ROAD] = [12, 1, 4];
const models = process.env.RAGDOLL_MODELS;

const { page, faults, close } = await visit("paused=1&driving=0&crowd=0", 480, 360);
after(close);
afterEach(() => assert.deepEqual(faults.splice(0), []));
beforeEach(async () => {
  const plain = {
    driving: false,
    ghosts: false,
    gun: true,
    fights: true,
    limits: 1,
    friction: 0.6,
    strength: 0,
  };
  await set({ ...plain, crowd: CROWD });
  await press("reset");
});

/** Works controls through their own events. Each mouse click would wait for frames, drawn in software. */
function set(values: Record<string, number | boolean>): Promise<void> {
  return page.evaluate((values) => {
    for (const [id, value] of Object.entries(values)) {
      const control = document.getElementById(id) as HTMLInputElement;
      if (typeof value === "boolean") {
        if (control.checked !== value) control.click();
      } else if (control.valueAsNumber !== value) {
        control.valueAsNumber = value;
        control.dispatchEvent(new Event("input"));
      }
    }
  }, values);
}

const press = (id: string): Promise<void> => page.dispatchEvent(`#${id}`, "click");
const shown = async (id: string): Promise<number> => Number(await page.textContent(`#${id}`));

function pelvises(): Promise<Vec3[]> {
  return page.evaluate(() => window.playground.game.figures.map(({ body }) => body.position));
}

async function settle(): Promise<void> {
  await skip(page, 1);
  for (let waited = 0; waited < 60 && (await shown("active")) > 0; waited += 3) await skip(page, 3);
}

/** Points the camera at a figure's pelvis, which is then in the middle of the page. */
async function lookAt(figure: number): Promise<[x: number, y: number]> {
  await page.evaluate((figure) => {
    const { game, view } = window.playground;
    const { x, y, z } = game.figures[figure].body.position;
    view.look({ x: x + 1.5, y: y + 3, z: z + 2 }, { x, y, z });
  }, figure);
  return [240, 180];
}

test("the crowd is knocked down, settles, and stands up", async () => {
  await skip(page, 0);
  assert.equal(await shown("standing"), CROWD);
  const before = await pelvises();

  await page.getByRole("button", { name: "Ragdoll everyone" }).click();
  await skip(page, 0.5);
  assert.equal(await shown("active"), CROWD);
  await settle();
  assert.equal(await shown("settled"), CROWD);
  const fallen = await pelvises();
  // A few may hang over a rail.
  assert.ok(fallen.filter(({ y }, figure) => y < before[figure].y - 0.25).length > 0.85 * CROWD);

  await page.getByRole("button", { name: "Stand up" }).click();
  await skip(page, 1);
  const [rising, standing] = [await shown("rising"), await shown("standing")];
  assert.ok(rising > 0.8 * CROWD && rising + standing === CROWD, `${rising} and ${standing}`);
  await skip(page, 6);
  assert.ok((await shown("standing")) > 0.6 * CROWD, "few got up by themselves");
  await skip(page, 3);
  assert.deepEqual([await shown("standing"), await shown("settled")], [CROWD, 0]);
  const risen = (await pelvises()).filter(({ y }, figure) => y > fallen[figure].y + 0.25);
  assert.ok(risen.length > 0.85 * CROWD);
});

test("a click shoots one figure, and a blast throws many", async () => {
  const middle = await lookAt(BY_POOL);
  await page.mouse.click(...middle);
  await skip(page, 0.1);
  assert.equal(await shown("active"), 1);
  await page.keyboard.press("2");
  await page.mouse.click(...middle);
  await skip(page, 0.1);
  const active = await shown("active");
  assert.ok(active > 3 && active < CROWD, `${active}`);
});

test("people who are shot stagger and recover, and after many shots fall and get up", async () => {
  const stories = await page.evaluate(() => {
    const { game } = window.playground;
    const people = game.figures.filter(({ body }) => body.rig.kind === "humanoid");
    return [1, 6].map((shots) => {
      game.reset();
      const [seen, way] = [people.map(() => new Set<string>()), { x: 0, y: 0, z: 1 }];
      for (const figure of people) {
        const point = { ...figure.position, y: figure.position.y + 0.3 };
        for (let shot = 0; shot < shots; shot++)
          game.shoot({ figure, part: 1, point, normal: way, distance: 1 }, way);
      }
      for (let step = 0; step < 900; step++) {
        game.advance(1 / 60);
        people.forEach(({ isDown, body, doing }, index) =>
          seen[index].add(isDown ? body.footing.stance : doing),
        );
      }
      return seen.map((stances) => [...stances].join());
    });
  });
  [/^staggering,rising,standing$/, /falling,down,rising,standing$/].forEach((story, round) => {
    const all = stories[round];
    assert.ok(all.filter((it) => story.test(it)).length > 0.7 * all.length, all.join(" "));
  });
});

test("from the opening view, a figure is dragged into the pool and onto the stairs", async () => {
  const goals = [
    { x: 5, y: 0, z: 0 },
    { x: -5.4, y: 1.3, z: -0.2 },
  ];
  for (const goal of goals) {
    await press("reset");
    await page.mouse.move(...(await onScreen(page, (await pelvises())[IN_ROAD])));
    await page.mouse.down();
    await page.mouse.move(...(await onScreen(page, goal)));
    await skip(page, 5);
    await page.mouse.up();
    await skip(page, 1);
    const { x, y, z } = (await pelvises())[IN_ROAD];
    assert.ok(Math.hypot(x - goal.x, y - goal.y, z - goal.z) < 1.5, `${x}, ${y}, ${z}`);
  }
});

test("a dragged figure hangs over the pointer, and drops when it is let go", async () => {
  const [x, y] = await lookAt(IN_ROAD);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 165);
  await skip(page, 3);
  assert.ok((await pelvises())[IN_ROAD].y > 1.5);
  await page.mouse.up();
  await skip(page, 3);
  assert.ok((await pelvises())[IN_ROAD].y < 0.5);
});

test("a body floats in the pool, and nobody stands up there", async () => {
  await page.evaluate(
    (figure) => window.playground.game.figures[figure].fall({ x: 0, y: 1, z: 2 }),
    ON_PLANK,
  );
  await skip(page, 15);
  const { y } = (await pelvises())[ON_PLANK];
  assert.ok(y < 0 && y > -0.9, `${y}`);
  await press("stand");
  await skip(page, 10);
  assert.ok((await pelvises())[ON_PLANK].y > 2);
});

test("the truck drives round, and knocks down whoever is in the road", async () => {
  const before = (await pelvises())[IN_ROAD];
  await set({ driving: true });
  await skip(page, 7);
  const { x, z } = (await pelvises())[IN_ROAD];
  assert.ok(Math.hypot(x - before.x, z - before.z) > 2);
  assert.ok((await shown("standing")) > CROWD - 10);
});

test("a paused page takes single steps", async () => {
  const time = (): Promise<number> => page.evaluate(() => window.playground.game.time);
  await skip(page, 0);
  const before = await time();
  await page.keyboard.press(".");
  assert.ok(Math.abs((await time()) - before - 1 / 60) < 1e-9);
});

test("muscles keep the knees straight that buckle without them", async () => {
  const cosines = [];
  for (const strength of [0, 1]) {
    await set({ strength });
    await press("reset");
    await press("fall");
    await skip(page, 0.7);
    const cosine = await page.evaluate(() => {
      const people = window.playground.game.figures.filter(
        ({ body }) => body.rig.kind === "humanoid",
      );
      const knees = people.map(({ body }) => {
        const parts = body.readMatrices();
        const [thigh, calf] = [5, 6].map((part) => parts.subarray(16 * part + 4, 16 * part + 7));
        return thigh.reduce((sum, value, axis) => sum + value * calf[axis], 0);
      });
      return knees.reduce((sum, knee) => sum + knee) / knees.length;
    });
    cosines.push(cosine);
  }
  assert.ok(cosines[0] < 0.6 && cosines[1] > 0.85, cosines.join());
});

test("tuning keeps bodies flying, and is in the downloaded rig file", async () => {
  await page.evaluate(
    (figure) => window.playground.game.figures[figure].fall({ x: -3, y: 8, z: 0 }),
    IN_ROAD,
  );
  await skip(page, 0.2);
  const before = (await pelvises())[IN_ROAD];
  await set({ limits: 0.5, friction: 0.25 });
  await skip(page, 0.2);
  const { x, y } = (await pelvises())[IN_ROAD];
  assert.ok(x < before.x - 0.4 && y > before.y + 0.7, `${x - before.x}, ${y - before.y}`);

  const [download] = await Promise.all([page.waitForEvent("download"), press("download")]);
  assert.equal(download.suggestedFilename(), "mannequin.rig");
  const text = readFileSync(await download.path(), "utf8");
  assert.match(text, /friction=0\.25/);
  assert.match(text, /knee_l .*bend=-3,70\b/);
});

test("shapes, limits and contacts are drawn", async () => {
  await press("fall");
  await skip(page, 1.2);
  await set({ shapes: true, "show-limits": true, contacts: true });
  const counts = await page.evaluate(() => {
    window.playground.view.draw();
    const lines = window.playground.view.lines.children as LineSegments[];
    return lines.map(({ visible, geometry }) => visible && geometry.drawRange.count);
  });
  await set({ shapes: false, "show-limits": false, contacts: false });
  assert.deepEqual(
    counts.map((count) => Number(count) > CROWD),
    [true, true, true],
  );
});

test("ghosts trail their bodies over a poor link, and come to rest on them", async () => {
  const gaps = (): Promise<number[]> =>
    page.evaluate(() => {
      const { figures, ghosts } = window.playground.game;
      return ghosts.visible.map(({ replica: { position: at } }) =>
        Math.min(
          ...figures.map(({ body: { position: to } }) =>
            Math.hypot(to.x - at.x, to.y - at.y, to.z - at.z),
          ),
        ),
      );
    });
  await set({ ghosts: true, packet: 36, delay: 200, loss: 20 });
  await press("fall");
  await skip(page, 0.8);
  assert.ok((await gaps()).filter((gap) => gap > 0.1).length > CROWD / 2);
  await settle();
  await skip(page, 5);
  assert.equal((await gaps()).filter((gap) => gap < 0.005).length, CROWD);
  assert.match((await page.textContent("#traffic")) ?? "", / 0\.0 kbit/);
});

test("a crowd of 2,000 falls", async () => {
  const counts = await page.evaluate(() => {
    const slider = document.getElementById("crowd") as HTMLInputElement;
    const seen = [slider.max, "0"].map((size) => {
      slider.value = size;
      slider.dispatchEvent(new Event("input"));
      document.getElementById("fall")?.click();
      window.playground.skip(0.6);
      return ["active", "step-time"].map((id) => Number(document.getElementById(id)?.textContent));
    });
    return seen.flat();
  });
  assert.deepEqual([counts[0], counts[2]], [2000, 0]);
  assert.ok(counts[1] > 0);
});

test("a bad file gets a clear message, and changes nothing", async () => {
  const whole = avatar(String);
  const files: [string, Uint8Array, RegExp][] = [
    ["notes.glb", Buffer.from("not a model"), /is not a \.glb or \.vrm file/],
    ["nothing.vrm", Buffer.alloc(0), /is not a \.glb or \.vrm file/],
    ["short.glb", whole.subarray(0, 200), /is cut short/],
    ["scrambled.glb", Buffer.from(whole).fill("?", 30, 60), /is damaged/],
    ["dangling.glb", glb({ scenes: [{ nodes: [5] }], nodes: [] }), /is damaged/],
    ["empty.glb", glb({}), /has an empty scene/],
    ["crate.glb", prop(), /has no skeleton/],
    ["split.glb", prop("split.bin"), /keeps its data in another file/],
    [
      "packed.glb",
      glb({ extensionsRequired: ["KHR_draco_mesh_compression"] }),
      /without that compression/,
    ],
    ["muddled.vrm", avatar(String, { leftHand: "head" }), /cannot be rigged: .*hand_l/],
  ];
  for (const [name, bytes, message] of files) {
    assert.match(await drop(page, name, bytes), message);
    assert.ok(await page.isVisible("#message.error"));
  }
  assert.equal((await pelvises()).length, CROWD);
});

test("a VRM's roles are used, and its bones' names stay text", async () => {
  const name = (joint: number): string => `<img src=x> é.${joint}`;
  const swapped = avatar(name, { head: "neck", neck: "none" });
  assert.match(await drop(page, "<i>me.vrm", swapped), /^<i>me\.vrm is rigged as a humanoid/);
  const cells = await page.locator("#bones > *").allTextContents();
  assert.equal(cells[cells.indexOf("head") - 1], name(3));
  assert.equal(await page.locator("img, i").count(), 0);
});

for (const [file, kind] of [
  ["khr_cesiumman.glb", "humanoid"],
  ["khr_fox.glb", "quadruped"],
]) {
  test(
    `a real ${kind} falls with its own skin`,
    { skip: !models && "needs RAGDOLL_MODELS" },
    async () => {
      await set({ crowd: 0 });
      assert.match(
        await drop(page, file, readFileSync(join(models ?? "", file))),
        new RegExp(`rigged as a ${kind}`),
      );
      const [before] = await pelvises();
      await settle();
      assert.equal(await shown("settled"), 1);
      const [pelvis] = await pelvises();
      assert.ok(pelvis.y < before.y - 0.5 && pelvis.z > before.z + 0.5);

      const skin = await page.evaluate(() => {
        const { view } = window.playground;
        view.draw();
        const mesh = view.figures.getObjectByProperty("isSkinnedMesh", true) as SkinnedMesh;
        mesh.computeBoundingBox();
        return mesh.boundingBox?.clone().setFromObject(mesh, true);
      });
      assert.ok(skin && skin.min.y > -0.1, JSON.stringify(skin));
      for (const axis of ["x", "y", "z"] as const) {
        assert.ok(skin.min[axis] < pelvis[axis] && pelvis[axis] < skin.max[axis], axis);
        assert.ok(skin.max[axis] - skin.min[axis] < 2.5, axis);
      }
    },
  );
}

// Last, since real time passes in it, and every later fall would depend on how much.
test("an unpaused page runs by itself", async () => {
  await press("fall");
  const before = (await pelvises())[IN_ROAD];
  await set({ paused: false });
  await page.waitForFunction(
    ([figure, y]) => window.playground.game.figures[figure].body.position.y !== y,
    [IN_ROAD, before.y],
  );
  await set({ paused: true });
});
