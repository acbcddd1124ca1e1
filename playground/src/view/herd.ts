import type { Body, Rig } from "ragdoll-wasm";
import { Color, DynamicDrawUsage, Group, InstancedMesh } from "three";
import type { Material } from "three";
import type { Look } from "./looks.js";

export interface Member {
  body: Body;
  /** Chooses its colours. */
  number: number;
}

const WHITE = new Color();

/** Any number of bodies with the same shapes, in one draw call for each part. */
export class Herd extends Group {
  readonly #parts: Rig["parts"];
  readonly #matrices: Float32Array;
  #meshes: InstancedMesh[] = [];
  #room = 0;

  constructor(
    rig: Rig,
    private readonly look: Look,
    private readonly material: Material,
  ) {
    super();
    this.#parts = rig.parts;
    this.#matrices = new Float32Array(16 * rig.parts.length);
  }

  update(members: readonly Member[]): void {
    if (members.length > this.#room) this.#grow(2 * members.length);
    members.forEach(({ body, number }, index) => {
      const matrices = body.readMatrices(this.#matrices);
      this.#meshes.forEach((mesh, part) => {
        const { array } = mesh.instanceMatrix;
        for (let i = 0; i < 16; i++) array[16 * index + i] = matrices[16 * part + i];
        mesh.setColorAt(index, this.look.colour?.(this.#parts[part], number) ?? WHITE);
      });
    });
    this.visible = members.length > 0;
    for (const mesh of this.#meshes) {
      mesh.count = members.length;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  /** Frees what the graphics card holds. */
  empty(): void {
    for (const mesh of this.#meshes) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.clear();
    [this.#meshes, this.#room] = [[], 0];
  }

  #grow(room: number): void {
    this.empty();
    this.#room = room;
    this.#meshes = this.#parts.map((part) => {
      const mesh = new InstancedMesh(this.look.geometry(part), this.material, room);
      mesh.instanceMatrix.setUsage(DynamicDrawUsage);
      mesh.castShadow = mesh.receiveShadow = !this.material.transparent;
      mesh.frustumCulled = false;
      return mesh;
    });
    this.add(...this.#meshes);
  }
}
