// What the tests of the binding share.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Simulation } from "ragdoll-wasm";
import type { Body } from "ragdoll-wasm";
import { Bone, Group, Vector3 } from "three";
import { PERSON } from "./glb.js";

export const wasm = readFileSync(new URL("../binding/dist/ragdoll.wasm", import.meta.url));
export const SHOVE = { velocity: { x: 0, y: 0, z: 2 } };

export async function stage(): Promise<{ simulation: Simulation; body: Body }> {
  const simulation = await Simulation.load(wasm);
  simulation.addSolid([{ kind: "plane" }]);
  return { simulation, body: simulation.addBody(simulation.builtInRig("humanoid")) };
}

export function run(simulation: Simulation, seconds: number): void {
  for (let step = 0; step < 60 * seconds; step++) simulation.step(1 / 60);
}

/** In centimetres. */
export function model(): Group {
  const root = new Group();
  root.scale.setScalar(0.01);
  for (const { name, parent, offset } of PERSON) {
    const bone = Object.assign(new Bone(), { name });
    bone.position.set(...offset).multiplyScalar(100);
    (parent ? root.getObjectByName(parent) : root)?.add(bone);
  }
  return root;
}

export function place(root: Group, bone: string): Vector3 {
  root.updateMatrixWorld();
  const node = root.getObjectByName(bone);
  assert.ok(node);
  return new Vector3().setFromMatrixPosition(node.matrixWorld);
}
