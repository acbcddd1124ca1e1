// Where the crowd stands: first where a fall is worth watching, and then outward from the square.

import type { Simulation } from "ragdoll-wasm";
import { randomStream } from "./random.js";
import type { BuiltIn, Species } from "./species.js";
import { FRONTAGE, TREES } from "./street.js";
import { distanceFromRoad, placeAt } from "./truck.js";
import type { Placed } from "./truck.js";

export interface Spot extends Placed {
  kind: BuiltIn;
}

const CHOSEN: [kind: BuiltIn, x: number, z: number, heading: number][] = [
  ["person", -6.6, -2.25, 0.1],
  ["person", 5, -1.75, 0],
  ["person", -4.1, -2.25, -0.2],
  ["horse", -0.6, 3.4, 0.9],
  ["person", 0.5, 10.2, -1.2],
  ["person", 3.2, 9.6, 0.4],
  ["dog", -3, 5, -0.8],
  ["person", 3, 3.5, 3.1],
  ["person", 6.4, 3.5, 3.3],
  ["person", 2.2, -4.4, 0.2],
  ["person", 7.6, -4.4, -0.3],
  ["person", -6.2, -0.56, 0],
  ["person", 0.8, -0.8, 1.5],
  ["person", 5.6, 10.5, 2.6],
];

export class Spots {
  readonly #spots: Spot[] = [];
  readonly #random = randomStream(7);

  constructor(
    private readonly simulation: Simulation,
    private readonly species: Record<BuiltIn, Species>,
  ) {
    for (const [kind, x, z, heading] of CHOSEN) {
      this.#spots.push({ kind, ...placeAt(x, this.#height(x, z), z, heading) });
    }
  }

  at(index: number): Spot {
    while (this.#spots.length <= index) this.#spots.push(this.#find(this.#spots.length));
    return this.#spots[index];
  }

  #find(index: number): Spot {
    const kind = index % 31 === 20 ? "horse" : index % 13 === 4 ? "dog" : "person";
    const { radius } = this.species[kind];
    // Each failure widens the search, so it ends.
    for (let reach = 7 + 0.62 * Math.sqrt(index); ; reach += 0.05) {
      const [angle, far] = [2 * Math.PI * this.#random(), reach * Math.sqrt(this.#random())];
      const [x, z] = [1.4 * far * Math.cos(angle), far * Math.sin(angle)];
      if (this.#hasRoom(x, z, radius)) {
        return { kind, ...placeAt(x, this.#height(x, z), z, 5 * (this.#random() - 0.5)) };
      }
    }
  }

  #hasRoom(x: number, z: number, radius: number): boolean {
    const isClear = (ox: number, oz: number, room: number): boolean =>
      (ox - x) ** 2 + (oz - z) ** 2 > (radius + room) ** 2;
    if (z < FRONTAGE + 2 || distanceFromRoad(x, z) < 2.1 + radius) return false;
    if (!TREES.every(([x, z]) => isClear(x, z, 0.3))) return false;
    if (
      !this.#spots.every((it) =>
        isClear(it.position.x, it.position.z, this.species[it.kind].radius + 0.2),
      )
    ) {
      return false;
    }
    const height = this.#height(x, z);
    const around = [-radius, radius].flatMap((dx) =>
      [-radius, radius].map((dz) => [x + dx, z + dz]),
    );
    return height > -0.01 && around.every(([x, z]) => Math.abs(this.#height(x, z) - height) < 0.03);
  }

  #height(x: number, z: number): number {
    const ray = { origin: { x, y: 20, z }, direction: { x: 0, y: -1, z: 0 } };
    return this.simulation.castScenery(ray)?.point.y ?? 0;
  }
}
