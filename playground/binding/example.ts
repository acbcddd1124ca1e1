import { Simulation } from "ragdoll-wasm";
import { Character } from "ragdoll-wasm/three";
import type { Object3D } from "three";

/** Shoves a loaded model over. Call the result on each frame, before rendering. */
export async function knockDown(model: Object3D): Promise<(seconds: number) => void> {
  const simulation = await Simulation.load();
  simulation.addSolid([{ kind: "plane" }]);

  const character = new Character(simulation, model);
  const body = simulation.addBody(character.rig);
  body.seed({ ...character.seed(), velocity: { x: 0, y: 1, z: -3 } });

  return (seconds) => {
    simulation.step(seconds);
    character.follow(body);
  };
}
