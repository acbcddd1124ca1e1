// A truck that drives round the square.

import type { Simulation, Solid, Vec3 } from "ragdoll-wasm";
import { MathUtils, Quaternion, Vector3 } from "three";
import { bar, block } from "./street.js";
import type { Piece } from "./street.js";

/** The middle of the road is `radius` from a line that reaches `reach` each way along X. */
export const ROAD = { reach: 7, radius: 10, width: 4.6 };
export const LAP = 4 * ROAD.reach + 2 * Math.PI * ROAD.radius;
export const WHEELS = { radius: 0.46, x: 0.92, z: 1.6 };

/** In m/s, and m/s². */
const [TOP_SPEED, ACCELERATION] = [8, 4];
const START = 1;
const [PAINT, DARK] = [0xe8502f, 0x2a3038];

/** It faces +Z. */
export const TRUCK: Piece[] = [
  block([-0.98, 0.38, -2.6], [0.98, 0.85, 2.68], DARK),
  block([-1.02, 0.85, 0.6], [1.02, 1.45, 2.6], PAINT),
  block([-0.96, 1.45, 0.6], [0.96, 2.2, 1.85], PAINT),
  block([-1.02, 0.85, -2.64], [1.02, 0.95, 0.6], 0xb98a56),
  block([-1.05, 0.85, -2.66], [-0.93, 1.4, 0.6], 0xf1e9d8),
  block([0.93, 0.85, -2.66], [1.05, 1.4, 0.6], 0xf1e9d8),
  block([-0.93, 0.85, -2.66], [0.93, 1.4, -2.54], 0xf1e9d8),
];

export interface Placed {
  position: Vector3;
  rotation: Quaternion;
}

export function placeAt(x: number, y: number, z: number, heading: number): Placed {
  const rotation = new Quaternion().setFromAxisAngle({ x: 0, y: 1, z: 0 }, heading);
  return { position: new Vector3(x, y, z), rotation };
}

/** The place that is this many metres along the road. */
export function alongRoad(distance: number): Placed {
  const { reach, radius } = ROAD;
  const along = MathUtils.euclideanModulo(distance, LAP / 2);
  const side = MathUtils.euclideanModulo(distance, LAP) < LAP / 2 ? 1 : -1;
  const bend = Math.max(0, along - 2 * reach) / radius;
  const x = Math.min(along - reach, reach) + radius * Math.sin(bend);
  return placeAt(side * x, 0, side * radius * Math.cos(bend), (side * Math.PI) / 2 + bend);
}

export function distanceFromRoad(x: number, z: number): number {
  return Math.abs(Math.hypot(Math.max(0, Math.abs(x) - ROAD.reach), z) - ROAD.radius);
}

export function addTruck(simulation: Simulation): Solid {
  const { radius, x, z } = WHEELS;
  const wheels = [-z, z].flatMap((z) =>
    [radius - x - 0.14, x + 0.14 - radius].map((x) =>
      bar([x, radius, z], [x, radius, z], radius, DARK),
    ),
  );
  const shapes = [...TRUCK, ...wheels].map((piece) => piece.shape);
  return simulation.addSolid(shapes, { ...alongRoad(START), friction: 0.9, networkId: 1 });
}

export class Truck {
  readonly solid: Solid;
  isDriving = true;
  /** Along the road, in metres. */
  distance = START;
  place = alongRoad(START);
  #speed = 0;
  readonly #back = new Quaternion();
  readonly #local = new Vector3();

  constructor(simulation: Simulation) {
    this.solid = addTruck(simulation);
    this.reset();
  }

  reset(): void {
    [this.distance, this.#speed] = [START - 16, 0];
    this.place = alongRoad(this.distance);
    this.solid.move(this.place);
  }

  advance(seconds: number): void {
    const change = (this.isDriving ? ACCELERATION : -ACCELERATION) * seconds;
    this.#speed = MathUtils.clamp(this.#speed + change, 0, TOP_SPEED);
    this.distance += this.#speed * seconds;
    this.place = alongRoad(this.distance);
    this.#back.copy(this.place.rotation).invert();
    this.solid.move(this.place, seconds);
  }

  /** Whether it is about to hit someone of this radius whose pelvis is there. */
  threatens(position: Vec3, radius: number): boolean {
    if (this.#speed === 0) return false;
    const { x, y, z } = this.#local
      .copy(position)
      .sub(this.place.position)
      .applyQuaternion(this.#back);
    return Math.abs(x) < 1.05 + radius && Math.abs(z) < 3 + radius && y < 2.4;
  }
}
