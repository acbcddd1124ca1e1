import { Handle } from "./handle.js";
import { optional, placed, posed, xyz } from "./native.js";
import type { Native } from "./native.js";
import type { Rig } from "./rig.js";
import { optionArguments, reactionArguments } from "./settings.js";
import type { BodyOptions, Reactions } from "./settings.js";
import { RagdollError } from "./values.js";
import type { Placement, Pose, Vec3 } from "./values.js";

const STATES = ["unseeded", "active", "settled", "ended"] as const;
const LINES = ["shapes", "limits", "contacts"] as const;

export type State = (typeof STATES)[number];
export type LineKind = (typeof LINES)[number];

export type Stance = "down" | "standing" | "staggering" | "falling" | "rising";

/** The state of a living character's balance. */
export interface Footing {
  stance: Stance;
  /** The footsteps that the body has taken to catch itself since it was last steady. */
  steps: number;
  /** The external force that helped the body in the last step, in newtons. */
  help: Vec3;
}

/** How a fall starts. The position and rotation are those of the character's entity. */
export interface Seed extends Placement {
  /** The rest pose by default. */
  pose?: Pose;
  /** If true, the position is the ground under a figure that faces +Z, however it was modelled. */
  standing?: boolean;
  /** In m/s. */
  velocity?: Vec3;
  /** Angular velocity about the pelvis, in rad/s. */
  spin?: Vec3;
  /** Multiplies the body's size, for this fall; 1 by default. */
  scale?: number;
  /** The pose and placement `seconds` earlier. Each limb then keeps its own velocity. */
  previous?: Placement & { pose: Pose; seconds: number };
}

/** One ragdoll. Its matrices are 16 floats each, column-major, in world space. */
export class Body extends Handle {
  readonly rig: Rig;

  /** @internal */
  constructor(native: Native, id: number, rig: Rig) {
    super(native, id, native.bodies);
    this.rig = rig;
  }

  get state(): State {
    return STATES[this.native.call("body_state", this.id)];
  }

  /** The position of the pelvis. */
  get position(): Vec3 {
    this.native.call("body_position", this.id);
    return this.native.results().vector();
  }

  /** The velocity of the centre of mass, in m/s. */
  get velocity(): Vec3 {
    this.native.call("body_velocity", this.id);
    return this.native.results().vector();
  }

  get footing(): Footing {
    this.native.call("body_footing", this.id);
    const results = this.native.results();
    return { stance: results.variant() as Stance, steps: results.number(), help: results.vector() };
  }

  /** The id set by {@link Body.configure}. It is saved, so it identifies restored bodies. */
  get userId(): number {
    return this.native.call("body_user_id", this.id);
  }

  /** Starts a new fall, whatever the body's state. */
  seed(seed: Seed = {}): void {
    const { id } = this;
    const { pose, standing = false, velocity, spin, scale = 1, previous } = seed;
    const now = [
      placed(seed),
      xyz(velocity),
      xyz(spin),
      scale,
      standing,
      ...(pose ? posed(pose) : [0]),
    ];
    const before = previous
      ? [1, ...posed(previous.pose), placed(previous), previous.seconds]
      : [0];
    this.native.give([...now, ...before]).call("body_seed", id);
  }

  /** Stops simulating the body. It keeps its pose, and can be seeded again. */
  end(): void {
    this.native.call("body_end", this.id);
  }

  /** Strikes a part with an impulse in N·s, at a point or else at its centre of mass. */
  applyImpulse(part: number, impulse: Vec3, point?: Vec3): void {
    this.native.give([part, xyz(impulse), optional(point)]).call("body_apply_impulse", this.id);
  }

  /**
   * Like {@link Body.applyImpulse}, for a living character, which sways, staggers or falls
   * according to the blow, and gets up again. For a person, 60 N·s is a shove and 300 a knock-down.
   */
  hit(part: number, impulse: Vec3, point?: Vec3): void {
    this.native.give([part, xyz(impulse), optional(point)]).call("body_hit", this.id);
  }

  /** Makes the body react by itself. With `null` it goes limp, as it also does when seeded. */
  setReactions(reactions: Reactions | null): void {
    this.native.give(reactionArguments(reactions)).call("body_set_reactions", this.id);
  }

  /** Makes the body get up. A `stood` event follows, or `lostBalance` if it gives up. */
  rise(): void {
    this.native.call("body_rise", this.id);
  }

  /**
   * Severs the body at a joint, by name or index, and returns the piece. To show the piece, draw
   * the whole model again with the piece's bones.
   */
  sever(joint: string | number): Body {
    const { native, id, rig } = this;
    const index =
      typeof joint === "number" ? joint : rig.joints.findIndex(({ name }) => name === joint);
    if (index < 0) throw new RagdollError(`the rig has no joint \`${joint}\``);
    return new Body(native, native.give([index]).call("body_sever", id), rig);
  }

  /** Drops the weapon or hat that a bone carries, and returns it as a new body. */
  dropGear(bone: number): Body {
    const { native, id, rig } = this;
    return new Body(native, native.give([bone]).call("body_drop_gear", id), rig);
  }

  /** Makes a cosmetic body keep near a target, such as the server's capsule. `null` stops this. */
  follow(target: Vec3 | null): void {
    this.native.give([optional(target ?? undefined)]).call("body_follow", this.id);
  }

  /** Moves the pelvis to `position`, and rotates the body and its velocities by `rotation`. */
  teleport(place: Placement): void {
    this.native.give([placed(place)]).call("body_teleport", this.id);
  }

  /** Makes a settled body active. */
  wake(): void {
    this.native.call("body_wake", this.id);
  }

  /** Changes the options that are given, and leaves the rest. */
  configure(options: BodyOptions): void {
    this.native.give(optionArguments(options)).call("body_configure", this.id);
  }

  /** Two bodies collide if they share one of these bits. A new body has none. */
  setPile(bits: number): void {
    this.native.call("body_set_pile", this.id, bits);
  }

  /** Fades the muscles to a strength from 0, which is limp, to 1. Seeding makes the body limp. */
  setStrength(strength: number, seconds = 0): void {
    this.native.call("body_set_strength", this.id, strength, seconds);
  }

  /**
   * Sets the muscles' target pose. Until this is called, they hold the pose that the body was in.
   */
  animate(pose: Pose): void {
    this.native.give(posed(pose)).call("body_animate", this.id);
  }

  /** Sets whether the body puts its hands out and guards its head as it falls. */
  setBrace(brace: boolean): void {
    this.native.call("body_set_brace", this.id, Number(brace));
  }

  /** Grips a part at a point in world space, replacing any earlier grip. Seeding lets go. */
  grab(part: number, point: Vec3): void {
    this.native.give([part, xyz(point)]).call("body_grab", this.id);
  }

  /** Sets where the gripped point should be after the coming step. */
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

  /** The bones' local pose, for an entity at this placement. */
  readPose(place: Placement, into?: Pose): Pose {
    this.native.give([placed(place)]).call("body_pose", this.id);
    return this.native.copy(into);
  }

  /** Debug lines, as six numbers each: the x, y and z of both ends. */
  readLines(kind: LineKind): Float32Array {
    this.native.call("body_lines", this.id, LINES.indexOf(kind));
    return this.native.copy();
  }

  /** Where to put the character's entity to get up, given the first poses of two get-up clips. */
  planGetUp(faceUp: Pose, faceDown: Pose = faceUp): Required<Placement> & { faceUp: boolean } {
    const { native, id } = this;
    const found = native.give([...posed(faceUp), ...posed(faceDown)]).call("body_get_up", id);
    return { ...native.results().place(), faceUp: found === 1 };
  }

  /**
   * Takes a server's update, at a render time in seconds on the server's clock. Send any receipt
   * that this returns back to the server, for its `Sender` to acknowledge.
   */
  receiveUpdate(update: Uint8Array, time: number): number | undefined {
    const receipt = this.native.giveBytes(update).call("body_receive", this.id, time);
    return receipt === 0 ? undefined : receipt - 1;
  }

  /** @internal */
  protected free(): void {
    this.native.call("body_destroy", this.id);
  }
}
