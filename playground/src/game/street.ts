// The street's solids. The same list is drawn and collided with.

import type { Box, Capsule, Simulation, Vec3 } from "ragdoll-wasm";
import { Vector3 } from "three";

export type Triple = [x: number, y: number, z: number];

export interface Piece {
  shape: Box | Capsule;
  colour: number;
}

export function block(low: Triple, high: Triple, colour: number): Piece {
  const [from, to] = [new Vector3(...low), new Vector3(...high)];
  const position = from.clone().lerp(to, 0.5);
  return { shape: { kind: "box", size: to.sub(from), position }, colour };
}

export function bar(from: Triple, to: Triple, radius: number, colour: number): Piece {
  const ends = { from: new Vector3(...from), to: new Vector3(...to) };
  return { shape: { kind: "capsule", ...ends, radius }, colour };
}

/** Half the side of the ground. */
export const EXTENT = 300;
export const POOL = { left: 1.5, right: 8.5, back: -2.6, front: 2.6, floor: -1.5, level: -0.2 };
export const TERRACE = { left: -9, right: -1.5, back: -6, front: -2, top: 2.34 };
export const STAIRS = { left: -7.6, right: -3.2, count: 12, rise: 0.18, run: 0.32 };
/** The line of the house fronts. */
export const FRONTAGE = -17;

const [STONE, BRICK, IRON, WOOD] = [0xe6dcc8, 0xc57d62, 0x2f4452, 0xb98a56];

export interface House {
  left: number;
  right: number;
  floors: number;
  colour: number;
}

export const STOREY = 3;
export const HOUSES: House[] = [];
const PAINTS = [0xe9b982, 0xf1e4cd, 0x8fb3ae, 0xd9866c, 0xeed9a0, 0xa5b5cf, 0xe2c4b4];
for (let left = -76, index = 0; left < 76; index++) {
  const right = left + [7.5, 10, 7.5, 12.5, 10][index % 5];
  HOUSES.push({ left, right, floors: [3, 2, 4, 3][index % 4], colour: PAINTS[index % 7] });
  left = right;
}

export const TREES: [x: number, z: number][] = [
  [-11.6, -1.5],
  [11.8, -2.2],
  [-17, -14],
  [-6, -15],
  [5, -15],
  [16, -14],
  [-23, -5],
  [23, -6],
  [-28, -14],
  [29, -14],
];

/** A handrail over a slope or a level, on posts. */
function rail(from: Triple, to: Triple, posts: number): Piece[] {
  const at = (share: number, height: number): Triple =>
    new Vector3(...from)
      .lerp(new Vector3(...to), share)
      .add({ x: 0, y: height, z: 0 })
      .toArray();
  const shares = Array.from({ length: posts }, (_, post) => post / (posts - 1));
  return [
    bar(at(0, 0.95), at(1, 0.95), 0.04, IRON),
    ...shares.map((share) => bar(at(share, -0.1), at(share, 0.95), 0.028, IRON)),
  ];
}

function stairs(): Piece[] {
  const { left, right, count, rise, run } = STAIRS;
  const { front, top } = TERRACE;
  const steps = Array.from({ length: count }, (_, step) => {
    const back = front + step * run;
    return block([left, 0, back], [right, top - (step + 1) * rise, back + run], STONE);
  });
  const foot = front + (count - 0.5) * run;
  const rails = [left + 0.1, right - 0.1].map((x) =>
    rail([x, top, front - 0.16], [x, rise, foot], 4),
  );
  return [...steps, ...rails.flat()];
}

function terrace(): Piece[] {
  const { left, right, back, front, top } = TERRACE;
  return [
    block([left + 0.06, 0, back + 0.06], [right - 0.06, top - 0.14, front - 0.06], BRICK),
    block([left, top - 0.14, back], [right, top, front], STONE),
    // The wall, with a plank from it over the water.
    block([right - 0.06, 0, -4.9], [9, top - 0.14, -4.1], BRICK),
    block([right, top - 0.14, -4.96], [9.06, top, -4.04], STONE),
    block([4.55, top, -4.9], [5.45, top + 0.07, -1.5], WOOD),
  ];
}

function poolside(): Piece[] {
  const { left, right, back, front } = POOL;
  const [width, height] = [0.35, 0.06];
  return [
    block([left - width, 0, back - width], [right + width, height, back], STONE),
    block([left - width, 0, front], [right + width, height, front + width], STONE),
    block([left - width, 0, back], [left, height, front], STONE),
    block([right, 0, back], [right + width, height, front], STONE),
    ...rail([left, height, front + 0.18], [right, height, front + 0.18], 6),
  ];
}

export const PIECES: Piece[] = [
  ...terrace(),
  ...stairs(),
  ...poolside(),
  ...TREES.map(([x, z]) => bar([x, 0, z], [x, 2.8, z], 0.15, 0x76563c)),
  ...HOUSES.map(({ left, right, floors, colour }) =>
    block([left, 0, FRONTAGE - 10], [right, floors * STOREY + 0.8, FRONTAGE], colour),
  ),
];

/** Only the pool is lower than the street. */
export const isInPool = ({ y }: Vec3): boolean => y < POOL.level;

export function addStreet(simulation: Simulation): void {
  const { left, right, back, front, floor, level } = POOL;
  const deep = floor - 1;
  // Four slabs leave a hole for the pool, and a plane is its floor.
  const ground = [
    block([-EXTENT, deep, -EXTENT], [left, 0, EXTENT], 0),
    block([right, deep, -EXTENT], [EXTENT, 0, EXTENT], 0),
    block([left, deep, -EXTENT], [right, 0, back], 0),
    block([left, deep, front], [right, 0, EXTENT], 0),
  ];
  simulation.addSolid([{ kind: "plane" }], { position: { x: 0, y: floor, z: 0 } });
  simulation.setWater([
    { min: { x: left, y: deep, z: back }, max: { x: right, y: level, z: front } },
  ]);
  for (const { shape } of [...ground, ...PIECES]) simulation.addSolid([shape]);
}
