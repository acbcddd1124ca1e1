// One character: it stands, is down, or is rising. It is a ragdoll only while it is down. Otherwise its body is
// seeded and ended at once, which poses it for drawing and costs the step nothing.

import type { Body, Placement, Pose, Seed, Simulation, Vec3 } from "ragdoll-wasm";
import { MathUtils } from "three";
import type { Species } from "./species.js";

const RISE_SECONDS = 1.2;

/** What applies to every figure. */
export interface Manner {
  /** Of its muscles, from 0 to 1. They work toward its stance. */
  strength: number;
  braces: boolean;
  /** Whether it collides with the others. */
  piles: boolean;
}

interface Rise {
  from: Pose;
  /** In seconds. It is negative while the figure waits for its turn. */
  age: number;
}

export class Figure {
  body: Body;
  isDown = false;
  readonly stance: Pose;
  #held!: Seed & Required<Placement>;
  #rise: Rise | undefined;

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

  get isStanding(): boolean {
    return !this.isDown && !this.#rise;
  }

  /** Where it stands, unless it is down. */
  get footing(): Vec3 {
    return this.#held.position;
  }

  goHome(): void {
    this.#rise = undefined;
    this.#hold({ ...this.home, standing: true, pose: this.stance });
  }

  /** Goes limp, unless it already has. */
  fall(velocity?: Vec3): void {
    if (this.isDown) return;
    this.body.seed({ ...this.#held, velocity });
    [this.isDown, this.#rise] = [true, undefined];
    this.applyManner();
  }

  applyManner(): void {
    if (!this.isDown) return;
    const { strength, braces, piles } = this.manner;
    this.body.setPile(Number(piles));
    this.body.setBrace(braces);
    this.body.setStrength(strength);
    if (strength > 0) this.body.animate(this.stance);
  }

  /** Lets a ray meet it, since rays pass through a body that has ended. Returns what undoes that. */
  expose(): () => void {
    this.body.seed(this.#held);
    return () => this.body.end();
  }

  /** Starts to rise where it lies, after a wait in seconds. */
  standUp(wait: number): void {
    const { position, rotation } = this.body.planGetUp(this.species.crouch ?? this.stance);
    const from = this.body.readPose({ position, rotation });
    this.#rise = { from, age: -wait };
    this.#hold({ position, rotation, pose: from });
  }

  advance(seconds: number): void {
    if (!this.#rise) return;
    const share = (this.#rise.age += seconds) / RISE_SECONDS;
    if (share <= 0) return;
    const poses = [this.#rise.from, this.species.crouch, this.stance].filter(
      (pose) => pose !== undefined,
    );
    const along = Math.min(share, 1) * (poses.length - 1);
    const leg = Math.min(Math.floor(along), poses.length - 2);
    const pose = this.simulation.blend(
      poses[leg],
      poses[leg + 1],
      MathUtils.smoothstep(along - leg, 0, 1),
    );
    this.#hold({ ...this.#held, pose });
    if (share >= 1) this.#rise = undefined;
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
    this.applyManner();
  }

  #hold(seed: Seed & Required<Placement>): void {
    [this.#held, this.isDown] = [seed, false];
    this.body.seed(seed);
    this.body.end();
  }
}
