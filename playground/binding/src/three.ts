// Joins a three.js model to a ragdoll.

import { Matrix4, Mesh, Quaternion, SkinnedMesh, Vector3 } from "three";
import type { Object3D } from "three";
import type { Body, Seed } from "./body.js";
import type { FitOptions, Rig, Skin } from "./rig.js";
import type { Simulation } from "./simulation.js";
import { BONE_FLOATS } from "./values.js";
import type { Pose } from "./values.js";

/** The most bones that are taken for sockets of weapons and other props. */
const MOST_PROP_BONES = 7;

export interface CharacterOptions extends Pick<FitOptions, "mass"> {
  /** Bones for roles such as `forearm_l`, in place of those that would be found. */
  boneMap?: Readonly<Record<string, Object3D>>;
}

/** A model, such as a loaded glTF's `scene`, and the rig that fits it. */
export class Character {
  readonly rig: Rig;
  /** The nodes that the rig's bones stand for, in its order. */
  readonly bones: readonly Object3D[];
  readonly #matrices: Float32Array;

  /** The model must be in its rest pose, and at the size that it will keep. */
  constructor(
    simulation: Simulation,
    readonly root: Object3D,
    { mass, boneMap = {} }: CharacterOptions = {},
  ) {
    root.updateWorldMatrix(true, false);
    root.updateMatrixWorld(true);
    this.bones = findBones(root);
    this.#matrices = new Float32Array(16 * this.bones.length);
    const indices = new Map(this.bones.map((bone, index) => [bone, index]));
    const known = Object.entries(boneMap).map(([role, bone]) => [
      role,
      indices.get(bone) ?? bone.name,
    ]);
    this.rig = simulation.fitRig({
      bones: this.bones.map((bone) => ({
        // The glTF loader changes names to suit its animations, and keeps the file's here.
        name: typeof bone.userData.name === "string" ? bone.userData.name : bone.name,
        parent: bone.parent ? indices.get(bone.parent) : undefined,
      })),
      rest: this.pose(),
      skin: readSkin(root, indices),
      scale: root.getWorldScale(new Vector3()).x,
      mass,
      boneMap: Object.fromEntries(known) as FitOptions["boneMap"],
    });
    // A body falls far from the bounds that its meshes had at rest.
    root.traverse((node) => (node.frustumCulled &&= !(node instanceof SkinnedMesh)));
  }

  /** Its bones' own transforms, as an animation has left them. */
  pose(): Pose {
    const pose = new Float32Array(BONE_FLOATS * this.bones.length);
    this.bones.forEach(({ position, quaternion, scale }, bone) => {
      pose.set([...position, ...quaternion.clone().normalize(), ...scale], BONE_FLOATS * bone);
    });
    return pose;
  }

  /** A fall that starts from its pose and place. */
  seed(): Seed {
    const position = this.root.getWorldPosition(new Vector3());
    return {
      pose: this.pose(),
      position,
      rotation: this.root.getWorldQuaternion(new Quaternion()),
    };
  }

  /** Puts its bones where a body has them. They ignore their own transforms until it is released. */
  follow(body: Body): void {
    body.readBones(this.#matrices);
    this.bones.forEach((bone, index) => {
      bone.matrixWorldAutoUpdate = false;
      bone.matrixWorld.fromArray(this.#matrices, 16 * index);
    });
  }

  /** Hands its bones back to animation. */
  release(): void {
    for (const bone of this.bones) bone.matrixWorldAutoUpdate = true;
  }
}

/**
 * The skins' joints, what they hang from, and the markers that hang from them, breadth first. Meshes are
 * left out where they can be, since one named `Head` would pass for the bone.
 */
function findBones(root: Object3D): Object3D[] {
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
 * Beside a skinned mesh, rigid ones are weapons and hats, unless they cover many bones that no skin does,
 * as on a robot with skinned hands.
 */
function readSkin(root: Object3D, indices: ReadonlyMap<Object3D, number>): Skin {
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
    toRoot.copy(root.matrixWorld).invert().multiply(mesh.matrixWorld);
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
  if (covered.size > 0 && others.size <= MOST_PROP_BONES) return skinned;
  return {
    positions: skinned.positions.concat(rigid.positions),
    bones: skinned.bones.concat(rigid.bones),
    weights: skinned.weights.concat(rigid.weights),
  };
}
