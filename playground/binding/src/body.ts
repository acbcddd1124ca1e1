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

/** How a living character fares. */
export interface Footing {
  stance: Stance;
  /** Taken to catch itself since it was last steady. */
  steps: number;
  /** The outside force that helped it in the last step, in newtons. */
  help: Vec3;
}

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
  /** Multiplies its size, for this fall; 1 by default. */
  scale?: number;
  /** How it was posed and placed `seconds` earlier. Each limb then keeps its own velocity. */
  previous?: Placement & { pose: Pose; seconds: number };
}

/** One ragdoll. Its matrices are 16 floats each, column by column, in world space. */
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

  /** Of its pelvis. */
  get position(): Vec3 {
    this.native.call("body_position", this.id);
    return this.native.results().vector();
  }

  /** Of its centre of mass, in m/s. */
  get velocity(): Vec3 {
    this.native.call("body_velocity", this.id);
    return this.native.results().vector();
  }

  get footing(): Footing {
    this.native.call("body_footing", this.id);
    const results = this.native.results();
    return { stance: results.variant() as Stance, steps: results.number(), help: results.vector() };
  }

  /** As {@link Body.configure} set it. It is saved, so it tells restored bodies apart. */
  get userId(): number {
    return this.native.call("body_user_id", this.id);
  }

  /** Starts a fall, whatever it was doing. */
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

  /** Stops simulating it. It keeps its pose, and can be seeded again. */
  end(): void {
    this.native.call("body_end", this.id);
  }

  /** Strikes a part with an impulse in N·s, at a point or else at its centre of mass. */
  applyImpulse(part: number, impulse: Vec3, point?: Vec3): void {
    this.native.give([part, xyz(impulse), optional(point)]).call("body_apply_impulse", this.id);
  }

  /**
   * The same for a living character. It sways, staggers or falls as the blow deserves, and gets up again.
   * For a person, 60 N·s is a shove and 300 a knock-down.
   */
  hit(part: number, impulse: Vec3, point?: Vec3): void {
    this.native.give([part, xyz(impulse), optional(point)]).call("body_hit", this.id);
  }

  /** Has it act by itself. With `null` it goes limp, as it also does when it is seeded. */
  setReactions(reactions: Reactions | null): void {
    this.native.give(reactionArguments(reactions)).call("body_set_reactions", this.id);
  }

  /** Has it get up by itself. A `stood` event follows, or `lostBalance` if it gives up. */
  rise(): void {
    this.native.call("body_rise", this.id);
  }

  /** Parts it at a joint, by name or index. Draw the whole model again with the piece's bones. */
  sever(joint: string | number): Body {
    const { native, id, rig } = this;
    const index =
      typeof joint === "number" ? joint : rig.joints.findIndex(({ name }) => name === joint);
    if (index < 0) throw new RagdollError(`the rig has no joint \`${joint}\``);
    return new Body(native, native.give([index]).call("body_sever", id), rig);
  }

  /** Lets go of the weapon or hat that a bone carries, as a piece of its own. */
  dropGear(bone: number): Body {
    const { native, id, rig } = this;
    return new Body(native, native.give([bone]).call("body_drop_gear", id), rig);
  }

  /** Has a cosmetic body keep near a target, such as the server's capsule. With `null` it stops. */
  follow(target: Vec3 | null): void {
    this.native.give([optional(target ?? undefined)]).call("body_follow", this.id);
  }

  /** Puts its pelvis at a position, turns it by a rotation, and keeps its pose and speed. */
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
  }
}
