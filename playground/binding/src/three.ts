// Joins a three.js model to a ragdoll.

import { Box3, Matrix4, Quaternion, SkinnedMesh, Sphere, Vector3 } from "three";
import type { Object3D } from "three";
import type { Body, Seed } from "./body.js";
import { findBones, readSkin } from "./model.js";
import type { FitOptions, Rig, Skin } from "./rig.js";
import type { Simulation } from "./simulation.js";
import { BONE_FLOATS } from "./values.js";
import type { Pose } from "./values.js";

export interface CharacterOptions extends Pick<FitOptions, "mass"> {
  /** Bones for roles such as `forearm_l`, overriding the automatic choice. */
  boneMap?: Readonly<Record<string, Object3D>>;
  /** Bones that must not swing, such as hair that the game moves itself. */
  leftAlone?: readonly Object3D[];
}

type Culling = Pick<SkinnedMesh, "frustumCulled" | "boundingSphere" | "boundingBox">;

/** A model, such as a loaded glTF's `scene`, and the rig that fits it. */
export class Character {
  readonly rig: Rig;
  /**
   * The node for each of the rig's bones, in order. If the root's scale is non-uniform or mirrored,
   * the root is an extra last bone, which holds that part of the scale.
   */
  readonly bones: readonly Object3D[];
  readonly #matrices: Float32Array;
  /** The root's scale when the rig was fitted. */
  readonly #scale: number;
  /** The farthest that a vertex is from a bone that moves it, in the model's units. */
  readonly #thickness: number;
  /** Each skinned mesh's original bounds and culling, kept while the model follows a body. */
  readonly #culling = new Map<SkinnedMesh, Culling>();

  /** The model must be in its rest pose. */
  constructor(
    simulation: Simulation,
    readonly root: Object3D,
    { mass, boneMap = {}, leftAlone = [] }: CharacterOptions = {},
  ) {
    root.updateWorldMatrix(true, false);
    root.updateMatrixWorld(true);
    const { position, rotation, scale, stretch } = placeOf(root);
    const isEven = stretch.distanceTo({ x: 1, y: 1, z: 1 }) < 1e-4;
    this.bones = [...findBones(root), ...(isEven ? [] : [root])];
    this.#matrices = new Float32Array(16 * this.bones.length);
    this.#scale = scale;
    const indices = new Map(this.bones.map((bone, index) => [bone, index]));
    const known = (bone: Object3D): number | string => indices.get(bone) ?? bone.name;
    const toModel = new Matrix4()
      .compose(position, rotation, new Vector3().setScalar(scale))
      .invert();
    const meshes = readSkin(root, indices, toModel);
    const joints = this.bones.map((bone) =>
      new Vector3().setFromMatrixPosition(bone.matrixWorld).applyMatrix4(toModel),
    );
    this.#thickness = thickness(meshes.skin, joints);
    this.rig = simulation.fitRig({
      bones: this.bones.map((bone) => ({
        // The glTF loader changes names to suit its animations, and keeps the file's here.
        name: typeof bone.userData.name === "string" ? bone.userData.name : bone.name,
        parent: bone.parent ? indices.get(bone.parent) : undefined,
      })),
      rest: this.pose(),
      ...meshes,
      scale,
      mass,
      boneMap: Object.fromEntries(
        Object.entries(boneMap).map(([role, bone]) => [role, known(bone)]),
      ),
      leftAlone: leftAlone.map(known),
    });
  }

  /** The bones' local transforms, as an animation has left them. */
  pose(): Pose {
    const pose = new Float32Array(BONE_FLOATS * this.bones.length);
    this.bones.forEach((node, bone) => {
      const { position, quaternion, scale } = node;
      const numbers =
        node === this.root
          ? [0, 0, 0, 0, 0, 0, 1, ...placeOf(node).stretch]
          : [...position, ...quaternion.clone().normalize(), ...scale];
      pose.set(numbers, BONE_FLOATS * bone);
    });
    return pose;
  }

  /** A seed for a fall from the model's current pose, placement and scale. */
  seed(): Seed {
    const { position, rotation, scale } = placeOf(this.root);
    return { pose: this.pose(), position, rotation, scale: scale / this.#scale };
  }

  /**
   * Poses the bones from a body. They ignore their local transforms until
   * {@link Character.release}.
   */
  follow(body: Body): void {
    body.readBones(this.#matrices);
    const [box, joint] = [new Box3(), new Vector3()];
    this.bones.forEach((bone, index) => {
      if (bone === this.root) return;
      bone.matrixWorldAutoUpdate = false;
      bone.matrixWorld.fromArray(this.#matrices, 16 * index);
      box.expandByPoint(joint.setFromMatrixPosition(bone.matrixWorld));
    });
    const sphere = box.getBoundingSphere(new Sphere());
    sphere.radius += this.#thickness * placeOf(this.root).scale;
    // A body falls far outside its meshes' bounds, which ray casts and frustum culling rely on.
    this.root.traverse((node) => {
      if (!(node instanceof SkinnedMesh)) return;
      const mesh = node as SkinnedMesh;
      const { frustumCulled, boundingSphere, boundingBox } = mesh;
      if (!this.#culling.has(mesh))
        this.#culling.set(mesh, { frustumCulled, boundingSphere, boundingBox });
      mesh.updateWorldMatrix(true, false);
      const own = sphere.clone().applyMatrix4(mesh.matrixWorld.clone().invert());
      Object.assign(mesh, { frustumCulled: false, boundingSphere: own, boundingBox: null });
    });
  }

  /** Returns the bones to animation, and restores the meshes' bounds and culling. */
  release(): void {
    for (const bone of this.bones) bone.matrixWorldAutoUpdate = true;
    for (const [mesh, culling] of this.#culling) Object.assign(mesh, culling);
    this.#culling.clear();
  }
}

/**
 * A node's world transform, with its scale split into a uniform `scale` and a per-axis `stretch`.
 */
function placeOf(node: Object3D): {
  position: Vector3;
  rotation: Quaternion;
  scale: number;
  stretch: Vector3;
} {
  const [position, rotation, stretch] = [new Vector3(), new Quaternion(), new Vector3()];
  node.updateWorldMatrix(true, false);
  node.matrixWorld.decompose(position, rotation, stretch);
  const scale = stretch.manhattanLength() / 3;
  return { position, rotation: rotation.normalize(), scale, stretch: stretch.divideScalar(scale) };
}

function thickness({ positions, bones, weights }: Skin, joints: readonly Vector3[]): number {
  const point = new Vector3();
  let most = 0;
  for (let slot = 0; slot < weights.length; slot++) {
    if (weights[slot] > 0)
      most = Math.max(
        most,
        point.fromArray(positions, 3 * (slot >> 2)).distanceTo(joints[bones[slot]]),
      );
  }
  return most;
}
