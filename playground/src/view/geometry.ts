// Plain solids with their colour in their vertices, so that many can be drawn as one.

import type { Box, Capsule } from "ragdoll-wasm";
import {
  BoxGeometry,
  BufferAttribute,
  CapsuleGeometry,
  Color,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  Vector3,
} from "three";
import type { BufferGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Piece } from "../game/street.js";

/** `sides` is how many a capsule has. */
export function shapeGeometry(shape: Box | Capsule, sides = 10): BufferGeometry {
  if (shape.kind === "box") {
    const { size, position = new Vector3(), rotation = new Quaternion() } = shape;
    return new BoxGeometry(size.x, size.y, size.z)
      .applyQuaternion(new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w))
      .translate(position.x, position.y, position.z);
  }
  const along = new Vector3().subVectors(shape.to, shape.from);
  const middle = new Vector3().lerpVectors(shape.from, shape.to, 0.5);
  const geometry = new CapsuleGeometry(shape.radius, along.length(), Math.floor(sides / 3), sides);
  if (along.length() > 0) {
    geometry.applyQuaternion(
      new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), along.normalize()),
    );
  }
  return geometry.translate(middle.x, middle.y, middle.z);
}

export function painted(geometry: BufferGeometry, colour: number): BufferGeometry {
  const { count } = geometry.getAttribute("position");
  const [colours, rgb] = [new Float32Array(3 * count), new Color(colour)];
  for (let vertex = 0; vertex < count; vertex++) rgb.toArray(colours, 3 * vertex);
  return geometry.setAttribute("color", new BufferAttribute(colours, 3));
}

export function piecesGeometry(pieces: readonly Piece[], sides?: number): BufferGeometry {
  return mergeGeometries(
    pieces.map(({ shape, colour }) => painted(shapeGeometry(shape, sides), colour)),
  );
}

export const MATTE = new MeshStandardMaterial({ vertexColors: true, roughness: 0.85 });

export function solidMesh(geometry: BufferGeometry): Mesh {
  const mesh = new Mesh(geometry, MATTE);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
