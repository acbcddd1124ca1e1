import type { Vec3 } from "ragdoll-wasm";
import { Group, Mesh, MeshBasicMaterial, SphereGeometry } from "three";

const BALL = new SphereGeometry(1, 32, 16);

interface Flash {
  mesh: Mesh<SphereGeometry, MeshBasicMaterial>;
  radius: number;
  /** In simulated seconds, so that it slows and pauses with the bodies. */
  began: number;
}

/** Balls of light that swell and fade, where a shot or a blast landed. */
export class Flashes extends Group {
  #flashes: Flash[] = [];

  show(point: Vec3, radius: number, color: number, time: number): void {
    const mesh = new Mesh(
      BALL,
      new MeshBasicMaterial({ color, transparent: true, depthWrite: false }),
    );
    mesh.position.copy(point);
    this.#flashes.push({ mesh, radius, began: time });
    this.add(mesh);
  }

  update(time: number): void {
    this.#flashes = this.#flashes.filter(({ mesh, radius, began }) => {
      const left = 1 - (time - began) / (0.18 + 0.05 * radius);
      mesh.scale.setScalar(radius * (1 - 0.8 * left ** 3));
      mesh.material.opacity = 0.85 * left ** 2;
      if (left <= 0) mesh.removeFromParent().material.dispose();
      return left > 0;
    });
  }
}
