// Draws the crowd, the guest and the ghosts.

import type { Character } from "ragdoll-wasm/three";
import { Group, Mesh, MeshStandardMaterial, SkinnedMesh, Texture } from "three";
import type { Object3D, Vector3 } from "three";
import type { Game } from "../game/game.js";
import type { Species } from "../game/species.js";
import { MATTE } from "./geometry.js";
import { Herd } from "./herd.js";
import { animalLook, bareLook, personLook } from "./looks.js";

/** Beyond this many metres from the camera, a limb has fewer sides. */
const NEAR = 16;
const [FINE, COARSE] = [12, 6];

const GHOSTLY = new MeshStandardMaterial({
  color: 0x35d6ff,
  emissive: 0x0a7fb0,
  transparent: true,
  opacity: 0.5,
  depthWrite: false,
});
const CLAY = new MeshStandardMaterial({ color: 0xe8a060 });

export class FiguresView extends Group {
  readonly #crowds: { species: Species; near: Herd; far: Herd }[];
  readonly #ghosts = new Map<Species, Herd>();
  /** A model with no mesh is drawn as its `shapes`. */
  #guest: { character: Character; shapes?: Herd } | undefined;

  constructor(private readonly game: Game) {
    super();
    this.#crowds = Object.entries(game.species).map(([kind, species]) => {
      const [near, far] = [FINE, COARSE].map((sides) => {
        const look = kind === "person" ? personLook(sides) : animalLook(sides, kind === "horse");
        return new Herd(species.rig, look, MATTE);
      });
      this.add(near, far);
      return { species, near, far };
    });
  }

  setGuest(character: Character): void {
    for (const herd of [this.#guest?.shapes, ...this.#ghosts.values()])
      herd?.removeFromParent().empty();
    this.#ghosts.clear();
    if (this.#guest) free(this.#guest.character.root.removeFromParent());

    const meshes = meshesOf(character.root);
    for (const mesh of meshes) mesh.castShadow = mesh.receiveShadow = true;
    const shapes = meshes.length === 0 ? new Herd(character.rig, bareLook(0), CLAY) : undefined;
    this.#guest = { character, shapes };
    this.add(shapes ?? character.root);
  }

  update(eye: Vector3): void {
    const { figures, guest, ghosts } = this.game;
    for (const { species, near, far } of this.#crowds) {
      const members = figures.filter((figure) => figure.species === species);
      const isNear = members.map((figure) => eye.distanceTo(figure.body.position) < NEAR);
      near.update(members.filter((_, index) => isNear[index]));
      far.update(members.filter((_, index) => !isNear[index]));
    }
    if (guest) {
      this.#guest?.character.follow(guest.body);
      this.#guest?.shapes?.update([guest]);
    }
    const { visible } = ghosts;
    for (const { species } of visible) {
      if (this.#ghosts.has(species)) continue;
      const herd = new Herd(species.rig, bareLook(0.012), GHOSTLY);
      this.#ghosts.set(species, herd);
      this.add(herd);
    }
    for (const [species, herd] of this.#ghosts) {
      const members = visible.filter((ghost) => ghost.species === species);
      herd.update(members.map((ghost) => ({ body: ghost.replica, number: 0 })));
    }
  }
}

function meshesOf(model: Object3D): Mesh[] {
  return model
    .getObjectsByProperty("isMesh", true)
    .filter((node): node is Mesh => node instanceof Mesh);
}

function free(model: Object3D): void {
  for (const mesh of meshesOf(model)) {
    mesh.geometry.dispose();
    for (const material of [mesh.material].flat()) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
    if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
  }
}
