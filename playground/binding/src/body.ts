import { Handle } from "./handle.js";
import { optional, placed, posed, xyz } from "./native.js";
import type { Native } from "./native.js";
import type { Rig } from "./rig.js";
import type { Placement, Pose, Vec3 } from "./values.js";

const STATES = ["unseeded", "active", "settled", "ended"] as const;
const LINES = ["shapes", "limits", "contacts"] as const;

export type State = (typeof STATES)[number];
export type LineKind = (typeof LINES)[number];

/** How a fall starts. Its place is that of the character's entity. */
export interface Seed extends Placement {
  /** The rest pose by default. */
  pose?: Pose;
  /** If true, the place is the ground under a figure that faces +Z, however it was modelled. */
  standing?: boolean;
  /** In m/s. */
  velocity?: Vec3;
  /** About the pelvis, in rad/s. */
  spin?: Vec3;
  /** How it was posed and placed `seconds` earlier. Each limb then keeps its own velocity. */
  previous?: Placement & { pose: Pose; seconds: number };
}

/** One ragdoll. Its matrices are 16 floats each, column by column, in world space. */
export class Body extends Handle {
  readonly rig: Rig;
  readonly #forget: () => void;

  /** @internal */
  constructor(native: Native, rig: Rig, bodies: Map<number, Body>) {
    super(native, native.call("body_create", rig.idIn(native)));
    this.rig = rig;
    bodies.set(this.id, this);
    this.#forget = () => bodies.delete(this.id);
  }

  get state(): State {
    return STATES[this.native.call("body_state", this.id)];
  }

  /** Of its pelvis. */
  get position(): Vec3 {
    this.native.call("body_position", this.id);
    return this.native.results().vector();
  }

  /** Starts a fall, whatever it was doing. */
  seed(seed: Seed = {}): void {
    const { id } = this;
    const { pose, standing = false, velocity, spin, previous } = seed;
    const now = [placed(seed), xyz(velocity), xyz(spin), standing, ...(pose ? posed(pose) : [0])];
    const before = previous
      ? [1, ...posed(previous.pose), placed(previous), previous.seconds]
      : [0];
    this.native.give([...now, ...before]).call("body_seed", id);
  }

  /** Stops simulating it. It keeps its pose, and can be seeded again. */
  end(): void {
    this.native.call("body_end", this.id);
  }

  /** Strikes a part with an impulse in N·s, at a point or else at its centre of mass. */
  applyImpulse(part: number, impulse: Vec3, point?: Vec3): void {
    this.native.give([part, xyz(impulse), optional(point)]).call("body_hit", this.id);
  }

  /** Two bodies collide if they share one of these bits. At first it has none. */
  setPile(bits: number): void {
    this.native.call("body_set_pile", this.id, bits);
  }

  /** Fades its muscles to a strength from 0, which is limp, to 1. Seeding makes it limp. */
  setStrength(strength: number, seconds = 0): void {
    this.native.call("body_set_strength", this.id, strength, seconds);
  }

  /** The pose that its muscles work toward. Until this is called, they keep the one that it was in. */
  animate(pose: Pose): void {
    this.native.give(posed(pose)).call("body_animate", this.id);
  }

  /** Whether it puts its hands out and guards its head as it falls. */
  setBrace(brace: boolean): void {
    this.native.call("body_set_brace", this.id, Number(brace));
  }

  /** Holds a part by a point in the world, in place of any that was held. Seeding lets go. */
  grab(part: number, point: Vec3): void {
    this.native.give([part, xyz(point)]).call("body_grab", this.id);
  }

  /** Says where the point that is held should be after the coming step. */
  drag(to: Vec3): void {
    this.native.give([xyz(to)]).call("body_drag", this.id);
  }

  letGo(): void {
    this.native.call("body_let_go", this.id);
  }

  /** The matrix of each of the rig's parts. */
  readMatrices(into?: Float32Array): Float32Array {
    this.native.call("body_matrices", this.id);
    return this.native.copy(into);
  }

  /** The matrix of each of the rig's bones. */
  readBones(into?: Float32Array): Float32Array {
    this.native.call("body_bones", this.id);
    return this.native.copy(into);
  }

  /** Its local pose, for an entity at this place. */
  readPose(place: Placement, into?: Pose): Pose {
    this.native.give([placed(place)]).call("body_pose", this.id);
    return this.native.copy(into);
  }

  /** Lines to draw, as the x, y and z of both ends of each. */
  readLines(kind: LineKind): Float32Array {
    this.native.call("body_lines", this.id, LINES.indexOf(kind));
    return this.native.copy();
  }

  /** Where its entity should stand to get up, given the first poses of its two get-up clips. */
  planGetUp(faceUp: Pose, faceDown: Pose = faceUp): Required<Placement> & { faceUp: boolean } {
    const { native, id } = this;
    const found = native.give([...posed(faceUp), ...posed(faceDown)]).call("body_get_up", id);
    return { ...native.results().place(), faceUp: found === 1 };
  }

  /**
   * Takes a server's update, at a render time in the server's seconds. Any receipt that it returns is
   * for the sender to acknowledge.
   */
  receiveUpdate(update: Uint8Array, time: number): number | undefined {
    const receipt = this.native.giveBytes(update).call("body_receive", this.id, time);
    return receipt === 0 ? undefined : receipt - 1;
  }

  /** @internal */
  protected free(): void {
    this.native.call("body_destroy", this.id);
    this.#forget();
  }
}
