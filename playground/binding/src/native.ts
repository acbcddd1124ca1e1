// The module's exports, and the buffers that carry values to and from them. wasm/src has the other
// half.

import type { Body } from "./body.js";
import type { Rig } from "./rig.js";
import type { Solid } from "./solid.js";
import { BONE_FLOATS, RagdollError, ZERO } from "./values.js";
import type { Placement, Pose, Quat, Vec3 } from "./values.js";

export interface Exports {
  memory: WebAssembly.Memory;
  numbers(count: number): number;
  bytes(count: number): number;
  floats(): number;
  float_count(): number;
  written(): number;
  written_count(): number;
  step(seconds: number): number;
  stats(): number;
  events(): number;
  pushes(): number;
  settings(): number;
  configure(): number;
  set_viewers(): number;
  save(isSnapshot: number): number;
  restore(): number;
  blast(): number;
  set_water(): number;
  blend(share: number): number;
  cast_bodies(): number;
  cast_scenery(): number;
  pose_replicas(time: number): number;
  rig_built_in(fourLegs: number): number;
  rig_from_text(): number;
  rig_fit(): number;
  rig_tune(rig: number): number;
  rig_describe(rig: number): number;
  rig_text(rig: number): number;
  rig_destroy(rig: number): number;
  body_create(rig: number): number;
  body_seed(body: number): number;
  body_end(body: number): number;
  body_apply_impulse(body: number): number;
  body_hit(body: number): number;
  body_set_reactions(body: number): number;
  body_rise(body: number): number;
  body_footing(body: number): number;
  body_configure(body: number): number;
  body_user_id(body: number): number;
  body_velocity(body: number): number;
  body_follow(body: number): number;
  body_wake(body: number): number;
  body_teleport(body: number): number;
  body_sever(body: number): number;
  body_drop_gear(body: number): number;
  body_set_pile(body: number, pile: number): number;
  body_animate(body: number): number;
  body_set_strength(body: number, strength: number, seconds: number): number;
  body_set_brace(body: number, brace: number): number;
  body_grab(body: number): number;
  body_drag(body: number): number;
  body_let_go(body: number): number;
  body_state(body: number): number;
  body_position(body: number): number;
  body_matrices(body: number): number;
  body_bones(body: number): number;
  body_pose(body: number): number;
  body_get_up(body: number): number;
  body_lines(body: number, kind: number): number;
  body_receive(body: number, time: number): number;
  body_destroy(body: number): number;
  solid_add(): number;
  solid_move(solid: number): number;
  solid_set_mass(solid: number): number;
  solid_destroy(solid: number): number;
  sender_create(): number;
  sender_write(sender: number, body: number, limbBytes: number, time: number): number;
  sender_acknowledge(sender: number, receipt: number): number;
  sender_destroy(sender: number): number;
}

type Calls = Omit<Exports, "memory">;

/** One argument, as the numbers that the module reads. */
export type Argument = number | boolean | ArrayLike<number>;

const UNTURNED: Quat = { x: 0, y: 0, z: 0, w: 1 };
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const xyz = ({ x, y, z }: Vec3 = ZERO): number[] => [x, y, z];

export function placed({ position, rotation = UNTURNED }: Placement): number[] {
  return [...xyz(position), ...xyz(rotation), rotation.w];
}

export function optional(value: number | boolean | Vec3 | undefined): number[] {
  if (value === undefined) return [0];
  return typeof value === "object" ? [1, ...xyz(value)] : [1, Number(value)];
}

export const posed = (pose: Pose): Argument[] => [pose.length / BONE_FLOATS, pose];

export class Native {
  /** The objects that have not been destroyed, by their ids in the module. */
  readonly bodies = new Map<number, Body>();
  readonly rigs = new Map<number, Rig>();
  readonly solids = new Map<number, Solid>();

  constructor(private readonly exports: Exports) {}

  /** Sets the next call's numbers. */
  give(list: readonly Argument[]): this {
    const arrays = list.map((value) => (typeof value === "object" ? value : [Number(value)]));
    const count = arrays.reduce((sum, array) => sum + array.length, 0);
    // Allocating can grow the memory and detach its buffer, so the buffer is read afterwards.
    const address = this.exports.numbers(count) >>> 0;
    const room = new Float64Array(this.exports.memory.buffer, address, count);
    let at = 0;
    for (const array of arrays) {
      room.set(array, at);
      at += array.length;
    }
    return this;
  }

  /** Sets the next call's bytes. */
  giveBytes(value: Uint8Array | string): this {
    const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
    const address = this.exports.bytes(bytes.length) >>> 0;
    new Uint8Array(this.exports.memory.buffer, address, bytes.length).set(bytes);
    return this;
  }

  call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>): number {
    const result = (this.exports[name] as (...args: number[]) => number)(...args);
    if (result < 0) throw new RagdollError(this.text());
    return result;
  }

  /** The last call's results, valid until the next call. */
  floats(): Float32Array {
    const { exports } = this;
    return new Float32Array(exports.memory.buffer, exports.floats() >>> 0, exports.float_count());
  }

  /** The last call's bytes, valid until the next call. */
  bytes(): Uint8Array {
    const { exports } = this;
    return new Uint8Array(exports.memory.buffer, exports.written() >>> 0, exports.written_count());
  }

  text(): string {
    return decoder.decode(this.bytes());
  }

  /** Copies the results into the caller's array, or a new one. */
  copy(into?: Float32Array): Float32Array {
    const floats = this.floats();
    if (!into) return floats.slice();
    if (into.length < floats.length) {
      throw new RagdollError(`the array holds ${into.length} numbers, but needs ${floats.length}`);
    }
    into.set(floats);
    return into;
  }

  results(): Results {
    return new Results(this.floats(), this.bytes());
  }
}

/** Reads a call's results in order. */
export class Results {
  private float = 0;
  private byte = 0;

  constructor(
    private readonly floats: Float32Array,
    private readonly bytes: Uint8Array,
  ) {}

  number(): number {
    return this.floats[this.float++];
  }

  vector(): Vec3 {
    return { x: this.number(), y: this.number(), z: this.number() };
  }

  place(): Required<Placement> {
    return { position: this.vector(), rotation: { ...this.vector(), w: this.number() } };
  }

  numbers(count: number): number[] {
    return Array.from({ length: count }, () => this.number());
  }

  text(): string {
    return decoder.decode(this.bytes.subarray(this.byte, (this.byte += this.number())));
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  /** Reads the name of a Rust enum variant, in camel case. */
  variant(): string {
    return this.text().replace(/^./, (first) => first.toLowerCase());
  }

  list<Item>(item: () => Item): Item[] {
    return Array.from({ length: this.number() }, item);
  }
}
