// The kinds of figure, and how they stand.

import { BONE_FLOATS } from "ragdoll-wasm";
import type { Pose, Rig, Simulation } from "ragdoll-wasm";
import { Euler, MathUtils, Quaternion } from "three";
import type { Triple } from "./street.js";

export interface Species {
  name: string;
  /** As it was built or fitted. */
  original: Rig;
  /** With the page's tuning. */
  rig: Rig;
  /** In kilograms, in place of the original's. */
  mass?: number;
  stances: Pose[];
  /** A pose between lying and standing. */
  crouch?: Pose;
  /** The room that it takes on the ground, in metres. */
  radius: number;
}

export type BuiltIn = "person" | "horse" | "dog";

export function species(name: string, rig: Rig, radius: number, stances: Pose[]): Species {
  return { name, original: rig, rig: rig.tuned({}), stances, radius };
}

type Turns = Record<string, Triple>;

/** Turns bones about their own axes, in degrees, and lowers the first. */
function posed(rig: Rig, turns: Turns, drop = 0): Pose {
  const pose = rig.rest.slice();
  rig.bones.forEach(({ name }, bone) => {
    const [x, y, z] = (turns[name] ?? [0, 0, 0]).map(MathUtils.degToRad);
    const turn = new Quaternion().setFromEuler(new Euler(x, y, z, "ZXY"));
    const at = BONE_FLOATS * bone + 3;
    pose.set(new Quaternion().fromArray(pose, at).multiply(turn).toArray(), at);
  });
  pose[1] -= drop;
  return pose;
}

const AT_EASE: Turns = {
  upper_arm_l: [2, 0, 36],
  upper_arm_r: [2, 0, -36],
  forearm_l: [-16, 0, 0],
  forearm_r: [-16, 0, 0],
  thigh_l: [0, 0, -3],
  thigh_r: [0, 0, 3],
};

const STANCES: Turns[] = [
  {},
  { head: [-4, 28, 0], torso: [0, 8, 0], thigh_r: [-12, 0, 6], calf_r: [14, 0, 0] },
  { head: [24, 0, 0], upper_arm_r: [-16, -20, -38], forearm_r: [-100, 0, 0] },
  { head: [0, -22, 0], upper_arm_l: [-22, 0, 28], forearm_l: [-62, 0, 0], thigh_l: [-9, 0, -7] },
  {
    thigh_l: [-17, 0, -1],
    calf_l: [8, 0, 0],
    thigh_r: [9, 0, 1],
    calf_r: [14, 0, 0],
    upper_arm_l: [16, 0, 36],
    upper_arm_r: [-16, 0, -36],
    forearm_r: [-32, 0, 0],
  },
];

const CROUCH: Turns = {
  ...AT_EASE,
  pelvis: [30, 0, 0],
  torso: [25, 0, 0],
  head: [-25, 0, 0],
  thigh_l: [-110, 0, -8],
  thigh_r: [-110, 0, 8],
  calf_l: [125, 0, 0],
  calf_r: [125, 0, 0],
  upper_arm_l: [-60, 0, 25],
  upper_arm_r: [-60, 0, -25],
};

export function builtInSpecies(simulation: Simulation): Record<BuiltIn, Species> {
  const person = simulation.builtInRig("humanoid");
  const horse = simulation.builtInRig("quadruped");
  const dog = simulation.builtInRig("quadruped", { scale: 0.42, mass: 28 });
  const stances = STANCES.map((turns) => posed(person, { ...AT_EASE, ...turns }));
  return {
    person: { ...species("mannequin", person, 0.4, stances), crouch: posed(person, CROUCH, 0.48) },
    horse: species("horse", horse, 1.3, [horse.rest, posed(horse, { neck: [30, 0, 10] })]),
    dog: species("dog", dog, 0.6, [posed(dog, { tail: [40, 0, 15], head: [-25, 0, 0] })]),
  };
}
