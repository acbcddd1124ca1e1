// The street as it is seen: its solids, and the paving, paint, windows and leaves that nothing hits.

import {
  BackSide,
  BoxGeometry,
  CanvasTexture,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshStandardMaterial,
  Path,
  PlaneGeometry,
  RepeatWrapping,
  SRGBColorSpace,
  Shape,
  ShapeGeometry,
  Vector2,
} from "three";
import type { BufferGeometry, Texture } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { randomStream } from "../game/random.js";
import { EXTENT, FRONTAGE, HOUSES, PIECES, POOL, STOREY, TREES, block } from "../game/street.js";
import type { House, Piece } from "../game/street.js";
import { LAP, ROAD, TRUCK, WHEELS, alongRoad } from "../game/truck.js";
import type { Truck } from "../game/truck.js";
import { painted, piecesGeometry, solidMesh } from "./geometry.js";

const [GLASS, TRIM] = [0x557691, 0xf7f2e7];

/** Slabs of slightly different greys, with one texture across this many metres. */
function tiles(metres: number): Texture {
  const [count, size, random] = [8, 64, randomStream(5)];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: count * size,
    height: count * size,
  });
  const pen = canvas.getContext("2d");
  if (pen) {
    pen.fillStyle = "#d6d6d6";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    for (let slab = 0; slab < count * count; slab++) {
      pen.fillStyle = `hsl(0 0% ${94 + 6 * random()}%)`;
      pen.fillRect(
        (slab % count) * size + 1,
        Math.floor(slab / count) * size + 1,
        size - 2,
        size - 2,
      );
    }
  }
  const texture = new CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(1 / metres);
  return Object.assign(texture, { colorSpace: SRGBColorSpace, anisotropy: 8 });
}

function rectangle(left: number, right: number, back: number, front: number): Vector2[] {
  return [
    [left, back],
    [right, back],
    [right, front],
    [left, front],
  ].map(([x, z]) => new Vector2(x, -z));
}

/** The line that runs this far outside the middle of the road. */
function oval(offset: number): Vector2[] {
  const [{ reach }, radius] = [ROAD, ROAD.radius + offset];
  return new Path()
    .absarc(reach, 0, radius, -Math.PI / 2, Math.PI / 2)
    .absarc(-reach, 0, radius, Math.PI / 2, 1.5 * Math.PI)
    .getPoints(24);
}

/** Level ground between two outlines. The rings of the street abut, so none fights another for depth. */
function ring(outer: Vector2[], inner: Vector2[], color: number, map: Texture | null = null): Mesh {
  const shape = new Shape(outer);
  shape.holes.push(new Path(inner));
  const geometry = new ShapeGeometry(shape).rotateX(-Math.PI / 2);
  return Object.assign(new Mesh(geometry, new MeshStandardMaterial({ color, map })), {
    receiveShadow: true,
  });
}

function ground(): Mesh[] {
  const [half, kerb, paving] = [ROAD.width / 2, 0.28, tiles(8)];
  const { left, right, back, front } = POOL;
  return [
    ring(rectangle(-EXTENT, EXTENT, -EXTENT, EXTENT), oval(half + kerb), 0xbdb9b0, paving),
    ring(oval(half + kerb), oval(half), 0xe6e1d6),
    ring(oval(half), oval(-half), 0x666b74),
    ring(oval(-half), oval(-half - kerb), 0xe6e1d6),
    ring(oval(-half - kerb), rectangle(left, right, back, front), 0xd6c3a3, paving),
  ];
}

function roadPaint(): Mesh {
  const mark = (width: number, length: number, aside: number, distance: number): BufferGeometry => {
    const { position, rotation } = alongRoad(distance);
    const geometry = new PlaneGeometry(width, length)
      .rotateX(-Math.PI / 2)
      .translate(aside, 0.004, 0);
    return geometry.applyQuaternion(rotation).translate(position.x, 0, position.z);
  };
  const dashes = Array.from({ length: 28 }, (_, dash) =>
    mark(0.13, 1.3, 0, 7.5 + ((dash + 1) * LAP) / 29),
  );
  const crossing = [-2, -1, 0, 1, 2].map((stripe) => mark(0.45, 2.8, 0.86 * stripe, 7.5));
  const material = new MeshStandardMaterial({
    color: 0xece8dc,
    polygonOffset: true,
    polygonOffsetFactor: -1,
  });
  return Object.assign(new Mesh(mergeGeometries([...dashes, ...crossing]), material), {
    receiveShadow: true,
  });
}

function pool(): Mesh[] {
  const { left, right, back, front, floor, level } = POOL;
  const [width, length] = [right - left, front - back];
  const lining = new MeshStandardMaterial({
    color: 0x9fdde6,
    emissive: 0x0b2c36,
    map: tiles(0.5),
    side: BackSide,
  });
  const basin = new Mesh(new BoxGeometry(width, -floor, length).translate(0, floor / 2, 0), lining);
  const water = new Mesh(
    new PlaneGeometry(width, length).rotateX(-Math.PI / 2).translate(0, level, 0),
    new MeshStandardMaterial({
      color: 0x1fa3c9,
      roughness: 0.25,
      transparent: true,
      opacity: 0.58,
      depthWrite: false,
    }),
  );
  for (const mesh of [basin, water]) {
    mesh.position.set((left + right) / 2, 0, (back + front) / 2);
    mesh.receiveShadow = true;
  }
  return [basin, water];
}

function facade({ left, right, floors }: House, index: number): Piece[] {
  const [z, top] = [FRONTAGE, floors * STOREY + 0.8];
  const awning = [0xc9483a, 0x2f7f78, 0xe0a030][index % 3];
  const pieces = [
    block([left, top, z - 10], [right, top + 0.3, z + 0.3], TRIM),
    block([left + 0.5, 2.6, z], [right - 0.5, 2.85, z + 0.9], awning),
  ];
  for (let x = left + 1.25; x < right; x += 2.5) {
    pieces.push(block([x - 0.85, x < left + 2 ? 0 : 0.6, z], [x + 0.85, 2.4, z + 0.04], GLASS));
    for (let y = STOREY + 1; y < top - 1; y += STOREY) {
      pieces.push(block([x - 0.62, y - 0.1, z], [x + 0.62, y + 1.7, z + 0.05], TRIM));
      pieces.push(block([x - 0.52, y, z], [x + 0.52, y + 1.6, z + 0.08], GLASS));
    }
  }
  return pieces;
}

function leaves(): Mesh {
  const random = randomStream(9);
  const clumps = TREES.flatMap(([x, z]) =>
    [0x6da34d, 0x7fb356, 0x5c9447, 0x8dbb5c].map((colour, clump) => {
      const [angle, out] = [2.1 * clump + random(), clump === 3 ? 0 : 0.7];
      const geometry = new IcosahedronGeometry(0.95 + 0.3 * random(), 1);
      geometry.translate(
        x + out * Math.cos(angle),
        4.4 - 1.3 * out + 0.3 * random(),
        z + out * Math.sin(angle),
      );
      geometry.computeVertexNormals();
      return painted(geometry, colour);
    }),
  );
  return solidMesh(mergeGeometries(clumps));
}

export class StreetView extends Group {
  readonly #truck = solidMesh(
    piecesGeometry([
      ...TRUCK,
      block([-0.86, 1.52, 1.8], [0.86, 2.08, 1.87], GLASS),
      block([-0.98, 1.52, 0.8], [0.98, 2.08, 1.72], GLASS),
      block([-0.5, 0.95, 2.55], [0.5, 1.3, 2.63], 0x2a3038),
      ...[-0.92, 0.62].map((x) => block([x, 1.05, 2.55], [x + 0.3, 1.3, 2.63], 0xfff3c4)),
    ]),
  );
  readonly #wheels: Mesh[];

  constructor() {
    super();
    const { radius, x, z } = WHEELS;
    const tyre = painted(new CylinderGeometry(radius, radius, 0.32, 20), 0x1d2026);
    const hub = painted(new CylinderGeometry(0.25, 0.25, 0.35, 6), 0xd8d8d2);
    const wheel = mergeGeometries([tyre, hub]).rotateZ(Math.PI / 2);
    this.#wheels = [
      [x, z],
      [-x, z],
      [x, -z],
      [-x, -z],
    ].map(([x, z]) => solidMesh(wheel).translateX(x).translateY(radius).translateZ(z));
    this.#truck.add(...this.#wheels);
    const solids = solidMesh(piecesGeometry([...PIECES, ...HOUSES.flatMap(facade)]));
    this.add(...ground(), roadPaint(), ...pool(), solids, leaves(), this.#truck);
  }

  update({ place, distance }: Truck): void {
    this.#truck.position.copy(place.position);
    this.#truck.quaternion.copy(place.rotation);
    for (const wheel of this.#wheels) wheel.rotation.x = distance / WHEELS.radius;
  }
}
