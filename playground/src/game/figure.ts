// One character. It is a ragdoll from a blow until it is steady on its feet again. Otherwise its body is seeded and
// ended at once, which poses it for drawing and costs the step nothing.

import { RagdollError } from "ragdoll-wasm";
import type { Body, Placement, Pose, Seed, Simulation, Vec3 } from "ragdoll-wasm";
import { MathUtils } from "three";
import type { Species } from "./species.js";

/** How long it takes to blend into its stance, in seconds: from its feet, and from the ground. */
const [STEADYING, LIFTING] = [0.5, 1.2];
/** One that has not got up by itself in this many seconds is blended up. */
const PATIENCE = 8;

/** What applies to every figure. */
export interface Manner {
  /** Of its muscles, from 0 to 1. They work toward its stance. */
  strength: number;
  braces: boolean;
  /** Whether it fights to keep its feet when it is shot, and gets up again. */
  fights: boolean;
  /** Whether it collides with the others. */
  piles: boolean;
}

interface Blend {
  /** The last is its stance. */
  poses: Pose[];
  /** In seconds. */
  age: number;
  duration: number;
}

export type Doing = "standing" | "rising" | "active" | "settled";

export class Figure {
  body: Body;
  /** Whether it is a ragdoll. */
  isDown = false;
  readonly stance: Pose;
  #held!: Seed & Required<Placement>;
  /** Where its pelvis is held. Its entity may be far from that. */
  #pelvis!: Vec3;
  #blend: Blend | undefined;
  #isAlive = false;
  /** The seconds that it has been getting up for, if it is. */
  #rising: number | undefined;

  constructor(
    private readonly simulation: Simulation,
    private readonly manner: Readonly<Manner>,
    readonly species: Species,
    private readonly home: Required<Placement>,
    /** Chooses its stance and its clothes. */
    readonly number: number,
  ) {
    this.body = simulation.addBody(species.rig);
    this.stance = species.stances[number % species.stances.length];
    this.goHome();
  }

  get doing(): Doing {
    if (this.#blend || this.#rising !== undefined) return "rising";
    return !this.isDown ? "standing" : this.body.state === "active" ? "active" : "settled";
  }

  /** Of its pelvis. */
  get position(): Vec3 {
    return this.isDown ? this.body.position : this.#pelvis;
  }

  goHome(): void {
    this.#blend = undefined;
    this.#hold({ ...this.home, standing: true, pose: this.stance });
  }

  /** Goes limp. */
  fall(velocity?: Vec3): void {
    if (!this.isDown) this.body.seed({ ...this.#held, velocity });
    else if (this.#isAlive) this.body.setReactions(null);
    else return;
    [this.isDown, this.#isAlive, this.#blend, this.#rising] = [true, false, undefined, undefined];
    this.applyManner();
  }

  /** Whether a shot finds it able to fight back. */
  get fightsBack(): boolean {
    return this.manner.fights && (!this.isDown || this.#isAlive);
  }

  strike(part: number, impulse: Vec3, point: Vec3): void {
    const { fightsBack, isDown } = this;
    if (!fightsBack || !isDown) this.fall();
    this.#isAlive = fightsBack;
    this.applyManner();
    if (fightsBack) this.body.hit(part, impulse, point);
    else this.body.applyImpulse(part, impulse, point);
  }

  applyManner(): void {
    if (!this.isDown) return;
    const { strength, braces, piles } = this.manner;
    this.body.setPile(Number(piles));
    if (this.#isAlive) return this.body.setStrength(0);
    this.body.setBrace(braces);
    this.body.setStrength(strength);
    if (strength > 0) this.body.animate(this.stance);
  }

  /** Lets a ray meet it, since rays pass through a body that has ended. Returns what undoes that. */
  expose(): () => void {
    this.body.seed(this.#held);
    return () => this.body.end();
  }

  /** Has it get up where it lies. */
  standUp(): void {
    this.#isAlive = true;
    this.#rising ??= 0;
    this.applyManner();
    try {
      this.body.setReactions({});
      this.body.rise();
    } catch (error) {
      // It has no legs.
      if (!(error instanceof RagdollError)) throw error;
      this.#rising = PATIENCE;
    }
  }

  /** `canStand` says whether there is room to stand at a place. */
  advance(seconds: number, canStand: (pelvis: Vec3) => boolean): void {
    if (this.#isAlive) this.#watch(seconds, canStand);
    if (!this.#blend) return;
    const { poses, duration } = this.#blend;
    const share = (this.#blend.age += seconds) / duration;
    const along = Math.min(share, 1) * (poses.length - 1);
    const leg = Math.min(Math.floor(along), poses.length - 2);
    const pose = this.simulation.blend(
      poses[leg],
      poses[leg + 1],
      MathUtils.smoothstep(along - leg, 0, 1),
    );
    this.#hold({ ...this.#held, pose });
    if (share >= 1) this.#blend = undefined;
  }

  /** It is steady on its feet, and goes back to its stance. */
  steady(): void {
    if (this.#isAlive) this.#blendThrough([this.stance], STEADYING);
  }

  #watch(seconds: number, canStand: (pelvis: Vec3) => boolean): void {
    const { stance } = this.body.footing;
    if (stance === "rising" || this.#rising !== undefined)
      this.#rising = (this.#rising ?? 0) + seconds;
    const isLate = (this.#rising ?? 0) >= PATIENCE;
    if ((stance === "down" || stance === "rising" || isLate) && !canStand(this.position)) {
      return this.#rising === undefined ? this.fall() : this.goHome();
    }
    if (!isLate) return;
    const { crouch } = this.species;
    this.#blendThrough(crouch ? [crouch, this.stance] : [this.stance], LIFTING);
  }

  #blendThrough(poses: Pose[], duration: number): void {
    const { position, rotation } = this.body.planGetUp(poses[0]);
    const from = this.body.readPose({ position, rotation });
    this.#blend = { poses: [from, ...poses], age: 0, duration };
    this.#hold({ position, rotation, pose: from });
  }

  /** Its pose now, to give {@link Figure.refit} later. */
  snapshot(): Placement & { pose: Pose } {
    const { position } = this.body;
    return { position, pose: this.body.readPose({ position }) };
  }

  /** Moves to a body of its species' present rig, in the same pose. */
  refit(previous: Seed["previous"]): void {
    const now = this.isDown ? this.snapshot() : undefined;
    this.body.destroy();
    this.body = this.simulation.addBody(this.species.rig);
    if (now) this.body.seed({ ...now, previous });
    else this.#hold(this.#held);
    if (this.#rising !== undefined) this.standUp();
    else if (this.#isAlive) this.body.setReactions({});
    this.applyManner();
  }

  #hold(seed: Seed & Required<Placement>): void {
    [this.#held, this.isDown, this.#isAlive, this.#rising] = [seed, false, false, undefined];
    this.body.seed(seed);
    this.body.end();
    this.#pelvis = this.body.position;
  }
}
