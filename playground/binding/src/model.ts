// Reads the bones and the skin of a three.js model.

import { Matrix4, Mesh, SkinnedMesh, Vector3 } from "three";
import type { Object3D } from "three";
import type { Skin } from "./rig.js";

/**
 * The most unskinned bones that may carry rigid meshes for those meshes to count as accessories.
 */
const MOST_PROP_BONES = 7;

/**
 * The skins' joints, their ancestors, and the markers below them, breadth first. Meshes are left
 * out where possible, since a mesh named `Head` would be mistaken for the bone.
 */
export function findBones(root: Object3D): Object3D[] {
  const nodes = [...root.children];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  const bones = new Set<Object3D | null>(
    nodes.flatMap((node) => (node instanceof SkinnedMesh ? node.skeleton.bones : [])),
  );
  if (bones.size === 0) return nodes;
  const carried = new Set(bones);
  for (const node of nodes) {
    if (!carried.has(node.parent)) continue;
    carried.add(node);
    if (!(node instanceof Mesh || node.type === "Group")) bones.add(node);
  }
  for (const node of nodes) if (node.type === "Mesh" && !carried.has(node)) bones.add(node);
  for (const node of nodes.toReversed()) if (bones.has(node)) bones.add(node.parent);
  return nodes.filter((node) => bones.has(node));
}

type Vertices = Record<keyof Skin, number[]>;

/**
 * Reads the model's vertices. If there is a skinned mesh, rigid meshes are accessories (weapons and
 * hats), unless they cover many bones that no skin does, as on a robot with skinned hands.
 * `toModel` transforms a point from world space to model space.
 */
export function readSkin(
  root: Object3D,
  indices: ReadonlyMap<Object3D, number>,
  toModel: Matrix4,
): { skin: Skin; accessories?: Skin } {
  const [skinned, rigid]: Vertices[] = [0, 1].map(() => ({
    positions: [],
    bones: [],
    weights: [],
  }));
  const [toRoot, point] = [new Matrix4(), new Vector3()];
  root.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const mesh = node as Mesh;
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    const joints = node instanceof SkinnedMesh && node.skeleton.bones.map((it) => indices.get(it));
    let carrier: Object3D | null = mesh;
    while (carrier && !indices.has(carrier)) carrier = carrier.parent;
    const own = (carrier && indices.get(carrier)) ?? 0;
    const into = joints ? skinned : rigid;
    toRoot.multiplyMatrices(toModel, mesh.matrixWorld);
    for (let vertex = 0; vertex < (position?.count ?? 0); vertex++) {
      mesh.getVertexPosition(vertex, point).applyMatrix4(toRoot);
      into.positions.push(point.x, point.y, point.z);
      for (let slot = 0; slot < 4; slot++) {
        into.bones.push(joints ? (joints[skinIndex.getComponent(vertex, slot)] ?? 0) : own);
        into.weights.push(joints ? skinWeight.getComponent(vertex, slot) : Number(slot === 0));
      }
    }
  });
  const covered = new Set(skinned.bones);
  const others = new Set(rigid.bones.filter((bone) => !covered.has(bone)));
  if (covered.size > 0 && others.size <= MOST_PROP_BONES)
    return { skin: skinned, accessories: rigid };
  const skin = {
    positions: skinned.positions.concat(rigid.positions),
    bones: skinned.bones.concat(rigid.bones),
    weights: skinned.weights.concat(rigid.weights),
  };
  return { skin };
}
