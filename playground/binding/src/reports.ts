// What a step reports. Fields are read in the order that wasm/src/reports.rs writes them.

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
  /**
   * Where the part was hit or crushed. For `recovered` and `stood` it is the ground under the body,
   * and for other kinds the pelvis.
   */
  point: Vec3;
  /** The surface's normal. For `recovered` and `stood` it is the direction that the body faces. */
  normal: Vec3;
  /** How fast the part and the surface closed, in m/s. */
  speed: number;
  /** The `networkId` of the solid that was hit, or 0. */
  networkId: number;
  /** The other body, in an impact between two. */
  other?: Body;
}

/**
 * An impulse that a body applied to a solid with a mass. Apply it unchanged in the engine that
 * moves the solid.
 */
export interface Push {
  body: Body;
  solid: Solid;
  point: Vec3;
  /** The impulse at the point, in N·s, and the angular impulse about it, in N·m·s. */
  impulse: Vec3;
  angularImpulse: Vec3;
  /** Whether the push is only the weight of a body at rest, which need not wake a sleeping prop. */
  isResting: boolean;
}

export interface Stats {
  active: number;
  settled: number;
  /** How many times the last step took a body through 1/60 s. */
  solved: number;
  /** Bodies that the last step settled by force, because they were jammed. */
  forced: number;
  /** The events and pushes that were dropped because they exceeded `maxEvents`. */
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
