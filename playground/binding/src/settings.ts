// What a game can set on a simulation and on a body. Their order is that of wasm/src.

import { optional } from "./native.js";
import type { Argument, Results } from "./native.js";
import { RagdollError } from "./values.js";
import type { Vec3 } from "./values.js";

export interface Settings {
  /** In m/s²; 9.81 downward by default. */
  gravity: Vec3;
  /** The rate at which a body loses its speed to the air, in 1/s; 0.05 by default. */
  drag: number;
  /** Whether still bodies freeze; true by default. */
  settle: boolean;
  /** The most steps of 1/60 s that one call takes; 8 by default. Time beyond them is dropped. */
  maxSteps: number;
  /** The most bodies that are solved; `Infinity` by default. The rest fall stiffly and are laid flat. */
  maxActive: number;
  /** The room for one step's events, and for its pushes; 1024 by default. */
  maxEvents: number;
  /** The closing speed above which a touch is an impact, in m/s; 1.5 by default. */
  impactSpeed: number;
  /** A body that is farther than this from what it follows ends, in metres; 10 by default. */
  followLimit: number;
  /** Whether the server's bodies are the truth; true by default. If not, no updates are written. */
  serverSide: boolean;
  /** A body farther than this from every viewer is solved less finely; `Infinity` by default. */
  qualityDistance: number;
}

/** A camera. Bodies that none sees are not solved. */
export interface Viewer {
  position: Vec3;
  /** Where it looks, and the angle from there to the corners of its view. By default it sees all round. */
  direction?: Vec3;
  halfAngle?: number;
}

const QUALITIES = ["low", "medium", "high"] as const;

export interface BodyOptions {
  /** Whether its parts stop each other; true by default. */
  selfCollision?: boolean;
  /** The groups of solids that stop it, as bits; 1 by default. */
  stoppedBy?: number;
  /** Over `maxActive`, those with a higher one are solved; 0 by default. */
  priority?: number;
  /** Against water's; 0.95 by default, which floats. */
  density?: number;
  gravityScale?: number;
  /** In place of the simulation's. */
  drag?: number;
  /** A whole number of the game's own, from 0. */
  userId?: number;
  /** The most finely that it is solved; high by default. */
  quality?: (typeof QUALITIES)[number];
}

/** What a living character does. Numbers are intensities from 0 to 1, and all are on by default. */
export interface Reactions {
  /** Whether it steps to stay on its feet. */
  balance?: boolean;
  /** A hand goes to where it was hit. */
  clutch?: number;
  /** A leg that was hit gives way. */
  buckle?: number;
  /** It waves its limbs in a high fall. */
  flail?: number;
  /** It puts its hands out to a wall. */
  catchWall?: number;
  /** It writhes once it is down. */
  writhe?: number;
  /** The share that it may use of a small outside force that steadies it. */
  help?: number;
  /** The seconds that it stays down; 2 by default. With `Infinity` it waits for `rise`. */
  riseAfter?: number;
  /** Varies how it moves. By default each body has its own. */
  seed?: number;
}

/** @internal */
export function settingArguments(it: Partial<Settings>): Argument[] {
  const { maxActive } = it;
  if (maxActive !== undefined && !(maxActive >= 0 && Math.floor(maxActive) === maxActive)) {
    throw new RagdollError(`\`maxActive\` is ${maxActive}; it must be a whole number or Infinity`);
  }
  const first = [it.gravity, it.drag, it.settle, it.maxSteps, maxActive, it.maxEvents];
  return [...first, it.impactSpeed, it.followLimit, it.serverSide, it.qualityDistance].map(
    optional,
  );
}

/** @internal */
export function readSettings(results: Results): Settings {
  return {
    gravity: results.vector(),
    drag: results.number(),
    settle: results.flag(),
    maxSteps: results.number(),
    maxActive: results.number(),
    maxEvents: results.number(),
    impactSpeed: results.number(),
    followLimit: results.number(),
    serverSide: results.flag(),
    qualityDistance: results.number(),
  };
}

/** @internal */
export function optionArguments(it: BodyOptions): Argument[] {
  const first = [it.selfCollision, it.stoppedBy, it.priority, it.density, it.gravityScale];
  return [...first, it.drag, it.userId, it.quality && QUALITIES.indexOf(it.quality)].map(optional);
}

/** @internal */
export function reactionArguments(it: Reactions | null): Argument[] {
  if (!it) return [false];
  const shares = [it.clutch, it.buckle, it.flail, it.catchWall, it.writhe, it.help];
  return [true, ...[it.balance, ...shares, it.riseAfter, it.seed].map(optional)];
}
