// What a step reports. The order of each one's fields is that of wasm/src/reports.rs.

import type { Body } from "./body.js";
import type { Native } from "./native.js";
import type { Solid } from "./solid.js";
import type { Vec3 } from "./values.js";

/** The manual's `EventKind`. */
export type EventKind =
  | "impact"
  | "settled"
  | "woke"
  | "crushed"
  | "ended"
  | "missed"
  | "badScenery"
  | "seedJumped"
  | "knockedDown"
  | "gripBroke"
  | "splash"
  | "lostBalance"
  | "recovered"
  | "stood";

export interface RagdollEvent {
  kind: EventKind;
  body: Body;
  /** The part that was hit or crushed. */
  part: number;
  /** Where that was. For `recovered` and `stood` it is the ground under the body, and otherwise its pelvis. */
  point: Vec3;
  /** Of the surface. For `recovered` and `stood` it is the way that the body faces. */
  normal: Vec3;
  /** How fast the part and the surface closed, in m/s. */
  speed: number;
  /** That of the solid that it met, or 0. */
  networkId: number;
  /** The body that it met, if it was one. */
  other?: Body;
}

/** What a body did to a solid that has a mass. Give it as it is to the engine that moves that solid. */
export interface Push {
  body: Body;
  solid: Solid;
  point: Vec3;
  /** At the point, in N·s, and about it, in N·m·s. */
  impulse: Vec3;
  angularImpulse: Vec3;
  /** Whether it is only the weight of a body at rest, so that a prop which sleeps may sleep on. */
  isResting: boolean;
}

export interface Stats {
  active: number;
  settled: number;
  /** How many times the last step took a body through 1/60 s. */
  solved: number;
  /** Bodies that it froze because they were jammed. */
  forced: number;
  /** What `maxEvents` left no room for. */
  eventsLost: number;
  pushesLost: number;
}

/** @internal */
export function readEvents(native: Native): RagdollEvent[] {
  native.call("events");
  const results = native.results();
  const all = results.list(() => ({
    kind: results.variant() as EventKind,
    networkId: Number(results.text()),
    body: native.bodies.get(results.number()),
    other: native.bodies.get(results.number()),
    part: results.number(),
    point: results.vector(),
    normal: results.vector(),
    speed: results.number(),
  }));
  return all.flatMap(({ body, ...event }) => (body ? [{ body, ...event }] : []));
}

/** @internal */
export function readPushes(native: Native): Push[] {
  native.call("pushes");
  const results = native.results();
  const all = results.list(() => ({
    body: native.bodies.get(results.number()),
    solid: native.solids.get(results.number()),
    point: results.vector(),
    impulse: results.vector(),
    angularImpulse: results.vector(),
    isResting: results.flag(),
  }));
  return all.flatMap(({ body, solid, ...push }) =>
    body && solid ? [{ body, solid, ...push }] : [],
  );
}

/** @internal */
export function readStats(native: Native): Stats {
  native.call("stats");
  const [active, settled, solved, forced, eventsLost, pushesLost] = native.floats();
  return { active, settled, solved, forced, eventsLost, pushesLost };
}
