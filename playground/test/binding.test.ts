// The package by itself, with no browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { RagdollError, Simulation } from "ragdoll-wasm";
import type { Body } from "ragdoll-wasm";
import { Character } from "ragdoll-wasm/three";
import { Bone, Group, Vector3 } from "three";
import { knockDown } from "../binding/example.js";
import { PERSON } from "./glb.js";

const wasm = readFileSync(new URL("../binding/dist/ragdoll.wasm", import.meta.url));
const SHOVE = { velocity: { x: 0, y: 0, z: 2 } };

async function stage(): Promise<{ simulation: Simulation; body: Body }> {
  const simulation = await Simulation.load(wasm);
  simulation.addSolid([{ kind: "plane" }]);
  return { simulation, body: simulation.addBody(simulation.builtInRig("humanoid")) };
}

function run(simulation: Simulation, seconds: number): void {
  for (let step = 0; step < 60 * seconds; step++) simulation.step(1 / 60);
}

/** In centimetres. */
function model(): Group {
  const root = new Group();
  root.scale.setScalar(0.01);
  for (const { name, parent, offset } of PERSON) {
    const bone = Object.assign(new Bone(), { name });
    bone.position.set(...offset).multiplyScalar(100);
    (parent ? root.getObjectByName(parent) : root)?.add(bone);
  }
  return root;
}

function place(root: Group, bone: string): Vector3 {
  root.updateMatrixWorld();
  const node = root.getObjectByName(bone);
  assert.ok(node);
  return new Vector3().setFromMatrixPosition(node.matrixWorld);
}

test("the module imports nothing", async () => {
  assert.deepEqual(WebAssembly.Module.imports(await WebAssembly.compile(wasm)), []);
});

test("the example lays a three.js model on the floor, with its bones as long as they were", async (t) => {
  t.mock.method(globalThis, "fetch", () => Promise.resolve(new Response(wasm)));
  const root = model();
  root.position.x = 5;
  const frame = await knockDown(root);
  for (let step = 0; step < 300; step++) frame(1 / 60);
  const head = place(root, "head");
  assert.ok(
    head.y > 0 && head.y < 0.4 && Math.abs(head.x - 5) < 2 && head.z < 0,
    head.toArray().join(),
  );
  const thigh = place(root, "leftUpperLeg").distanceTo(place(root, "leftLowerLeg"));
  assert.ok(Math.abs(thigh - 0.42) < 1e-3, `${thigh}`);
});

test("a released character goes back to its own pose", async () => {
  const [{ simulation }, root] = [await stage(), model()];
  const character = new Character(simulation, root);
  const body = simulation.addBody(character.rig);
  body.seed(SHOVE);
  run(simulation, 3);
  character.follow(body);
  assert.ok(place(root, "head").y < 0.5);
  character.release();
  assert.ok(Math.abs(place(root, "head").y - 1.6) < 1e-5);
});

test("a body lands on a mesh, where rays find both", async () => {
  const { simulation, body } = await stage();
  const positions = [-9, 2, -9, 9, 2, -9, 0, 2, 20];
  const deck = simulation.addSolid([{ kind: "mesh", positions, indices: [0, 2, 1] }]);
  body.seed({ ...SHOVE, position: { x: 0, y: 3, z: 0 } });
  run(simulation, 10);
  assert.deepEqual(simulation.counts, { active: 0, settled: 1 });
  const ray = { origin: { ...body.position, y: 5 }, direction: { x: 0, y: -2, z: 0 } };
  assert.equal(simulation.castBodies(ray)?.body, body);
  assert.equal(simulation.castScenery(ray)?.solid, deck);
  assert.ok(Math.abs((simulation.castScenery(ray)?.point.y ?? 0) - 2) < 1e-4);
});

test("a rig that went through its file falls to the same bits", async () => {
  const { simulation } = await stage();
  const rig = simulation.builtInRig("quadruped", {
    scale: 0.5,
    mass: 40,
    limits: 0.7,
    friction: 0.2,
  });
  assert.ok(Math.abs(rig.mass - 40) < 1e-3);
  const bodies = [rig, simulation.parseRig(rig.toText())].map((rig) => simulation.addBody(rig));
  for (const body of bodies) body.seed(SHOVE);
  run(simulation, 1);
  assert.deepEqual(bodies[0].readMatrices(), bodies[1].readMatrices());
});

test("a replica lies where the server's body does, and its receipt ends the updates", async () => {
  const [server, client] = [await stage(), await stage()];
  const sender = server.simulation.addSender();
  server.body.seed(SHOVE);
  server.simulation.step(0.1);
  sender.limbBytes = 16;
  assert.equal(sender.write(server.body, 0.1).length, 36);
  run(server.simulation, 10);
  const receipt = client.body.receiveUpdate(sender.write(server.body, 10), 10);
  client.simulation.poseReplicas(10);
  assert.ok(new Vector3().copy(client.body.position).distanceTo(server.body.position) < 1e-3);
  assert.ok(receipt !== undefined);
  sender.acknowledge(receipt);
  assert.equal(sender.write(server.body, 11).length, 0);
});

test("bad input is refused with its reason, and the simulation goes on", async () => {
  const [{ simulation, body }, other] = [await stage(), await stage()];
  const gone = simulation.addBody(body.rig);
  gone.destroy();
  simulation.addBody(body.rig);
  body.seed(SHOVE);
  const refusals: [() => unknown, RegExp][] = [
    [() => body.seed({ position: { x: NaN, y: 0, z: 0 } }), /position/],
    [() => body.seed({ pose: new Float32Array(15) }), /length/],
    [() => body.applyImpulse(11, SHOVE.velocity), /11 parts/],
    [() => body.grab(-1, body.position), /11 parts/],
    [() => body.readMatrices(new Float32Array(3)), /needs 176/],
    [() => body.rig.tuned({ limits: -1 }), /factor/],
    [() => simulation.parseRig("ragdoll version=1\nnonsense"), /line 2/],
    [
      () => simulation.addSolid([{ kind: "mesh", positions: [0, 0, 0], indices: [0, 1, 2] }]),
      /triangle/,
    ],
    [() => simulation.step(NaN), /dt/],
    [() => simulation.addBody(other.body.rig), /another simulation/],
    [() => gone.seed(), /destroyed/],
  ];
  for (const [call, reason] of refusals) {
    assert.throws(
      call,
      (error) => error instanceof RagdollError && reason.test(error.message),
      String(call),
    );
  }
  run(simulation, 10);
  assert.equal(body.state, "settled");
});
