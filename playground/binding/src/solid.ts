import { Handle } from "./handle.js";
import { optional, placed, xyz } from "./native.js";
import type { Argument, Native } from "./native.js";
import type { Box, Capsule, Placement, Vec3 } from "./values.js";

/** Everything below y = 0. It must be its solid's only shape. */
export interface Plane {
  kind: "plane";
}

/** A two-sided surface. */
export interface Mesh {
  kind: "mesh";
  /** Three numbers for each vertex. */
  positions: ArrayLike<number>;
  /** Three vertex indices for each triangle. */
  indices: ArrayLike<number>;
}

/** The convex hull of some points. */
export interface Hull {
  kind: "hull";
  /** Three numbers for each point. */
  positions: ArrayLike<number>;
}

export type Shape = Box | Capsule | Plane | Hull | Mesh;

/**
 * How a prop may move, in its own frame. A walker is a living character, which nudges bodies aside.
 */
export type Mount =
  { kind: "hinge"; point: Vec3; axis: Vec3 } | { kind: "slider"; axis: Vec3 } | { kind: "walker" };

export interface Mass {
  /** In kilograms. */
  mass: number;
  /** The moments of inertia about the centre of mass, along the solid's local axes, in kg·m². */
  inertia: Vec3;
  /** The centre of mass, in the solid's frame; the origin by default. */
  centre?: Vec3;
  /** By default the prop moves freely. */
  mount?: Mount;
}

export interface SolidOptions extends Placement {
  /** 0.6 by default. */
  friction?: number;
  /**
   * For a vehicle on a network: a whole number above zero, the same on the server and its clients.
   */
  networkId?: number;
  /**
   * Collision groups, as bits; 1 by default. The solid stops bodies whose `stoppedBy` shares a bit.
   */
  groups?: number;
}

/** A piece of scenery, or a vehicle. */
export class Solid extends Handle {
  /**
   * Moves the solid to `place` over the `seconds` that are about to be stepped, hitting and
   * carrying bodies. It keeps that velocity until the next call. Without `seconds` it is
   * teleported, and has no velocity.
   */
  move(place: Placement, seconds?: number): void {
    this.native.give([placed(place), optional(seconds)]).call("solid_move", this.id);
  }

  /**
   * Makes the solid a prop, which yields to bodies and gets their pushes. `null` makes it
   * immovable.
   */
  setMass(mass: Mass | null): void {
    const numbers = mass
      ? [1, mass.mass, xyz(mass.inertia), xyz(mass.centre), ...mountArguments(mass.mount)]
      : [0];
    this.native.give(numbers).call("solid_set_mass", this.id);
  }

  /** @internal */
  protected free(): void {
    this.native.call("solid_destroy", this.id);
  }
}

/** @internal */
export function addSolid(native: Native, shapes: readonly Shape[], options: SolidOptions): Solid {
  const { friction = 0.6, networkId = 0, groups } = options;
  const numbers = [placed(options), friction, networkId, optional(groups), shapes.length];
  const id = native.give([...numbers, ...shapes.flatMap(shapeArguments)]).call("solid_add");
  return new Solid(native, id, native.solids);
}

function mountArguments(mount: Mount | undefined): Argument[] {
  switch (mount?.kind) {
    case undefined:
      return [0];
    case "hinge":
      return [1, xyz(mount.point), xyz(mount.axis)];
    case "slider":
      return [2, xyz(mount.axis)];
    case "walker":
      return [3];
  }
}

function shapeArguments(shape: Shape): Argument[] {
  switch (shape.kind) {
    case "capsule":
      return [0, xyz(shape.from), xyz(shape.to), shape.radius];
    case "box":
      return [1, xyz(shape.size), placed(shape)];
    case "plane":
      return [2];
    case "hull":
      return [3, shape.positions.length / 3, shape.positions];
    case "mesh":
      return [
        4,
        shape.positions.length / 3,
        shape.positions,
        shape.indices.length / 3,
        shape.indices,
      ];
  }
}
