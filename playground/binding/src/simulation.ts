import { Body } from "./body.js";
import { Native, posed, xyz } from "./native.js";
import type { Exports } from "./native.js";
import { readEvents, readPushes, readStats } from "./reports.js";
import type { Push, RagdollEvent, Stats } from "./reports.js";
import { Rig, fitRig, tuningArguments } from "./rig.js";
import type { Fit, Tuning } from "./rig.js";
import { Sender } from "./sender.js";
import { readSettings, settingArguments } from "./settings.js";
import type { Settings, Viewer } from "./settings.js";
import { Solid, addSolid } from "./solid.js";
import type { Shape, SolidOptions } from "./solid.js";
import { RagdollError } from "./values.js";
import type { Pose, Vec3 } from "./values.js";

/** A three.js `Ray` satisfies this type. */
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
  const url = new URL("./ragdoll.wasm", import.meta.url);
  const missing = (why: unknown): never => {
    throw new RagdollError(`${url.href} did not load: ${String(why)}`);
  };
  const response = await fetch(url).catch(missing);
  if (!response.ok) missing(response.status);
  const bytes = await response.arrayBuffer();
  // Many servers answer a request for a missing file with their index page.
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "\0asm") missing("it is not WebAssembly");
  return WebAssembly.compile(bytes);
}

/** Ragdolls, and the scenery that they fall against. Each simulation has its own memory. */
export class Simulation {
  readonly #native: Native;

  private constructor(instance: WebAssembly.Instance) {
    this.#native = new Native(instance.exports as unknown as Exports);
  }

  /** Fetches the `ragdoll.wasm` beside this file, unless its bytes are given as `wasm`. */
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

  /** Adds a body, which does not move until it is seeded. */
  addBody(rig: Rig): Body {
    const native = this.#native;
    return new Body(native, native.call("body_create", rig.idIn(native)), rig);
  }

  /** Adds one rigid solid, made of all the shapes. */
  addSolid(shapes: readonly Shape[], options: SolidOptions = {}): Solid {
    return addSolid(this.#native, shapes, options);
  }

  /** Replaces all the volumes of water. */
  setWater(waters: readonly Water[]): void {
    const boxes = waters.flatMap(({ min, max, current }) => [xyz(min), xyz(max), xyz(current)]);
    this.#native.give([waters.length, ...boxes]).call("set_water");
  }

  addSender(): Sender {
    return new Sender(this.#native, this.#native.call("sender_create"));
  }

  /** Advances by any number of seconds. Time beyond `maxSteps` in one call is dropped. */
  step(seconds: number): void {
    this.#native.call("step", seconds);
  }

  /** Poses the bodies that have received updates, as they were at this time on the server. */
  poseReplicas(time: number): void {
    this.#native.call("pose_replicas", time);
  }

  /** How many bodies were in each state after the last step. */
  get counts(): { active: number; settled: number } {
    const { active, settled } = this.stats;
    return { active, settled };
  }

  get stats(): Stats {
    return readStats(this.#native);
  }

  /** What happened in the last step. */
  get events(): RagdollEvent[] {
    return readEvents(this.#native);
  }

  /** The impulses that bodies applied to props in the last step. */
  get pushes(): Push[] {
    return readPushes(this.#native);
  }

  /** The bodies that have not been destroyed. */
  get bodies(): Body[] {
    return [...this.#native.bodies.values()];
  }

  get solids(): Solid[] {
    return [...this.#native.solids.values()];
  }

  get settings(): Settings {
    this.#native.call("settings");
    return readSettings(this.#native.results());
  }

  /** Changes the settings that are given, and leaves the rest. */
  configure(settings: Partial<Settings>): void {
    this.#native.give(settingArguments(settings)).call("configure");
  }

  /** Replaces all the viewers. With none, every body counts as seen. */
  setViewers(viewers: readonly Viewer[]): void {
    const numbers = viewers.flatMap(({ position, direction, halfAngle = Math.PI }) => [
      xyz(position),
      direction ? xyz(direction) : [0, 0, 1],
      halfAngle,
    ]);
    this.#native.give([viewers.length, ...numbers]).call("set_viewers");
  }

  /**
   * Saves every body, the settings, and where the solids are. Any later release can restore this.
   */
  save(): Uint8Array {
    this.#native.call("save", 0);
    return this.#native.bytes().slice();
  }

  /** Like {@link Simulation.save}, for rollback: smaller, but only this release can restore it. */
  snapshot(): Uint8Array {
    this.#native.call("save", 1);
    return this.#native.bytes().slice();
  }

  /**
   * Restores a save. The simulation must hold a rig like each saved body's, and a solid shaped like
   * each saved solid. Bodies and solids that are not in the save are destroyed, and those that are
   * only in the save are added.
   */
  restore(bytes: Uint8Array): void {
    const native = this.#native;
    native.giveBytes(bytes).call("restore");
    const results = native.results();
    const [goneBodies, bodies, goneSolids, solids] = [1, 2, 1, 1].map((size) =>
      results.list(() => results.numbers(size)),
    );
    for (const [id] of goneBodies) native.bodies.get(id)?.expire();
    for (const [id] of goneSolids) native.solids.get(id)?.expire();
    for (const [id, rig] of bodies)
      new Body(native, id, native.rigs.get(rig) ?? new Rig(native, rig));
    for (const [id] of solids) new Solid(native, id, native.solids);
  }

  /**
   * Throws bodies outward, at `speed` in m/s at the centre and none at `radius`. Scenery shelters
   * them.
   */
  blast(centre: Vec3, radius: number, speed: number, { throughScenery = false } = {}): void {
    this.#native.give([xyz(centre), radius, speed, throughScenery]).call("blast");
  }

  /** A ray's first hit on an active or settled body. Scenery does not stop the ray. */
  castBodies(ray: Ray, distance = 1000): (Hit & { body: Body; part: number }) | undefined {
    if (this.#giveRay(ray, distance).call("cast_bodies") === 0) return undefined;
    const results = this.#native.results();
    const [body, part] = [this.#native.bodies.get(results.number()), results.number()];
    const hit = { distance: results.number(), point: results.vector(), normal: results.vector() };
    return body && { body, part, ...hit };
  }

  castScenery(ray: Ray, distance = 1000): (Hit & { solid: Solid }) | undefined {
    if (this.#giveRay(ray, distance).call("cast_scenery") === 0) return undefined;
    const results = this.#native.results();
    const solid = this.#native.solids.get(results.number());
    const hit = { distance: results.number(), point: results.vector(), normal: results.vector() };
    return solid && { solid, ...hit };
  }

  /**
   * Interpolates two poses: a `share` of 0 gives `from`, and 1 gives `to`. No bone changes length.
   */
  blend(from: Pose, to: Pose, share: number, into?: Pose): Pose {
    this.#native.give([...posed(from), ...posed(to)]).call("blend", share);
    return this.#native.copy(into);
  }

  #giveRay({ origin, direction }: Ray, distance: number): Native {
    return this.#native.give([xyz(origin), xyz(direction), distance]);
  }
}
