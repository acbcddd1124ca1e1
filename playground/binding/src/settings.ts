// The settings of a simulation and of a body. Values are passed in the order that wasm/src reads.

import { optional } from "./native.js";
import type { Argument, Results } from "./native.js";
import { RagdollError } from "./values.js";
import type { Vec3 } from "./values.js";

export interface Settings {
  /** In m/s²; 9.81 downward by default. */
  gravity: Vec3;
  /** Air drag: the rate at which a body loses speed, in 1/s; 0.05 by default. */
  drag: number;
  /** Whether bodies at rest settle (go to sleep); true by default. */
  settle: boolean;
  /** The most steps of 1/60 s that one call takes; 8 by default. Time beyond them is dropped. */
  maxSteps: number;
  /**
   * The most bodies that are solved; `Infinity` by default. The rest fall stiffly and are laid
   * flat.
   */
  maxActive: number;
  /** The most events that one step reports, and also the most pushes; 1024 by default. */
  maxEvents: number;
  /** The closing speed above which a contact is an impact, in m/s; 1.5 by default. */
  impactSpeed: number;
  /** A body farther than this from its follow target ends, in metres; 10 by default. */
  followLimit: number;
  /**
   * Whether the server's bodies are authoritative; true by default. If not, no updates are written.
   */
  serverSide: boolean;
  /**
   * A body farther than this from every viewer, in metres, is solved at lower quality; `Infinity`
   * by default.
   */
  qualityDistance: number;
}

/** A camera. Bodies that no viewer sees are not solved. */
export interface Viewer {
  position: Vec3;
  /**
   * The view direction, and the angle from it to the corners of the view. By default the viewer
   * sees all round.
   */
  direction?: Vec3;
  halfAngle?: number;
}

const QUALITIES = ["low", "medium", "high"] as const;

export interface BodyOptions {
  /** Whether the body's parts collide with each other; true by default. */
  selfCollision?: boolean;
  /** The groups of solids that the body collides with, as bits; 1 by default. */
  stoppedBy?: number;
  /** When more than `maxActive` bodies are active, higher priorities are solved; 0 by default. */
  priority?: number;
  /** Density relative to water; 0.95 by default, which floats. */
  density?: number;
  gravityScale?: number;
  /** Overrides the simulation's `drag`, in 1/s. */
  drag?: number;
  /** A non-negative integer for the game's own use. */
  userId?: number;
  /** The highest quality at which the body is solved; high by default. */
  quality?: (typeof QUALITIES)[number];
}

/** What a living character does. Numbers are intensities from 0 to 1, and all are on by default. */
export interface Reactions {
  /** Whether the character steps to stay on its feet. */
  balance?: boolean;
  /** A hand goes to where it was hit. */
  clutch?: number;
  /** A leg that was hit gives way. */
  buckle?: number;
  /** The character waves its limbs in a high fall. */
  flail?: number;
  /** The character puts its hands out to a wall. */
  catchWall?: number;
  /** The character writhes once it is down. */
  writhe?: number;
  /** The share that the character may use of a small external force that steadies it. */
  help?: number;
  /** Seconds that the character stays down; 2 by default. With `Infinity` it waits for `rise`. */
  riseAfter?: number;
  /**
   * A random seed that varies how the character moves. By default each body has a different one.
   */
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
