import { Handle } from "./handle.js";
import { optional } from "./native.js";
import type { Argument, Native, Results } from "./native.js";
import { BONE_FLOATS, RagdollError } from "./values.js";
import type { Box, Capsule, Pose } from "./values.js";

/** Changes to a rig. Omitted fields are left unchanged. */
export interface Tuning {
  /** Multiplies every length. */
  scale?: number;
  /** In kilograms. */
  mass?: number;
  /** Multiplies every joint's range. */
  limits?: number;
  /** The friction coefficient against scenery. */
  friction?: number;
}

export interface Bone {
  name: string;
  /** An index into the bones. A root has none. */
  parent?: number;
}

/** A skin's vertices, at rest, in the skeleton's space and units. */
export interface Skin {
  /** Three numbers for each vertex. */
  positions: ArrayLike<number>;
  /** Four indices into the bones for each vertex. */
  bones: ArrayLike<number>;
  /** Four weights for each vertex. */
  weights: ArrayLike<number>;
}

export interface FitOptions {
  /** Metres per skeleton unit; 1 by default. */
  scale?: number;
  /** In kilograms; by default 70, or 500 for a quadruped. */
  mass?: number;
  /** Bones for roles such as `forearm_l`, by name or index, overriding the automatic choice. */
  boneMap?: Readonly<Record<string, string | number>>;
  /** Bones that must not swing, such as hair that the game moves itself, by name or index. */
  leftAlone?: readonly (string | number)[];
}

/** A character to fit a rig to. */
export interface Fit extends FitOptions {
  bones: readonly Bone[];
  rest: Pose;
  skin?: Skin;
  /** Weapons and hats that are meshes of their own, each weighted to the bone that carries it. */
  accessories?: Skin;
}

export interface Part {
  name: string;
  /** In kilograms. */
  mass: number;
  /** In the part's frame, whose origin is at its joint and whose +Y points to its far end. */
  shapes: (Capsule | Box)[];
}

export interface Joint {
  name: string;
  /** Indices into the parts. */
  parent: number;
  child: number;
}

/** A figure's parts and joints. It never changes, and any number of bodies can share it. */
export class Rig extends Handle {
  readonly kind: "humanoid" | "quadruped" | "creature";
  readonly parts: readonly Part[];
  readonly joints: readonly Joint[];
  /** A built-in rig has a bone for each part, in the same order. */
  readonly bones: readonly Bone[];
  readonly rest: Pose;
  /** The index of the bone that was found for each role. */
  readonly roles: ReadonlyMap<string, number>;
  /** What the fit had to guess. */
  readonly warnings: readonly string[];
  /** In kilograms. */
  readonly mass: number;
  /** A likely mass for a figure of its size, to give to {@link Rig.tuned}. */
  readonly massForSize: number;

  /** @internal */
  constructor(native: Native, id: number) {
    super(native, id, native.rigs);
    native.call("rig_describe", id);
    const results = native.results();
    this.parts = results.list(() => ({
      name: results.text(),
      mass: results.number(),
      shapes: results.list(() => readShape(results)),
    }));
    this.joints = results.list(() => ({
      name: results.text(),
      parent: results.number(),
      child: results.number(),
    }));
    this.massForSize = results.number();
    this.kind = results.text() as Rig["kind"];
    const rest: number[] = [];
    this.bones = results.list(() => {
      const [name, parent] = [results.text(), results.number()];
      rest.push(...results.numbers(BONE_FLOATS));
      return parent < 0 ? { name } : { name, parent };
    });
    this.rest = new Float32Array(rest);
    this.roles = new Map(results.list(() => [results.text(), results.number()] as const));
    this.warnings = results.list(() => results.text());
    this.mass = this.parts.reduce((sum, part) => sum + part.mass, 0);
  }

  /** Returns a new rig with the changes applied. */
  tuned(tuning: Tuning): Rig {
    const { native, id } = this;
    return new Rig(native, native.give(tuningArguments(tuning)).call("rig_tune", id));
  }

  /** The rig file, which the Rust and C libraries and the `ragdoll` command also read. */
  toText(): string {
    this.native.call("rig_text", this.id);
    return this.native.text();
  }

  /** @internal */
  protected free(): void {
    this.native.call("rig_destroy", this.id);
  }
}

function readShape(results: Results): Capsule | Box {
  return results.number() === 0
    ? { kind: "capsule", from: results.vector(), to: results.vector(), radius: results.number() }
    : { kind: "box", size: results.vector(), ...results.place() };
}

/** @internal */
export function tuningArguments({ scale, mass, limits, friction }: Tuning): Argument[] {
  return [scale, mass, limits, friction].map(optional);
}

/** @internal */
export function fitRig(native: Native, fit: Fit): Rig {
  const { bones, rest, skin, accessories, scale = 1, mass, boneMap = {}, leftAlone = [] } = fit;
  if (rest.length !== bones.length * BONE_FLOATS) {
    throw new RagdollError(`\`rest\` must have ${BONE_FLOATS} numbers for each of the bones`);
  }
  const skeleton = bones.flatMap(({ parent }, bone) => [
    optional(parent),
    rest.subarray(bone * BONE_FLOATS, (bone + 1) * BONE_FLOATS),
  ]);
  const numbers = [
    scale,
    optional(mass),
    bones.length,
    ...skeleton,
    ...skinArguments(skin),
    ...skinArguments(accessories),
    leftAlone.length,
  ];
  // The leading zero keeps an index apart from a bone that is named `#7`.
  const named = (bone: string | number): string => (typeof bone === "number" ? `#0${bone}` : bone);
  const map = Object.entries(boneMap).flatMap(([role, bone]) => [role, named(bone)]);
  const names = [...bones.map((bone) => bone.name), ...leftAlone.map(named), ...map].map((it) =>
    it.replaceAll("\0", " "),
  );
  return new Rig(native, native.give(numbers).giveBytes(names.join("\0")).call("rig_fit"));
}

function skinArguments(skin: Skin | undefined): Argument[] {
  if (!skin) return [0];
  const { positions, bones, weights } = skin;
  const count = Math.floor(positions.length / 3);
  if (
    positions.length !== 3 * count ||
    bones.length !== 4 * count ||
    weights.length !== 4 * count
  ) {
    throw new RagdollError("`skin` must have 3 positions, 4 bones and 4 weights for each vertex");
  }
  const vertices = new Float64Array(11 * count);
  let at = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    for (let i = 0; i < 3; i++) vertices[at++] = positions[3 * vertex + i];
    for (let i = 0; i < 4; i++) vertices[at++] = bones[4 * vertex + i];
    for (let i = 0; i < 4; i++) vertices[at++] = weights[4 * vertex + i];
  }
  return [count, vertices];
}
