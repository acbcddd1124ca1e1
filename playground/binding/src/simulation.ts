import { Body } from "./body.js";
import { Native, posed, xyz } from "./native.js";
import type { Exports } from "./native.js";
import { Rig, fitRig, tuningArguments } from "./rig.js";
import type { Fit, Tuning } from "./rig.js";
import { Sender } from "./sender.js";
import { Solid } from "./solid.js";
import type { Shape, SolidOptions } from "./solid.js";
import { RagdollError } from "./values.js";
import type { Pose, Vec3 } from "./values.js";

/** A three.js `Ray` is one. */
export interface Ray {
  origin: Vec3;
  direction: Vec3;
}

export interface Hit {
  /** Along the ray, in metres. */
  distance: number;
  point: Vec3;
  normal: Vec3;
}

/** A box of water, whose top is its surface. */
export interface Water {
  min: Vec3;
  max: Vec3;
  /** In m/s; none by default. */
  current?: Vec3;
}

let bundled: WebAssembly.Module | undefined;

async function compileBundled(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("./ragdoll.wasm", import.meta.url));
  if (!response.ok) throw new RagdollError(`${response.url} did not load: ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Ragdolls, and the scenery that they fall against. Each simulation has its own memory. */
export class Simulation {
  readonly #native: Native;
  readonly #bodies = new Map<number, Body>();
  readonly #solids = new Map<number, Solid>();

  private constructor(instance: WebAssembly.Instance) {
    this.#native = new Native(instance.exports as unknown as Exports);
  }

  /** Fetches the `ragdoll.wasm` beside this file, unless it is given that file's bytes. */
  static async load(wasm?: BufferSource): Promise<Simulation> {
    const module = wasm ? await WebAssembly.compile(wasm) : (bundled ??= await compileBundled());
    return new Simulation(await WebAssembly.instantiate(module));
  }

  /** A 70 kg person or a 500 kg horse, facing +Z. */
  builtInRig(name: "humanoid" | "quadruped", tuning: Tuning = {}): Rig {
    const native = this.#native.give(tuningArguments(tuning));
    return new Rig(native, native.call("rig_built_in", Number(name === "quadruped")));
  }

  /** Finds what kind of body a skeleton is, and fits parts and joints to it. */
  fitRig(fit: Fit): Rig {
    return fitRig(this.#native, fit);
  }

  /** Reads a rig file. */
  parseRig(text: string): Rig {
    return new Rig(this.#native, this.#native.giveBytes(text).call("rig_from_text"));
  }

  /** It does not move until it is seeded. */
  addBody(rig: Rig): Body {
    return new Body(this.#native, rig, this.#bodies);
  }

  /** The shapes move together. */
  addSolid(shapes: readonly Shape[], options: SolidOptions = {}): Solid {
    return new Solid(this.#native, shapes, options, this.#solids);
  }

  /** Says where there is water, in place of any given before. */
  setWater(waters: readonly Water[]): void {
    const boxes = waters.flatMap(({ min, max, current }) => [xyz(min), xyz(max), xyz(current)]);
    this.#native.give([waters.length, ...boxes]).call("set_water");
  }

  addSender(): Sender {
    return new Sender(this.#native, this.#native.call("sender_create"));
  }

  /** Advances by any number of seconds. Time beyond 8/60 s in one call is dropped. */
  step(seconds: number): void {
    this.#native.call("step", seconds);
  }

  /** Poses the bodies that have had updates, as they were at this time on the server. */
  poseReplicas(time: number): void {
    this.#native.call("pose_replicas", time);
  }

  /** How many bodies were in each state after the last step. */
  get counts(): { active: number; settled: number } {
    this.#native.call("stats");
    const [active, settled] = this.#native.floats();
    return { active, settled };
  }

  /** Throws bodies outward, at `speed` in m/s at the centre and none at `radius`. */
  blast(centre: Vec3, radius: number, speed: number): void {
    this.#native.give([xyz(centre), radius, speed]).call("blast");
  }

  /** The first part of an active or settled body that a ray meets. Scenery does not stop it. */
  castBodies(ray: Ray, distance = 1000): (Hit & { body: Body; part: number }) | undefined {
    if (this.#giveRay(ray, distance).call("cast_bodies") === 0) return undefined;
    const results = this.#native.results();
    const [body, part] = [this.#bodies.get(results.number()), results.number()];
    const hit = { distance: results.number(), point: results.vector(), normal: results.vector() };
    return body && { body, part, ...hit };
  }

  castScenery(ray: Ray, distance = 1000): (Hit & { solid: Solid }) | undefined {
    if (this.#giveRay(ray, distance).call("cast_scenery") === 0) return undefined;
    const results = this.#native.results();
    const solid = this.#solids.get(results.number());
    const hit = { distance: results.number(), point: results.vector(), normal: results.vector() };
    return solid && { solid, ...hit };
  }

  /** The pose a `share` of the way, 0 to 1, from one to another. No bone changes length. */
  blend(from: Pose, to: Pose, share: number, into?: Pose): Pose {
    this.#native.give([...posed(from), ...posed(to)]).call("blend", share);
    return this.#native.copy(into);
  }

  #giveRay({ origin, direction }: Ray, distance: number): Native {
    return this.#native.give([xyz(origin), xyz(direction), distance]);
  }
}
