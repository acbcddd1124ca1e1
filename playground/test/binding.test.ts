// The package by itself, with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { RagdollError } from "ragdoll-wasm";
import { Character } from "ragdoll-wasm/three";
import {
  BoxGeometry,
  Float32BufferAttribute,
  Raycaster,
  Skeleton,
  SkinnedMesh,
  Vector3,
} from "three";
import type { Bone } from "three";
import { knockDown } from "../binding/example.js";
import { SHOVE, model, place, run, stage, wasm } from "./stage.js";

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

test("a model with an uneven, mirrored or changed scale falls from where it is drawn", async () => {
  const scales = [
    [1, 1.2, 0.9],
    [-1, 1, 1],
    [1.3, 1, -1],
    [1, 1, 1],
  ];
  for (const [x, y, z] of scales) {
    const [{ simulation }, root] = [await stage(), model()];
    root.scale.multiply({ x, y, z });
    root.rotation.y = 1;
    const character = new Character(simulation, root);
    root.scale.multiplyScalar(1.25);
    const bones = ["head", "leftHand", "rightFoot"];
    const [before, body] = [
      bones.map((bone) => place(root, bone)),
      simulation.addBody(character.rig),
    ];
    body.seed({ ...character.seed(), ...SHOVE });
    character.follow(body);
    bones.forEach((bone, index) =>
      assert.ok(place(root, bone).distanceTo(before[index]) < 2e-3, `${bone} at ${x}, ${y}, ${z}`),
    );
    run(simulation, 5);
    character.follow(body);
    assert.ok(place(root, "head").y < 0.5);
  }
});

test("a ray meets a fallen mesh, and releasing it brings back its culling", async () => {
  const [{ simulation }, root] = [await stage(), model()];
  const mesh = new SkinnedMesh(new BoxGeometry(20, 20, 20).translate(0, 170, 0));
  const firsts = new Float32Array(4 * 24).map((_, slot) => Number(slot % 4 === 0));
  mesh.geometry.setAttribute("skinWeight", new Float32BufferAttribute(firsts, 4));
  mesh.geometry.setAttribute("skinIndex", new Float32BufferAttribute(4 * 24, 4));
  root.add(mesh).updateMatrixWorld();
  mesh.bind(new Skeleton([root.getObjectByName("head") as Bone]));
  mesh.computeBoundingSphere();
  const [sphere, character] = [mesh.boundingSphere, new Character(simulation, root)];
  const body = simulation.addBody(character.rig);
  body.seed({ ...character.seed(), velocity: { x: 0, y: 2, z: 6 } });
  run(simulation, 5);
  character.follow(body);
  root.updateMatrixWorld();
  const middle = [0, 6].map((corner) =>
    mesh.localToWorld(mesh.getVertexPosition(corner, new Vector3())),
  );
  const caster = new Raycaster(middle[0].lerp(middle[1], 0.5).setY(5), new Vector3(0, -1, 0));
  assert.equal(caster.intersectObject(root)[0]?.object, mesh);
  character.release();
  assert.ok(mesh.frustumCulled && mesh.boundingSphere === sphere);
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
    [() => simulation.configure({ drag: -1 }), /drag/],
    [() => simulation.configure({ maxActive: -1 }), /maxActive/],
    [() => simulation.restore(simulation.save().subarray(0, 99)), /cut short/],
    [() => body.setReactions({ flail: 2 }), /flail/],
    [() => body.sever("tail"), /no joint `tail`/],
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
