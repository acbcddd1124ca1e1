// What a running game needs of the binding.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { RagdollEvent, Simulation } from "ragdoll-wasm";
import { SHOVE, run, stage } from "./stage.js";

function listen(simulation: Simulation, seconds: number): RagdollEvent[] {
  return Array.from({ length: 60 * seconds }).flatMap(() => {
    simulation.step(1 / 60);
    return simulation.events;
  });
}

test("events name the body and the solid that it met", async () => {
  const { simulation, body } = await stage();
  simulation.addSolid([{ kind: "box", size: { x: 9, y: 1, z: 9 } }], { networkId: 2 ** 40 + 1 });
  body.seed({ ...SHOVE, position: { x: 0, y: 2, z: 0 } });
  const events = listen(simulation, 6);
  const [{ kind, networkId, speed, normal }] = events;
  assert.deepEqual([kind, networkId, events.at(-1)?.kind], ["impact", 2 ** 40 + 1, "settled"]);
  assert.ok(speed > 4 && normal.y > 0.99 && events.every((event) => event.body === body));
});

test("settings and options change only what is given", async () => {
  const { simulation, body } = await stage();
  const before = simulation.settings;
  simulation.configure({ gravity: { x: 2, y: 0, z: 0 }, drag: 0 });
  assert.deepEqual(simulation.settings, { ...before, gravity: { x: 2, y: 0, z: 0 }, drag: 0 });
  assert.equal(before.maxActive, Infinity);
  body.configure({ gravityScale: 2 });
  body.configure({ userId: 7, quality: "medium" });
  body.seed({ position: { x: 0, y: 5, z: 0 } });
  run(simulation, 1);
  assert.ok(Math.abs(body.velocity.x - 4) < 0.1 && body.userId === 7);
});

test("the budget solves only so many, and none that no viewer sees", async () => {
  const { simulation, body } = await stage();
  for (let count = 0; count < 4; count++) simulation.addBody(body.rig);
  for (const each of simulation.bodies) each.seed({ position: { x: 0, y: 30, z: 0 } });
  const solved = (): number => (run(simulation, 0.2), simulation.stats.solved);
  assert.equal(solved(), 5);
  simulation.configure({ maxActive: 2 });
  assert.equal(solved(), 2);
  simulation.setViewers([
    { position: { x: 0, y: 0, z: 50 }, direction: { x: 0, y: 0, z: 1 }, halfAngle: 0.5 },
  ]);
  assert.equal(solved(), 0);
});

test("a body follows a target", async () => {
  const { simulation, body } = await stage();
  body.seed(SHOVE);
  body.follow({ x: 3, y: 0.2, z: 0 });
  run(simulation, 8);
  assert.ok(Math.hypot(body.position.x - 3, body.position.z) < 0.6);
});

test("a save comes back to the bit, with its own bodies and solids", async () => {
  const [{ simulation, body }, other] = [await stage(), await stage()];
  const doomed = simulation.addBody(body.rig);
  doomed.configure({ userId: 5 });
  for (const each of [body, doomed]) each.seed(SHOVE);
  run(simulation, 0.3);
  const [saved, snapshot] = [simulation.save(), simulation.snapshot()];
  run(simulation, 1);
  const expected = doomed.readMatrices();
  doomed.destroy();
  const late = [simulation.addBody(body.rig), simulation.addSolid([{ kind: "plane" }])];
  assert.ok(snapshot.length < saved.length);

  for (const [into, bytes] of [
    [simulation, snapshot],
    [other.simulation, saved],
  ] as const) {
    into.restore(bytes);
    run(into, 1);
    assert.deepEqual([into.bodies.length, into.solids.length], [2, 1]);
    assert.deepEqual(into.bodies.find(({ userId }) => userId === 5)?.readMatrices(), expected);
  }
  assert.deepEqual(body.readMatrices(), expected);
  for (const gone of late) assert.ok(![...simulation.bodies, ...simulation.solids].includes(gone));
});

test("a character staggers, falls and gets up", async () => {
  const { simulation, body } = await stage();
  body.seed();
  const kinds = [50, 300].flatMap((z) => {
    body.hit(1, { x: 0, y: 0, z });
    return listen(simulation, 14).map(({ kind }) => kind);
  });
  assert.deepEqual(
    kinds.filter((kind) => kind !== "impact"),
    ["recovered", "lostBalance", "stood"],
  );
  assert.equal(body.footing.stance, "standing");
  body.setReactions(null);
  run(simulation, 6);
  assert.equal(body.state, "settled");
});

test("a severed arm falls by itself", async () => {
  const { simulation, body } = await stage();
  body.seed();
  const arm = body.sever("shoulder_l");
  arm.applyImpulse(
    body.rig.parts.findIndex(({ name }) => name === "forearm_l"),
    { x: 20, y: 0, z: 0 },
  );
  run(simulation, 6);
  assert.ok(arm.position.x > body.position.x + 1.5 && simulation.counts.settled === 2);
});

test("a body's weight is a push on the prop that it lies on", async () => {
  const { simulation, body } = await stage();
  const positions = [-3, 3].flatMap((x) => [0, 1].flatMap((y) => [x, y, -3, x, y, 3]));
  const deck = simulation.addSolid([{ kind: "hull", positions }]);
  deck.setMass({ mass: 900, inertia: { x: 3000, y: 5000, z: 3000 } });
  body.seed({ ...SHOVE, position: { x: 0, y: 1, z: 0 } });
  run(simulation, 8);
  const weight = simulation.pushes.reduce((sum, { impulse }) => sum - 60 * impulse.y, 0);
  assert.ok(
    Math.abs(weight - 687) < 35 && simulation.pushes.every(({ solid }) => solid === deck),
    `${weight}`,
  );
});
