// Units are metres, kilograms, seconds and radians. Y is up, and the axes are right-handed.

/** A point or a direction. A three.js `Vector3` satisfies this type. */
export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A unit quaternion. A three.js `Quaternion` satisfies this type. */
export interface Quat extends Vec3 {
  readonly w: number;
}

/** A position and a rotation; by default the origin and the identity. */
export interface Placement {
  position?: Vec3;
  rotation?: Quat;
}

/**
 * Every bone's local transform, as {@link BONE_FLOATS} numbers each: position, quaternion, scale.
 */
export type Pose = Float32Array;

export const BONE_FLOATS = 10;

export interface Capsule {
  kind: "capsule";
  from: Vec3;
  to: Vec3;
  radius: number;
}

export interface Box extends Placement {
  kind: "box";
  /** Full edge lengths, not half extents. */
  size: Vec3;
}

/** Thrown when the library refuses a call, with the reason. The call changed nothing. */
export class RagdollError extends Error {
  override name = "RagdollError";
}

export const ZERO: Vec3 = { x: 0, y: 0, z: 0 };
