import { Handle } from "./handle.js";
import { optional, placed, xyz } from "./native.js";
import type { Argument, Native } from "./native.js";
import type { Box, Capsule, Placement } from "./values.js";

/** Everything below y = 0. It must be its solid's only shape. */
export interface Plane {
  kind: "plane";
}

/** A two-sided surface. */
export interface Mesh {
  kind: "mesh";
  /** Three numbers for each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle. */
  indices: ArrayLike<number>;
}

export type Shape = Box | Capsule | Plane | Mesh;

export interface SolidOptions extends Placement {
  /** 0.6 by default. */
  friction?: number;
  /** For a vehicle on a network: a whole number above zero, the same on the server and its clients. */
  networkId?: number;
}

/** A piece of scenery, or a vehicle. */
export class Solid extends Handle {
  readonly #forget: () => void;

  /** @internal */
  constructor(
    native: Native,
    shapes: readonly Shape[],
    options: SolidOptions,
    solids: Map<number, Solid>,
  ) {
    const { friction = 0.6, networkId = 0 } = options;
    const numbers = [placed(options), friction, networkId, shapes.length];
    super(native, native.give([...numbers, ...shapes.flatMap(shapeArguments)]).call("solid_add"));
    solids.set(this.id, this);
    this.#forget = () => solids.delete(this.id);
  }

  /**
   * Says that it went there in the `seconds` that are about to be stepped, hitting and carrying bodies.
   * It keeps that speed until the next call. Without `seconds` it is there at once, and still.
   */
  move(place: Placement, seconds?: number): void {
    this.native.give([placed(place), optional(seconds)]).call("solid_move", this.id);
  }

  /** @internal */
  protected free(): void {
    this.native.call("solid_destroy", this.id);
    this.#forget();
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
    case "mesh":
      return [
        3,
        shape.positions.length / 3,
        shape.positions,
        shape.indices.length / 3,
        shape.indices,
      ];
  }
}
